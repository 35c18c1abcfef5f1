/* Which of the problems that an engine takes are worth a turn in `auto`. */
#pragma once

#include "problem/problem.h"

/* The formula has more traces than a joint search can take, or keeps some of them `apart`. */
bool team_suits(const Problem *problem);
/* Not a large map that the search engine takes: unrolling it would only cost time and memory. */
bool unroll_suits(const Problem *problem);
