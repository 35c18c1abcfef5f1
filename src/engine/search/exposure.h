/* Where the leading traces would gain by a `knows` being true, as when they seek a leak, it is first asked
 * whether that can ever be: of the two-way observer, or else of the search. If not, the `knows` is false. If
 * so, the run that shows it is tried as the beginning of an answer. A plan that cannot do without the `knows`
 * is also sought together with its mission (two_way/earliest_leak.h). These take turns with the search of the
 * problem as it is. */
#pragma once

#include "engine/core/solver.h"

void exposure_solve_beside(EngineSolver *search, const Problem *problem, Result *result);
