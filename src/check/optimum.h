/* Whether a plan is the best, by a search for a better one. It mostly ends on small models only. */
#pragma once

#include "problem/result.h"

/* Of a ranked plan whose costs are right: that it is optimal, or that its bounds hold. Sets
 * `optimal_checked`. Returns NULL or the fault. */
const char *optimum_fault(const Problem *problem, Result *plan);
/* That the checked points are in order, and that the front has no other before the last, or if it
 * `is_complete`, after it. A mismatch is a point's `fault`. */
void check_front(const Problem *problem, Result *const *points, size_t count, bool is_complete);
