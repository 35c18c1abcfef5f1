/* The `team` engine. It raises a lower bound on the finish until there is a plan that meets it. Where a
 * finish is hard to decide, it first secures some later plan, to have an answer at a limit. */
#include "engine/engine.h"
#include "engine/team/attempt.h"
#include "engine/team/deadlock.h"
#include <string.h>

enum { CHECK_TICKS = 1000000, DEADLOCK_TICKS = 50000 };

const char *team_refuses(const Problem *problem) {
    if (problem->question != QUESTION_HYPER) return "needs a HyperTWTL formula with a time bound";
    if (problem->model->kind != MODEL_GRID && problem->model->kind != MODEL_GRAPH)
        return "needs a grid or a graph";
    const Spec *spec = problem->spec;
    if (spec->binder_count < 2 || spec->binders[0].quantifier != EXISTS ||
        problem_leading_count(problem) < spec->binder_count)
        return "needs two or more traces, all of them existential";
    return spec->timing.present ? "needs traces that move in step" : NULL;
}

static bool is_decided(const Planner *planner) {
    return planner->lower_bound >= planner->done || (planner->done != NEVER && !planner->problem->earliest);
}

/* Looks for a better plan than the best, by repair alone, ever further from the lower bound. */
static void secure_plan(Planner *planner) {
    const Time last = MIN(planner->done - 1, planner->problem->spec->body->bound);
    for (Time slack = 1, finish = planner->lower_bound; finish < last && !work_exhausted(planner->team->work);
         slack *= 2) {
        if (slack > (planner->lower_bound + 2) << MIN(planner->level, 8)) return;
        finish = MIN(planner->lower_bound + slack, last);
        if (attempt_finish(planner, finish, false) == OUTCOME_SOLVED) return;
    }
}

/* It searches as hard as the failures so far warrant. */
static bool is_deadlocked(Planner *planner, unsigned failures) {
    Team *team = planner->team;
    const Formula *body = planner->problem->spec->body;
    if (planner->done != NEVER || planner->lower_bound > body->bound) return false;
    if (failures == 1 && deadlock_by_counting(team, body)) return true;
    return (planner->level || !(failures & (failures - 1))) &&
           deadlock_by_search(team, body, DEADLOCK_TICKS + team->work->spent / 4);
}

static void close_in(Planner *planner) {
    Work *work = planner->team->work;
    for (unsigned failures = 1; !planner->stuck; failures++) {
        planner->lower_bound =
            dates_first_finish(planner->dates, planner->lower_bound, planner_allowance(planner, CHECK_TICKS));
        if (is_decided(planner)) return;
        if (planner->lower_bound)
            budget_note(work->budget, "no plan finishes before step %d", planner->lower_bound);
        if (work_exhausted(work)) return;
        const Outcome outcome = attempt_finish(planner, planner->lower_bound, true);
        if (outcome == OUTCOME_SOLVED) return;
        if (outcome == OUTCOME_REFUTED) {
            planner->lower_bound++;
            g_hash_table_remove_all(planner->refuted);
        }
        if (is_deadlocked(planner, failures)) planner->lower_bound = NEVER;
        if (outcome == OUTCOME_REFUTED || planner->stuck || is_decided(planner)) continue;
        secure_plan(planner);
        planner->level++;
    }
}

/* False if the formula does not fall into crews. */
static bool plan_team(Planner *planner, Cast *cast, bool may_relax, Work *work) {
    g_autoptr(Team) team = planner->team = team_new(cast, planner->problem->spec->body, may_relax, work);
    if (!team) return false;
    g_autoptr(Dates) dates = planner->dates = dates_new(team);
    g_autoptr(GHashTable) refuted = planner->refuted =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    planner->stuck = false;
    close_in(planner);
    return true;
}

static void report_plan(const Planner *planner, Result *result) {
    const Problem *problem = planner->problem;
    result->verdict = VERDICT_HOLDS;
    result->done = planner->done;
    if (!is_decided(planner)) result->lower_bound = planner->lower_bound;
    for (Frame frame = 0; frame < problem->spec->binder_count; frame++) {
        Trace *trace = result_add_trace(result, problem, frame, ROLE_WITNESS, (size_t)planner->done + 1);
        memcpy(trace->steps, planner->plan + frame * planner->plan_length, trace->length * sizeof(Step));
    }
}

void team_solve(const Problem *problem, Result *const *results) {
    Result *result = results[0];
    Work work = {problem->budget, 0,
                 problem->most_effort ? problem->most_effort * TICKS_PER_EFFORT : UINT64_MAX};
    g_autoptr(Cast) cast = cast_new(problem);
    Planner planner = {problem, .done = NEVER};
    const bool taken =
        plan_team(&planner, cast, true, &work) && (!planner.stuck || plan_team(&planner, cast, false, &work));
    if (!taken)
        result->reason = "the team engine cannot split this formula into the duties of small groups";
    else if (planner.done == NEVER && planner.lower_bound == NEVER)
        result->verdict = VERDICT_VIOLATED;
    else if (planner.done != NEVER && (is_decided(&planner) || budget_stopped(problem->budget)))
        report_plan(&planner, result);
    result->effort = work.spent / TICKS_PER_EFFORT + 1;
    smt_free(planner.smt);
    g_free(planner.plan);
}
