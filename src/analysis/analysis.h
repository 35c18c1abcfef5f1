/* What helps a person to understand a verdict. None of it changes the verdict. */
#pragma once

#include "analysis/observer_cache.h"
#include "problem/result.h"

/* For a decided answer whose traces are final: adds the phases, the example and its refutation,
 * vacuity, the leak, the beliefs, the shortfall and the differences, as far as they cost little more than the
 * verdict did. With `relax`, also the relaxation, which may cost much more. Traces that it adds are runs of
 * `problem->machines`, and are checked afterwards. `observers` may serve all the problems on one model. */
void analysis_run(const Problem *problem, bool relax, ObserverCache *observers, Result *result);

/* What `explain` prints for a formula. */
void analysis_explain(const Spec *spec, GString *out);
