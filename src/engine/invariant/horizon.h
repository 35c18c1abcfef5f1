/* How large a bound on each difference can be and still matter to a guard or a goal. */
#pragma once

#include "engine/invariant/difference.h"

/* For a box of a state, the limit of i - j at [i * numbers + j]; negative if no bound on it matters. The
 * caller frees it. It is an estimate: one that is too low gives paths that are no runs, never a wrong
 * verdict. */
int64_t *horizon_new(const Differences *differences, const Safety *safety);
/* Raises every limit. False if they can go no higher. */
bool horizon_raise(int64_t *horizon, const Differences *differences);
/* Loosens the bounds that lie beyond it. */
void horizon_apply(const int64_t *horizon, Box *box);
