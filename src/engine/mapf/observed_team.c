#include "engine/mapf/observed_team.h"

#include "engine/core/abstraction.h"
#include "engine/core/observed.h"
#include "engine/core/portfolio.h"
#include "engine/core/runs.h"
#include "engine/search/search.h"
#include "logic/hyper/knowledge_uses.h"
#include "model/plan.h"
#include "problem/incumbent.h"

typedef struct ObservedTeam {
    Arena *arena;
    TeamPlanner *planner;
    EngineSolver *team;
    Spec unobserved;
    const Machine **machines; /* the problem's; for a robot that keeps its run, a follower */
    bool has_kept_runs;
    Residuals *store;
    ObservedMachines *observed;
} ObservedTeam;

/* An AtomFilter. */
static bool reads_knowledge(G_GNUC_UNUSED const void *context, const Atom *atom) {
    return atom->reads_knowledge;
}

/* With the best plan so far, if it is cut short. */
static Result *ask(const ObservedTeam *job, EngineSolver *engine, const Spec *spec,
                   const Machine *const *machines, Nanoseconds allowance) {
    Problem side = *job->planner->problem;
    side.spec = spec;
    side.machines = machines;
    side.incumbent = side.earliest ? incumbent_new(&side) : NULL;
    Result *answer = work_ask(job->planner->traces->work, engine, &side, allowance);
    incumbent_complete(side.incumbent, answer);
    incumbent_free(side.incumbent);
    for (Frame frame = 0; frame < answer->traces->len; frame++)
        trace_move_to_base(result_trace(answer, frame), job->planner->problem->machines[frame]);
    return answer;
}

/* The answer is to an easier problem. */
static void raise_bound(TeamPlanner *planner, const Result *answer) {
    Time least = answer->lower_bound == ABSENT ? answer->done : answer->lower_bound;
    if (answer->verdict != VERDICT_HOLDS || !planner->problem->earliest) least = 0;
    planner->lower_bound = MAX(planner->lower_bound, answer->verdict == VERDICT_VIOLATED ? NEVER : least);
    if (planner->lower_bound != NEVER) incumbent_raise(planner->problem, planner->lower_bound);
}

static Time done_on_plan(ObservedTeam *job, const Formula *body, const Result *plan) {
    const size_t count = plan->traces->len, length = (size_t)plan->done + 1;
    g_autoptr(Arena) arena = arena_new();
    Residual *trail = ARENA_NEW(arena, Residual, length + 1);
    trail[0] = residual_of(job->store, body);
    Problem observed = *job->planner->problem;
    observed.machines = observed_machines_for(job->observed, job->store, trail[0]);
    const Step **steps = ARENA_NEW(arena, const Step *, count);
    for (Frame frame = 0; frame < count; frame++)
        steps[frame] =
            run_observed(arena, observed.machines[frame], result_trace(plan, frame)->steps, length);
    return residual_done_on(job->store, &(Runs){&observed, steps, length, NULL}, trail, 0);
}

static void keep_plan(TeamPlanner *planner, Result *plan, Time done) {
    if (done >= planner->done) return;
    for (guint i = 0; i < plan->traces->len; i++) result_trace(plan, i)->length = (size_t)done + 1;
    plan->done = planner->done = done;
    if (!planner->plan) planner->plan = result_new();
    result_copy_answer(planner->plan, plan, plan->traces->len);
    incumbent_offer(planner->problem, planner->plan);
}

/* OUTCOME_FOUND if the robot spoils the plan, and keeps a run of its own from now on. */
static Outcome plan_alone(ObservedTeam *job, Frame frame, const Result *plan, Nanoseconds allowance) {
    const Problem *problem = job->planner->problem;
    if (job->machines[frame] != problem->machines[frame]) return OUTCOME_NONE_EXISTS;
    Spec alone = *problem->spec;
    alone.body = formula_abstract_others(alone.pool, alone.body, frame);
    if (done_on_plan(job, alone.body, plan) != NEVER) return OUTCOME_NONE_EXISTS;
    g_autoptr(Result) answer = ask(job, search_solve, &alone, problem->machines, allowance);
    raise_bound(job->planner, answer);
    if (answer->verdict != VERDICT_HOLDS || !result_is_final(answer)) return OUTCOME_UNDECIDED;
    const Trace *run = result_trace(answer, frame);
    job->machines[frame] =
        arena_adopt(job->arena, machine_following(run->machine, run->steps, run->length, THEN_STAYS),
                    (GDestroyNotify)machine_free);
    job->has_kept_runs = true;
    return OUTCOME_FOUND;
}

/* OUTCOME_FOUND if some robot has a new run. */
static Outcome refine(ObservedTeam *job, const Result *plan, Nanoseconds allowance) {
    g_autoptr(GPtrArray) uses = spec_knowledge_uses(job->planner->problem->spec);
    Outcome whole = OUTCOME_NONE_EXISTS;
    for (guint i = 0; i < uses->len && whole != OUTCOME_UNDECIDED; i++) {
        const Outcome outcome = plan_alone(job, ((const Expr *)uses->pdata[i])->frame, plan, allowance);
        if (outcome != OUTCOME_NONE_EXISTS) whole = outcome;
    }
    return whole;
}

static TurnEnd take_turn(void *context, Nanoseconds allowance) {
    ObservedTeam *job = context;
    TeamPlanner *planner = job->planner;
    for (;;) {
        g_autoptr(Result) plan = ask(job, job->team, &job->unobserved, job->machines, allowance);
        if (!job->has_kept_runs) raise_bound(planner, plan);
        Outcome refined = OUTCOME_NONE_EXISTS;
        if (plan->verdict == VERDICT_HOLDS) {
            const Time done = done_on_plan(job, planner->problem->spec->body, plan);
            if (done == NEVER)
                refined = refine(job, plan, allowance);
            else
                keep_plan(planner, plan, done);
        }
        if (planner_is_decided(planner)) return TURN_SETTLED;
        if (refined == OUTCOME_FOUND) continue;
        return refined == OUTCOME_UNDECIDED || !(result_is_final(plan) || plan->reason) ? TURN_PAUSED
                                                                                        : TURN_RETIRED;
    }
}

const char *observed_team_plan(TeamPlanner *planner, EngineSolver *team) {
    const Problem *problem = planner->problem;
    Work *work = planner->traces->work;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Residuals) store = residuals_new();
    ObservedTeam job = {
        .arena = arena,
        .planner = planner,
        .team = team,
        .unobserved = *problem->spec,
        .machines = arena_copy(arena, problem->machines, planner->traces->count * sizeof *problem->machines),
        .store = store,
        .observed = observed_machines_new(arena, problem, work)};
    job.unobserved.body = formula_abstract(problem->spec->pool, problem->spec->body, reads_knowledge, NULL);
    job.unobserved.knowledge_count = 0;
    g_autoptr(GPtrArray) left = formula_knowledge_uses(job.unobserved.body);
    if (left->len) return "the team engine cannot tell which value of `knows` helps this formula";
    Contender contender = {take_turn, &job, .share = 1, .needs_limit = true};
    const Rounds rounds = {work->tuning->team_observed_first_turn, work->tuning->team_round_growth_percent};
    if (portfolio_run(work, &contender, 1, rounds) || work_exhausted(work)) return NULL;
    return "the team engine cannot plan the other robots round those that are observed";
}
