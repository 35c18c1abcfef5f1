/* What tells `auto` that a problem is about a team. */
#pragma once

#include "problem/problem.h"

/* Whether the formula has more traces than a joint search can take, or keeps some of them `apart`. */
bool problem_is_crowded(const Problem *problem);
