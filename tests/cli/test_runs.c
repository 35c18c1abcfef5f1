/* Whole runs of the program, with their exact output. */
#include "support/support.h"
#include <string.h>
#include <sys/stat.h>

static const char *corridor(void) {
    return scratch_file(
        "corridor.yaml",
        "map: |\n  S.P#\n  ##.D\nlegend: {P: parcel, D: dock}\ninitial: S\nobserve: {row: y}\n");
}

#define MISSION "-e 'let T = 6; exists a. [H^1 parcel_a]^[0,T] * [dock_a]^[0,T]'"

static void a_plan_as_text(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("synth %s " MISSION, corridor());
    assert_int_equal(run.status, 0);
    assert_string_equal(run.out, "Holds: the earliest plan is done at step 5.\n"
                                 "Formula: exists a. [H^1 parcel_a]^[0,6] * [dock_a]^[0,6]\n"
                                 "Time bound: 13\n"
                                 "Checked apart from the engine: the whole answer.\n\n"
                                 "  phase                        window  done\n"
                                 "  1      [H^1 parcel_a]^[0,6]  0-6     3\n"
                                 "  2      [dock_a]^[0,6]        4-10    5\n\n"
                                 "Plan\n"
                                 "  step  a             done\n"
                                 "  0-1   (0, 0) right\n"
                                 "  2     (2, 0) stay\n"
                                 "  3     (2, 0) down   phase 1\n"
                                 "  4     (2, 1) right\n"
                                 "  5     (3, 1) stay   phase 2\n\n"
                                 "  a\n"
                                 "  S → ↓ #\n"
                                 "  # # → E\n");
}

static void a_plan_as_json_and_csv(G_GNUC_UNUSED void **state) {
    g_auto(Run) run =
        run_program("%s -e 'exists a. [parcel_a]^[0,3]' --json --csv %s", corridor(), scratch_path("a.csv"));
    assert_string_equal(
        run.out,
        "{\"format\": 1, \"verdict\": \"holds\", \"checked\": \"answer\", \"bound\": 3, \"done\": 2, "
        "\"earliest\": true, \"earliest_checked\": true,\n"
        " \"formula\": \"exists a. [parcel_a]^[0,3]\",\n"
        " \"quantified\": [\"a\"],\n"
        " \"phases\": [\n"
        "  {\"formula\": \"[parcel_a]^[0,3]\", \"start\": 0, \"done\": 2, \"opens\": 0, \"closes\": 3, "
        "\"trace\": \"a\"}],\n"
        " \"traces\": [\n"
        "  {\"name\": \"a\", \"role\": \"witness\", \"steps\": [\n"
        "    {\"state\": \"s_0_0\", \"x\": 0, \"y\": 0, \"action\": \"right\", \"values\": {\"row\": 0}},\n"
        "    {\"state\": \"s_0_1\", \"x\": 1, \"y\": 0, \"action\": \"right\", \"values\": {\"row\": 0}},\n"
        "    {\"state\": \"s_0_2\", \"x\": 2, \"y\": 0, \"action\": \"stay\", \"values\": {\"row\": "
        "0}}]}]}\n");
    g_autofree char *csv = NULL;
    assert_true(g_file_get_contents(scratch_path("a.csv"), &csv, NULL, NULL));
    assert_string_equal(csv, "trace,role,step,state,x,y,action,row\n"
                             "a,witness,0,s_0_0,0,0,right,0\n"
                             "a,witness,1,s_0_1,1,0,right,0\n"
                             "a,witness,2,s_0_2,2,0,stay,0\n");
}

static void a_sweep_is_a_table(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("synth %s " MISSION " -DT=2..3", corridor());
    assert_int_equal(run.status, 1);
    assert_string_equal(run.out, "Violated: of 2 properties, 1 hold, 1 violated, 0 unknown.\n\n"
                                 "  property  verdict\n"
                                 "  T=2       violated\n"
                                 "  T=3       holds     done at step 5\n");
}

static void the_command_chooses_the_missing_quantifier(G_GNUC_UNUSED void **state) {
    g_auto(Run) synth = run_program("synth %s -e '[dock]^[0,9]'", corridor());
    g_auto(Run) verify = run_program("verify %s -e '[dock]^[0,9]'", corridor());
    assert_int_equal(synth.status, 0);
    assert_int_equal(verify.status, 1);
    assert_contains(verify.out, "Counterexample");
}

static void names_stay_text(G_GNUC_UNUSED void **state) {
    const char *model =
        scratch_file("odd.yaml", "states: {'a\"\\,é': [], '=1+1': [p]}\ninitial: ['a\"\\,é']\n"
                                 "edges: [['a\"\\,é', '=1+1']]\n");
    g_auto(Run) run = run_program("synth %s -e '[p]^[0,1]' --json --csv %s", model, scratch_path("odd.csv"));
    assert_string_equal(json_string_value(json_at(run.json, "traces/0/steps/0/state")), "a\"\\,é");
    g_autofree char *csv = NULL;
    assert_true(g_file_get_contents(scratch_path("odd.csv"), &csv, NULL, NULL));
    assert_contains(csv, "0,\"a\"\"\\,é\",'=1+1");
}

static void each_misuse_is_named(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"--jsno", "did you mean '--json'?"},
        {"-e true --engine serch", "did you mean 'search'?"},
        {"-e true --engine bdd", "the bdd engine"},
        {"-e true --timeout soon", "--timeout takes a number"},
        {"-e true --memory 0", "--memory takes a whole number"},
        {"-e true -e false", "only once"},
        {"-e true f.htwtl", "two formulas"},
        {"f.htwtl g.htwtl", "one file too many"},
        {"missing.htwtl", "cannot read 'missing.htwtl'"},
        {"", "there is no property"},
        {"-e true -D T", "-D takes NAME=N"},
        {"-e true -D T=3..2", "is empty"},
        {"-e true -D T=1 -D T=2", "sets 'T' twice"},
        {"-e true -D T=1..200 -D U=1..200", "limit of 10000"},
        {"-e true --given plan.csv", "--given takes TRACE=FILE"},
        {"--ctl true --relax", "--relax needs a HyperTWTL formula"},
        {"--ctl true --smt2 /dev/null", "--smt2 needs"},
        {"-e 'knows(y, x > 0)' --smt2 /dev/null", "--smt2 cannot write a formula with 'knows'"},
        {"--never crash", "--never needs a network"},
        {"-e true --product /dev/null", "--product needs a network"},
        {"-e true --plot no/folder/p.png", "cannot write 'no/folder/p.png'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = run_program("verify %s %s", corridor(), cases[i][0]);
        assert_contains(run.err, cases[i][1]);
        assert_int_equal(run.status, 2);
        assert_string_equal(run.out, "");
    }
}

static void no_option_is_ignored(G_GNUC_UNUSED void **state) {
    static const char *const cases[][3] = {
        {"explain", "-e true --stats", "--stats is for synth and verify"},
        {"explain", "-e true --mono", "--mono is for synth, verify, opacity and plot"},
        {"explain", "-e true --given b=models/careful.log", "unknown trace 'b'"},
        {"plot", "--plot p.svg -e true", "--formula (-e) is for synth, verify and explain"},
        {"plot", "--plot p.svg --engine z3", "--engine is for synth and verify"},
        {"plot", "--plot p.svg --csv p.csv", "--csv needs a result, or --given"},
        {"plot", "--plot p.svg --snapshots 1", "--snapshots needs a result, or --given"},
        {"plot", "r.json --plot p.svg --given a=b", "not both"},
        {"demo", "--agents 2", "--agents is for synth, verify, opacity, plot and explain"},
        {"verify", "-e true --depth 3", "--depth needs `always`"},
        {"verify", "-e 'always true' --depth 3 --engine pdr", "--depth needs an engine"},
        {"verify", "-e 'always true' --relax", "--relax needs a HyperTWTL formula with a time bound"},
        {"verify", "-e true --system S", "--system needs .mcmt files"},
        {"verify", "--ctl true --literal", "--literal needs a HyperTWTL formula"},
        {"verify", "-e true --step 1", "--step needs a log with times"},
        {"verify", "-e true --width 3in", "--width needs --plot"},
        {"verify", "-e true --panels map --plot p.dot", "--panels needs a figure other than .dot"},
        {"verify", "-e true --csv a.csv --csv b.csv", "--csv may be given only once"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = run_program("%s %s %s", cases[i][0], corridor(), cases[i][1]);
        assert_contains(run.err, cases[i][2]);
        assert_int_equal(run.status, 2);
    }
}

static void every_command_keeps_its_limits(G_GNUC_UNUSED void **state) {
    g_auto(Run) quick = run_program("explain -e true --timeout 1 --timeout 9 --memory 4000");
    assert_int_equal(quick.status, 0);
    const char *never_written = scratch_path("pipe.yaml");
    assert_int_equal(mkfifo(never_written, 0600), 0);
    g_auto(Run) run =
        run_program("plot %s --plot %s --timeout 0.05", never_written, scratch_path("late.svg"));
    assert_int_equal(run.status, 3);
    assert_contains(run.err, "the time limit of 0.05 s was reached");
}

static void only_a_near_name_is_suggested(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {{"--minimize", "'--minimize'\n"}, {"--seed", "'--seed'\n"},
                                           {"--output=a", "'--output'\n"},   {"-x", "'-x'\n"},
                                           {"--time", "mean '--timeout'?"},  {"--steps=1", "mean '--step'?"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = run_program("verify %s", cases[i][0]);
        assert_contains(run.err, cases[i][1]);
    }
}

static void an_error_is_json_too(G_GNUC_UNUSED void **state) {
    g_auto(Run) placed = run_program("verify %s -e 'true &\n dok' --json", corridor());
    assert_string_equal(placed.out,
                        "{\"format\": 1, \"error\": {\"message\": \"unknown name 'dok'; did you mean "
                        "'dock'?\", \"file\": \"-e\", \"line\": 2, \"column\": 2}}\n");
    assert_contains(placed.err, "-e:2:2: error: unknown name");
    static const char *const cases[][2] = {{"--frob", "unknown option"},
                                           {"--timeout", "missing argument"},
                                           {"-e true --csv no/folder/a.csv", "cannot write"},
                                           {"-e true --csv /dev/full", "cannot write"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = run_program("synth %s --json %s", corridor(), cases[i][0]);
        assert_int_equal(run.status, 2);
        assert_contains(json_string_value(json_at(run.json, "error/message")), cases[i][1]);
        assert_contains(run.err, cases[i][1]);
    }
}

static void a_model_without_a_start_is_refused(G_GNUC_UNUSED void **state) {
    static const char *const models[][2] = {
        {"bare.map", "type octile\nheight 1\nwidth 2\nmap\n..\n"},
        {"team.yaml", "map: ..\nagents: {r: {initial: [0, 0]}}\n"},
        {"graph.yaml", "states: {a: []}\ninitial: []\n"},
        {"kripke.yaml", "states: [a]\ninit: []\nT: {a: [a]}\nap: {a: []}\n"},
        {"net.tck", "system:s\nprocess:P\nlocation:P:p{initial: : invariant: 0 > 1}\n"},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(models); i++) {
        g_auto(Run) run = run_program(
            "verify %s --%s false", scratch_file(models[i / 2][0], models[i / 2][1]), i % 2 ? "ctl" : "ltl");
        assert_int_equal(run.status, 2);
        assert_contains(run.err, "initial");
    }
}

static void an_input_is_never_overwritten(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("synth %s -e true --csv %s", corridor(), corridor());
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "is an input of this run");
    const char *map = scratch_file("named.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
    const char *model = scratch_file("names.yaml", "map_file: named.map\ninitial: [0, 0]\n");
    g_auto(Run) indirect = run_program("synth %s -e true --csv %s", model, map);
    assert_contains(indirect.err, "is an input of this run");
}

static void demo_keeps_what_the_user_changed(G_GNUC_UNUSED void **state) {
    g_auto(Run) first = run_program("demo %s", scratch_path("demo"));
    const char *edited = scratch_file("demo/formulas/initial-opacity.htwtl", "false");
    g_auto(Run) second = run_program("demo %s", scratch_path("demo"));
    assert_contains(second.out, "Wrote 0 examples");
    g_auto(Run) run = run_program("%s %s", scratch_path("demo/models/initial-opacity-holds.yaml"), edited);
    assert_int_equal(run.status, 1);
}

static void the_manual_has_every_option(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program("--help");
    g_autofree char *manual = NULL;
    assert_true(g_file_get_contents("docs/cli.md", &manual, NULL, NULL));
    g_auto(GStrv) words = g_strsplit_set(strstr(run.out, "Options:"), " =\n", -1);
    for (char **word = words; *word; word++)
        if (g_str_has_prefix(*word, "--")) assert_contains(manual, *word);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_as_text),
        cmocka_unit_test(a_plan_as_json_and_csv),
        cmocka_unit_test(a_sweep_is_a_table),
        cmocka_unit_test(the_command_chooses_the_missing_quantifier),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(each_misuse_is_named),
        cmocka_unit_test(no_option_is_ignored),
        cmocka_unit_test(every_command_keeps_its_limits),
        cmocka_unit_test(only_a_near_name_is_suggested),
        cmocka_unit_test(an_error_is_json_too),
        cmocka_unit_test(a_model_without_a_start_is_refused),
        cmocka_unit_test(an_input_is_never_overwritten),
        cmocka_unit_test(demo_keeps_what_the_user_changed),
        cmocka_unit_test(the_manual_has_every_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
