/* No rule of the search engine may change an answer: each is held against the engine with all of them off,
 * on seeded problems shaped so that the rules come into play. */
#include "check/check.h"
#include "engine/search/drawn_case.h"
#include "logic/hyper/alibi_elimination.h"
#include "model/plan.h"
#include "support/support.h"

enum { PLAIN_EFFORT = 20000, TUNINGS_PER_CASE = 6, WALK = 8 };

static const Rule GRAMMAR[] = {
    {'M', 0, {"$G", "$G", "$G", "$K"}},
    {'G',
     0,
     {"map: |\n  S$c$c$c\n  $c$cp$c\n  $cq$c$c\n$r$r\ninitial: S\nobserve: {cam: {zone: q, other: p}}\n$o"}},
    {'r', 0, {"", "  $c$c$c$c\n"}},
    {'c', 0, {".", ".", ".", ".", ".", ".", ".", ".", "#", "#", "#", "p", "q", "S"}},
    {'o',
     0,
     {"", "", "", "", "moves: eight", "moves: [right, down]", "moves: [left, right, down, stay]",
      "blocked: stay", "blocked: crash"}},
    {'K',
     0,
     {"states: {n0: $v, n1: $v, n2: $v, n3: $v, n4: $v}\ninitial: [n0, n4]\nedges: [[n0, n$4], [n1, n$4], "
      "[n2, n$4], $e, $e, $e, $e]"}},
    {'v', 0, {"{p: $b, q: $b, cam: $1, x: $2, y: $1}"}},
    {'b', 0, {"true", "false"}},
    {'e', 0, {"{from: n$4, to: n$4, action: go}", "{from: n$4, to: n$4, action: stay}"}},

    {'q', 0, {"exists", "forall"}},
    {'P', 0, {"exists a, b.", "exists a. forall b.", "forall a. exists b.", "forall a, b."}},
    {'I', 0, {"", "", " in crash", " in bump"}},
    {'t', 0, {"a", "b"}},
    {'s',
     0,
     {"p_$t", "q_$t", "!p_$t", "!q_$t", "$u", "$u", "(p_$t $j q_$t)", "($u $j p_$t)", "x_$t > $2",
      "initial_$t"}},
    {'u',
     0,
     {"action_a $= action_b", "action_a = action_b", "y_a $= y_b", "pos_a $= pos_b", "cam_a $= cam_b",
      "p_a = p_b", "x_a + $1 > x_b", "x_a > y_b"}},
    {'g', 0, {"$s", "apart(a, b)", "dist(a, b) <= $2", "!crashed_$t", "action_$t != \"down\""}},
    {'=', 0, {"=", "!="}},
    {'j', 0, {"&", "|"}},
    {'J', 0, {"&", "&", "|", "by", "before", "->", "*"}},
    {'w', 0, {"^[0,$9]", "^[0,3+$5]", "^[$2,2+$6]"}},
    {'f',
     4,
     {"$s", "[$s]$w", "H^$5 $s", "[H^$2 $s]$w", "($f $J $f)", "($f $J $f)", "($f * $f)", "[$f]$w", "H^$3 $f",
      "!$f", "($f while $s)"}},
    {'m',
     2,
     {"[p_t]$w", "[H^$1 q_t]$w", "($m * $m)", "($m $J $m)", "($m while !q_t)", "!$m", "H^$6 !p_t", "[$m]$w"}},
    {'B',
     0,
     {"$f", "$f", "$f $J $f", "m(a) $J n(b)", "m(a) $J m(b)", "$s $j (m(a) $J n(b))", "!(m(a) $J n(b))",
      "m(a) & n(b) while $u", "m(a) & n(b) & H^(6+$9) $u", "[action_a != action_b]^[0,9] | m(b)",
      "$s | H^$9 $u", "H^$9 $u -> H^$9 $u", "m(a) by n(b) while $s"}},
    /* Bodies in which a trace repeats another, or may copy it. */
    {'R',
     0,
     {"r(a, b) $j r(a, c)", "r(b, c) $j r(a, c)", "r(a, b) $J r(a, c)", "r(a, b) & H^$5 pos_b = pos_c",
      "$f & r(b, c)", "H^$4 (o(a, b) $j o(a, c)) $J m(a)", "[o(a, b) $j o(c, b)]$w $J m(b)"}},
    /* What an observer of `t` knows, and bodies that want it, avoid it, or wait for it. */
    {'V', 0, {"cam_t", "cam_t", "y_t", "changes(cam_t)", "action_t", "p_t & (x_t > 1)"}},
    {'F',
     0,
     {"p", "q", "x > $2", "once(p)", "once(q)", "initially(x = 0)", "!once(q)", "q | action = \"stay\""}},
    {'k', 0, {"knows($V, $F)", "knows($V, $F, $3)", "knows($V, $F, ever)"}},
    {'N', 0, {"let k(t) = $k; let l(t) = $k;"}},
    {'C',
     0,
     {"m(a) while !k(a)", "m(a) while !k(a)", "m(a) & [l(a)]$w while !k(a)", "H^(4+$9) !k(a)",
      "[k(a)]$w $J m(a)", "m(a) $J [k(a) $j !l(a)]$w", "(m(a) while !k(a)) * n(a)", "H^$9 k(a) = p_a",
      "m(a) -> (m(a) while !k(a))", "[H^$2 !k(a)]$w $J n(a)"}},
    {'D',
     0,
     {"($C) $J $f", "($B) while !k($t)", "($B) $J [k($t)]$w", "(m(a) while !k(a)) $J (m(b) while !k(b))",
      "m(a) while $u $j k(a) = l(b)"}},
    /* Alibis for `a`: what one must share with it, keep to and end at; and bodies with one alibi, `z`. */
    {'Y', 0, {"cam_a = cam_z", "cam_a = cam_z", "y_z = y_a", "action_a = action_z", "p_a = p_z & x_a = x_z"}},
    {'Z', 0, {"!p_z", "!q_z", "x_z > 0", "y_z < 2", "q_z | action_z != \"stay\"", "(!q_z & !p_a)", "true"}},
    {'E',
     2,
     {"($Z)", "[$Z]$w", "[$Z]^[6,6]", "m(a) * $E", "($E $J $E)", "($E $J n(a))", "[$E]$w", "H^$1 $E",
      "m(a)"}},
    {'A',
     2,
     {"H^$9 ($Y & ($Z))", "m(a) while $Y & ($Z)", "($Z) & H^$9 ($Y)", "H^6 ($Y) & $E", "($E) while $Y",
      "($Z) & (($E) while $Y & ($Z))", "m(a) -> (m(a) while $Y & ($Z))", "($A) $J ($A)", "($A) $J n(a)",
      "(H^$9 ($Z) & m(a)) while $Y"}},
    /* Two traces, `b` and `c`, that are tied only to `a`; some of these bodies separate. */
    {'T', 0, {"cam_a = cam_z", "y_a = y_z & !q_z", "dist(a, z) <= $2", "!p_z", "x_z > y_a", "($Y) & ($Z)"}},
    {'U', 1, {"($T)", "($T)", "[$T]$w", "H^$5 ($T)", "m(z)", "(m(a) while $T)", "($U $J $U)"}},
    {'W',
     2,
     {"u(a, b) $J v(a, c)", "u(a, b) $j v(a, c)", "m(a) while s(a, b) & t(a, c)", "H^$9 (s(a, b) $j t(a, c))",
      "s(a, c) & m(a) while s(a, b) & t(a, c)", "u(a, b) & m(a) while s(a, b) $j t(a, c)", "($W) $J n(a)",
      "n(a) $J ($W)", "[$W]$w", "H^$2 ($W)", "!($W)", "($W) $j ($W)"}},
    {'X', 0, {"let s(a, z) = $T; let t(a, z) = $T; let u(a, z) = $U; let v(a, z) = $U;"}},
    /* Wider maps, on which traces meet, part and keep to zones, and duties recur. */
    {'H',
     0,
     {"map: |\n  S$c$c$c$c$c\n  $cS$c$cp$c\n  $c$c$c$c$c$c\n  q$c$c$c$c$c\ninitial: S\n"
      "observe: {cam: {west: {rect: [0, 0, $2, 3]}, south: {rect: [3, 2, 5, 3]}}}\n$o"}},
    {'d',
     0,
     {"dist(a, z) <= $4", "dist(a, z) > $5", "dist(a, z) = $4", "dist(a, z) != $2", "pos_a $= pos_z",
      "cam_a $= cam_z", "cam_a = cam_z", "x_a + $2 < x_z", "y_a = y_z", "apart(a, z)", "(p_a | p_z)",
      "($d $j $d)"}},
    {'O',
     1,
     {"(m(a) & n(b)) * [d(a, b)]$w", "(m(a) & n(b)) * [d(a, b)]$w * n(a)", "[d(a, b)]$w * (m(a) & n(b))",
      "m(a) & n(b) while e(a, b)", "($O) while e(a, b)", "($O) $J n(b)", "H^(3+$6) e(a, b) & [d(a, b)]$w",
      "m(a) & H^$9 [d(a, b)]^[0,2+$5]"}},
    {'Q',
     0,
     {"H^(4+$9) ([p_a]^[0,4+$9] & [q_a]^[0,4+$9])", "m(a) & H^(6+$9) [S_a]^[0,2+$6]",
      "H^(9+$9) ([p_a]^[0,8+$4] & [q_a]^[0,8+$4])", "[x_a > 4]^[0,9] * [q_a]^[0,8+$3] & H^(9+$9) [S_a]^[0,8]",
      "H^(6+$9) (p_a -> [q_a]^[$1,3+$6]) & [p_a]$w", "[p_a * [q_a]^[$2,6+$6]]^[0,4+$6] $J m(a)"}},
    {'L', 0, {"let m(t) = $m; let n(t) = $m;"}},
    {0},
};

/* Every rule is on, and the side searches begin at once, as they would on a large map. */
static Tuning eager_tuning(void) {
    Tuning tuning = STANDARD_TUNING;
    tuning.longest_kept_countdown = 1;
    tuning.head_start_per_step = tuning.head_start_per_cell = tuning.any_plan_after = 0;
    tuning.patterns_join_per_state = 0;
    tuning.search_first_turn = 1;
    return tuning;
}

/* The searches by boxes and by beams have nearly all the work. */
static Tuning one_sided_tuning(GRand *random) {
    Tuning tuning = eager_tuning();
    tuning.share_of_boxes = tuning.share_of_unlikely_search = tuning.share_of_beam = 100000;
    tuning.search_depth_first = tuning.search_any_plan = tuning.search_novelty = tuning.search_simulation =
        tuning.search_near_simulation = false;
    tuning.search_labelling = g_rand_boolean(random);
    tuning.corridor_search_per_step = g_rand_int_range(random, 0, 3);
    return tuning;
}

/* How often runs were held against the plain engine, and how often that could not tell. */
static size_t proofs_tried, proofs_undecided;
static size_t plans_at_a_limit;

/* Whether the runs that are shown decide the formula, whatever follows them. */
static bool runs_prove(const Problem *problem, const Result *result) {
    Spec spec = *problem->spec;
    Binder *binders = g_newa(Binder, spec.binder_count);
    const Machine **machines = g_newa(const Machine *, spec.binder_count);
    g_autoptr(GPtrArray) followers = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    for (size_t i = 0; i < spec.binder_count; i++) {
        binders[i] = spec.binders[i];
        machines[i] = problem->machines[i];
        if (i >= result->traces->len) continue;
        const Trace *trace = result_trace(result, i);
        g_ptr_array_add(followers, machine_following(machines[i], trace->steps, trace->length, THEN_GOES_ON));
        machines[i] = followers->pdata[i];
        binders[i].quantifier = binders[i].quantifier == EXISTS ? FORALL : EXISTS;
    }
    spec.binders = binders;
    Problem turned = *problem;
    turned.spec = &spec;
    turned.machines = machines;
    turned.earliest = true;
    g_autoptr(Result) again = solve_plainly(turned, PLAIN_EFFORT);
    proofs_tried++;
    proofs_undecided += again->verdict == VERDICT_UNKNOWN;
    return again->verdict == VERDICT_UNKNOWN ||
           (again->verdict == result->verdict && again->done <= result->done);
}

static const char *fault_under(const Tuning *tuning, const Problem *problem, const Result *expected) {
    g_autoptr(Result) result = solve_by(tuning, problem);
    if (result->verdict != expected->verdict) return "wrong verdict";
    if (problem->earliest ? result->done != expected->done : result->done < expected->done)
        return "wrong deadline";
    check_answer(problem, 0, result);
    if (result->fault) return g_intern_string(result->fault);
    return !result->traces->len || result_trace(result, 0)->role == ROLE_EXAMPLE ||
                   runs_prove(problem, result)
               ? NULL
               : "the runs do not prove it";
}

/* Whenever the search is cut short, the plan and the bound that it has left must enclose the least deadline.
 */
static const char *incumbent_fault(const Problem *problem, const Result *expected, GRand *random) {
    const Tuning tuning = eager_tuning();
    Problem cut = *problem;
    cut.earliest = true;
    for (cut.most_effort = g_rand_int_range(random, 2, 20); cut.most_effort < PLAIN_EFFORT;
         cut.most_effort += cut.most_effort / 2) {
        g_autoptr(Result) result = solve_by(&tuning, &cut);
        if (result->verdict == VERDICT_UNKNOWN) continue;
        if (result->verdict != expected->verdict) return "wrong verdict at a limit";
        const Time least = result->lower_bound == ABSENT ? result->done : result->lower_bound;
        if (least > expected->done || result->done < expected->done) return "wrong bounds at a limit";
        check_answer(problem, 0, result);
        if (result->fault || result->lower_bound == ABSENT) return g_intern_string(result->fault);
        plans_at_a_limit++;
    }
    return NULL;
}

/* On a grid, one trace sometimes follows a plan. Returns whether the plain engine decided it. */
static bool check_case(const char *model_rule, const char *formula_rule, guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree char *model = grammar_expand(GRAMMAR, model_rule, 0, random);
    g_autofree char *formula = grammar_expand(GRAMMAR, formula_rule, 2, random);
    g_autoptr(Job) job = prepared_job("model.yaml", model, formula);
    Problem problem = *job_problem(job);
    const size_t count = problem.spec->binder_count, fixed = seed / 3 % count;
    g_autofree const Machine **machines = g_memdup2(problem.machines, count * sizeof *machines);
    g_autoptr(Machine) given =
        machines[fixed]->grid && seed % 3 == 0 ? random_walker(machines[fixed], random, WALK) : NULL;
    if (given) machines[fixed] = given;
    problem.machines = machines;
    problem.earliest = true;
    g_autoptr(Result) expected = solve_plainly(problem, PLAIN_EFFORT);
    if (expected->verdict == VERDICT_UNKNOWN) return false;

    for (size_t i = 0; i < TUNINGS_PER_CASE; i++) {
        const Tuning tuning = i < 2   ? eager_tuning()
                              : i < 4 ? one_sided_tuning(random)
                                      : tuning_random(g_rand_int(random));
        problem.earliest = i % 2;
        const char *fault = fault_under(&tuning, &problem, expected);
        if (fault) fail_msg("%s, with seed %u and tuning %zu:\n%s\n%s", fault, seed, i, model, formula);
    }
    const char *fault = incumbent_fault(&problem, expected, random);
    if (fault) fail_msg("%s:\n%s\n%s", fault, model, formula);
    return true;
}

static void check_cases(const char *model_rule, const char *formula_rule, guint32 usual_count) {
    const guint32 count = grammar_case_count(usual_count);
    guint32 decided = 0;
    proofs_tried = proofs_undecided = 0;
    for (guint32 seed = 0; seed < count; seed++) decided += check_case(model_rule, formula_rule, seed);
    assert_true(decided > count / 2);
    assert_true(proofs_tried > count / 2 && proofs_undecided <= proofs_tried / 20);
}

static void test_two_traces(G_GNUC_UNUSED void **state) {
    check_cases("$G", "$L $P $B", 250);
    check_cases("$K", "$L $P $B", 60);
}

static void test_traces_that_crash_or_bump(G_GNUC_UNUSED void **state) {
    check_cases("$G", "$L $q a$I. $q b$I. ($B) $j ($f while $g)", 50);
    check_cases("$G", "$L exists a$I. forall b$I. [action_a != action_b]^[0,6+$6] | m(b)", 50);
    check_cases("$H",
                "exists a in bump. forall b in bump. [action_a != action_b * [action_a != "
                "action_b]^[0,3+$3]]^[0,3+$2] | [p_b | x_b > $2]^[0,3+$3]",
                20);
    check_cases("$G", "$L exists a$I, b$I. $B while $g", 100);
    assert_true(plans_at_a_limit > 0);
}

static void test_three_traces(G_GNUC_UNUSED void **state) {
    check_cases("$M", "$L $q a. $q b. $q c. $f $J m(c)", 40);
    check_cases("$M", "$L $q a. $q b. $q c. (m(c) $J [$s]$w) while action_a $= action_c & $u", 40);
}

static void test_traces_that_repeat_others(G_GNUC_UNUSED void **state) {
    check_cases("$M", "$L let r(a, b) = $f; let o(a, b) = $u; $q a. $q b. $q c. $R", 80);
}

static void test_traces_that_are_tied_only_to_the_first(G_GNUC_UNUSED void **state) {
    check_cases("$G", "$L $X exists a, b, c. $W", 100);
    check_cases("$G", "$L $X exists a. forall b, c. $W", 60);
    check_cases("$G", "$L $X forall a. exists b, c. $W", 60);
}

#define TIES "$L let d(a, z) = $d; let e(a, z) = $d; "

static void test_traces_that_meet_and_part(G_GNUC_UNUSED void **state) {
    check_cases("$H", TIES "exists a$I, b. $O", 150);
    check_cases("$H", TIES "forall a, b$I. !($O)", 40);
    check_cases("$G", TIES "exists a, b, c. (($O) & m(c)) * [d(b, c)]$w while e(c, a) $j apart(a, b, c)", 30);
}

static void test_duties_that_recur(G_GNUC_UNUSED void **state) { check_cases("$H", "$L $q a. $Q", 100); }

static void test_alibis(G_GNUC_UNUSED void **state) {
    check_cases("$M", "$L let o(a, z) = $A; forall a. exists b. o(a, b)", 250);
    check_cases("$M", "$L let o(a, z) = $A; let r(a, z) = $A; forall a. exists b, c. o(a, b) $j r(a, c)", 40);
}

static void test_an_alibi_and_its_knows_are_done_at_the_same_step(G_GNUC_UNUSED void **state) {
    const guint32 count = grammar_case_count(600);
    size_t verdicts[VERDICT_VIOLATED + 1] = {0};
    for (guint32 seed = 0; seed < count; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *model = grammar_expand(GRAMMAR, "$G", 0, random);
        g_autofree char *formula = grammar_expand(GRAMMAR, "$L exists a, z. $A", 2, random);
        g_autoptr(Job) job = prepared_job("model.yaml", model, formula);
        g_autoptr(Arena) arena = arena_new();
        Problem problem = *job_problem(job);
        Spec known = *problem.spec;
        if (!spec_eliminate_alibi(arena, &known, 1, frame_set_of(0))) continue;
        g_autoptr(Machine) given = random_walker(problem.machines[0], random, WALK);
        problem.machines = (const Machine *[]){given, problem.machines[1]};
        problem.earliest = true;
        g_autoptr(Result) expected = solve_plainly(problem, PLAIN_EFFORT);
        problem.spec = &known;
        g_autoptr(Result) result = solve_plainly(problem, PLAIN_EFFORT);
        if (expected->verdict == VERDICT_UNKNOWN) continue;
        if (support_has(known.body->support, 1) || result->verdict != expected->verdict ||
            result->done != expected->done)
            fail_msg("%s\n%s", model, formula);
        verdicts[result->verdict]++;
    }
    assert_true(verdicts[VERDICT_HOLDS] > count / 10 && verdicts[VERDICT_VIOLATED] > count / 10);
}

static void test_timings(G_GNUC_UNUSED void **state) {
    check_cases("$K", "$L $P $q timing drift $2. $B", 100);
    check_cases("$M", "$L $P $q timing drift 1. (m(a) * [$s]$w) $j n(b)", 30);
    check_cases("$G", "$L forall a. exists b. exists timing drift $2. $B", 60);
    check_cases("$G", "$L let o(a, z) = $A; forall a. exists b. exists timing drift $2. o(a, b)", 60);
    check_cases("$G", "$L exists a. forall b. forall timing drift $2. $B", 40);
}

static void test_what_observers_know(G_GNUC_UNUSED void **state) {
    check_cases("$M", "$L $N $q a. $C", 200);
    check_cases("$M", "$L $N $P $D", 120);
    check_cases("$K", "$L $N $P $q timing drift 1. $D", 30);
}

/* The model has no step that stays in n1, so the distance from there to q is two steps more than a pause
 * takes. */
static void test_a_pause_keeps_a_trace_in_its_region(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job =
        prepared_job("model.yaml",
                     "states: {n0: {q: false}, n1: {q: true}, n2: {q: false}}\ninitial: n0\nedges: [[n0, "
                     "n1], [n1, n2], [n2, n0]]",
                     "exists a, b. exists timing drift 1. [q_a]^[0,1] * [q_a]^[0,1] * [!q_b]^[0,3]");
    g_autoptr(Result) result = solve_by(&STANDARD_TUNING, job_problem(job));
    assert_int_equal(result->verdict, VERDICT_HOLDS);
    assert_int_equal(result->done, 3);
}

/* Without its clock the negation is done at step 0, where the heuristic says step 1. */
static void test_a_relaxed_negation_may_be_done_before_its_bound(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job = prepared_job(
        "model.yaml", "map: |\n  Sq..\n  S.p.\n  .qS.\ninitial: S\nmoves: [left, right, down, stay]",
        "exists a, b in crash. !([H^1 q_a]^[0,2] before [p_b]^[0,6]) while action_a != \"down\"");
    Tuning tuning = eager_tuning();
    tuning.longest_kept_countdown = 3;
    tuning.search_formations = tuning.search_any_plan = false;
    Problem problem = *job_problem(job);
    problem.earliest = true;
    g_autoptr(Result) result = solve_by(&tuning, &problem);
    assert_int_equal(result->verdict, VERDICT_HOLDS);
    assert_int_equal(result->done, 6);
}

/* To the first trace's pattern database, the last two phases are mere delays. */
static void test_phases_of_other_traces_do_not_raise_a_bound_too_far(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job = prepared_job(
        "model.yaml",
        "map: |\n  S..S#.\n  .S#.p.\n  #...S.\n  q.....\ninitial: S\nmoves: [left, right, down, stay]",
        "let n = [[p_b]^[2,6]]^[0,7] while !q_b; exists a in bump, b. "
        "(((H^6 !p_a & n) * [dist(a, b) <= 2]^[2,6]) while dist(a, b) <= 4) * n");
    Problem problem = *job_problem(job);
    problem.earliest = true;
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    const Tuning tuning = one_sided_tuning(random);
    g_autoptr(Result) result = solve_by(&tuning, &problem);
    assert_int_equal(result->done, 12);
}

static size_t length_of_counterexample(const char *formula) {
    g_autoptr(Job) job = prepared_job("model.yaml",
                                      "size: [4, 4]\ninitial: [0, 0]\nregions: {q: [1, 0]}\nagents: {guard: "
                                      "{path: [[3, 0], [3, 1], [3, 2]]}}",
                                      formula);
    g_autoptr(Result) result = solve_by(&STANDARD_TUNING, job_problem(job));
    check_answer(job_problem(job), 0, result);
    assert_null(result->fault);
    assert_int_equal(result->verdict, VERDICT_VIOLATED);
    return result_trace(result, 0)->length;
}

static void test_copies_and_guards_leave_counterexamples_short(G_GNUC_UNUSED void **state) {
    assert_int_equal(length_of_counterexample("forall a, b. H^30 (!q_a & !q_b)"), 2);
    assert_int_equal(length_of_counterexample("forall a, b. [action_a != action_b]^[0,2]"), 3);
    assert_int_equal(length_of_counterexample("forall a. forall g in guard. H^60 pos_a != pos_g"), 6);
}

static void test_the_alibi_of_a_given_plan_satisfies_the_body(G_GNUC_UNUSED void **state) {
    size_t shown = 0;
    for (guint32 seed = 0; seed < grammar_case_count(150); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *model = grammar_expand(GRAMMAR, "$G", 0, random);
        g_autofree char *formula =
            grammar_expand(GRAMMAR, "$L forall a. exists b$I. ($B) while $g", 1, random);
        g_autoptr(Job) job = prepared_job("model.yaml", model, formula);
        Problem problem = *job_problem(job);
        g_autoptr(Machine) given = random_walker(problem.machines[0], random, WALK);
        problem.machines = (const Machine *[]){given, problem.machines[1]};
        g_autoptr(Result) result = solve_by(&STANDARD_TUNING, &problem);
        check_example(&problem, result, 0);
        if (result->fault) fail_msg("%s:\n%s\n%s", result->fault, model, formula);
        shown += result->verdict == VERDICT_HOLDS && result->traces->len;
    }
    assert_true(shown > 5);
}

int main(void) {

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_two_traces),
        cmocka_unit_test(test_traces_that_crash_or_bump),
        cmocka_unit_test(test_three_traces),
        cmocka_unit_test(test_traces_that_repeat_others),
        cmocka_unit_test(test_traces_that_are_tied_only_to_the_first),
        cmocka_unit_test(test_traces_that_meet_and_part),
        cmocka_unit_test(test_duties_that_recur),
        cmocka_unit_test(test_alibis),
        cmocka_unit_test(test_an_alibi_and_its_knows_are_done_at_the_same_step),
        cmocka_unit_test(test_timings),
        cmocka_unit_test(test_a_relaxed_negation_may_be_done_before_its_bound),
        cmocka_unit_test(test_phases_of_other_traces_do_not_raise_a_bound_too_far),
        cmocka_unit_test(test_what_observers_know),
        cmocka_unit_test(test_copies_and_guards_leave_counterexamples_short),
        cmocka_unit_test(test_a_pause_keeps_a_trace_in_its_region),
        cmocka_unit_test(test_the_alibi_of_a_given_plan_satisfies_the_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
