#include "engine/mapf/fixed_makespan.h"

#include "engine/core/runs.h"
#include "engine/mapf/group/subgroups.h"
#include "engine/mapf/mdd/conflict_set.h"
#include "engine/mapf/planners/prioritized_planning.h"
#include "engine/mapf/planners/smoothing.h"

typedef struct Attempt {
    TeamPlanner *planner;
    bool is_solved;
    size_t undecided; /* schedules */
} Attempt;

static Time done_on_paths(const Problem *problem, const ConflictRepair *repair) {
    const size_t length = (size_t)repair->finish + 1;
    g_autofree const Step **paths = g_new(const Step *, problem->spec->binder_count);
    for (Frame frame = 0; frame < problem->spec->binder_count; frame++)
        paths[frame] = repair->team->members[frame].path;
    g_autoptr(Residuals) store = residuals_new();
    g_autofree Residual *trail = g_new(Residual, length + 1);
    trail[0] = residual_of(store, problem->spec->body);
    return residual_done_on(store, &(Runs){problem, paths, length, NULL}, trail, 0);
}

/* Takes the paths as the best plan, unless they meet only a relaxed decomposition. */
static bool keep_plan(TeamPlanner *planner, const ConflictRepair *repair) {
    const Problem *problem = planner->problem;
    const bool is_exact = !planner->team->decomposition->is_relaxed && repair->finish == planner->lower_bound;
    const Time done = is_exact ? repair->finish : done_on_paths(problem, repair);
    if (done == NEVER) return false;
    g_clear_pointer(&planner->plan, result_free);
    planner->plan = result_new();
    planner->plan->verdict = VERDICT_HOLDS;
    planner->plan->done = planner->done = done;
    for (Frame frame = 0; frame < planner->traces->count; frame++) {
        Trace *trace = result_add_trace(planner->plan, problem, frame, ROLE_WITNESS, (size_t)done + 1);
        memcpy(trace->steps, planner->team->members[frame].path, trace->length * sizeof(Step));
    }
    return true;
}

static Outcome remove_conflicts(const TeamPlanner *planner, ConflictRepair *repair) {
    const bool refutes = repair->refutes;
    const Tuning *tuning = planner->team->tuning;
    const Nanoseconds steps = ((Nanoseconds)repair->finish + 1) * planner->traces->count;
    const Nanoseconds repairing = tuning->team_repair_allowance + tuning->team_repair_per_step * steps;
    if (repair_conflicts(repair, planner_allowance(planner, repairing))) return OUTCOME_FOUND;
    const Outcome outcome = groups_plan_team(repair);
    if (outcome != OUTCOME_UNDECIDED) return outcome;
    const Nanoseconds exact = refutes ? tuning->team_refuting_allowance : tuning->team_negotiating_allowance;
    return conflict_set_solve(repair, refutes, planner_allowance(planner, exact));
}

static Outcome solve_schedule(TeamPlanner *planner, const TimeWindow *schedule) {
    Team *team = planner->team;
    const bool refutes = schedule[TIME_FINISH].first == planner->lower_bound;
    g_autoptr(Arena) arena = arena_new();
    const Nanoseconds hard_allowance = planner_allowance(planner, team->tuning->team_hard_path_allowance);
    ConflictRepair *repair = repair_new(arena, team, schedule, hard_allowance);
    if (!repair) return OUTCOME_UNDECIDED;
    repair->refutes = refutes;
    Outcome outcome = plan_by_priority(repair, !refutes && team->tuning->team_pibt);
    if (outcome == OUTCOME_FOUND) outcome = remove_conflicts(planner, repair);
    if (outcome != OUTCOME_FOUND) return outcome;
    /* Smoothing keeps to the decomposition, so where that is relaxed it may spoil a plan, or mend one. */
    const bool is_kept = team->decomposition->is_relaxed && keep_plan(planner, repair);
    smooth_paths(repair);
    if (keep_plan(planner, repair) || is_kept) return OUTCOME_FOUND;
    planner->spurious_plans += refutes;
    return OUTCOME_UNDECIDED;
}

static bool try_schedule(void *context, const TimeWindow *schedule) {
    Attempt *attempt = context;
    TeamPlanner *planner = attempt->planner;
    const size_t words = planner->team->network->variables.count * sizeof *schedule / sizeof(uint32_t);
    bool *is_refuted;
    interner_recall(&planner->refuted, (const void *)schedule, words, &is_refuted);
    const Outcome outcome = *is_refuted ? OUTCOME_NONE_EXISTS : solve_schedule(planner, schedule);
    *is_refuted = outcome == OUTCOME_NONE_EXISTS;
    attempt->is_solved = outcome == OUTCOME_FOUND;
    attempt->undecided += outcome == OUTCOME_UNDECIDED;
    const size_t most_undecided = planner->team->tuning->team_undecided_schedules << planner->level;
    return !attempt->is_solved && attempt->undecided < most_undecided;
}

Outcome solve_makespan(TeamPlanner *planner, Time finish) {
    Attempt attempt = {.planner = planner};
    const bool is_exhaustive = visit_schedules(planner->schedules, finish, try_schedule, &attempt);
    if (attempt.is_solved) return OUTCOME_FOUND;
    return is_exhaustive && !attempt.undecided ? OUTCOME_NONE_EXISTS : OUTCOME_UNDECIDED;
}
