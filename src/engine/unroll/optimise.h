/* `minimize` by bounded queries. For each deadline in turn it asks for a plan that is cheaper than the best
 * so far, and bisects each objective. No objective falls as a plan grows, so a plan that is found is not done
 * sooner, and the search ends once every beginning is too dear. */
#pragma once

#include "engine/unroll/backend.h"

/* Offers the plan of an answer under a limit to the incumbent, and returns it for the caller to free. */
Result *unroll_offer(const Problem *problem, Backend *backend, const BoundedAnswer *answer);
/* Some plan is done at `earliest`, and none sooner. Only a proved answer goes to the result. */
void unroll_optimise(const Problem *problem, Backend *backend, Time earliest, Result *result);
