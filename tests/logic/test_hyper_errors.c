/* Every diagnostic of the formula language, with its place, and the limits on a formula's size. */
#include "base/limits.h"
#include "logic/parsing.h"
#include <string.h>

typedef struct Mistake {
    const char *text; /* `@` stands before the place of the error */
    const char *message;
} Mistake;

static void check_with(Setting setting, const SpecOptions *options, const Mistake *mistakes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *marked = mistakes[i].text, *mark = strchr(marked, '@');
        g_autofree char *text = g_strdup_printf("%.*s%s", (int)(mark - marked), marked, mark + 1);
        g_autofree char *expected = g_strdup_printf(
            "f:1:%ld: error: %s", g_utf8_strlen(marked, mark - marked) + 1, mistakes[i].message);
        g_auto(Parsed) parsed = parse_with(setting, options, text);
        assert_contains(parsed.diagnostics.error, expected);
        assert_null(parsed.spec);
    }
}

#define CHECK_WITH(setting, options, ...)                                                                    \
    check_with(setting, options, (const Mistake[]){__VA_ARGS__},                                             \
               sizeof((const Mistake[]){__VA_ARGS__}) / sizeof(Mistake))
#define CHECK(setting, ...) CHECK_WITH(setting, &(SpecOptions){.implicit = FORALL}, __VA_ARGS__)

static void bad_grammar(G_GNUC_UNUSED void **state) {
    CHECK(ON_GRID, {"@", "expected a formula or a value, but the formula ends here"},
          {"exists a. p_a &@  ", "expected a formula or a value, but the formula ends here"},
          {"p ∧ @$", "'$' (U+0024) has no meaning in a formula"},
          {"action = @\"up", "this quote is not closed on its line"},
          {"p @q", "expected an operator or the end of the formula, found 'q'"},
          {"@(p & q", "this '(' is never closed"}, {"(p & q@]", "expected ')' or an operator, found ']'"},
          {"(p)@^[0,1]", "a window needs square brackets"}, {"[p]^@3", "expected '[' to start the window"},
          {"[p]^[1 @2]", "expected ',' between the two ends"},
          {"[p]^[1,2@)", "expected ']' to end the window"}, {"H^@-1 p", "expected a duration"},
          {"1 < x @< 3", "comparisons do not chain"},
          {"p = @H^1 q", "a hold on the right of '=' needs the same one on its left"},
          {"exists a. p[a@, b]", "expected ']' after the trace"},
          {"exists agents. all r @p_r", "expected ':' after the name"},
          {"exists a. p_a & @forall b. p_b", "every quantifier must stand at the start"},
          {"exists a. @let T = 1; p_a", "every 'let' must come before the quantifiers"});
}

static void bad_lets(G_GNUC_UNUSED void **state) {
    CHECK(ON_GRID, {"let T = 1 @exists a. p_a", "expected ';' to end the 'let'"},
          {"let @while = 1; p", "expected a name to define"}, {"let T @1; p", "expected '=' after the name"},
          {"let T = 1; let @T = 2; p", "'T' is defined twice"},
          {"let T = @T + 1; p", "'T' is used in its own definition"},
          {"let T = @U; let U = 1; p", "'U' is used before its 'let'"},
          {"let m(t) = p_t * @m(t); p", "unknown function or earlier 'let' 'm'"},
          {"let m(t, @t) = p_t; p", "two parameters are called 't'"},
          {"let m(t) = p_t; exists a, b. @m(a, b)", "'m' takes 1 trace, not 2"},
          {"let m(t) = p_t; exists a. @m", "'m' takes 1 trace, not 0"},
          {"let mission(t) = p_t; exists a. @misson(a)",
           "unknown function or earlier 'let' 'misson'; did you mean 'mission'?"},
          {"let m(t) = p_t; exists real. m(@rael)", "unknown trace 'rael'; did you mean 'real'?"},
          {"let m = p_@r; exists agents. all r: m", "unknown trace 'r'"});
    CHECK(ON_NO_MODEL,
          {"exists agents. p_@rover", "unknown trace 'rover'; if it is an agent, name the model"});
    const SpecOptions defines = {.defines = (NamedNumber[]){{"Time", 3}}, .define_count = 1};
    CHECK_WITH(ON_GRID, &defines,
               {"@let TIME = 1; p", "unknown constant for -D 'Time'; did you mean 'TIME'?"},
               {"let @Time = H^1 p; Time", "-D sets numbers, and 'Time' is not one"});
}

static void bad_prefixes(G_GNUC_UNUSED void **state) {
    CHECK(ON_GRID, {"exists a @p_a", "expected '.' to end the quantifier"},
          {"exists @. p", "expected a name for the trace"},
          {"exists a. forall @a. p_a", "the trace 'a' is bound twice"},
          {"exists a in @rde. p_a", "unknown agent 'rde'; did you mean 'red'?"},
          {"exists a in crash(@bleu). p_a", "unknown agent 'bleu'; did you mean 'blue'?"},
          {"exists a in @red(blue). p_a", "after 'in' comes AGENT, crash"},
          {"exists agents in @crash. true", "'agents' takes no 'in'"},
          {"exists @a in bump(blue). p_a", "the trace 'a' has no initial state"},
          {"exists timing. forall @a. p_a", "the timing must come after every trace quantifier"},
          {"forall a. exists timing drift @-1. p_a", "a drift cannot be negative"},
          {"E_a @forall b. p_a", "write the whole prefix in one notation"},
          {"exists a. @F_b. p_a", "write the whole prefix in one notation"},
          {"exists red. @all r: p_r", "no trace is named after the agent 'blue'"});
    CHECK(ON_GRAPH, {"exists @agents. true", "the model has no agents"},
          {"exists a. @any r: p_r", "the model has no agents to range over"},
          {"exists a in @crash. p_a", "only a grid has the agent 'crash'"},
          {"@E_a F_b [I_a != I_b]^[0,0] * [G_a & G_b]^[0,4] & [A_a = A_b]",
           "this is HyperSYM's objective 'robust to the start', which needs a grid"});
}

static void bad_names(G_GNUC_UNUSED void **state) {
    CHECK(ON_GRID, {"exists a. @pickup_a", "unknown name 'pickup'; did you mean 'pick_up'?"},
          {"@pik", "unknown name 'pik'; did you mean 'pick'?"},
          {"exists plan. pick_up_@pln", "unknown trace 'pln'; did you mean 'plan'?"},
          {"exists plan. p[@pln]", "unknown trace 'pln'; did you mean 'plan'?"},
          {"exists a. @pick_up", "'pick_up' needs a trace, as in pick_up_a"},
          {"let goal = true; exists a. @gaol", "unknown name 'gaol'; did you mean 'goal'?"},
          {"let TIME = 3; [p]^[0,@TIM]", "unknown constant 'TIM'; did you mean 'TIME'?"},
          {"exists a. action_a = @up", "'up' is a symbol, and needs quotes"},
          {"cam = @\"wset\"", "unknown value of cam 'wset'; did you mean 'west'?"},
          {"pos = @\"s_9_9\"", "\"s_9_9\" is no cell of the map"},
          {"exists a. @home_a", "only agents have the region 'home'"},
          {"exists a. H^@length(a) p_a", "'length' needs a plan for 'a': add --given a=FILE"});
    CHECK(ON_GRAPH, {"pos = @\"idel\"", "unknown value of pos 'idel'; did you mean 'idle'?"});
    CHECK(ON_SYSTEM, {"pos = @\"idle\"", "the states of this model have no names"});
}

static void bad_types(G_GNUC_UNUSED void **state) {
    CHECK(ON_GRID, {"p & @x", "this is a number, and a formula is needed here"},
          {"x @= p", "type mismatch: a number and a proposition"},
          {"x @= \"up\"", "type mismatch: a number and a symbol"},
          {"pos @= cam", "type mismatch: a position and a symbol"},
          {"cam @< cam", "'<' compares numbers, and this is a symbol"},
          {"x + @p > 1", "'+' and '-' take numbers, and this is a proposition"},
          {"x < @1.5", "this model has whole numbers only"},
          {"(@H^1 p) = q", "a value must be a state formula"},
          {"p while @H^0 q", "the right side of 'while' must be a state formula"},
          {"exists a. H^(@x_a) p_a", "a duration must be a whole number that does not depend on the run"},
          {"let T = 0; H^(@T-1) p", "a duration cannot be negative"},
          {"[p]^@[3,2]", "the window [3,2] ends before it starts"},
          {"H^1 p = H^@2 q", "both sides of '=' need the same duration, not 1 and 2"},
          {"E_a H^1 (p_a & q_a) @= H^1 q_a",
           "in HyperSYM's notation each side of this comparison is one proposition"},
          {"exists a. @dist(a) = 0", "'dist' takes 2 traces, not 1"},
          {"exists a. @apart(a)", "'apart' takes two or more traces"},
          {"exists a, b. H^@length(a, b) p_a", "'length' takes 1 trace, not 2"},
          {"forall a, b. exists timing. @apart(a, b)", "'apart' has no meaning under a timing"});
    CHECK(ON_GRAPH, {"exists a, b. @dist(a, b) = 0", "'dist' needs a grid"});
    CHECK(ON_SYSTEM, {"byte @= 256", "a bit-vector of 8 bits cannot have this value"},
          {"byte @= n", "type mismatch: a bit-vector and a number"},
          {"exists a, b. @apart(a, b)", "'apart' needs a model whose states are places"});
}

static void bad_always(G_GNUC_UNUSED void **state) {
    CHECK(ON_GRID, {"@exists a. always p_a", "'always' needs 'forall' for every trace"},
          {"@forall a. forall timing. always p_a", "'always' takes no timing"},
          {"always p & @q", "'always' is allowed only as"}, {"@always p -> q", "'always' is allowed only as"},
          {"!@always p", "'always' is allowed only as"},
          {"always @H^1 p", "what follows 'always' must be a state formula"},
          {"@H^1 p -> always q", "the start of an 'always' formula must be a state formula"});
}

static void numbers_past_their_limits(G_GNUC_UNUSED void **state) {
    CHECK(ON_GRID, {"[p]^[0,@1000001]", "the end of a window cannot be more than the limit of 1000000 steps"},
          {"@H^1 [p]^[0,1000000]", "the time bound is more than the limit"},
          {"[p]^[0,1000000] @* p", "the time bound is more than the limit"},
          {"x < @99999999999999999999", "this number is larger than the limit"},
          {"let N = 600000000000000000; x + N + (@x - N) > 0", "this sum is larger than the limit"});
}

static void check_size(const char *head, const char *opening, const char *middle, const char *closing,
                       size_t count, const char *message) {
    g_autoptr(GString) text = g_string_new(head);
    for (size_t i = 0; i < count; i++) g_string_append(text, opening);
    g_string_append(text, middle);
    for (size_t i = 0; i < count; i++) g_string_append(text, closing);
    g_auto(Parsed) parsed = parse_on(ON_GRID, text->str);
    if (message)
        assert_contains(parsed.diagnostics.error, message);
    else if (!parsed.spec)
        fail_msg("%s", parsed.diagnostics.error);
}

static void nesting_has_a_limit(G_GNUC_UNUSED void **state) {
    static const char *const shapes[][2] = {{"(", ")"},       {"!(", ")"},      {"H^1 ", ""},
                                            {"[", "]^[0,1]"}, {"H1 p -> ", ""}, {"", " by H^1 q"},
                                            {"H1 q * (", ")"}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        check_size("", shapes[i][0], "p", shapes[i][1], LIMIT_NESTING - 1, NULL);
        check_size("", shapes[i][0], "p", shapes[i][1], 20 * LIMIT_NESTING,
                   "nested deeper than the limit of 1000");
    }
    check_size("", "[p]^[0,", "1", "]", 20 * LIMIT_NESTING, "nested deeper");
}

static void long_chains_are_not_nesting(G_GNUC_UNUSED void **state) {
    check_size("", "p * ", "q", "", 20000, NULL);
    check_size("", "x + 1 - ", "y > 0", "", 20000, NULL);
    check_size("", "p", "", "", 2000, "longer than the limit of 1000 bytes");
}

static void expansion_has_a_limit(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) text = g_string_new("let f0 = true;");
    for (int i = 1; i < 40; i++) g_string_append_printf(text, "let f%d = f%d by f%d;", i, i - 1, i - 1);
    check_size(text->str, "", "f39", "", 0,
               "written out, the formula is larger than the limit of 1000000 nodes");
    check_size("", "H^1 p <-> ", "p", "", 40, "larger than the limit of 1000000 nodes");
}

static void traces_have_a_limit(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) text = g_string_new("exists t0");
    for (int i = 1; i < LIMIT_TRACES; i++) g_string_append_printf(text, ", t%d", i);
    check_size(text->str, "", ". p_t1999", "", 0, NULL);
    check_size(text->str, "", ", extra. true", "", 0, "more traces than the limit of 2000");
    g_string_truncate(text, text->len - strlen(", t1999"));
    check_size(text->str, "", ", agents. true", "", 0, "more traces than the limit of 2000");
}

static void only_a_hopeless_window_gets_a_warning(G_GNUC_UNUSED void **state) {
    g_auto(Parsed) hopeless = parse_on(ON_GRID, "[H^2 p * q]^[3,5]");
    assert_non_null(hopeless.spec);
    assert_contains(
        hopeless.diagnostics.warnings->str,
        "f:1:13: warning: this can never be done: it needs 4 steps or more, and the window [3,5] has 3");
    g_auto(Parsed) tight = parse_on(ON_GRID, "[[p]^[1,9] * (H^7 q | p)]^[3,5]");
    assert_null(tight.diagnostics.warnings);
}

static void bad_knows(G_GNUC_UNUSED void **state) {
    CHECK(ON_GRID, {"knows(cam@)", "expected ',' and a fact after the view"},
          {"knows(cam, p, 1@, 2)", "expected ')' to end 'knows'"},
          {"exists a, b. knows(cam_a & @cam_b, p)",
           "a view is of one trace, and this one reads both 'a' and 'b'"},
          {"exists a, b. knows(cam_a @= cam_b, p)", "a view is of one trace"},
          {"exists a. knows(@true, p)", "a view lists values of one trace, such as pos_a"},
          {"exists a. knows(@cam, p)", "'cam' needs a trace"},
          {"knows(@H^1 q, p)", "a value must be a state formula"},
          {"exists a. knows(cam_a, @pick_up_a)",
           "a fact speaks of the trace of its view, and names none: drop the suffix and write 'pick_up'"},
          {"exists a. knows(cam_a, once(@p[a]))", "a fact speaks of the trace of its view"},
          {"exists a, b. knows(cam_a, @\"odd name\"[b])", "a fact speaks of the trace of its view"},
          {"exists a, b. knows(cam_a, @dist(a, b) < 2)", "'dist' relates traces"},
          {"exists a. knows(cam_a, @pik)", "unknown name 'pik'"},
          {"exists red, a. knows(cam_a, @home)",
           "only agents have the region 'home', and the trace 'a' is none"},
          {"knows(cam, @x)", "this is a number, and a formula is needed here"},
          {"knows(cam, @H^1 p)", "the fact of 'knows' must be a state formula"},
          {"knows(cam, once([p]^@[0,1]))", "what 'once' takes must be a state formula"},
          {"knows(@knows(cam, p), p)", "'knows' cannot stand in the view of another"},
          {"knows(cam, !@knows(cam, p))", "'knows' cannot stand in the fact of another"},
          {"@once(p)", "'once' belongs in the fact of a 'knows'"},
          {"knows(@initially(q), p)", "'initially' belongs in the fact of a 'knows'"},
          {"@changes(p)", "'changes' goes around the whole view"},
          {"knows(cam & @changes(x), p)", "'changes' goes around the whole view"},
          {"knows(cam, p, @-1)", "the look-back of 'knows' cannot be negative"},
          {"knows(cam, p, @forever)", "unknown constant 'forever'"},
          {"@know(cam, p)", "unknown function or earlier 'let' 'know'"});
    CHECK(ON_SYSTEM, {"!@knows(n, low)", "'knows' needs a finite model"});
    CHECK(ON_NO_MODEL, {"knows(cam, p) @= \"open\"", "type mismatch"});
    check_size("", "knows(cam, ", "p", ")", 20 * LIMIT_NESTING, "nested deeper");
}

static void past_operators_have_a_limit(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) text = g_string_new("knows(cam, initially(p)");
    for (int i = 1; i < LIMIT_PAST_OPERATORS; i++) g_string_append_printf(text, " | once(x = %d)", i);
    check_size(text->str, "", " | once(x = 1))", "", 0, NULL);
    check_size(text->str, "", " | once(q))", "", 0, "more 'once' and 'initially' than the limit of 30");
}

static void bad_objectives(G_GNUC_UNUSED void **state) {
    CHECK(
        ON_GRID, {"exists a. p_a minimize @x_a", "expected a term to minimize"},
        {"exists a. p_a minimize done,@", "expected a term to minimize"},
        {"exists a. p_a @maximize done", "there is only 'minimize'"},
        {"exists a. p_a minimize total @x_a", "expected '(' and an argument"},
        {"exists a. p_a minimize done @- done", "expected '+', ',' or the end of the objectives"},
        {"exists agents. p_red minimize sum r @done", "expected ':' after the name"},
        {"forall a. p_a @minimize done", "'minimize' needs a plan to choose"},
        {"forall a. always p_a @minimize done", "'minimize' needs a formula with a time bound"},
        {"exists a, b. exists timing. p_a @minimize done", "'minimize' needs traces that move in step"},
        {"exists a. forall b. exists c. p_a minimize done + @total(p_c)", "an objective reads only the plan"},
        {"exists a. forall b. p_a minimize @finish([p_b]^[0,1])", "an objective reads only the plan"},
        {"exists a. p_a minimize @total(6 - x_a)",
         "what 'total' adds up must not be negative, and by the ranges of its values this may be -1"},
        {"exists a, b. p_a minimize @total(y_a + 10 - dist(a, b))",
         "what 'total' adds up must not be negative"},
        {"exists a. p_a minimize total(@cam_a)", "'total' adds up a whole number or counts a state formula"},
        {"exists a. p_a minimize total(@H^1 p_a)", "what 'total' adds up must be a state formula"},
        {"exists a. p_a minimize total(y_a + 2*@x_a)", "an objective has no weights; repeat the term"},
        {"exists a. p_a minimize total(x_a*@2)", "an objective has no weights"},
        {"exists a. p_a minimize done + @2*total(x_a)", "an objective has no weights"},
        {"exists a. p_a minimize total(x_a)@*2", "an objective has no weights"},
        {"exists a. p_a minimize settled(@x_a)", "this is a number, and a formula is needed here"},
        {"exists a. H^1000 p_a minimize total(1000000000000) + @done",
         "within the time bound, this objective may"},
        {"exists a. H^1 p_a minimize @total(x_a + 1000000000000000000)",
         "within the time bound, this objective may"},
        {"exists a. p_a minimize done, done, done, done, done, done, done, done, @done",
         "more objectives than the limit of 8"});
    CHECK(ON_GRAPH, {"exists a. p_a minimize @sum r: done", "the model has no agents"});
    CHECK(ON_SYSTEM, {"exists a. low_a @minimize done", "'minimize' needs a finite model"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_grammar),
        cmocka_unit_test(bad_lets),
        cmocka_unit_test(bad_prefixes),
        cmocka_unit_test(bad_names),
        cmocka_unit_test(bad_types),
        cmocka_unit_test(bad_always),
        cmocka_unit_test(numbers_past_their_limits),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(long_chains_are_not_nesting),
        cmocka_unit_test(expansion_has_a_limit),
        cmocka_unit_test(traces_have_a_limit),
        cmocka_unit_test(only_a_hopeless_window_gets_a_warning),
        cmocka_unit_test(bad_knows),
        cmocka_unit_test(bad_objectives),
        cmocka_unit_test(past_operators_have_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
