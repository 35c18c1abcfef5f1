/* Follows docs/tutorial.md in an empty folder: saves its files, runs its commands, and looks for the output
 * that it shows. The same for the commands of docs/opacity.md, in the project's folder. */
#include "support/support.h"
#include <string.h>
#include <sys/wait.h>

/* Each shown line must come next in the output, or later after a line with `…`. */
static void check_output(const char *command, char **shown, const char *output) {
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    char **line = lines;
    for (bool skipping = false; shown[0] && shown[1]; shown++) {
        if (g_str_equal(*shown, "…")) {
            skipping = true;
            continue;
        }
        while (skipping && *line && !g_str_equal(*line, *shown)) line++;
        if (g_strcmp0(*line, *shown) != 0)
            fail_msg("%s\ndoes not print\n%s\nbut\n%s", command, *shown, output);
        skipping = false;
        line++;
    }
}

static void run_session(const char *folder, const char *session) {
    g_auto(GStrv) lines = g_strsplit(session, "\n", -1);
    assert_true(g_str_has_prefix(lines[0], "$ hypertwtl "));
    g_auto(GStrv) words = NULL;
    assert_true(g_shell_parse_argv(lines[0] + strlen("$ "), NULL, &words, NULL));
    g_free(words[0]);
    words[0] = g_canonicalize_filename(PROGRAM_PATH, NULL);
    g_autofree char *out = NULL, *err = NULL;
    int status;
    assert_true(g_spawn_sync(folder, words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, &status, NULL));
    assert_string_equal(err, "");
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), g_str_has_prefix(out, "Violated"));
    check_output(lines[0], lines + 1, out);
}

/* The prose before a file's text ends with its name: "Save this as `name`:". */
static void save_file(const char *prose, const char *text) {
    g_auto(GStrv) parts = g_strsplit(prose, "`", -1);
    const guint count = g_strv_length(parts);
    assert_true(count >= 3 && *parts[count - 1] == ':');
    scratch_file(parts[count - 2], text);
}

/* Returns the number of commands. A block with no language is only a picture. */
static int follow_page(const char *path, const char *folder) {
    g_autofree char *page = NULL;
    assert_true(g_file_get_contents(path, &page, NULL, NULL));
    g_auto(GStrv) pieces = g_strsplit(page, "```", -1);
    int commands = 0;
    for (char **prose = pieces; prose[0] && prose[1]; prose += 2) {
        const char *text = strchr(prose[1], '\n') + 1;
        if (g_str_has_prefix(prose[1], "console\n"))
            run_session(folder, text), commands++;
        else if (*prose[1] != '\n')
            save_file(*prose, text);
    }
    return commands;
}

static void the_tutorial_can_be_followed(G_GNUC_UNUSED void **state) {
    assert_true(follow_page("docs/tutorial.md", scratch_path(".")) >= 5);
    assert_true(g_file_test(scratch_path("leak.png"), G_FILE_TEST_IS_REGULAR));
}

static void the_opacity_page_shows_what_is_printed(G_GNUC_UNUSED void **state) {
    assert_true(follow_page("docs/opacity.md", ".") >= 2);
}

static void the_costs_page_can_be_followed(G_GNUC_UNUSED void **state) {
    assert_true(follow_page("docs/costs.md", scratch_path(".")) >= 2);
    assert_true(g_file_test(scratch_path("front.pdf"), G_FILE_TEST_IS_REGULAR));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tutorial_can_be_followed),
                                       cmocka_unit_test(the_costs_page_can_be_followed),
                                       cmocka_unit_test(the_opacity_page_shows_what_is_printed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
