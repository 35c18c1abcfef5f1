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
    assert_true(pairs >= 27);
}

static void check_status(const char *model, const char *formula, const char *options, int status) {
    g_auto(Run) run = run_program("models/%s.yaml formulas/%s.htwtl %s", model, formula, options);
    if (run.status != status) fail_msg("%s on %s: exit status %d\n%s", formula, model, run.status, run.err);
}

static void the_models_separate_the_notions_of_opacity(G_GNUC_UNUSED void **state) {
    check_status("k-step-opacity-fails", "current-opacity", "", 0);
    check_status("infinite-step-opacity-fails", "k-step-opacity", "", 0);
    check_status("strong-opacity-fails", "infinite-step-opacity", "", 0);
    check_status("single-decoy-fails", "current-opacity", "", 0);
    check_status("two-observers-fails", "strong-opacity", "", 0);
    check_status("site-opacity-fails", "current-opacity", "", 0);
    check_status("clockless-opacity-holds", "strong-opacity", "-D T=10", 1);
}

static void each_notion_of_opacity_has_its_price_in_steps(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *name;
        int done;
    } cases[] = {{"current-opacity", 18}, {"k-step-opacity", 22},    {"infinite-step-opacity", 21},
                 {"strong-opacity", 22},  {"clockless-opacity", 18}, {"two-observers", 22},
                 {"single-decoy", 29}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run =
            run_program("synth models/%s-holds.yaml formulas/%s.htwtl --json", cases[i].name, cases[i].name);
        assert_int_equal(json_integer_value(json_at(run.json, "done")), cases[i].done);
    }
}

static void robots_with_state_pay_for_their_rules(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *name, *key;
        int value;
    } cases[] = {{"recharging-patrol", "done", 42},
                 {"key-and-door", "done", 46},
                 {"turning-robot", "done", 20},
                 {"price-of-opacity", "costs/0", 43}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run =
            run_program("synth models/%s-holds.yaml formulas/%s.htwtl --json", cases[i].name, cases[i].name);
        assert_int_equal(json_integer_value(json_at(run.json, cases[i].key)), cases[i].value);
    }
    g_auto(Run) open =
        run_program("synth models/price-of-opacity-holds.yaml --json -e '%s'",
                    "exists a. [H^2 vault_a]^[0,20] * [dock_a]^[0,20] minimize total(energy_a)");
    assert_int_equal(json_integer_value(json_at(open.json, "costs/0")), 18);
}

static void an_observer_sees_no_cost_and_no_variable_unasked(G_GNUC_UNUSED void **state) {
    g_auto(Run) costly = run_program("opacity models/price-of-opacity-holds.yaml --secret vault");
    assert_contains(costly.out, "Observer: camera\n");
    g_auto(Run) unobserved = run_program("opacity models/key-and-door-holds.yaml --secret key");
    assert_contains(unobserved.err, "the model has no 'observe'");
}

static void the_text_shows_values_and_actions(G_GNUC_UNUSED void **state) {
    g_auto(Run) patrol = run_program("models/recharging-patrol-holds.yaml formulas/recharging-patrol.htwtl");
    assert_contains(patrol.out, "(0, 4) up, battery 20 → 17");
    g_auto(Run) keyed = run_program("models/key-and-door-holds.yaml formulas/key-and-door.htwtl");
    assert_contains(keyed.out, "(7, 2) take, load none");
    assert_contains(keyed.out, "(13, 1) lift, key, load none");
    assert_contains(keyed.out, "# * ");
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
        cmocka_unit_test(the_models_separate_the_notions_of_opacity),
        cmocka_unit_test(each_notion_of_opacity_has_its_price_in_steps),
        cmocka_unit_test(robots_with_state_pay_for_their_rules),
        cmocka_unit_test(an_observer_sees_no_cost_and_no_variable_unasked),
        cmocka_unit_test(the_text_shows_values_and_actions),
        cmocka_unit_test(one_log_is_opaque_and_one_is_not),
        cmocka_unit_test(the_hypersym_pair_is_a_shortest_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
