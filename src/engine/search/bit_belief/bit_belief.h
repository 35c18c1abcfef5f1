/* The subset construction for one inner trace, bit-parallel: a belief is a bit set of that trace's states for
 * each residual. The trace is universal, except in a sweep. Steps are exact unless the query `keeps_near`. */
#pragma once

#include "engine/search/belief.h"

bool bit_beliefs_apply(const Query *query);
/* It lives as long as the arena. */
BeliefSpace *bit_beliefs_new(Arena *arena, const Query *query);
/* Those if they apply, and else the lists of subset_construction.h. */
BeliefSpace *best_beliefs_new(Arena *arena, const Query *query);
