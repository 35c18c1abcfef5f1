/* What observers believe along the traces that a result shows: its `beliefs`. */
#pragma once

#include "problem/result.h"

/* Adds one for each `knows` of the problem's formula and each trace shown that it speaks of. */
void add_beliefs(const Problem *problem, Result *result);

/* The same without a formula, for one `knows` and `count` traces of the result from index `first` on. Each is
 * a run of `world`, or of a machine that follows it, and `world` is the model's machine for the trace's
 * `range`. `about` names the `knows`; the result gets a copy. Once the budget stops it adds no more. */
void add_beliefs_of(const Machine *world, const Knowledge *knowledge, const KnowledgeText *about,
                    size_t first, size_t count, Budget *budget, Result *result);
