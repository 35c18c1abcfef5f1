/* The observer of a `knows` as a deterministic automaton that is built as it is walked: the subset
 * construction on the runs that it holds possible, with only the sets that can still matter.
 *
 * - A *layer* has the states of those runs that share a Past. One in which the fact stays true is dropped.
 * - A *doubt* has the states of those on which the fact was false some steps ago. The observer knows the fact
 *   of that step once its doubt is empty. One that contains a doubt that lasts as long is dropped.
 *
 * It walks beside the real run, and a set that contains the real state can follow that run for good. So such
 * a doubt is dropped, and such a layer in which the fact stays false replaces all layers. */
#pragma once

#include "base/budget.h"
#include "expr/knowledge.h"
#include "model/machine.h"
#include "model/observer/observer_state.h"

/* It copies the Knowledge, borrows its expressions, and lives as long as the arena. With no fact, it never
 * knows anything and keeps all states in one layer. It adds an estimate of its work to `nanoseconds`. Once
 * the budget has stopped, its answers are void. */
ObserverAutomaton *automaton_new(Arena *arena, const Machine *world, const Knowledge *knowledge,
                                 const Budget *budget, uint64_t *nanoseconds);

/* Steps and states are the world's. */
ObserverState automaton_start(ObserverAutomaton *automaton, State real);
ObserverState automaton_step(ObserverAutomaton *automaton, ObserverState state, Step real);
/* Of the step that led here: NOT_KNOWN, or how long ago the fact was that it knew. That is the least such
 * number, unless the look-back is EVER. */
int32_t automaton_lag(const ObserverAutomaton *automaton, ObserverState state);
/* False for a step that an observer without a clock cannot tell from the one before. */
bool automaton_notices(ObserverAutomaton *automaton, ObserverState state, Step real);
/* Adds the states that it holds possible at a step that it notices, which leads from `before` to `after`.
 * Only with no fact. */
void automaton_add_possible(ObserverAutomaton *automaton, ObserverState before, Step real,
                            ObserverState after, BitSet *possible);

/* Frees what it has built, if that is much. Only the state that is given stays valid, under the number that
 * is returned. */
ObserverState automaton_collect(ObserverAutomaton *automaton, ObserverState state);
