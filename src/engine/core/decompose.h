/* Decomposition into independent parts (miniscoping). The step at which `&`, `|`, `by` or `while` is done
 * only rises, or only falls, with that of a part. So the quantifiers of traces that occur in one part alone
 * move inside, and that part is solved by itself. This is exact, except under a timing, which ties all
 * traces. */
#pragma once

#include "engine/core/work.h"
#include "engine/progression/residual.h"

/* A body under the quantifiers of the traces that it reads. */
typedef struct Subproblem {
    Residual body;
    bool opposed; /* each quantifier stands for its opposite */
    bool exact;   /* the least deadline is needed, and runs that attain it */
} Subproblem;

/* Returns a step by which it is done, or NEVER. */
typedef Time PartSolver(void *context, Subproblem part);

/* The body, with a clock in the place of each proper part that shares no trace with the rest, and reads none
 * of those that are `kept`. */
Residual decompose(Residuals *store, const Work *work, Subproblem whole, FrameSet kept, PartSolver *solve,
                   void *context);

/* For residuals that each read one trace. */
bool residuals_differ_only_in_traces(const Residuals *store, Residual left, Residual right);
