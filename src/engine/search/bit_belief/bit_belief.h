/* The subset construction for one inner trace, bit-parallel: a belief is a bit set of that trace's states for
 * each residual. The trace is universal, except in a sweep. Steps are exact unless the query `keeps_near`. */
#pragma once

#include "engine/search/belief.h"

/* Whether each of them, on its own, could have a bit belief. */
bool inner_traces_fit_in_bits(const Query *query);
/* For one inner trace. It lives as long as the arena, and has its own joint move if `shared` is NULL. */
BeliefSpace *bit_beliefs_new(Arena *arena, const Query *query, JointMove *shared);
