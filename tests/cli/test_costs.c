/* `minimize` and --pareto, as a user runs them. */
#include "support/support.h"
#include <string.h>

static const char *field(void) {
    return scratch_file("field.yaml",
                        "map: |\n  .......\n  .mmmmm.\n  SmmPmmD\nlegend: {m: mud}\ninitial: S\n"
                        "costs: {energy: [{when: action != \"stay\", add: 1}, {when: mud, add: 9}]}\n");
}

#define ERRAND "-e 'let T = 10; exists a. [P_a]^[0,T] * [D_a]^[0,T] minimize total(energy_a), done'"

static char *contents(const char *name) {
    char *text = NULL;
    assert_true(g_file_get_contents(scratch_path(name), &text, NULL, NULL));
    return text;
}

static void the_result_has_costs_and_shares(G_GNUC_UNUSED void **state) {
    static const char *const engines[] = {"auto", "search", "z3"};
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        g_auto(Run) run = run_program("%s " ERRAND " --json --engine %s", field(), engines[i]);
        assert_json_described(run.json, "schema/result.schema.json");
        assert_json(&run, "minimize", "[\"total(energy_a)\",\"done\"]");
        assert_json(&run, "costs", "[32,14]");
        assert_json(&run, "optimal", "true");
        assert_json(&run, "optimal_checked", "true");
        assert_json(&run, "earliest", "false");
        assert_json(&run, "cost_bounds", NULL);
        assert_json(&run, "phases/1/shares", "[16,null]");
    }
}

static void a_total_falls_to_the_phases_of_its_trace(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("%s --json -e 'exists a, b. [P_a]^[0,3] & [x_b = 2]^[0,2] minimize "
                                  "total(energy_a) + total(energy_b)'",
                                  field());
    assert_json(&run, "costs", "[41]");
    assert_json(&run, "phases/0/shares", "[21]");
    assert_json(&run, "phases/1/shares", "[11]");
}

static void verify_ignores_objectives(G_GNUC_UNUSED void **state) {
    g_auto(Run) some = run_program("verify %s " ERRAND " --json", field());
    assert_json(&some, "costs", NULL);
    assert_contains(some.out, "verify ignores the objectives");
    g_auto(Run) all = run_program("verify %s -e '[D]^[0,9] minimize done'", field());
    assert_int_equal(all.status, 1);
}

static void a_front_is_saved_drawn_and_given_again(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("%s " ERRAND " --pareto --json --plot %s --csv %s", field(),
                                  scratch_path("a.svg"), scratch_path("a.csv"));
    assert_int_equal(run.status, 0);
    assert_json_described(run.json, "schema/result.schema.json");
    assert_json(&run, "properties/1/name", "\"point 2\"");
    assert_json(&run, "properties/1/costs", "[37,10]");
    assert_json(&run, "properties/2/earliest", "true");
    assert_json(&run, "properties/3", NULL);
    const char *saved = scratch_file("a.json", run.out);
    g_auto(Run) front = run_program("plot %s %s --plot %s", field(), saved, scratch_path("b.svg"));
    g_auto(Run) map = run_program("plot %s %s --plot %s --panels map", field(), saved, scratch_path("c.svg"));
    g_autofree char *drawn = contents("a.svg"), *again = contents("b.svg"), *plan = contents("c.svg"),
                    *csv = contents("a.csv");
    assert_string_equal(drawn, again);
    assert_string_not_equal(drawn, plan);
    assert_contains(csv, ",objective_1,objective_2,optimal\npoint 1,a,witness,0,s_2_0,0,2,up,1,32,14,true\n");
    for (int i = 0; i < 2; i++) {
        g_auto(Run) priced =
            run_program("%s " ERRAND " --json --given a=%s", field(), i ? saved : scratch_path("a.csv"));
        assert_non_null(json_at(priced.json, "verdict"));
        assert_contains(priced.out, "\"costs\": [32, 14]");
    }
}

static void each_value_of_a_sweep_has_its_front(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("%s " ERRAND " --pareto --json -D T=2..6", field());
    assert_int_equal(run.status, 1);
    assert_json(&run, "properties/0/verdict", "\"violated\"");
    assert_json(&run, "properties/4/name", "\"T=6, point 1\"");
    assert_json(&run, "properties/5/front", "\"T=6\"");
    assert_json(&run, "properties/5/costs", "[42,6]");
}

static void what_cannot_be_ranked_is_refused(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"synth -e '[D]^[0,9] minimize done' --pareto", "--pareto needs two objectives"},
        {"verify " ERRAND " --pareto", "--pareto is for synth"},
        {"synth --ltl 'F D' --pareto", "--pareto needs a HyperTWTL formula"},
        {"synth -e 'exists a, b. D_a minimize done' --engine team", "the team engine cannot"},
        {"synth -e '[D]^[0,9] minimize total(9 - energy)'", "this may be -1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = run_program("%s %s", cases[i][0], field());
        assert_int_equal(run.status, 2);
        assert_contains(run.err, cases[i][1]);
    }
}

static void a_network_is_ranked_by_its_variables(G_GNUC_UNUSED void **state) {
    const char *model = scratch_file("n.tck", "system:s\nevent:e\nevent:f\nint:1:0:9:0:n\nprocess:"
                                              "p\nlocation:p:a{initial:}\nlocation:p:b\nlocation:p:c\n"
                                              "edge:p:a:b:e{do:n=7}\nedge:p:a:b:f{do:n=2}\nedge:p:b:c:e\n");
    g_auto(Run) run = run_program("%s --json -e '[p = \"c\"]^[0,5] minimize total(9 - n)'", model);
    assert_json(&run, "costs", "[11]");
}

static void what_leaves_objectives_out_says_so(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("%s " ERRAND " --smt2 %s", field(), scratch_path("a.smt2"));
    g_autofree char *text = contents("a.smt2");
    assert_contains(run.err, "--smt2 leaves out the objectives");
    assert_contains(text, "Its objectives are left out.");
}

static void explain_puts_objectives_in_words(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("explain -e '[D]^[0,9] minimize total(fuel) + total(!sun), settled(D)'");
    assert_contains(run.out, "  1. the sum, over the steps before the last, of fuel_run\n"
                             "     plus the number of steps, before the last, with !sun_run\n"
                             "  2. the first step from which D_run stays true to the plan's end\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_result_has_costs_and_shares),
        cmocka_unit_test(a_total_falls_to_the_phases_of_its_trace),
        cmocka_unit_test(verify_ignores_objectives),
        cmocka_unit_test(a_front_is_saved_drawn_and_given_again),
        cmocka_unit_test(each_value_of_a_sweep_has_its_front),
        cmocka_unit_test(what_cannot_be_ranked_is_refused),
        cmocka_unit_test(a_network_is_ranked_by_its_variables),
        cmocka_unit_test(what_leaves_objectives_out_says_so),
        cmocka_unit_test(explain_puts_objectives_in_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
