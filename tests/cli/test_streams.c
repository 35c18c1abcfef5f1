/* Outputs that are streams, as a shell sets them up. */
#include "support/support.h"

/* Runs the script in the scratch folder, where `run` is the program on a tiny problem and `log` has one line.
 * Returns what `log` holds afterwards. */
static char *log_after(const char *script) {
    scratch_file("tiny.yaml", "map: SD\ninitial: S\n");
    scratch_file("log", "earlier\n");
    g_autofree char *program = g_canonicalize_filename(PROGRAM_PATH, NULL);
    g_autofree char *whole = g_strconcat("run() { \"$0\" synth tiny.yaml -e true \"$@\"; }; ", script, NULL);
    const char *command[] = {"bash", "-c", whole, program, NULL};
    int status;
    assert_true(g_spawn_sync(scratch_path(""), (char **)command, NULL,
                             G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, NULL,
                             &status, NULL));
    if (status) fail_msg("%s failed", script);
    char *text = NULL;
    assert_true(g_file_get_contents(scratch_path("log"), &text, NULL, NULL));
    return text;
}

static void check_log(const char *script, const char *pattern) {
    g_autofree char *text = log_after(script);
    if (!g_pattern_match_simple(pattern, text)) fail_msg("after %s:\n%s", script, text);
}

#define REPORT "Holds: *"
#define TABLE "trace,role,step,state,x,y,action\nrun,witness,0,s_0_0,0,0,stay\n"

static void standard_output_is_added_to_under_any_name(G_GNUC_UNUSED void **state) {
    check_log("ln -s /dev/stdout to-stream && ln -s log to-file && ln log twin", "earlier\n");
    const char *const names[] = {"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "to-stream", "log",
                                 "to-file",     "twin"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *appending = g_strdup_printf("run --csv %s >> log", names[i]);
        check_log(appending, "earlier\n" REPORT TABLE);
        g_autofree char *fresh = g_strdup_printf("{ echo first; run --csv %s; echo last; } > log", names[i]);
        check_log(fresh, "first\n" REPORT TABLE "last\n");
    }
}

static void other_descriptors_are_added_to(G_GNUC_UNUSED void **state) {
    check_log("run --csv /dev/stderr 2>> log", "earlier\n" TABLE);
    check_log("run --csv log 2>> log", "earlier\n" TABLE);
    check_log("run --csv /dev/stderr > log 2>&1", REPORT TABLE);
    check_log("run --csv /dev/fd/7 7>> log", "earlier\n" TABLE);
    check_log("{ echo first >&7; run --csv /proc/self/fd/7; echo last >&7; } 7> log",
              "first\n" TABLE "last\n");
    check_log("exec 7>> log; (exec 7>&-; run --csv /proc/$$/fd/7); true", "earlier\n" TABLE);
}

static void pipes_are_written_to(G_GNUC_UNUSED void **state) {
    check_log("run --csv >(cat >> log); wait $!", "earlier\n" TABLE);
    check_log("mkfifo fifo; cat fifo >> log & run --csv fifo; wait; test -p fifo", "earlier\n" TABLE);
}

static void outputs_may_share_a_stream(G_GNUC_UNUSED void **state) {
    check_log("run --smt2 /dev/stdout --csv /dev/stdout >> log", "earlier\n*(check-sat)*" REPORT TABLE);
}

static void what_would_lose_data_is_refused(G_GNUC_UNUSED void **state) {
    check_log("run --csv /dev/stdin < log 2> /dev/null; test $? = 2", "earlier\n");
    check_log("run --smt2 /dev/fd/7 --csv log 7>> log 2> /dev/null; test $? = 2", "earlier\n");
    check_log("run --csv /dev/fd/7 7>> tiny.yaml 2> log; test $? = 2", "*is an input of this run*");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(standard_output_is_added_to_under_any_name),
        cmocka_unit_test(other_descriptors_are_added_to),
        cmocka_unit_test(pipes_are_written_to),
        cmocka_unit_test(outputs_may_share_a_stream),
        cmocka_unit_test(what_would_lose_data_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
