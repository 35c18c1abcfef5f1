/* The program when time, memory or its output runs out, or a signal comes. */
#include "support/far_system.h"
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

static void assert_is_old(const char *path) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_string_equal(text, "old");
}

static void the_timeout_stops_whatever_is_running(G_GNUC_UNUSED void **state) {
    const char *figure = scratch_file("old.png", "old");
    g_auto(Run) run =
        run_program("synth %s -e true --timeout 0.01 --json --plot %s", endless_model(), figure);
    assert_int_equal(run.status, 3);
    assert_string_equal(json_string_value(json_at(run.json, "verdict")), "unknown");
    assert_string_equal(json_string_value(json_at(run.json, "reason")),
                        "the time limit of 0.01 s was reached");
    assert_is_old(figure);
}

static void the_memory_limit_is_named(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("synth %s -e true --memory 1", endless_model());
    assert_int_equal(run.status, 3);
    assert_string_equal(run.out, "Unknown: the memory limit of 1 MB was reached.\n");
}

typedef struct Child {
    GPid id;
    FILE *out;
} Child;

static Child start(const char *const *command) {
    Child child;
    int out;
    assert_true(g_spawn_async_with_pipes(NULL, (char **)command, NULL,
                                         G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                                         &child.id, NULL, &out, NULL, NULL));
    child.out = fdopen(out, "r");
    return child;
}

/* The signal must end the child with status 3, and its next line, if `line` is given, must be that. */
static void check_stops(Child child, int number, const char *line) {
    int status;
    kill(child.id, number);
    alarm(60);
    waitpid(child.id, &status, 0);
    alarm(0);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 3);
    char text[200];
    if (line) assert_contains(fgets(text, sizeof text, child.out), line);
    fclose(child.out);
}

static void a_signal_stops_the_reading(G_GNUC_UNUSED void **state) {
    const char *const commands[][6] = {
        {PROGRAM_PATH, "synth", endless_model(), "-e", "true"},
        {PROGRAM_PATH, "explain", endless_model(), "-e", "true"},
        {PROGRAM_PATH, "plot", endless_model(), "--plot", scratch_path("no.png")}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(commands); i++) {
        const Child child = start(commands[i / 2]);
        FILE *writer = fopen(endless_model(), "w"); /* returns once the program reads it */
        check_stops(child, i % 2 ? SIGTERM : SIGINT, i < 2 ? "Unknown: the run was interrupted.\n" : NULL);
        fclose(writer);
    }
}

static void a_signal_stops_z3(G_GNUC_UNUSED void **state) {
    const char *model = scratch_path("far.mcmt");
    assert_int_equal(mkfifo(model, 0600), 0);
    const char *const engines[] = {"prove", "bmc", "kind", "pdr"};
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        const Child child =
            start((const char *[]){PROGRAM_PATH, "verify", model, "--engine", engines[i], NULL});
        scratch_file("far.mcmt", FAR_SYSTEM); /* returns once the program reads it */
        g_usleep(200000);
        check_stops(child, i == 1 ? SIGTERM : SIGINT, "the run was interrupted");
    }
}

/* The verdict is printed first. Then the table waits for a reader, and the report for room in its pipe. */
static void a_signal_stops_the_writing(G_GNUC_UNUSED void **state) {
    const char *const commands[][8] = {
        {PROGRAM_PATH, "synth", tiny_model(), "-e", "true", "--csv", endless_model()},
        {PROGRAM_PATH, "synth", tiny_model(), "-e", "[D]^[9000,9000]", "--json"}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const Child child = start(commands[i]);
        assert_int_not_equal(fgetc(child.out), EOF);
        check_stops(child, SIGINT, NULL);
    }
}

static void a_signal_stops_the_drawing(G_GNUC_UNUSED void **state) {
    const char *figure = scratch_file("slow.gif", "old");
    const Child child = start((const char *[]){PROGRAM_PATH, "synth", tiny_model(), "-e", "[D]^[99,99]",
                                               "--plot", figure, "--width", "7200px", NULL});
    assert_int_not_equal(fgetc(child.out), EOF);
    check_stops(child, SIGTERM, NULL);
    assert_is_old(figure);
}

static void the_memory_limit_covers_figures(G_GNUC_UNUSED void **state) {
    const char *model = scratch_file("tall.yaml", "size: [5, 9]\ninitial: [0, 0]\n");
    const char *const cases[][3] = {{"synth -e true --memory 150", "large.png", "150 MB"},
                                    {"plot --memory 150", "large.gif", "150 MB"},
                                    {"plot --memory 1", "large.svg", "1 MB"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *figure = scratch_file(cases[i][1], "old");
        g_auto(Run) run = run_program("%s %s --plot %s --width 7200px", cases[i][0], model, figure);
        assert_int_equal(run.status, 3);
        g_autofree char *message = g_strdup_printf("the memory limit of %s was reached", cases[i][2]);
        if (i == 0) assert_contains(run.err, "cannot draw");
        assert_contains(run.err, message);
        assert_is_old(figure);
    }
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
        cmocka_unit_test(a_signal_stops_the_reading),
        cmocka_unit_test(a_signal_stops_z3),
        cmocka_unit_test(a_signal_stops_the_writing),
        cmocka_unit_test(a_signal_stops_the_drawing),
        cmocka_unit_test(the_memory_limit_covers_figures),
        cmocka_unit_test(a_lost_answer_is_no_verdict),
        cmocka_unit_test(a_failed_allocation_is_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
