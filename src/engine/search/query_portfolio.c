#include "engine/search/query_portfolio.h"

#include "engine/core/portfolio.h"
#include "engine/search/anytime.h"
#include "engine/search/astar.h"
#include "engine/search/cartesian/cartesian_search.h"
#include "engine/search/cheapest/leader_first.h"
#include "engine/search/easier_query.h"
#include "engine/search/merged_search.h"
#include "engine/search/simulation.h"
#include "engine/search/sweep.h"
#include "engine/search/symmetry/offset_astar.h"

enum { MOST_ATTEMPTS = 18, WIDEST_BEAM = 1 << 20, LEAST_CONFIRMING_EXPANSIONS = 256 };

typedef struct Portfolio Portfolio;

/* One search, of one of these kinds. */
typedef struct Attempt {
    Portfolio *portfolio;
    Arena *arena; /* NULL once it has nothing more to give */
    Residual body;
    Strategy strategy;
    size_t head_start; /* expansions that are left of it, if it shares that time with others */
    Nanoseconds overrun;
    Time rank;    /* that it has come to, if it is an A*; else 0 */
    size_t width; /* of a beam */
    AStar *astar;
    OffsetAStar *offsets;
    MergedSearch *merged;
    CartesianSearch *cartesian;
    CheapestFirst *cheapest;
    LeaderFirst *leader_first;
} Attempt;

struct Portfolio {
    Solver *solver;
    Arena *arena;
    Query query;
    Query relaxed;           /* without long countdowns */
    Query abstracted;        /* nor fixed traces, nor `knows` */
    CostHeuristic *patterns; /* or NULL */
    Tallies *tallies;        /* with those */
    Attempt attempts[MOST_ATTEMPTS];
    size_t count;
    bool formations_serve; /* their search has answered for the abstracted body, or is still at it */
    Outcome outcome;
    Time done;
    Time least; /* an easier body is done no sooner */
    /* The runs that the solver is left with if nothing (better) is found; those of a plan, unless NEVER. */
    GArray **fallback;
    Time fallback_done;
};

static void save_runs(Portfolio *portfolio, Time done) {
    const Block *leading = &portfolio->query.blocks[0];
    for (size_t i = 0; i < leading->count; i++) {
        if (!portfolio->fallback[i]) portfolio->fallback[i] = arena_array(portfolio->arena, sizeof(Step));
        run_copy(portfolio->fallback[i], portfolio->solver->runs[leading->frames[i]]);
    }
    portfolio->fallback_done = done;
}

/* The solver has a plan that may not be the earliest, so only better ones count from now on. */
static void keep_plan(Portfolio *portfolio) {
    const Time horizon = portfolio->done - 1;
    save_runs(portfolio, portfolio->done);
    anytime_offer(&portfolio->query, portfolio->done);
    portfolio->query.horizon = portfolio->relaxed.horizon = portfolio->abstracted.horizon = horizon;
    for (Attempt *attempt = portfolio->attempts; attempt < portfolio->attempts + portfolio->count; attempt++)
        if (attempt->strategy == STRATEGY_SIMULATION)
            g_clear_pointer(&attempt->arena, arena_free); /* it counts no steps */
        else if (attempt->arena && attempt->astar)
            astar_limit(attempt->astar, horizon);
}

/* The solver has a plan, from a search that may miss earlier ones. */
static Outcome accept(Portfolio *portfolio) {
    if (!portfolio->query.earliest || portfolio->done <= portfolio->least) return OUTCOME_FOUND;
    keep_plan(portfolio);
    return OUTCOME_UNDECIDED;
}

/* The solver has the earliest plan for an easier body. It may need more steps at its end. */
static Outcome confirm(Portfolio *portfolio, Residual easier) {
    const Query *query = &portfolio->query;
    Residuals *store = portfolio->solver->store;
    const Time least = portfolio->done;
    portfolio->least = MAX(portfolio->least, least);
    for (size_t i = 0; i < query->blocks[0].count; i++)
        solver_fit_run(portfolio->solver, query->blocks[0].frames[i], least + 1);
    const Residual real = query_body_along_plan(query, least);
    if (real == RESIDUAL_FAILED) return OUTCOME_UNDECIDED; /* the plan has left out what matters */
    const Time last = least + query->pauses;
    if (residual_clip(store, real, last) == residual_clip(store, easier, last)) return OUTCOME_FOUND;
    g_autoptr(Arena) arena = arena_new();
    AStar *search = astar_new(arena, query, STRATEGY_ASTAR, least + 1);
    const Quota quota = {2 * (size_t)query->horizon + LEAST_CONFIRMING_EXPANSIONS, UNLIMITED};
    if (astar_run(search, quota, &portfolio->done) != OUTCOME_FOUND) return OUTCOME_UNDECIDED;
    return accept(portfolio);
}

/* For the searches that give a lower bound as they go. */
static Outcome search_with_bound(Attempt *attempt, Quota quota, Time *least) {
    if (attempt->merged) return merged_search_run(attempt->merged, quota, least);
    if (attempt->cartesian) return cartesian_search_run(attempt->cartesian, quota, least);
    const Score past_horizon = {{attempt->portfolio->query.horizon + 1}};
    const Wanted wanted = {&past_horizon, NO_COST_LIMIT};
    Score score;
    const Outcome outcome = attempt->cheapest
                                ? cheapest_first_run(attempt->cheapest, quota, wanted, &score)
                                : leader_first_run(attempt->leader_first, quota, wanted, &score);
    attempt->rank = *least = (Time)score.of[0];
    return outcome;
}

static Outcome search_on(Attempt *attempt, Quota quota) {
    Portfolio *portfolio = attempt->portfolio;
    if (attempt->offsets) {
        const Outcome outcome = offset_astar_run(attempt->offsets, quota, &portfolio->done);
        attempt->rank = offset_astar_rank(attempt->offsets);
        return outcome;
    }
    if (attempt->astar) {
        const Outcome outcome = astar_run(attempt->astar, quota, &portfolio->done);
        if (attempt->strategy == STRATEGY_ASTAR) attempt->rank = astar_rank(attempt->astar);
        return outcome;
    }
    Time least = portfolio->least;
    const Outcome outcome = search_with_bound(attempt, quota, &least);
    portfolio->done = least;
    portfolio->least = MAX(portfolio->least, least);
    anytime_note(&portfolio->query, MIN(portfolio->least, portfolio->query.horizon + 1));
    return outcome;
}

/* Whether another A* has got further. */
static bool lags(const Attempt *attempt) {
    const Portfolio *portfolio = attempt->portfolio;
    for (const Attempt *other = portfolio->attempts; other < portfolio->attempts + portfolio->count; other++)
        if (other->arena && attempt->rank && other->rank > attempt->rank) return true;
    return false;
}

static bool is_hopeless(const Attempt *attempt) {
    if (attempt->offsets) return offset_astar_is_hopeless(attempt->offsets);
    if (attempt->leader_first) return leader_first_is_stuck(attempt->leader_first);
    if (attempt->cartesian) return cartesian_search_is_stuck(attempt->cartesian);
    return attempt->merged && merged_search_is_stuck(attempt->merged);
}

static bool is_incomplete(const Attempt *attempt) {
    return attempt->strategy == STRATEGY_NOVELTY || attempt->strategy == STRATEGY_BEAM;
}

static void widen_beam(Attempt *attempt) {
    attempt->width = 2 * attempt->width + 1;
    if (!attempt->arena) attempt->arena = arena_new();
    attempt->astar = astar_new(attempt->arena, &attempt->portfolio->query, STRATEGY_BEAM, 0);
    astar_set_width(attempt->astar, attempt->width);
}

static TurnEnd run(Attempt *attempt, Quota quota) {
    Portfolio *portfolio = attempt->portfolio;
    const Outcome outcome = search_on(attempt, quota);
    if (solver_stopped(portfolio->solver)) return TURN_PAUSED;
    const bool gives_up = outcome == OUTCOME_UNDECIDED && is_hopeless(attempt);
    if (attempt->offsets) portfolio->formations_serve = !gives_up;
    if (outcome == OUTCOME_UNDECIDED && !gives_up) return TURN_PAUSED;
    g_clear_pointer(&attempt->arena, arena_free);
    if (outcome == OUTCOME_NONE_EXISTS && !is_incomplete(attempt)) portfolio->outcome = outcome;
    if (outcome == OUTCOME_FOUND && is_incomplete(attempt))
        portfolio->outcome = accept(portfolio);
    else if (outcome == OUTCOME_FOUND && attempt->strategy != STRATEGY_SIMULATION)
        portfolio->outcome =
            attempt->body == portfolio->query.body ? outcome : confirm(portfolio, attempt->body);
    if (portfolio->outcome == OUTCOME_UNDECIDED && portfolio->least > portfolio->query.horizon)
        portfolio->outcome = OUTCOME_NONE_EXISTS;
    if (portfolio->outcome != OUTCOME_UNDECIDED) return TURN_SETTLED;
    if (attempt->strategy != STRATEGY_BEAM || attempt->width > WIDEST_BEAM) return TURN_RETIRED;
    widen_beam(attempt);
    return TURN_PAUSED;
}

/* One expansion can take longer than a turn, and the next turns then make up for it. */
static TurnEnd run_within(Attempt *attempt, size_t expansions, Nanoseconds allowance) {
    const Work *work = &attempt->portfolio->solver->work;
    if (!attempt->arena) return TURN_RETIRED;
    const Nanoseconds repaid = MIN(attempt->overrun, allowance), mark = work_mark(work, allowance - repaid);
    attempt->overrun -= repaid;
    if (repaid == allowance) return TURN_PAUSED;
    const TurnEnd end = run(attempt, (Quota){expansions, mark});
    attempt->overrun = work->spent - MIN(work->spent, mark);
    return end;
}

static TurnEnd take_turn(void *context, Nanoseconds allowance) {
    Attempt *attempt = context;
    const Tuning *tuning = solver_tuning(attempt->portfolio->solver);
    anytime_take_turn(attempt->portfolio->solver);
    if (lags(attempt) && !attempt->offsets) allowance = allowance / tuning->lagging_divisor + 1;
    return run_within(attempt, SIZE_MAX, allowance);
}

static bool has_head_start(const Attempt *attempt) { return attempt->arena && attempt->head_start; }

/* The search by boxes goes on for as long as another has its head start. */
static TurnEnd go_on_with_head_start(void *context, Nanoseconds allowance) {
    Attempt *attempt = context;
    const Portfolio *portfolio = attempt->portfolio;
    bool keeps_up = false;
    for (const Attempt *other = portfolio->attempts; other < portfolio->attempts + portfolio->count; other++)
        keeps_up |= attempt->cartesian && other != attempt && has_head_start(other);
    const size_t before = portfolio->solver->expanded;
    anytime_take_turn(portfolio->solver);
    const TurnEnd end = run_within(attempt, keeps_up ? SIZE_MAX : attempt->head_start, allowance);
    attempt->head_start -= MIN(attempt->head_start, portfolio->solver->expanded - before);
    return end == TURN_PAUSED && !attempt->head_start && !keeps_up ? TURN_RETIRED : end;
}

/* Searches on sets of states take long over their head starts, so they have them in turns. */
static void share_head_starts(Portfolio *portfolio) {
    if (portfolio->outcome != OUTCOME_UNDECIDED) return;
    const Tuning *tuning = solver_tuning(portfolio->solver);
    Contender contenders[MOST_ATTEMPTS];
    size_t count = 0;
    for (Attempt *attempt = portfolio->attempts; attempt < portfolio->attempts + portfolio->count; attempt++)
        if (has_head_start(attempt) || (attempt->arena && attempt->cartesian))
            contenders[count++] =
                (Contender){.take_turn = go_on_with_head_start, .context = attempt, .share = 1};
    portfolio_run(&portfolio->solver->work, contenders, count,
                  (Rounds){tuning->search_first_turn, tuning->search_turn_growth_percent});
}

/* NULL if the query is answered. */
static Attempt *add_attempt(Portfolio *portfolio, const Query *query, Strategy strategy) {
    if (portfolio->outcome != OUTCOME_UNDECIDED) return NULL;
    g_assert(portfolio->count < MOST_ATTEMPTS);
    Attempt *attempt = &portfolio->attempts[portfolio->count++];
    *attempt =
        (Attempt){.portfolio = portfolio, .arena = arena_new(), .body = query->body, .strategy = strategy};
    return attempt;
}

/* At once, or in turns with others if it is one of those that follow several traces. */
static void give_head_start(Attempt *attempt, const Query *query) {
    const Query *whole = &attempt->portfolio->query;
    if (whole->block_count == 1 && whole->blocks[0].count > 1 && !query_observes_block(whole, 0))
        attempt->head_start = query_head_start(query).expansions;
    else
        run(attempt, query_head_start(query));
}

static void start_astar(Portfolio *portfolio, const Query *query, Strategy strategy) {
    Attempt *attempt = add_attempt(portfolio, query, strategy);
    if (!attempt) return;
    attempt->astar = astar_new(attempt->arena, query, strategy, 0);
    run(attempt, query_head_start(query));
}

/* Whether distances know too little of a leading robot, so that it needs pattern databases at once. */
static bool needs_patterns(const Query *query) {
    for (size_t i = 0; i < query->blocks[0].count && !query->solver->problem->spec->timing.present; i++)
        if (trace_needs_patterns(solver_machine(query->solver, query->blocks[0].frames[i]))) return true;
    return false;
}

static void start_with_patterns(Portfolio *portfolio, const Query *query) {
    Attempt *attempt = add_attempt(portfolio, query, STRATEGY_ASTAR);
    if (!attempt) return;
    attempt->cheapest = cheapest_first_new(attempt->arena, query, portfolio->tallies, portfolio->patterns, 0);
    give_head_start(attempt, query);
}

static void start_leader_first(Portfolio *portfolio) {
    const Query *query = &portfolio->query;
    Attempt *attempt = add_attempt(portfolio, query, STRATEGY_ASTAR);
    if (!attempt) return;
    attempt->leader_first = leader_first_new(attempt->arena, query, portfolio->tallies, portfolio->patterns);
    if (attempt->leader_first)
        give_head_start(attempt, query);
    else
        g_clear_pointer(&attempt->arena, arena_free);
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

static void start_formations(Portfolio *portfolio) {
    const Query *query = &portfolio->abstracted;
    const Tuning *tuning = solver_tuning(portfolio->solver);
    Attempt *attempt = add_attempt(portfolio, query, STRATEGY_ASTAR);
    if (!attempt) return;
    attempt->offsets = offset_astar_new(attempt->arena, query);
    if (!attempt->offsets) {
        g_clear_pointer(&attempt->arena, arena_free);
        return;
    }
    const size_t cells = MAX(query_first_machine(query, 0)->grid->cell_count,
                             tuning->least_counted_side * tuning->least_counted_side);
    run(attempt, (Quota){tuning->head_start_per_cell * cells, UNLIMITED});
}

static void add_cartesian_search(Portfolio *portfolio) {
    Attempt *attempt = add_attempt(portfolio, &portfolio->query, STRATEGY_ASTAR);
    if (!attempt) return;
    attempt->cartesian = cartesian_search_new(attempt->arena, &portfolio->query);
    attempt->head_start = solver_tuning(portfolio->solver)->head_start_in_boxes *
                          query_head_start(&portfolio->query).expansions;
    if (!attempt->cartesian) g_clear_pointer(&attempt->arena, arena_free);
}

static void add_sweep(Portfolio *portfolio) {
    Query sweep;
    if (!query_as_sweep(portfolio->arena, &portfolio->query, 0, &sweep)) return;
    Attempt *attempt = add_attempt(portfolio, &sweep, STRATEGY_ASTAR);
    if (!attempt) return;
    attempt->astar = astar_new(attempt->arena, &sweep, STRATEGY_ASTAR, 0);
    give_head_start(attempt, &sweep);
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
    if (!astar_leads) start_formations(portfolio);
    start_astar(portfolio, query, STRATEGY_ASTAR);
    if (tuning->search_depth_first && !query->earliest && !query_is_endless(query))
        start_astar(portfolio, query, STRATEGY_DEPTH_FIRST);
    if (astar_leads) start_formations(portfolio);
    if (portfolio->outcome != OUTCOME_UNDECIDED) return;
    if (needs_patterns(query)) start_guided_searches(portfolio);
    add_sweep(portfolio);
    add_cartesian_search(portfolio);
    share_head_starts(portfolio);
    const bool has_many_visits = query->block_count > 1 || leading > 1;
    if (tuning->search_novelty && ((!query->earliest && has_many_visits) || query_observes_block(query, 0)))
        start_astar(portfolio, query, STRATEGY_NOVELTY);
    if (portfolio->abstracted.body != portfolio->relaxed.body)
        start_on_easier_body(portfolio, &portfolio->abstracted);
    start_on_easier_body(portfolio, &portfolio->relaxed);
    Attempt *beam =
        tuning->search_beam && query->block_count > 1 ? add_attempt(portfolio, query, STRATEGY_BEAM) : NULL;
    if (beam) widen_beam(beam);
    Attempt *attempt =
        merged_search_applies(query) ? add_attempt(portfolio, &portfolio->relaxed, STRATEGY_ASTAR) : NULL;
    if (attempt) attempt->merged = merged_search_new(attempt->arena, &portfolio->relaxed);
}

static uint64_t share_of(const Attempt *attempt, const Tuning *tuning) {
    if (attempt->offsets) return tuning->share_of_formations;
    if (attempt->merged || attempt->cartesian) return tuning->share_of_merged_search;
    if (attempt->cheapest || attempt->leader_first)
        return needs_patterns(&attempt->portfolio->query) ? tuning->share_of_cheapest_first
                                                          : tuning->share_of_astar;
    switch (attempt->strategy) {
    case STRATEGY_ASTAR: return tuning->share_of_astar;
    case STRATEGY_SIMULATION:
        return attempt->portfolio->query.earliest ? tuning->share_of_depth_first
                                                  : tuning->share_of_incomplete_search;
    case STRATEGY_DEPTH_FIRST: return tuning->share_of_depth_first;
    default: return tuning->share_of_incomplete_search;
    }
}

/* A TurnTaker. */
static TurnEnd end_rounds(G_GNUC_UNUSED void *context, G_GNUC_UNUSED Nanoseconds allowance) {
    return TURN_SETTLED;
}

/* Until the query is answered, or the rounds have grown to `last_round`. The latest to join goes first. */
static void take_turns(Portfolio *portfolio, Nanoseconds last_round) {
    if (portfolio->outcome != OUTCOME_UNDECIDED) return;
    const Tuning *tuning = solver_tuning(portfolio->solver);
    Contender contenders[MOST_ATTEMPTS + 1] = {{.take_turn = end_rounds, .joins_from = last_round}};
    size_t count = last_round != UNLIMITED;
    for (Attempt *attempt = portfolio->attempts + portfolio->count; attempt-- > portfolio->attempts;)
        if (attempt->arena)
            contenders[count++] =
                (Contender){.take_turn = take_turn, .context = attempt, .share = share_of(attempt, tuning)};
    portfolio_run(&portfolio->solver->work, contenders, count,
                  (Rounds){tuning->search_first_turn, tuning->search_turn_growth_percent});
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
    take_turns(portfolio, tuning->patterns_join_per_state * query_first_machine(query, 0)->state_count);
    if (portfolio->outcome == OUTCOME_UNDECIDED && !solver_stopped(portfolio->solver) &&
        (query->block_count == 1 || leading_traces_have_landmarks(portfolio)))
        start_guided_searches(portfolio);
    share_head_starts(portfolio);
}

Time query_solve(const Query *query) {
    Solver *solver = query->solver;
    const Block *leading = &query->blocks[0];
    g_autoptr(Arena) arena = arena_new();
    Portfolio portfolio = {.solver = solver,
                           .arena = arena,
                           .query = *query,
                           .relaxed = query_relaxed(query),
                           .least = residual_earliest(solver->store, query->body),
                           .fallback = ARENA_NEW(arena, GArray *, leading->count)};
    portfolio.abstracted = query_abstracted(arena, &portfolio.relaxed);
    save_runs(&portfolio, NEVER);
    start_searches(&portfolio);
    add_patterns_later(&portfolio);
    take_turns(&portfolio, UNLIMITED);
    for (size_t i = 0; i < portfolio.count; i++) arena_free(portfolio.attempts[i].arena);
    if (portfolio.outcome == OUTCOME_FOUND) return portfolio.done;
    for (size_t i = 0; i < leading->count; i++)
        run_copy(solver->runs[leading->frames[i]], portfolio.fallback[i]);
    return portfolio.fallback_done;
}
