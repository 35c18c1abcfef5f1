/* The best plan found so far for a problem that asks for the earliest, and the greatest lower bound proved so
 * far. It outlasts the turns of the engines, so that a limit never loses a plan. Any thread may use it.
 *
 * A side question is a copy of a problem with another formula or other machines. It shares the pointer to the
 * incumbent and has no part in it. */
#pragma once

#include "problem/result.h"

Incumbent *incumbent_new(const Problem *problem);
void incumbent_free(Incumbent *incumbent);

/* Whether the problem has an incumbent of its own. If not, the next two do nothing. */
bool incumbent_serves(const Problem *problem);
/* Copies the answer, which is that the formula holds, if its score is the best so far. */
void incumbent_offer(const Problem *problem, const Result *plan);
/* No plan is done before that step. */
void incumbent_raise(const Problem *problem, Time lower_bound);

/* With a ranking: no plan has a lower score. */
void incumbent_raise_score(const Problem *problem, const Score *lower_bound);
/* The score of the best plan so far. False if there is none. */
bool incumbent_score(const Problem *problem, Score *score);

/* Under RANKING_PARETO an engine adds the points of the front one by one: each is the plan with the least
 * score among those whose second objective is at most the ceiling, which then falls below it. The best plan
 * and the bounds are those of the next point, and the verdict is VERDICT_VIOLATED once there is no further
 * one. */
Cost incumbent_ceiling(const Problem *problem); /* NO_COST_LIMIT at first, and under any other ranking */
void incumbent_add_to_front(const Problem *problem, const Result *plan);
/* Copies of the Results so far, for the caller to free. */
GPtrArray *incumbent_front(Incumbent *incumbent);

/* Unless the result is final, gives it the best plan and the best lower bound of both. */
void incumbent_complete(Incumbent *incumbent, Result *result);
