/* Observer states beside one real state, ordered by inclusion of their sets. One that holds more runs
 * possible knows the fact, at any later step, only if the other does. */
#pragma once

#include "model/observer/automaton.h"

bool automaton_knows_no_more(ObserverAutomaton *automaton, ObserverState state, ObserverState other);
/* A state that knows at least as much as both, and one that knows no more than either. NO_OBSERVER_STATE if
 * they cannot be compared, or if the first would have no layer left. */
ObserverState automaton_meet(ObserverAutomaton *automaton, ObserverState a, ObserverState b);
ObserverState automaton_join(ObserverAutomaton *automaton, ObserverState a, ObserverState b);
/* How many states its layers have. It is larger for a state that knows less. */
size_t automaton_size(ObserverAutomaton *automaton, ObserverState state);
