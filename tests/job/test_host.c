/* The library as a guest in another program: it leaves signals alone, and no job waits for another. */
#include "engine/ctl/buddy.h"
#include "hypertwtl.h"
#include "support/far_system.h"
#include "support/support.h"
#include <signal.h>
#include <unistd.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static HypertwtlJob *_Atomic running;
static atomic_bool replaced;

static void on_interrupt(G_GNUC_UNUSED int number, G_GNUC_UNUSED siginfo_t *about,
                         G_GNUC_UNUSED void *context) {
    hypertwtl_cancel(running);
}

static void install_handler(void) {
    sigaction(SIGINT, &(struct sigaction){.sa_sigaction = on_interrupt, .sa_flags = SA_SIGINFO}, NULL);
}

/* Z3 puts a handler back with signal(), which loses its flags: so even a brief swap shows afterwards. */
static bool has_handler(void) {
    struct sigaction action;
    sigaction(SIGINT, NULL, &action);
    return action.sa_sigaction == on_interrupt && action.sa_flags & SA_SIGINFO;
}

static void check_handler_stays(HypertwtlRequest request, HypertwtlStatus expected) {
    install_handler();
    HypertwtlJob *job = hypertwtl_new(&request);
    const HypertwtlStatus status = hypertwtl_solve(job);
    if (status != expected) fail_msg("%s: status %d, %s", request.engine, status, hypertwtl_error(job));
    hypertwtl_free(job);
    if (!has_handler()) fail_msg("%s replaced the handler", request.engine);
}

static void each_use_of_z3_leaves_the_handler(G_GNUC_UNUSED void **state) {
    const char *const *counter = LIST(scratch_file(
        "counter.mcmt",
        "(define-state-type S ((x Int)))\n"
        "(define-transition-system T S (= x 0) (= next.x (+ state.x 2)))\n(query T (>= x 0))\n"));
    const char *const *square = LIST(scratch_file(
        "square.mcmt",
        "(define-state-type S ((x Real)))\n"
        "(define-transition-system T S (= x 2) (= next.x (* state.x state.x)))\n(query T (< x 9))\n"));
    const char *const *lane =
        LIST(scratch_file("lane.yaml", "size: [4, 1]\nagents:\n"
                                       "  a: {initial: [0, 0], regions: {goal: [3, 0]}}\n"
                                       "  b: {initial: [3, 0], regions: {goal: [0, 0]}}\n"));
    const char *const pass = "exists agents. [all r: goal_r]^[0,9] while apart(agents)";
    check_handler_stays((HypertwtlRequest){.models = counter, .engine = "kind"}, HYPERTWTL_HOLDS);
    check_handler_stays((HypertwtlRequest){.models = counter, .engine = "pdr"}, HYPERTWTL_HOLDS);
    check_handler_stays((HypertwtlRequest){.models = square, .engine = "bmc"}, HYPERTWTL_VIOLATED);
    check_handler_stays(
        (HypertwtlRequest){.models = counter, .engine = "z3", .formula = "forall a. H^3 x_a < 6"},
        HYPERTWTL_VIOLATED);
    check_handler_stays((HypertwtlRequest){.models = lane, .engine = "z3", .formula = pass},
                        HYPERTWTL_VIOLATED);
    check_handler_stays((HypertwtlRequest){.models = lane, .engine = "team", .formula = pass},
                        HYPERTWTL_VIOLATED);
}

static void learning_assumptions_leaves_the_handler(G_GNUC_UNUSED void **state) {
    const char *const *corridor =
        LIST("models/networks/corridor-left.tck", "models/networks/corridor-right.tck",
             "models/networks/corridor-monitor.tck");
    check_handler_stays((HypertwtlRequest){.models = corridor,
                                           .engine = "assume",
                                           .ltl = LIST("G (right_in -> F right_out)")},
                        HYPERTWTL_HOLDS);
}

static void *interrupt_later(G_GNUC_UNUSED void *unused) {
    for (int i = 0; i < 200; i++) {
        if (!has_handler()) replaced = true;
        g_usleep(1000);
    }
    kill(getpid(), SIGINT);
    return NULL;
}

static void the_hosts_handler_stops_z3(G_GNUC_UNUSED void **state) {
    const char *const *models = LIST(scratch_file("far.mcmt", FAR_SYSTEM));
    for (const char *const *engine = LIST("prove", "bmc", "kind", "pdr"); *engine; engine++) {
        install_handler();
        running = hypertwtl_new(&(HypertwtlRequest){.models = models, .engine = *engine, .timeout = 60});
        GThread *thread = g_thread_new("host", interrupt_later, NULL);
        assert_int_equal(hypertwtl_solve(running), HYPERTWTL_UNKNOWN);
        g_thread_join(thread);
        assert_contains(hypertwtl_text(running), "the run was interrupted");
        hypertwtl_free(running);
        assert_false(replaced);
        assert_true(has_handler());
    }
}

static void *solve(void *job) { return GINT_TO_POINTER(hypertwtl_solve(job)); }

static void solve_meanwhile(void *job) { g_thread_join(g_thread_new("other", solve, job)); }

static void a_job_does_not_wait_for_anothers_diagrams(G_GNUC_UNUSED void **state) {
    const char *const *models = LIST(scratch_file("row.yaml", "map: S.D\ninitial: S\n"));
    g_autoptr(Budget) budget = budget_new(0, 0);
    alarm(60); /* waiting would be a deadlock */
    for (int holds = 0; holds < 2; holds++) {
        HypertwtlJob *job = hypertwtl_new(
            &(HypertwtlRequest){.models = models, .engine = "bdd", .ctl = LIST(holds ? "AG EF D" : "AF D")});
        assert_int_equal(buddy_run(2, 0, budget, solve_meanwhile, job), BUDDY_DONE);
        assert_int_equal(hypertwtl_solve(job), holds ? HYPERTWTL_HOLDS : HYPERTWTL_VIOLATED);
        hypertwtl_free(job);
    }
    alarm(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_use_of_z3_leaves_the_handler),
        cmocka_unit_test(learning_assumptions_leaves_the_handler),
        cmocka_unit_test(the_hosts_handler_stops_z3),
        cmocka_unit_test(a_job_does_not_wait_for_anothers_diagrams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
