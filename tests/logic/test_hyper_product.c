/* `*` between constants, beside `*` between formulas. */
#include "logic/parsing.h"

static Parsed parse(const char *text) {
    g_autofree char *whole = g_strconcat("let T = 3; let U = D*T; ", text, NULL);
    return parse_with(ON_GRID, &(SpecOptions){.defines = &(NamedNumber){"D", 2}, .define_count = 1}, whole);
}

static void check_same(const char *text, const char *plain) {
    g_auto(Parsed) parsed = parse(text);
    g_auto(Parsed) expected = parse(plain);
    if (!parsed.spec) fail_msg("%s", parsed.diagnostics.error);
    assert_string_equal(parsed.spec->text, expected.spec->text);
}

static void check_error(const char *text, const char *part) {
    g_auto(Parsed) parsed = parse(text);
    assert_contains(parsed.diagnostics.error, part);
}

static void constants_are_multiplied(G_GNUC_UNUSED void **state) {
    check_same("[p]^[T*2,2*(T+1)]", "[p]^[6,8]");
    check_same("[p]^[1+2*T-T*1,(T*T)*2*D]", "[p]^[4,36]");
    check_same("H^(2*T) p * H^[U*U] q", "H^6 p * H^36 q");
    check_same("[p]^[0,2*bound(H^4 q) - (0-2)*T]", "[p]^[0,14]");
    check_same("exists a, b. exists timing drift 2*T. p_a", "exists a, b. exists timing drift 6. p_a");
    check_same("2*T <= x & y = T*D + 1 & x < 2*(1 + T*bound(H^2 p))", "6 <= x & y = 7 & x < 14");
}

static void formulas_are_still_joined(G_GNUC_UNUSED void **state) {
    check_same("x < T * p", "(x < 3) * p");
    check_same("x < T * (p | q) * y = 2 * [q]^[0,1]", "(x < 3) * (p | q) * (y = 2) * [q]^[0,1]");
    check_same("x < 2 * T < y", "(x < 2) * (3 < y)");
    check_same("x < 2 * (T + 1) - x < y", "(x < 2) * (4 - x < y)");
    check_same("x < 2 * (T < y)", "(x < 2) * (3 < y)");
    check_same("x < y * 2*T < y", "(x < y) * (6 < y)");
    check_same("x < 2*T * y > 1", "(x < 6) * (y > 1)");
    check_same("p * 2*T > x", "p * (6 > x)");
}

static void other_products_are_refused(G_GNUC_UNUSED void **state) {
    check_error("x < 2 * T * 4 < y", "unclear which '*' multiplies");
    check_error("2*x < 3", "does not depend on the run");
    check_error("[p]^[0,2*V]", "unknown constant 'V'");
    check_error("H^2*T p", "as in H^(2*T)");
    check_error("[p]^[0,1000*1001]", "more than the limit of 1000000 steps");
    check_error("[p]^[0,4294967296*4294967296]", "this product is larger than the limit");
    check_error("x < 1000000000*1000000001", "this product is larger than the limit");
    check_error("x + 1000000000*1000000000 + 1*1 > 0", "this sum is larger than the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_are_multiplied),
        cmocka_unit_test(formulas_are_still_joined),
        cmocka_unit_test(other_products_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
