/* Every CTL engine against the textbook fixpoints, on seeded graphs and grids; and the paths that they show.
 */
#include "check/check.h"
#include "engine/ctl/ctl.h"
#include "model/distance.h"
#include "model/loading.h"
#include "model/random_models.h"
#include "model/robot_forms.h"
#include <string.h>

static bool holds_next(const Machine *machine, Paths paths, const bool *set, State state) {
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    for (size_t i = machine_moves(machine, state, moves); i-- > 0;)
        if (set[moves[i].to] == (paths == PATHS_SOME)) return paths == PATHS_SOME;
    return paths == PATHS_ALL;
}

static bool unfold(TemporalOp op, bool left, bool right, bool later) {
    switch (op) {
    case TEMPORAL_NOT: return !left;
    case TEMPORAL_AND: return left && right;
    case TEMPORAL_OR: return left || right;
    case TEMPORAL_IMPLIES: return !left || right;
    case TEMPORAL_IFF: return left == right;
    case TEMPORAL_NEXT: return later;
    case TEMPORAL_EVENTUALLY: return left || later;
    case TEMPORAL_ALWAYS: return left && later;
    case TEMPORAL_RELEASE: return right && (left || later);
    default: return right || (left && later);
    }
}

/* Atoms are propositions or constants. */
static bool *plainly(const Machine *machine, const Temporal *formula) {
    const TemporalOp op = formula->op;
    bool *set = g_new(bool, machine->state_count);
    for (State state = 0; state < machine->state_count; state++)
        set[state] = op != TEMPORAL_ATOM ? op != TEMPORAL_EVENTUALLY && op != TEMPORAL_UNTIL
                     : formula->atom->op == EXPR_VAR
                         ? machine_value(machine, formula->atom->variable, (Step){.state = state})
                         : formula->atom->value;
    if (op == TEMPORAL_ATOM) return set;
    g_autofree bool *left = plainly(machine, formula->left);
    g_autofree bool *right = formula->right ? plainly(machine, formula->right) : NULL;
    for (bool changed = true; changed;) {
        changed = false;
        for (State state = 0; state < machine->state_count; state++) {
            const bool later = holds_next(machine, formula->paths, op == TEMPORAL_NEXT ? left : set, state);
            const bool value = unfold(op, left[state], right && right[state], later);
            changed |= value != set[state];
            set[state] = value;
        }
    }
    return set;
}

static void add_formula(GRand *random, int depth, GString *out) {
    static const char *const atoms[] = {"p", "q", "p", "q", "initial", "true", "false"};
    static const char *const prefixes[] = {"!", "AX", "EX", "AF", "EF", "AG", "EG"};
    static const char *const connectives[] = {"&", "|", "->", "<->"}, *const untils[] = {"U", "R", "W"};
    const int kind = depth ? g_rand_int_range(random, 0, 8) : 0;
    if (kind == 0) {
        g_string_append(out, PICK(random, atoms));
        return;
    }
    g_string_append(out, kind < 4 ? PICK(random, prefixes) : kind == 4 ? "A" : kind == 5 ? "E" : "");
    g_string_append(out, " ((");
    add_formula(random, depth - 1, out);
    if (kind >= 4) {
        g_string_append_printf(out, ") %s (", kind < 6 ? PICK(random, untils) : PICK(random, connectives));
        add_formula(random, depth - 1, out);
    }
    g_string_append(out, "))");
}

typedef struct Posed {
    Source *source;
    TemporalSpec *spec;
    const Machine *machine;
    Problem problem;
} Posed;

static Posed *pose(const Model *model, const char *text) {
    g_auto(Diagnostics) diagnostics = {0};
    Posed *posed = g_new(Posed, 1);
    posed->source = source_new("formula", text, strlen(text), &diagnostics);
    posed->spec = temporal_parse(span_at(posed->source, 0, strlen(text)), LOGIC_CTL, &model->vocabulary,
                                 false, &diagnostics);
    if (!posed->spec) fail_msg("%s", diagnostics.error);
    posed->machine = machine_of(model, NULL, VARIANT_PLAIN);
    posed->problem = (Problem){.question = QUESTION_CTL,
                               .model = model,
                               .machines = &posed->machine,
                               .temporal = posed->spec,
                               .budget = g_new0(Budget, 1)};
    return posed;
}

static void posed_free(Posed *posed) {
    g_free(posed->problem.budget);
    temporal_free(posed->spec);
    source_free(posed->source);
    g_free(posed);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Posed, posed_free)

static Result *solve(const Posed *posed, EngineSolver *solver) {
    Result *result = result_new();
    solver(&posed->problem, &result);
    check_answer(&posed->problem, 0, result);
    if (result->fault) fail_msg("%s: %s", posed->source->text, result->fault);
    return result;
}

static void check_against_definition(const Model *model, const char *formula) {
    g_autoptr(Posed) posed = pose(model, formula);
    const Machine *machine = posed->machine;
    g_autofree bool *expected = plainly(machine, temporal_root(posed->spec));
    g_autofree int32_t *distances = distances_from(machine, machine->initial, machine->initial_count, NULL);
    bool holds = true;
    for (size_t i = 0; i < machine->initial_count; i++) holds &= expected[machine->initial[i]];
    EngineSolver *const solvers[] = {bdd_solve, label_solve};
    for (size_t i = 0; i < G_N_ELEMENTS(solvers); i++) {
        g_autoptr(Result) result = solve(posed, solvers[i]);
        if (result->verdict != (holds ? VERDICT_HOLDS : VERDICT_VIOLATED))
            fail_msg("wrong verdict on %s", formula);
        assert_true(holds || result->traces->len == 1);
        size_t listed = 0;
        const size_t places = machine->grid ? machine->grid->cell_count : machine->state_count;
        for (State place = 0; place < places; place++) {
            bool is_listed = false;
            for (State state = place; state < machine->state_count; state += places)
                is_listed |= expected[state] && distances[state] != UNREACHABLE &&
                             !(machine->grid && machine_value(machine, VAR_CRASHED, (Step){.state = state}));
            if (is_listed) assert_int_equal(result->satisfying[listed++], machine_pos(machine, place));
        }
        assert_int_equal(result->satisfying_count, listed);
    }
}

static void engines_agree_with_the_definition(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (int round = 0; round < 250; round++) {
        const int size = round % 25 ? g_rand_int_range(random, 1, 14) : 300; /* those collect garbage */
        g_autofree char *text = round % 6 == 2   ? random_robot_grid_yaml(random)
                                : round % 3 == 1 ? random_grid_yaml(random)
                                                 : random_graph_yaml(random, size, 2);
        g_autoptr(Model) model = load_model("model.yaml", text);
        if (round % 4 == 2) model_draw_robot_form(model, random, true);
        for (int i = 0; i < 6; i++) {
            g_autoptr(GString) formula = g_string_new(NULL);
            add_formula(random, 1 + i % 4, formula);
            check_against_definition(model, formula->str);
        }
    }
}

static const char server[] =
    "states: {idle: [safe], asked: [safe, request], busy: [safe], lost: [], done: [safe, answer]}\n"
    "initial: idle\n"
    "edges: [[idle, asked], [asked, busy], [busy, done], [busy, lost], [lost, busy], [done, idle]]";

/* "idle asked (busy lost)": the states of the path, with its loop in brackets. */
static const char *path_of(const Result *result) {
    if (!result->traces->len) return "";
    const Trace *trace = result_trace(result, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < trace->length; i++)
        g_string_append_printf(text, "%s%s%s", i ? " " : "", (Time)i == trace->loop ? "(" : "",
                               describe_value(trace->machine, "pos", trace->steps[i].state));
    return g_intern_string(g_string_append(text, trace->loop == ABSENT ? "" : ")")->str);
}

static void paths_show_the_reason(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *formula;
        Verdict verdict;
        const char *path;
    } cases[] = {
        {"AG safe", VERDICT_VIOLATED, "idle asked busy lost"},
        {"AG (request -> AF answer)", VERDICT_VIOLATED, "idle asked (busy lost)"},
        {"EG safe", VERDICT_HOLDS, "(idle asked busy done)"},
        {"EF (request & EX EX answer)", VERDICT_HOLDS, "idle asked busy done"},
        {"A [safe U answer]", VERDICT_VIOLATED, "idle asked busy lost"},
        {"EF (request & answer)", VERDICT_VIOLATED, "idle"},
        {"AG EF answer", VERDICT_HOLDS, ""},
    };
    g_autoptr(Model) model = load_model("model.yaml", server);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Posed) posed = pose(model, cases[i].formula);
        g_autoptr(Result) result = solve(posed, label_solve);
        assert_int_equal(result->verdict, cases[i].verdict);
        assert_string_equal(path_of(result), cases[i].path);
    }
}

static void the_checker_catches_wrong_answers(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("model.yaml", server);
    g_autoptr(Posed) posed = pose(model, "AG safe");
    g_autoptr(Result) turned = solve(posed, label_solve), cut = solve(posed, label_solve);
    turned->verdict = VERDICT_HOLDS;
    check_answer(&posed->problem, 0, turned);
    assert_contains(turned->fault, "the other verdict");
    result_trace(cut, 0)->length--;
    check_answer(&posed->problem, 0, cut);
    assert_contains(cut->fault, "does not show");
    g_autoptr(Result) listed = solve(posed, label_solve);
    listed->satisfying[listed->satisfying_count++] = symbol_intern("idle");
    check_answer(&posed->problem, 0, listed);
    assert_contains(listed->fault, "other states");
}

static void limits_leave_it_unknown_and_the_library_usable(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("model.yaml", server);
    g_autoptr(Posed) posed = pose(model, "AG EF answer");
    posed->problem.most_effort = 1;
    g_autoptr(Result) spent = solve(posed, bdd_solve);
    assert_int_equal(spent->verdict, VERDICT_UNKNOWN);
    posed->problem.most_effort = 0;
    g_autoptr(Result) solved = solve(posed, bdd_solve);
    assert_int_equal(solved->verdict, VERDICT_HOLDS);
    budget_stop(posed->problem.budget, STOP_TIME);
    g_autoptr(Result) stopped = solve(posed, label_solve);
    assert_int_equal(stopped->verdict, VERDICT_UNKNOWN);
}

static void a_ddctl_file_brings_its_formula(G_GNUC_UNUSED void **state) {
    const char *path =
        scratch_file("until.json", "{\"states\": [\"s\"], \"init\": [\"s\"], \"T\": {\"s\": [\"s\"]},"
                                   " \"ap\": {\"s\": [\"p\"]}, \"ctlf\": \"A p U (!p)\"}");
    g_auto(Run) run = run_program("verify %s --json", path);
    assert_int_equal(run.status, 1);
    assert_string_equal(json_string_value(json_at(run.json, "properties/0/traces/0/role")), "counterexample");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(engines_agree_with_the_definition),
        cmocka_unit_test(paths_show_the_reason),
        cmocka_unit_test(the_checker_catches_wrong_answers),
        cmocka_unit_test(limits_leave_it_unknown_and_the_library_usable),
        cmocka_unit_test(a_ddctl_file_brings_its_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
