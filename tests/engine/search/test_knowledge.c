/* Observers, their order and the two-way observer, on maps large enough for a run to outpace its alibis. */
#include "check/check.h"
#include "engine/hyper/knows_by_search.h"
#include "engine/search/drawn_case.h"
#include "engine/search/two_way/lasting_fact.h"
#include "engine/search/two_way/local_simulation.h"
#include "engine/search/two_way/two_way_observer.h"
#include "model/joint_step.h"
#include "model/observer/observer.h"
#include "model/observer/order.h"
#include "support/support.h"

enum { PLAIN_EFFORT = 100000, WALK = 14, MOST_VIEW = 3 };

static const Rule GRAMMAR[] = {
    {'M', 0, {"$G", "$G", "$G", "$K"}},
    {'G', 0, {"map: |\n  S$c$c$c$c$c\n$r  $c$c$c$cp$c\n$r$r\ninitial: S\nobserve: {cam: $z}\n$o"}},
    {'r', 0, {"  $c$c$c$c$c$c\n"}},
    {'c', 0, {".", ".", ".", ".", ".", ".", ".", ".", ".", ".", ".",
              ".", ".", ".", ".", ".", "#", "#", "#", "p", "S"}},
    {'z',
     0,
     {"y", "{west: {rect: [0, 0, $2, 4]}, south: {rect: [$3, 4, 5, 4]}}",
      "{door: {rect: [$3, 2, 4, 2]}, hall: {rect: [$2, $1, 2, 3]}}", "{east: {rect: [3, $2, 5, 4]}}"}},
    {'o',
     0,
     {"", "", "", "", "", "moves: eight", "moves: [right, down]", "moves: [left, right, up, down]",
      "blocked: stay", "blocked: crash"}},
    {'K',
     0,
     {"states: {n0: $v, n1: $v, n2: $v, n3: $v, n4: $v, n5: $v}\ninitial: [n0, n5]\nedges: [[n0, n$5], [n1, "
      "n$5], [n2, n$5], [n5, n$5], $e, $e, $e, $e, $e, $e]"}},
    {'v', 0, {"{p: $b, cam: $1, x: $4, y: $1}"}},
    {'b', 0, {"true", "false", "false"}},
    {'e', 0, {"{from: n$5, to: n$5, action: go}", "{from: n$5, to: n$5, action: stay}"}},

    {'w', 0, {"cam_a", "cam_a", "cam_a & (x_a > 2)"}},
    {'W',
     0,
     {"$w", "$w", "changes($w)", "action_a", "cam_a & action_a = \"stay\"",
      "changes(y_a & action_a = \"stay\")"}},
    {'f', 0, {"p", "p", "p", "once(p)", "p | x > 4", "initially(x < 2)"}},
    {'F',
     0,
     {"$f", "$f", "initially(x = 0)", "!once(p)", "once(p & once(y = 1)) & !p", "once(p) = (x > 2)",
      "p | action = \"stay\""}},
    {'k', 0, {"", ", 1", ", $4", ", ever", ", ever"}},
    {0},
};

static Case case_of(const char *formula_rule, guint32 seed) {
    return case_draw(GRAMMAR, "$M", formula_rule, 0, seed);
}

static State draw_start(const Machine *world, GRand *random) {
    return world->initial[g_rand_int_range(random, 0, (gint32)world->initial_count)];
}

static bool knows_with(const Machine *world, Knowledge knowledge, int32_t look_back, const Value *seen,
                       size_t length) {
    knowledge.look_back = look_back;
    return knows_by_search(world, &knowledge, seen, length);
}

static void test_an_observer_gives_the_least_lag(G_GNUC_UNUSED void **state) {
    size_t late = 0;
    for (guint32 seed = 0; seed < grammar_case_count(300); seed++) {
        g_auto(Case) drawn = case_of("forall a. always !knows($W, $F$k)", seed);
        const Machine *world = drawn.problem.machines[0];
        const Knowledge *knowledge = drawn.problem.spec->knowledge;
        g_autoptr(Arena) arena = arena_new();
        Observer *observer = observer_new(arena, world, knowledge, drawn.problem.budget);
        for (size_t run = 0; run < 3; run++, observer_restart(observer)) {
            Step walk[WALK];
            Value seen[WALK * MOST_VIEW];
            draw_walk(world, draw_start(world, drawn.random), drawn.random, walk, WALK);
            for (size_t at = 0; at < WALK; at++) {
                for (size_t i = 0; i < knowledge->view_count; i++)
                    seen[at * knowledge->view_count + i] =
                        machine_evaluate(world, knowledge->view[i], walk[at]);
                const int32_t lag = observer_read(observer, world, walk[at]);
                REQUIRE(drawn, (lag != NOT_KNOWN) == knows_by_search(world, knowledge, seen, at + 1));
                REQUIRE(drawn, lag == NOT_KNOWN || knows_with(world, *knowledge, lag, seen, at + 1));
                REQUIRE(drawn, lag <= 0 || !knows_with(world, *knowledge, lag - 1, seen, at + 1));
                late += lag > 0;
            }
        }
    }
    assert_true(late > 20);
}

/* A bit for each step of the walk. */
static uint32_t steps_known(ObserverAutomaton *automaton, ObserverState state, const Step walk[WALK]) {
    uint32_t known = 0;
    for (size_t at = 0; at < WALK; at++) {
        state = automaton_step(automaton, state, walk[at]);
        known |= (uint32_t)(automaton_lag(automaton, state) != NOT_KNOWN) << at;
    }
    return known;
}

/* Whether the two states were different and ordered. */
static bool check_order(const Case *drawn, ObserverAutomaton *automaton, State real, ObserverState a,
                        ObserverState b) {
    Step walk[WALK];
    draw_walk(drawn->problem.machines[0], real, drawn->random, walk, WALK);
    const uint32_t by_a = steps_known(automaton, a, walk), by_b = steps_known(automaton, b, walk);
    const bool is_ordered = automaton_knows_no_more(automaton, a, b);
    const ObserverState meet = automaton_meet(automaton, a, b), join = automaton_join(automaton, a, b);
    REQUIRE(*drawn, !is_ordered || !(by_a & ~by_b));
    REQUIRE(*drawn, meet == NO_OBSERVER_STATE || !((by_a | by_b) & ~steps_known(automaton, meet, walk)));
    REQUIRE(*drawn, join == NO_OBSERVER_STATE || !(steps_known(automaton, join, walk) & ~(by_a & by_b)));
    return is_ordered && a != b;
}

static void test_the_order_of_observer_states_foretells_what_they_know(G_GNUC_UNUSED void **state) {
    size_t ordered = 0;
    for (guint32 seed = 0; seed < grammar_case_count(200); seed++) {
        g_auto(Case) drawn = case_of("forall a. always !knows($W, $F$k)", seed);
        const Machine *world = drawn.problem.machines[0];
        g_autoptr(Arena) arena = arena_new();
        uint64_t work = 0;
        ObserverAutomaton *automaton =
            automaton_new(arena, world, drawn.problem.spec->knowledge, drawn.problem.budget, &work);
        ObserverState *latest = ARENA_NEW(arena, ObserverState, world->state_count); /* plus one */
        for (size_t run = 0; run < 12; run++) {
            Step walk[WALK];
            draw_walk(world, draw_start(world, drawn.random), drawn.random, walk, WALK);
            ObserverState now = automaton_start(automaton, walk[0].state);
            for (const Step *step = walk; step < walk + WALK; step++) {
                now = automaton_step(automaton, now, *step);
                if (latest[step->to])
                    ordered += check_order(&drawn, automaton, step->to, now, latest[step->to] - 1);
                latest[step->to] = now + 1;
            }
        }
    }
    assert_true(ordered > 1000);
}

static Verdict verdict_without_rules(const Problem *problem) {
    g_autoptr(Result) result = solve_plainly(*problem, PLAIN_EFFORT);
    return result->verdict;
}

static bool is_known_at_the_end(const Machine *world, const Knowledge *knowledge, const GArray *run) {
    g_autofree Value *seen = g_new(Value, run->len * knowledge->view_count);
    for (size_t at = 0; at < run->len * knowledge->view_count; at++)
        seen[at] = machine_evaluate(world, knowledge->view[at % knowledge->view_count],
                                    g_array_index(run, Step, at / knowledge->view_count));
    return knows_by_search(world, knowledge, seen, run->len);
}

/* It is cut short many times on the way. */
static void test_the_two_way_observer_agrees_with_the_subset_construction(G_GNUC_UNUSED void **state) {
    size_t outcomes[OUTCOME_NONE_EXISTS + 1] = {0};
    for (guint32 seed = 0; seed < grammar_case_count(300); seed++) {
        g_auto(Case) drawn = case_of("forall a. always !knows($w, $f$k)", seed);
        const Machine *world = drawn.problem.machines[0];
        const Knowledge *knowledge = drawn.problem.spec->knowledge;
        g_autoptr(Arena) arena = arena_new();
        Work work = work_unlimited(drawn.problem.budget);
        assert_true(two_way_applies(knowledge));
        TwoWayObserver *observer = two_way_new(arena, world, knowledge, &work);
        GArray *run = arena_array(arena, sizeof(Step));
        Outcome outcome;
        Nanoseconds allowance = MICROSECOND;
        do {
            work_allow(&work, allowance *= 2);
            outcome = two_way_run(observer, run);
        } while (outcome == OUTCOME_UNDECIDED && work_exhausted(&work));
        outcomes[outcome]++;
        REQUIRE(drawn, outcome != OUTCOME_UNDECIDED);
        REQUIRE(drawn, outcome != OUTCOME_FOUND || is_known_at_the_end(world, knowledge, run));
        const guint length = run->len;
        while (outcome == OUTCOME_FOUND && !two_way_shorten(observer, run)) work_allow(&work, allowance *= 2);
        REQUIRE(drawn, outcome != OUTCOME_FOUND ||
                           (run->len <= length && is_known_at_the_end(world, knowledge, run)));
        REQUIRE(drawn,
                outcome != OUTCOME_NONE_EXISTS || verdict_without_rules(&drawn.problem) != VERDICT_VIOLATED);
    }
    assert_true(outcomes[OUTCOME_FOUND] > 50 && outcomes[OUTCOME_NONE_EXISTS] > 50);
}

static void test_what_a_local_simulation_proves_is_so(G_GNUC_UNUSED void **state) {
    const guint32 count = grammar_case_count(300);
    size_t proofs = 0;
    for (guint32 seed = 0; seed < count; seed++) {
        g_auto(Case) drawn =
            case_of(seed % 2 ? "forall a. always !knows($w, once(p)$k)"
                             : "forall a. always !knows($w, initially(x > $5) | once(p & y > $4))",
                    seed);
        const Knowledge *knowledge = drawn.problem.spec->knowledge;
        g_autoptr(Arena) arena = arena_new();
        Work work = work_unlimited(drawn.problem.budget);
        assert_true(knowledge_lasts(knowledge));
        LocalSimulation *simulation =
            local_simulation_new(arena, drawn.problem.machines[0], knowledge, &work);
        bool is_proved;
        do {
            work_allow(&work, 10 * MICROSECOND);
            is_proved = local_simulation_run(simulation);
        } while (!is_proved && work_exhausted(&work));
        proofs += is_proved;
        REQUIRE(drawn, !is_proved || verdict_without_rules(&drawn.problem) != VERDICT_VIOLATED);
    }
    assert_true(proofs > count / 10 && proofs < count - count / 10);
}

static void test_no_rule_changes_the_verdict_of_always(G_GNUC_UNUSED void **state) {
    static const char *const rules[] = {
        "forall a. always !knows($W, $F$k)",
        "forall a. x_a < $2 & always x_a != $5 -> always (knows($W, $F$k) -> y_a = $1)",
        "forall a. always (knows($w, $f$k) -> knows($W, $F$k))",
        "forall a, b. always cam_a = cam_b -> always !(knows($w, $f$k) & x_b > $3)"};
    size_t verdicts[VERDICT_VIOLATED + 1] = {0};
    for (guint32 seed = 0; seed < grammar_case_count(160); seed++) {
        g_auto(Case) drawn = case_of(rules[seed % G_N_ELEMENTS(rules)], seed);
        const Verdict expected = verdict_without_rules(&drawn.problem);
        verdicts[expected]++;
        for (guint32 i = 0; i < 3 && expected != VERDICT_UNKNOWN; i++) {
            const Tuning tuning = i ? tuning_random(g_rand_int(drawn.random)) : STANDARD_TUNING;
            g_autoptr(Result) result = solve_by(&tuning, &drawn.problem);
            REQUIRE(drawn, result->verdict == expected);
            check_answer(&drawn.problem, 0, result);
            REQUIRE(drawn,
                    !result->fault && (expected == VERDICT_HOLDS || result->checked == CHECKED_ANSWER));
        }
    }
    assert_true(verdicts[VERDICT_HOLDS] > 20 && verdicts[VERDICT_VIOLATED] > 20);
}

/* The merged search has the first turn, and a long one. */
static void test_merged_visits_give_the_earliest_plan(G_GNUC_UNUSED void **state) {
    static const char *const rules[] = {
        "exists a. [p_a]^[0,12] * [y_a = $1]^[0,9] while !knows($W, $f$k)",
        "exists a. [x_a > 3]^[0,12] * [x_a < 2]^[0,9] while !knows($W, $F$k) & !knows($w, x > $4$k)",
        "exists a. [p_a]^[0,12] & [knows($W, $F$k)]^[0,12] while !knows($w, $f$k)"};
    Tuning merging = STANDARD_TUNING;
    merging.head_start_per_step = 0;
    merging.search_abstraction = merging.search_two_way = false;
    size_t plans = 0;
    for (guint32 seed = 0; seed < grammar_case_count(300); seed++) {
        g_auto(Case) drawn = case_of(rules[seed % G_N_ELEMENTS(rules)], seed);
        Problem problem = drawn.problem;
        problem.earliest = true;
        g_autoptr(Result) expected = solve_plainly(problem, PLAIN_EFFORT);
        if (!result_is_final(expected)) continue;
        merging.longest_kept_countdown = seed % 2 ? 1 : 12;
        g_autoptr(Result) result = solve_by(&merging, &problem);
        REQUIRE(drawn, result->verdict == expected->verdict && result->done == expected->done);
        check_answer(&problem, 0, result);
        REQUIRE(drawn, !result->fault);
        plans += result->verdict == VERDICT_HOLDS;
    }
    assert_true(plans > 50);
}

static void test_a_leak_on_a_small_map_is_the_earliest(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job =
        prepared_job("model.yaml",
                     "size: [2, 3]\nmoves: eight\ninitial: [[1, 1], [0, 2]]\nregions: {p: [[1, 0], [1, 2]], "
                     "q: [0, 1]}\nobserve: {cam: {z0: [[1, 0], [0, 2]], z1: [[0, 1], [0, 2]]}}",
                     "forall a. always (p_a | !knows(cam_a & x_a, once(q & !once(p))))");
    g_autoptr(Result) result = solve_by(&STANDARD_TUNING, job_problem(job));
    assert_int_equal(result->verdict, VERDICT_VIOLATED);
    assert_int_equal(result_trace(result, 0)->length, 2);
}

static void test_a_stopped_budget_cuts_short_the_making_of_an_observer(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job = prepared_job("model.yaml", "size: [64, 64]\ninitial: [[0, 0], [9, 9]]",
                                      "forall a. always !knows(pos_a, x > 30)");
    const Problem *problem = job_problem(job);
    g_autoptr(Arena) arena = arena_new();
    uint64_t whole = 0, cut = 0;
    automaton_new(arena, problem->machines[0], problem->spec->knowledge, problem->budget, &whole);
    budget_stop(problem->budget, STOP_TIME);
    automaton_new(arena, problem->machines[0], problem->spec->knowledge, problem->budget, &cut);
    assert_true(cut < whole / 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_an_observer_gives_the_least_lag),
        cmocka_unit_test(test_the_order_of_observer_states_foretells_what_they_know),
        cmocka_unit_test(test_the_two_way_observer_agrees_with_the_subset_construction),
        cmocka_unit_test(test_what_a_local_simulation_proves_is_so),
        cmocka_unit_test(test_no_rule_changes_the_verdict_of_always),
        cmocka_unit_test(test_a_leak_on_a_small_map_is_the_earliest),
        cmocka_unit_test(test_merged_visits_give_the_earliest_plan),
        cmocka_unit_test(test_a_stopped_budget_cuts_short_the_making_of_an_observer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
