/* State estimation: where a set of states leads by the steps that show what an observer has seen. A set is
 * cut by masks and moved as a whole, wherever the machine allows that.
 *
 * Of a view, the values that depend on the state alone are its *look*, and the others its *gesture*. */
#pragma once

#include "base/budget.h"
#include "model/machine.h"
#include "model/observer/fact.h"

typedef struct Observation {
    uint32_t look, gesture;
} Observation;

static inline bool observations_equal(Observation a, Observation b) {
    return a.look == b.look && a.gesture == b.gesture;
}

typedef struct StateEstimator StateEstimator;

/* It lives as long as the arena, borrows the rest, and adds an estimate of its work to `nanoseconds`. Once
 * the budget has stopped, its answers are void. */
StateEstimator *estimator_new(Arena *arena, const Machine *world, const Knowledge *knowledge,
                              FactMonitor *fact, const Budget *budget, uint64_t *nanoseconds);

uint32_t estimator_look(const StateEstimator *estimator, State state);
Observation estimator_observe(StateEstimator *estimator, Step step);
FactLetter estimator_letter(StateEstimator *estimator, Step step);
/* The states with that look, and perhaps the numbers of some walls. */
Bits estimator_states_with(StateEstimator *estimator, uint32_t look);

/* Some steps have this letter, and leave from `sources`. Returns the set that is to get their targets, or
 * NULL. */
typedef BitSet *StepSorter(void *context, FactLetter letter, Bits sources);
/* Sorts the steps from `from` that have the gesture. */
void estimator_advance(StateEstimator *estimator, Bits from, uint32_t gesture, StepSorter *sort,
                       void *context);

typedef bool LetterFilter(void *context, FactLetter letter);
/* A shortcut, which may do nothing. Adds where any number of steps lead that have such letters and leave from
 * states in `through`. It changes that set too. */
void estimator_saturate(StateEstimator *estimator, BitSet *states, BitSet *through, LetterFilter *passes,
                        void *context);
