/* What a limit leaves of a job. The limit is an engine that cancels the job after so much counted work. */
#include "job/job.h"
#include "support/support.h"

static const char yard[] = "size: [16, 16]\ninitial: [0, 0]\nregions: {p: [0, 15], q: [15, 0]}\n";

static struct {
    Job *job;
    Effort left;
} limit;

static void solve_until_limit(const Problem *problem, Result *const *results) {
    Problem turn = *problem;
    turn.most_effort = problem->most_effort ? MIN(problem->most_effort, limit.left) : limit.left;
    engine_named("auto")->solve(&turn, results);
    limit.left -= MIN(limit.left, results[0]->effort);
    if (!limit.left) hypertwtl_cancel(limit.job);
}

static json_t *solve_within(Effort effort, HypertwtlRequest request) {
    static const Engine limited = {.name = "limited", .solve = solve_until_limit};
    request.models = (const char *[]){scratch_file("yard.yaml", yard), NULL};
    g_autoptr(Job) job = hypertwtl_new(&request);
    assert_true(job_prepare(job));
    job->engine = &limited;
    limit.job = job;
    limit.left = effort;
    assert_int_not_equal(hypertwtl_solve(job), HYPERTWTL_FAULT);
    return json_loads(hypertwtl_json(job), 0, NULL);
}

static const char *text_at(json_t *json, const char *path) { return json_string_value(json_at(json, path)); }

static void synth_has_a_plan_long_before_the_earliest(G_GNUC_UNUSED void **state) {
    json_t *json = solve_within(
        170000, (HypertwtlRequest){HYPERTWTL_SYNTH, .formula = "H^1000 ([p]^[0,62] & [q]^[0,62])"});
    assert_string_equal(text_at(json, "verdict"), "holds");
    assert_string_equal(text_at(json, "checked"), "answer");
    assert_true(json_is_false(json_at(json, "earliest")));
    /* The least deadline is 1030: at one corner at step 1000, and then across the yard. */
    assert_in_range(json_integer_value(json_at(json, "lower_bound")), 1000, 1030);
    assert_in_range(json_integer_value(json_at(json, "done")), 1030, 1062);
    json_decref(json);
}

/* The first two values need all that four robots can do together. The others are trivial. */
static void a_slow_value_does_not_starve_the_others(G_GNUC_UNUSED void **state) {
    json_t *json = solve_within(
        300000,
        (HypertwtlRequest){
            HYPERTWTL_VERIFY, .defines = (const char *[]){"N=0..3", NULL},
            .formula =
                "forall a, b, c, d. N > 1 | H^60 (x_a + x_a + x_b + x_b != x_c + x_c + y_d + y_d + 1)"});
    static const char *const verdicts[] = {"unknown", "unknown", "holds", "holds"};
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts); i++) {
        json_t *property = json_array_get(json_at(json, "properties"), i);
        g_autofree char *name = g_strdup_printf("N=%zu", i);
        assert_string_equal(text_at(property, "name"), name);
        assert_string_equal(text_at(property, "verdict"), verdicts[i]);
    }
    assert_contains(text_at(json, "properties/0/known"), "no counterexample ends before step");
    json_decref(json);
}

static void a_value_that_needs_several_turns_gets_them(G_GNUC_UNUSED void **state) {
    json_t *json = solve_within(
        UINT32_MAX, (HypertwtlRequest){HYPERTWTL_SYNTH, .defines = (const char *[]){"T=3000..3001", NULL},
                                       .stats = true, .formula = "H^T ([p]^[0,62] & [q]^[0,62])"});
    assert_int_equal(json_integer_value(json_at(json, "properties/0/done")), 3030);
    assert_int_equal(json_integer_value(json_at(json, "properties/1/done")), 3031);
    assert_true(json_is_true(json_at(json, "properties/0/earliest")));
    assert_true(json_number_value(json_at(json, "properties/0/stats/effort")) > 50000);
    json_decref(json);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(synth_has_a_plan_long_before_the_earliest),
        cmocka_unit_test(a_slow_value_does_not_starve_the_others),
        cmocka_unit_test(a_value_that_needs_several_turns_gets_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
