#include "analysis/analysis.h"
#include "logic/parsing.h"
#include <string.h>

static char *explanation(Setting setting, const char *formula) {
    g_auto(Parsed) parsed = parse_on(setting, formula);
    if (!parsed.spec) fail_msg("%s", parsed.diagnostics.error);
    GString *out = g_string_new(NULL);
    analysis_explain(parsed.spec, out);
    return g_string_free(out, false);
}

static void check_says(Setting setting, const char *formula, const char *part) {
    g_autofree char *text = explanation(setting, formula);
    assert_contains(text, part);
}

static void a_mission_is_explained_in_full(G_GNUC_UNUSED void **state) {
    g_autofree char *text = explanation(
        ON_GRID, "exists a. forall b in crash(red). [H^1 p_a]^[2,6] * [q_a]^[0,3] while A_a = A_b");
    assert_string_equal(
        text, "Formula: exists a. forall b in crash(red). ([H^1 p_a]^[2,6] * [q_a]^[0,3]) while A_a = A_b\n"
              "Time bound: 10\n\n"
              "In words\n"
              "  For some run a,\n"
              "  for every run b of the agent red, in which a wall is a crash:\n"
              "    - a and b have the same A, at every step until this is done:\n"
              "      - one after another, each starting one step after the last is first done:\n"
              "        - somewhere in steps 2 to 6, for 2 steps in a row, a is in p\n"
              "        - somewhere from 0 to 3 steps after this part starts, a is in q\n\n"
              "Phases, on the mission's clock\n"
              "  starts         window opens   window closes  done           phase\n"
              "  0              2              6              3-6            [H^1 p_a]^[2,6]\n"
              "  4-7            4-7            7-10           4-10           [q_a]^[0,3]\n");
}

static void every_operator_has_its_words(G_GNUC_UNUSED void **state) {
    check_says(ON_GRAPH, "H^2 [p]^[0,1]", "starting from each of 3 steps in a row:");
    check_says(ON_GRAPH, "!H^2 p | cam != \"west\"", "this does not happen, which takes 2 steps to know:");
    check_says(
        ON_GRAPH, "!(p & !q) | cam != \"west\"",
        "it is not so that (p is true of run and q is false of run) or the cam of run is not \"west\"");
    check_says(ON_GRAPH, "H^1 p before H^1 q", "and this is not done earlier, or at the same step:");
    check_says(ON_GRAPH, "forall a, b. exists timing. p_a -> H^1 q_b",
               "and for some timing in which no trace pauses more than 2 times:\n    if:");
    check_says(ON_GRID, "exists agents. [all r: home_r]^[0,5] while apart(agents)",
               "red is in home (and likewise each other agent)");
    check_says(ON_SYSTEM, "low & always go -> always n < 9", "Time bound: none");
    check_says(ON_SYSTEM, "low & always go -> always n < 9",
               "if, at step 0, low is true of run\n    for as long as");
}

static void traps_are_pointed_out(G_GNUC_UNUSED void **state) {
    check_says(ON_NO_MODEL, "[p]^[0,5] * [q]^[6,10]", "[q_run]^[6,10]\n    does not mean steps 6 to 10");
    check_says(ON_NO_MODEL, "[goal]^[0,50] & ![mud]^[0,50]", "write: … while !mud_run");
    check_says(ON_NO_MODEL, "[goal]^[0,50] & H^50 !mud", "is done only after 50 steps");
    check_says(ON_NO_MODEL, "exists agents. all r: [goal_r]^[0,9]", "write:\n    [all r: goal_r]^[0,9]");
    check_says(ON_NO_MODEL, "exists a. start_a -> [goal_a]^[0,9]",
               "The premise speaks of the existential trace a");
}

static void sound_spellings_get_no_remark(G_GNUC_UNUSED void **state) {
    static const char *const formulas[] = {"[p]^[0,5] * [q]^[0,10]",
                                           "[goal]^[0,50] while !mud",
                                           "[goal]^[9,50] & ![mud]^[0,5]",
                                           "exists agents. [all r: goal_r]^[0,9]",
                                           "exists a. forall b. p_b -> H^1 q_a",
                                           "[knows(base, vault)]^[0,9] while !knows(cam, once(vault))",
                                           "always !knows(cam, vault, 3)"};
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
        g_autofree char *text = explanation(ON_NO_MODEL, formulas[i]);
        assert_null(strstr(text, "Is this what you meant?"));
    }
}

static void a_timetable_gets_a_warning_when_it_is_parsed(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"[p]^[0,5] * [q]^[6,10]", "f:1:17: warning: this window does not mean steps 6 to 10"},
        {"[p]^[0,5] * [q]^[5,10]", "write it out: H^4 true * […]^[0,5]"},
        {"[p]^[0,5] * H^2 p * ([q]^[8,12] while !G)", "steps 8 to 12"},
        {"H^3 (([p]^[0,5] & [G]^[0,4]) * ([q]^[6,9] | [G]^[6,7]))", "steps 6 to 9"},
        {"[p]^[0,10] * [q]^[5,20] * [G]^[15,30]", "steps 5 to 20"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Parsed) parsed = parse_on(ON_GRID, cases[i][0]);
        assert_non_null(parsed.diagnostics.warnings);
        assert_contains(parsed.diagnostics.warnings->str, cases[i][1]);
    }
}

static void a_relative_wait_gets_no_warning(G_GNUC_UNUSED void **state) {
    static const char *const formulas[] = {"[p]^[0,5] * [q]^[2,10]",
                                           "[p]^[0,20] * [q]^[3,8]",
                                           "[p]^[5,5] * [q]^[5,5]",
                                           "p * [q]^[6,10]",
                                           "[p]^[0,5] * [q]^[6,10] * [p]^[0,5]",
                                           "[p]^[0,5] * H^5 true * [q]^[0,4]",
                                           "[p]^[0,5] & [q]^[6,10]"};
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
        g_auto(Parsed) parsed = parse_on(ON_GRID, formulas[i]);
        assert_non_null(parsed.spec);
        assert_null(parsed.diagnostics.warnings);
    }
}

static void knows_has_its_words(G_GNUC_UNUSED void **state) {
    check_says(ON_GRID, "exists a. forall b. H^1 p_a while !knows(cam_b, once(p))",
               "an observer of cam_b does not know that (b is in p at some step so far)");
    check_says(
        ON_GRID, "exists red. [knows(changes(cam_red & x_red > 1), home, 2)]^[0,5]",
        "What the observers know\n"
        "  knows(changes(cam_red & x_red > 1), home, 2)\n"
        "    The observer knows the model and forgets nothing. It sees cam_red, and whether x_red > 1, but "
        "has no "
        "clock: it notices only changes.\n"
        "    It holds possible every run of the agent red that has looked like red so far, at any pace.\n"
        "    This is true when, on all those runs, red is in home throughout one and the same stretch "
        "between changes,\n"
        "    from 0 to 2 changes ago.\n");
    check_says(ON_NO_MODEL, "always !knows(cam, vault, ever)",
               "an observer of cam_run can name no time at which vault is true of run");
    check_says(ON_GRAPH, "H^1 (p = knows(cam, q))", "p_run = knows(cam_run, q)");
}

static void secrets_that_hide_little_are_pointed_out(G_GNUC_UNUSED void **state) {
    check_says(ON_NO_MODEL, "[goal]^[0,9] while !knows(cam, vault)", "write: !knows(cam_run, vault, ever)");
    check_says(ON_NO_MODEL, "always !knows(cam, vault)", "write: !knows(cam_run, once(vault))");
    check_says(ON_NO_MODEL, "[goal]^[0,9] & !knows(cam, once(vault))", "is read here at step 0 only");
    check_says(ON_NO_MODEL, "[!knows(cam, once(vault))]^[0,9]",
               "write:\n    H^9 !knows(cam_run, once(vault))");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mission_is_explained_in_full),
        cmocka_unit_test(every_operator_has_its_words),
        cmocka_unit_test(traps_are_pointed_out),
        cmocka_unit_test(sound_spellings_get_no_remark),
        cmocka_unit_test(a_timetable_gets_a_warning_when_it_is_parsed),
        cmocka_unit_test(a_relative_wait_gets_no_warning),
        cmocka_unit_test(knows_has_its_words),
        cmocka_unit_test(secrets_that_hide_little_are_pointed_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
