#include "model/grid_model.h"
#include "model/loading.h"

#define GRID "map: |\n  SCD\n  ..K\ninitial: S\nlegend: {C: charger, D: door, K: front-shelf}\n"
#define KEYED GRID "variables: {key: {initial: no}, fuel: {range: [0, 4]}, lamp: {values: [on, off]}}\n"

static const Robot *robot_of(const Model *model, int agent) {
    const GridModel *grid = (const GridModel *)model;
    return agent == NO_AGENT ? &grid->whole.robot : &((const GridAgent *)grid->agents->pdata[agent])->robot;
}

static VariableId id_of(const Model *model, const char *name) {
    VariableId id;
    assert_true(signature_find(model->vocabulary.signature, name, &id));
    return id;
}

static const Variable *variable_named(const Model *model, const char *name) {
    return signature_variable(model->vocabulary.signature, id_of(model, name));
}

static bool has(const Model *model, int agent, const char *name) {
    return model->vocabulary.defines(model->vocabulary.context, (Range){.agent = agent}, id_of(model, name));
}

static void assert_symbols(const Model *model, const char *name, const char *expected) {
    const Variable *variable = variable_named(model, name);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < variable->symbol_count; i++)
        g_string_append_printf(text, i ? " %s" : "%s", symbol_name(variable->symbols[i]));
    assert_string_equal(text->str, expected);
}

static void every_key_is_read(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model =
        load_model("m.yaml", KEYED
                   "moves: turning\nactions: {take: front-shelf, beep: true}\n"
                   "rules:\n- {when: effort > 1, set: {fuel: fuel - effort, lamp: off}}\n"
                   "- set: {key: yes, lamp: '\"on\"'}\nrequire: door -> key\n"
                   "costs: {effort: [{add: 1}, {when: '!key', add: 4}], toll: {when: effort = 5, add: 2}}\n"
                   "observe: {compass: heading, lamp: lamp}");
    const Robot *robot = robot_of(model, NO_AGENT);
    assert_int_equal(robot->variable_count, 4);
    assert_ptr_equal(robot->heading, &robot->variables[3]);
    assert_int_equal(robot->variables[0].initial_count, 1);
    assert_int_equal(robot->variables[0].initial[0], false);
    assert_null(robot->variables[1].initial);
    assert_symbols(model, "action", "forward turn-left turn-right stay take beep");
    assert_symbols(model, "compass", "up right down left");
    assert_int_equal(robot->actions[0].where->variable, id_of(model, "front-shelf"));
    assert_true(expr_is_bool(robot->actions[1].where, true));
    assert_int_equal(robot->update_count, 4);
    assert_int_equal(robot->updates[0].value->op, EXPR_SUB);
    assert_int_equal(robot->updates[1].variable, 2);
    assert_int_equal(robot->updates[1].value->value, symbol_intern("off"));
    assert_true(expr_is_bool(robot->updates[2].value, true));
    assert_int_equal(robot->updates[3].value->value, symbol_intern("on"));
    assert_int_equal(robot->require->op, EXPR_OR);
    assert_int_equal(robot->costs[1].id, FIRST_COST_VARIABLE + 1);
    assert_int_equal(variable_named(model, "effort")->range->least, 1);
    assert_int_equal(variable_named(model, "effort")->range->most, 5);
    static const char *const shown[] = {"compass", "key", "fuel", "lamp", "heading", "effort", "toll"};
    assert_int_equal(model->shown_count, G_N_ELEMENTS(shown));
    for (size_t i = 0; i < model->shown_count; i++) assert_string_equal(model->shown[i].name, shown[i]);
}

static void a_key_of_an_agent_replaces_the_whole(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model =
        load_model("m.yaml", KEYED
                   "rules: [{set: {fuel: fuel - 1}}]\nagents:\n  plain:\n"
                   "  big: {variables: {fuel: {range: [2, 9]}, lamp: {values: [dim, on]}}, moves: turning}\n"
                   "  idle: {variables: {}, rules: [], costs: {toll: {add: 1}}}");
    assert_int_equal(robot_of(model, 0)->variable_count, 3);
    assert_int_equal(robot_of(model, 1)->variables[0].range.least, 2);
    assert_int_equal(robot_of(model, 1)->updates[0].variable, 0);
    assert_int_equal(robot_of(model, 2)->update_count, 0);
    assert_int_equal(variable_named(model, "fuel")->range->least, 0);
    assert_int_equal(variable_named(model, "fuel")->range->most, 9);
    assert_symbols(model, "lamp", "on off dim");
    assert_true(has(model, 0, "key") && has(model, 1, "heading") && has(model, 2, "toll"));
    assert_false(has(model, 1, "key") || has(model, 0, "heading") || has(model, NO_AGENT, "toll"));
}

static void rules_may_rest_on_the_names_of_agents(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model =
        load_model("m.yaml", GRID "rules: [{when: home, set: {fuel: 1}}]\n"
                                  "agents: {a: {variables: {fuel: {range: [0, 4]}}, regions: {home: S}}}");
    assert_int_equal(robot_of(model, 0)->update_count, 1);
    assert_false(model->vocabulary.has_runs(model->vocabulary.context, WHOLE_MODEL));
}

#define ON_ROS "map_file: ros.yaml\ncell_size: 2\ninitial: [0, 0]\n"

static void an_image_costs_the_greatest_darkness_of_a_cell(G_GNUC_UNUSED void **state) {
    scratch_file(
        "ros.yaml",
        "{image: map.pgm, resolution: 1, origin: [0, 0, 0], free_thresh: 0.2, occupied_thresh: 0.6}");
    scratch_file("map.pgm", "P2 5 5 1  1 1 1 1 1  1 1 1 1 1  1 1 1 1 1  1 1 1 1 1  1 1 1 1 1");
    scratch_file(
        "risk.pgm",
        "P2 5 5 255  0 0 0 0 0  255 255 255 128 0  255 255 200 255 0  255 255 254 255 0  255 0 255 250 0");
    g_autoptr(Model) model = load_model("m.yaml", ON_ROS "costs: {risk: [{image: risk.pgm}, {add: 1}]}");
    const uint8_t *by_cell = robot_of(model, NO_AGENT)->costs->parts->by_cell;
    assert_int_equal(by_cell[grid_cell(model->grid, 0, 1)], 0);
    assert_int_equal(by_cell[grid_cell(model->grid, 1, 1)], 50);
    assert_int_equal(by_cell[grid_cell(model->grid, 0, 0)], 100);
    assert_int_equal(by_cell[grid_cell(model->grid, 1, 0)], 2);
    assert_int_equal(variable_named(model, "risk")->range->most, 101);
    scratch_file("small.pgm", "P2 2 2 1  1 1 1 1");
    static const Refusal refusals[] = {
        {ON_ROS "costs: {risk: {image: small.pgm}}", "4:23", "has 2 by 2 pixels, and the map's has 5 by 5"},
        {ON_ROS "costs: {risk: {add: 1, image: risk.pgm}}", "4:24", "only one of"},
        {GRID "costs: {risk: {image: risk.pgm}}", "6:23", "needs a ROS map"},
    };
    assert_models_refused("m.yaml", refusals);
}

#define FACING "variables: {heading: {initial: right}}\n"

static void mistakes_in_variables(G_GNUC_UNUSED void **state) {
    static const Refusal refusals[] = {
        {GRID "variables: [key]", "6:12", "expected names and their variables"},
        {GRID "variables: {key: false}", "6:18", "expected a variable, as"},
        {GRID "variables: {n: {range: [3, 2]}}", "6:24", "this range is empty"},
        {GRID "variables: {n: {range: 3}}", "6:24", "expected two numbers"},
        {GRID "variables: {n: {range: [0, 2], initial: [1, 3]}}", "6:45", "in its range, from 0 to 2"},
        {GRID "variables: {n: {range: [0, 2], initial: []}}", "6:41", "'initial' has no value"},
        {GRID "variables: {n: {initial: }}", "6:17", "'initial' has no value"},
        {GRID "variables: {n: {range: }}", "6:17", "'range' has no value"},
        {GRID "require:", "6:1", "'require' has no value"},
        {GRID "agents: {a: {require: }}", "6:14", "'require' has no value"},
        {GRID "agents: {a: {rules: }}", "6:14", "'rules' has no value"},
        {GRID FACING "moves: Turning", "7:8", "did you mean 'turning'?"},
        {GRID FACING "moves: [turning]", "7:9", "write 'moves: turning', with no list"},
        {GRID FACING "moves: [stay, turn-left]", "7:15", "cannot be listed; write 'moves: turning'"},
        {GRID FACING "agents: {a: {moves: turnig}}", "7:21", "did you mean 'turning'?"},
        {GRID FACING, "6:32", "does not have 'moves: turning'"},
        {GRID "variables: {n: {initial: 40}}", "6:26", "neither 'range' nor 'values'"},
        {GRID "variables: {n: {range: [0, 1], values: [a]}}", "6:32", "only one of"},
        {GRID "variables: {n: {values: []}}", "6:25", "one value at least"},
        {GRID "variables: {n: {values: [a, a]}}", "6:29", "'a' is repeated"},
        {GRID "variables: {n: {values: [1, 2]}}", "6:26", "give numbers as 'range"},
        {GRID "variables: {n: {values: [true, false]}}", "6:26", "is a Boolean"},
        {GRID "variables: {n: {values: [box], initial: bax}}", "6:41",
         "value of n 'bax'; did you mean 'box'?"},
        {GRID "variables: {x: }", "6:13", "every grid has 'x'"},
        {GRID "variables: {True: }", "6:13", "is a value"},
        {GRID "variables: {door: }", "5:25", "'door' is both a region and a variable"},
        {GRID "costs: {door: {add: 1}}", "5:25", "'door' is both a region and a cost"},
        {GRID "variables: {S: }", "1:6", "'S' is both a region and a variable"},
        {GRID "variables: {n: }\ncosts: {n: {add: 1}}", "7:9", "both a variable and a cost"},
        {KEYED "observe: {key: x}", "7:11", "'key' is both an observer and a variable"},
        {KEYED "observe: {cam: door}", "7:16", "expected x, y, a variable"},
        {KEYED "agents: {a: {variables: {key: {range: [0, 1]}}}}", "7:26", "of another type elsewhere"},
        {GRID "moves: turning\nvariables: {heading: {range: [0, 3]}}", "7:23", "give only 'initial'"},
        {GRID "variables: {n: {range: [0, 999999]}, m: {range: [0, 999999]}}", "6:1", "the limit is 2^36"},
        {GRID "variables: {n: {range: [0, 99999999]}}", "6:1", "give the variables 'initial'"},
    };
    assert_models_refused("m.yaml", refusals);
}

static void mistakes_in_expressions(G_GNUC_UNUSED void **state) {
    static const Refusal refusals[] = {
        {KEYED "require: door -> keys", "7:18", "unknown name 'keys'; did you mean 'key'?"},
        {KEYED "require: \"lamp = \\\"on\\\" & keys\"", "7:27", "unknown name 'keys'"},
        {KEYED "require: |\n  door |\n  keys", "9:3", "unknown name 'keys'"},
        {KEYED "require: fuel", "7:10", "this is a number"},
        {KEYED "require: lamp = on", "7:17", "needs quotes"},
        {KEYED "require: key_a", "7:10", "unknown name 'key_a'"},
        {KEYED "require: H^2 key", "7:10", "reads one step"},
        {KEYED "require: once(key)", "7:10", "reads one step"},
        {KEYED "require: key | action = \"up\"", "7:16", "'action' belongs to a move"},
        {KEYED "require: toll = 1\ncosts: {toll: {add: 1}}", "7:10", "'toll' belongs to a move"},
        {KEYED "require: !key", "7:10", "YAML takes a leading '!' for a tag"},
        {KEYED "require: ! key", "7:10", "for a tag"},
        {KEYED "require: !!key", "7:10", "for a tag"},
        {KEYED "require: !key & door", "7:10", "for a tag"},
        {KEYED "require: !(key | door)", "7:10", "for a tag"},
        {KEYED "rules: [{when: !key, set: {key: true}}]", "7:16", "for a tag"},
        {KEYED "rules: [{set: {key: !key}}]", "7:21", "for a tag"},
        {KEYED "rules:\n- when:\n  set: {key: true}", "8:8", "expected an expression"},
        {KEYED "rules: {set: {key: true}}", "7:8", "a list of rules"},
        {KEYED "rules: [{when: key}]", "7:9", "'set' is missing"},
        {KEYED "rules: [{set: {fuels: 1}}]", "7:16", "did you mean 'fuel'?"},
        {KEYED "rules: [{set: {door: true}}]", "7:16", "sets only 'variables'"},
        {KEYED "rules: [{set: {fuel: key}}]", "7:22", "'fuel' is a number"},
        {KEYED "rules: [{set: {key: fuel}}]", "7:21", "this is a number"},
        {KEYED "rules: [{set: {lamp: offf}}]", "7:22", "did you mean 'off'?"},
        {KEYED "rules: [{set: {lamp: key}}]", "7:22", "unknown value of lamp 'key'"},
        {KEYED "actions:\n  take:", "8:8", "expected an expression"},
        {KEYED "actions: {stay: key}", "7:11", "'stay' is a move"},
        {KEYED "moves: turning\nactions: {go: action = \"up\"}", "8:24", "unknown value of action 'up'"},
        {KEYED "costs: {a: {when: b = 1, add: 1}, b: {add: 1}}", "7:19", "only the costs before it"},
        {KEYED "costs: {a: [{add: -1}]}", "7:19", "from 0 to 1000000"},
        {KEYED "costs: {a: [{add: 1}, {add: 1000000}]}", "7:9", "add up to more than the limit"},
        {KEYED "require: key", "7:10", "no initial state meets 'require'"},
        {KEYED "require: S\nagents: {a: {initial: [0, 1]}}", "7:10",
         "no initial state of the agent 'a' meets"},
        {KEYED "require: key\nagents: {a: {variables: {}}}", "7:10", "the agent 'a' has no 'key'"},
    };
    assert_models_refused("m.yaml", refusals);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_is_read),
        cmocka_unit_test(a_key_of_an_agent_replaces_the_whole),
        cmocka_unit_test(rules_may_rest_on_the_names_of_agents),
        cmocka_unit_test(an_image_costs_the_greatest_darkness_of_a_cell),
        cmocka_unit_test(mistakes_in_variables),
        cmocka_unit_test(mistakes_in_expressions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
