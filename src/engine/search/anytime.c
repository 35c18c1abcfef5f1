#include "engine/search/anytime.h"

#include "problem/incumbent.h"

/* A turn comes each time that the work has grown by this factor, and gets this part of it. So a plan comes
 * after twelve times the work of `verify` at most, and the search loses a third at most until then. */
enum { TURN_GROWTH = 3, FIRST_PLAN_SHARE = 4, BETTER_PLAN_SHARE = 16 };

static void settle(Solver *solver) {
    solver->anytime.is_settled = true;
    solver->most_ticks = 0;
}

void anytime_raise(Solver *solver, Time lower_bound) {
    Anytime *anytime = &solver->anytime;
    if (lower_bound <= anytime->lower_bound || solver_stopped(solver)) return;
    anytime->lower_bound = lower_bound;
    incumbent_raise(solver->problem, lower_bound);
    if (anytime->answer && anytime->answer->done <= lower_bound) settle(solver);
}

/* False if it found no plan. */
static bool improve(Solver *solver, Effort most_effort) {
    Anytime *anytime = &solver->anytime;
    Problem problem = *solver->problem;
    problem.earliest = false;
    problem.most_effort = most_effort;
    problem.incumbent = NULL;
    g_autoptr(Result) found = result_new();
    budget_hush(problem.budget, true);
    search_solve_within(solver->rules, &problem, anytime->answer ? anytime->answer->done - 1 : NEVER, found);
    budget_hush(problem.budget, false);
    solver->ticks += found->effort * TICKS_PER_EFFORT;
    const Verdict verdict = found->verdict;
    if (verdict == VERDICT_HOLDS) incumbent_offer(solver->problem, found);
    if (verdict == VERDICT_HOLDS || (verdict == VERDICT_VIOLATED && !anytime->answer)) {
        result_free(anytime->answer);
        anytime->answer = g_steal_pointer(&found);
    }
    if (verdict == VERDICT_VIOLATED ||
        (verdict == VERDICT_HOLDS && anytime->answer->done <= anytime->lower_bound))
        settle(solver);
    return verdict == VERDICT_HOLDS;
}

void anytime_take_turn(Solver *solver) {
    Anytime *anytime = &solver->anytime;
    const Effort spent = solver->ticks / TICKS_PER_EFFORT;
    if (!solver->problem->earliest || !(solver->rules->side_searches & SIDE_ANY_PLAN) ||
        spent < MAX(anytime->next_turn, solver->rules->first_plan_effort))
        return;
    anytime->next_turn = TURN_GROWTH * spent + 1;
    const Effort end = spent + 1 + spent / (anytime->answer ? BETTER_PLAN_SHARE : FIRST_PLAN_SHARE);
    /* Under a leading `forall`, the search for the least deadline is a bisection already. */
    const bool may_improve = solver->problem->spec->binders[0].quantifier == EXISTS;
    for (Effort now = spent; now < end && !solver_stopped(solver); now = solver->ticks / TICKS_PER_EFFORT)
        if ((anytime->answer && !may_improve) || !improve(solver, end - now)) break;
}
