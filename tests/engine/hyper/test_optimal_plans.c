/* Every engine that takes `minimize`, on seeded random cases: against brute force where that can take the
 * case, and else against the first engine that ends. The answers take the job's own way, so they are tidied
 * and checked. It has the settings of test_engines_agree.c. */
#include "check/quantifiers.h"
#include "engine/hyper/brute_force.h"
#include "engine/hyper/prepared.h"
#include "engine/hyper/random_case.h"
#include "engine/random_tuning.h"
#include "job/answer.h"
#include "support/setting.h"
#include "support/support.h"

enum { CASES = 120, MOST_EFFORT = 2000000, FIRST_TURN = 5 };

typedef struct Counts {
    size_t with_plan, long_fronts, compared, undecided, unproved_plans, optima_checked, failures;
} Counts;

typedef struct Trial {
    guint32 seed;
    RandomCase text;
    const char *models[2];
    char *plan, *given[2];
    HypertwtlRequest request;
    GArray *expected; /* the Score of the optimal plan, or of each point; NULL while that is not known */
    Time earliest;    /* or ABSENT */
    Counts *counts;
} Trial;

static Task *task_of(const Job *job) { return job->tasks->pdata[0]; }

static Job *new_job(const Trial *trial) {
    Job *job = hypertwtl_new(&trial->request);
    if (!job_prepare(job))
        fail_msg("seed %u: %s%s", trial->seed, hypertwtl_error(job), trial->text.model->str);
    return job;
}

static void give_plan(Trial *trial, GRand *random) {
    g_autoptr(Job) job = new_job(trial);
    const Problem *problem = job_problem(job);
    const Frame frame = g_rand_int_range(random, 0, (int)problem->spec->binder_count);
    trial->plan = random_plan(random, problem->machines[frame], problem->spec->body->bound + 2);
    trial->given[0] =
        g_strdup_printf("%s=%s", problem->spec->binders[frame].name, scratch_file("plan.log", trial->plan));
    *(g_rand_boolean(random) ? &trial->request.given : &trial->request.begin) =
        (const char *const *)trial->given;
}

static const Score *score_at(const GArray *scores, size_t index) {
    return &g_array_index(scores, Score, index);
}

/* The checker must find a plan of that score when asked to beat the next, or it would confirm wrong optima.
 */
static void check_is_found(const Trial *trial, const Problem *problem, Score score) {
    ScoreLimit limit = {score, trial->request.pareto ? score.of[1] : NO_COST_LIMIT};
    limit.below.of[problem->spec->objective_count]++;
    const DeadlineQuery query = {.problem = problem, .deadline = problem->spec->body->bound, .limit = &limit};
    Allowance allowance = allowance_for_knowledge(problem, &(Result){0});
    Time last;
    if (quantifiers_decide(&query, &allowance, &last) == DECISION_NOT_DONE)
        fail_msg("seed %u: the checker misses a plan for %s", trial->seed, trial->text.formula->str);
}

static void check_text_parses_again(const Trial *trial, const Spec *spec) {
    Trial again = *trial;
    again.request.formula = spec->text;
    g_autoptr(Job) job = new_job(&again);
    assert_string_equal(task_of(job)->spec->text, spec->text);
}

static void ask_brute_force(Trial *trial) {
    g_autoptr(Job) job = new_job(trial);
    check_text_parses_again(trial, task_of(job)->spec);
    g_autoptr(GArray) scores = brute_force_scores(job_problem(job));
    if (!scores) return;
    GArray *best = trial->expected = g_array_new(false, false, sizeof(Score));
    trial->earliest = NEVER;
    for (guint i = 0; i < scores->len; i++) {
        const Score *score = score_at(scores, i);
        trial->earliest = MIN(trial->earliest, (Time)score->of[task_of(job)->spec->objective_count]);
        if (!best->len || (trial->request.pareto && score->of[1] < score_at(best, best->len - 1)->of[1]))
            g_array_append_vals(best, score, 1);
    }
    for (guint i = 0; i < best->len; i++) check_is_found(trial, job_problem(job), *score_at(best, i));
}

static const char *plan_fault(const Trial *trial, const Result *plan, size_t index) {
    if (index >= trial->expected->len) return "there is no such plan";
    const Score score = result_score(plan), *best = score_at(trial->expected, index);
    const int order = score_compare(&score, best);
    if (order < 0 || (order > 0 && !plan->has_cost_bounds)) return "wrong costs or deadline";
    for (size_t i = 0; plan->has_cost_bounds && i < plan->cost_count; i++)
        if (plan->cost_bounds[i] > best->of[i]) return "wrong lower bound";
    return plan->earliest && trial->earliest != ABSENT && plan->done != trial->earliest
               ? "it is not the earliest"
               : NULL;
}

static const Result *last_of(const GPtrArray *results) { return results->pdata[results->len - 1]; }

static const char *results_fault(const Trial *trial, const GPtrArray *results) {
    size_t plans = 0;
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        if (result->fault) return result->fault;
        const char *fault =
            trial->expected && result->verdict == VERDICT_HOLDS ? plan_fault(trial, result, plans++) : NULL;
        if (fault) return fault;
        trial->counts->unproved_plans += result->has_cost_bounds;
        trial->counts->optima_checked += result->optimal_checked;
    }
    return trial->expected && result_is_final(last_of(results)) && plans != trial->expected->len
               ? "a plan is missing"
               : NULL;
}

static void print_score(const char *whose, Score score) {
    print_error("  %s %ld, %ld, %ld, %ld\n", whose, score.of[0], score.of[1], score.of[2], score.of[3]);
}

static void complain(const Trial *trial, const char *engine, const char *fault, const GPtrArray *results) {
    print_error("seed %u, --engine %s%s: %s\n", trial->seed, engine, trial->request.pareto ? " --pareto" : "",
                fault);
    for (guint i = 0; i < results->len; i++)
        print_score(verdict_name(((Result *)results->pdata[i])->verdict), result_score(results->pdata[i]));
    for (guint i = 0; trial->expected && i < trial->expected->len; i++)
        print_score("expected", *score_at(trial->expected, i));
    print_error("%s\n", trial->text.formula->str);
    print_error("%s", trial->text.model->str);
    if (trial->plan)
        print_error("--%s %s\n%s", trial->request.given ? "given" : "begin", trial->given[0], trial->plan);
    trial->counts->failures++;
}

static void take_as_expected(Trial *trial, const GPtrArray *results) {
    trial->expected = g_array_new(false, false, sizeof(Score));
    for (guint i = 0; i < results->len && last_of(results)->verdict == VERDICT_HOLDS; i++) {
        const Score score = result_score(results->pdata[i]);
        g_array_append_val(trial->expected, score);
    }
}

/* Half of the cases get turns that double, as beside other properties, so that they end at a limit first. */
static void try_engine(Trial *trial, const Engine *engine) {
    g_autoptr(Job) job = new_job(trial);
    if (engine->refuses(job_problem(job))) return;
    Problem problem = task_of(job)->normal->problem;
    const Tuning tuning = tuning_random(trial->seed);
    if (trial->seed % 2) problem.tuning = &tuning;
    for (problem.most_effort = trial->seed / 2 % 2 ? FIRST_TURN : MOST_EFFORT;
         problem.most_effort <= MOST_EFFORT; problem.most_effort *= 2) {
        g_autoptr(GPtrArray) results = task_new_results(task_of(job));
        engine->solve(&problem, (Result **)results->pdata);
        answer_check(job, task_of(job), results);
        const char *fault = results_fault(trial, results);
        if (fault) complain(trial, engine->name, fault, results);
        if (fault) return;
        if (!result_is_final(last_of(results))) continue;
        trial->counts->compared += trial->expected != NULL;
        if (!trial->expected) take_as_expected(trial, results);
        return;
    }
    print_message("seed %u: %s ran out of effort\n", trial->seed, engine->name);
    trial->counts->undecided++;
}

static void try_seed(guint32 seed, CaseSize size, bool pareto, Counts *counts) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4 * seed + 2 * size + pareto);
    const int objective_count = pareto ? 2 : g_rand_int_range(random, 1, 4);
    Trial trial = {seed, random_case_with_costs(random, size, objective_count), .earliest = ABSENT,
                   .counts = counts};
    trial.models[0] = scratch_file("model.yaml", trial.text.model->str);
    trial.request = (HypertwtlRequest){HYPERTWTL_SYNTH, trial.models, .formula = trial.text.formula->str,
                                       .pareto = pareto};
    if (g_rand_int_range(random, 0, 7) == 0) give_plan(&trial, random);
    if (size == CASE_SMALL) ask_brute_force(&trial);
    const char *only = g_getenv("HYPERTWTL_ENGINE");
    size_t count;
    for (const Engine *engines = engine_list(&count); count--;)
        if ((!count || engines[count].part != AUTO_NEVER) &&
            (!only || g_str_equal(only, engines[count].name)))
            try_engine(&trial, &engines[count]);
    counts->with_plan += trial.expected && trial.expected->len;
    counts->long_fronts += trial.expected && trial.expected->len > 1;
    g_clear_pointer(&trial.expected, g_array_unref);
    g_free(trial.plan);
    g_free(trial.given[0]);
    random_case_clear(&trial.text);
}

static Counts try_seeds(CaseSize size, bool pareto, guint32 count) {
    const guint32 first = test_setting("HYPERTWTL_SEED", 0);
    Counts counts = {0};
    for (guint32 seed = first; seed < first + count; seed++) try_seed(seed, size, pareto, &counts);
    print_message("%zu have a plan, and %zu several points; %zu answers compared, %zu undecided; %zu plans "
                  "at a limit; %zu optima checked\n",
                  counts.with_plan, counts.long_fronts, counts.compared, counts.undecided,
                  counts.unproved_plans, counts.optima_checked);
    assert_int_equal(counts.failures, 0);
    assert_true(counts.with_plan >= count / 4 && counts.undecided <= (count + 4) / 5);
    assert_true(counts.compared >= count / 2 || g_getenv("HYPERTWTL_ENGINE"));
    return counts;
}

static void the_optimum_matches_brute_force(G_GNUC_UNUSED void **state) {
    const Counts counts = try_seeds(CASE_SMALL, false, test_setting("HYPERTWTL_CASES", CASES));
    assert_true(counts.unproved_plans > 0 && counts.optima_checked >= counts.with_plan / 2);
}

static void the_front_matches_brute_force(G_GNUC_UNUSED void **state) {
    assert_true(try_seeds(CASE_SMALL, true, test_setting("HYPERTWTL_CASES", CASES)).long_fronts > 0);
}

static void large_cases_get_one_optimum(G_GNUC_UNUSED void **state) {
    try_seeds(CASE_LARGE, false, test_setting("HYPERTWTL_CASES", CASES) / 6);
}

static void large_cases_get_one_front(G_GNUC_UNUSED void **state) {
    try_seeds(CASE_LARGE, true, test_setting("HYPERTWTL_CASES", CASES) / 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_optimum_matches_brute_force), cmocka_unit_test(the_front_matches_brute_force),
        cmocka_unit_test(large_cases_get_one_optimum), cmocka_unit_test(large_cases_get_one_front)};
    cmocka_set_test_filter(g_getenv("HYPERTWTL_TESTS"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
