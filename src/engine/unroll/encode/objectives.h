/* The objectives of a plan that ends at a given step, as integers in the order encoding. A sum grows step by
 * step and is capped at its limit, as in a sequential weight counter (Hölldobler, Manthey and Steinke, 2012).
 */
#pragma once

#include "engine/unroll/encode/atoms.h"

/* Plans whose objectives are at most `most`, in lexicographic order, and whose second is at most the ceiling.
 * After a NO_COST_LIMIT in `most`, the rest does not count. */
typedef struct CostLimit {
    Cost most[LIMIT_OBJECTIVES];
    Cost ceiling;
} CostLimit;

/* That a plan that ends at `last` is within the limit. The leading traces are bound. */
Lit cost_limit_encode(AtomEncoder *atoms, const CostLimit *limit, Time last);
/* Where the leading traces are bound to known runs. Void if the work is exhausted. */
void objectives_evaluate(const FiniteComposition *composition, const TraceBinding *bindings, Time last,
                         Cost *costs);
