#include "model/loading.h"
#include "model/warnings.h"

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

static void pytwtl_may_wait_anywhere(G_GNUC_UNUSED void **state) {
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(Model) model =
        model_read(&(const char *){"models/formats/courier.yaml"}, 1, &(ReadOptions){0}, &diagnostics);
    const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
    assert_string_equal(moves_from(machine, "depot"), "shop:depot->shop:1 house:depot->house:1 stay:depot");
    assert_string_equal(moves_from(machine, "depot->shop:1"), "stay:depot->shop:1 shop:shop");
    assert_string_equal(value_in(machine, "parcel", "shop"), "1");
    assert_string_equal(value_in(machine, "parcel", "shop->house:1"), "0");
}

static void assert_moves_of_a(const char *flags, const char *edges, const char *expected) {
    g_autofree char *text =
        g_strdup_printf("!Ts\n%s\ninit: [a]\ngraph: {nodes: {a: {}, b: {}}, edges: [%s]}", flags, edges);
    g_autoptr(Model) model = load_model("m.yaml", text);
    assert_string_equal(moves_from(machine_of(model, NULL, VARIANT_PLAIN), "a"), expected);
}

static void a_weight_is_a_duration(G_GNUC_UNUSED void **state) {
    assert_moves_of_a("", "[a, b, {weight: 2.0, control: go}]", "b:a->b:1 stay:a");
    assert_moves_of_a("", "[a, b, {weight: 2, duration: 1}], [a, a, {weight: 1}]", "b:b a:a stay:a");
}

static void only_a_multigraph_has_parallel_edges(G_GNUC_UNUSED void **state) {
    const char *twice = "[a, b, {weight: 1}], [b, a, {weight: 2}], [a, b]";
    assert_moves_of_a("multi: true", twice, "b:b b:b stay:a");
    assert_moves_of_a("multi: false", twice, "b:b stay:a");
    assert_moves_of_a("multi: false\ndirected: false", twice, "b:a->b:1 stay:a");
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

static void assert_json_name(const char *written, const char *meant) {
    g_autofree char *text =
        g_strdup_printf("{\"states\": {\"%s\": []}, \"initial\": \"%s\"}", written, written);
    g_autoptr(Model) model = load_model("m.json", text);
    assert_string_equal(describe_value(machine_of(model, NULL, VARIANT_PLAIN), "pos", 0), meant);
}

static void json_may_escape_any_character(G_GNUC_UNUSED void **state) {
    static const char *const names[][2] = {
        {"\\ud83d\\uDE9A", "\U0001F69A"},
        {"\\\\ud83d\\\\ude9a", "\\ud83d\\ude9a"},
        {"\\ud83d \\ude9a", "\\ud83d \\ude9a"},
        {"\\/\\\"\\b\\f\\n\\r\\t\\u00e9", "/\"\b\f\n\r\té"},
        {"a \xC2\x85 b \u2028 c\x7F\uFFFF", "a \xC2\x85 b \u2028 c\x7F\uFFFF"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) assert_json_name(names[i][0], names[i][1]);
    g_autofree char *long_name = g_strnfill(2000, 'x');
    assert_json_name(long_name, long_name);
}

static void json_may_be_laid_out_in_any_way(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model =
        load_model("m.json", "\t\r\n\t{\"states\"\n:\n{\"a\"\t:{\"n\":-3,\"p\":true,\"s\":\"true\"}}\n\t,"
                             "\"initial\"\n:[\"a\"],\"step\":25E-2,\"edges\":null}\n\t\n");
    const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
    assert_string_equal(value_in(machine, "n", "a"), "-3");
    assert_string_equal(value_in(machine, "p", "a"), "1");
    assert_string_equal(value_in(machine, "s", "a"), "true");
    assert_true(model->step_seconds == 0.25);
}

static void json_mistakes(G_GNUC_UNUSED void **state) {
    g_autofree char *deep = g_strnfill(1001, '[');
    const Refusal refusals[] = {
        {"{\"states\"\n:{\"é\\ud83d\\ude9a\": []}, \"initial\": \"b\"}", "2:36", "unknown state 'b'"},
        {"{\"states\"\n:{},\n\"a\": [1 2]}", "3:9", "expected ',' or ']'"},
        {"{\"states\"\n:{},\n\"a\": \"\\x\"}", "3:7", "expected an escape"},
        {"{\"states\"\n:{},\n\"a\": \"b", "3:8", "expected a closing"},
        {"{\"states\"\n:{}}}", "2:5", "expected the end of the file"},
        {"{\"a\": 1, \"a\": 2}", "1:10", "the key 'a' is repeated"},
        {"{\"a\": \"\\u0000\"}", "1:7", "NUL"},
        {deep, "1:1001", "limit of 1000"},
    };
    assert_models_refused("m.json", refusals);
}

static void assert_pair_warned(const char *usual, const char *odd, bool warned) {
    g_autofree char *text = g_strdup_printf("states:\n  a: [%s]\n  b: [%s]\ninitial: a", usual, odd);
    g_autofree char *warning = g_strdup_printf(
        "3:7 '%s' is spelt almost like '%s' on line 2, but is another proposition\n", odd, usual);
    assert_warnings("m.yaml", text, warned ? warning : "");
}

#define DAGNER "'dagner' is spelt almost like 'danger' on line 1, but is another proposition\n"

static void a_slip_in_a_proposition_is_warned_of(G_GNUC_UNUSED void **state) {
    static const char *const pairs[][2] = {
        {"danger", "dagner"},    {"danger", "adnger"},    {"danger", "dangre"},  {"danger", "dangr"},
        {"danger", "dange"},     {"danger", "dangerr"},   {"danger", "danjer"},  {"danger", "Danger"},
        {"goal", "gaol"},        {"at_dock", "at_dok"},   {"pick_up", "pickup"}, {"pick_up", "pick-up"},
        {"room_12", "rooom_12"}, {"doorOpen", "doorOpne"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) assert_pair_warned(pairs[i][0], pairs[i][1], true);
    assert_warnings("m.yaml", "{states: {a: [dagner], b: {danger: true}, c: {danger: false}}, initial: a}",
                    "1:15 " DAGNER);
    assert_warnings("m.yaml",
                    "{graph: {nodes: {a: {prop: [danger]},\n b: {prop: {dagner}}}, edges: []}, init: a}",
                    "2:13 " DAGNER);
    assert_warnings("m.json",
                    "{ap: {b: [danger],\n a: [dagner]}, states: [a, b], init: [a], T: {a: [a], b: [b]}}",
                    "2:6 " DAGNER);
}

static void a_family_of_propositions_is_no_slip(G_GNUC_UNUSED void **state) {
    static const char *const pairs[][2] = {{"p1", "p2"},
                                           {"a", "b"},
                                           {"a", "A"},
                                           {"room_a", "room_b"},
                                           {"roomA", "roomB"},
                                           {"rooma", "roomb"},
                                           {"room12", "room21"},
                                           {"gather", "gather1"},
                                           {"locked", "unlocked"},
                                           {"locked", "blocked"},
                                           {"locked", "docked"},
                                           {"zone_ne", "zone_nw"},
                                           {"link_ab", "link_ba"},
                                           {"pick", "pack"},
                                           {"read", "ready"},
                                           {"r1upload", "r2upload"},
                                           {"robotAdone", "robotBdone"},
                                           {"xmin", "ymin"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) assert_pair_warned(pairs[i][0], pairs[i][1], false);
    assert_warnings("m.yaml",
                    "{states: {a: [packed], b: {picked: true, packed: false}, c: [picked]}, initial: a}", "");
}

static void a_slip_is_found_among_many(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) text = g_string_new("{initial: a, states: {a: [danger");
    for (int i = 0; i < 100000; i++)
        g_string_append_printf(text, ", cell_%c_%c_%c_%c", 'a' + i % 26, 'a' + i / 26 % 26,
                               'a' + i / 676 % 26, 'a' + i / 17576);
    assert_warnings("m.yaml", g_string_append(text, "],\n b: [dagner]}}")->str, "2:6 " DAGNER);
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
        {SYSTEM "  edges: [[a, a, {time: 2}]]", "5:18", "neither 'duration' nor 'weight'"},
        {SYSTEM "  edges: [[a, a, {weight: 1.5}]]", "5:27", "in whole steps"},
        {"{states: [a, a], init: [a], T: {}, ap: {}}", "1:14", "the state 'a' is repeated"},
        {"{states: [a], init: [a], T: {}, ap: {}}", "1:11", "the state 'a' has no entry in 'T'"},
        {"{states: [a], init: [a], T: {a: a}, ap: {}}", "1:33", "expected a list of successors"},
        {"{states: [a], init: [a], T: {a: [a]}, ap: {b: []}}", "1:44", "unknown state 'b'"},
        {"{states: [a], init: [a], T: {a: [a]}}", "1:1", "the key 'ap' is missing"},
    };
    assert_models_refused("m.yaml", refusals);
}

#define TOWNS "states: {a: [home], b: }\ninitial: a\nedges:\n"

static void an_edge_is_charged_on_its_first_step(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model =
        load_model("m.yaml", TOWNS "- {from: a, to: b, costs: {toll: 7}, duration: 2}\n"
                                   "- {from: a, to: b, costs: {fuel: 1, toll: 2}, duration: 2}\n"
                                   "- {from: a, to: b, costs: {toll: 3}}\n"
                                   "- {from: a, to: a, costs: {toll: 4}, action: b}\n- [a, a]");
    const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
    const VariableId toll = FIRST_COST_VARIABLE;
    Step steps[5];
    assert_int_equal(machine_moves(machine, 0, steps), 5);
    static const Value tolls[] = {7, 2, 3, 4, 0};
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(machine_value(machine, toll, steps[i]), tolls[i]);
        assert_int_equal(machine_value(machine, toll + 1, steps[i]), i == 1);
    }
    machine_moves(machine, steps[0].to, steps);
    assert_int_equal(machine_value(machine, toll, steps[0]), 0);
    assert_int_equal(signature_variable(machine->signature, toll)->range->most, 7);
}

static void mistakes_in_costs(G_GNUC_UNUSED void **state) {
    static const Refusal refusals[] = {
        {TOWNS "- [a, b]\n- {from: a, to: b, costs: {toll: 1}}", "5:3", "give each its own 'action'"},
        {TOWNS "- {from: a, to: b, costs: {toll: 1}}\n- [a, b]", "5:3", "at another cost"},
        {TOWNS "- {from: a, to: b, costs: {E: 1}}\n- {from: b, to: a, costs: {e: 1}}", "5:28",
         "'e' differs from 'E' on line 4 only in letter case"},
        {TOWNS "- {from: a, to: b, costs: 3}", "4:27", "as {energy: 3}"},
        {TOWNS "- {from: a, to: b, costs: {toll: -1}}", "4:34", "from 0 to 1000000"},
        {TOWNS "- {from: a, to: b, costs: {toll: 0.5}}", "4:34", "a whole number"},
        {TOWNS "- {from: a, to: b, costs: {home: 1}}", "4:28", "the states have 'home'"},
    };
    assert_models_refused("m.yaml", refusals);
}

static void a_slip_in_a_cost_is_warned_of(G_GNUC_UNUSED void **state) {
    assert_warnings("m.yaml",
                    TOWNS "- {from: a, to: b, costs: {enrgy: 9}}\n- {from: b, to: a, costs: {energy: 1}}\n- "
                          "{from: a, to: a, costs: {energy: 1}}",
                    "4:28 'enrgy' is spelt almost like 'energy' on line 5, but is another cost\n");
    assert_warnings("m.yaml", TOWNS "- {from: a, to: b, costs: {enrgy: 9, energy: 1}}", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_have_values_and_edges),
        cmocka_unit_test(a_long_edge_passes_through_states),
        cmocka_unit_test(pytwtl_may_wait_anywhere),
        cmocka_unit_test(ddctl_brings_its_formula),
        cmocka_unit_test(json_may_escape_any_character),
        cmocka_unit_test(graph_mistakes),
        cmocka_unit_test(an_edge_is_charged_on_its_first_step),
        cmocka_unit_test(mistakes_in_costs),
        cmocka_unit_test(a_weight_is_a_duration),
        cmocka_unit_test(only_a_multigraph_has_parallel_edges),
        cmocka_unit_test(json_may_be_laid_out_in_any_way),
        cmocka_unit_test(json_mistakes),
        cmocka_unit_test(a_slip_in_a_proposition_is_warned_of),
        cmocka_unit_test(a_family_of_propositions_is_no_slip),
        cmocka_unit_test(a_slip_is_found_among_many),
        cmocka_unit_test(a_slip_in_a_cost_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
