#include "engine/search/anytime.h"

#include "problem/incumbent.h"

enum { BETWEEN_NOTES = MILLISECOND };

static void settle(Solver *solver) {
    solver->anytime.is_settled = true;
    solver->work.limit = 0;
}

void anytime_settle(Solver *solver, Result *answer) {
    result_free(solver->anytime.answer);
    solver->anytime.answer = answer;
    settle(solver);
}

void anytime_raise(Solver *solver, Time lower_bound) {
    Anytime *anytime = &solver->anytime;
    if (lower_bound <= anytime->lower_bound || solver_stopped(solver)) return;
    anytime->lower_bound = lower_bound;
    incumbent_raise(solver->problem, lower_bound);
    if (anytime->answer && anytime->answer->done <= lower_bound) settle(solver);
}

void anytime_note(const Query *query, Time step) {
    Solver *solver = query->solver;
    if (!query->progress) return;
    if (query->earliest) anytime_raise(solver, step);
    if (step <= solver->noted_step || solver->work.spent < solver->next_note) return;
    budget_note(solver->problem->budget, "%s before step %d", query->progress, step);
    solver->noted_step = step;
    solver->next_note = solver->work.spent + BETWEEN_NOTES;
}

void anytime_offer(const Query *query, Time done) {
    Solver *solver = query->solver;
    Anytime *anytime = &solver->anytime;
    if (!query->progress || !query->earliest || solver->problem->spec->binders[0].quantifier != EXISTS ||
        solver_stopped(solver) || (anytime->answer && anytime->answer->done <= done))
        return;
    result_free(anytime->answer);
    Result *plan = anytime->answer = result_new();
    plan->verdict = VERDICT_HOLDS;
    plan->done = done;
    solver_show_runs(solver, plan, ROLE_WITNESS, done + 1);
    incumbent_offer(solver->problem, plan);
}

static Result *ask_for_better_plan(Solver *solver, Nanoseconds allowance) {
    const Result *best = solver->anytime.answer;
    Spec spec = *solver->problem->spec;
    if (best) spec.body = formula_by_step(spec.pool, spec.body, best->done - 1);
    Problem problem = *solver->problem;
    problem.spec = &spec;
    problem.earliest = false;
    return work_ask(&solver->work, solver->anytime.solve, &problem, allowance);
}

/* False if it found no plan. */
static bool improve(Solver *solver, Nanoseconds allowance) {
    Anytime *anytime = &solver->anytime;
    g_autoptr(Result) found = ask_for_better_plan(solver, allowance);
    const bool has_plan = found->verdict == VERDICT_HOLDS, has_none = found->verdict == VERDICT_VIOLATED;
    g_assert(!has_plan || !anytime->answer || found->done < anytime->answer->done);
    if (has_plan) incumbent_offer(solver->problem, found);
    if (has_none || (has_plan && found->done <= anytime->lower_bound)) settle(solver);
    if (has_plan || (has_none && !anytime->answer)) {
        result_free(anytime->answer);
        anytime->answer = g_steal_pointer(&found);
    }
    return has_plan;
}

void anytime_take_turn(Solver *solver) {
    Anytime *anytime = &solver->anytime;
    const Tuning *tuning = solver_tuning(solver);
    const Nanoseconds spent = solver->work.spent;
    if (!solver->problem->earliest || solver->problem->ranking || !tuning->search_any_plan ||
        spent < MAX(anytime->next_turn, tuning->any_plan_after))
        return;
    anytime->next_turn = tuning->any_plan_growth * spent + MICROSECOND;
    const uint64_t divisor = anytime->answer ? tuning->better_plan_divisor : tuning->first_plan_divisor;
    const Nanoseconds end = work_mark(&solver->work, spent / divisor + MICROSECOND);
    /* Under a leading `forall`, the search for the least deadline is a bisection already. */
    const bool may_improve = solver->problem->spec->binders[0].quantifier == EXISTS;
    while (!work_past(&solver->work, end) && (may_improve || !anytime->answer))
        if (!improve(solver, end - solver->work.spent)) return;
}
