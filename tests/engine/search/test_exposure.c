/* Plans and runs that give a fact away: the elimination of a universal trace, the earliest leak, and the
 * two-way observer for `once`. */
#include "check/check.h"
#include "engine/search/drawn_case.h"
#include "engine/search/two_way/earliest_leak.h"
#include "engine/search/two_way/two_way_observer.h"
#include "logic/hyper/alibi_elimination.h"
#include "model/plan.h"
#include "support/support.h"

enum { PLAIN_EFFORT = 100000, WALK = 10, SIDE = 64, EFFORT = 60000 };

static const Rule GRAMMAR[] = {
    {'M', 0, {"$G", "$G", "$K"}},
    {'G', 0, {"map: |\n  S$c$c$c$c$c\n$r  $c$c$cp$c$c\n  $cq$c$c$c$c\ninitial: S\nobserve: {cam: $z}\n$o"}},
    {'r', 0, {"  $c$c$c$c$c$c\n"}},
    {'c', 0, {".", ".", ".", ".", ".", ".", ".", ".", ".", ".", ".", ".", "#", "#", "#", "p", "q", "S"}},
    {'z',
     0,
     {"y", "{west: {rect: [0, 0, $2, 3]}, south: {rect: [$3, 3, 5, 3]}}", "{east: {rect: [4, $2, 5, 3]}}",
      "{door: {rect: [$3, 2, 4, 2]}, hall: {rect: [$2, $1, 2, 3]}}"}},
    {'o',
     0,
     {"", "", "", "", "moves: eight", "moves: [right, down]", "moves: [left, right, up, down]",
      "blocked: crash"}},
    {'K',
     0,
     {"states: {n0: {p: false, q: false, cam: 0, x: 0, y: 0}, n1: $v, n2: $v, n3: $v, n4: $v, n5: $v, n6: "
      "$v, "
      "n7: $v}\ninitial: [n0, n7]\nedges: [[n0, n$7], [n1, n$7], [n2, n$7], [n3, n$7], [n4, n$7], [n5, n$7], "
      "[n6, n$7], [n7, n$7], $e, $e, $e, $e, $e, $e, $e, $e, $e]"}},
    {'v', 0, {"{p: $b, q: $b, cam: $1, x: $4, y: $1}"}},
    {'b', 0, {"true", "false", "false"}},
    {'e', 0, {"{from: n$7, to: n$7, action: go}", "{from: n$7, to: n$7, action: stay}"}},

    {'w', 0, {"^[0,9]", "^[0,4+$5]", "^[$5,9]"}},
    {'m',
     3,
     {"[p_a]$w", "[H^$2 q_a]$w", "[x_a > $3]$w", "($m * $m)", "($m $j $m)", "($m while !q_a)", "!$m",
      "[action_a = \"stay\"]$w", "(x_a = 0 & $m)"}},
    {'j', 0, {"&", "|"}},
    {'J', 0, {"&", "&", "&", "|", "by", "before", "->", "*"}},
    /* What `z` shares with `a`, how it differs, and where it is. */
    {'Y',
     0,
     {"cam_a = cam_z", "cam_a = cam_z", "y_z = y_a", "action_a = action_z", "(p_a = p_z & y_a = y_z)"}},
    {'D', 0, {"cam_a != cam_z", "cam_z != cam_a", "!($Y)", "(y_a != y_z | cam_a != cam_z)"}},
    {'Z', 0, {"p_z", "p_z", "(p_z | q_z)", "x_z > $3", "!(y_z < 2 & !p_z)", "(p_z | q_a)", "(p_z & !q_z)"}},
    {'L', 0, {"9", "9", "9", "9", "9", "9", "9", "9", "9", "$9"}},
    {'C',
     4,
     {"[$D]^[0,$L] | [$Z]^[0,$L]", "[$D | $Z]^[0,$L]", "[$Y -> $Z]^[0,$L]", "H^$L $Y -> [$Z]^[0,$L]",
      "$Z | [$D]^[0,$L]", "$Z | $C", "[$Z]^[$L,9] | $C", "[$Z]^[0,$L] | $C", "!H^$L ($Y & !($Z))",
      "!(($m) while $Y & !($Z))", "($m) by (($m) while $Y & !($Z))", "[$D]^[0,9] | ([$Z]^[0,$L] & $m)",
      "[$D]^[0,9] | ([$Z]^[0,9] & [$Z]^[0,9])", "($C) $J ($m)", "($m) $J ($C)", "($C) $j ($C)",
      "($C) while !q_a", "!($C)", "H^9 !($Z) -> $C"}},
    {'A', 0, {"H^$7 ($Y & !($Z))", "x_a = 0 -> !($Z) & H^(1+$6) $Y", "H^6 $Y & [!($Z)]^[6,6]"}},
    {'V', 0, {"cam_a", "cam_a", "y_a", "cam_a & (x_a > 2)"}},
    {'F',
     0,
     {"once(p)", "once(p)", "once(p | q)", "once(x > $3)", "initially(x = 0) | once(p)", "initially(y = 0)"}},
    {'k', 0, {"knows($V, $F)"}},
    {0},
};

/* It asks for the least deadline, if it has one. */
static Case case_of(const char *model_rule, const char *formula_rule, guint32 seed) {
    Case drawn = case_draw(GRAMMAR, model_rule, formula_rule, 2, seed);
    drawn.problem.earliest = drawn.problem.question == QUESTION_HYPER;
    return drawn;
}

/* How many cases held, and how many were violated. */
typedef struct Tally {
    size_t of[VERDICT_VIOLATED + 1];
} Tally;

static void require_both_verdicts(Tally tally, size_t least) {
    if (g_getenv("SEARCH_CASES"))
        print_message("%zu hold, %zu violated\n", tally.of[VERDICT_HOLDS], tally.of[VERDICT_VIOLATED]);
    assert_true(tally.of[VERDICT_HOLDS] > least && tally.of[VERDICT_VIOLATED] > least);
}

static bool eliminate(Arena *arena, const Problem *problem, Spec *known) {
    *known = *problem->spec;
    return spec_eliminate_alibi(arena, known, 1, frame_set_of(0)) && known->body != problem->spec->body;
}

static void test_a_universal_trace_and_its_knows_are_done_at_the_same_step(G_GNUC_UNUSED void **state) {
    const guint32 count = grammar_case_count(800);
    Tally tally = {0};
    for (guint32 seed = 0; seed < count; seed++) {
        g_auto(Case) drawn = case_of("$M", seed % 4 ? "exists a. forall z. $C" : "exists a, z. !($C)", seed);
        g_autoptr(Arena) arena = arena_new();
        Problem problem = drawn.problem;
        Spec known;
        if (!eliminate(arena, &problem, &known)) continue;
        g_autoptr(Machine) given = random_walker(problem.machines[0], drawn.random, WALK);
        problem.machines = (const Machine *[]){given, problem.machines[1]};
        g_autoptr(Result) expected = solve_plainly(problem, PLAIN_EFFORT);
        problem.spec = &known;
        g_autoptr(Result) result = solve_plainly(problem, PLAIN_EFFORT);
        if (expected->verdict == VERDICT_UNKNOWN) continue;
        REQUIRE(drawn, !support_has(known.body->support, 1));
        REQUIRE(drawn, result->verdict == expected->verdict && result->done == expected->done);
        tally.of[result->verdict]++;
    }
    require_both_verdicts(tally, count / 10);
}

/* The searches for a leak have the first turns, and are cut short many times. */
static Tuning exposing_tuning(void) {
    Tuning tuning = STANDARD_TUNING;
    tuning.two_way_first_search = 0;
    tuning.two_way_first_turn = 20ULL * MICROSECOND;
    tuning.narrow_escape_width = 1;
    return tuning;
}

/* Whenever it is cut short, its plan and its bound must enclose the least deadline. */
static void check_at_a_limit(const Case *drawn, const Result *expected) {
    const Tuning tuning = exposing_tuning();
    Problem problem = drawn->problem;
    problem.most_effort = (Effort)g_rand_int_range(drawn->random, 2, 1000);
    g_autoptr(Result) result = solve_by(&tuning, &problem);
    if (result->verdict == VERDICT_UNKNOWN) return;
    const Time least = result->lower_bound == ABSENT ? result->done : result->lower_bound;
    check_answer(&problem, 0, result);
    REQUIRE(*drawn, result->verdict == expected->verdict && !result->fault);
    REQUIRE(*drawn, least <= expected->done && result->done >= expected->done);
}

static void check_tunings(const Case *drawn, Tally *tally) {
    g_autoptr(Result) expected = solve_plainly(drawn->problem, PLAIN_EFFORT);
    if (!result_is_final(expected)) return;
    tally->of[expected->verdict]++;
    for (size_t i = 0; i < 4; i++) {
        const Tuning tuning = i < 2 ? exposing_tuning() : tuning_random(g_rand_int(drawn->random));
        Problem problem = drawn->problem;
        problem.earliest = i % 2;
        g_autoptr(Result) result = solve_by(&tuning, &problem);
        check_answer(&problem, 0, result);
        if (result->fault) print_error("%s\n", result->fault);
        REQUIRE(*drawn, result->verdict == expected->verdict && !result->fault);
        REQUIRE(*drawn, problem.earliest ? result->done == expected->done : result->done >= expected->done);
    }
    check_at_a_limit(drawn, expected);
}

static void test_elimination_keeps_the_earliest_plan(G_GNUC_UNUSED void **state) {
    static const char *const rules[] = {"exists a. forall z. ($m) & ($C)", "exists a. forall z. $C",
                                        "exists a. forall z. ($m) & ($C)", "forall a. exists z. !($C)"};
    const guint32 count = grammar_case_count(240);
    Tally tally = {0};
    for (guint32 seed = 0; seed < count; seed++) {
        g_auto(Case) drawn = case_of("$M", rules[seed % G_N_ELEMENTS(rules)], seed);
        g_autoptr(Arena) arena = arena_new();
        Spec known;
        if (eliminate(arena, &drawn.problem, &known)) check_tunings(&drawn, &tally);
    }
    require_both_verdicts(tally, count / 10);
}

static void test_a_timing_is_first_left_out(G_GNUC_UNUSED void **state) {
    const guint32 count = grammar_case_count(100);
    Tally tally = {0};
    for (guint32 seed = 0; seed < count; seed++) {
        g_auto(Case) drawn = case_of("$M", "forall a. exists z. exists timing drift 1+$1. $A", seed);
        g_autoptr(Arena) arena = arena_new();
        Spec known;
        if (eliminate(arena, &drawn.problem, &known)) check_tunings(&drawn, &tally);
    }
    require_both_verdicts(tally, count / 10);
}

static void test_a_leak_as_the_beginning_keeps_the_earliest_plan(G_GNUC_UNUSED void **state) {
    static const char *const rules[] = {"exists a. ($m) & [$k]^[0,14]",
                                        "exists a. ($m) $J [$k]$w",
                                        "exists a. [H^$2 $k]^[0,12] * ($m)",
                                        "exists a. [$k]^[0,12] & ($m) while !$k",
                                        "exists a. !H^9 !$k & ($m)",
                                        "exists a, z. [$k]^[0,9] & [q_z]$w while pos_a != pos_z | x_a = 0",
                                        "exists z. forall a. [$k]^[0,9] & [p_z]$w"};
    const guint32 count = grammar_case_count(210);
    Tally tally = {0};
    for (guint32 seed = 0; seed < count; seed++) {
        g_auto(Case) drawn = case_of("$M", rules[seed % G_N_ELEMENTS(rules)], seed);
        check_tunings(&drawn, &tally);
    }
    require_both_verdicts(tally, count / 10);
}

/* The mission keeps its windows here, so that the bound is the deadline. */
static void test_the_earliest_leak_agrees_with_the_subset_construction(G_GNUC_UNUSED void **state) {
    const guint32 count = grammar_case_count(300);
    Tally tally = {0};
    for (guint32 seed = 0; seed < count; seed++) {
        g_auto(Case) drawn = case_of("$M", "exists a. [$m]^[0,16] & [$k]^[0,16]", seed);
        g_autoptr(Result) expected = solve_plainly(drawn.problem, PLAIN_EFFORT);
        if (!result_is_final(expected)) continue;
        const Spec *spec = drawn.problem.spec;
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(Residuals) store = residuals_new();
        Work work = work_unlimited(drawn.problem.budget);
        const Mission mission = {drawn.problem.machines[0], 0, store,
                                 .body = residual_of(store, spec->body->args[0])};
        EarliestLeak *search = earliest_leak_new(arena, &mission, spec->knowledge, &work);
        GArray *run = arena_array(arena, sizeof(Step));
        Outcome outcome;
        do {
            work_allow(&work, 10ULL * MICROSECOND);
            outcome = earliest_leak_run(search, spec->body->bound, run);
        } while (outcome == OUTCOME_UNDECIDED && work_exhausted(&work));
        REQUIRE(drawn, outcome == (expected->verdict == VERDICT_HOLDS ? OUTCOME_FOUND : OUTCOME_NONE_EXISTS));
        REQUIRE(drawn, outcome != OUTCOME_FOUND || earliest_leak_bound(search) == expected->done);
        tally.of[expected->verdict]++;
    }
    require_both_verdicts(tally, count / 10);
}

static Outcome look_both_ways(const Problem *problem) {
    g_autoptr(Arena) arena = arena_new();
    Work work = work_unlimited(problem->budget);
    TwoWayObserver *observer = two_way_new(arena, problem->machines[0], problem->spec->knowledge, &work);
    GArray *run = arena_array(arena, sizeof(Step));
    Outcome outcome = OUTCOME_UNDECIDED;
    for (Nanoseconds allowance = MICROSECOND; outcome == OUTCOME_UNDECIDED; allowance *= 2) {
        work_allow(&work, allowance);
        outcome = two_way_run(observer, run);
    }
    return outcome;
}

static void test_the_two_way_observer_decides_once(G_GNUC_UNUSED void **state) {
    const guint32 count = grammar_case_count(600);
    Tally tally = {0};
    for (guint32 seed = 0; seed < count; seed++) {
        g_auto(Case) drawn = case_of(seed % 4 ? "$K" : "$G", "forall a. always !knows($V, once(p))", seed);
        g_autoptr(Result) expected = solve_plainly(drawn.problem, PLAIN_EFFORT);
        if (expected->verdict == VERDICT_UNKNOWN) continue;
        REQUIRE(drawn,
                (look_both_ways(&drawn.problem) == OUTCOME_FOUND) == (expected->verdict == VERDICT_VIOLATED));
        tally.of[expected->verdict]++;
    }
    require_both_verdicts(tally, count / 10);
}

/* An open floor with scattered obstacles and a few sensors, which see a patch each. */
static Job *pose(guint32 seed, const char *formula) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) model = g_string_new("map: |\n");
    for (int y = 0; y < SIDE; y++) {
        g_string_append(model, "  ");
        for (int x = 0; x < SIDE; x++)
            g_string_append_c(model, x % 4 && y % 4 && g_rand_int_range(random, 0, 3) == 0 ? '#' : '.');
        g_string_append_c(model, '\n');
    }
    g_string_append(model, "regions: {S: [4, 4], P: {rect: [51, 20, 54, 20]}, Q: [24, 36], G: [56, 56]}\n"
                           "initial: S\nobserve:\n  cam:\n");
    for (int i = 0; i < 20; i++) {
        const int x = 5 * g_rand_int_range(random, 0, 12), y = 12 + 5 * (i / 2);
        g_string_append_printf(model, "    s%d: {rect: [%d, %d, %d, %d]}\n", i, x, y, x + 4, y + 4);
    }
    return prepared_job("model.yaml", model->str, formula);
}

/* It is answered within the effort, and not in four times its own effort without the rule. */
static void check_need(Tuning without, guint32 seed, const char *formula, Verdict verdict) {
    g_autoptr(Job) job = pose(seed, formula);
    Problem problem = *job_problem(job);
    problem.earliest = true;
    problem.most_effort = EFFORT;
    g_autoptr(Result) result = solve_by(&STANDARD_TUNING, &problem);
    assert_true(result_is_final(result));
    assert_int_equal(result->verdict, verdict);
    problem.most_effort = 4 * result->effort;
    g_autoptr(Result) slow = solve_by(&without, &problem);
    assert_false(result_is_final(slow));
}

#define LEGIBLY(mission) "exists a. forall b. (" mission ") & ([cam_a != cam_b]^[0,450] | [P_b]^[0,450])"
#define THREE_STOPS "[H^2 Q_a]^[0,200] * [P_a]^[0,200] * [G_a]^[0,200]"

static void test_a_legible_plan_takes_little_effort(G_GNUC_UNUSED void **state) {
    Tuning without[] = {STANDARD_TUNING, STANDARD_TUNING};
    without[0].search_alibi_elimination = without[1].search_two_way = false;
    for (size_t i = 0; i < G_N_ELEMENTS(without); i++) {
        check_need(without[i], 0, LEGIBLY(THREE_STOPS), VERDICT_HOLDS);
        check_need(without[i], 1, LEGIBLY(THREE_STOPS), VERDICT_VIOLATED);
        check_need(without[i], 6, LEGIBLY("[P_a]^[128,200] * [G_a]^[64,200]"), VERDICT_HOLDS);
    }
}

static void test_the_two_way_observer_proves_that_no_visit_shows(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job = pose(1, "forall a. always !knows(cam_a, once(P))");
    Tuning tuning = STANDARD_TUNING;
    tuning.search_local_simulation = tuning.search_simulation = false;
    Problem problem = *job_problem(job);
    problem.most_effort = EFFORT;
    g_autoptr(Result) result = solve_by(&tuning, &problem);
    assert_int_equal(result->verdict, VERDICT_HOLDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_universal_trace_and_its_knows_are_done_at_the_same_step),
        cmocka_unit_test(test_elimination_keeps_the_earliest_plan),
        cmocka_unit_test(test_a_timing_is_first_left_out),
        cmocka_unit_test(test_a_leak_as_the_beginning_keeps_the_earliest_plan),
        cmocka_unit_test(test_the_earliest_leak_agrees_with_the_subset_construction),
        cmocka_unit_test(test_the_two_way_observer_decides_once),
        cmocka_unit_test(test_a_legible_plan_takes_little_effort),
        cmocka_unit_test(test_the_two_way_observer_proves_that_no_visit_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
