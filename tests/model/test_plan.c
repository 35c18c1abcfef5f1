#include "model/loading.h"
#include "model/plan.h"
#include <string.h>

static const char grid[] = "map: |\n  S.#\n  S..\ninitial: S\nagents: {guard: {path: [[0, 0], [1, 0]]}}";
static const char graph[] =
    "states: {a: [], b: [], 'c, \"d\"': [], e: []}\ninitial: a\n"
    "edges: [[a, b], {from: a, to: b, action: hop}, [b, 'c, \"d\"'], [b, e], [e, e], [e, a]]";

static Machine *follow(const Machine *base, const char *text, PlanEnding ending, Diagnostics *diagnostics) {
    g_autoptr(GPtrArray) plans = plans_parse(source_new("plan", text, strlen(text), diagnostics),
                                             &(PlanOptions){.trace = "real"}, diagnostics);
    if (!plans) return NULL;
    assert_int_equal(plans->len, 1);
    return plan_machine(plans->pdata[0], base, ending, diagnostics);
}

/* The moves at each of four steps, parted by " / ", along the last move of each. */
static const char *describe_run(const Machine *base, const char *text, PlanEnding ending) {
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(Machine) machine = follow(base, text, ending, &diagnostics);
    if (!machine) fail_msg("%s", diagnostics.error);
    assert_int_equal(machine->initial_count, 1);
    g_autoptr(GString) run = g_string_new(NULL);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    State state = machine->initial[0];
    for (int time = 0; time < 4; time++) {
        g_string_append_printf(run, "%s%s", time ? " / " : "", describe_moves(machine, state));
        state = moves[machine_moves(machine, state, moves) - 1].to;
        assert_true(state < machine->state_count);
    }
    return g_intern_string(run->str);
}

static void one_plan_has_many_spellings(G_GNUC_UNUSED void **state) {
    static const char *const spellings[] = {
        "0,0\n1,0\n1,1",
        "# a log\n\ns_0_0\r\n (1, 0) \n1\t1\n\n",
        "[0 0],\n1;0;\n\"1.0\",\"1.0\"\n,\n",
        "step,x,y,action\n0,0,0,E\n1,1,0,S\n2,1,1,\n",
        "\xEF\xBB\xBFsep=;\nRun of Monday;;\n\n\"Y\";\"note\";\" X "
        "(cells)\"\n0,0;\"a;\nb\";0\n0;;1,0\n;;\n1;;1\n",
        "# x y\n0 0\n1  0\n1 1\n",
        "t\tx\ty\n\t0\t0\n\t1\t0\n\t1\t1\n",
        "trace,role,step,state,x,y,action\nalibi,witness,0,s_1_0,0,1,stay\nreal,witness,0,s_0_0,0,0,right\n"
        "real,witness,1,s_0_1,1,0,down\nreal,witness,2,s_1_1,1,1,stay\nreal,example,0,s_1_0,0,1,stay\n",
        "{\"properties\": [{\"traces\": [{\"name\": \"a\", \"steps\": []}]}, {\"traces\": [{\"name\": "
        "\"real\", \"steps\": "
        "[{\"state\": \"s_0_0\", \"action\": \"right\"}, {\"x\": 1, \"y\": 0}, {\"state\": \"s_1_1\"}]}]}]}",
        "{\"traces\": [{\"name\": \"a\", \"steps\": [{\"state\": \"s_0_0\"}, {\"state\": \"s_0_1\", "
        "\"action\": \"down\"}]}]}",
    };
    g_autoptr(Model) model = load_model("m.yaml", grid);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        assert_string_equal(describe_run(machine_of(model, NULL, VARIANT_PLAIN), spellings[i], THEN_STAYS),
                            "right:s_0_1 / down:s_1_1 / stay:s_1_1 / stay:s_1_1");
}

static void a_beginning_goes_on_freely(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.yaml", grid);
    assert_string_equal(describe_run(machine_of(model, NULL, VARIANT_PLAIN), "0,1\n1,1\n2,1", THEN_GOES_ON),
                        "right:s_1_1 / right:s_1_2 / left:s_1_1 stay:s_1_2 / left:s_1_1 stay:s_1_2");
}

static void a_wait_is_no_crash(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.yaml", grid);
    for (Variant variant = VARIANT_CRASH; variant <= VARIANT_BUMP; variant++)
        assert_string_equal(describe_run(machine_of(model, NULL, variant), "0,0\n0,0", THEN_STAYS),
                            "stay:s_0_0 / stay:s_0_0 / stay:s_0_0 / stay:s_0_0");
    assert_string_equal(
        describe_run(machine_of(model, NULL, VARIANT_CRASH), "state,action\ns_0_0,up", THEN_STAYS),
        "up:s_0_0! / stay:s_0_0! / stay:s_0_0! / stay:s_0_0!");
}

static void a_graph_stays_where_it_can(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.yaml", graph);
    const Machine *base = machine_of(model, NULL, VARIANT_PLAIN);
    assert_string_equal(describe_run(base, "a", THEN_STAYS), "b:b hop:b / c, \"d\":c, \"d\" e:e / e:e / e:e");
    assert_string_equal(describe_run(base, "state,action\na,hop\nb,\n\"c, \"\"d\"\"\"", THEN_STAYS),
                        "hop:b / c, \"d\":c, \"d\" / stay:c, \"d\" / stay:c, \"d\"");
}

static void a_graph_may_name_its_states_like_cells(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.yaml", "states: {'(0, 1)': []}\ninitial: (0, 1)");
    assert_contains(describe_run(machine_of(model, NULL, VARIANT_PLAIN), "(0, 1)", THEN_STAYS),
                    "stay:(0, 1)");
}

static void steps_of_the_base_come_back(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.yaml", grid);
    const Machine *base = machine_of(model, NULL, VARIANT_PLAIN);
    Step moves[MOST_GRID_MOVES], own[MOST_GRID_MOVES];
    machine_moves(base, base->initial[1], moves);
    g_autoptr(Machine) machine = machine_following(base, moves, 1, THEN_STAYS);
    assert_int_equal(machine->state_count, 2);
    assert_int_equal(machine_moves(machine, machine->initial[0], own), 1);
    const Step step = machine_base_step(machine, own[0]);
    assert_memory_equal(&step, moves, sizeof step);
}

static void a_log_in_metres_fits_a_ros_map(G_GNUC_UNUSED void **state) {
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(Model) model =
        model_read(&(const char *){"models/formats/office.yaml"}, 1, &(ReadOptions){0}, &diagnostics);
    const Machine *base = machine_of(model, NULL, VARIANT_PLAIN);
    static const char *const logs[] = {"1,1\n1,2", "-1.74,-0.77\n-2,-0.5",
                                       "x;y\n\u22121,74;-0,77\n-1,76;-0,24",
                                       "world_x,world_y\n-2,-1\n-2,-5e-1"};
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++)
        assert_string_equal(describe_run(base, logs[i], THEN_STAYS),
                            "up:s_2_1 / stay:s_2_1 / stay:s_2_1 / stay:s_2_1");
    assert_null(follow(base, "9.5,0", THEN_STAYS, &diagnostics));
    assert_contains(diagnostics.error,
                    "step 0 of the plan, read in metres, is wrong: (9.5, 0) is off the map");
}

static void check_refused(const Machine *base, const Refusal *refusals, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_auto(Diagnostics) diagnostics = {0};
        assert_null(follow(base, refusals[i].text, THEN_STAYS, &diagnostics));
        check_refusal(diagnostics.error, "plan", &refusals[i]);
    }
}

static void the_first_wrong_step_is_named(G_GNUC_UNUSED void **state) {
    static const Refusal on_grid[] = {
        {"\n", "1:1", "the plan has no steps"},
        {"1,0\n9,9", "1:1",
         "step 0 of the plan is wrong: [1, 0] is not an initial cell; runs start at [0, 0]"},
        {"0,0\n1,0\n2,0\n9,9", "3:1", "step 2 of the plan is wrong: [2, 0] is a wall"},
        {"x,y\n0,0\n\n2,1", "4:1", "it jumps from [0, 0] to [2, 1]"},
        {"0,0\n1,1", "2:1", "'down-right', which is not among the moves"},
        {"0,0\n-1,0", "2:1", "[-1, 0] is off the map"},
        {"0,0\n0.5,0", "2:1", "[0.5, 0] is no cell"},
        {"0,0\nhome", "2:1", "'home' is no cell of the map"},
        {"world_x,world_y\n0,0", "2:1", "only a ROS map has world coordinates"},
        {"0,0,0", "1:5", "a header must name 'x' and 'y'"},
        {"x,y\n0,zero", "2:3", "expected a number in the column 'y'"},
        {"x,y,x\n0,0,0", "1:5", "stands for the same as the earlier 'x'"},
        {"step,x,y\n0,0,0\n2,1,0", "3:1", "expected step 1;"},
        {"trace,step,x,y\nreal,0,0,0\nReal,1,1,0", "3:6", "expected step 0 for trace Real"},
        {"x,y\n0,0\n#N/A,0\n1,0", "3:1", "expected a number in the column 'x'"},
        {"state,action\n,up", "2:1", "expected a name in the column 'state'"},
        {"state,action\ns_0_0,down\ns_0_1", "2:1", "'down' does not lead from s_0_0 to the next step"},
        {"state,action\ns_0_0,up", "2:1", "'up' is no action in s_0_0"},
        {"{\"verdict\": \"violated\"}", "1:1", "this result has no traces"},
        {"{\"traces\": [{\"steps\": [{}]}]}", "1:24", "expected a step with 'state'"},
        {"{\"traces\": [{\"steps\": [{\"state\": \"s_0_0\", \"x\": 0, \"y\": 1}]}]}", "1:24",
         "'s_0_0' is not at [0, 1]"},
    };
    static const Refusal on_graph[] = {
        {"b", "1:1", "'b' is not an initial state"},
        {"a\nbb", "2:1", "unknown state 'bb'; did you mean 'b'?"},
        {"a\ne", "2:1", "no edge leads from 'a' to 'e'"},
        {"x,y\n0,0", "2:1", "this model is no grid"},
    };
    g_autoptr(Model) cells = load_model("m.yaml", grid), states = load_model("m.yaml", graph);
    check_refused(machine_of(cells, NULL, VARIANT_PLAIN), on_grid, G_N_ELEMENTS(on_grid));
    check_refused(machine_of(states, NULL, VARIANT_PLAIN), on_graph, G_N_ELEMENTS(on_graph));
    check_refused(machine_of(cells, "guard", VARIANT_PLAIN),
                  &(Refusal){"0,0\n0,1", "2:1", "leaves the agent's own path"}, 1);
    check_refused(machine_of(cells, NULL, VARIANT_CRASH),
                  &(Refusal){"state,action\ns_0_0,up\ns_0_0\ns_0_1", "4:1", "it moves after a crash"}, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_plan_has_many_spellings),
        cmocka_unit_test(a_beginning_goes_on_freely),
        cmocka_unit_test(a_wait_is_no_crash),
        cmocka_unit_test(a_graph_stays_where_it_can),
        cmocka_unit_test(a_graph_may_name_its_states_like_cells),
        cmocka_unit_test(steps_of_the_base_come_back),
        cmocka_unit_test(a_log_in_metres_fits_a_ros_map),
        cmocka_unit_test(the_first_wrong_step_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
