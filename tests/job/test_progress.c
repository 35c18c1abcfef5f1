/* The progress lines of a log. The tests say what time it is. */
#include "engine/hyper/prepared.h"
#include "job/progress.h"
#include "problem/incumbent.h"
#include "support/support.h"

#define MODEL "map: S..D\ninitial: S\n"
#define ROUTE "exists a. [D_a]^[0,9]"

static void assert_line(ProgressLog *log, Job *job, double seconds, const char *expected) {
    g_autofree char *line = progress_log_line(log, job, seconds);
    assert_string_equal(line ? line : "", expected);
}

static void intervals_double_up_to_an_hour(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job = prepared_job("model.yaml", MODEL, ROUTE);
    g_autoptr(GString) times = g_string_new(NULL);
    ProgressLog log = {0};
    for (int quarters = 0; quarters < 4 * 13000; quarters++) {
        g_autofree char *line = progress_log_line(&log, job, quarters / 4.0);
        if (line) g_string_append_printf(times, "%d ", quarters / 4);
    }
    assert_string_equal(times->str, "10 20 40 80 160 320 640 1280 2560 5120 8720 12320 ");
}

/* As if the engine had found its plan, and not yet proved it the best. */
static void offer_plan(Job *job) {
    Task *task = job->tasks->pdata[0];
    g_autoptr(Result) plan = result_new();
    job->engine->solve(&task->normal->problem, &plan);
    incumbent_offer(&task->normal->problem, plan);
    task->progress = TASK_RUNNING;
}

static void lines_have_the_bound_and_the_best_plan(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job = prepared_job("model.yaml", MODEL, ROUTE);
    ProgressLog log = {0};
    assert_line(&log, job, 10.02, "hypertwtl: after 10 s: solving\n");
    budget_note(job->budget, "a\33[K\r\nb");
    assert_line(&log, job, 20, "hypertwtl: after 20 s: a [K  b\n");
    offer_plan(job);
    budget_note(job->budget, "no plan finishes before step 2");
    assert_line(&log, job, 40,
                "hypertwtl: after 40 s: no plan finishes before step 2; the best plan is done at 3\n");
}

static void a_ranked_plan_has_its_cost(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job = prepared_job("model.yaml", MODEL, ROUTE " minimize total(S_a)");
    offer_plan(job);
    g_autofree char *text = progress_text(job);
    assert_contains(text, "; the best plan costs 1");
}

static void a_job_with_a_time_limit_has_none(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job = hypertwtl_new(&(HypertwtlRequest){HYPERTWTL_SYNTH, .timeout = 1000});
    assert_line(&(ProgressLog){0}, job, 500, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_double_up_to_an_hour),
        cmocka_unit_test(lines_have_the_bound_and_the_best_plan),
        cmocka_unit_test(a_ranked_plan_has_its_cost),
        cmocka_unit_test(a_job_with_a_time_limit_has_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
