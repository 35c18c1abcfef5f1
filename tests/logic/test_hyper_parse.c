/* What formulas are read as. Each printed text must also parse to itself. */
#include "logic/hyper/knowledge_uses.h"
#include "logic/hyper/print.h"
#include "logic/parsing.h"

static void check_read(Setting setting, const SpecOptions *options, const char *text, const char *expected) {
    g_auto(Parsed) parsed = parse_with(setting, options, text);
    if (!parsed.spec) fail_msg("%s", parsed.diagnostics.error);
    assert_string_equal(parsed.spec->text, expected);
    g_auto(Parsed) again = parse_on(setting, expected);
    if (!again.spec) fail_msg("%s", again.diagnostics.error);
    assert_string_equal(again.spec->text, expected);
    if (parsed.spec->body) assert_int_equal(again.spec->body->bound, parsed.spec->body->bound);
}

static void reads_on(Setting setting, const char *text, const char *expected) {
    check_read(setting, &(SpecOptions){.implicit = FORALL}, text, expected);
}

static void reads(const char *text, const char *expected) { reads_on(ON_GRID, text, expected); }

static void body_reads(const char *body, const char *expected) {
    g_autofree char *text = g_strconcat("exists a, b. ", body, NULL);
    g_autofree char *whole = g_strconcat("exists a, b. ", expected, NULL);
    reads(text, whole);
}

static Time bound_of(const char *text) {
    g_auto(Parsed) parsed = parse_on(ON_GRID, text);
    return parsed.spec->body->bound;
}

static void operators_group_by_precedence(G_GNUC_UNUSED void **state) {
    body_reads("H^1 p_a | H^1 q_a & H^2 p_b * q_b", "H^1 p_a | (H^1 q_a & (H^2 p_b * q_b))");
    body_reads("H^1 p_a by H^1 q_a | p_b before q_b while p_a",
               "((H^1 p_a by (H^1 q_a | p_b)) before q_b) while p_a");
    body_reads("H^1 p_a -> H^1 q_a -> p_b", "H^1 p_a -> (!H^1 q_a | p_b)");
    body_reads("H^1 p_a <-> q_a", "(H^1 p_a & q_a) | (!H^1 p_a & !q_a)");
    body_reads("p_a <-> q_a | p_b", "p_a = (q_a | p_b)");
    body_reads("!H^2 x_a + 1 > y_b - 2 - x_b", "!H^2 (y_b - (2 + x_b) < x_a + 1)");
    body_reads("! x_a == -3 & 4 <= y_a", "x_a != -3 & y_a >= 4");
    body_reads("[p_a | q_a] & [[p_b]][1, 2]", "(p_a | q_a) & [p_b]^[1,2]");
}

static void state_formulas_stay_state_formulas(G_GNUC_UNUSED void **state) {
    body_reads("H^1 p_a while (p_b while q_b)", "H^1 p_a while (p_b & q_b)");
    body_reads("(p_a by q_a) & (p_b before q_b)", "p_a & p_b & !q_b");
    body_reads("TRUE & H^1 p_a | False", "H^1 p_a");
}

static void the_bound_follows_the_table(G_GNUC_UNUSED void **state) {
    assert_int_equal(bound_of("p"), 0);
    assert_int_equal(bound_of("H^2 [p]^[1,5]"), 7);
    assert_int_equal(bound_of("[H^9 p | q]^[0,3] * p * H^2 q"), 7);
    assert_int_equal(bound_of("!(H^4 p) while q"), 4);
    assert_int_equal(bound_of("p by H^3 q"), 3);
    assert_int_equal(bound_of("false & H^6 p"), 6);
    assert_int_equal(bound_of("true | H^6 p"), 6);
}

static void names_find_their_trace(G_GNUC_UNUSED void **state) {
    body_reads("pick_up_a & p[b] & \"odd name\"[a]", "pick_up_a & p_b & \"odd name\"[a]");
    reads("exists a, up_a. pick_up_a & pick_up[a]", "exists a, up_a. pick_up_a & pick_up[a]");
    body_reads("pos_a = \"s_1_2\" & \"up\" != A_b & dist(a, b) < 2",
               "pos_a = \"s_1_2\" & \"up\" != A_b & dist(a, b) < 2");
    reads("[H^1 pick_up]^[0,2]", "forall run. [H^1 pick_up_run]^[0,2]");
    check_read(ON_GRID, &(SpecOptions){.implicit = EXISTS}, "p", "exists run. p_run");
}

static void lets_are_expanded_in_their_own_scope(G_GNUC_UNUSED void **state) {
    reads("let T = 4; let m(t) = [H^(T-3) p_t]^[0,T+1]; let n = bound(m(a)); exists a, b. H^n m(b)",
          "exists a, b. H^5 [H^1 p_b]^[0,5]");
    reads("let inner = p_a; let outer(a) = inner & q_a; exists a, b. outer(b)", "exists a, b. p_a & q_b");
    reads("let swap(a, b) = x_a < x_b; exists a, b. swap(b, a)", "exists a, b. x_b < x_a");
    reads("let m(z, k, s) = x_k < x_s & p_z; exists a, b, c. m(a, b, c)", "exists a, b, c. x_b < x_c & p_a");
    reads("let UP = \"up\"; let T = 2; H^T (action = UP) while x < bound(H^T p)",
          "forall run. H^2 (action_run = \"up\") while x_run < 2");
}

static void numbers_come_from_options(G_GNUC_UNUSED void **state) {
    const SpecOptions options = {(NamedNumber[]){{"T", 7}, {"U", 2}}, 2, (NamedNumber[]){{"a", 11}}, 1,
                                 .implicit = EXISTS};
    check_read(ON_GRID, &options, "let T = 1; let V = T + U; exists a. H^length(a) [p_a]^[U,V]",
               "exists a. H^11 [p_a]^[2,9]");
}

static void agents_are_bound_and_printed_as_written(G_GNUC_UNUSED void **state) {
    reads("exists agents. [all r: home_r]^[0,9] while apart(agents)",
          "exists agents. [all r: home_r]^[0,9] while apart(agents)");
    reads("exists red. forall blue. any t: H^1 p_t", "exists red. forall blue. any r: H^1 p_r");
    reads("exists agents, r. all t: (p_t & q_r)", "exists agents, r. p_red & q_r & p_blue");
    reads("exists a in red, b in crash. forall c in crash(blue). home_a & apart(a, b, c) & !apart(a, a)",
          "exists a in red, b in crash. forall c in crash(blue). home_a & apart(a, b, c)");
}

static void a_timing_ends_the_prefix(G_GNUC_UNUSED void **state) {
    reads("let D = 2; forall a. exists timing drift D+1. p_a", "forall a. exists timing drift 3. p_a");
    reads("F_a F_b . A_P E_P . p_a", "forall a, b. exists timing drift 2. p_a");
}

static void text_from_a_paper_is_read(G_GNUC_UNUSED void **state) {
    const char *meant = "exists a. forall b in red. (!p_a | [H^1 (x_a - 1 <= y_b)]^[0,2]) -> "
                        "(q_a * (action_a != \"up\" & x_a >= 1))";
    reads("∃a ∀b ∈ red. ¬p_a ∨ [Hˆ1 x_a − 1 ≤ y_b]^[0,\u00A02] → q_a ⊙ (action_a ≠ “up” ∧ x_a ≥ 1)", meant);
    reads("# one\r\nexists a. // two\r\nforall b in red.\t!𝑝_𝑎 || [H1 x_a – 1 <= y_b]［0，2］ => "
          "q_a ∗ (action_a =\u0338 ‘up’ && x_a ⩾ 1);\r\n",
          meant);
}

static void equal_holds_compare_their_values(G_GNUC_UNUSED void **state) {
    body_reads("H^2 p_a = H^2 p_b", "H^2 (p_a = p_b)");
    reads("H^2 p = H^2 q", "forall run. H^2 (p_run = q_run)");
    reads("E_a E_b H^[3-1] I_a != H2 I_b", "exists a, b. H^2 (I_a & I_b & pos_a != pos_b)");
    reads("E_a. E_b. H^1 A_a = H^1 A_b & p_a = p_b", "exists a, b. H^1 (A_a = A_b) & p_a = p_b");
}

#define STOP " * [H^1 P1_u & H^1 P1_v]^[3,8] * "
#define MISSION(t) "([H^1 I_" t "]^[0,2] * [H^1 P1_" t "]^[3,8] * [H^1 G_" t "]^[4,6])"

static void check_objective(const char *text, const char *objective, const char *solved) {
    g_auto(Parsed) parsed = parse_on(ON_GRID, text);
    assert_string_equal(parsed.spec->hypersym_pattern, objective);
    reads(text, solved);
    g_auto(Parsed) literal = parse_with(ON_GRID, &(SpecOptions){.literal = true}, text);
    assert_null(literal.spec->hypersym_pattern);
}

static void three_objectives_are_recognised(G_GNUC_UNUSED void **state) {
    check_objective("E_v F_u [H^1 I_u = H^1 I_v]^[0,2]" STOP
                    "([H^1 G_v]^[4,6] & [H^1 G_v] -> [H^1 G_u]^[4,6])",
                    "shortest path", "exists v. forall u. " MISSION("v") " by " MISSION("u"));
    check_objective(
        "E_u F_v [H^1 I_u != H^1 I_v]^[0,2]" STOP "[H1 G_u & H1 G_v]^[4,6] & [H^4 A_u = H^4 A_v]^[3,9]",
        "robust to the start", "exists u. forall v in crash. [A_v != A_u]^[0,18] | " MISSION("v"));
    check_objective("E_u F_v ([H^1 I_u & H^1 I_v]^[0,2]" STOP
                    "[H1 G_u & H1 G_v]^[4,6]) & [H^1 A_u != H^1 A_v] -> "
                    "[H^6 A_u = H^6 A_v]^[2,10]",
                    "robust to one wrong action",
                    "exists u in bump. forall v in bump. pos_u != pos_v | "
                    "[A_v != A_u * [A_v != A_u]^[0,18]]^[0,18] | " MISSION("v"));
}

static void near_misses_mean_what_they_say(G_GNUC_UNUSED void **state) {
    static const char *const texts[] = {
        "E_u E_v [H^1 I_u != H^1 I_v]^[0,2]" STOP "[H1 G_u & H1 G_v]^[4,6] & [H^4 A_u = H^4 A_v]^[3,9]",
        "E_u F_v A_P [H^1 I_u != H^1 I_v]^[0,2]" STOP "[H1 G_u & H1 G_v]^[4,6] & [H^4 A_u = H^4 A_v]^[3,9]",
        "E_u F_v [H^1 p_u != H^1 p_v]^[0,2]" STOP "[H1 G_u & H1 G_v]^[4,6] & [H^4 A_u = H^4 A_v]^[3,9]",
        "E_u F_v [H^1 I_u != H^1 I_v]^[0,2]" STOP "[H1 G_u & H1 p_v]^[4,6] & [H^4 A_u = H^4 A_v]^[3,9]",
        "E_u F_v [H^1 I_u != H^1 I_v]^[0,2]" STOP "[H1 G_u & H1 G_v]^[4,6] & [H^4 x_u = H^4 x_v]^[3,9]",
        "E_u F_v [H^1 I_u = H^1 I_v]^[0,2]" STOP "[H^1 G_u = H^1 G_v]^[4,6]",
        "E_u F_v [H^1 I_u = H^1 I_v]^[0,2]" STOP "([H^1 G_v]^[4,6] & [H^1 G_v] -> [H^1 G_u]^[4,6])",
        "exists u. forall v. [H^1 I_u = H^1 I_v]^[0,2]" STOP
        "([H^1 G_u]^[4,6] & [H^1 G_u] -> [H^1 G_v]^[4,6])",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_auto(Parsed) parsed = parse_on(ON_GRID, texts[i]);
        assert_null(parsed.spec->hypersym_pattern);
    }
}

static void always_has_three_parts(G_GNUC_UNUSED void **state) {
    reads("always p", "forall run. always p_run");
    reads("let same = always A_a = A_b; forall a, b. p_a & same & q_b -> always cam_a = cam_b & always p_b",
          "forall a, b. (p_a & q_b) & always (A_a = A_b) -> always (cam_a = cam_b & p_b)");
    g_auto(Parsed) parsed = parse_on(ON_GRID, "forall a. p_a -> always q_a");
    assert_null(parsed.spec->body);
    assert_true(expr_is_bool(parsed.spec->always.assumption, true));
    assert_int_equal(parsed.spec->always.start->op, EXPR_VAR);
}

static void symbolic_models_have_more_kinds_of_number(G_GNUC_UNUSED void **state) {
    reads_on(
        ON_SYSTEM, "level - 0.25 + n > 0.5 - 0.45 & byte + 255 < 3 & n < 99999999999999999999",
        "forall run. level_run + n_run - 0.25 > 0.05 & byte_run + 255 < 3 & n_run < 99999999999999999999");
    reads_on(ON_SYSTEM, "forall a, b. pos_a = pos_b",
             "forall a, b. n_a = n_b & level_a = level_b & byte_a = byte_b");
    g_auto(Parsed) parsed = parse_on(ON_SYSTEM, "forall a, b. H^2 low_b");
    assert_string_equal(parsed.spec->text, "forall a, b. H^2 low_b");
    const Expr *low = parsed.spec->body->args[0]->state;
    assert_int_equal(low->op, EXPR_LT);
    assert_int_equal(low->args[0]->frame, 1);
}

static void without_a_model_any_name_will_do(G_GNUC_UNUSED void **state) {
    const char *text = "exists agents. forall g in guard. [all r: goal_r]^[0,9] while "
                       "(fuel_g + 1 > 2 & mode_g = \"on\" & seen_g = x_g & apart(agents))";
    reads_on(ON_NO_MODEL, text,
             "exists agents. forall g in guard. [all r: goal_r]^[0,9] while "
             "(fuel_g + 1 > 2 & mode_g = \"on\" & seen_g = x_g & apart(agents))");
    reads_on(ON_NO_MODEL, "pos = \"idle\"", "forall run. pos_run = \"idle\"");
    reads_on(ON_NO_MODEL, "exists a, b. goal_a & goal_b", "exists a, b. goal_a & goal_b");
}

static void knows_is_a_state_formula(G_GNUC_UNUSED void **state) {
    body_reads("H^1 p_a while !knows(cam[b], once(p & initially(x > 1)), 0)",
               "H^1 p_a while !knows(cam_b, once(p & initially(x > 1)))");
    body_reads("knows(changes(cam_a = \"west\" & (x_a > 3)), p -> q, ever) = q_b",
               "knows(changes(cam_a = \"west\" & x_a > 3), !p | q, ever) = q_b");
    body_reads("knows((p_a | q_a) & !!(p_a & q_a), \"odd name\" & pick_up & G)",
               "knows((p_a | q_a) & (p_a & q_a) = true, \"odd name\"[a] & pick_up & G)");
    reads("let K = 2; let secret = once(p); let eyes(t) = cam_t & A_t; let hides(t) = !knows(eyes(t), "
          "secret, 2*K+1); "
          "forall a. always hides(a)",
          "forall a. always !knows(cam_a & A_a, once(p), 5)");
    reads("exists agents. all r: knows(cam_r, home)", "exists agents. all r: knows(cam_r, home)");
    reads("forall a. exists timing. knows(pos_a, x < bound(H^3 p_a))",
          "forall a. exists timing drift 2. knows(pos_a, x < 3)");
    reads_on(ON_NO_MODEL, "knows(x, \"rear-cam\" = \"east\")",
             "forall run. knows(x_run, \"rear-cam\"[run] = \"east\")");
    reads("knows(cam, p)", "forall run. knows(cam_run, p)");
    reads_on(ON_NO_MODEL, "knows(mic + 1, door = \"open\")",
             "forall run. knows(mic_run + 1, door = \"open\")");
    check_read(ON_GRID, &(SpecOptions){.defines = &(NamedNumber){"K", 7}, .define_count = 1},
               "exists a. knows(cam_a, p, K)", "exists a. knows(cam_a, p, 7)");
}

static void the_words_of_knows_are_not_reserved(G_GNUC_UNUSED void **state) {
    reads_on(ON_NO_MODEL, "knows & once * initially * changes | ever",
             "forall run. (knows_run & (once_run * initially_run * changes_run)) | ever_run");
    reads("exists knows, once, ever. p_knows & p[once] & dist(ever, once) < 2",
          "exists knows, once, ever. p_knows & p_once & dist(ever, once) < 2");
    reads("let once(t) = H^1 p_t; let knows(t, u) = p_t = p_u; let changes = 2; exists a, b. once(a) & "
          "H^changes (knows(a, b))",
          "exists a, b. H^1 p_a & H^2 (p_a = p_b)");
    reads("let ever = 3; knows(cam, p, ever)", "forall run. knows(cam_run, p, 3)");
    reads_on(ON_NO_MODEL, "knows(changes, once(once) & ever, ever)",
             "forall run. knows(changes_run, once(once) & ever, ever)");
}

static void each_different_knows_is_listed_once(G_GNUC_UNUSED void **state) {
    g_auto(Parsed) parsed =
        parse_on(ON_GRID, "exists a, b. knows(cam_b & x_b, p) * knows(x_a & cam_a, p, 0) * "
                          "knows(cam_b & x_b, p) * knows(changes(cam_b), q, 1)");
    const Spec *spec = parsed.spec;
    assert_int_equal(spec->knowledge_count, 2);
    assert_true(support_is_only(spec->knowledge[1].view[0]->support, 0));
    assert_true(support_is_only(spec->knowledge[1].fact->support, 0));
    g_autoptr(GPtrArray) uses = spec_knowledge_uses(spec);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < uses->len; i++) print_state(spec, uses->pdata[i], g_string_append_c(text, ' '));
    print_knowledge(spec, &spec->knowledge[1], NULL, g_string_append_c(text, ' '));
    print_view(spec, &spec->knowledge[0], NULL, g_string_append_c(text, ' '));
    assert_string_equal(text->str, " knows(cam_b & x_b, p) knows(cam_a & x_a, p) knows(changes(cam_b), q, 1)"
                                   " knows(changes(cam), q, 1) cam & x");
}

static void objectives_follow_the_body(G_GNUC_UNUSED void **state) {
    body_reads("[p_a]^[0,9]; minimise total(7 - x_a + dist(a, b)) + done, total(!p_b), settled(p_a -> q_a);",
               "[p_a]^[0,9] minimize total(7 + dist(a, b) - x_a) + done, total(!p_b), settled(!p_a | q_a)");
    reads("let go(t) = [home_t]^[0,4]; exists agents. all r: go(r) minimize sum t: finish(go(t)) + done",
          "exists agents. all r: [home_r]^[0,4] minimize sum r: finish([home_r]^[0,4]) + done");
    reads(
        "exists agents. p_red minimize sum r: sum s: total(x_r < x_s & p_red & !p_red)",
        "exists agents. p_red minimize total(x_red < x_red & p_red & !p_red) + total(x_red < x_blue & p_red "
        "& !p_red) + total(x_blue < x_red & p_red & !p_red) + total(x_blue < x_blue & p_red & !p_red)");
    reads("let T = 2; exists a. x_a < 2 * T minimize total(x_a < 3)",
          "exists a. x_a < 4 minimize total(x_a < 3)");
    check_read(ON_GRID, &(SpecOptions){.implicit = FORALL, .may_plan = true},
               "[p]^[0,3] while !G minimize done", "exists run. [p_run]^[0,3] while !G_run minimize done");
    reads("[p]^[0,3] minimize total(q)", "forall run. [p_run]^[0,3]");
}

static void the_words_of_minimize_are_not_reserved(G_GNUC_UNUSED void **state) {
    reads_on(ON_NO_MODEL, "let minimize = 2; H^minimize done & total * sum | finish & settled",
             "forall run. (H^2 done_run & (total_run * sum_run)) | (finish_run & settled_run)");
    reads_on(ON_NO_MODEL,
             "let total(t) = done_t; exists minimize. total(minimize) minimize total(total(minimize)), done",
             "exists minimize. done_minimize minimize total(done_minimize), done");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_group_by_precedence),
        cmocka_unit_test(state_formulas_stay_state_formulas),
        cmocka_unit_test(the_bound_follows_the_table),
        cmocka_unit_test(names_find_their_trace),
        cmocka_unit_test(lets_are_expanded_in_their_own_scope),
        cmocka_unit_test(numbers_come_from_options),
        cmocka_unit_test(agents_are_bound_and_printed_as_written),
        cmocka_unit_test(a_timing_ends_the_prefix),
        cmocka_unit_test(text_from_a_paper_is_read),
        cmocka_unit_test(equal_holds_compare_their_values),
        cmocka_unit_test(three_objectives_are_recognised),
        cmocka_unit_test(near_misses_mean_what_they_say),
        cmocka_unit_test(always_has_three_parts),
        cmocka_unit_test(symbolic_models_have_more_kinds_of_number),
        cmocka_unit_test(without_a_model_any_name_will_do),
        cmocka_unit_test(knows_is_a_state_formula),
        cmocka_unit_test(the_words_of_knows_are_not_reserved),
        cmocka_unit_test(each_different_knows_is_listed_once),
        cmocka_unit_test(objectives_follow_the_body),
        cmocka_unit_test(the_words_of_minimize_are_not_reserved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
