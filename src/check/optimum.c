#include "check/optimum.h"

#include "check/quantifiers.h"

static Decision seek_plan(const Problem *problem, const Result *plan, ScoreLimit limit) {
    const DeadlineQuery query = {.problem = problem, .deadline = problem->spec->body->bound, .limit = &limit};
    Allowance allowance = allowance_for_optimum(problem, plan);
    Time last;
    return quantifiers_decide(&query, &allowance, &last);
}

static const char *bounds_fault(const Problem *problem, const Result *plan) {
    for (size_t i = 0; i < plan->cost_count; i++)
        if (plan->cost_bounds[i] > plan->costs[i]) return "a lower bound lies above the plan's cost";
    if (problem->ranking == RANKING_PARETO) return NULL; /* they speak of the next point alone */
    ScoreLimit limit = {.ceiling = NO_COST_LIMIT};
    memcpy(limit.below.of, plan->cost_bounds, plan->cost_count * sizeof(Cost));
    return seek_plan(problem, plan, limit) == DECISION_DONE ? "a plan costs less than the lower bound" : NULL;
}

const char *optimum_fault(const Problem *problem, Result *plan) {
    if (plan->has_cost_bounds) return bounds_fault(problem, plan);
    const Cost ceiling = problem->ranking == RANKING_PARETO ? plan->costs[1] : NO_COST_LIMIT;
    const Decision better = seek_plan(problem, plan, (ScoreLimit){result_score(plan), ceiling});
    plan->optimal_checked = better == DECISION_NOT_DONE;
    return better == DECISION_DONE ? "the plan is not optimal" : NULL;
}

/* Between the points `before` and `after`, one of which may be NULL. */
static void check_gap(const Problem *problem, const Result *before, const Result *after, Result *beside) {
    if (beside->fault) return;
    if (before && after && (before->costs[0] >= after->costs[0] || before->costs[1] <= after->costs[1])) {
        beside->fault = "the points of the front are not in order";
        return;
    }
    if (!beside->optimal_checked) return;
    const ScoreLimit gap = {{{after ? after->costs[0] : NO_COST_LIMIT}},
                            before ? before->costs[1] - 1 : NO_COST_LIMIT};
    const Decision missed = seek_plan(problem, beside, gap);
    beside->optimal_checked = missed == DECISION_NOT_DONE;
    if (missed == DECISION_DONE) beside->fault = "the front lacks a point";
}

void check_front(const Problem *problem, Result *const *points, size_t count, bool is_complete) {
    Result *last = NULL;
    for (size_t i = 0; i < count; last = points[i++]) check_gap(problem, last, points[i], points[i]);
    if (last && is_complete) check_gap(problem, last, NULL, last);
}
