/* A lower bound on the step at which a formula about one trace can be done, by breadth-first search. It can
 * show that a formula is not done in time, and never that it is. */
#pragma once

#include "check/progression.h"

/* No run of the machine from one of the `count` states in `starts` has the formula done before this step,
 * which is `limit` at most. Void if the allowance is spent. */
Time arrival_bound(const Machine *machine, const State *starts, size_t count, const Formula *formula,
                   Time limit, Progression *progression, Allowance *allowance);
