/* The readers of .mcmt and .mkn files. */
#include "expr/print.h"
#include "model/loading.h"
#include "model/system/system.h"

#define TYPE "(define-state-type S ((x Int) (r Real) (b Bool) (v (_ BitVec 4))) ((i Int)))\n"
#define SYSTEM TYPE "(define-transition-system T S true true)\n"
#define SECTIONS "svars { a b: bool, n m: int, r: rat }\ninit { true }\ntrans { true }\n"

static void assert_printed(const Model *model, const Expr *expr, const char *expected) {
    g_autoptr(GString) text = g_string_new(NULL);
    expr_print(text, expr, model_system(model)->signature);
    assert_string_equal(text->str, expected);
}

static void mcmt_terms_have_their_meaning(G_GNUC_UNUSED void **state) {
    static const char *const terms[][2] = {
        {"(= (/ 1 2) 0.5)", "true"},
        {"(>= x (- 1.5))", "(<= (- (/ 3 2)) (to_real x))"},
        {"(let ((p 2) (q (* p p))) (/= x q))", "(not (= x 4))"},
        {"(= r (cond (b 1) (false 2) (else 0.5)))", "(= r (ite b 1 (/ 1 2)))"},
        {"(and (xor true true true) (distinct 1 2 3) (not (distinct 1 2 1)) (=> false b))", "true"},
        {"(and (is_int 2.0) (not (is_int 2.5)) (= (to_int (- 2.5)) (- 3)) (= (- 7 2 1) 4))", "true"},
        {"(and (= (sally.min 3 1 2) 1) (= (sally.max 1 3.5 2) 3.5))", "true"},
        {"(and (= (sally.min_if false 1 true 7 true 5 0) 5) (= (sally.max_if false 1 9) 9))", "true"},
        {"(= (concat #b1 ((_ extract 2 1) #xa)) (_ bv5 3))", "true"},
        {"(and (bvsgt #x1 #xf) (bvugt #xf #x1) (= (bvnand #xc #xa) #x7) (= (bvneg #x1) #xf))", "true"},
        {"(bvuge |v| (bvnot v))", "(bvule (bvnot v) v)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(terms); i++) {
        g_autofree char *text = g_strdup_printf(SYSTEM "(query T %s)", terms[i][0]);
        g_autoptr(Model) model = load_model("m.mcmt", text);
        assert_printed(model, model_claim(model, 0)->goal, terms[i][1]);
    }
}

static void both_styles_of_transition_are_one(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model(
        "m.mcmt", TYPE "(define-states |is zero| S (= x 0))"
                       "(define-transition-system A S true (and (= next.x (+ state.x input.i)) next.|is "
                       "zero| (= next.r state.r)))"
                       "(define-transition-system B S true (and (= x' (+ x i)) |is zero|' (sally.noop r)))"
                       "(query A b) (query B b)");
    assert_ptr_equal(model_claim(model, 0)->system->step, model_claim(model, 1)->system->step);
    g_auto(Diagnostics) diagnostics = {0};
    assert_false(system_is_chosen(model, &diagnostics));
    assert_contains(diagnostics.error, "--system: A, B");
}

#define CLASHES                                                                                              \
    "(define-constant k 7) (define-constant rate 1)\n(define-state-type S ((x Int) (k Int)) ((rate Int) (i " \
    "Int)))\n"

static void a_bare_name_means_what_it_does_in_sally(G_GNUC_UNUSED void **state) {
    static const char *const transitions[][2] = {
        {"(= next.x (+ k rate))", "(= next.x 8)"},
        {"(and (= next.x rate) (= next.k input.rate))", "(and (= next.x 1) (= next.k input.rate))"},
        {"(let ((x state.k) (i 2)) (= next.x (+ x i)))", "(= next.x (+ state.k 2))"},
        {"(sally.noop k)", "(= next.k state.k)"},
        /* These need --lsal-extensions. */
        {"(= (+ k rate) x')", "(= (+ state.k 1) next.x)"},
        {"(= next.x (+ k x))", "(= next.x (+ state.k state.x))"},
        {"(/= next.x k)", "(not (= next.x state.k))"},
        /* This needs --no-input-namespace. */
        {"(= next.x (+ rate k i))", "(= next.x (+ input.rate 7 input.i))"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(transitions); i++) {
        g_autofree char *text = g_strdup_printf(
            CLASHES "(define-transition-system A S true %s) (define-transition-system B S true %s)"
                    "(query A (= k 0)) (query B true)",
            transitions[i][0], transitions[i][1]);
        g_autoptr(Model) model = load_model("m.mcmt", text);
        assert_ptr_equal(model_claim(model, 0)->system->step, model_claim(model, 1)->system->step);
        assert_printed(model, model_claim(model, 0)->goal, "(= k 0)");
    }
}

static void kinds_of_name_may_share_one(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model =
        load_model("m.mcmt", "(define-constant low false) (define-state-type S ((x Int)) ((x Int)))"
                             "(define-states low S (< x 1)) (define-transition x S (= next.x input.x))"
                             "(define-transition-system T S low x) (assume-input T (< x 5)) (query T low)");
    assert_printed(model, model_claim(model, 0)->goal, "(< x 1)");
    assert_printed(model, model_claim(model, 0)->system->legal_input, "(< input.x 5)");
}

static void an_assumption_binds_only_later_queries(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.mcmt", SYSTEM "(query T b) (assume T b) (query T b b)");
    assert_int_equal(model->claim_count, 3);
    assert_string_equal(model->claim_names[2], "T, query 3");
    assert_printed(model, model_claim(model, 0)->system->initial, "true");
    assert_printed(model, model_claim(model, 2)->system->initial, "b");
}

static void mcmt_mistakes_have_positions(G_GNUC_UNUSED void **state) {
    static const Refusal refusals[] = {
        {TYPE, "2:1", "no define-transition-system"},
        {SYSTEM "(query T (< x 1)", "3:1", "never closed"},
        {SYSTEM "(query T b))", "3:12", "closes nothing"},
        {SYSTEM "(query T |b)", "3:10", "never closed"},
        {SYSTEM "(qeury T b)", "3:2", "did you mean 'query'"},
        {SYSTEM "(query T)", "3:1", "expected (query SYSTEM"},
        {SYSTEM "(query U b)", "3:8", "unknown system 'U'"},
        {SYSTEM "(query T x)", "3:10", "expected Bool, but this is Int"},
        {SYSTEM "(query T bb)", "3:10", "did you mean 'b'"},
        {SYSTEM "(query T (= i 0))", "3:13", "only state variables"},
        {SYSTEM "(query T b')", "3:10", "only state variables"},
        {SYSTEM "(assume-input T b)", "3:17", "only inputs"},
        {SYSTEM "(query T (< x 1 2))", "3:10", "takes 2 arguments, not 3"},
        {SYSTEM "(query T (= v #b1))", "3:15", "expected (_ BitVec 4)"},
        {SYSTEM "(query T (= v (_ bv16 4)))", "3:15", "does not fit"},
        {SYSTEM "(query T (= x 1e3))", "3:15", "expected a number"},
        {SYSTEM "(query T (= #b1 ((_ extract 4 4) v)))", "3:29", "from 0 to 3"},
        {SYSTEM "(query T (let ((x 1)) b))", "3:17", "may not hide"},
        {SYSTEM "(query T (cond (b b)))", "3:16", "ends in (else"},
        {SYSTEM "(define-states x S b)", "3:16", "already defined"},
        {TYPE "(define-transition R S (= i' 0))", "2:27", "has a next value"},
        {TYPE "(define-transition R S next.c)", "2:24", "did you mean 'next.b'"},
        {"(define-state-type S ((x Integer)))", "1:26", "unknown sort 'Integer'"},
        {"(define-state-type S ((x Int) (x Int)))", "1:32", "already defined"},
        {"(define-state-type S ((x (_ BitVec 0))))", "1:36", "from 1 to 4096"},
        {"(define-enumeration E (a (b)))", "1:26", "expected a name"},
        {"(define-enumeration E (a)) (define-enumeration F (c))\n(define-constant k (= a c))", "2:25",
         "same enumeration"},
    };
    assert_models_refused("m.mcmt", refusals);
}

static void mkn_operators_group_as_in_mikino(G_GNUC_UNUSED void **state) {
    static const char *const terms[][2] = {
        {"a => b ⇒ a", "(or (not a) (not b) a)"},
        {"a or b ∧ ¬a", "(or a (and b (not a)))"},
        {"n + m % 2 = 0", "(= (mod (+ n m) 2) 0)"},
        {"n - m - 1 > -n * 2", "(< (* (- 0 n) 2) (- (- n m) 1))"},
        {"a = b = a", "(and (= a b) (= b a))"},
        {"0 < n < m < 9", "(and (< 0 n) (< n m) (< m 9))"},
        {"9 >= n ≥ m + 1", "(and (<= n 9) (<= (+ m 1) n))"},
        {"0 < n < m = a = b", "(and (= (and (< 0 n) (< n m)) a) (= a b))"},
        {"(n = m) = a", "(= (= n m) a)"},
        {"n < m = a", "(= (< n m) a)"},
        {"1 / 4 = 0.25 && 2. ≥ 1.5 // a comment\n", "true"},
        {"|r| = if a { 1.0 } else if ⊥ { 2.0 } else { n / m }",
         "(= r (ite a 1 (/ (to_real n) (to_real m))))"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(terms); i++) {
        g_autofree char *text = g_strdup_printf(SECTIONS "candidates { \"a \\\"é\": %s, }", terms[i][0]);
        g_autoptr(Model) model = load_model("m.mkn", text);
        assert_string_equal(model->claim_names[0], "a \"é");
        assert_printed(model, model_claim(model, 0)->goal, terms[i][1]);
    }
}

static void mkn_mistakes_have_positions(G_GNUC_UNUSED void **state) {
    static const Refusal refusals[] = {
        {"init { true }", "1:1", "expected 'svars'"},
        {"svars { a, b: bool }", "1:10", "blanks separate"},
        {"svars { a: integer }", "1:12", "unknown type 'integer'"},
        {"svars { a a: int }", "1:11", "already declared"},
        {"svars { if: int }", "1:9", "a variable's name"},
        {"svars { a: bool } init { 'a }", "1:26", "belongs in 'trans'"},
        {"svars { a: bool } init { a } trans { a' }", "1:39", "goes in front"},
        {SECTIONS "candidates { }", "4:14", "in double quotes"},
        {SECTIONS "candidates { \"c\": n != 0 }", "4:21", "there is no '!='"},
        {SECTIONS "candidates { \"c\": r < 1 }", "4:21", "as 2.0"},
        {SECTIONS "candidates { \"c\": n = m = a }", "4:25", "cannot take int and bool"},
        {SECTIONS "candidates { \"c\": 0 <= n < m }", "4:26", "cannot take bool and int"},
        {SECTIONS "candidates { \"c\": !n }", "4:19", "cannot take int"},
        {SECTIONS "candidates { \"c\": n }", "4:19", "expected bool"},
        {SECTIONS "candidates { \"c\": nn = 0 }", "4:19", "did you mean 'n'"},
        {SECTIONS "candidates { \"c\": if a { b } }", "4:30", "expected 'else'"},
        {SECTIONS "candidates { \"c\": a, \"c\": b }", "4:22", "already a candidate"},
        {SECTIONS "candidates { \"c\": a", "4:20", "before the end"},
        {SECTIONS "candidates { \"c\": a } more", "4:23", "nothing may follow"},
    };
    assert_models_refused("m.mkn", refusals);
}

static void assert_too_deep(const char *name, const char *start, const char *link, const char *message) {
    g_autoptr(GString) text = g_string_new(start);
    for (int i = 0; i < 6000; i++) g_string_append(text, link);
    g_auto(Run) run = run_program("verify %s", scratch_file(name, text->str));
    assert_int_equal(run.status, 2);
    assert_contains(run.err, message);
}

static void a_bracket_after_an_operator_is_one_level(G_GNUC_UNUSED void **state) {
    enum { LEVELS = 990 };
    g_autoptr(GString) text = g_string_new(SECTIONS "candidates { \"c\": 0 < ");
    for (int i = 0; i < LEVELS; i++) g_string_append(text, "n + 2 * (");
    g_string_append_c(text, 'n');
    for (int i = 0; i < LEVELS; i++) g_string_append_c(text, ')');
    g_autoptr(Model) model = load_model("deep.mkn", g_string_append(text, "}")->str);
    assert_int_equal(model->claim_count, 1);
}

static void deep_terms_are_refused(G_GNUC_UNUSED void **state) {
    assert_too_deep("deep.mcmt", SYSTEM "(query T ", "(not ", "nested more than 1000");
    assert_too_deep("deep.mkn", SECTIONS "candidates { \"c\": ", "(", "nested more than 1000");
    assert_too_deep("deep.mkn", SECTIONS "candidates { \"c\": 0 = n", " - m", "more than 5000 deep");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(mcmt_terms_have_their_meaning),
                                       cmocka_unit_test(both_styles_of_transition_are_one),
                                       cmocka_unit_test(a_bare_name_means_what_it_does_in_sally),
                                       cmocka_unit_test(kinds_of_name_may_share_one),
                                       cmocka_unit_test(an_assumption_binds_only_later_queries),
                                       cmocka_unit_test(mcmt_mistakes_have_positions),
                                       cmocka_unit_test(mkn_operators_group_as_in_mikino),
                                       cmocka_unit_test(mkn_mistakes_have_positions),
                                       cmocka_unit_test(a_bracket_after_an_operator_is_one_level),
                                       cmocka_unit_test(deep_terms_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
