/* Whole runs with --given and --begin. */
#include "support/support.h"
#include <string.h>

static const char *model;

static int write_files(G_GNUC_UNUSED void **state) {
    model = scratch_file("strip.yaml", "map: S..W\nlegend: {W: wet}\ninitial: S\nstep: 2\n");
    g_mkdir_with_parents(scratch_path("logs/old"), 0777);
    scratch_file("logs/run10.csv", "0,0\n1,0\n2,0\n3,0\n");
    scratch_file("logs/run2.csv", "run,x,y\n1,0,0\n2,0,0\n2,1,0\n");
    scratch_file("logs/old/run.log", "0,0\n");
    return 0;
}

static const char *text_at(const Run *run, const char *path) {
    const char *text = json_string_value(json_at(run->json, path));
    return text ? text : "";
}

/* "run2.csv, run 1: holds", for each property. */
static void assert_properties(const Run *run, const char *expected) {
    g_autoptr(GString) found = g_string_new(NULL);
    json_t *properties = json_at(run->json, "properties");
    for (size_t i = 0; i < json_array_size(properties); i++) {
        json_t *property = json_array_get(properties, i);
        g_string_append_printf(found, "%s%s: %s", i ? "; " : "",
                               strrchr(json_string_value(json_at(property, "name")), '/') + 1,
                               json_string_value(json_at(property, "verdict")));
    }
    assert_string_equal(found->str, expected);
}

static void each_log_of_a_folder_is_a_property(G_GNUC_UNUSED void **state) {
    g_auto(Run) run =
        run_program("verify %s -e 'H^9 !wet' --json --given run=%s", model, scratch_path("logs"));
    assert_int_equal(run.status, 1);
    assert_properties(&run,
                      "run.log: holds; run2.csv, run 1: holds; run2.csv, run 2: holds; run10.csv: violated");
    g_auto(Run) begun =
        run_program("verify %s -e 'H^3 !wet' --json --begin 'run=%s/*/*.log'", model, scratch_path("logs"));
    assert_properties(&begun, "run.log: violated");
}

static void many_plans_combine_with_sweeps_and_length(G_GNUC_UNUSED void **state) {
    g_auto(Run) run =
        run_program("verify %s -e 'let T = 0; forall a. H^length(a) x_a <= T' -D T=0..1 --json --given a=%s",
                    model, scratch_path("logs/run2.csv"));
    assert_properties(&run, "run2.csv, run 1, T=0: holds; run2.csv, run 1, T=1: holds; "
                            "run2.csv, run 2, T=0: violated; run2.csv, run 2, T=1: holds");
    assert_int_equal(json_integer_value(json_at(run.json, "properties/3/bound")), 1);
}

static void nothing_is_passed_over(G_GNUC_UNUSED void **state) {
    g_mkdir_with_parents(scratch_path("mixed/empty"), 0777);
    scratch_file("mixed/a.csv", "0,0\n");
    scratch_file("mixed/b.csv", "0,0\n2,0\n");
    static const char *const cases[][2] = {{"mixed", "b.csv:2:1: error: step 1"},
                                           {"mixed/empty", "there is no file in"},
                                           {"mixed/*.tum", "no file matches"},
                                           {"logs/run2.csv", "only one trace may have several"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = run_program("verify %s -e 'forall a, b. true' --given 'a=%s' --begin b=%s", model,
                                      scratch_path(cases[i][0]), scratch_path(i ? "logs" : "mixed/a.csv"));
        assert_int_equal(run.status, 2);
        assert_contains(run.err, cases[i][1]);
    }
}

static void the_report_says_which_trace_of_ours_was_taken(G_GNUC_UNUSED void **state) {
    g_auto(Run) made = run_program("synth %s -e 'exists p, q. [wet_p]^[0,3] & H^3 !wet_q' --json --csv %s",
                                   model, scratch_path("two.csv"));
    const char *const files[] = {scratch_path("two.csv"), scratch_file("two.json", made.out)};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_auto(Run) run = run_program("verify %s -e '[wet]^[0,3]' --json --given run=%s", model, files[i]);
        assert_string_equal(text_at(&run, "verdict"), "holds");
        assert_contains(text_at(&run, "notes/0"), ": trace p");
    }
}

static void the_option_goes_before_the_models_step(G_GNUC_UNUSED void **state) {
    const char *log = scratch_file("timed.csv", "t,x,y\n0,0,0\n4,1,0\n");
    g_auto(Run) by_model = run_program("synth %s -e '[x = 1]^[0,9]' --json --given run=%s", model, log);
    g_auto(Run) by_option =
        run_program("synth %s -e '[x = 1]^[0,9]' --json --given run=%s --step 0.5", model, log);
    assert_int_equal(json_integer_value(json_at(by_model.json, "done")), 2);
    assert_int_equal(json_integer_value(json_at(by_option.json, "done")), 8);
}

static void logs_that_overlap_share_a_clock(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *log, *note;
        int status;
    } cases[] = {{"t,x,y\n102,0,0\n104,1,0\n", "starts 2 s after step 0", 0},
                 {"t,x,y\n902,0,0\n904,1,0\n", "do not overlap in time", 1}};
    const char *log = scratch_file("first.csv", "t,x,y\n100,0,0\n104,1,0\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = run_program("verify %s -e 'forall a, b. H^2 x_a = x_b' --given a=%s --given b=%s",
                                      model, scratch_file("second.csv", cases[i].log), log);
        assert_int_equal(run.status, cases[i].status);
        assert_contains(run.out, cases[i].note);
    }
}

static void a_log_may_be_silent_on_a_long_edge(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program(
        "synth %s -e '[wet]^[0,9]' --json --step 1 --given run=%s",
        scratch_file("road.yaml",
                     "states: {A: [], B: [wet]}\ninitial: A\nedges: [[A, A], {from: A, to: B, duration: 3}]"),
        scratch_file("road.csv", "time,state\n0,A\n4,B\n"));
    assert_int_equal(json_integer_value(json_at(run.json, "done")), 4);
    assert_string_equal(text_at(&run, "traces/0/steps/2/state"), "A->B:1");
}

static void a_verdict_that_rests_on_later_steps_says_so(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *formula;
        bool rests;
    } cases[] = {{"H^9 !wet", true},       {"[wet]^[0,9]", true}, {"always !wet", true},  {"H^1 !wet", false},
                 {"[x = 1]^[0,9]", false}, {"H^9 x = 0", false},  {"always x = 0", false}};
    const char *log = scratch_file("short.log", "0,0\n1,0\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = run_program("verify %s -e '%s' --given run=%s", model, cases[i].formula, log);
        assert_in_range(run.status, 0, 1);
        assert_int_equal(strstr(run.out, "The log of 'run' ends at step 1") != NULL, cases[i].rests);
    }
    g_auto(Run) swept =
        run_program("verify %s -e 'let T = 1; H^T !wet' -D T=2..3 --given run=%s", model, log);
    assert_contains(swept.out, "done at step 2\n  T=3       holds    done at step 3 [1]\n\n[1] The log of");
}

static void an_unread_action_is_pointed_out(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("verify %s -e true --given run=%s", model,
                                  scratch_file("slip.csv", "x,y,action\n0,0,upp\n0,0,right\n1,0,stay\n"));
    assert_contains(run.out, "such as 'upp' on line 2");
}

static void plot_draws_the_given_plans(G_GNUC_UNUSED void **state) {
    g_auto(Run) run =
        run_program("plot %s --given a=%s --plot %s --csv %s", model, scratch_path("logs/run10.csv"),
                    scratch_path("given.svg"), scratch_path("given.csv"));
    g_auto(Run) bare = run_program("plot %s --plot %s", model, scratch_path("bare.svg"));
    g_autofree char *csv = NULL, *with = NULL, *without = NULL;
    assert_true(g_file_get_contents(scratch_path("given.csv"), &csv, NULL, NULL) &&
                g_file_get_contents(scratch_path("given.svg"), &with, NULL, NULL) &&
                g_file_get_contents(scratch_path("bare.svg"), &without, NULL, NULL));
    assert_contains(csv, "a,witness,2,s_0_2,2,0,right\na,witness,3,s_0_3,3,0,stay\n");
    assert_true(strlen(with) > strlen(without));
}

/* A new one, which `taken` owns. */
static char *random_name(GRand *random, GHashTable *taken) {
    static const char *const pieces[] = {
        " ", " ", "\"", "'", "#", ",",   ";",    "|",  "\t", "\n",     "\r",     "\\",     "=",         "-",
        "@", "1", "a",  "é", "(", "```", "\x7F", "\1", "x",  "\u00A0", "\u200B", "\u2028", "\U0001F916"};
    GString *name = g_string_new(NULL);
    while (!name->len || g_hash_table_contains(taken, name->str) || g_rand_boolean(random))
        g_string_append(name, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    g_hash_table_add(taken, name->str);
    return g_string_free(name, false);
}

enum { CHAIN = 40 };

/* A chain of states, each with two edges to the next, so that the action matters. */
static const char *random_chain(guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_t *states = json_object(), *edges = json_array();
    const char *first = NULL, *last = NULL;
    for (int i = 0; i <= CHAIN; i++) {
        const char *name = random_name(random, taken);
        json_object_set_new(states, name, json_pack("{sisssi}", "time", CHAIN - i, "property", name, "n", i));
        for (int k = 0; last && k < 2; k++)
            json_array_append_new(
                edges, json_pack("{ssssss}", "from", last, "to", name, "action", random_name(random, taken)));
        if (!first) first = name;
        last = name;
    }
    json_t *graph = json_pack("{sos[s]so}", "states", states, "initial", first, "edges", edges);
    g_autofree char *text = json_dumps(graph, JSON_ENSURE_ASCII);
    json_decref(graph);
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\x7F", "\\u007F", 0);
    return scratch_file("chain.json", escaped->str);
}

static void every_name_survives_a_round_trip(G_GNUC_UNUSED void **state) {
    for (guint32 seed = 1; seed <= 25; seed++) {
        const char *chain = random_chain(seed), *formula = "'exists a. [n_a = 40]^[0,40]'";
        g_auto(Run) made =
            run_program("synth %s -e %s --json --csv %s", chain, formula, scratch_path("chain.csv"));
        if (made.status) fail_msg("seed %u: %s", seed, made.err);
        const char *const files[] = {scratch_path("chain.csv"), scratch_file("result.json", made.out)};
        for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
            g_auto(Run) again = run_program("synth %s -e %s --json --given a=%s", chain, formula, files[i]);
            if (!json_equal(json_at(made.json, "traces"), json_at(again.json, "traces")))
                fail_msg("seed %u, %s: %s", seed, files[i], again.err);
        }
    }
}

static void no_heading_is_written_twice(G_GNUC_UNUSED void **state) {
    const char *robot =
        scratch_file("named.yaml",
                     "map: S.\ninitial: S\nvariables: {state: , step: , trace: , role: , optimal: , time: }");
    const char *csv = scratch_path("named.csv"), *all = "state & step & trace & role & optimal & time";
    g_auto(Run) made = run_program("synth %s -e 'H^1 (%s) minimize done' --csv %s", robot, all, csv);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(csv, &text, NULL, NULL));
    assert_contains(text, "trace,role,step,state,x,y,action,values.state,values.step,values.trace,values."
                          "role,values.optimal,time,objective_1,optimal\n");
    g_auto(Run) again = run_program("verify %s -e 'H^1 (%s)' --given run=%s", robot, all, csv);
    assert_int_equal(again.status, 0);
}

static void a_column_that_may_hold_a_value_is_pointed_out(G_GNUC_UNUSED void **state) {
    const char *robot = scratch_file(
        "unread.yaml", "map: S.\ninitial: S\nmoves: turning\nvariables: {fuel: {range: [0, 3]}, date: }");
    static const char *const cases[][2] = {
        {"x,y,soc,goal_yaw\n0,0,1,0", "from the columns 'soc', 'goal_yaw' of"},
        {"x,y,date\n0,0,true", "from the column 'date' of"},
        {"x,y,yaw,values.date,fuel,fuel (l),speed\n0,0,0,true,3,9,1", "from the column 'fuel (l)' of"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run =
            run_program("verify %s -e true --given run=%s", robot, scratch_file("unread.csv", cases[i][0]));
        assert_contains(run.out, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_log_of_a_folder_is_a_property),
        cmocka_unit_test(many_plans_combine_with_sweeps_and_length),
        cmocka_unit_test(nothing_is_passed_over),
        cmocka_unit_test(the_report_says_which_trace_of_ours_was_taken),
        cmocka_unit_test(the_option_goes_before_the_models_step),
        cmocka_unit_test(logs_that_overlap_share_a_clock),
        cmocka_unit_test(a_log_may_be_silent_on_a_long_edge),
        cmocka_unit_test(a_verdict_that_rests_on_later_steps_says_so),
        cmocka_unit_test(an_unread_action_is_pointed_out),
        cmocka_unit_test(plot_draws_the_given_plans),
        cmocka_unit_test(every_name_survives_a_round_trip),
        cmocka_unit_test(no_heading_is_written_twice),
        cmocka_unit_test(a_column_that_may_hold_a_value_is_pointed_out),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
