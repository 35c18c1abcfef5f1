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
/* Copies the answer, which is that the formula holds, if its deadline is the best so far. */
void incumbent_offer(const Problem *problem, const Result *plan);
/* No plan is done before that step. */
void incumbent_raise(const Problem *problem, Time lower_bound);

/* Unless the result is final, gives it the best plan and the best lower bound of both. */
void incumbent_complete(Incumbent *incumbent, Result *result);
