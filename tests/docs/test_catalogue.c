/* Every formula of the catalogue holds on its NAME-holds.yaml, fails on its NAME-fails.yaml, and is in the
 * manual. */
#include "support/support.h"
#include <string.h>

static void check_pair(const char *name, const char *page) {
    g_autofree char *listed = g_strdup_printf("`%s`", name);
    assert_contains(page, listed);
    for (int fails = 0; fails < 2; fails++) {
        g_auto(Run) run =
            run_program("models/%s-%s.yaml formulas/%s.htwtl --json", name, fails ? "fails" : "holds", name);
        if (run.status != fails || *run.err) fail_msg("%s: exit status %d\n%s", name, run.status, run.err);
        assert_null(json_at(run.json, "vacuous"));
    }
}

static void each_formula_holds_on_one_model_and_fails_on_another(G_GNUC_UNUSED void **state) {
    g_autofree char *page = NULL;
    assert_true(g_file_get_contents("docs/catalogue.md", &page, NULL, NULL));
    g_autoptr(GDir) folder = g_dir_open("models", 0, NULL);
    int pairs = 0;
    for (const char *file; (file = g_dir_read_name(folder));) {
        if (!g_str_has_suffix(file, "-holds.yaml")) continue;
        g_autofree char *name = g_strndup(file, strlen(file) - strlen("-holds.yaml"));
        check_pair(name, page);
        pairs++;
    }
    assert_true(pairs >= 16);
}

static void one_log_is_opaque_and_one_is_not(G_GNUC_UNUSED void **state) {
    const char *check =
        "verify models/opacity-verification-fails.yaml formulas/logged-plan.htwtl --json --given";
    g_auto(Run) careful = run_program("%s real=models/careful.log", check);
    assert_int_equal(careful.status, 0);
    g_auto(Run) hurried = run_program("%s real=models/hurried.log", check);
    assert_int_equal(json_integer_value(json_at(hurried.json, "leak/step")), 6);
}

static void the_hypersym_pair_is_a_shortest_path(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("models/dts.txt formulas/hypersym-shortest.txt --json");
    assert_string_equal(json_string_value(json_at(run.json, "objective")), "shortest path");
    assert_int_equal(json_integer_value(json_at(run.json, "done")), 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_formula_holds_on_one_model_and_fails_on_another),
        cmocka_unit_test(one_log_is_opaque_and_one_is_not),
        cmocka_unit_test(the_hypersym_pair_is_a_shortest_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
