/* The program when time, memory or its output runs out. */
#include "support/support.h"
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *tiny_model(void) { return scratch_file("tiny.yaml", "map: S.D\ninitial: S\n"); }

/* Reading a pipe that nobody writes to stands for any code that does not poll the budget. */
static const char *endless_model(void) {
    const char *path = scratch_path("endless.yaml");
    mkfifo(path, 0600);
    return path;
}

static void the_timeout_stops_whatever_is_running(G_GNUC_UNUSED void **state) {
    const char *figure = scratch_file("old.png", "old");
    g_auto(Run) run =
        run_program("synth %s -e true --timeout 0.01 --json --plot %s", endless_model(), figure);
    assert_int_equal(run.status, 3);
    assert_string_equal(json_string_value(json_at(run.json, "verdict")), "unknown");
    assert_string_equal(json_string_value(json_at(run.json, "reason")),
                        "the time limit of 0.01 s was reached");
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(figure, &text, NULL, NULL));
    assert_string_equal(text, "old");
}

static void the_memory_limit_is_named(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("synth %s -e true --memory 1", endless_model());
    assert_int_equal(run.status, 3);
    assert_string_equal(run.out, "Unknown: the memory limit of 1 MB was reached.\n");
}

static void an_interrupt_stops_as_cleanly(G_GNUC_UNUSED void **state) {
    const char *command[] = {PROGRAM_PATH, "synth", endless_model(), "-e", "true", NULL};
    GPid child;
    int out, status;
    assert_true(g_spawn_async_with_pipes(NULL, (char **)command, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                         &child, NULL, &out, NULL, NULL));
    FILE *writer = fopen(endless_model(), "w"); /* returns once the program reads it */
    kill(child, SIGINT);
    waitpid(child, &status, 0);
    fclose(writer);
    char text[100] = "";
    assert_true(read(out, text, sizeof text - 1) > 0);
    close(out);
    assert_string_equal(text, "Unknown: the run was interrupted.\n");
    assert_int_equal(WEXITSTATUS(status), 3);
}

static void assert_output_fails(int descriptor, const char *cause) {
    const char *command[] = {PROGRAM_PATH, "synth", tiny_model(), "-e", "true", NULL};
    GPid child;
    int ends[2], status;
    assert_int_equal(pipe(ends), 0);
    assert_true(g_spawn_async_with_fds(NULL, (char **)command, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                       &child, -1, descriptor, ends[1], NULL));
    waitpid(child, &status, 0);
    close(ends[1]);
    char text[200] = "";
    assert_true(read(ends[0], text, sizeof text - 1) > 0);
    close(ends[0]);
    assert_contains(text, cause);
    assert_int_equal(WEXITSTATUS(status), 2);
}

static void a_lost_answer_is_no_verdict(G_GNUC_UNUSED void **state) {
    FILE *full = fopen("/dev/full", "w");
    assert_output_fails(fileno(full), "No space left");
    fclose(full);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_output_fails(ends[1], "Broken pipe");
    close(ends[1]);
    g_auto(Run) run = run_program("synth %s -e true --csv /dev/full", tiny_model());
    assert_contains(run.err, "cannot write '/dev/full'");
    assert_int_equal(run.status, 2);
}

static void limit_address_space(G_GNUC_UNUSED void *unused) {
    setrlimit(RLIMIT_AS, &(struct rlimit){100 << 20, 100 << 20});
}

static void a_failed_allocation_is_unknown(G_GNUC_UNUSED void **state) {
#ifdef __SANITIZE_ADDRESS__
    skip(); /* the sanitizer itself needs terabytes of addresses */
#endif
    const char *model =
        scratch_file("vast.yaml", "size: [4096, 4096]\ninitial: [0, 0]\nregions: {D: [4095, 4095]}\n");
    const char *command[] = {PROGRAM_PATH, "synth", model, "-e", "[D]^[0,9000]", NULL};
    g_autofree char *error = NULL;
    int status;
    assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, limit_address_space,
                             NULL, NULL, &error, &status, NULL));
    assert_contains(error, "out of memory");
    assert_int_equal(WEXITSTATUS(status), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_timeout_stops_whatever_is_running),
        cmocka_unit_test(the_memory_limit_is_named),
        cmocka_unit_test(an_interrupt_stops_as_cleanly),
        cmocka_unit_test(a_lost_answer_is_no_verdict),
        cmocka_unit_test(a_failed_allocation_is_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
