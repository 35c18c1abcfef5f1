/* Every engine for HyperTWTL on seeded random cases: against brute force where that can take the case, and
 * against one another where it cannot. For a longer hunt:
 *
 *     HYPERTWTL_CASES=5000 HYPERTWTL_SEED=1000 build/tests/engine/hyper/test_engines_agree
 *
 * HYPERTWTL_ENGINE=NAME leaves out the others, but for z3 as the yardstick of large cases.
 * HYPERTWTL_TESTS='*knows*' runs the tests with such names. */
#include "check/check.h"
#include "engine/hyper/brute_force.h"
#include "engine/hyper/prepared.h"
#include "engine/hyper/random_case.h"
#include "engine/random_tuning.h"
#include "engine/tidy.h"
#include "engine/unroll/unroll.h"
#include "model/plan.h"
#include "model/robot_forms.h"
#include "support/setting.h"
#include "support/support.h"

enum { SMALL_CASES = 120, LARGE_CASES = 40, MOST_EFFORT = 1000000, UNDECIDED = -1 };

typedef struct Tally {
    size_t holding, violated, undecided, compared, failures;
} Tally;

typedef struct Trial {
    guint32 seed;
    CaseSize size;
    RandomCase text;
    char *plan;
    Job *job;
    Problem problem;
    Machine *follower;
    Time expected; /* the least deadline, NEVER, or UNDECIDED */
    const char *yardstick;
    Tally *tally;
} Trial;

static void complain(const Trial *trial, const char *engine, const char *fault, const Result *result) {
    print_error("%s seed %u, %s --engine %s: %s\n  got %s, done %d; %s has %d\n%s\n",
                trial->size == CASE_SMALL ? "small" : "large", trial->seed,
                trial->problem.earliest ? "synth" : "verify", engine, fault, verdict_name(result->verdict),
                result->done, trial->yardstick, trial->expected, trial->text.formula->str);
    print_error("%s", trial->text.model->str);
    print_error("%s\n", trial->plan ? trial->plan : "");
    trial->tally->failures++;
}

/* Makes one trace follow a random plan. */
static void give_plan(Trial *trial, GRand *random) {
    const Spec *spec = trial->problem.spec;
    const Frame frame = g_rand_int_range(random, 0, (int)spec->binder_count);
    const Machine **machine = &((Task *)trial->job->tasks->pdata[0])->machines[frame];
    const bool stays = g_rand_boolean(random);
    g_autofree char *log = random_plan(random, *machine, spec->body->bound + 2);
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(GPtrArray) plans =
        plans_parse(source_new("plan.log", log, strlen(log), &diagnostics),
                    &(PlanOptions){.trace = spec->binders[frame].name}, &diagnostics);
    if (plans) assert_int_equal(plans->len, 1);
    trial->follower =
        plans ? plan_machine(plans->pdata[0], *machine, stays ? THEN_STAYS : THEN_GOES_ON, &diagnostics)
              : NULL;
    if (!trial->follower) fail_msg("seed %u: %s", trial->seed, diagnostics.error);
    *machine = trial->follower;
    trial->plan =
        g_strdup_printf("--%s %s=FILE, with:\n%s", stays ? "given" : "begin", spec->binders[frame].name, log);
}

/* What brute_force_after says, from the z3 engine. */
static Time unrolled_after(const Problem *problem, const Result *result) {
    const size_t count = problem->spec->binder_count, leading = problem_leading_count(problem);
    g_autofree Binder *binders = g_memdup2(problem->spec->binders, count * sizeof *binders);
    g_autofree const Machine **machines = g_memdup2(problem->machines, count * sizeof *machines);
    g_autoptr(GPtrArray) followers = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    for (size_t frame = 0; frame < leading; frame++) {
        const Trace *trace = result_trace(result, frame);
        g_ptr_array_add(followers,
                        machine_following(trace->machine, trace->steps, trace->length, THEN_GOES_ON));
        machines[frame] = followers->pdata[frame];
        binders[frame].quantifier = result->verdict == VERDICT_HOLDS ? FORALL : EXISTS;
    }
    Spec turned = *problem->spec;
    turned.binders = binders;
    Problem after = *problem;
    after.spec = &turned;
    after.machines = machines;
    after.earliest = true;
    g_autoptr(Result) answer = result_new();
    unroll_solve(&after, &answer);
    return answer->verdict == VERDICT_HOLDS      ? answer->done
           : answer->verdict == VERDICT_VIOLATED ? NEVER
                                                 : UNDECIDED;
}

static const char *proof_fault(const Trial *trial, Result *result) {
    const Problem *problem = &trial->problem;
    const bool holds = result->verdict == VERDICT_HOLDS;
    if (holds != (problem->spec->binders[0].quantifier == EXISTS)) return NULL;
    Time done = brute_force_after(problem, result, result_trace(result, 0)->length);
    if (done == TOO_LARGE) done = unroll_refuses(problem) ? UNDECIDED : unrolled_after(problem, result);
    return done == UNDECIDED || (holds ? done <= result->done : done == NEVER)
               ? NULL
               : "the traces do not prove the verdict";
}

static const char *verdict_fault(const Trial *trial, const Result *result) {
    if (result->fault) return result->fault;
    if (trial->expected == UNDECIDED || result->verdict == VERDICT_UNKNOWN) return NULL;
    if ((result->verdict == VERDICT_VIOLATED) != (trial->expected == NEVER)) return "wrong verdict";
    const bool is_least = trial->problem.earliest && result->lower_bound == ABSENT;
    if (result->verdict == VERDICT_HOLDS &&
        (result->done < trial->expected || (is_least && result->done > trial->expected)))
        return "wrong deadline";
    return result->lower_bound > trial->expected ? "wrong lower bound" : NULL;
}

static const char *answer_fault(const Trial *trial, Result *result) {
    if (!result->fault) check_answer(&trial->problem, 0, result);
    const char *fault = verdict_fault(trial, result);
    return fault || result->verdict == VERDICT_UNKNOWN ? fault : proof_fault(trial, result);
}

/* The z3 engine cuts a counterexample where failure becomes certain, if the case is small. */
static bool is_too_long(const Trial *trial, const Result *result) {
    if (trial->size != CASE_SMALL || result->verdict != VERDICT_VIOLATED || !result->traces->len)
        return false;
    const size_t length = result_trace(result, 0)->length;
    return length > 1 && brute_force_after(&trial->problem, result, length - 1) == NEVER;
}

/* An engine gets the formula as it is written. `auto` gets its normal form, and half of the time a drawn
 * tuning. */
static Result *solve_with(const Trial *trial, const Engine *engine) {
    Problem problem = trial->problem;
    if (engine != engine_named("auto")) {
        Result *result = result_new();
        engine->solve(&problem, &result);
        return result;
    }
    const Tuning tuning = tuning_random(trial->seed);
    if (trial->seed / 2 % 2) problem.tuning = &tuning;
    return engine_ask(&problem);
}

static void try_engine(Trial *trial, const Engine *engine) {
    trial->problem.earliest = trial->seed % 2 || trial->expected == UNDECIDED;
    g_autoptr(Result) result = solve_with(trial, engine);
    const char *fault = answer_fault(trial, result);
    if (!fault && engine->solve == unroll_solve && is_too_long(trial, result))
        fault = "the counterexample is too long";
    if (!fault && result->verdict != VERDICT_UNKNOWN && tidy_plan(&trial->problem, result) &&
        answer_fault(trial, result))
        fault = "tidying spoilt the plan";
    if (fault) complain(trial, engine->name, fault, result);
    if (engine->part != AUTO_IN_TURNS) return;
    if (result->verdict == VERDICT_UNKNOWN)
        print_message("seed %u: %s ran out of effort on %s\n", trial->seed, engine->name,
                      trial->text.formula->str);
    trial->tally->undecided += result->verdict == VERDICT_UNKNOWN;
    trial->tally->compared += result->verdict != VERDICT_UNKNOWN && trial->expected != UNDECIDED;
    if (trial->expected != UNDECIDED || result->lower_bound != ABSENT || fault) return;
    if (result->verdict == VERDICT_VIOLATED) trial->expected = NEVER;
    if (result->verdict == VERDICT_HOLDS) trial->expected = result->done;
    trial->yardstick = engine->name;
}

/* The last of the table goes first, so that z3 is the yardstick of the others, and `auto` last. */
static void try_engines(Trial *trial) {
    const char *only = g_getenv("HYPERTWTL_ENGINE");
    size_t count;
    const Engine *engines = engine_list(&count);
    while (count--) {
        const Engine *engine = &engines[count];
        const bool is_yardstick = engine->solve == unroll_solve && trial->expected == UNDECIDED;
        if ((count && engine->part == AUTO_NEVER) ||
            (only && strcmp(only, engine->name) != 0 && !is_yardstick))
            continue;
        if (!engine->refuses(&trial->problem)) try_engine(trial, engine);
    }
}

static void try_seed(CaseDrawer *draw, guint32 seed, CaseSize size, Tally *tally) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2 * seed + size);
    Trial trial = {seed, size, draw(random, size), .yardstick = "brute force", .tally = tally};
    g_autoptr(Job) job = trial.job =
        prepared_job("model.yaml", trial.text.model->str, trial.text.formula->str);
    trial.problem = *job_problem(job);
    trial.problem.most_effort = MOST_EFFORT;
    if (seed % 3) job_draw_robot_form(job, random, false);
    if (g_rand_int_range(random, 0, 7) == 0) give_plan(&trial, random);
    trial.expected = size == CASE_SMALL ? brute_force(&trial.problem) : UNDECIDED;
    try_engines(&trial);
    tally->violated += trial.expected == NEVER;
    tally->holding += trial.expected != NEVER && trial.expected != UNDECIDED;
    machine_free(trial.follower);
    g_free(trial.plan);
    random_case_clear(&trial.text);
}

static void try_seeds(CaseDrawer *draw, CaseSize size, guint32 count) {
    const guint32 first = test_setting("HYPERTWTL_SEED", 0);
    Tally tally = {0};
    for (guint32 seed = first; seed < first + count; seed++) try_seed(draw, seed, size, &tally);
    print_message("%zu hold and %zu are violated; %zu answers compared, %zu undecided\n", tally.holding,
                  tally.violated, tally.compared, tally.undecided);
    assert_int_equal(tally.failures, 0);
    assert_true(tally.holding >= count / 8 && tally.violated >= count / 8);
    assert_true(tally.undecided <= (count + 9) / 10);
    assert_true(tally.compared >= count / 2 || g_getenv("HYPERTWTL_ENGINE"));
}

static void small_cases_match_brute_force(G_GNUC_UNUSED void **state) {
    try_seeds(random_case, CASE_SMALL, test_setting("HYPERTWTL_CASES", SMALL_CASES));
}

static void cases_with_knows_match_brute_force(G_GNUC_UNUSED void **state) {
    try_seeds(random_case_with_knows, CASE_SMALL, test_setting("HYPERTWTL_CASES", SMALL_CASES));
}

static void cases_with_robots_match_brute_force(G_GNUC_UNUSED void **state) {
    try_seeds(random_case_with_robots, CASE_SMALL, test_setting("HYPERTWTL_CASES", SMALL_CASES));
}

static void large_cases_with_robots_get_one_answer(G_GNUC_UNUSED void **state) {
    try_seeds(random_case_with_robots, CASE_LARGE,
              test_setting("HYPERTWTL_CASES", SMALL_CASES) * LARGE_CASES / SMALL_CASES);
}

static void large_cases_get_one_answer(G_GNUC_UNUSED void **state) {
    try_seeds(random_case, CASE_LARGE,
              test_setting("HYPERTWTL_CASES", SMALL_CASES) * LARGE_CASES / SMALL_CASES);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(small_cases_match_brute_force),
                                       cmocka_unit_test(cases_with_knows_match_brute_force),
                                       cmocka_unit_test(cases_with_robots_match_brute_force),
                                       cmocka_unit_test(large_cases_with_robots_get_one_answer),
                                       cmocka_unit_test(large_cases_get_one_answer)};
    cmocka_set_test_filter(g_getenv("HYPERTWTL_TESTS"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
