#include "engine/team/work.h"

#include "engine/engine.h"

Result *work_ask(Work *work, EngineSolver *engine, const Problem *problem, Ticks allowance) {
    Result *result = result_new();
    if (work_exhausted(work)) return result;
    Problem turn = *problem;
    turn.most_effort = MIN(allowance, work->most - work->spent) / TICKS_PER_EFFORT + 1;
    budget_hush(work->budget, true);
    engine(&turn, &result);
    budget_hush(work->budget, false);
    work->spent += result->effort * TICKS_PER_EFFORT;
    return result;
}
