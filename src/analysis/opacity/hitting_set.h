/* A minimum hitting set of a family that grows: a smallest set that has a member of each. */
#pragma once

#include "engine/core/work.h"

typedef struct HittingSets HittingSets;

/* Of sets of the numbers below `count`, each given as a flag for every number. It lives as long as the arena.
 */
HittingSets *hitting_sets_new(Arena *arena, size_t count, Work *work);
void hitting_sets_add(HittingSets *family, const bool *set);
/* Whether the set has a member of each. */
bool hitting_sets_accept(const HittingSets *family, const bool *set);
/* Writes a smallest hitting set. None exists if the family has the empty set. */
Outcome hitting_sets_solve(HittingSets *family, bool *set);
/* No hitting set is smaller. */
size_t hitting_sets_lower_bound(const HittingSets *family);
