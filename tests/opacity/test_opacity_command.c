/* The command `opacity` as a user runs it: its tables, files, cameras, limits and errors. */
#include "hypertwtl.h"
#include "support/support.h"
#include <string.h>
#include <sys/stat.h>

#define MAP "models/opacity-notions.yaml"
#define LOGS "models/opacity-notions-logs"
#define VAULT "opacity " MAP " --secret vault "

static char *contents_of(const char *path) {
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void the_logs_separate_the_notions(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_program(VAULT LOGS " --json");
    assert_int_equal(run.status, 1);
    assert_json_described(run.json, "schema/opacity.schema.json");
    assert_json(&run, "tables/0/plan", "\"" LOGS "/fast.log\"");
    assert_json(&run, "tables/0/notions/current-state", "{\"verdict\":\"holds\",\"checked\":\"answer\"}");
    assert_json(&run, "tables/0/notions/K-step",
                "{\"verdict\":\"violated\",\"checked\":\"answer\",\"greatest_k\":1,\"step\":6,\"observed\":"
                "\"camera = "
                "east\",\"revealed\":4}");
    assert_json(&run, "tables/1/notions/initial-state/step", "2");
    assert_json(&run, "tables/2/notions/K-step/greatest_k", "\"every\"");
    assert_json(&run, "tables/2/notions/strong/step", "7");
    assert_json(&run, "tables/3/notions/K-step/greatest_k", "\"none\"");
    assert_json(&run, "tables/4/verdict", "\"holds\"");
}

/* That no run ever leaks is not decided again. */
static void the_answer_says_what_is_checked(G_GNUC_UNUSED void **state) {
    g_auto(Run) site =
        run_program("opacity " MAP " --secret dock --notion initial,strong --observer x --json");
    assert_json(&site, "tables/0/checked", "\"answer\"");
    assert_json(&site, "tables/0/notions/strong/checked", "\"answer\"");
    assert_json(&site, "tables/0/notions/initial-state/checked", "\"nothing\"");
    g_auto(Run) text = run_program("opacity " MAP " --secret dock --observer x");
    assert_contains(text.out,
                    "Checked apart from the engine: 4 of the 5 verdicts, and among them every leak.");
    g_auto(Run) opaque = run_program("opacity " MAP " --secret dock --notion initial");
    assert_contains(opaque.out, "Checked apart from the engine: nothing.");
}

static void a_secret_leaves_room_for_the_once_of_strong_opacity(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) secret = g_string_new("vault");
    for (int x = 0; x < 29; x++) g_string_append_printf(secret, " | once(x = %d)", x);
    g_auto(Run) most = run_program("opacity " MAP " --secret '%s'", secret->str);
    assert_int_equal(most.status, 1);
    g_auto(Run) more = run_program("opacity " MAP " --secret '%s | once(dock)'", secret->str);
    assert_contains(more.err, "than the limit of 29");
}

static void the_status_is_of_the_chosen_notions(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *arguments;
        int status;
    } cases[] = {{LOGS "/slow.log", 0},
                 {LOGS "/slow.log " LOGS "/pause.log", 1},
                 {"'" LOGS "/{slow,pause}.log' --notion infinite,Initial-State", 0},
                 {LOGS "/fast.log --notion k-step", 1},
                 {LOGS "/fast.log --notion k -K1", 0},
                 {LOGS "/fast.log --notion current --notion K-step --look-back 2", 1},
                 {LOGS "/fast.log --no-clock", 0},
                 {LOGS "/fast.log --observer 'changes(camera)'", 0},
                 {LOGS "/slow.log --observer 'camera & y'", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = run_program(VAULT "%s", cases[i].arguments);
        if (run.status != cases[i].status) fail_msg("%s:\n%s%s", cases[i].arguments, run.out, run.err);
    }
}

static void observers_pool_unless_they_are_named(G_GNUC_UNUSED void **state) {
    const char *model =
        scratch_file("two.yaml", "map: |\n  S.\n  .V\ninitial: S\nobserve: {row: y, col-umn: x}\n");
    g_auto(Run) pooled = run_program("opacity %s --secret V --notion current", model);
    assert_int_equal(pooled.status, 1);
    assert_contains(pooled.out, "row = 1, col-umn = 1");
    assert_contains(pooled.out, "pool what they see");
    g_auto(Run) apart =
        run_program("opacity %s --secret V --notion current --observer row --observer col-umn", model);
    assert_int_equal(apart.status, 0);
    assert_contains(apart.out, "Holds: of 2 observers, 2 opaque");
}

/* As two symbols the first would be unequal, and the secret opaque for being never true. */
static void a_name_in_quotes_can_be_compared(G_GNUC_UNUSED void **state) {
    const char *model = scratch_file(
        "quoted.yaml",
        "map: S.V\ninitial: S\nobserve: {rear-cam: {east: [2, 0]}, cam: {east: [2, 0]}, col-umn: x}\n");
    static const char *const tests[] = {"\"rear-cam\" = \"east\"", "\"east\" = \"rear-cam\"",
                                        "\"cam\" = \"east\"",      "\"col-umn\" > 1",
                                        "2 = \"col-umn\"",         "\"col-umn\" + 1 = 3"};
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
        g_auto(Run) run =
            run_program("opacity %s --secret '%s' --observer '%s' --json", model, tests[i], tests[i]);
        assert_json(&run, "tables/0/notions/current-state/step", "2");
        g_auto(Run) fact =
            run_program("synth %s -e 'exists a. [knows(x_a, %s)]^[0,3]' --json", model, tests[i]);
        assert_json(&fact, "done", "2");
    }
    g_auto(Run) plain = run_program("synth %s -e 'let E = \"east\"; [\"rear-cam\" = E]^[0,3]' --json", model);
    assert_json(&plain, "done", "2");
    g_auto(Run) prefixed = run_program("synth %s -e 'exists a. %s'", model, tests[0]);
    assert_contains(prefixed.err, "needs a trace, as in \"rear-cam\"[a]");
    g_auto(Run) constants = run_program("synth %s -e 'let M = \"cam\"; exists a. M = \"cam\"'", model);
    assert_int_equal(constants.status, 0);
}

/* The near door is passed soon and gives the vault away three steps late; the far one, after one. */
static void the_greatest_k_is_not_that_of_the_first_leak(G_GNUC_UNUSED void **state) {
    const char *model =
        scratch_file("doors.yaml", "states:\n"
                                   "  {s: {cam: 0}, v: {p: true, cam: 0}, a: {cam: 0}, b: {cam: 0},\n"
                                   "   near: {cam: 1}, c: {cam: 2}, d: {cam: 0}, e: {cam: 0},\n"
                                   "   f: {cam: 0}, w: {p: true, cam: 0}, g: {cam: 0}, far: {cam: 3}}\n"
                                   "initial: [s, v]\n"
                                   "edges: [[s, s], [v, a], [a, b], [b, near], [s, c], [c, d], [d, e],\n"
                                   "  [e, f], [f, f], [f, w], [w, g], [g, far]]\n");
    g_auto(Run) run = run_program("opacity %s --secret p --observer cam --json", model);
    assert_json(&run, "tables/0/notions/infinite-step/step", "3");
    assert_json(&run, "tables/0/notions/infinite-step/revealed", "0");
    assert_json(&run, "tables/0/notions/K-step/greatest_k", "1");
    assert_json(&run, "tables/0/notions/K-step/observed", "\"cam = 3\"");
    assert_json(&run, "tables/0/notions/K-step/trace", "\"leak2\"");
}

static void a_leaking_run_can_be_given_back(G_GNUC_UNUSED void **state) {
    const char *csv = scratch_path("leak.csv"), *figure = scratch_path("leak.svg");
    g_auto(Run) site = run_program(VAULT "--json --csv %s --plot %s", csv, figure);
    assert_int_equal(site.status, 1);
    assert_json(&site, "traces/0/name", "\"leak1\"");
    assert_true(g_file_test(figure, G_FILE_TEST_IS_REGULAR));
    g_auto(Run) again = run_program(VAULT "%s %s --json", csv, scratch_file("leak.json", site.out));
    assert_json(&again, "tables/0/notions/current-state/step", "1");
    assert_json(&again, "tables/1/notions/current-state/step", "1");
    g_auto(Run) two = run_program(VAULT "--observer camera --observer y --notion current --csv %s", csv);
    g_auto(Run) both = run_program(VAULT "%s --json", csv);
    assert_contains(json_string_value(json_at(both.json, "tables/1/plan")), "trace leak2");
}

static void the_csv_has_a_row_for_each_notion(G_GNUC_UNUSED void **state) {
    const char *csv = scratch_path("table.csv");
    g_auto(Run) run = run_program(
        VAULT LOGS "/fast.log --notion current,k,strong -K 2 --observer 'camera&x>8' --csv %s", csv);
    g_autofree char *text = contents_of(csv);
    assert_string_equal(
        text, "plan,observer,notion,verdict,step,observed,revealed,k,greatest_k\n" LOGS
              "/fast.log,camera & x > 8,current-state,holds,,,,,\n" LOGS
              "/fast.log,camera & x > 8,K-step,violated,6,\"camera = east, (x > 8) = false\",4,2,1\n" LOGS
              "/fast.log,camera & x > 8,strong,violated,6,\"camera = east, (x > 8) = false\",,,\n");
}

/* Only the secret state has the action b, and the log does not say which was taken. */
static void unnamed_actions_are_all_tried(G_GNUC_UNUSED void **state) {
    const char *model =
        scratch_file("actions.yaml", "states: {v: [p], o: [], end: []}\ninitial: [v, o]\nedges:\n"
                                     "  - {from: v, to: end, action: a}\n"
                                     "  - {from: v, to: end, action: b}\n"
                                     "  - {from: o, to: end, action: a}\n");
    g_auto(Run) open = run_program("opacity %s --secret p --observer action %s", model,
                                   scratch_file("open.log", "v\nend\n"));
    assert_int_equal(open.status, 1);
    assert_contains(open.out, "action = b");
    assert_contains(open.out, "It counts as leaking if any run that follows it leaks.");
    g_auto(Run) named = run_program("opacity %s --secret p --observer action %s", model,
                                    scratch_file("named.csv", "state,action\nv,a\nend,stay\n"));
    assert_int_equal(named.status, 0);
    assert_null(strstr(named.out, "The plan"));
}

static void agents_and_times_are_read(G_GNUC_UNUSED void **state) {
    const char *model = scratch_file("agents.yaml", "map: ....\nobserve: {cam: {door: [3, 0]}}\nagents:\n"
                                                    "  ada: {initial: [0, 0], regions: {goal: [2, 0]}}\n"
                                                    "  bob: {initial: [3, 0], regions: {goal: [0, 0]}}\n");
    const char *log = scratch_file("timed.csv", "time,x,y\n0,0,0\n0.5,1,0\n1,2,0\n1.5,3,0\n");
    g_auto(Run) ada = run_program("opacity %s --secret goal --agent ada %s --step 0.5 --json", model, log);
    assert_json(&ada, "tables/0/notions/infinite-step/revealed", "2");
    g_auto(Run) bob = run_program("opacity %s --secret goal --agent bob --notion current", model);
    assert_int_equal(bob.status, 0);
    g_auto(Run) nobody = run_program("opacity %s --secret goal", model);
    assert_contains(nobody.err, "as in --agent ada");
}

static void a_secret_that_is_never_true_is_noted(G_GNUC_UNUSED void **state) {
    g_auto(Run) plan = run_program("opacity " MAP " --secret lobby " LOGS "/inside.log");
    assert_contains(plan.out, "The secret is never true on this plan.");
    g_auto(Run) site = run_program("opacity " MAP " --secret 'x > 20'");
    assert_contains(site.out, "The secret is never true on any run.");
}

static void cameras_have_their_edge_cases(G_GNUC_UNUSED void **state) {
    g_auto(Run) usual = run_program(VAULT LOGS "/fast.log --cameras --notion strong --json");
    assert_json_described(usual.json, "schema/opacity.schema.json");
    assert_json(&usual, "cameras/0/expose", "{\"zones\":[\"east\"],\"least\":true,\"lower_bound\":1}");
    assert_json(&usual, "cameras/0/switch_off/lower_bound", "1");
    g_auto(Run) kept = run_program(VAULT LOGS "/slow.log --cameras");
    assert_int_equal(kept.status, 0);
    assert_contains(kept.out, "The secret is kept even with every zone on.");
    const char *belt = scratch_file("belt.yaml", "map: S.V.\ninitial: S\nmoves: [right]\n"
                                                 "observe: {a: {z: [1, 0]}, b: {z: [3, 0]}}\n");
    g_auto(Run) exposed = run_program("opacity %s --secret 'x > 0 | S' --cameras --json", belt);
    assert_json(&exposed, "cameras/0/zones", "[\"a.z\",\"b.z\"]");
    assert_json(&exposed, "cameras/0/expose/zones", "[]");
    assert_json(&exposed, "cameras/0/switch_off", "{\"impossible\":true}");
}

static void mistakes_point_at_the_users_text(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"", "opacity needs --secret FACT"},
        {"--secret 'lobby | valt'", "--secret:1:9: error: unknown name 'valt'; did you mean 'vault'?"},
        {"--secret 'vault) | !knows(y, vault'", "--secret:1:6: error: expected an operator"},
        {"--secret 'vault, ever'", "--secret:1:6: error: expected an operator"},
        {"--secret 'exists a. vault_a'", "--secret:1:1: error: expected a formula with no"},
        {"--secret 'H^2 vault'", "--secret:1:"},
        {"--secret vault --observer 'y & camra'", "--observer:1:5: error: unknown name 'camra'"},
        {"--secret vault --observer 'y, true) & knows(y'", "--observer:1:2: error: expected an operator"},
        {"--secret vault --observer 3", "--observer:1:1: error: an observer sees values of the model"},
        {"--secret vault --agent 'bump(rover)'", "--agent:1:6: error: unknown agent 'rover'"},
        {"--secret vault --notion currant", "unknown notion 'currant'"},
        {"--secret vault --notion ''", "unknown notion ''"},
        {"--secret vault --notion strong -K 2", "--look-back (-K) needs the notion K-step"},
        {"--secret vault -K 2000000", "larger than the limit"},
        {"--secret vault --step 1", "--step needs a log with times"},
        {"--secret vault -e true", "--formula (-e) is for synth, verify and explain"},
        {"--secret vault --cameras --observer y", "--cameras needs an observer with zones, and 'y' has none"},
        {"--secret vault --cameras --notion k", "needs --look-back K"},
        {"--secret vault --cameras -K 1 --no-clock", "K then counts changes"},
        {"--secret vault models/careful.log", "models/careful.log:"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = run_program("opacity " MAP " %s --json", cases[i][0]);
        assert_contains(run.err, cases[i][1]);
        assert_int_equal(run.status, 2);
        assert_non_null(json_at(run.json, "error/message"));
    }
    g_auto(Run) symbolic = run_program("opacity models/battery.mcmt --secret true");
    assert_contains(symbolic.err, "opacity needs a finite model");
    g_auto(Run) graph = run_program("opacity models/formats/courier.yaml --secret parcel");
    assert_contains(graph.err, "as in --observer");
    g_auto(Run) verify = run_program("verify " MAP " -e true --secret vault");
    assert_contains(verify.err, "--secret is for opacity");
}

/* Reading a pipe that nobody writes to stands for any code that does not poll the budget. */
static void a_limit_gives_an_unknown_answer(G_GNUC_UNUSED void **state) {
    const char *endless = scratch_path("endless.log"), *old = scratch_file("old.csv", "old");
    mkfifo(endless, 0600);
    g_auto(Run) run = run_program(VAULT "%s --timeout 0.01 --json --csv %s", endless, old);
    assert_int_equal(run.status, 3);
    assert_json(&run, "reason", "\"the time limit of 0.01 s was reached\"");
    assert_json(&run, "tables", "[]");
    g_autofree char *text = contents_of(old);
    assert_string_equal(text, "old");
}

static void a_network_has_secrets_too(G_GNUC_UNUSED void **state) {
    const char *model = scratch_file("door.tck", "system:s\nevent:go\nprocess:robot\nprocess:door\n"
                                                 "location:robot:out{initial:}\nlocation:robot:in\n"
                                                 "location:door:shut{initial:}\nedge:robot:out:in:go\n"
                                                 "edge:robot:out:out:go\n");
    g_auto(Run) run = run_program(
        "opacity %s --secret 'robot = \"in\"' --observer door --observer robot --notion current --json",
        model);
    assert_json(&run, "tables/0/verdict", "\"holds\"");
    assert_json(&run, "tables/1/notions/current-state/observed", "\"robot = in\"");
}

static void the_library_gives_the_same(G_GNUC_UNUSED void **state) {
    const HypertwtlRequest request = {.command = HYPERTWTL_OPACITY,
                                      .models = (const char *[]){MAP, NULL},
                                      .plans = (const char *[]){LOGS, NULL},
                                      .secret = "vault",
                                      .cameras = true};
    HypertwtlJob *job = hypertwtl_new(&request);
    assert_null(hypertwtl_text(job));
    assert_int_equal(hypertwtl_solve(job), HYPERTWTL_VIOLATED);
    assert_int_equal(hypertwtl_solve(job), HYPERTWTL_VIOLATED);
    g_auto(Run) run = run_program(VAULT LOGS " --cameras");
    assert_string_equal(hypertwtl_text(job), run.out);
    assert_true(hypertwtl_write_plot(job, scratch_path("library.svg")));
    hypertwtl_free(job);

    job = hypertwtl_new(&request);
    hypertwtl_cancel(job);
    assert_int_equal(hypertwtl_solve(job), HYPERTWTL_UNKNOWN);
    assert_contains(hypertwtl_text(job), "Fewest zones that expose the secret: unknown; at least 0.");
    assert_null(strstr(hypertwtl_json(job), "\"least\": true"));
    hypertwtl_free(job);
}

static void every_run_of_a_result_is_judged_unless_one_is_named(G_GNUC_UNUSED void **state) {
    const char *model = scratch_file(
        "two.yaml", "size: [3, 1]\nregions: {vault: [2, 0]}\nobserve: {cam: {safe: vault}}\n"
                    "agents: {r1: {initial: [0, 0]}, r2: {initial: [1, 0]}}\ninitial: [[0, 0], [1, 0]]");
    const char *csv = scratch_path("two.csv");
    g_auto(Run) made = run_program(
        "synth %s -e 'exists run in r1, b in r2. [vault_b]^[0,3] & H^2 !vault_run' --json --csv %s", model,
        csv);
    const char *const files[] = {csv, scratch_file("two.json", made.out)};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_auto(Run) all = run_program("opacity %s --secret vault %s --json", model, files[i]);
        assert_int_equal(all.status, 1);
        assert_json(&all, "tables/0/verdict", "\"holds\"");
        assert_contains(json_string_value(json_at(all.json, "tables/1/plan")), "trace b");
        g_auto(Run) one = run_program("opacity %s --secret vault %s --run run", model, files[i]);
        assert_int_equal(one.status, 0);
        assert_contains(one.out, "the file has other traces too");
        g_auto(Run) none = run_program("opacity %s --secret vault %s --run c", model, files[i]);
        assert_contains(none.err, "no run here is named 'c'; the first is trace run");
    }
    g_auto(Run) of_agent = run_program("opacity %s --secret vault %s --agent r2", model, files[1]);
    assert_int_equal(of_agent.status, 1);
    g_auto(Run) no_plan = run_program("opacity %s --secret vault --run b", model);
    assert_int_equal(no_plan.status, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_logs_separate_the_notions),
                                       cmocka_unit_test(the_answer_says_what_is_checked),
                                       cmocka_unit_test(a_secret_leaves_room_for_the_once_of_strong_opacity),
                                       cmocka_unit_test(the_status_is_of_the_chosen_notions),
                                       cmocka_unit_test(observers_pool_unless_they_are_named),
                                       cmocka_unit_test(a_name_in_quotes_can_be_compared),
                                       cmocka_unit_test(the_greatest_k_is_not_that_of_the_first_leak),
                                       cmocka_unit_test(a_leaking_run_can_be_given_back),
                                       cmocka_unit_test(the_csv_has_a_row_for_each_notion),
                                       cmocka_unit_test(unnamed_actions_are_all_tried),
                                       cmocka_unit_test(agents_and_times_are_read),
                                       cmocka_unit_test(a_secret_that_is_never_true_is_noted),
                                       cmocka_unit_test(cameras_have_their_edge_cases),
                                       cmocka_unit_test(mistakes_point_at_the_users_text),
                                       cmocka_unit_test(a_limit_gives_an_unknown_answer),
                                       cmocka_unit_test(a_network_has_secrets_too),
                                       cmocka_unit_test(the_library_gives_the_same),
                                       cmocka_unit_test(every_run_of_a_result_is_judged_unless_one_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
