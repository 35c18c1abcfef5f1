/* The operators of other logics get our spelling, and their names stay free for regions. */
#include "logic/parsing.h"

/* The spelling is offered, and parses. */
static void check_spelling(const char *foreign, const char *ours) {
    g_auto(Parsed) parsed = parse_on(ON_NO_MODEL, foreign);
    g_autofree char *advice = g_strconcat("write ", ours, NULL);
    assert_contains(parsed.diagnostics.error, advice);
    g_autofree char *mended = g_strconcat("let T = 30; ", ours, NULL);
    g_auto(Parsed) again = parse_on(ON_NO_MODEL, mended);
    if (!again.spec) fail_msg("%s", again.diagnostics.error);
}

static void check_error(const char *text, const char *part) {
    g_auto(Parsed) parsed = parse_on(ON_NO_MODEL, text);
    assert_contains(parsed.diagnostics.error, part);
}

static void bounded_operators_get_their_spelling(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"F[3,9] p", "[p]^[3,9]"},
        {"F_[3,9](p & q)", "[p & q]^[3,9]"},
        {"◇^[0,2*T] p", "[p]^[0,2*T]"},
        {"eventually[3:9] p", "[p]^[3,9]"},
        {"F<=9 p", "[p]^[0,9]"},
        {"G[0,5] !p", "H^5 !p"},
        {"always[3,9] p", "[H^6 p]^[3,9]"},
        {"G[2,T] F[0,3] p", "(H^1 true * H^(T-2) [p]^[0,3])"},
        {"G[0,20] (p -> F[0,5] q)", "H^20 (p -> [q]^[0,5])"},
        {"X p", "[p]^[1,1]"},
        {"X H^2 p", "(true * H^2 p)"},
        {"p U[0,5] q", "([q]^[0,5] while p | q)"},
        {"!p until[2,5] q", "(H^1 !p * ([q]^[0,3] while !p | q))"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) check_spelling(cases[i][0], cases[i][1]);
    check_error("p & F[3,9] q", "f:1:5: error: 'F' is not HyperTWTL; write [q]^[3,9]\n");
    check_error("F[0,5] G[0,3] p", "must be done by its end");
}

static void unbounded_operators_point_to_ltl(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"G p", "H^T p"},
        {"G p", "always p"},
        {"[] !p", "H^T !p"},
        {"F(p)", "[p]^[0,T]"},
        {"<> p", "[p]^[0,T]"},
        {"Eventually p", "[p]^[0,T]"},
        {"F[2,inf] p", "[p]^[2,T]"},
        {"G F p", "H^T [p]^[0,T]"},
        {"G[0,4] F p", "H^4 [p]^[0,T]"},
        {"G U F", "([F]^[0,T] while G | F)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        check_spelling(cases[i][0], cases[i][1]);
        check_error(cases[i][0], "--ltl");
    }
    check_error("p W q", "--ltl");
    check_error("AG p", "--ctl");
    check_error("E<> p", "--ctl");
}

static void other_spellings_get_ours(G_GNUC_UNUSED void **state) {
    check_error("Forall a, b. p_a", "write forall a, b.");
    check_error("forall A . EXISTS B . p[A]", "write exists B.");
    check_error("A a. p_a", "write forall a.");
    check_error("p AND q", "write '&'");
    check_error("p \\/ q", "write '|'");
    check_error("not p", "write '!'");
    check_error("x <> y", "write '!='");
    check_error("p While q", "write 'while'");
}

static void the_names_stay_free(G_GNUC_UNUSED void **state) {
    static const char *const formulas[] = {
        "G & F | U * [G]^[0,3] while X",
        "H^2 G * H1 F * !U",
        "exists a. G[a] & [F[a]]^[0,2] & [U[a]][0,2] & next_a",
        "exists a. X[a] <= U[a] & X_a <= 3",
        "X <= (F + 1) & next <= 3 * until",
        "let F(t) = [p_t]^[0,3]; exists a. F(a)",
        "let U = 2; let G = 3; H^U p * H^G (q) * [p]^[U,G]",
        "E_V1 F_V2 [G_V1]^[0,3] & A_V1 = A_V2",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
        g_auto(Parsed) parsed = parse_on(ON_NO_MODEL, formulas[i]);
        if (!parsed.spec) fail_msg("%s", parsed.diagnostics.error);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounded_operators_get_their_spelling),
        cmocka_unit_test(unbounded_operators_point_to_ltl),
        cmocka_unit_test(other_spellings_get_ours),
        cmocka_unit_test(the_names_stay_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
