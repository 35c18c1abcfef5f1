#include "engine/search/attempts.h"

#include "engine/search/anytime.h"
#include "engine/search/easier_query.h"

enum { WIDEST_BEAM = 1 << 20, WIDEST_SERIAL_BEAM = 4, LEAST_CONFIRMING_EXPANSIONS = 256 };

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
            attempt_retire(attempt); /* it counts no steps */
        else if (attempt->arena && attempt->astar)
            astar_limit(attempt->astar, horizon);
}

/* The solver has a plan, from a search that may miss earlier ones. */
static Outcome accept(Portfolio *portfolio) {
    if (!portfolio->query.earliest || portfolio->done <= portfolio->least) return OUTCOME_FOUND;
    if (portfolio->done <= portfolio->query.horizon) keep_plan(portfolio);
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

/* Whether it is behind the bound or another A*, or has failed as a wide beam. Formations may be behind an A*,
 * since they catch up by speed. */
static bool lags(const Attempt *attempt) {
    const Portfolio *portfolio = attempt->portfolio;
    if (attempt->has_failed) return attempt->width > solver_tuning(portfolio->solver)->widest_hopeful_beam;
    if (attempt->cartesian) return attempt->arena && cartesian_search_lags(attempt->cartesian);
    if (attempt->rank && attempt->rank < portfolio->least) return true;
    if (attempt->offsets) return false;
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

void attempt_widen_beam(Attempt *attempt) {
    attempt->is_serial = attempt->has_failed && !attempt->is_serial &&
                         attempt->portfolio->fallback_done == NEVER && attempt->width < WIDEST_SERIAL_BEAM;
    if (!attempt->is_serial) attempt->width = 2 * attempt->width + 1;
    if (!attempt->arena) attempt->arena = arena_new();
    attempt->astar = astar_new(attempt->arena, &attempt->portfolio->query, STRATEGY_BEAM, 0);
    astar_set_width(attempt->astar, attempt->width, attempt->is_serial);
}

TurnEnd attempt_run(Attempt *attempt, Quota quota) {
    Portfolio *portfolio = attempt->portfolio;
    const Outcome outcome = search_on(attempt, quota);
    if (solver_stopped(portfolio->solver)) return TURN_PAUSED;
    const bool gives_up = outcome == OUTCOME_UNDECIDED && is_hopeless(attempt);
    if (attempt->offsets && attempt->body == portfolio->abstracted.body)
        portfolio->formations_serve = !gives_up;
    if (outcome == OUTCOME_UNDECIDED && !gives_up && portfolio->least <= portfolio->query.horizon)
        return TURN_PAUSED;
    attempt_retire(attempt);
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
    attempt->has_failed = outcome != OUTCOME_FOUND;
    attempt_widen_beam(attempt);
    return TURN_PAUSED;
}

/* One expansion can take longer than a turn, and the next turns then make up for it. */
static TurnEnd run_within(Attempt *attempt, size_t expansions, Nanoseconds allowance) {
    const Work *work = &attempt->portfolio->solver->work;
    if (!attempt->arena) return TURN_RETIRED;
    const Nanoseconds repaid = MIN(attempt->overrun, allowance), mark = work_mark(work, allowance - repaid);
    attempt->overrun -= repaid;
    if (repaid == allowance) return TURN_PAUSED;
    const TurnEnd end = attempt_run(attempt, (Quota){expansions, mark});
    attempt->overrun = work->spent - MIN(work->spent, mark);
    if (work->spent < mark) attempt->head_start = 0; /* it has paused by itself */
    return end;
}

static TurnEnd take_turn(void *context, Nanoseconds allowance) {
    Attempt *attempt = context;
    const Tuning *tuning = solver_tuning(attempt->portfolio->solver);
    anytime_take_turn(attempt->portfolio->solver);
    if (lags(attempt)) allowance = MAX(allowance / tuning->lagging_divisor, 1);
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

void attempts_share_head_starts(Portfolio *portfolio) {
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

/* A TurnTaker. */
static TurnEnd end_rounds(G_GNUC_UNUSED void *context, G_GNUC_UNUSED Nanoseconds allowance) {
    return TURN_SETTLED;
}

/* The latest to join goes first. */
void attempts_take_turns(Portfolio *portfolio, Nanoseconds last_round) {
    if (portfolio->outcome != OUTCOME_UNDECIDED) return;
    const Tuning *tuning = solver_tuning(portfolio->solver);
    Contender contenders[MOST_ATTEMPTS + 1] = {{.take_turn = end_rounds, .joins_from = last_round}};
    size_t count = last_round != UNLIMITED;
    for (Attempt *attempt = portfolio->attempts + portfolio->count; attempt-- > portfolio->attempts;)
        if (attempt->arena)
            contenders[count++] =
                (Contender){.take_turn = take_turn, .context = attempt, .share = attempt->share};
    portfolio_run(&portfolio->solver->work, contenders, count,
                  (Rounds){tuning->search_first_turn, tuning->search_turn_growth_percent});
}

Attempt *attempt_add(Portfolio *portfolio, const Query *query, Strategy strategy, uint64_t share) {
    if (portfolio->outcome != OUTCOME_UNDECIDED) return NULL;
    g_assert(portfolio->count < MOST_ATTEMPTS);
    Attempt *attempt = &portfolio->attempts[portfolio->count++];
    *attempt = (Attempt){.portfolio = portfolio,
                         .arena = arena_new(),
                         .body = query->body,
                         .strategy = strategy,
                         .share = share};
    return attempt;
}

Portfolio *attempts_begin(Arena *arena, const Query *query) {
    Portfolio *portfolio = ARENA_NEW(arena, Portfolio, 1);
    *portfolio = (Portfolio){.solver = query->solver,
                             .arena = arena,
                             .query = *query,
                             .relaxed = query_relaxed(query),
                             .least = residual_earliest(query->solver->store, query->body),
                             .fallback = ARENA_NEW(arena, GArray *, query->blocks[0].count)};
    portfolio->abstracted = query_abstracted(arena, &portfolio->relaxed);
    save_runs(portfolio, NEVER);
    return portfolio;
}

Time attempts_end(Portfolio *portfolio) {
    const Block *leading = &portfolio->query.blocks[0];
    for (size_t i = 0; i < portfolio->count; i++) attempt_retire(&portfolio->attempts[i]);
    if (portfolio->outcome == OUTCOME_FOUND) return portfolio->done;
    for (size_t i = 0; i < leading->count; i++)
        run_copy(portfolio->solver->runs[leading->frames[i]], portfolio->fallback[i]);
    return portfolio->fallback_done;
}
