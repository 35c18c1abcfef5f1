/* The public interface, as a program that links the library uses it. */
#include "hypertwtl.h"
#include "support/support.h"

static const char *models[2];

static int write_model(G_GNUC_UNUSED void **state) {
    models[0] = scratch_file("line.yaml", "map: S.D\ninitial: S\n");
    return 0;
}

static HypertwtlJob *new_job(const char *formula) {
    return hypertwtl_new(
        &(HypertwtlRequest){.command = HYPERTWTL_SYNTH, .models = models, .formula = formula});
}

static void a_plan_can_be_read_and_written(G_GNUC_UNUSED void **state) {
    HypertwtlJob *job = new_job("[D]^[0,5]");
    assert_null(hypertwtl_json(job));
    assert_int_equal(hypertwtl_solve(job), HYPERTWTL_HOLDS);
    assert_int_equal(hypertwtl_done(job), 2);
    int x, y;
    assert_true(hypertwtl_cell(job, "run", 2, &x, &y));
    assert_true(x == 2 && y == 0);
    assert_false(hypertwtl_cell(job, "run", 3, &x, &y) || hypertwtl_cell(job, "other", 0, &x, &y));
    g_auto(Run) run = run_program("synth %s -e '[D]^[0,5]' --json", models[0]);
    assert_string_equal(hypertwtl_json(job), run.out);
    assert_false(hypertwtl_write_plot(job, scratch_path("plan.bmp")));
    assert_non_null(hypertwtl_error(job));
    assert_true(hypertwtl_write_plot(job, scratch_path("plan.svg")));
    assert_null(hypertwtl_error(job));
    assert_int_equal(hypertwtl_solve(job), HYPERTWTL_HOLDS);
    hypertwtl_free(job);
}

static void bad_input_stays_bad(G_GNUC_UNUSED void **state) {
    HypertwtlJob *job = new_job("[E]^[0,5]");
    assert_int_equal(hypertwtl_solve(job), HYPERTWTL_BAD_INPUT);
    assert_contains(hypertwtl_error(job), "-e:1:2: error:");
    assert_false(hypertwtl_write_csv(job, scratch_path("plan.csv")));
    assert_int_equal(hypertwtl_solve(job), HYPERTWTL_BAD_INPUT);
    assert_null(hypertwtl_text(job));
    assert_int_equal(hypertwtl_done(job), -1);
    hypertwtl_free(job);
}

static void a_cancelled_job_is_unknown(G_GNUC_UNUSED void **state) {
    HypertwtlJob *job = new_job("[D]^[0,5]");
    hypertwtl_cancel(job);
    assert_int_equal(hypertwtl_solve(job), HYPERTWTL_UNKNOWN);
    assert_contains(hypertwtl_text(job), "interrupted");
    hypertwtl_free(job);
}

static void a_log_is_taken_in_steps(G_GNUC_UNUSED void **state) {
    g_autofree char *given =
        g_strconcat("run=", scratch_file("log.csv", "t,x,y\n0,0,0\n1,1,0\n3,2,0\n"), NULL);
    const char *const list[] = {given, NULL};
    HypertwtlJob *job = hypertwtl_new(&(HypertwtlRequest){
        .command = HYPERTWTL_SYNTH, .models = models, .formula = "[D]^[0,9]", .given = list, .step = 0.5});
    assert_int_equal(hypertwtl_solve(job), HYPERTWTL_HOLDS);
    assert_int_equal(hypertwtl_done(job), 6);
    hypertwtl_free(job);
}

static void warnings_are_kept_for_the_caller(G_GNUC_UNUSED void **state) {
    const char *const graph[] = {
        scratch_file("slip.yaml", "{states: {a: [dagner], b: [danger]}, initial: a}"), NULL};
    HypertwtlJob *job = hypertwtl_new(
        &(HypertwtlRequest){.command = HYPERTWTL_VERIFY, .models = graph, .formula = "!danger"});
    assert_null(hypertwtl_warnings(job));
    assert_int_equal(hypertwtl_solve(job), HYPERTWTL_HOLDS);
    assert_contains(hypertwtl_warnings(job), "'dagner'");
    hypertwtl_free(job);
}

static void *count_right_answers(G_GNUC_UNUSED void *unused) {
    size_t right = 0;
    for (int i = 0; i < 20; i++) {
        HypertwtlJob *job = new_job("exists a. forall b. [D_a]^[0,5] by [D_b]^[0,5]");
        right += hypertwtl_solve(job) == HYPERTWTL_HOLDS && hypertwtl_done(job) == 2;
        hypertwtl_free(job);
    }
    return GSIZE_TO_POINTER(right);
}

static void jobs_run_side_by_side(G_GNUC_UNUSED void **state) {
    GThread *other = g_thread_new("other", count_right_answers, NULL);
    const size_t here = GPOINTER_TO_SIZE(count_right_answers(NULL));
    assert_int_equal(here + GPOINTER_TO_SIZE(g_thread_join(other)), 40);
}

static void a_plan_has_its_costs(G_GNUC_UNUSED void **state) {
    HypertwtlJob *job = new_job("[D]^[0,5] minimize total(x + 3), done");
    assert_false(hypertwtl_is_optimal(job));
    assert_int_equal(hypertwtl_solve(job), HYPERTWTL_HOLDS);
    assert_true(hypertwtl_cost(job, 0) == 7 && hypertwtl_cost(job, 1) == 2 && hypertwtl_cost(job, 2) == -1);
    assert_true(hypertwtl_is_optimal(job));
    hypertwtl_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_can_be_read_and_written),
        cmocka_unit_test(a_plan_has_its_costs),
        cmocka_unit_test(bad_input_stays_bad),
        cmocka_unit_test(a_cancelled_job_is_unknown),
        cmocka_unit_test(a_log_is_taken_in_steps),
        cmocka_unit_test(warnings_are_kept_for_the_caller),
        cmocka_unit_test(jobs_run_side_by_side),
    };
    return cmocka_run_group_tests(tests, write_model, NULL);
}
