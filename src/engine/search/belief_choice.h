/* Which kind of belief a query's inner traces get. */
#pragma once

#include "engine/search/belief.h"

/* For one inner trace, or as a product for several. */
bool bit_beliefs_apply(const Query *query);
/* The query with the first trace's pauses as part of a bit belief, if that can take the place of its timing;
 * or else as it is. */
Query query_with_pauses(Arena *arena, Query query);
/* Bit beliefs if they apply, and else the lists of subset_construction.h. */
BeliefSpace *best_beliefs_new(Arena *arena, const Query *query);
