/* bmc, kind, pdr, zones and `always` against explicit search, on seeded random systems, grids and graphs. For
 * a longer hunt:
 *
 *     HYPERTWTL_CASES=500 HYPERTWTL_SEED=1000 build/tests/engine/invariant/test_provers_agree */
#include "check/check.h"
#include "engine/engine.h"
#include "engine/hyper/random_case.h"
#include "engine/invariant/cartesian.h"
#include "engine/invariant/reachability.h"
#include "engine/invariant/small_system.h"
#include "engine/invariant/zones/zone_graph.h"
#include "engine/random_tuning.h"
#include "expr/evaluate.h"
#include "model/distance.h"
#include "model/loading.h"
#include "model/robot_forms.h"
#include "support/setting.h"

#define PICK(random, options) ((options)[g_rand_int_range(random, 0, G_N_ELEMENTS(options))])

enum { CASES = 6, DEPTH = 5, HOLDS = -1, PATIENCE_SECONDS = 60 };

typedef struct Trial {
    guint32 seed;
    GRand *random;
    Budget *budget;
    Tuning tuning; /* drawn for even seeds */
    char *model, *formula;
    size_t *outcomes; /* by verdict */
} Trial;

static void run_trials(void (*run)(Trial *trial)) {
    size_t outcomes[3] = {0};

    const guint32 first = test_setting("HYPERTWTL_SEED", 1);
    for (guint32 seed = first; seed < first + test_setting("HYPERTWTL_CASES", CASES); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Budget) budget = budget_new(PATIENCE_SECONDS, 0);
        Trial trial = {seed, random, budget, .outcomes = outcomes};
        trial.tuning = seed % 2 ? STANDARD_TUNING : tuning_random(seed);
        run(&trial);
        g_free(trial.model);
        g_free(trial.formula);
    }
    assert_true(outcomes[VERDICT_HOLDS] && outcomes[VERDICT_VIOLATED]);
}

static void judge(const Trial *trial, const char *engine, Verdict verdict, size_t length, const char *fault,
                  int expected) {
    const bool is_bmc = g_str_equal(engine, "bmc"), has_depth = is_bmc || g_str_equal(engine, "kind");
    const bool right = verdict == VERDICT_HOLDS      ? expected == HOLDS && !is_bmc
                       : verdict == VERDICT_VIOLATED ? (int)length == expected + 1
                                                     : has_depth && (expected == HOLDS || expected > DEPTH);
    trial->outcomes[verdict]++;
    if (right && !fault) return;
    print_error("%s%s\n", trial->model, trial->formula ? trial->formula : "");
    fail_msg("seed %u, %s: %s in %zu steps, expected %d; %s", trial->seed, engine, verdict_name(verdict),
             length, expected, fault ? fault : "");
}

static void judge_result(const Trial *trial, const char *engine, const Problem *problem, size_t property,
                         Result *result, int expected) {
    if (!result->fault) check_answer(problem, property, result);
    judge(trial, engine, result->verdict, result->traces->len ? result_trace(result, 0)->length : 0,
          result->fault, expected);
}

static void judge_engines(const Trial *trial, Problem problem, const int *expected) {
    static const char *const engines[] = {"bmc", "kind", "pdr", "prove"};
    problem.depth = DEPTH;
    problem.budget = trial->budget;
    problem.tuning = &trial->tuning;
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        if (i == 2) problem.depth = -1;
        g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
        while (results->len < problem_property_count(&problem)) g_ptr_array_add(results, result_new());
        engine_named(engines[i])->solve(&problem, (Result **)results->pdata);
        for (size_t j = 0; j < results->len; j++)
            judge_result(trial, engines[i], &problem, j, results->pdata[j], expected[j]);
    }
}

static Model *random_system(Trial *trial, bool differences, int *expected) {
    Model *model = load_model("m.mcmt", trial->model = small_system_text(trial->random, differences));
    const SmallSystem small = small_system_expand(model_system(model));
    for (size_t i = 0; i < SMALL_QUERIES; i++)
        expected[i] = small_system_first_failure(&small, model_claim(model, i)->goal);
    return model;
}

static void try_claims(Trial *trial) {
    int expected[SMALL_QUERIES];
    g_autoptr(Model) model = random_system(trial, false, expected);
    judge_engines(trial, (Problem){QUESTION_CLAIMS, .model = model}, expected);
}

/* In the portfolio, unrolling would settle such small systems first. */
static void try_zones(Trial *trial) {
    int expected[SMALL_QUERIES];
    g_autoptr(Model) model = random_system(trial, true, expected);
    for (size_t i = 0; i < SMALL_QUERIES; i++) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GPtrArray) conditions = g_ptr_array_new();
        g_ptr_array_add(conditions, (void *)model_claim(model, i)->goal);
        const Problem problem = {.budget = trial->budget, .tuning = &trial->tuning};
        Safety *safety = safety_new(arena, &problem, model_system(model), conditions);
        ZoneGraph *graph = zone_graph_new(safety);
        assert_non_null(graph);
        for (Nanoseconds allowance = MICROSECOND; zone_graph_advance(graph, safety, allowance);)
            allowance *= 4;
        zone_graph_free(graph);
        const SafetyGoal *goal = safety->goals;
        const size_t length =
            goal->counterexample ? goal->counterexample->len / safety->system.variable_count : 0;
        judge(trial, "zones", goal->verdict, length, goal->fault, expected[i]);
    }
}

/* Two traces, each a graph whose nodes are its steps. */
typedef struct Pairs {
    const void *context;
    size_t counts[2];
    bool (*starts)(const void *context, Frame frame, size_t step);
    bool (*follows)(const void *context, Frame frame, size_t step, size_t next);
    bool (*holds)(const void *context, const Expr *condition, const size_t *steps);
} Pairs;

static void add_followers(const Pairs *pairs, const size_t *steps, int depth, int *depths) {
    for (size_t a = 0; a < pairs->counts[0]; a++)
        for (size_t b = 0; b < pairs->counts[1] && pairs->follows(pairs->context, 0, steps[0], a); b++)
            if (!depths[a * pairs->counts[1] + b] && pairs->follows(pairs->context, 1, steps[1], b))
                depths[a * pairs->counts[1] + b] = depth;
}

static int first_failure(const Pairs *pairs, const Always *always) {
    const size_t count = pairs->counts[0] * pairs->counts[1];
    g_autofree int *depths = g_new0(int, count); /* the first step after 0 at which a pair occurs */
    bool moved = true;
    for (int depth = 0; moved; depth++) {
        moved = false;
        for (size_t pair = 0; pair < count; pair++) {
            const size_t steps[] = {pair / pairs->counts[1], pair % pairs->counts[1]};
            const bool here = depth ? depths[pair] == depth
                                    : pairs->starts(pairs->context, 0, steps[0]) &&
                                          pairs->starts(pairs->context, 1, steps[1]) &&
                                          pairs->holds(pairs->context, always->start, steps);
            if (!here || !pairs->holds(pairs->context, always->assumption, steps)) continue;
            if (!pairs->holds(pairs->context, always->goal, steps)) return depth;
            add_followers(pairs, steps, depth + 1, depths);
            moved = true;
        }
    }
    return HOLDS;
}

static Spec *parse(const Trial *trial, const Model *model, Source **source) {
    g_auto(Diagnostics) diagnostics = {0};
    *source = source_new("f", trial->formula, strlen(trial->formula), &diagnostics);
    Spec *spec = spec_parse(*source, &model->vocabulary, &(SpecOptions){0}, &diagnostics);
    if (!spec) fail_msg("seed %u: %s", trial->seed, diagnostics.error);
    return spec;
}

/* A step is a state and an input with which the run goes on. A state with no successor repeats. */
static uint32_t targets(const SmallSystem *small, size_t step) {
    const uint32_t *successors = small->successors[step / SMALL_INPUTS];
    return successors[0] | successors[1] ? successors[step % SMALL_INPUTS] : 1U << step / SMALL_INPUTS;
}

static bool system_starts(const void *small, G_GNUC_UNUSED Frame frame, size_t step) {
    return ((const SmallSystem *)small)->initial >> step / SMALL_INPUTS & 1 && targets(small, step);
}

static bool system_follows(const void *small, G_GNUC_UNUSED Frame frame, size_t step, size_t next) {
    return targets(small, step) >> next / SMALL_INPUTS & 1 && targets(small, next);
}

static bool system_holds(const void *small, const Expr *condition, const size_t *steps) {
    return small_system_holds(small, condition, (int[]){steps[0] / SMALL_INPUTS, steps[1] / SMALL_INPUTS},
                              (int[]){steps[0] % SMALL_INPUTS, steps[1] % SMALL_INPUTS});
}

static void try_always_on_system(Trial *trial) {
    static const char *const starts[] = {"", "pos_a = pos_b &", "n_a = n_b & flag_a = flag_b &",
                                         "go_a & z_a = z_b &"};
    static const char *const assumptions[] = {"true", "go_a = go_b", "go_a = go_b", "flag_a = flag_b",
                                              "go_a != go_b"};
    static const char *const goals[] = {
        "n_a = n_b",     "z_a = z_b", "n_a - n_b < 2", "flag_a = flag_b", "(go_a -> n_a + n_b < 5)",
        "n_a + n_b != 5"};
    g_autoptr(Model) model = load_model("m.mcmt", trial->model = small_system_text(trial->random, false));
    const char *start = PICK(trial->random, starts), *assumption = PICK(trial->random, assumptions);
    trial->formula = g_strdup_printf("forall a, b. %s always %s -> always %s", start, assumption,
                                     PICK(trial->random, goals));
    g_autoptr(Source) source = NULL;
    g_autoptr(Spec) spec = parse(trial, model, &source);
    const SmallSystem small = small_system_expand(model_system(model));
    const size_t count = (size_t)SMALL_STATES * SMALL_INPUTS;
    const int expected = first_failure(
        &(Pairs){&small, {count, count}, system_starts, system_follows, system_holds}, &spec->always);
    judge_engines(trial, (Problem){QUESTION_ALWAYS, model, .spec = spec}, &expected);
}

typedef struct Machines {
    const Machine *machines[2];
    GArray *steps[2];
    const size_t *chosen;
} Machines;

static Step step_of(const void *both, Frame frame, size_t step) {
    return g_array_index(((const Machines *)both)->steps[frame], Step, step);
}

static bool machine_starts(const void *both, Frame frame, size_t step) {
    const Machine *machine = ((const Machines *)both)->machines[frame];
    for (size_t i = 0; i < machine->initial_count; i++)
        if (machine->initial[i] == step_of(both, frame, step).state) return true;
    return false;
}

static bool machine_follows(const void *both, Frame frame, size_t step, size_t next) {
    return step_of(both, frame, step).to == step_of(both, frame, next).state;
}

static Value read_chosen(const void *context, VariableId variable, Frame frame) {
    const Machines *both = context;
    return machine_value(both->machines[frame], variable, step_of(both, frame, both->chosen[frame]));
}

static bool machine_holds(const void *context, const Expr *condition, const size_t *steps) {
    Machines both = *(const Machines *)context;
    both.chosen = steps;
    return expr_evaluate(condition, read_chosen, &both);
}

static GArray *reachable_steps(const Machine *machine) {
    g_autofree int32_t *distances = distances_from(machine, machine->initial, machine->initial_count, NULL);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    GArray *steps = g_array_new(false, false, sizeof(Step));
    for (State state = 0; state < machine->state_count; state++)
        if (distances[state] != UNREACHABLE)
            g_array_append_vals(steps, moves, machine_moves(machine, state, moves));
    return steps;
}

/* By itself, in turns so short that it is paused many times. */
static void judge_search(const Trial *trial, const char *name, const JointSearch *method,
                         const Problem *problem, int expected) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Result) result = result_new();
    Work work = work_of(problem);
    Contender search = joint_search_contender(arena, method, problem, &work, result);
    search.needs_limit = true;
    if (portfolio_run(&work, &search, 1, (Rounds){.first = 1, .growth_percent = 50}))
        judge_result(trial, name, problem, 0, result, expected);
    else
        assert_true(method != &REACHABILITY);
}

static void try_always_on(Trial *trial, CaseDrawer *draw) {
    static const char *const ranges[] = {"", "", " in crash", " in bump"};
    static const char *const starts[] = {"",
                                         "pos_a = pos_b &",
                                         "pos_a != pos_b &",
                                         "action_a = action_b & !p_a &",
                                         "cam_a = cam_b & !p_a &",
                                         "!q_b & action_a != \"stay\" &"};
    static const char *const assumptions[] = {
        "true",          "action_a = action_b",    "action_a = action_b",
        "cam_a = cam_b", "(pos_a != pos_b | q_a)", "(!p_a & !q_b)"};
    static const char *const goals[] = {
        "cam_a = cam_b", "!(q_a & p_b)",   "apart(a, b)",    "(p_a = p_b | q_b)",
        "pos_a = pos_b", "dist(a, b) < 3", "dist(b, a) > 1", "(x_a <= x_b + 1 & !crashed_b)"};
    g_auto(RandomCase) text = draw(trial->random, CASE_SMALL);
    g_autoptr(Model) model = load_model("m.yaml", trial->model = g_strdup(text.model->str));
    if (draw == random_case_with_robots && g_rand_boolean(trial->random))
        model_draw_robot_form(model, trial->random, true);
    const char *range = model->grid ? PICK(trial->random, ranges) : "", *start = PICK(trial->random, starts),
               *assumption = PICK(trial->random, assumptions);
    trial->formula = g_strdup_printf(
        "forall a, b%s. %s always %s -> always %s", range, start, assumption,
        goals[g_rand_int_range(trial->random, 0, G_N_ELEMENTS(goals) - (model->grid ? 0 : 3))]);
    g_autoptr(Source) source = NULL;
    g_autoptr(Spec) spec = parse(trial, model, &source);
    Machines both = {.machines = {model_machine(model, spec->binders[0].range, NULL),
                                  model_machine(model, spec->binders[1].range, NULL)}};
    g_autoptr(GArray) first = both.steps[0] = reachable_steps(both.machines[0]),
                      second = both.steps[1] = reachable_steps(both.machines[1]);
    const int expected = first_failure(
        &(Pairs){&both, {first->len, second->len}, machine_starts, machine_follows, machine_holds},
        &spec->always);
    const Problem problem = {QUESTION_ALWAYS,         model, spec, both.machines, .budget = trial->budget,
                             .tuning = &trial->tuning};
    judge_engines(trial, problem, &expected);
    judge_search(trial, "reachability", &REACHABILITY, &problem, expected);
    judge_search(trial, "cartesian invariant", &CARTESIAN_INVARIANT, &problem, expected);
    judge_search(trial, "cartesian layers", &CARTESIAN_LAYERS, &problem, expected);
}

static void try_always_on_machines(Trial *trial) { try_always_on(trial, random_case); }
static void try_always_on_robots(Trial *trial) { try_always_on(trial, random_case_with_robots); }

static void claims_agree(G_GNUC_UNUSED void **state) { run_trials(try_claims); }
static void zones_agree(G_GNUC_UNUSED void **state) { run_trials(try_zones); }
static void always_agrees_on_systems(G_GNUC_UNUSED void **state) { run_trials(try_always_on_system); }
static void always_agrees_on_grids_and_graphs(G_GNUC_UNUSED void **state) {
    run_trials(try_always_on_machines);
}

static void always_agrees_on_robots(G_GNUC_UNUSED void **state) { run_trials(try_always_on_robots); }

int main(void) {
    if (g_getenv("HYPERTWTL_TEST")) cmocka_set_test_filter(g_getenv("HYPERTWTL_TEST"));
    const struct CMUnitTest tests[] = {cmocka_unit_test(claims_agree), cmocka_unit_test(zones_agree),
                                       cmocka_unit_test(always_agrees_on_systems),
                                       cmocka_unit_test(always_agrees_on_grids_and_graphs),
                                       cmocka_unit_test(always_agrees_on_robots)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
