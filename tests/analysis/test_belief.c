/* The beliefs of a result: against brute force, and as the reports give them. */
#include "analysis/belief.h"
#include "model/joint_step.h"
#include "model/read/read.h"
#include "support/support.h"
#include <string.h>

/* Both rooms have a door that looks the same, but only the vault's leads to the gate. */
#define WINGS                                                                                                \
    "map: |\n  .V...\n  S####\n  .O...\nlegend: {S: start, V: vault, O: office}\n"                           \
    "regions: {door: [[2, 0], [2, 2]], gate: [4, 0]}\ninitial: start\nobserve: {cam: {door: door, gate: "    \
    "gate}}\n"
#define TO_GATE "0,1\n0,0\n1,0\n2,0\n3,0\n4,0\n"

enum { CASES = 150, SIDE = 5, LENGTH = 14 };

static Model *random_model(GRand *random) {
    g_autoptr(GString) text = g_string_new("blocked: crash\ninitial: [[0, 0], [4, 4]]\nmap: |\n");
    if (g_rand_boolean(random)) g_string_erase(text, 0, strlen("blocked: crash\n"));
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        const bool is_wall = cell % (SIDE + 1) != 0 && g_rand_int_range(random, 0, 5) == 0;
        g_string_append_printf(text, "%s%c%s", cell % SIDE ? "" : "  ", is_wall ? '#' : '.',
                               cell % SIDE == SIDE - 1 ? "\n" : "");
    }
    const char *path = scratch_file("random.yaml", text->str);
    g_auto(Diagnostics) diagnostics = {0};
    Model *model = model_read(&path, 1, &(ReadOptions){0}, &diagnostics);
    if (!model) fail_msg("%s", diagnostics.error);
    return model;
}

static void add_random_run(GRand *random, const Problem *problem, Result *result) {
    Trace *trace = result_add_trace(result, problem, 0, ROLE_WITNESS, LENGTH);
    g_autofree Step *moves = g_new(Step, trace->machine->most_moves);
    State state = trace->machine->initial[g_rand_int_range(random, 0, 2)];
    for (size_t step = 0; step < LENGTH; step++) {
        const size_t count = machine_moves(trace->machine, state, moves);
        trace->steps[step] = moves[g_rand_int_range(random, 0, (int)count)];
        state = trace->steps[step].to;
    }
}

static Value value_at(const Trace *trace, const Expr *value, Time step) {
    return machine_evaluate(trace->machine, value, trace->steps[step]);
}

/* For an observer with a clock. */
static void check_counts(const Trace *trace, const Expr *seen, const uint32_t *counts) {
    const Machine *machine = trace->machine;
    g_autofree bool *reached = g_new0(bool, machine->state_count);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    for (size_t i = 0; i < machine->initial_count; i++) reached[machine->initial[i]] = true;
    for (Time step = 0; step < LENGTH; step++) {
        bool *next = g_new0(bool, machine->state_count);
        uint32_t count = 0;
        for (State state = 0; state < machine->state_count; state++) {
            const size_t move_count = reached[state] ? machine_moves(machine, state, moves) : 0;
            if (!move_count || machine_evaluate(machine, seen, moves[0]) != value_at(trace, seen, step))
                continue;
            count++;
            for (size_t i = 0; i < move_count; i++) next[moves[i].to] = true;
        }
        assert_int_equal(counts[step], count);
        g_free(reached);
        reached = next;
    }
}

/* What is known is true: at the step revealed and, without a clock, throughout the stretch that it starts. */
static void check_revealed(const Trace *trace, const Knowledge *knowledge, const BeliefHistory *belief) {
    const Expr *seen = knowledge->view[0];
    const Time first = belief->revealed;
    assert_in_range(first, 0, belief->learns);
    assert_true(value_at(trace, knowledge->fact, first));
    if (!knowledge->is_clockless) return;
    assert_true(first == 0 || value_at(trace, seen, first - 1) != value_at(trace, seen, first));
    for (Time step = first; step < LENGTH && value_at(trace, seen, step) == value_at(trace, seen, first);
         step++)
        assert_true(value_at(trace, knowledge->fact, step));
}

static size_t check_formula(GRand *random, const Model *model, const char *formula) {
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(Budget) budget = budget_new(0, 0);
    g_autoptr(Source) source = source_new("formula", formula, strlen(formula), &diagnostics);
    g_autoptr(Spec) spec = spec_parse(source, &model->vocabulary, &(SpecOptions){0}, &diagnostics);
    const Machine *machine = model_machine(model, WHOLE_MODEL, budget);
    const Problem problem = {.model = model, .spec = spec, .machines = &machine, .budget = budget};
    g_autoptr(Result) result = result_new();
    g_autoptr(ObserverCache) observers = observer_cache_new(budget);
    for (int run = 0; run < 3; run++) add_random_run(random, &problem, result);
    add_beliefs(&problem, observers, result);
    assert_int_equal(result->beliefs->len, 3);
    size_t leaks = 0;
    for (size_t i = 0; i < 3; i++) {
        const BeliefHistory *belief = result_belief(result, i);
        const Trace *trace = result_trace(result, i);
        if (!spec->knowledge->is_clockless) check_counts(trace, spec->knowledge->view[0], belief->possible);
        if (belief_leaks(belief)) check_revealed(trace, spec->knowledge, belief);
        leaks += belief_leaks(belief) && belief->revealed < belief->learns;
    }
    budget_stop(budget, STOP_TIME);
    add_beliefs(&problem, observers, result);
    assert_int_equal(result->beliefs->len, 3);
    return leaks;
}

static void counts_and_revealed_steps_agree_with_brute_force(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    size_t late = 0, late_without_clock = 0;
    for (int i = 0; i < CASES; i++) {
        g_autoptr(Model) model = random_model(random);
        late += check_formula(random, model, "!knows(x = 1, x = 0, 3)");
        late_without_clock += check_formula(
            random, model,
            "!knows(changes(x - y), x + y < 3 & x + y > 0 | x + y > 5 & x + y < 8 & x > y, ever)");
    }
    assert_true(late > 0);
    assert_true(late_without_clock > 0);
}

static Run on_wings(const char *formula, const char *options) {
    return run_program("%s -e '%s' %s", scratch_file("wings.yaml", WINGS), formula, options);
}

static Run on_given_plan(const char *formula, const char *options) {
    g_autofree char *all = g_strdup_printf("--given a=%s %s", scratch_file("plan.log", TO_GATE), options);
    return on_wings(formula, all);
}

static void a_counterexample_says_which_step_it_reveals(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = on_wings("forall a. always !knows(cam_a, vault, ever)", "--json");
    assert_int_equal(run.status, 1);
    assert_json(
        &run, "beliefs",
        "[{\"trace\":\"a\",\"trace_index\":0,\"view\":[\"cam\"],\"fact\":\"vault\",\"look_back\":\"ever\","
        "\"secret\":true,\"learns\":5,\"observed\":\"cam = gate\",\"revealed\":2,\"known\":[5],"
        "\"possible\":[1,3,5,2,4,1]}]");
}

static void a_given_plan_that_holds_has_its_belief(G_GNUC_UNUSED void **state) {
    static const char *const formulas[] = {"exists a. H^5 !knows(cam_a, vault, 2)",
                                           "forall a. H^5 !knows(cam_a, vault, 2)",
                                           "forall a, b. H^5 (!knows(cam_a, vault, 2) & !crashed_b)",
                                           "forall a. always !knows(cam_a, vault, 2)"};
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
        g_auto(Run) run = on_given_plan(formulas[i], "--json");
        assert_int_equal(run.status, 0);
        assert_json(&run, "beliefs/0/possible", "[1,3,5,2,4,1]");
        assert_json(&run, "beliefs/0/known", "[]");
        assert_json(&run, "beliefs/0/learns", NULL);
    }
}

static void only_what_the_formula_wants_unknown_is_a_secret(G_GNUC_UNUSED void **state) {
    g_auto(Run) run =
        on_wings("exists a, b. [knows(cam_a, once(vault))]^[0,9] before knows(cam_b, once(vault))", "--json");
    assert_json(&run, "beliefs/0/trace", "\"a\"");
    assert_json(&run, "beliefs/0/secret", "false");
    assert_json(&run, "beliefs/0/learns", "5");
    assert_json(&run, "beliefs/1/trace", "\"b\"");
    assert_json(&run, "beliefs/1/secret", "true");
    g_auto(Run) one = on_wings("exists a, b. [gate_a]^[0,9] while !knows(cam_b, vault)", "--json");
    assert_json(&one, "beliefs/0/trace_index", "1");
    assert_json(&one, "beliefs/1", NULL);
}

/* More look-backs than the observers that are kept, and each twice. */
static void each_swept_value_has_its_own_belief(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = on_given_plan("let J = 0; let K = 0; exists a. H^5 (!knows(cam_a, vault, K) | x_a > J)",
                                    "-D J=0..1 -D K=0..9 --json");
    json_t *results = json_at(run.json, "properties");
    assert_int_equal(json_array_size(results), 20);
    for (size_t i = 0; i < 20; i++) {
        json_t *belief = json_at(json_array_get(results, i), "beliefs/0");
        assert_int_equal(json_array_size(json_at(belief, "known")),
                         json_integer_value(json_at(belief, "look_back")) >= 3);
    }
}

static void the_text_has_a_line_and_a_column(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = on_given_plan("forall a. H^5 (!knows(cam_a, vault) & !knows(cam_a, vault, 3))", "");
    assert_contains(run.out,
                    "Leak on a: knows(cam, vault, 3) is first true at step 5, and reveals step 2. There the "
                    "observer sees cam = gate, and holds 1 state possible.\n"
                    "On a: knows(cam, vault) is never true. The observer holds 1 to 5 states possible.\n");
    assert_contains(run.out, "no, 3 → 5 possible");
    assert_contains(run.out, "yes, 1 possible");
}

static void a_view_has_only_the_brackets_that_it_needs(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {{"cam_a = \"gate\"", "knows(cam = \"gate\", vault)"},
                                           {"changes(x_a > 2)", "knows(changes(x > 2), vault)"},
                                           {"(gate_a | door_a) & y_a", "knows((gate | door) & y, vault)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *formula = g_strdup_printf("exists a. H^2 !knows(%s, vault)", cases[i][0]);
        g_auto(Run) run = on_wings(formula, "");
        assert_contains(run.out, cases[i][1]);
    }
}

static void the_csv_has_columns_and_is_still_a_plan(G_GNUC_UNUSED void **state) {
    const char *formula = "exists a, b. [gate_a & office_b]^[0,9] while !knows(cam_a, vault, 2)";
    g_autofree char *write = g_strconcat("--csv ", scratch_path("plan.csv"), NULL);
    g_auto(Run) run = on_wings(formula, write);
    g_autofree char *csv = NULL;
    assert_true(g_file_get_contents(scratch_path("plan.csv"), &csv, NULL, NULL));
    assert_contains(csv, "action,cam,possible(cam),\"knows(cam, vault, 2)\"\n");
    assert_contains(csv, "\na,witness,3,s_0_2,2,0,right,door,2,false\n");
    assert_contains(csv, ",none,,\n");
    g_autofree char *read = g_strconcat("--json --given a=", scratch_path("plan.csv"), NULL);
    g_auto(Run) again = on_wings(formula, read);
    assert_string_equal(again.err, "");
    assert_json(&again, "beliefs/0/possible", "[1,3,5,2,4,1]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_and_revealed_steps_agree_with_brute_force),
        cmocka_unit_test(a_counterexample_says_which_step_it_reveals),
        cmocka_unit_test(a_given_plan_that_holds_has_its_belief),
        cmocka_unit_test(only_what_the_formula_wants_unknown_is_a_secret),
        cmocka_unit_test(each_swept_value_has_its_own_belief),
        cmocka_unit_test(the_text_has_a_line_and_a_column),
        cmocka_unit_test(a_view_has_only_the_brackets_that_it_needs),
        cmocka_unit_test(the_csv_has_columns_and_is_still_a_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
