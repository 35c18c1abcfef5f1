/* The subset construction for one inner trace, bit-parallel: a belief is a bit set of that trace's states for
 * each residual. The trace is universal, except in a sweep. Steps are exact unless the query `keeps_near`. */
#pragma once

#include "engine/search/belief.h"

/* Whether each of them, on its own, could have a bit belief. */
bool inner_traces_fit_in_bits(const Query *query);
/* For one inner trace. It lives as long as the arena, and has its own joint move if `shared` is NULL. */
BeliefSpace *bit_beliefs_new(Arena *arena, const Query *query, JointMove *shared);

/* For one inner trace, or as a product for several. */
bool bit_beliefs_apply(const Query *query);
/* The query with the first trace's pauses as part of a bit belief, if that can take the place of its timing;
 * or else as it is. */
Query query_with_pauses(Arena *arena, Query query);
/* Bit beliefs if they apply, and else the lists of subset_construction.h. */
BeliefSpace *best_beliefs_new(Arena *arena, const Query *query);
