/* Pattern databases and the dominance of resources may change no answer. They are held against the engine
 * without them, on maps with mud and chargers, and missions whose windows open late. */
#include "check/check.h"
#include "engine/search/grammar.h"
#include "engine/search/solving.h"
#include "model/robot_forms.h"
#include "support/support.h"

enum { PLAIN_EFFORT = 40000, TUNINGS_PER_CASE = 4 };

static const Rule GRAMMAR[] = {
    {'M',
     0,
     {"map: |\n  S$c$c$c$c\n  $c$c$cp$c\n  $cm$c$cC\n  $cq$c$c$c\ninitial: S\nobserve: {cam: $z}\n$o\n"
      "costs: {e: [$e, {when: m, add: 1$3}, $e]}\n"}},
    {'c', 0, {".", ".", ".", ".", ".", ".", ".", ".", "#", "#", "m", "m", "m", "m", "p", "q", "C", "S"}},
    {'z', 0, {"y", "{east: {rect: [3, 0, 4, 3]}}"}},
    {'e',
     0,
     {"{when: action != \"stay\", add: 1}", "{when: action != \"stay\", add: 1}", "{when: x > $3, add: $3}",
      "{when: p | q, add: $2}", "{add: $1}"}},
    {'o', 0, {"", "", "", "", "blocked: stay", "moves: [right, down, left]", "moves: turning"}},
    /* A robot that runs down, and may have a key. */
    {'R',
     0,
     {"variables: {fuel: {range: [0, 6], initial: $I}, key: {initial: false}}\nrules: [$d, $C$K]\n$Q"}},
    {'I', 0, {"6", "6", "[2, 5]"}},
    {'d',
     0,
     {"{when: action != \"stay\", set: {fuel: fuel - 1}}",
      "{when: action != \"stay\", set: {fuel: fuel - 1}}", "{when: m, set: {fuel: fuel - 2}}",
      "{set: {fuel: fuel - 1}}"}},
    {'C',
     0,
     {"{when: C, set: {fuel: 6}}", "{when: C, set: {fuel: 6}}", "{when: C & fuel < 6, set: {fuel: fuel + 1}}",
      "{when: C | q, set: {fuel: 5}}"}},
    {'K', 0, {"", "", ", {when: q, set: {key: true}}"}},
    {'Q', 0, {"", "", "", "require: m -> fuel > 1", "require: x = 4 -> key"}},

    {'w', 0, {"^[0,14]", "^[0,4+$9]", "^[$9,14]", "^[3+$5,9+$3]"}},
    {'s', 0, {"p_t", "q_t", "p_t", "q_t", "C_t", "m_t", "H^$2 p_t", "H^$2 q_t", "H^2 !m_t", "$f"}},
    {'f', 0, {"p_t & x_t > 2", "q_t | C_t"}},
    {'m',
     2,
     {"[$s]$w", "[$s]$w * [$s]$w", "[$s]$w * [$s]$w * [$s]$w", "($m & $m)", "($m | $m)", "($m * $m)",
      "($m while !C_t)", "($m * $s)", "($m & H^(5+$9) x_t < 4)", "($m & ![C_t]$w)", "[$m]^[$3,16]",
      "($m by [C_t]$w)"}},
    {'F',
     0,
     {"fuel_a > $3", "fuel_a != 0", "fuel_a = $6", "fuel_a < 5", "fuel_a + x_a >= 4", "key_a", "!key_a"}},
    {'L',
     0,
     {"let m(t) = $m; exists a. m(a)", "let m(t) = $m; exists a. m(a) & [$F]$w",
      "let m(t) = $m; exists a. m(a) while $F | x_a < 2", "let m(t) = $m; exists a. [$F]$w * m(a)"}},
    {'P',
     0,
     {"let m(t) = $m; exists a, b. m(a) while cam_a = cam_b & !p_b",
      "let m(t) = $m; let n(t) = [$s]$w; exists a, b. m(a) & n(b) while pos_a != pos_b | S_a",
      "let m(t) = $m; exists a. forall b. m(a) & ([cam_a != cam_b]$w | [!q_b]^[4,6])"}},
    {'t',
     0,
     {"total(e_a)", "total(e_a)", "total(e_a)", "done", "total(m_a)", "total(e_a + 1)", "total(e_a) + done",
      "total(cam_a = cam_a & x_a > 2)", "settled(!m_a)", "finish([C_a]^[0,9]) + total(e_a)"}},
    {'O', 0, {"minimize $t", "minimize $t", "minimize $t, $t", "minimize $t, $t, $t"}},
    {0},
};

typedef struct Family {
    const char *model, *formula;
    Ranking ranking;
} Family;

/* The scores of the points of the front, or of the one plan; NULL if the effort is not enough. */
static GArray *scores_by(const Tuning *tuning, Problem problem, const char **fault) {
    problem.tuning = tuning;
    problem.incumbent = incumbent_new(&problem);
    Result *result = result_new();
    search_solve(&problem, &result);
    const bool is_decided = result->verdict != VERDICT_UNKNOWN;
    g_autoptr(GPtrArray) plans = incumbent_front(problem.incumbent);
    incumbent_free(g_steal_pointer(&problem.incumbent));
    g_ptr_array_add(plans, result);
    GArray *scores = is_decided ? g_array_new(false, false, sizeof(Score)) : NULL;
    for (guint i = 0; scores && i < plans->len; i++) {
        Result *plan = plans->pdata[i];
        if (plan->verdict != VERDICT_HOLDS) continue;
        g_array_append_vals(scores, (Score[]){result_score(plan)}, 1);
        plan->effort = 0; /* the checker then holds the plan against the formula, and seeks no better one */
        plan->has_cost_bounds = problem.ranking == RANKING_PARETO;
        check_answer(&problem, 0, plan);
        if (plan->fault) *fault = g_intern_string(plan->fault);
    }
    return scores;
}

/* The side searches begin at once, as they would on a large map. */
static Tuning eager_tuning(void) {
    Tuning tuning = STANDARD_TUNING;
    tuning.head_start_per_step = tuning.head_start_per_cell = tuning.first_plans_join_from = 0;
    tuning.search_first_turn = 1;
    return tuning;
}

/* Returns how many plans it has, or ABSENT if the plain engine cannot tell. */
static int check_case(const Family *family, guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree char *model = grammar_expand(GRAMMAR, family->model, 0, random);
    g_autofree char *formula = grammar_expand(GRAMMAR, family->formula, 2, random);
    g_autoptr(Job) job = prepared_job("model.yaml", model, formula);
    job_draw_robot_form(job, random, false);
    Problem problem = *job_problem(job);
    problem.ranking = family->ranking;
    problem.most_effort = PLAIN_EFFORT;
    Tuning plain = tuning_without_rules();
    plain.search_dominance = plain.search_heuristic = plain.search_look_ahead = true;
    const char *fault = NULL;
    g_autoptr(GArray) expected = scores_by(&plain, problem, &fault);
    if (!expected) return ABSENT;
    problem.most_effort = 0;
    for (size_t i = 0; i < TUNINGS_PER_CASE && !fault; i++) {
        const Tuning tuning = i == 0   ? STANDARD_TUNING
                              : i == 1 ? eager_tuning()
                                       : tuning_random(g_rand_int(random));
        g_autoptr(GArray) scores = scores_by(&tuning, problem, &fault);
        if (scores->len != expected->len ||
            (scores->len && memcmp(scores->data, expected->data, scores->len * sizeof(Score)) != 0))
            fault = "another score";
    }
    if (fault) fail_msg("%s, with seed %u:\n%s\n%s", fault, seed, model, formula);
    return (int)expected->len;
}

static void check_family(Family family, guint32 usual_count) {
    const guint32 count = grammar_case_count(usual_count);
    guint32 with_plans = 0;
    for (guint32 seed = 0; seed < count; seed++) with_plans += check_case(&family, seed) > 0;
    assert_true(with_plans > count / 5);
}

static void test_one_robot_has_the_same_optimum(G_GNUC_UNUSED void **state) {
    check_family((Family){"$M", "let m(t) = $m; exists a. m(a) $O", RANKING_LEXICOGRAPHIC}, 300);
}

static void test_two_robots_have_the_same_optimum(G_GNUC_UNUSED void **state) {
    check_family((Family){"$M", "$P $O", RANKING_LEXICOGRAPHIC}, 60);
    check_family(
        (Family){"$M",
                 "let m(t) = $m; let n(t) = [$s]$w; exists a, b. m(a) & n(b) while apart(a, b) | S_a "
                 "minimize total(e_a + e_b), $t",
                 RANKING_LEXICOGRAPHIC},
        40);
}

/* Standing still is dear there, so a run that is cut short and filled with waiting costs more. */
static void test_a_robot_is_priced_after_the_body_is_through_with_it(G_GNUC_UNUSED void **state) {
    check_family(
        (Family){"$M",
                 "let n(t) = [$s]$w; exists a, b. [cam_a = cam_b]^[0,$2] & [x_b > $1]^[2+$5,12] | n(b) "
                 "minimize total(action_a = \"stay\") + $t",
                 RANKING_LEXICOGRAPHIC},
        40);
}

static void test_a_plan_survives_objectives_that_read_no_trace(G_GNUC_UNUSED void **state) {
    check_family((Family){"$M",
                          "let m(t) = $m; let n(t) = [$s]$w; exists a. forall b. m(a) | n(b) minimize done",
                          RANKING_LEXICOGRAPHIC},
                 30);
}

static void test_a_battery_changes_no_deadline(G_GNUC_UNUSED void **state) {
    check_family((Family){"$M$R", "$L", RANKING_NONE}, 200);
    check_family((Family){"$M$R", "$P", RANKING_NONE}, 40);
}

static void test_a_battery_changes_no_optimum(G_GNUC_UNUSED void **state) {
    check_family((Family){"$M$R", "$L $O", RANKING_LEXICOGRAPHIC}, 150);
    check_family((Family){"$M$R", "$P $O", RANKING_LEXICOGRAPHIC}, 30);
    check_family((Family){"$M$R", "$L minimize total(6 - fuel_a), $t", RANKING_LEXICOGRAPHIC}, 30);
}

static void test_the_front_is_the_same(G_GNUC_UNUSED void **state) {
    check_family((Family){"$M", "let m(t) = $m; exists a. m(a) minimize $t, $t", RANKING_PARETO}, 100);
    check_family((Family){"$M$R", "$L minimize $t, $t", RANKING_PARETO}, 60);
    check_family((Family){"$M$R", "$P minimize $t, $t", RANKING_PARETO}, 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_one_robot_has_the_same_optimum),
        cmocka_unit_test(test_two_robots_have_the_same_optimum),
        cmocka_unit_test(test_a_robot_is_priced_after_the_body_is_through_with_it),
        cmocka_unit_test(test_a_plan_survives_objectives_that_read_no_trace),
        cmocka_unit_test(test_a_battery_changes_no_deadline),
        cmocka_unit_test(test_a_battery_changes_no_optimum),
        cmocka_unit_test(test_the_front_is_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
