/* The team engine's effort does not depend on how a meeting or a separation is spelled, and stays small where
 * robots queue. */
#include "engine/hyper/prepared.h"
#include "engine/mapf/mapf.h"
#include "support/support.h"

enum { MOST_RATIO = 3 };

#define PAIR                                                                                                 \
    "size: [96, 96]\nagents:\n"                                                                              \
    "  a: {initial: [40, 0], regions: {goal: [0, 50]}}\n"                                                    \
    "  b: {initial: [40, 95], regions: {goal: [90, 40]}}\n"
#define MEET(state) "exists agents. ([" state "]^[0,300] * [all r: goal_r]^[0,300])"

static Result *decide(const char *model, const char *formula, Verdict verdict) {
    g_autoptr(Job) job = prepared_job("model.yaml", model, formula);
    Result *result = result_new();
    Problem problem = *job_problem(job);
    problem.earliest = true;
    problem.most_effort = 4000000;
    team_solve(&problem, &result);
    if (result->verdict != verdict || result->lower_bound != ABSENT) fail_msg("%s is not decided", formula);
    return result;
}

static Effort effort_of(const char *model, const char *formula, Verdict verdict) {
    g_autoptr(Result) result = decide(model, formula, verdict);
    return result->effort;
}

static void respellings_cost_alike(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *model, *formula;
        Verdict verdict;
    } rows[] = {
        {PAIR, MEET("dist(a, b) <= 1") " while pos_a != pos_b", VERDICT_HOLDS},
        {PAIR, MEET("dist(a, b) <= 1"), VERDICT_HOLDS},
        {PAIR, MEET("x_a = x_b & y_a = y_b + 1") " while apart(agents)", VERDICT_HOLDS},
        {PAIR, MEET("!(y_b - y_a != 1 | x_a != x_b)") " while apart(agents)", VERDICT_HOLDS},
        {PAIR, MEET("pos_a = pos_b"), VERDICT_HOLDS},
        {PAIR, MEET("pos_a = pos_b") " while apart(agents)", VERDICT_VIOLATED},
        {"blocked: crash\n" PAIR, MEET("dist(a, b) <= 1") " while apart(agents)", VERDICT_HOLDS},
    };
    const Effort plain = effort_of(PAIR, MEET("dist(a, b) <= 1") " while apart(agents)", VERDICT_HOLDS);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const Effort effort = effort_of(rows[i].model, rows[i].formula, rows[i].verdict);
        if (effort > MOST_RATIO * plain)
            fail_msg("%s takes %zu against %zu", rows[i].formula, (size_t)effort, (size_t)plain);
    }
}

#define HALL                                                                                                 \
    "size: [128, 128]\ninitial: [[0, 0], [9, 0], [0, 9]]\nregions: {stop: [100, 60], dock: {rect: [20, "     \
    "120, 40, 127]}}\n"
#define ERRAND "let m(t) = [H^3 stop_t]^[0,400] * [dock_t]^[0,400]; "
#define LATE_ERRAND "let m(t) = [H^3 stop_t]^[300,400] * [dock_t]^[0,400]; "

static void queues_at_a_stop_are_proved(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *formula;
        Time done;
        Effort most;
    } rows[] = {
        {ERRAND "exists a, b. m(a) & m(b) while dist(a, b) > 3", 281, 250000},
        {ERRAND "exists a, b. m(a) & m(b) while apart(a, b)", 278, 200000},
        {ERRAND "exists a, b. m(a) & m(b) while apart(a, b) & !(dist(a, b) < 6 & !dock_a)", 283, 300000},
        {LATE_ERRAND "exists a, b. m(a) & m(b) while dist(a, b) > 3", 430, 250000},
        {ERRAND "exists a, b, c. m(a) & m(b) & [dock_c]^[0,400] while apart(a, b, c) & dist(a, b) > 3", 281,
         300000},
        {ERRAND "exists a, b, c. m(a) & m(b) & m(c) while apart(a, b, c)", 283, 1800000},
        {"exists a, b. [H^40 stop_a]^[0,400] & [H^40 stop_b]^[0,400] while dist(a, b) > 2", 234, 600000},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Result) result = decide(HALL, rows[i].formula, VERDICT_HOLDS);
        if (result->done != rows[i].done || result->effort > rows[i].most)
            fail_msg("%s is done at %d, and takes %zu", rows[i].formula, result->done,
                     (size_t)result->effort);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(respellings_cost_alike),
                                       cmocka_unit_test(queues_at_a_stop_are_proved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
