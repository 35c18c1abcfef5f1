#include "analysis/analysis.h"

#include "analysis/parts.h"

void analysis_run(const Problem *problem, G_GNUC_UNUSED bool relax, Result *result) {
    if (!problem->machines) return;
    add_phases(problem, problem->spec->body, result);
    add_differences(problem, result);
}
