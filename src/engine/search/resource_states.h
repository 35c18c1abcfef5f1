/* The resources of a search's leading traces, where a better level can do the formula no harm. They are no
 * part of a place: visits to one place are compared by them, as they are by the time that they have left. */
#pragma once

#include "engine/search/cheapest/tally.h"

typedef struct ResourceStates ResourceStates;

/* NULL if there are none. `tallies` may be NULL. It lives as long as the arena. */
ResourceStates *resource_states_new(Arena *arena, const Query *query, const Tallies *tallies);

/* Arrays are by position in the first block. This puts each resource at its worst level. */
void resource_states_remove(const ResourceStates *resources, State *states);
/* Equal for moves that lead to equal levels. */
uint32_t resource_states_number(ResourceStates *resources, const Step *moves);
/* Of the states that two moves to one place lead to. */
bool resource_states_dominate(const ResourceStates *resources, const State *place, const Step *better,
                              const Step *worse);
