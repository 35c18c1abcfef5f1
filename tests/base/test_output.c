#include "base/output.h"
#include "support/support.h"
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_and_the_permissions_survive),
        cmocka_unit_test(a_failed_write_leaves_the_old_file),
        cmocka_unit_test(a_place_that_cannot_be_written_is_found_beforehand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
