/* The parser and printer of CTL and LTL. */
#include "base/limits.h"
#include "logic/temporal/temporal.h"
#include "support/support.h"

#include <string.h>

static Signature *make_signature(void) {
    Signature *signature = signature_new();
    const Symbol actions[] = {symbol_intern("up"), symbol_intern("stay")};
    signature_add(signature, (Variable){"pos", SORT(SORT_SYMBOL), .symbol_count = 0});
    signature_add(signature, (Variable){"action", SORT(SORT_SYMBOL), actions, .symbol_count = 2});
    signature_alias(signature, "A", VAR_ACTION);
    signature_add(signature, (Variable){"x", .sort = SORT(SORT_INT)});
    const char *const propositions[] = {"p", "q", "r", "G", "R", "Goal", "AGp", "7", "two words"};
    for (size_t i = 0; i < G_N_ELEMENTS(propositions); i++)
        signature_add(signature, (Variable){propositions[i], .sort = SORT(SORT_BOOL)});
    return signature;
}

/* The explanation, the warnings and the error, whichever there are. The plain text must parse to itself. */
static char *explained(TemporalLogic logic, const char *text) {
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(Signature) signature = make_signature();
    const Vocabulary vocabulary = {.signature = signature};
    g_autoptr(Source) source = source_new("f", text, strlen(text), &diagnostics);
    g_autoptr(TemporalSpec) spec =
        temporal_parse(span_at(source, 0, source->length), logic, &vocabulary, false, &diagnostics);
    if (!spec) return g_strdup(diagnostics.error);
    GString *out = g_string_new(diagnostics.warnings ? diagnostics.warnings->str : "");
    temporal_explain(spec, out);
    g_autoptr(Source) printed = source_new("f", temporal_text(spec), strlen(temporal_text(spec)), NULL);
    g_autoptr(TemporalSpec) again =
        temporal_parse(span_at(printed, 0, printed->length), logic, &vocabulary, false, &diagnostics);
    assert_non_null(again);
    assert_string_equal(temporal_text(again), temporal_text(spec));
    return g_string_free(out, false);
}

static void expect(TemporalLogic logic, const char *const (*rows)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *out = explained(logic, rows[i][0]);
        assert_contains(out, rows[i][1]);
    }
}

static void ltl_groups_as_spot_does(G_GNUC_UNUSED void **state) {
    static const char *const rows[][2] = {
        {"p U q & r", "  (p U q) & r\n"},
        {"p -> q U r W p", "  p -> (q U (r W p))\n"},
        {"G p -> F q | !r", "  (G p) -> ((F q) | (!r))\n"},
        {"p -> q <-> r", "  p -> (q <-> r)\n"},
        {"GFp && []<>Goal", "  (G F p) & (G F Goal)\n"},
        {"G F G", "  G F \"G\"\n"},
        {"G U R", "  \"G\" U \"R\"\n"},
        {"F R M 1", "  (F \"R\") M true\n"},
        {"X 7 | \"two words\"", "  (X \"7\") | \"two words\"\n"},
        {"G(x+1>=-2 -> A = \"up\")", "  G (x + 1 >= -2 -> A = \"up\")\n"},
    };
    expect(LOGIC_LTL, rows, G_N_ELEMENTS(rows));
}

static void ctl_until_is_loosest(G_GNUC_UNUSED void **state) {
    static const char *const rows[][2] = {
        {"A p U q & r", "  A (p U (q & r))\n"},
        {"A (p) & q U r", "  A ((p & q) U r)\n"},
        {"E [p R q] | r", "  (E (p R q)) | r\n"},
        {"A (E p U q) W r", "  A ((E (p U q)) W r)\n"},
        {"A G E F AGp", "  AG EF AGp\n"},
        {"A p U q", "form\n  !(E (!q U (!p & !q)) | EG !q)\n"},
        {"AG (p -> AX q)", "form\n  !E (true U !(!p | !EX !q))\n"},
    };
    expect(LOGIC_CTL, rows, G_N_ELEMENTS(rows));
}

static void warns_only_where_ddctl_differs(G_GNUC_UNUSED void **state) {
    static const char *const differs[] = {"!q & q", "q & q | p", "AG p -> q", "!(AG p) -> q", "p | q -> r"};
    static const char *const agrees[] = {"p & !q", "p | q & r", "p -> q -> r", "(!p) & q", "A !p U q"};
    for (size_t i = 0; i < G_N_ELEMENTS(differs); i++) {
        g_autofree char *warned = explained(LOGIC_CTL, differs[i]);
        g_autofree char *silent = explained(LOGIC_CTL, agrees[i]);
        assert_contains(warned, "ddctl");
        assert_null(strstr(silent, "ddctl"));
    }
}

static void mistakes_have_a_position(G_GNUC_UNUSED void **state) {
    static const char *const ltl[][2] = {
        {"G Gaol", "f:1:3: error: unknown name 'Gaol'; did you mean 'Goal'?"},
        {"AG p", "f:1:1: error: LTL has no 'AG'"},
        {"(p U q]", "f:1:7: error: expected ')'"},
        {"F", "f:1:2: error: expected a formula"},
        {"F x", "f:1:3: error: 'x' is no proposition"},
        {"x = p", "f:1:3: error: 'x' and 'p' are values of different types"},
        {"p < q", "f:1:1: error: 'p' is not a number"},
        {"action = \"upp\"", "did you mean 'up'?"},
        {"x = 99999999999999999999", "too large"},
        {"p $ q", "f:1:3: error: unexpected '$'"},
        {"\"p", "never closed"},
        {"G !knows(p, q)", "f:1:4: error: CTL and LTL have no 'knows'"},
    };
    static const char *const ctl[][2] = {
        {"E p", "f:1:4: error: expected 'U', 'R' or 'W'"},
        {"p U q", "f:1:3: error: in CTL 'U' needs an A or E"},
        {"F p", "write AF or EF"},
        {"EF A = \"up\"", "f:1:4: error: CTL speaks of states"},
    };
    expect(LOGIC_LTL, ltl, G_N_ELEMENTS(ltl));
    expect(LOGIC_CTL, ctl, G_N_ELEMENTS(ctl));
}

static void depth_is_limited_but_length_is_not(G_GNUC_UNUSED void **state) {
    g_autofree char *deep = g_strnfill(LIMIT_NESTING + 1, '(');
    g_autofree char *refused = explained(LOGIC_LTL, deep);
    assert_contains(refused, "nested more than");
    g_autoptr(GString) chain = g_string_new("q");
    for (int i = 0; i < 5 * LIMIT_NESTING; i++) g_string_append(chain, " & p");
    g_autofree char *accepted = explained(LOGIC_LTL, chain->str);
    assert_contains(accepted, chain->str);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ltl_groups_as_spot_does),
        cmocka_unit_test(ctl_until_is_loosest),
        cmocka_unit_test(warns_only_where_ddctl_differs),
        cmocka_unit_test(mistakes_have_a_position),
        cmocka_unit_test(depth_is_limited_but_length_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
