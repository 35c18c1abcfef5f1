/* What observers believe along the traces that a result shows: its `beliefs`. */
#pragma once

#include "analysis/observer_cache.h"
#include "problem/result.h"

/* Adds one for each `knows` of the problem's formula and each trace shown that it speaks of. */
void add_beliefs(const Problem *problem, ObserverCache *observers, Result *result);
