/* The definition of HyperTWTL, applied to every tuple of runs and every timing. */
#pragma once

#include "problem/result.h"

enum { TOO_LARGE = -1 };

/* The least deadline, NEVER if the formula is violated, or TOO_LARGE. */
Time brute_force(const Problem *problem);

/* The same where the leading quantifiers have turned into their opposites, and range over whatever may follow
 * the first `length` steps of the result's traces and timing. It equals the verdict if those prove it. */
Time brute_force_after(const Problem *problem, const Result *result, size_t length);

/* The Score of every plan, the least first, for the caller to free; NULL if the case is too large. */
GArray *brute_force_scores(const Problem *problem);
