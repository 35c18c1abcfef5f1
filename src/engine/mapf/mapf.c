#include "engine/mapf/mapf.h"

#include "base/bisection.h"
#include "engine/core/portfolio.h"
#include "engine/mapf/fixed_makespan.h"
#include "engine/mapf/group/subgroups.h"
#include "engine/mapf/infeasibility.h"
#include "engine/mapf/observed_team.h"
#include "engine/search/search.h"
#include "engine/unroll/unroll.h"
#include "problem/incumbent.h"

/* Makespans above the lower bound L are tried from L + L / 32 up to 8 * (L + 16) * 2^level. */
enum { FIRST_SLACK_DIVISOR = 32, LATEST_FACTOR = 8, LATEST_MARGIN = 16 };
enum { DEADLOCK_WORK_DIVISOR = 16 };

const char *team_refuses(const Problem *problem) {
    if (problem->question != QUESTION_HYPER) return "needs a HyperTWTL formula with a time bound";
    if (problem->model->kind != MODEL_GRID && problem->model->kind != MODEL_GRAPH)
        return "needs a grid or a graph";
    const Spec *spec = problem->spec;

    if (spec->binder_count < 2 || spec->binders[0].quantifier != EXISTS ||
        problem_leading_count(problem) < spec->binder_count)
        return "needs two or more traces, all of them existential";
    if (problem->ranking) return REFUSES_RANKING;
    return spec->timing.present ? "needs traces that move in step" : NULL;
}

static bool is_over(const TeamPlanner *planner) {
    return planner_is_decided(planner) || work_exhausted(planner->traces->work);
}

/* Looks for a better plan than the best, above the lower bound. A failure here proves nothing. */
static void improve_upper_bound(TeamPlanner *planner) {
    const int64_t low = planner->lower_bound, bound = planner->problem->spec->body->bound;
    const int64_t latest = MIN(((low + LATEST_MARGIN) * LATEST_FACTOR) << planner->level, bound);
    Bisection finishes = bisection_from_below(low + 1, latest + 1, low / FIRST_SLACK_DIVISOR + 1);
    if (planner->done != NEVER) finishes = bisection_by_halves(low + 1, planner->done);
    while (bisection_is_open(&finishes) && !is_over(planner)) {
        const Time finish = (Time)bisection_probe(&finishes);
        if (solve_makespan(planner, finish) == OUTCOME_FOUND) {
            if (!planner_is_decided(planner)) incumbent_offer(planner->problem, planner->plan);
            bisection_holds_at(&finishes, planner->done);
        } else {
            bisection_fails_at(&finishes, finish);
            finishes.stride *= 2; /* so it grows fourfold: failures are the dear attempts */
        }
    }
    planner->improved_at = planner->traces->work->spent;
}

/* While the makespans are refuted quickly, it looks only after 1, 2, 4, … of them. */
static bool proves_deadlock(TeamPlanner *planner, unsigned failures) {
    Team *team = planner->team;
    if (planner->done != NEVER || planner->lower_bound > planner->problem->spec->body->bound) return false;
    if (planner->level == 0 && __builtin_popcount(failures) > 1) return false;
    const Nanoseconds share = team->work->spent / DEADLOCK_WORK_DIVISOR;
    return infeasible_by_deadlock(team, team->tuning->team_deadlock_allowance + share);
}

/* Where any plan will do, a group that has to refute a finish is asked for one at once. */
static bool plan_is_overdue(const TeamPlanner *planner) {
    const Work *work = planner->traces->work;
    if (planner->done != NEVER) return false;
    if (!planner->problem->earliest && planner->team->refuter && !planner->improved_at) return true;
    return work->spent > 2 * planner->improved_at + work->tuning->team_planless_work;
}

static void raise_lower_bound(TeamPlanner *planner, size_t most_spurious) {
    Work *work = planner->traces->work;
    for (unsigned failures = 1; planner->spurious_plans <= most_spurious; failures++) {
        const Nanoseconds allowance = planner_allowance(planner, work->tuning->team_hard_path_allowance);
        planner->lower_bound = first_possible_finish(planner->schedules, planner->lower_bound, allowance);
        if (planner_is_decided(planner)) return;
        incumbent_raise(planner->problem, planner->lower_bound);
        if (planner->lower_bound)
            budget_note(work->budget, "no plan finishes before step %d", planner->lower_bound);
        if (work_exhausted(work)) return;
        const Outcome outcome = solve_makespan(planner, planner->lower_bound);
        if (outcome == OUTCOME_FOUND) return;
        if (outcome == OUTCOME_NONE_EXISTS) {
            const Time latest = MIN(planner->done - 1, planner->problem->spec->body->bound);
            planner->lower_bound = groups_leap(planner->team, planner->lower_bound + 1, latest);
            interner_remove_all(&planner->refuted);
        }
        if (proves_deadlock(planner, failures)) planner->lower_bound = NEVER;
        if (planner_is_decided(planner)) return;
        if (outcome == OUTCOME_UNDECIDED || plan_is_overdue(planner)) improve_upper_bound(planner);
        if (outcome == OUTCOME_UNDECIDED) planner->level = MIN(planner->level + 1, HIGHEST_LEVEL);
    }
}

/* False if the formula does not fall into small agents with that reading. */
static bool plan_team(TeamPlanner *planner, PhaseReading reading, size_t most_spurious) {
    g_autoptr(Arena) arena = arena_new();
    planner->team = team_new(arena, planner->traces, reading);
    if (!planner->team) return false;
    planner->schedules = schedule_search_new(planner->team);
    planner->spurious_plans = 0;
    interner_init_in(arena, &planner->refuted, sizeof(bool));
    if (infeasible_by_matching(planner->team)) planner->lower_bound = NEVER;
    raise_lower_bound(planner, most_spurious);
    planner->favours_groups |= groups_are_promising(planner->team);
    return true;
}

/* NULL, or why more work would not help. */
static const char *plan(TeamPlanner *planner) {
    if (!plan_team(planner, PHASES_RELAXED, 0))
        return "the team engine cannot split this formula into the subtasks of small groups";
    const size_t most_spurious = planner->traces->work->tuning->team_most_spurious_plans;
    if (!is_over(planner) && !plan_team(planner, PHASES_WHOLE, most_spurious))
        plan_team(planner, PHASES_PUNCTUAL, most_spurious);
    if (is_over(planner)) return NULL;
    return "the team engine cannot keep the robots from finishing a phase too early";
}

typedef struct TeamTurn {
    TeamPlanner *planner;
    Result *result;
    EngineSolver *engine; /* a general one, for all the traces together */
} TeamTurn;

static TurnEnd plan_apart(void *context, Nanoseconds allowance) {
    const TeamTurn *turn = context;
    Work *work = turn->planner->traces->work;
    const Nanoseconds limit = work_narrow(work, allowance);
    turn->result->reason = plan(turn->planner);
    work->limit = limit;
    return turn->result->reason || planner_is_decided(turn->planner) ? TURN_SETTLED : TURN_PAUSED;
}

static TurnEnd plan_apart_in_round(void *context, Nanoseconds round) {
    const TeamPlanner *planner = ((const TeamTurn *)context)->planner;
    const Tuning *tuning = planner->traces->work->tuning;
    if (!planner->favours_groups) {
        const TurnEnd end = plan_apart(context, round * tuning->team_share_of_planning);
        if (end != TURN_PAUSED || !planner->favours_groups || is_over(planner)) return end;
    }
    return plan_apart(context, round * tuning->team_share_of_groups);
}

static TurnEnd plan_together(void *context, Nanoseconds allowance) {
    const TeamTurn *turn = context;
    const TeamTraces *traces = turn->planner->traces;
    g_autoptr(Result) answer = work_ask(traces->work, turn->engine, traces->problem, allowance);
    if (answer->verdict == VERDICT_UNKNOWN || answer->lower_bound != ABSENT) return TURN_PAUSED;
    result_copy_answer(turn->result, answer, traces->count);
    return TURN_SETTLED;
}

static TurnEnd glance_together(void *context, G_GNUC_UNUSED Nanoseconds allowance) {
    const TeamTurn *turn = context;
    const TurnEnd end = plan_together(context, turn->planner->traces->work->tuning->team_first_search);
    return end == TURN_SETTLED ? end : TURN_RETIRED;
}

static void conclude(const TeamPlanner *planner, Result *result) {
    const Problem *problem = planner->problem;
    /* The general engines cannot take a large team any further. */
    const bool is_side_question = problem->most_effort && !incumbent_serves(problem);
    const bool is_last_word = budget_stopped(problem->budget) ||
                              (result->reason && planner->traces->count > MOST_MEMBERS && !is_side_question);
    if (!planner->plan && planner->lower_bound == NEVER) result->verdict = VERDICT_VIOLATED;
    if (!planner->plan) return;
    if (!planner_is_decided(planner)) incumbent_offer(problem, planner->plan);
    if (!planner_is_decided(planner) && !is_last_word) return;
    result_copy_answer(result, planner->plan, planner->traces->count);
    if (!planner_is_decided(planner)) result->lower_bound = planner->lower_bound;
}

void team_solve(const Problem *problem, Result *const *results) {
    Result *result = results[0];
    if (gives_up_listing_states(problem, result)) return;
    Work work = work_of(problem);
    g_autoptr(Arena) arena = arena_new();
    TeamPlanner planner = {problem, team_traces_new(arena, problem, &work), .done = NEVER};
    const Rounds rounds = {.first = work.tuning->team_first_round,
                           .growth_percent = work.tuning->team_round_growth_percent};
    TeamTurn apart = {&planner, result, NULL}, searched = {&planner, result, search_solve},
             unrolled = {&planner, result, unroll_solve};
    Contender contenders[] = {{glance_together, &searched, .share = 1},
                              {plan_apart_in_round, &apart, .share = 1, .needs_limit = true},
                              {plan_together, &searched, .share = work.tuning->team_share_of_search},
                              {plan_together, &unrolled, .share = 1, .joins_from = rounds.first + 1}};
    const bool is_small = scope_of(planner.traces, problem->spec->body->support).count <= MOST_MEMBERS;
    if (problem->spec->knowledge_count)
        result->reason = observed_team_plan(&planner, team_solve);
    else if (is_small && work.tuning->team_delegates)
        portfolio_run(&work, contenders, G_N_ELEMENTS(contenders), rounds);
    else
        plan_apart(&apart, UNLIMITED);
    if (result->verdict == VERDICT_UNKNOWN) conclude(&planner, result);
    result->effort = work_effort(&work);
    g_clear_pointer(&planner.plan, result_free);
}
