#include "base/output.h"
#include "support/support.h"
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void assert_holds_text(const char *path, const char *expected) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_string_equal(text, expected);
}

static void a_link_and_the_permissions_survive(G_GNUC_UNUSED void **state) {
    g_auto(Diagnostics) diagnostics = {0};
    const char *file = scratch_file("private", "old"), *link = scratch_path("link");
    assert_int_equal(chmod(file, 0600) | symlink(file, link), 0);
    assert_true(output_same_file(file, link));
    assert_true(output_write(link, "new", 3, &diagnostics));
    assert_holds_text(file, "new");
    struct stat status;
    assert_int_equal(stat(file, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static void a_failed_write_leaves_the_old_file(G_GNUC_UNUSED void **state) {
    g_auto(Diagnostics) diagnostics = {0};
    const char *file = scratch_file("kept", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    const bool written = output_write(file, "too long", 8, &diagnostics);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_contains(diagnostics.error, "cannot write");
    assert_holds_text(file, "old");
}

static void a_place_that_cannot_be_written_is_found_beforehand(G_GNUC_UNUSED void **state) {
    const char *const paths[] = {scratch_path("no/folder"), scratch_path(""), ""};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_auto(Diagnostics) diagnostics = {0};
        assert_false(output_check(paths[i], &diagnostics));
    }
    assert_true(output_check(scratch_path("fresh"), &(Diagnostics){0}));
    assert_false(g_file_test(scratch_path("fresh"), G_FILE_TEST_EXISTS));
}

static void a_link_to_a_new_file_is_followed(G_GNUC_UNUSED void **state) {
    const char *link = scratch_path("dangling");
    assert_int_equal(symlink("new", link), 0);
    assert_true(output_same_file(link, scratch_path("new")));
    assert_true(output_write(link, "text", 4, &(Diagnostics){0}));
    assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
    assert_holds_text(scratch_path("new"), "text");
}

static void an_input_is_known_by_any_name(G_GNUC_UNUSED void **state) {
    const char *input = scratch_file("input", "text");
    const char *const names[] = {scratch_path("hard"), scratch_path("soft"), scratch_path("./input")};
    assert_int_equal(link(input, names[0]) | symlink(input, names[1]), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(Diagnostics) diagnostics = {0};
        source_free(source_load(input, NO_SPAN, &diagnostics));
        assert_false(output_check(names[i], &diagnostics));
        assert_contains(diagnostics.error, "is an input");
    }
}

static void abandon(G_GNUC_UNUSED int number) {
    output_abandon(); /* NOLINT(bugprone-signal-handler): the signal comes only from the write itself */
    _exit(0);
}

/* The limit on a file's size stops the child in the middle of its write. */
static void an_abandoned_write_leaves_no_draft(G_GNUC_UNUSED void **state) {
    assert_int_equal(mkdir(scratch_path("drafts"), 0700), 0);
    const char *file = scratch_file("drafts/kept", "old");
    const pid_t child = fork();
    if (!child) {
        signal(SIGXFSZ, abandon);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
        output_write(file, "too long", 8, &(Diagnostics){0});
        _exit(1);
    }
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_holds_text(file, "old");
    assert_int_equal(unlink(file), 0);
    assert_int_equal(rmdir(scratch_path("drafts")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_and_the_permissions_survive),
        cmocka_unit_test(a_failed_write_leaves_the_old_file),
        cmocka_unit_test(a_place_that_cannot_be_written_is_found_beforehand),
        cmocka_unit_test(a_link_to_a_new_file_is_followed),
        cmocka_unit_test(an_input_is_known_by_any_name),
        cmocka_unit_test(an_abandoned_write_leaves_no_draft),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
