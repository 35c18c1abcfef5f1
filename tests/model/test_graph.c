#include "model/loading.h"

static const char *value_in(const Machine *machine, const char *variable, const char *state) {
    return describe_value(machine, variable, state_named(machine, state));
}

static void states_have_values_and_edges(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.yaml", "states:\n"
                                                  "  on: {out: -3, mode: no, safe: True}\n"
                                                  "  y: {mode: \"3\", late: true, out: 4}\n"
                                                  "initial: [y, y]\n"
                                                  "edges: [[y, on], {from: y, to: y, action: wait}]");
    const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
    assert_int_equal(machine->initial_count, 1);
    assert_string_equal(moves_from(machine, "y"), "on:on wait:y");
    assert_string_equal(moves_from(machine, "on"), "stay:on");
    assert_string_equal(value_in(machine, "out", "on"), "-3");
    assert_string_equal(value_in(machine, "mode", "on"), "no");
    assert_string_equal(value_in(machine, "mode", "y"), "3");
    assert_string_equal(value_in(machine, "safe", "on"), "1");
    assert_string_equal(value_in(machine, "safe", "y"), "0");
    assert_string_equal(value_in(machine, "initial", "y"), "1");
}

static void a_long_edge_passes_through_states(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model =
        load_model("m.yaml", "states: {a: {p: true, n: 7}, b: {p: true, n: 8}}\ninitial: a\n"
                             "edges:\n"
                             "  - {from: a, to: b, duration: 3}\n"
                             "  - {from: a, to: b, duration: 2, action: run}");
    const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
    assert_string_equal(moves_from(machine, "a"), "b:a->b:1 run:a->b:1#4");
    assert_string_equal(moves_from(machine, "a->b:1"), "b:a->b:2");
    assert_string_equal(moves_from(machine, "a->b:2"), "b:b");
    assert_string_equal(value_in(machine, "p", "a->b:2"), "0");
    assert_string_equal(value_in(machine, "initial", "a->b:1"), "0");
    assert_string_equal(value_in(machine, "n", "a->b:2"), "7");
}

static void pytwtl_may_wait_in_transit(G_GNUC_UNUSED void **state) {
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(Model) model =
        model_read(&(const char *){"models/formats/courier.yaml"}, 1, &(ReadOptions){0}, &diagnostics);
    const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
    assert_string_equal(moves_from(machine, "depot"), "shop:depot->shop:1 house:depot->house:1");
    assert_string_equal(moves_from(machine, "depot->shop:1"), "stay:depot->shop:1 shop:shop");
    assert_string_equal(value_in(machine, "parcel", "shop"), "1");
    assert_string_equal(value_in(machine, "parcel", "shop->house:1"), "0");
}

#define KRIPKE                                                                                               \
    "{\"states\":[\"a\",\"b\"],\"init\":[\"a\"],\n\t\"T\":{\"a\":[\"b\"],\"b\":[]},\"ap\":{\"b\":[\"p\"]},"  \
    "\"x\":null,"

static void ddctl_brings_its_formula(G_GNUC_UNUSED void **state) {
    static const char *const files[] = {KRIPKE "\"ctlf\":\"p & p\"}", KRIPKE "\"ctlf\":\"p \\u0026 p\"}"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_auto(Diagnostics) diagnostics = {0};
        const char *path = scratch_file("k.json", files[i]);
        g_autoptr(Model) model = model_read(&path, 1, &(ReadOptions){0}, &diagnostics);
        assert_contains(diagnostics.warnings->str,
                        "k.json:2:17: warning: 'b' has no successor, so it repeats");
        assert_int_equal(model->ctl.length, 5);
        assert_memory_equal(model->ctl.source->text + model->ctl.offset, "p & p", 5);
        assert_string_equal(value_in(machine_of(model, NULL, VARIANT_PLAIN), "p", "b"), "1");
    }
}

static void json_may_escape_any_character(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model =
        load_model("m.json", "{\"states\": {\"\\ud83d\\uDE9A\": []}, \"initial\": \"\U0001F69A\"}");
    assert_string_equal(describe_value(machine_of(model, NULL, VARIANT_PLAIN), "pos", 0), "\U0001F69A");
}

#define STATES "states: {a: [], b: []}\ninitial: a\n"
#define SYSTEM "!Ts\ninit: [a]\ngraph:\n  nodes: {a: {}}\n"

static void graph_mistakes(G_GNUC_UNUSED void **state) {
    static const Refusal refusals[] = {
        {"states: {a: []}", "1:1", "the key 'initial' is missing"},
        {"states: {a: []}\ninitial:", "2:1", "'initial' has no value"},
        {"states: {a: []}\ninitial: []", "2:10", "there is no initial state"},
        {"states: [a]\ninitial: a", "1:9", "expected states and their values"},
        {"states: {idle: []}\ninitial: idel", "2:10", "unknown state 'idel'; did you mean 'idle'?"},
        {"states: {a: p}\ninitial: a", "1:13", "expected propositions"},
        {"states: {a: {n: 1.5}}\ninitial: a", "1:17", "an integer"},
        {"states: {a: {n: 1}, b: {}}\ninitial: a", "1:21", "this state has no 'n'"},
        {"states: {a: {n: 1}, b: [n]}\ninitial: a", "1:25",
         "'n' is true or false here, but an integer in an earlier"},
        {STATES "edges: {a: b}", "3:8", "expected a list of edges"},
        {STATES "edges: [[a, b, a]]", "3:9", "expected an edge"},
        {STATES "edges: [{from: a}]", "3:9", "the key 'to' is missing"},
        {STATES "edges: [{from: a, to: b, duration: 0}]", "3:36", "a duration from 1 to 1000000"},
        {STATES "edges:\n- {from: a, to: b, duration: 9}\n- {from: a, to: b, duration: 1000000}", "5:30",
         "limit of 1000000"},
        {SYSTEM, "4:3", "the key 'edges' is missing"},
        {SYSTEM "  edges: [a]", "5:11", "expected an edge"},
        {SYSTEM "  edges: [[a, a, {weight: 2}]]", "5:18", "the key 'duration' is missing"},
        {"{states: [a, a], init: [a], T: {}, ap: {}}", "1:14", "the state 'a' is repeated"},
        {"{states: [a], init: [a], T: {}, ap: {}}", "1:11", "the state 'a' has no entry in 'T'"},
        {"{states: [a], init: [a], T: {a: a}, ap: {}}", "1:33", "expected a list of successors"},
        {"{states: [a], init: [a], T: {a: [a]}, ap: {b: []}}", "1:44", "unknown state 'b'"},
        {"{states: [a], init: [a], T: {a: [a]}}", "1:1", "the key 'ap' is missing"},
    };
    assert_models_refused("m.yaml", refusals);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_have_values_and_edges),  cmocka_unit_test(a_long_edge_passes_through_states),
        cmocka_unit_test(pytwtl_may_wait_in_transit),    cmocka_unit_test(ddctl_brings_its_formula),
        cmocka_unit_test(json_may_escape_any_character), cmocka_unit_test(graph_mistakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
