/* What the result says beside its verdict, on maps small enough to work out by eye. */
#include "support/support.h"

static const char corridor[] = "map: |\n  S.P..G\nlegend: {S: start}\ninitial: start\n";

/* The east zone is two steps from the vault V, and three from the lobby L. */
static const char watched[] =
    "map: |\n  V..\n  ##.\n  L..\nlegend: {V: vault, L: lobby}\ninitial: [vault, lobby]\n"
    "observe: {camera: {east: [[2, 0], [2, 1]]}}\n";

static Run solve(const char *command, const char *model, const char *formula, const char *options) {
    g_autofree char *name = g_strdup_printf("%u.yaml", g_str_hash(model));
    Run run = run_program("%s %s -e '%s' --json %s", command, scratch_file(name, model), formula, options);
    if (!run.json) fail_msg("%s", run.err);
    return run;
}

/* As "witness a, example a". */
static void check_traces(const Run *run, const char *expected) {
    g_autoptr(GString) found = g_string_new(NULL);
    json_t *traces = json_at(run->json, "traces");
    for (size_t i = 0; i < json_array_size(traces); i++)
        g_string_append_printf(found, "%s%s %s", i ? ", " : "",
                               json_string_value(json_at(json_array_get(traces, i), "role")),
                               json_string_value(json_at(json_array_get(traces, i), "name")));
    assert_string_equal(found->str, expected);
}

static void phases_are_on_the_missions_clock(G_GNUC_UNUSED void **state) {
    g_auto(Run) run =
        solve("synth", corridor, "exists a. ([H^1 P_a]^[0,4] * [G_a]^[1,9]) while !crashed_a", "");
    assert_json(
        &run, "phases/0",
        "{\"formula\":\"[H^1 P_a]^[0,4]\",\"start\":0,\"done\":3,\"opens\":0,\"closes\":4,\"trace\":\"a\"}");
    assert_json(
        &run, "phases/1",
        "{\"formula\":\"[G_a]^[1,9]\",\"start\":4,\"done\":6,\"opens\":5,\"closes\":13,\"trace\":\"a\"}");
}

static void only_the_alternative_that_is_met_has_phases(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = solve("synth", corridor,
                            "exists a. forall b in crash. [action_a != action_b]^[0,6] | [G_b]^[0,6]", "");
    assert_json(&run, "phases/0/formula", "\"[G_a]^[0,6]\"");
    assert_json(&run, "phases/1", NULL);
}

static void check_shortfall(const char *formula, const char *phase, const char *earliest) {
    g_auto(Run) run = solve("synth", corridor, formula, "");
    g_autofree char *quoted = g_strdup_printf("\"%s\"", phase);
    assert_json(&run, "shortfall/phase", quoted);
    assert_json(&run, "shortfall/earliest", earliest);
}

static void the_first_phase_that_cannot_be_met_is_named(G_GNUC_UNUSED void **state) {
    check_shortfall("exists a. [P_a]^[0,1] * [G_a]^[0,1]", "[P_a]^[0,1]", "2");
    check_shortfall("exists a. [P_a]^[0,2] * [G_a]^[0,1] * [P_a]^[0,0]", "[G_a]^[0,1]", "5");
    check_shortfall("exists a. [P_a]^[0,9] * [G_a]^[0,9] while x_a < 4", "[G_a]^[0,9]", NULL);
    check_shortfall("exists a. forall b. [G_a]^[0,4] by [G_b]^[0,4]", "[G_a]^[0,4]", "5");
    check_shortfall("exists a, b. pos_a != pos_b & [G_a]^[0,9]", "pos_a != pos_b", NULL);
}

static void the_earliest_step_is_that_of_the_phase_alone(G_GNUC_UNUSED void **state) {
    check_shortfall("exists a. [G_a]^[20,30] & [P_a]^[0,1]", "[P_a]^[0,1]", "2");
    check_shortfall("exists a. [G_a]^[5,5] & [H^1 P_a]^[0,4]", "[H^1 P_a]^[0,4]", "9");
}

static void a_failed_plan_gets_an_example_and_its_refutation(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = solve("synth", corridor, "exists a. forall b. [G_a & G_b]^[0,5]", "");
    check_traces(&run, "example a, example b, refutation b");
    assert_json(&run, "traces/1/steps/5/state", "\"s_0_5\"");
    assert_json(&run, "shortfall", NULL);
}

static void an_example_is_not_an_excused_run(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = solve("synth", "map: |\n  SS.G\nlegend: {S: start}\ninitial: start\n",
                            "exists a. forall b in crash. [action_a != action_b]^[0,2] | [G_b]^[0,2]", "");
    check_traces(&run, "example a, example b, refutation b");
    assert_json(&run, "traces/1/steps/2/state", "\"s_0_3\"");
    assert_json(&run, "traces/2/steps/0/state", "\"s_0_0\"");
}

static void a_premise_that_rules_the_conclusion_out_is_shown(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = solve("synth", corridor, "exists a. forall b. H^1 start_b -> [G_b]^[0,5]", "");
    check_traces(&run, "refutation a, refutation b");
    assert_json(&run, "shortfall/earliest", "6");
}

static void vacuity_depends_on_the_witness(G_GNUC_UNUSED void **state) {
    g_auto(Run) dodged =
        solve("synth", corridor, "exists a. forall b. H^1 (start_a & start_b) -> [G_b]^[0,9]", "");
    assert_json(&dodged, "vacuous", "true");
    check_traces(&dodged, "witness a, example a, example b");
    g_auto(Run) alone = solve("synth", corridor, "exists a. H^1 start_a -> [G_a]^[0,9]", "");
    assert_json(&alone, "vacuous", "true");
    g_auto(Run) open = solve("synth", corridor, "exists a. [G_a]^[0,9] -> [P_a]^[0,2]", "");
    assert_json(&open, "vacuous", NULL);
}

static void a_premise_that_no_run_meets_is_vacuous(G_GNUC_UNUSED void **state) {
    g_auto(Run) never = solve("verify", corridor, "forall a. [G_a]^[0,4] -> false", "");
    assert_json(&never, "vacuous", "true");
    g_auto(Run) sometimes = solve("verify", corridor, "forall a. [G_a]^[0,5] -> [P_a]^[0,2]", "");
    assert_json(&sometimes, "vacuous", NULL);
}

static void a_leak_has_a_step_a_sight_and_the_cells_held_possible(G_GNUC_UNUSED void **state) {
    g_auto(Run) run =
        solve("verify", watched, "forall a. exists b. vault_a -> lobby_b & H^5 camera_a = camera_b", "");
    assert_json(&run, "leak",
                "{\"step\":2,\"observed\":\"camera = east\",\"possible\":[\"s_2_0\",\"s_2_1\"]}");
    assert_json(&run, "traces/0/steps/2/state", "\"s_0_2\"");
    g_auto(Run) pair =
        solve("verify", watched, "forall a. exists b, c. lobby_b & vault_c & H^5 camera_a = camera_b", "");
    assert_json(&pair, "leak",
                "{\"step\":2,\"observed\":\"camera = east\",\"possible\":[\"s_2_0\",\"s_2_1\"]}");
}

static void a_kept_secret_shows_an_alibi(G_GNUC_UNUSED void **state) {
    g_auto(Run) run =
        solve("verify", watched, "forall a. exists b. lobby_a -> vault_b & H^5 camera_a = camera_b", "");
    check_traces(&run, "example a, example b");
    assert_json(&run, "traces/0/steps/0/state", "\"s_2_0\"");
    assert_json(&run, "traces/1/steps/0/state", "\"s_0_0\"");
}

static void differences_outside_the_window_are_listed(G_GNUC_UNUSED void **state) {
    g_auto(Run) partly = solve(
        "synth", corridor, "exists a, b. H^1 x_a = x_b & [G_a]^[0,5] & [x_b = 0]^[2,2] & [P_b]^[4,4]", "");
    assert_json(&partly, "differences", "[{\"value\":\"x\",\"traces\":[\"a\",\"b\"],\"steps\":[2,3,4,5]}]");
    g_auto(Run) wanted = solve("synth", corridor, "exists a, b. [x_a != x_b]^[0,3]", "");
    assert_json(&wanted, "differences", NULL);
}

static void check_relaxation(const char *formula, const char *steps) {
    g_auto(Run) run = solve("synth", corridor, formula, "--relax");
    assert_int_equal(run.status, 1);
    assert_json(&run, "relaxation", steps);
    if (steps)
        assert_json(&run, "traces/0/role", "\"example\"");
    else
        assert_non_null(json_at(run.json, "evidence/no relaxation"));
}

static void the_least_relaxation_is_found(G_GNUC_UNUSED void **state) {
    check_relaxation("exists a. [H^9 P_a]^[0,1] * [G_a]^[0,0]", "10");
    check_relaxation("exists a. forall b. [G_a]^[0,2] by [G_b]^[0,2]", "3");
    check_relaxation("exists a. [G_a]^[0,2] while !P_a", NULL);
    check_relaxation("exists a. H^3 P_a", NULL);
}

static void more_time_may_help_only_for_a_while(G_GNUC_UNUSED void **state) {
    /* It holds for exactly 3 more steps, which a search that doubles would jump over. */
    check_relaxation("exists a. [G_a]^[0,2] & ![H^6 true]^[0,2]", "3");
}

static void symbolic_systems_get_examples_too(G_GNUC_UNUSED void **state) {
    const char *counter = scratch_file(
        "counter.mkn", "svars { n: int, go: bool } init { n = 0 }\n"
                       "trans { 'n = (if go { n + 1 } else { n }) } candidates { \"positive\": n >= 0 }\n");
    g_auto(Run) refuted =
        run_program("synth %s --json -e 'exists a. forall b. [n_a = 2 & n_b = 2]^[0,2]'", counter);
    check_traces(&refuted, "example a, example b, refutation b");
    assert_json(&refuted, "traces/1/steps/2/values/n", "2");
    g_auto(Run) dodged =
        run_program("synth %s --json -e 'exists a. H^1 n_a = 0 -> [n_a = 2]^[0,4]'", counter);
    assert_json(&dodged, "vacuous", "true");
}

static void every_engine_reports_vacuity(G_GNUC_UNUSED void **state) {
    static const char *const provers[] = {"auto", "kind", "pdr"};
    for (size_t i = 0; i < G_N_ELEMENTS(provers); i++) {
        g_autofree char *option = g_strconcat("--engine ", provers[i], NULL);
        g_auto(Run) never = solve("verify", corridor, "forall a. G_a -> always x_a > 3", option);
        assert_json(&never, "vacuous", "true");
        g_auto(Run) sometimes = solve("verify", corridor, "forall a. start_a -> always x_a >= 0", option);
        assert_json(&sometimes, "vacuous", NULL);
    }
    static const char *const composers[] = {"auto", "product", "assume"};
    const char *client =
        scratch_file("client.tck", "system:a\nevent:req\nevent:ack\nprocess:A\nlocation:A:l0{initial:}\n"
                                   "location:A:l1\nedge:A:l0:l1:req\nedge:A:l1:l0:ack\n");
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(composers); i++) {
        g_autofree char *server = g_strconcat(
            "system:b\nevent:req\nevent:ack\nprocess:B\nlocation:B:l0{initial:}\nedge:B:l0:l0:req\n",
            i % 2 ? "edge:B:l0:l0:ack\n" : "", NULL);
        g_auto(Run) run = run_program("verify %s %s --ltl 'G (req -> F ack)' --json --engine %s", client,
                                      scratch_file("server.tck", server), composers[i / 2]);
        assert_json(&run, "verdict", "\"holds\"");
        assert_json(&run, "vacuous", i % 2 ? NULL : "true");
    }
}

static void a_run_that_meets_or_avoids_another_may_know_its_future(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *formula;
        bool is_noted;
    } cases[] = {
        {"forall a. exists b. [pos_a = pos_b]^[2,4]", true},
        {"forall a. exists b. H^3 dist(a, b) < 2", true},
        {"forall a. exists b. [true]^[3,3] while x_a = x_b & y_a = y_b", true},
        {"forall a. exists b. [apart(a, b)]^[2,3]", true},
        {"forall a. exists b. pos_a = pos_b & H^3 x_a = x_b", false},
        {"exists b. forall a. H^3 dist(a, b) < 9", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = solve("verify", corridor, cases[i].formula, "");
        assert_int_equal(run.status, 0);
        assert_int_equal(json_at(run.json, "notes") != NULL, cases[i].is_noted);
        if (cases[i].is_noted) assert_contains(run.out, "'b' is chosen after the whole run of 'a'");
    }
}

static void synth_plans_for_ltl(G_GNUC_UNUSED void **state) {
    const char *model = scratch_file("corridor.yaml", corridor);
    g_auto(Run) patrol = run_program("synth %s --ltl 'G F \"G\" & G F start' --json", model);
    assert_int_equal(patrol.status, 0);
    check_traces(&patrol, "witness run");
    assert_json(&patrol, "checked", "\"answer\"");
    assert_non_null(json_at(patrol.json, "traces/0/loop"));
    g_auto(Run) barred = run_program("synth %s --ltl 'F \"G\" & G !P' --json", model);
    assert_int_equal(barred.status, 1);
    check_traces(&barred, "");
}

static void the_reasons_read_knows(G_GNUC_UNUSED void **state) {
    g_auto(Run) phases =
        solve("synth", watched, "exists a. [knows(camera_a, initially(vault))]^[0,5] * [lobby_a]^[0,9]", "");
    assert_json(&phases, "phases/0/done", "2");
    assert_json(&phases, "phases/1/done", "6");
    g_auto(Run) late = solve("synth", watched, "exists a. [knows(camera_a, initially(vault))]^[0,1]", "");
    assert_json(&late, "shortfall/earliest", "2");
    g_auto(Run) relaxed =
        solve("synth", watched, "exists a. [knows(camera_a, initially(vault))]^[0,1]", "--relax");
    assert_json(&relaxed, "relaxation", "1");
    g_auto(Run) never = solve("verify", watched, "forall a. H^1 knows(camera_a, vault) -> false", "");
    assert_json(&never, "vacuous", "true");
    g_auto(Run) alike = solve("synth", watched,
                              "exists a, b. knows(camera_a, vault) = knows(camera_b, vault) & "
                              "[knows(camera_a, x = 2)]^[0,5]",
                              "");
    assert_json(&alike, "checked", "\"answer\"");
    assert_json(&alike, "differences", NULL);
}

static void an_alibi_may_have_to_keep_a_secret(G_GNUC_UNUSED void **state) {
    g_auto(Run) run =
        solve("verify", watched,
              "forall a. exists b. H^5 (camera_a = camera_b & !knows(camera_b, initially(vault)))", "");
    assert_json(&run, "leak/step", "2");
    assert_json(&run, "leak/observed", "\"camera = east\"");
    g_auto(Run) compared = solve("verify", watched,
                                 "forall a. exists b. lobby_b & H^5 knows(camera_a, initially(vault)) = "
                                 "knows(camera_b, initially(vault))",
                                 "");
    assert_json(&compared, "leak/step", "2");
    assert_json(&compared, "leak/observed", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phases_are_on_the_missions_clock),
        cmocka_unit_test(only_the_alternative_that_is_met_has_phases),
        cmocka_unit_test(the_first_phase_that_cannot_be_met_is_named),
        cmocka_unit_test(the_earliest_step_is_that_of_the_phase_alone),
        cmocka_unit_test(a_failed_plan_gets_an_example_and_its_refutation),
        cmocka_unit_test(an_example_is_not_an_excused_run),
        cmocka_unit_test(a_premise_that_rules_the_conclusion_out_is_shown),
        cmocka_unit_test(every_engine_reports_vacuity),
        cmocka_unit_test(a_run_that_meets_or_avoids_another_may_know_its_future),
        cmocka_unit_test(synth_plans_for_ltl),
        cmocka_unit_test(vacuity_depends_on_the_witness),
        cmocka_unit_test(a_premise_that_no_run_meets_is_vacuous),
        cmocka_unit_test(a_leak_has_a_step_a_sight_and_the_cells_held_possible),
        cmocka_unit_test(a_kept_secret_shows_an_alibi),
        cmocka_unit_test(differences_outside_the_window_are_listed),
        cmocka_unit_test(the_least_relaxation_is_found),
        cmocka_unit_test(symbolic_systems_get_examples_too),
        cmocka_unit_test(more_time_may_help_only_for_a_while),
        cmocka_unit_test(the_reasons_read_knows),
        cmocka_unit_test(an_alibi_may_have_to_keep_a_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
