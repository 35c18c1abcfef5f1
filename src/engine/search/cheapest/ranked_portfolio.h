/* The portfolio that answers `minimize`. Cheapest-first searches find the optimal plan, or each point of the
 * front in turn. Where that takes long, a greedy one and the search for any plan leave plans in the
 * incumbent. */
#pragma once

#include "engine/search/cheapest/tally.h"

/* Settles the solver's anytime answer, unless the solver stops. */
void ranked_query_solve(const Query *query, Tallies *tallies);
