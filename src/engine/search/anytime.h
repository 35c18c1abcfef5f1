/* A plan first. The search for the earliest plan finds none until it is over, so now and then it lends a
 * share of its work to a search for any plan, and later for a better one. That may also settle the question.
 */
#pragma once

#include "engine/search/query.h"

/* Does nothing unless a turn is due. Once the question is settled, the solver stops. */
void anytime_take_turn(Solver *solver);
/* No plan for the user's question is done before that step. */
void anytime_raise(Solver *solver, Time lower_bound);

/* In search.c: any plan that is done by the deadline, which may be NEVER. */
void search_solve_within(const SearchRules *rules, const Problem *problem, Time deadline, Result *result);
