#include "engine/search/exposure.h"

#include "engine/core/portfolio.h"
#include "engine/progression/dominance.h"
#include "engine/progression/untimed.h"
#include "engine/search/two_way/earliest_leak.h"
#include "engine/search/two_way/lasting_fact.h"
#include "engine/search/two_way/local_simulation.h"
#include "engine/search/two_way/two_way_observer.h"
#include "logic/hyper/knowledge_uses.h"
#include "model/plan.h"
#include "model/waiting.h"
#include "problem/incumbent.h"

/* A beginning takes memory for each step that it waits. */
enum { LONGEST_DELAY = 1 << 16 };

typedef struct Exposure {
    Arena *arena;
    EngineSolver *search;
    Problem problem; /* with `spec`, once that differs */
    Spec spec;       /* without the `knows` that are never true */
    Work work;
    Result *result;
    Problem given; /* if it asks for the earliest plan, it has an incumbent */
    Residuals *store;
} Exposure;

/* A `knows` whose truth is sought. */
typedef struct Sought {
    Exposure *exposure;
    const Expr *variable;
    bool looks_both_ways;
    TwoWayObserver *observer; /* then, from its first turn */
    bool has_run;             /* from that, which did not serve */
    LocalSimulation *simulation;
    EarliestLeak *leak;
    bool leaks_first; /* that search ignores the mission */
    bool is_exposed;  /* some run makes it true */
} Sought;

static bool seeks_earliest_plan(const Problem *problem) {
    return problem->earliest && problem->spec->binders[0].quantifier == EXISTS;
}

/* Whether the best plan so far is proved earliest. It then becomes the result. */
static bool plan_meets_bound(Exposure *exposure) {
    if (!seeks_earliest_plan(&exposure->given)) return false;
    g_autoptr(Result) best = result_new();
    incumbent_complete(exposure->given.incumbent, best);
    if (!result_is_final(best)) return false;
    result_copy_answer(exposure->result, best, exposure->spec.binder_count);
    return true;
}

/* Whether the result, which replaces the last, is final. */
static bool search_within(Exposure *exposure, Nanoseconds allowance) {
    Problem problem = exposure->problem;
    problem.most_effort = work_effort_within(&exposure->work, allowance);
    g_autoptr(Result) attempt = result_new();
    exposure->search(&problem, &attempt);
    work_spend(&exposure->work, attempt->effort * MICROSECOND);
    result_swap(exposure->result, attempt);
    return exposure->result->verdict != VERDICT_UNKNOWN || plan_meets_bound(exposure);
}

static TurnEnd search_takes_turn(void *exposure, Nanoseconds allowance) {
    return search_within(exposure, allowance) ? TURN_SETTLED : TURN_PAUSED;
}

/* On a small model the search is done at once, and its runs are the shortest. */
static TurnEnd search_glances(void *context, G_GNUC_UNUSED Nanoseconds allowance) {
    Exposure *exposure = context;
    return search_within(exposure, exposure->work.tuning->two_way_first_search) ? TURN_SETTLED : TURN_RETIRED;
}

/* A run that makes a `knows` true, as the beginning of an answer. */
typedef struct Beginning {
    const Sought *sought;
    const GArray *run;
    Nanoseconds allowance; /* for each try */
    Time done;             /* of the plan from the last try, or ABSENT */
} Beginning;

/* The runs that first wait for that many steps and then begin so. NULL if they cannot wait there. */
static Machine *machine_beginning(const Machine *world, const GArray *run, Time delay) {
    const Step wait = machine_idle_step(world, g_array_index(run, Step, 0).state, symbol_intern("stay"));
    if (delay && wait.to != wait.state) return NULL;
    g_autofree Step *steps = g_new(Step, delay + run->len);
    for (Time at = 0; at < delay; at++) steps[at] = wait;
    memcpy(steps + delay, run->data, run->len * sizeof(Step));
    return machine_following(world, steps, delay + run->len, THEN_GOES_ON);
}

/* Whether some leading runs that begin so settle the question. A plan may have to wait for its bound. */
static bool settles(Beginning *beginning, Time delay) {
    Exposure *exposure = beginning->sought->exposure;
    const Frame frame = beginning->sought->variable->frame;
    Problem pinned = exposure->problem;
    const Machine *world = pinned.machines[frame];
    beginning->done = ABSENT;
    if ((pinned.earliest && !seeks_earliest_plan(&pinned)) || frame >= problem_leading_count(&pinned))
        return false;
    g_autoptr(Machine) follower = machine_beginning(world, beginning->run, delay);
    if (!follower) return false;
    g_autofree const Machine **machines =
        g_memdup2(pinned.machines, pinned.spec->binder_count * sizeof *machines);
    machines[frame] = follower;
    pinned.machines = machines;
    g_autoptr(Result) answer = work_ask(&exposure->work, exposure->search, &pinned, beginning->allowance);
    if (answer->verdict != (pinned.spec->binders[0].quantifier == EXISTS ? VERDICT_HOLDS : VERDICT_VIOLATED))
        return false;
    trace_move_to_base(result_trace(answer, frame), world);
    if (pinned.earliest) {
        beginning->done = answer->done;
        incumbent_offer(&exposure->given, answer);
        return plan_meets_bound(exposure);
    }
    result_swap(exposure->result, answer);
    return true;
}

static Beginning beginning_of(Sought *sought, const GArray *run, Nanoseconds allowance) {
    sought->is_exposed = true;
    const Nanoseconds spent = sought->exposure->work.spent;
    return (Beginning){sought, run, allowance + MIN(spent, UNLIMITED - allowance), ABSENT};
}

/* Each of these looks for a run at whose last step the `knows` is true. With OUTCOME_UNDECIDED it has been
 * cut short, or has done what it can. */
static Outcome expose_both_ways(Sought *sought, GArray *run) {
    Exposure *exposure = sought->exposure;
    if (!sought->observer)
        sought->observer = two_way_new(exposure->arena, exposure->problem.machines[sought->variable->frame],
                                       spec_knowledge_of(&exposure->spec, sought->variable), &exposure->work);
    if (!sought->has_run) return two_way_run(sought->observer, run);
    return two_way_shorten(sought->observer, run) ? OUTCOME_FOUND : OUTCOME_UNDECIDED;
}

static Outcome expose_by_search(const Sought *sought, GArray *run) {
    Exposure *exposure = sought->exposure;
    Spec spec = exposure->spec;
    g_autofree Binder *binders = spec_binders_all(&spec, EXISTS);
    spec.binders = binders;
    spec.timing.present = false;
    spec.body = formula_within(spec.pool, formula_state(spec.pool, sought->variable), 0, spec.body->bound);
    Problem problem = exposure->problem;
    problem.spec = &spec;
    problem.earliest = false;
    g_autoptr(Result) answer = work_ask(&exposure->work, exposure->search, &problem, UNLIMITED);
    if (answer->verdict != VERDICT_HOLDS)
        return answer->verdict == VERDICT_VIOLATED ? OUTCOME_NONE_EXISTS : OUTCOME_UNDECIDED;
    const Trace *trace = result_trace(answer, sought->variable->frame);
    g_array_append_vals(run, trace->steps, (guint)trace->length);
    return OUTCOME_FOUND;
}

static bool is_open(const Sought *sought) {
    g_autoptr(GPtrArray) uses = formula_knowledge_uses(sought->exposure->spec.body);
    return g_ptr_array_find(uses, sought->variable, NULL);
}

static TurnEnd make_false(const Sought *sought) {
    Exposure *exposure = sought->exposure;
    exposure->spec.body = formula_with_false(exposure->spec.pool, exposure->spec.body, sought->variable);
    exposure->problem.spec = &exposure->spec;
    return TURN_RETIRED;
}

static TurnEnd simulation_takes_turn(void *context, Nanoseconds allowance) {
    Sought *sought = context;
    Exposure *exposure = sought->exposure;
    if (!is_open(sought) || sought->is_exposed) return TURN_RETIRED;
    const Nanoseconds limit = work_narrow(&exposure->work, allowance);
    if (!sought->simulation)
        sought->simulation =
            local_simulation_new(exposure->arena, exposure->problem.machines[sought->variable->frame],
                                 spec_knowledge_of(&exposure->spec, sought->variable), &exposure->work);
    const bool is_proved = local_simulation_run(sought->simulation),
               is_cut_short = work_exhausted(&exposure->work);
    exposure->work.limit = limit;
    return is_proved ? make_false(sought) : is_cut_short ? TURN_PAUSED : TURN_RETIRED;
}

static TurnEnd observer_takes_turn(void *context, Nanoseconds allowance) {
    Sought *sought = context;
    Exposure *exposure = sought->exposure;
    if (!is_open(sought) || (sought->has_run && sought->leak)) return TURN_RETIRED;
    g_autoptr(GArray) run = g_array_new(false, false, sizeof(Step));
    const Nanoseconds limit = work_narrow(&exposure->work, allowance);
    const Outcome outcome =
        sought->looks_both_ways ? expose_both_ways(sought, run) : expose_by_search(sought, run);
    const bool is_cut_short = !sought->looks_both_ways || work_exhausted(&exposure->work);
    exposure->work.limit = limit;
    if (outcome == OUTCOME_UNDECIDED) return is_cut_short ? TURN_PAUSED : TURN_RETIRED;
    if (outcome == OUTCOME_NONE_EXISTS) return make_false(sought);
    /* The body may read the `knows` only at its last step, or be over before the run is. */
    Beginning beginning = beginning_of(sought, run, allowance);
    const Time spare = exposure->spec.body->bound + 1 - (Time)run->len;
    if (settles(&beginning, 0)) return TURN_SETTLED;
    if (spare > 0 && spare <= LONGEST_DELAY && !exposure->problem.earliest && settles(&beginning, spare))
        return TURN_SETTLED;
    if (!sought->looks_both_ways || sought->has_run) return TURN_RETIRED;
    sought->has_run = true;
    return TURN_PAUSED;
}

/* An AtomFilter. */
static bool is_own_atom(const void *frame, const Atom *atom) {
    return !atom->reads_knowledge && support_is_only(atom->expr->support, *(const Frame *)frame);
}

/* What the trace must do at least, besides giving the fact away; or only at its first step. */
static Mission mission_of(const Sought *sought) {
    const Exposure *exposure = sought->exposure;
    const Frame frame = sought->variable->frame;
    g_auto(Interner) known = interner_new(sizeof(Residual));
    const Untiming how = {exposure->store, is_own_atom, &frame,
                          (Time)exposure->work.tuning->longest_kept_countdown, .known = &known};
    Residual body = residual_of(exposure->store, exposure->spec.body);
    if (sought->leaks_first) body = residual_survives_if(exposure->store, body);
    return (Mission){exposure->problem.machines[frame], frame, exposure->store,
                     .body = residual_untimed(&how, body)};
}

static bool every_plan_needs(const Sought *sought) {
    const Exposure *exposure = sought->exposure;
    const Spec *spec = &exposure->spec;
    return residual_of(exposure->store, formula_with_false(spec->pool, spec->body, sought->variable)) ==
           RESIDUAL_FAILED;
}

/* The run is from a plan that would take that many steps if no window opened late. It waits for as long as
 * the windows take more, and then for less by as much as that turns out too late. */
static bool settles_later(Beginning *beginning, Time steps) {
    const Time soonest = beginning->sought->exposure->spec.body->soonest, delay = soonest - steps;
    if (delay <= 0 || delay > LONGEST_DELAY) return false;
    if (settles(beginning, delay)) return true;
    const Time excess = beginning->done - soonest;
    return excess > 0 && excess < delay && settles(beginning, delay - excess);
}

static TurnEnd leak_takes_turn(void *context, Nanoseconds allowance) {
    Sought *sought = context;
    Exposure *exposure = sought->exposure;
    if (!is_open(sought) || !every_plan_needs(sought)) return TURN_RETIRED;
    g_autoptr(GArray) run = g_array_new(false, false, sizeof(Step));
    const Nanoseconds limit = work_narrow(&exposure->work, allowance);
    if (!sought->leak) {
        const Mission mission = mission_of(sought);
        sought->leak = earliest_leak_new(
            exposure->arena, &mission, spec_knowledge_of(&exposure->spec, sought->variable), &exposure->work);
    }
    const Outcome outcome = earliest_leak_run(sought->leak, exposure->spec.body->bound, run);
    const bool is_cut_short = work_exhausted(&exposure->work);
    exposure->work.limit = limit;
    if (outcome == OUTCOME_NONE_EXISTS) return make_false(sought);
    incumbent_raise(&exposure->given, earliest_leak_bound(sought->leak));
    if (plan_meets_bound(exposure)) return TURN_SETTLED;
    if (outcome == OUTCOME_UNDECIDED) return is_cut_short ? TURN_PAUSED : TURN_RETIRED;
    Beginning beginning = beginning_of(sought, run, allowance);
    if (settles(&beginning, 0)) return TURN_SETTLED;
    if (sought->leaks_first) return TURN_RETIRED;
    if (settles_later(&beginning, earliest_leak_bound(sought->leak))) return TURN_SETTLED;
    /* The windows were in the way. One that opens late may leave time for a leak before the mission. */
    sought->leaks_first = true;
    sought->leak = NULL;
    return leak_takes_turn(sought, allowance);
}

typedef struct Seeking {
    Truth unwanted; /* of an atom, for the body to be done */
    GPtrArray *variables;
} Seeking;

/* A PolarityVisitor. */
static void note_sought(void *context, const Atom *atom, Truth better) {
    const Seeking *seeking = context;
    if (expr_is_knowledge(atom->expr) && better != seeking->unwanted &&
        !g_ptr_array_find(seeking->variables, atom->expr, NULL))
        g_ptr_array_add(seeking->variables, (void *)atom->expr);
}

/* Only of traces that may take any run of their world. */
static void add_contenders(Exposure *exposure, GArray *contenders) {
    const Problem *problem = &exposure->problem;
    Residuals *store = exposure->store;
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    Seeking seeking = {problem->spec->binders[0].quantifier == EXISTS ? TRUTH_FALSE : TRUTH_TRUE, variables};
    residual_each_polarity(store, residual_of(store, problem->spec->body), note_sought, &seeking);
    for (guint i = 0; i < variables->len; i++) {
        const Expr *variable = variables->pdata[i];
        const Knowledge *knowledge = spec_knowledge_of(problem->spec, variable);
        const Sought sought = {exposure, variable, .looks_both_ways = two_way_applies(knowledge)};
        if (problem->machines[variable->frame] != problem_world(problem, variable->frame)) continue;
        Contender contender = {.take_turn = observer_takes_turn,
                               .context = arena_copy(exposure->arena, &sought, sizeof sought),
                               .share = exposure->work.tuning->share_of_two_way};
        /* A search for the only atom would be the same search twice. */
        if (sought.looks_both_ways || residuals_atom_count(store) > 1)
            g_array_append_val(contenders, contender);
        if (!knowledge_lasts(knowledge)) continue;
        const Contender leak = {leak_takes_turn, contender.context,
                                .share = exposure->work.tuning->share_of_earliest_leak};
        if (problem->spec->binders[0].quantifier == EXISTS && !problem->spec->timing.present &&
            variable->frame < problem_leading_count(problem))
            g_array_append_val(contenders, leak);
        contender.take_turn = simulation_takes_turn;
        if (exposure->work.tuning->search_local_simulation) g_array_append_val(contenders, contender);
    }
}

void exposure_solve_beside(EngineSolver *search, const Problem *problem, Result *result) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Residuals) store = residuals_new();
    Problem given = *problem;
    if (seeks_earliest_plan(problem) && !incumbent_serves(problem))
        given.incumbent = arena_adopt(arena, incumbent_new(problem), (GDestroyNotify)incumbent_free);
    Exposure exposure = {arena, search, given, *problem->spec, work_of(problem), result, given, store};
    const Tuning *tuning = exposure.work.tuning;
    g_autoptr(GArray) contenders = g_array_new(false, false, sizeof(Contender));
    if (tuning->search_two_way) add_contenders(&exposure, contenders);
    const Contender first = {.take_turn = search_glances, .context = &exposure, .share = 1};
    if (contenders->len) g_array_prepend_val(contenders, first);
    const Contender last = {.take_turn = search_takes_turn, .context = &exposure, .share = 1};
    g_array_append_val(contenders, last);
    portfolio_run(&exposure.work, (Contender *)contenders->data, contenders->len,
                  (Rounds){tuning->two_way_first_turn, tuning->two_way_turn_growth_percent});
    result->effort = work_effort(&exposure.work);
}
