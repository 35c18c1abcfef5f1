/* Several inner traces that are tied only to the leading ones (progression/separation.h). A belief is a bit
 * belief for each, and not a set of their combinations. */
#pragma once

#include "engine/search/belief.h"

bool belief_product_applies(const Query *query);
/* It lives as long as the arena. */
BeliefSpace *belief_product_new(Arena *arena, const Query *query);
