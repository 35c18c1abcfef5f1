#include "model/loading.h"
#include "model/plan.h"
#include <string.h>

#define SITE "map: |\n  SKD\n  C.#\ninitial: S\n"
#define BATTERY "variables: {fuel: {range: [0, 3], initial: 3}}\n"

static const char turning[] = SITE "moves: turning";
static const char keyed[] = SITE "variables: {key: {initial: false}, fuel: {range: [0, 3], initial: 3}}\n"
                                 "actions: {take: K}\nrequire: D -> key\n"
                                 "rules: [{when: action = \"take\", set: {key: true}},\n"
                                 "        {when: action != \"stay\", set: {fuel: fuel - 1}}]";

/* For each step, the actions of all runs, each with the value that the variable has before it. */
static const char *describe_runs(const Machine *machine, const char *variable, int length) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) here = g_array_new(false, false, sizeof(State));
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    g_array_append_vals(here, machine->initial, (guint)machine->initial_count);
    for (guint time = 0, first = 0; time < (guint)length; time++) {
        g_string_append(text, time ? " /" : "");
        for (const guint end = here->len; first < end; first++) {
            const State state = g_array_index(here, State, first);
            for (size_t i = 0, count = machine_moves(machine, state, moves); i < count; i++) {
                g_string_append_printf(text, " %s:%s", describe_value(machine, variable, state),
                                       symbol_name(moves[i].action));
                guint known = end;
                while (known < here->len && g_array_index(here, State, known) != moves[i].to) known++;
                if (known == here->len) g_array_append_val(here, moves[i].to);
            }
        }
    }
    return g_intern_string(text->str + 1);
}

/* The runs of the plan, or the error. */
static const char *follow(const char *yaml, const char *text, const char *variable, int length) {
    g_autoptr(Model) model = load_model("m.yaml", yaml);
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(GPtrArray) plans = plans_parse(source_new("plan", text, strlen(text), &diagnostics),
                                             &(PlanOptions){.trace = "real", .model = model}, &diagnostics);
    g_autoptr(Machine) machine = plans ? plan_machine(plans->pdata[0], machine_of(model, NULL, VARIANT_PLAIN),
                                                      THEN_STAYS, &diagnostics)
                                       : NULL;
    return machine ? describe_runs(machine, variable, length) : g_intern_string(diagnostics.error);
}

static void a_turning_plan_has_many_spellings(G_GNUC_UNUSED void **state) {
    static const char *const spellings[] = {
        "0,0\n1,0\n1,0\n1,1",
        "x,y,Heading\n0,0,RIGHT\n1,0,\n1,0,down\n1,1,down",
        "x,y,yaw\n0,0,0.1\n1,0,-0.7\n1,0,-0.8\n1,1,4.7",
        "x;y;theta (deg)\n0;0;359\n1;0;720\n1;0;-90,5\n1;1;270",
        "x,y,qz,qw\n0,0,0,1\n1,0,0,-1\n1,0,-0.707,0.707\n1,1,0,0",
        "t,stamp,x,y,yaw,heading\n0,5,0,0,0.79,right\n1,7,1,0,0,\n2,8,1,0,,down\n3,9,1,1,-1.5,down",
        "step,action,heading\n0,forward,right\n1,turn-right,\n2,forward,",
        "{traces: [{steps: [{x: 0, y: 0, values: {heading: right}},{x: 1,y: 0},{x: 1,y: 0},{x: 1,y: 1}]}]}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        assert_string_equal(follow(turning, spellings[i], "heading", 5),
                            "right:forward / right:turn-right / down:forward / down:stay / down:stay");
}

static void a_yaw_is_the_worlds(G_GNUC_UNUSED void **state) {
    assert_string_equal(follow(turning, "x,y,yaw_angle_deg\n0,0,90", "heading", 1), "up:stay");
    assert_string_equal(follow(turning, "x,y,robot_yaw\n0,0,3.1", "heading", 1), "left:stay");
    scratch_file(
        "ros.yaml",
        "{image: map.pgm, resolution: 1, origin: [0, 0, 1.5708], free_thresh: 0.2, occupied_thresh: 0.6}");
    scratch_file("map.pgm", "P2 1 1 1  1");
    assert_string_equal(
        follow("map_file: ros.yaml\ninitial: [0, 0]\nmoves: turning", "0 -0.5 0.5 0 0 0 1 0", "heading", 1),
        "up:stay");
}

static void cells_stand_for_every_run_that_fits(G_GNUC_UNUSED void **state) {
    assert_string_equal(follow(keyed, "0,0\n1,0\n1,0", "key", 3), "0:right / 0:stay 0:take / 0:stay 1:stay");
    assert_string_equal(follow(keyed, "0,0\n1,0\n1,0\n2,0", "key", 3), "0:right / 0:take / 1:right");
    assert_string_equal(follow(keyed, "x,y,key\n0,0,0\n1,0,no\n1,0,False", "key", 2), "0:right / 0:stay");
    assert_string_equal(follow(keyed, "Right\r\ntake\r\n", "fuel", 3), "3:right / 2:take / 1:stay");
    assert_string_equal(follow(SITE "moves: turning\nblocked: crash\nvariables: {heading: {initial: up}}",
                               "0,0\n0,0", "crashed", 1),
                        "0:turn-left 0:turn-right 0:stay");
}

static void a_robot_stays_though_that_drains_it(G_GNUC_UNUSED void **state) {
    assert_string_equal(follow(SITE BATTERY "rules: [{set: {fuel: fuel - 1}}]", "0,0\n1,0", "fuel", 5),
                        "3:right / 2:stay / 1:stay / 0:stay / 0:stay");
}

static void a_refusal_names_the_rule(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *model;
        Refusal refusal;
    } rows[] = {
        {keyed, {"0,0\n1,0\n2,0", "3:1", "would be false"}},
        {keyed, {"0,0\n1,0\n0,0\n1,0\n0,0", "5:1", "would be -1, which is out of its range"}},
        {keyed, {"take", "1:1", "'take' is blocked at [0, 0]: 'take' cannot be taken there"}},
        {keyed, {"right\njump", "2:1", "'jump' is no action in s_0_1"}},
        {keyed, {"x,y,fuel\n0,0,3\n1,0,3", "3:1", "'fuel' is 3 here, but the model makes it 2"}},
        {keyed, {"x,y,key\n0,0,true", "2:1", "'key' is true here, but the model starts with false"}},
        {keyed, {"x,y,fuel\n0,0,12.6", "2:5", "no value of 'fuel'; if the column means something else"}},
        {keyed, {"px,py,action\n0,0,right", "1:1", "cannot use this column"}},
        {turning, {"0,0\n1,0\n1,1", "3:1", "it goes down from [1, 0] while it faces right"}},
        {turning, {"0,0\n1,1", "2:1", "'down-right', which is not among the moves"}},
        {turning, {"x,y,heading\n0,0,90", "2:5", "head the column 'yaw (rad)' or 'yaw (deg)'"}},
        {turning, {"x,y,yaw\n0,0,90", "2:5", "more than a turn in radians"}},
        {turning,
         {"x,y,yaw,heading\n0,0,0,left", "2:5",
          "by this yaw the robot faces right, but by another column left"}},
        {turning, {"x,y,yaw,qz,qw\n0,0,0,1,0", "2:7", "by this quaternion the robot faces left"}},
        {turning, {"x,y,yaw,theta\n0,0,0,3", "1:9", "stands for the same as the earlier 'yaw'"}},
        {keyed, {"x,y,fuel,fuel\n0,0,3,1", "1:10", "stands for the same as the earlier 'fuel'"}},
        {keyed, {"x,y,Fuel,fuel\n0,0,1,3", "1:10", "stands for the same as the earlier 'Fuel'"}},
        {keyed, {"x,y,action,action\n0,0,stay,right", "1:12", "stands for the same as the earlier 'action'"}},
        {keyed, {"t,x,y,t\n0,0,0,1", "1:7", "stands for the same as the earlier 't'"}},
        {turning, {"x,y,heading (deg)\n0,0,90", "2:5", "head the column 'yaw (rad)' or 'yaw (deg)'"}},
        {turning, {"x,y,heading_deg\n0,0,90", "2:5", "head the column 'yaw (rad)' or 'yaw (deg)'"}},
        {keyed, {"x,y,fuel (%)\n0,0,2", "2:1", "'fuel' is 2 here"}},
        {keyed, {"x,y,robotFuel_pct\n0,0,2", "2:1", "'fuel' is 2 here"}},
        {turning, {"x,y,yaw (grad)\n0,0,90", "1:5", "unknown unit of angle"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        check_refusal(follow(rows[i].model, rows[i].refusal.text, "x", 1), "plan", &rows[i].refusal);
}

static const char *describe_guard(const char *yaml, const char *variable, int length) {
    g_autoptr(Model) model = load_model("m.yaml", yaml);
    return describe_runs(machine_of(model, "guard", VARIANT_PLAIN), variable, length);
}

static void a_path_carries_its_values_from_round_to_round(G_GNUC_UNUSED void **state) {
    assert_string_equal(
        describe_guard(SITE "variables: {odd: {initial: false}}\nrules: [{when: K, set: {odd: '!odd'}}]\n"
                            "agents: {guard: {path: [[0, 0], [1, 0]], loop: true}}",
                       "odd", 5),
        "0:right / 0:left / 1:right / 1:left / 0:right");
    assert_string_equal(
        describe_guard(SITE
                       "moves: turning\nagents: {guard: {path: [[0, 0], [1, 0], [1, 0], [1, 0], [1, 1]]}}",
                       "heading", 5),
        "right:forward / right:stay / right:turn-right / down:forward / down:stay");
    static const Refusal refusals[] = {
        {SITE BATTERY
         "rules: [{set: {fuel: fuel - 1}}]\nagents: {guard: {path: [[0, 0], [1, 0]], loop: true}}",
         "7:33", "the path cannot loop: 'left' is blocked at [1, 0]: "},
        {SITE "moves: turning\nagents: {guard: {path: [[0, 0], [1, 0], [1, 1]]}}", "6:41",
         "while it faces right"},
    };
    assert_models_refused("m.yaml", refusals);
}

static void a_variable_may_be_named_as_another_column_is(G_GNUC_UNUSED void **state) {
    static const char model[] =
        SITE "variables: {state: {values: [idle, busy]}, step: {range: [0, 3], initial: 3}}";
    assert_string_equal(follow(model, "x,y,state\n0,0,busy", "state", 1), "busy:stay");
    assert_string_equal(follow(model, "state,values.state\ns_0_0,busy", "state", 1), "busy:stay");
    assert_string_equal(
        follow(model, "trace,role,step,state,x,y,action,state,step\na,witness,0,s_0_0,0,0,stay,busy,3",
               "state", 1),
        "busy:stay");
    assert_contains(follow(model, "step,x,y,values.step\n0,0,0,2", "state", 1), "'step' is 2 here");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turning_plan_has_many_spellings),
        cmocka_unit_test(a_yaw_is_the_worlds),
        cmocka_unit_test(cells_stand_for_every_run_that_fits),
        cmocka_unit_test(a_robot_stays_though_that_drains_it),
        cmocka_unit_test(a_refusal_names_the_rule),
        cmocka_unit_test(a_path_carries_its_values_from_round_to_round),
        cmocka_unit_test(a_variable_may_be_named_as_another_column_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
