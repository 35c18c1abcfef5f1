#include "engine/core/work.h"

Work work_of(const Problem *problem) {
    const bool is_limited = problem->most_effort && problem->most_effort < UNLIMITED / MICROSECOND;
    return (Work){.budget = problem->budget,
                  .tuning = tuning_of(problem),
                  .limit = is_limited ? problem->most_effort * MICROSECOND : UNLIMITED};
}

Result *work_ask(Work *work, EngineSolver *engine, const Problem *problem, Nanoseconds allowance) {
    Result *result = result_new();
    if (work_exhausted(work)) return result;
    Problem side = *problem;
    side.ranking = RANKING_NONE;
    side.most_effort = work_effort_within(work, allowance);
    budget_hush(work->budget, true);
    engine(&side, &result);
    budget_hush(work->budget, false);
    work_spend(work, result->effort * MICROSECOND);
    return result;
}
