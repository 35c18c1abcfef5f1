#include "engine/search/query_portfolio.h"

#include "engine/search/attempts.h"
#include "engine/search/easier_query.h"
#include "engine/search/simulation.h"
#include "engine/search/sweep.h"

/* A simulation only refutes, which is the rarer answer where a plan is asked for. */
static uint64_t share_of(const Query *query, Strategy strategy) {
    const Tuning *tuning = solver_tuning(query->solver);
    if (strategy == STRATEGY_ASTAR) return tuning->share_of_astar;
    const bool is_unlikely =
        strategy == STRATEGY_DEPTH_FIRST || (strategy == STRATEGY_SIMULATION && query->earliest);
    return is_unlikely ? tuning->share_of_unlikely_search : tuning->share_of_incomplete_search;
}

/* Where boxes are promising, several searches on sets of states compete, and each may take long over
 * its head start. So they have those in turns. */
static bool shares_head_starts(const Portfolio *portfolio) {
    const Query *query = &portfolio->query;
    return query->blocks[0].count > 1 && boxes_apply(query) && !boxes_are_coarse(query);
}

static void give_head_start(Attempt *attempt, const Query *query) {
    if (shares_head_starts(attempt->portfolio))
        attempt->head_start = query_head_start(query).expansions;
    else
        attempt_run(attempt, query_head_start(query));
}

static void start_astar(Portfolio *portfolio, const Query *query, Strategy strategy) {
    Attempt *attempt = attempt_add(portfolio, query, strategy, share_of(query, strategy));
    if (!attempt) return;
    attempt->astar = astar_new(attempt->arena, query, strategy, 0);
    if (query->sweeps)
        give_head_start(attempt, query);
    else
        attempt_run(attempt, query_head_start(query));
}

/* Whether distances know too little of a leading robot, so that it needs pattern databases at once. */
static bool needs_patterns(const Query *query) {
    for (size_t i = 0; i < query->blocks[0].count && !query->solver->problem->spec->timing.present; i++)
        if (trace_needs_patterns(solver_machine(query->solver, query->blocks[0].frames[i]))) return true;
    return false;
}

static Attempt *add_guided_attempt(Portfolio *portfolio, const Query *query) {
    const Tuning *tuning = solver_tuning(portfolio->solver);
    return attempt_add(portfolio, query, STRATEGY_ASTAR,
                       needs_patterns(&portfolio->query) ? tuning->share_of_cheapest_first
                                                         : tuning->share_of_astar);
}

static void start_with_patterns(Portfolio *portfolio, const Query *query) {
    Attempt *attempt = add_guided_attempt(portfolio, query);
    if (!attempt) return;
    attempt->cheapest = cheapest_first_new(attempt->arena, query, portfolio->tallies, portfolio->patterns, 0);
    give_head_start(attempt, query);
}

static void start_leader_first(Portfolio *portfolio) {
    const Query *query = &portfolio->query;
    Attempt *attempt = add_guided_attempt(portfolio, query);
    if (!attempt) return;
    attempt->leader_first = leader_first_new(attempt->arena, query, portfolio->tallies, portfolio->patterns);
    if (attempt->leader_first)
        give_head_start(attempt, query);
    else
        attempt_retire(attempt);
}

static void start_guided_searches(Portfolio *portfolio) {
    const Query *query = &portfolio->query;
    Solver *solver = portfolio->solver;
    portfolio->tallies = tallies_new(portfolio->arena, solver->store, solver->problem, RANKING_NONE);
    portfolio->patterns = query_cost_heuristic_new(portfolio->arena, query, RANKING_NONE);
    Query sweep;
    if (query_as_sweep(portfolio->arena, query, 0, &sweep)) start_with_patterns(portfolio, &sweep);
    start_leader_first(portfolio);
    start_with_patterns(portfolio, query);
}

static void start_formations(Portfolio *portfolio, const Query *query) {
    const Tuning *tuning = solver_tuning(portfolio->solver);
    Attempt *attempt = attempt_add(portfolio, query, STRATEGY_ASTAR, tuning->share_of_formations);
    if (!attempt) return;
    attempt->offsets = offset_astar_new(attempt->arena, query);
    if (!attempt->offsets) {
        attempt_retire(attempt);
        return;
    }
    const size_t cells = MAX(query_first_machine(query, 0)->grid->cell_count,
                             tuning->least_counted_side * tuning->least_counted_side);
    const Work *work = &portfolio->solver->work;
    const Quota quota = {
        tuning->head_start_per_cell * cells,
        work_mark(work, shares_head_starts(portfolio) ? tuning->formations_alone : UNLIMITED)};
    attempt_run(attempt, quota);
    if (work->spent >= quota.mark) attempt->head_start = quota.expansions;
}

/* Each step of a wait makes new formations. Without the waits they soon show where the cases cannot all get.
 */
static void start_untimed_formations(Portfolio *portfolio) {
    if (!portfolio->formations_serve) return;
    const Query untimed = query_untimed(&portfolio->abstracted);
    const Residuals *store = portfolio->solver->store;
    if (untimed.body != portfolio->abstracted.body &&
        residual_frames(store, untimed.body) == residual_frames(store, portfolio->abstracted.body))
        start_formations(portfolio, arena_copy(portfolio->arena, &untimed, sizeof untimed));
}

static void add_cartesian_search(Portfolio *portfolio) {
    const Query *query = &portfolio->query;
    const Tuning *tuning = solver_tuning(portfolio->solver);
    const uint64_t share =
        boxes_are_coarse(query) ? tuning->share_of_unlikely_search : tuning->share_of_boxes;
    Attempt *attempt = attempt_add(portfolio, query, STRATEGY_ASTAR, share);
    if (!attempt) return;
    attempt->cartesian = cartesian_search_new(attempt->arena, query);
    if (shares_head_starts(portfolio))
        attempt->head_start = tuning->head_start_in_boxes * query_head_start(query).expansions;
}

/* Other searches are better at counterexamples, which mostly have no landmarks to rank by. */
static void add_beam_search(Portfolio *portfolio) {
    const Solver *solver = portfolio->solver;
    const bool seeks_plan = solver->problem->spec->binders[0].quantifier == EXISTS;
    Attempt *attempt = attempt_add(portfolio, &portfolio->query, STRATEGY_BEAM,
                                   seeks_plan ? solver_tuning(solver)->share_of_beam
                                              : solver_tuning(solver)->share_of_unlikely_search);
    if (attempt) attempt_widen_beam(attempt);
}

static void add_merged_search(Portfolio *portfolio) {
    Attempt *attempt = attempt_add(portfolio, &portfolio->relaxed, STRATEGY_ASTAR,
                                   solver_tuning(portfolio->solver)->share_of_merged_search);
    if (attempt) attempt->merged = merged_search_new(attempt->arena, &portfolio->relaxed);
}

static void start_on_easier_body(Portfolio *portfolio, const Query *easier) {
    const Tuning *tuning = solver_tuning(portfolio->solver);
    if (simulation_applies(easier)) start_astar(portfolio, easier, STRATEGY_SIMULATION);
    if (near_simulation_applies(easier)) {
        Query near = *easier;
        near.keeps_near = true;
        start_astar(portfolio, &near, STRATEGY_SIMULATION);
    }
    const bool is_served = portfolio->formations_serve && easier->body == portfolio->abstracted.body;
    if (tuning->search_easier_astar && easier->block_count == 1 && easier->body != portfolio->query.body &&
        !is_served)
        start_astar(portfolio, easier, STRATEGY_ASTAR);
}

/* Each search gets a head start as it joins, so the likeliest to answer at once come first. */
static void start_searches(Portfolio *portfolio) {
    const Query *query = &portfolio->query;
    const Tuning *tuning = solver_tuning(portfolio->solver);
    const size_t leading = query->blocks[0].count;
    const bool counts_time =
        (uint64_t)residual_longest_countdown(portfolio->solver->store, portfolio->abstracted.body) >
        tuning->longest_kept_countdown;
    /* A leak is the earliest if A* finds it. */
    const bool astar_leads = counts_time || (!query->earliest && query_observes_block(query, 0));
    if (!astar_leads) start_formations(portfolio, &portfolio->abstracted);
    start_astar(portfolio, query, STRATEGY_ASTAR);
    if (tuning->search_depth_first && !query->earliest && !query_is_endless(query))
        start_astar(portfolio, query, STRATEGY_DEPTH_FIRST);
    if (astar_leads) start_formations(portfolio, &portfolio->abstracted);
    if (portfolio->outcome != OUTCOME_UNDECIDED) return;
    if (query->block_count > 1 && tuning->search_untimed_formations) start_untimed_formations(portfolio);
    if (needs_patterns(query)) start_guided_searches(portfolio);
    Query sweep;
    if (query_as_sweep(portfolio->arena, query, 0, &sweep)) start_astar(portfolio, &sweep, STRATEGY_ASTAR);
    if (boxes_apply(query)) add_cartesian_search(portfolio);
    attempts_share_head_starts(portfolio);
    const bool has_many_visits = query->block_count > 1 || leading > 1;
    if (tuning->search_novelty && ((!query->earliest && has_many_visits) || query_observes_block(query, 0)))
        start_astar(portfolio, query, STRATEGY_NOVELTY);
    if (portfolio->abstracted.body != portfolio->relaxed.body)
        start_on_easier_body(portfolio, &portfolio->abstracted);
    start_on_easier_body(portfolio, &portfolio->relaxed);
    if (tuning->search_beam && query->block_count > 1) add_beam_search(portfolio);
    if (merged_search_applies(query)) add_merged_search(portfolio);
}

static bool leading_traces_have_landmarks(const Portfolio *portfolio) {
    const Query *query = &portfolio->query;
    const Estimate *estimate = heuristic_estimate(query_heuristic_new(portfolio->arena, query), query->body);
    for (size_t i = 0; i < query->blocks[0].count; i++)
        if (estimate_count_landmarks(estimate, query->blocks[0].frames[i])) return true;
    return false;
}

/* Where they are not needed at once, pattern databases are built when the other searches have had about as
 * much work as that takes. */
static void add_patterns_later(Portfolio *portfolio) {
    const Query *query = &portfolio->query;
    const Tuning *tuning = solver_tuning(portfolio->solver);
    if (portfolio->patterns || !tuning->search_late_patterns ||
        portfolio->solver->problem->spec->timing.present || !query->earliest ||
        query_observes_block(query, 0))
        return;
    attempts_take_turns(portfolio,
                        tuning->patterns_join_per_state * query_first_machine(query, 0)->state_count);
    if (portfolio->outcome == OUTCOME_UNDECIDED && !solver_stopped(portfolio->solver) &&
        (query->block_count == 1 || leading_traces_have_landmarks(portfolio)))
        start_guided_searches(portfolio);
    attempts_share_head_starts(portfolio);
}

Time query_solve(const Query *query) {
    g_autoptr(Arena) arena = arena_new();
    Portfolio *portfolio = attempts_begin(arena, query);
    start_searches(portfolio);
    add_patterns_later(portfolio);
    attempts_take_turns(portfolio, UNLIMITED);
    return attempts_end(portfolio);
}
