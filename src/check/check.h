/* Before an answer is shown, it is held against the model and the formula by code that no engine uses. Each
 * check sets `result->fault` on a mismatch. docs/checking.md says what is checked, and how. */
#pragma once

#include "problem/result.h"

/* Only that the traces are runs of their machines, and those that a HyperTWTL verdict calls for. Code that
 * edits them may rely on that. */
void check_shape(const Problem *problem, Result *result);
/* That, and as much of the answer as work in proportion to `result->effort` allows. Sets `result->checked`.
 */
void check_answer(const Problem *problem, size_t property, Result *result);
/* The example and refutation of a HyperTWTL formula on a finite model, from the trace at index `first` on. */
void check_example(const Problem *problem, Result *result, size_t first);
/* A ranked plan that was found on the way may be done before its deadline, or tidying may have made it
 * cheaper. Ends it where it is first done, and lowers its costs to what they are. It has the right shape. */
void plan_reprice(const Problem *problem, Result *plan);
