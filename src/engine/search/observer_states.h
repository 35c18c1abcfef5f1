/* The observers of a search's leading traces. They are no part of a place: visits to one place are compared
 * by them, as they are by their beliefs. */
#pragma once

#include "engine/search/belief.h"

/* The states of the leading traces on their observed machines, numbered. */
typedef uint32_t ObservedTuple;

typedef struct ObserverStates ObserverStates;

/* NULL if no leading trace is observed. It lives as long as the arena. */
ObserverStates *observer_states_new(Arena *arena, BeliefSpace *space);

/* Numbers the states, and replaces them by those of the problem's machines. */
ObservedTuple observer_states_split(ObserverStates *observers, State *states);
const State *observer_states_of(const ObserverStates *observers, ObservedTuple tuple);

/* These are for tuples at one place, as far as what is left in `belief` cares. */
bool observer_states_dominate(ObserverStates *observers, ObservedTuple better, ObservedTuple worse,
                              Belief belief);
/* Makes the tuple one that dominates both. False if it cannot, and then it stays as it is. */
bool observer_states_merge(ObserverStates *observers, ObservedTuple *tuple, ObservedTuple other,
                           Belief belief);
/* It is smaller for a better one. */
size_t observer_states_rank(ObserverStates *observers, ObservedTuple tuple, Belief belief);
