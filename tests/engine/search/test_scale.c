/* Each rule earns its place: a question on a map of rooms is answered within an effort that is not enough
 * without that rule. Effort is counted work, so this does not depend on the machine. */
#include "check/check.h"
#include "check/word.h"
#include "engine/search/solving.h"
#include "model/plan.h"
#include "support/support.h"

enum { SIDE = 64, ROOM = 8, BLOCK = 16, EFFORT = 150000 };

/* The right half is the mirror image of the left, and no door joins them. */
static bool is_wall(int x, int y) {
    x = MIN(x, 2 * SIDE - x);
    const int door = 1 + (x / ROOM * 5 + y / ROOM * 3) % (ROOM - 3);
    if (x == SIDE || (x % ROOM == 0 && y % ROOM == 0)) return true;
    if (x % ROOM == 0) return y % ROOM != door && y % ROOM != door + 1;
    if (y % ROOM == 0) return x % ROOM != door && x % ROOM != door + 1;
    return y % ROOM > 4 && y % ROOM < 7 && x % ROOM > 1 && x % ROOM < 7 &&
           (x * x * 31 + y * y * y) % 7 < 2; /* pillars */
}

static Job *pose(const char *keys, const char *formula) {
    g_autoptr(GString) model = g_string_new("map: |\n");
    for (int y = 0; y < SIDE; y++) {
        g_string_append(model, "  ");
        for (int x = 0; x <= 2 * SIDE; x++) g_string_append_c(model, is_wall(x, y) ? '#' : '.');
        g_string_append_c(model, '\n');
    }
    g_string_append_printf(
        model,
        "regions: {S: [3, 3], T: [4, 3], D: [125, 3], P: [60, 4], Q: [4, 60], G: [60, 60]}\n"
        "%s\nobserve:\n  zone: {east: {rect: [40, 0, 63, 63]}, south: {rect: [0, 40, 128, 63]}}\n  block:\n",
        keys);
    for (int y = 0; y < SIDE; y += BLOCK)
        for (int x = 0; x < SIDE; x += BLOCK)
            g_string_append_printf(model, "    b%d_%d: {rect: [%d, %d, %d, %d]}\n", x, y, x, y, x + BLOCK - 1,
                                   y + BLOCK - 1);
    return prepared_job("model.yaml", model->str, formula);
}

static Result *solve_checked_by(const Tuning *tuning, const Problem *problem) {
    Result *result = solve_by(tuning, problem);
    assert_int_not_equal(result->verdict, VERDICT_UNKNOWN);
    check_answer(problem, 0, result);
    if (result->fault) fail_msg("%s", result->fault);
    return result;
}

static Result *solve_checked(const Problem *problem) { return solve_checked_by(&STANDARD_TUNING, problem); }

static void check_gain(Tuning with, Tuning without, bool earliest, Verdict verdict, const char *keys,
                       const char *formula) {
    g_autoptr(Job) job = pose(keys, formula);
    Problem problem = *job_problem(job);
    problem.earliest = earliest;
    problem.ranking = problem.spec->objective_count ? RANKING_LEXICOGRAPHIC : RANKING_NONE;
    problem.most_effort = EFFORT;
    g_autoptr(Result) result = solve_checked_by(&with, &problem);
    assert_int_equal(result->verdict, verdict);

    problem.most_effort = 2 * result->effort;
    g_autoptr(Result) slow = solve_by(&without, &problem);
    assert_false(result_is_final(slow));
    assert_true(slow->effort < 3 * result->effort);
}

static Tuning without_rule(size_t offset) {
    Tuning tuning = STANDARD_TUNING;
    *(bool *)((char *)&tuning + offset) = false;
    return tuning;
}

#define WITHOUT(rule) without_rule(offsetof(Tuning, search_##rule))

static void check_need(Tuning without, bool earliest, Verdict verdict, const char *keys,
                       const char *formula) {
    check_gain(STANDARD_TUNING, without, earliest, verdict, keys, formula);
}

/* The Cartesian search answers this question too, but not its like under `knows`, a timing or inner traces.
 */
static void check_need_without_boxes(Tuning without, bool earliest, Verdict verdict, const char *keys,
                                     const char *formula) {
    without.search_cartesian = false;
    check_gain(WITHOUT(cartesian), without, earliest, verdict, keys, formula);
}

#define MISSION "let m(t) = [H^1 P_t]^[90,300] * [Q_t]^[0,300];"

static void test_distances_lead_straight_through_timed_stops(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(heuristic), true, VERDICT_HOLDS, "initial: S", MISSION "exists a. m(a) while !G_a");
}

static void test_a_rival_is_solved_apart(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(decomposition), true, VERDICT_HOLDS, "initial: S",
               MISSION "exists a. forall b. S_b & (m(a) by m(b))");
}

static void test_tied_traces_move_as_a_formation(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(formations), true, VERDICT_HOLDS, "initial: [S, T]",
               "exists a. forall b in crash. [action_a != action_b]^[0,300] | [G_b]^[0,300]");
}

static void test_a_mirror_is_proved_opaque_by_a_simulation(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(simulation), false, VERDICT_HOLDS, "initial: [S, D]",
               "forall a. exists b. S_a -> D_b & H^200 (y_a = y_b & x_a < x_b)");
}

static void test_an_alibi_for_the_last_step_is_a_matter_of_knowledge(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(alibi_elimination), false, VERDICT_HOLDS, "initial: [S, T]",
               "forall a. exists b. H^200 zone_a = zone_b & [!G_b]^[200,200]");
}

static void test_a_detour_round_the_secret_is_simulated_locally(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(local_simulation), false, VERDICT_HOLDS, "initial: [S, T]",
               "forall a. H^300 !knows(zone_a, once(G) | once(D))");
}

#define DECOY_THAT_DELAYS "exists a, b. [x_a > 45]^[0,300] while zone_a = zone_b & (x_b != 20 | y_b > 12)"

static void test_a_decoy_is_swept(G_GNUC_UNUSED void **state) {
    check_need_without_boxes(WITHOUT(bit_beliefs), true, VERDICT_HOLDS, "initial: S", DECOY_THAT_DELAYS);
}

static void test_two_decoys_are_swept_apart(G_GNUC_UNUSED void **state) {
    check_need_without_boxes(WITHOUT(separation), true, VERDICT_HOLDS, "initial: [S, T]",
                             "exists a, b, c. T_b & [G_a]^[0,300] while zone_a = zone_b & y_a = y_c & !G_c");
}

static void test_pauses_are_kept_beside_the_bits(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(pauses_in_bits), false, VERDICT_VIOLATED, "initial: [S, D]",
               "forall a. exists b. exists timing drift 1. S_a -> D_b & H^100 zone_a = zone_b");
}

static void test_a_hopeless_joint_move_is_abandoned(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(look_ahead), true, VERDICT_HOLDS, "initial: S",
               "exists a, b, c. [P_a]^[0,300] while pos_a = pos_b & pos_b = pos_c & x_a + y_c > 0");
}

static void test_a_later_request_is_dominated(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(dominance), false, VERDICT_VIOLATED, "initial: S",
               "forall a. H^500 (P_a -> [G_a]^[0,200])");
}

static void test_a_patrol_is_found_depth_first(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(depth_first), false, VERDICT_HOLDS, "initial: S",
               "exists a. H^300 ([P_a]^[0,170] & [S_a]^[0,170])");
}

static void test_a_plan_does_not_wait_for_a_head_start(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job = prepared_job(
        "model.yaml",
        "size: [16, 16]\ninitial: [[0, 0], [5, 5]]\nregions: {p: [0, 15], q: [15, 0], r: [15, 15], s: [1, "
        "1]}",
        "exists a, b. H^300 ([p_a]^[0,70] & [q_a]^[0,70] & [r_b]^[0,70] & [s_b]^[0,70]) while apart(a, b)");
    Problem problem = *job_problem(job);
    problem.earliest = true;
    problem.most_effort = EFFORT;
    g_autoptr(Result) result = solve_by(&STANDARD_TUNING, &problem);
    assert_int_equal(result->verdict, VERDICT_HOLDS);
}

static void test_a_decoy_needs_the_sweep(G_GNUC_UNUSED void **state) {
    check_need_without_boxes(WITHOUT(sweep), true, VERDICT_HOLDS, "initial: S", DECOY_THAT_DELAYS);
}

static void test_a_far_pair_is_found_by_novelty(G_GNUC_UNUSED void **state) {
    check_need_without_boxes(WITHOUT(novelty), false, VERDICT_HOLDS, "initial: S",
                             "exists a, b. [x_a > y_b + 50 & y_a > x_b + 50]^[0,300]");
}

static void test_an_escort_is_proved_by_a_near_simulation(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(near_simulation), false, VERDICT_HOLDS, "initial: [S, T]",
               "forall a. exists b. H^200 (dist(a, b) < 20 | x_b > x_a + y_a) & (S_a -> !S_b)");
}

static void test_a_long_hold_is_refuted_when_relaxed(G_GNUC_UNUSED void **state) {
    check_need_without_boxes(
        WITHOUT(easier_astar), true, VERDICT_VIOLATED, "initial: S",
        "exists a, b. [x_a + y_b > 20]^[0,1000] & H^1000 (x_a + y_b < 14 & y_a < 5 & x_b < 5)");
}

static void test_any_plan_may_meet_the_lower_bound(G_GNUC_UNUSED void **state) {
    check_need_without_boxes(WITHOUT(any_plan), true, VERDICT_HOLDS, "initial: S",
                             "exists a. H^300 ([T_a]^[0,40] & [x_a > 9]^[0,40])");
}

static void test_the_mission_alone_is_often_opaque(G_GNUC_UNUSED void **state) {
    check_need(
        WITHOUT(abstraction), true, VERDICT_HOLDS, "initial: [S, T]",
        "exists a. ([x_a > 50 & y_a < 20]^[0,300] | [Q_a]^[0,300]) * [G_a]^[0,300] while !knows(y_a, G, 5)");
}

static void test_a_site_is_judged_from_its_secret_outwards(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(two_way), false, VERDICT_HOLDS, "initial: [S, T]",
               "forall a. always !knows(zone_a, G, ever)");
    check_need(WITHOUT(two_way), false, VERDICT_VIOLATED, "initial: [S, T]",
               "forall a. H^300 !knows(y_a, P, 4)");
}

static void test_a_mirror_is_proved_opaque_for_all_time(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(simulation), false, VERDICT_HOLDS, "initial: [S, D]",
               "forall a. always !knows(y_a, initially(S) & y > 0)");
}

#define MUD "initial: S\ncosts: {e: [{when: action != \"stay\", add: 1}, {when: x > 20 & y < 30, add: 3}]}\n"
#define BATTERY                                                                                              \
    "variables: {fuel: {range: [0, 1000], initial: 1000}}\n"                                                 \
    "rules: [{when: action != \"stay\", set: {fuel: fuel - 10}}, {when: x = 35 & y = 35, set: {fuel: "       \
    "1000}}]\n"

static void test_pattern_databases_lead_along_the_cheapest_way(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(pattern_databases), true, VERDICT_HOLDS, MUD,
               "exists a. [P_a]^[0,300] * [Q_a]^[0,300] minimize total(e_a)");
    check_need(WITHOUT(pattern_databases), true, VERDICT_HOLDS, MUD,
               MISSION "exists a. m(a) minimize total(e_a)");
}

static void test_labels_lead_past_a_charger(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(pattern_databases), true, VERDICT_HOLDS, MUD BATTERY "moves: turning",
               "exists a. [G_a]^[0,300] minimize total(e_a)");
}

static void test_a_lower_battery_is_dominated(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(resource_dominance), true, VERDICT_VIOLATED, MUD BATTERY,
               "exists a. [P_a & fuel_a > 500]^[0,300]");
}

static void test_a_decoy_with_a_battery_follows_the_leader(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(leader_first), true, VERDICT_HOLDS, MUD BATTERY,
               "exists a, b. [G_a]^[0,300] while zone_a = zone_b & (x_b < 55 | y_b < 55)");
}

static void test_a_chain_of_relays_follows_the_leader(G_GNUC_UNUSED void **state) {
    check_need_without_boxes(WITHOUT(late_patterns), true, VERDICT_HOLDS, "initial: [S, T]",
                             "exists a, b, c. ([P_a]^[0,300] | [Q_a]^[0,300]) * [G_a]^[0,300] while "
                             "T_c & dist(a, b) <= 58 & dist(b, c) <= 58");
}

#define BLIND "exists a in bump. forall b in bump. [action_a != action_b]^[0,200] | [G_b]^[0,200]"

static void test_a_meeting_anywhere_is_bounded_by_boxes(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(cartesian), true, VERDICT_HOLDS, "initial: S",
               "exists a, b. ([x_a = 31 & y_a = 2]^[0,199] & [x_b = 55 & y_b = 42]^[0,199]) * "
               "[dist(a, b) <= 1]^[0,199] * [S_a]^[0,199]");
}

static void test_a_relay_that_is_too_short_is_refuted_by_boxes(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(cartesian), true, VERDICT_VIOLATED, "initial: S",
               "exists a, b, c. [G_a]^[0,300] while S_c & dist(a, b) <= 50 & dist(b, c) <= 50");
}

static void test_three_agree_on_a_meeting_place_by_labelling(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(labelling), true, VERDICT_HOLDS, "initial: S",
               "exists a, b, c. ([P_a]^[0,199] & [Q_b]^[0,199] & [x_c = 31 & y_c = 50]^[0,199]) * "
               "[dist(a, b) <= 2 & dist(b, c) <= 2]^[0,199]");
}

static void test_zones_are_kept_apart_by_partitioning(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(partitioning), true, VERDICT_HOLDS, "initial: [S, T]",
               "exists a, b. [x_a = 41 & y_a = 57]^[0,199] * [G_a]^[0,199] & [x_b = 17 & y_b = "
               "42]^[0,299] while block_a = block_b & (dist(a, b) > 5 | y_a < 9)");
}

static void test_a_shuttle_recharges_by_rounded_deadlines(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(rounding), true, VERDICT_HOLDS, "initial: S",
               "exists a. [P_a]^[0,129] * [Q_a]^[0,143] * [P_a]^[0,170] & H^400 [(x_a = 9 | x_a = 33 "
               "| x_a = 57) & (y_a = 1 | y_a = 25 | y_a = 49)]^[0,46]");
}

static void test_a_blind_robot_finds_a_plan_by_a_beam(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(beam), false, VERDICT_HOLDS, "initial: [S, T, [12, 3], [3, 12], [20, 3]]", BLIND);
}

static void test_a_blind_robot_needs_one_start(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(one_start), true, VERDICT_HOLDS,
               "initial: [[2, 3], [12, 11], [11, 10], [14, 10], [11, 11]]",
               "exists a in bump. forall b in bump. [action_a != action_b]^[0,99] | [x_b > 23 & x_b "
               "< 27 & y_b > 13 & y_b < 17]^[0,99]");
}

static void test_a_second_slip_needs_no_countdown(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(inner_windows), true, VERDICT_HOLDS, "initial: S",
               "exists a in bump. forall b in bump. [action_a != action_b * [action_a != "
               "action_b]^[0,150]]^[0,150] | [x_b > 19]^[0,150]");
}

static void test_a_tight_corner_is_ruled_out_without_the_wait(G_GNUC_UNUSED void **state) {
    check_need(
        WITHOUT(untimed_formations), true, VERDICT_VIOLATED, "initial: [S, [4, 4]]",
        "exists a. forall b in crash. [action_a != action_b]^[0,300] | [x_b = 63 & y_b = 1]^[200,300]");
}

static void test_a_battery_that_is_too_small_is_ruled_out_by_rounding(G_GNUC_UNUSED void **state) {
    check_need(WITHOUT(rounding), true, VERDICT_VIOLATED, "initial: S",
               "exists a. [G_a]^[0,400] & H^400 [S_a | x_a = 33 & y_a = 1 | x_a = 57 & y_a = 57]^[0,48]");
}

static void test_a_limit_leaves_a_plan_and_bounds_its_cost(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job =
        pose(MUD, "exists a, b. [P_a]^[0,199] & [Q_b]^[0,199] minimize total(e_a + e_b + dist(a, b))");
    Problem problem = *job_problem(job);
    problem.earliest = true;
    problem.ranking = RANKING_LEXICOGRAPHIC;
    problem.most_effort = EFFORT;
    g_autoptr(Result) result = solve_checked(&problem);
    assert_int_equal(result->verdict, VERDICT_HOLDS);
    assert_true(result->has_cost_bounds);
    assert_in_range(result->cost_bounds[0], 116, result->costs[0]); /* each stop is 58 moves away */
}

static void test_a_limit_leaves_an_opaque_plan(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job =
        pose("initial: [S, T]", "exists a. [x_a > 30 & x_a < 40 & y_a > 30 & y_a < 40]^[0,300] * "
                                "[G_a]^[0,300] while !knows(zone_a, once(x > 20 & y > 8 & x < 50 & y < 60))");
    Problem problem = *job_problem(job);
    problem.earliest = true;
    problem.most_effort = 2 * EFFORT;
    g_autoptr(Result) result = solve_checked(&problem);
    assert_int_equal(result->verdict, VERDICT_HOLDS);
    assert_in_range(result->lower_bound, 114, result->done - 1);
}

static void test_a_limit_says_how_long_a_secret_is_kept(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job = pose("initial: [S, D]", "forall a. always !knows(y_a, initially(S))");
    Problem problem = *job_problem(job);
    problem.most_effort = 5000;
    g_autoptr(Result) result = solve_by(&STANDARD_TUNING, &problem);
    g_autofree char *known = budget_known(problem.budget);
    assert_int_equal(result->verdict, VERDICT_UNKNOWN);
    assert_contains(known, "no counterexample ends before step ");
}

static void test_a_limit_leaves_a_bound(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job =
        pose("initial: S", "exists a, b. ([P_a]^[0,99] & [Q_b]^[0,99]) * [pos_a = pos_b]^[0,99]");
    Problem problem = *job_problem(job);
    problem.most_effort = 5000;
    g_autoptr(Result) result = solve_by(&STANDARD_TUNING, &problem);
    g_autofree char *known = budget_known(problem.budget);
    assert_int_equal(result->verdict, VERDICT_UNKNOWN);
    assert_contains(known, "no plan finishes before step ");
}

static void test_spare_time_is_spent_waiting(G_GNUC_UNUSED void **state) {
    g_autoptr(Job) job = pose("initial: S", "exists a. [T_a]^[40,50]");
    Problem problem = *job_problem(job);
    g_autoptr(Result) result = solve_checked(&problem);
    const Trace *plan = result_trace(result, 0);
    size_t moves = 0;
    for (size_t i = 0; i < plan->length; i++) moves += plan->steps[i].to != plan->steps[i].state;
    assert_int_equal(result->done, 40);
    assert_int_equal(moves, 1);
}

/* The first trace walks from S to G as fast as it can; the alibi starts at `start`. */
static void check_given_plan(const char *start, Verdict verdict) {
    g_autoptr(Job) route = pose("initial: S", "exists a. [G_a]^[0,200]");
    g_autoptr(Result) found = solve_checked(job_problem(route));
    const Trace *plan = result_trace(found, 0);
    g_autofree char *keys = g_strdup_printf("initial: [S, %s]", start);
    g_autoptr(Job) job = pose(keys, "forall a. exists b. !S_b & H^100 zone_a = zone_b");
    Problem problem = *job_problem(job);
    g_autoptr(Machine) given = machine_following(problem.machines[0], plan->steps, plan->length, THEN_STAYS);
    problem.machines = (const Machine *[]){given, problem.machines[1]};
    g_autoptr(Result) result = solve_checked(&problem);
    assert_int_equal(result->verdict, verdict);
    if (verdict == VERDICT_VIOLATED) {
        assert_int_equal(result->leak->step, result_trace(result, 0)->length - 1);
        assert_true(result->leak->possible_count > 100);
        return;
    }
    g_autoptr(TraceWord) example = trace_word_new(&problem, result, ROLE_EXAMPLE, ROLE_EXAMPLE);
    assert_int_equal(formula_done(problem.spec->body, &example->word, 0), 100);
}

static void test_a_given_plan_shows_its_alibi_or_its_leak(G_GNUC_UNUSED void **state) {
    check_given_plan("T", VERDICT_HOLDS);
    check_given_plan("D", VERDICT_VIOLATED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_distances_lead_straight_through_timed_stops),
        cmocka_unit_test(test_a_rival_is_solved_apart),
        cmocka_unit_test(test_tied_traces_move_as_a_formation),
        cmocka_unit_test(test_a_mirror_is_proved_opaque_by_a_simulation),
        cmocka_unit_test(test_an_alibi_for_the_last_step_is_a_matter_of_knowledge),
        cmocka_unit_test(test_a_detour_round_the_secret_is_simulated_locally),
        cmocka_unit_test(test_a_decoy_is_swept),
        cmocka_unit_test(test_two_decoys_are_swept_apart),
        cmocka_unit_test(test_pauses_are_kept_beside_the_bits),
        cmocka_unit_test(test_a_hopeless_joint_move_is_abandoned),
        cmocka_unit_test(test_a_later_request_is_dominated),
        cmocka_unit_test(test_a_patrol_is_found_depth_first),
        cmocka_unit_test(test_a_plan_does_not_wait_for_a_head_start),
        cmocka_unit_test(test_a_decoy_needs_the_sweep),
        cmocka_unit_test(test_a_far_pair_is_found_by_novelty),
        cmocka_unit_test(test_an_escort_is_proved_by_a_near_simulation),
        cmocka_unit_test(test_a_long_hold_is_refuted_when_relaxed),
        cmocka_unit_test(test_any_plan_may_meet_the_lower_bound),
        cmocka_unit_test(test_the_mission_alone_is_often_opaque),
        cmocka_unit_test(test_a_site_is_judged_from_its_secret_outwards),
        cmocka_unit_test(test_a_mirror_is_proved_opaque_for_all_time),
        cmocka_unit_test(test_pattern_databases_lead_along_the_cheapest_way),
        cmocka_unit_test(test_labels_lead_past_a_charger),
        cmocka_unit_test(test_a_lower_battery_is_dominated),
        cmocka_unit_test(test_a_decoy_with_a_battery_follows_the_leader),
        cmocka_unit_test(test_a_chain_of_relays_follows_the_leader),
        cmocka_unit_test(test_a_meeting_anywhere_is_bounded_by_boxes),
        cmocka_unit_test(test_a_relay_that_is_too_short_is_refuted_by_boxes),
        cmocka_unit_test(test_three_agree_on_a_meeting_place_by_labelling),
        cmocka_unit_test(test_zones_are_kept_apart_by_partitioning),
        cmocka_unit_test(test_a_shuttle_recharges_by_rounded_deadlines),
        cmocka_unit_test(test_a_blind_robot_finds_a_plan_by_a_beam),
        cmocka_unit_test(test_a_blind_robot_needs_one_start),
        cmocka_unit_test(test_a_second_slip_needs_no_countdown),
        cmocka_unit_test(test_a_tight_corner_is_ruled_out_without_the_wait),
        cmocka_unit_test(test_a_battery_that_is_too_small_is_ruled_out_by_rounding),
        cmocka_unit_test(test_a_limit_leaves_a_plan_and_bounds_its_cost),
        cmocka_unit_test(test_a_limit_leaves_an_opaque_plan),
        cmocka_unit_test(test_a_limit_says_how_long_a_secret_is_kept),
        cmocka_unit_test(test_a_limit_leaves_a_bound),

        cmocka_unit_test(test_spare_time_is_spent_waiting),
        cmocka_unit_test(test_a_given_plan_shows_its_alibi_or_its_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
