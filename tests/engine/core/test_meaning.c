/* What is read from the meaning of a formula (normal forms, ties and entailment) against plain evaluation. */
#include "check/evaluate.h"
#include "engine/core/ties.h"
#include "engine/search/grammar.h"
#include "expr/evaluate.h"
#include "expr/normal.h"
#include "logic/hyper/entailment.h"
#include "logic/parsing.h"

enum { WIDTH = 4, HEIGHT = 3, CELLS = WIDTH * HEIGHT, WORDS_PER_PAIR = 60 };
static const MapSize MAP = {WIDTH, HEIGHT};

static const Rule GRAMMAR[] = {
    {'t', 0, {"a", "b"}},
    {'n', 3, {"x_$t", "y_$t", "$4", "dist($t, $t)", "$n + $n", "$n - ($n)"}},
    {'c', 0, {"=", "!=", "<", "<=", ">", ">="}},
    {'a',
     0,
     {"$n $c $n", "x_a $c x_b", "y_b $c y_a", "dist(a, b) $c $2", "pos_$t = pos_$t", "p_$t", "p_$t = q_$t"}},
    {'s', 1, {"$a", "!($s)", "($s & $s)", "($s | $s)", "($s <-> $s)", "(x_a = x_b & y_a = y_b & $s)"}},
    {'p', 0, {"p_$t", "!p_$t", "p_a = p_b", "(p_a & p_b)", "(p_a | p_b)", "(p_$t & q_$t)"}},
    {'j', 0, {"&", "&", "|", "|", "*", "by", "before"}},
    {'f',
     3,
     {"$p", "H^$2 $p", "[$p]^[$1,2]", "($f $j $f)", "($f $j $f)", "[$f]^[0,4]", "H^1 $f", "!$f",
      "($f while $p)"}},
    {0},
};

static Parsed parse_body(const char *body) {
    g_autofree char *text = g_strdup_printf("forall a, b. %s", body);
    const Parsed parsed = parse_on(ON_GRID, text);
    if (!parsed.spec) fail_msg("%s", parsed.diagnostics.error);
    return parsed;
}

/* The context is a cell for each trace. A proposition is a bit of that number. */
static Value read_cells(const void *context, VariableId variable, Frame frame) {
    const int cell = ((const int *)context)[frame];
    if (variable == VAR_POS) return cell;
    if (variable == VAR_X) return cell % WIDTH;
    return variable == VAR_Y ? cell / WIDTH : cell >> variable % 2 & 1;
}

static void check_on_cells(const char *text, const Expr *state, const Expr *normal, const int cells[2]) {
    const bool value = expr_evaluate(state, read_cells, cells);
    if (value != (bool)expr_evaluate(normal, read_cells, cells))
        fail_msg("the normal form differs: %s", text);
    const int distance = ABS(cells[0] % WIDTH - cells[1] % WIDTH) + ABS(cells[0] / WIDTH - cells[1] / WIDTH);
    const Tie ties[] = {tie_of(state), tie_of(normal)};
    for (const Tie *tie = ties; tie < ties + G_N_ELEMENTS(ties); tie++) {
        if (value && distance > tie->reach) fail_msg("it reaches further: %s", text);
        if (tie->separates && value != (distance > 0)) fail_msg("it does not separate: %s", text);
        if (tie->equates &&
            value != (read_cells(cells, tie->variable, 0) == read_cells(cells, tie->variable, 1)))
            fail_msg("it does not equate: %s", text);
    }
}

static void normal_forms_and_ties_keep_the_meaning(G_GNUC_UNUSED void **state) {
    size_t reaching = 0;
    for (guint32 seed = 0; seed < grammar_case_count(1500); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = grammar_expand(GRAMMAR, "$s", (int)(seed % 4), random);
        g_auto(Parsed) parsed = parse_body(text);
        const Expr *given = parsed.spec->body->state;
        const Expr *normal = expr_normalise(formula_pool_exprs(parsed.spec->pool), given, MAP);
        for (int both = 0; both < CELLS * CELLS; both++)
            check_on_cells(text, given, normal, (int[]){both % CELLS, both / CELLS});
        reaching += tie_of(normal).reach != NO_REACH;
    }
    assert_true(reaching > 50);
}

static void spellings_of_one_condition_are_one_expression(G_GNUC_UNUSED void **state) {
    static const char *const pairs[][2] = {
        {"cam_b = cam_a", "cam_a = cam_b"},
        {"3 + x_b > x_a", "!(x_a - x_b >= 3)"},
        {"dist(b, a) < 1", "pos_a = pos_b"},
        {"x_a != x_b | y_b != y_a", "dist(a, b) >= 1"},
        {"p_a & x_b >= 0 & (q_b | !q_b) & y_a < 3 & pos_a = pos_a", "p_a"},
        {"!(p_a & !q_b)", "p_a -> q_b"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *text = g_strdup_printf("(%s) * (%s)", pairs[i][0], pairs[i][1]);
        g_auto(Parsed) parsed = parse_body(text);
        ExprPool *pool = formula_pool_exprs(parsed.spec->pool);
        const Formula *const *sides = parsed.spec->body->args;
        if (expr_normalise(pool, sides[0]->state, MAP) != expr_normalise(pool, sides[1]->state, MAP))
            fail_msg("%s", text);
    }
}

static bool holds_on_word(const void *seed, const Expr *state, size_t step) {
    const uint64_t mixed = (*(const guint32 *)seed * 64ULL + step + 1) * 0x9E3779B97F4A7C15U;
    const uint64_t bits = (mixed ^ mixed >> 29) * 0x9E3779B97F4A7C15U >> 40;
    return expr_evaluate(state, read_cells, (int[]){(int)(bits % 4), (int)(bits / 4 % 4)});
}

static Time done_on_word(const Formula *formula, guint32 seed) {
    return formula_done(formula, &(Word){formula->bound + 1, holds_on_word, &seed}, 0);
}

static const Expr *normal_state(void *pool, const Expr *state) {
    return expr_normalise(formula_pool_exprs(pool), state, MAP);
}

/* Returns whether an entailment between different formulas was claimed. */
static bool check_entailment(const char *text, FormulaPool *pool, const Formula *premise,
                             const Formula *conclusion) {
    const bool entails = premise != conclusion && formula_entails(pool, premise, conclusion);
    const Formula *implication = formula_binary(pool, FORMULA_OR, formula_not(pool, premise), conclusion);
    const bool is_valid = formula_is_valid(pool, implication);
    for (guint32 word = 0; word < WORDS_PER_PAIR; word++) {
        if (entails && done_on_word(conclusion, word) > done_on_word(premise, word))
            fail_msg("no entailment: %s", text);
        if (is_valid && done_on_word(implication, word) == NEVER) fail_msg("not valid: %s", text);
    }
    return entails;
}

static void what_is_entailed_is_done_no_later(G_GNUC_UNUSED void **state) {
    size_t claims = 0;
    for (guint32 seed = 0; seed < grammar_case_count(600); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = grammar_expand(GRAMMAR, "$f", 1 + (int)(seed % 3), random);
        g_auto(Parsed) parsed = parse_body(text);
        FormulaPool *pool = parsed.spec->pool;
        const Formula *versions[3];
        static const Frame frames[][2] = {{0, 1}, {0, 0}, {1, 1}};
        for (size_t i = 0; i < G_N_ELEMENTS(versions); i++)
            versions[i] = formula_replace_states(pool, formula_reframe(pool, parsed.spec->body, frames[i]),
                                                 EVERY_STEP, normal_state, pool);
        claims += check_entailment(text, pool, versions[0], versions[1]) +
                  check_entailment(text, pool, versions[1], versions[0]);
        claims += check_entailment(text, pool, versions[0], formula_apply(pool, FORMULA_OR, versions + 1, 2));
        claims +=
            check_entailment(text, pool, formula_apply(pool, FORMULA_AND, versions + 1, 2), versions[0]);
    }
    assert_true(claims > 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(normal_forms_and_ties_keep_the_meaning),
                                       cmocka_unit_test(spellings_of_one_condition_are_one_expression),
                                       cmocka_unit_test(what_is_entailed_is_done_no_later)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
