/* Answering a query: the complete best-first search, and the shortcuts that take turns with it.
 *
 * Several of them work on the relaxed body, which has no long countdowns and is done no later than the real
 * one. If even that cannot be done, neither can the real one; if it can, its plan is tried on the real one.
 */
#include "engine/search/query.h"

#include "engine/search/anytime.h"
#include "engine/search/best_first.h"
#include "engine/search/flood.h"
#include "engine/search/inner.h"

enum {
    MOST_ATTEMPTS = 7,
    LEAST_HEAD_START = 256,
    FLOOD_VISITS_PER_CELL = 4, /* for each unit of head start */
    FIRST_TURN_TICKS = 250 * TICKS_PER_EFFORT,
    BRANCHING_HEAD_START_TICKS = 2500 * TICKS_PER_EFFORT,
    TICKS_BETWEEN_NOTES = 1000 * TICKS_PER_EFFORT,
};

/* It has a search or a flood, and neither once it has nothing more to give. */
typedef struct Attempt {
    BestFirst *search;
    Flood *flood;
    Strategy strategy;
    bool relaxed;
} Attempt;

typedef struct Portfolio {
    Query query, relaxed;
    Block swept[2]; /* the blocks of a sweep */
    Frame *swept_frames;
    Attempt attempts[MOST_ATTEMPTS];
    size_t count;
    bool relaxed_settled; /* or a flood is still at it */
    Status status;
    Time done;
    /* The runs that the solver is left with if nothing (better) is found; those of a plan, unless NEVER. */
    GPtrArray *fallback;
    Time fallback_done;
} Portfolio;

void query_note(const Query *query, Time step) {
    Solver *solver = query->solver;
    if (query->progress && query->earliest) anytime_raise(solver, step);
    if (!query->progress || step <= solver->noted_step || solver->ticks < solver->next_note) return;
    budget_note(solver->problem->budget, "%s before step %d", query->progress, step);
    solver->noted_step = step;
    solver->next_note = solver->ticks + TICKS_BETWEEN_NOTES;
}

static void save_runs(Portfolio *portfolio, Time done) {
    const Query *query = &portfolio->query;
    g_ptr_array_set_size(portfolio->fallback, 0);
    for (size_t i = 0; i < query->blocks[0].count; i++)
        g_ptr_array_add(portfolio->fallback, g_array_copy(query->solver->runs[query->blocks[0].frames[i]]));
    portfolio->fallback_done = done;
}

static void restore_runs(const Portfolio *portfolio) {
    const Query *query = &portfolio->query;
    for (size_t i = 0; i < query->blocks[0].count; i++) {
        const GArray *run = portfolio->fallback->pdata[i];
        g_array_append_vals(g_array_set_size(query->solver->runs[query->blocks[0].frames[i]], 0), run->data,
                            run->len);
    }
}

/* The solver has a plan that may not be the earliest, so only better ones count from now on. */
static void keep_plan(Portfolio *portfolio) {
    save_runs(portfolio, portfolio->done);
    portfolio->query.horizon = portfolio->relaxed.horizon = portfolio->done - 1;
    for (size_t i = 0; i < portfolio->count; i++)
        if (portfolio->attempts[i].search)
            best_first_limit(portfolio->attempts[i].search, portfolio->done - 1);
}

/* The solver has the earliest plan for the relaxed body. It may need more steps at its end. */
static Status confirm(Portfolio *portfolio) {
    const Query *query = &portfolio->query;
    Residuals *store = query->solver->store;
    const Time least = portfolio->done;
    if (residual_clip(store, query->body, least) == residual_clip(store, portfolio->relaxed.body, least))
        return STATUS_FOUND;
    for (size_t i = 0; i < query->blocks[0].count; i++)
        solver_fit_run(query->solver, query->blocks[0].frames[i], least + 1);
    g_autoptr(BestFirst) search = best_first_new(query, STRATEGY_EARLIEST, least + 1);
    const Quota quota = {2 * (size_t)query->horizon + LEAST_HEAD_START, UINT64_MAX};
    if (best_first_run(search, quota, &portfolio->done) != STATUS_FOUND) return STATUS_OPEN;
    if (!query->earliest || portfolio->done <= MAX(least, residual_earliest(store, query->body)))
        return STATUS_FOUND;
    keep_plan(portfolio);
    return STATUS_OPEN;
}

static void retire(Attempt *attempt) {
    g_clear_pointer(&attempt->search, best_first_free);
    g_clear_pointer(&attempt->flood, flood_free);
}

static void take_turn(Portfolio *portfolio, Attempt *attempt, Quota quota) {
    if (portfolio->status != STATUS_OPEN || (!attempt->search && !attempt->flood)) return;
    const Status status =
        attempt->flood ? flood_run(attempt->flood, quota, quota.expansions == SIZE_MAX, &portfolio->done)
                       : best_first_run(attempt->search, quota, &portfolio->done);
    const bool given_up = status == STATUS_OPEN && attempt->flood && flood_is_hopeless(attempt->flood);
    if (attempt->flood) portfolio->relaxed_settled = !given_up;
    if (status != STATUS_OPEN || given_up) retire(attempt);
    if (status == STATUS_NONE && attempt->strategy != STRATEGY_NARROW) portfolio->status = status;
    if (status == STATUS_FOUND && attempt->strategy != STRATEGY_MERGING)
        portfolio->status = attempt->relaxed ? confirm(portfolio) : status;
}

/* Whether the search compares sets of cases at one place, so that it slows down as it goes. */
static bool compares_sets(const Query *query) {
    return query->block_count > 1 && !query->sweeps &&
           solver_machine(query->solver, query->blocks[0].frames[0])->terrain;
}

/* It gets a head start, which is enough to walk straight to the end. */
static void add_search(Portfolio *portfolio, const Query *query, Strategy strategy) {
    if (portfolio->status != STATUS_OPEN) return;
    Attempt *attempt = &portfolio->attempts[portfolio->count++];
    *attempt = (Attempt){best_first_new(query, strategy, 0), NULL, strategy, query == &portfolio->relaxed};
    const size_t steps = (size_t)query->horizon + LEAST_HEAD_START;
    const size_t head_start = query->solver->rules->head_start;
    const uint64_t last_tick = query->solver->ticks + head_start * BRANCHING_HEAD_START_TICKS;
    take_turn(portfolio, attempt, (Quota){head_start * steps, compares_sets(query) ? last_tick : UINT64_MAX});
}

static void add_flood(Portfolio *portfolio) {
    const Query *query = &portfolio->relaxed;
    Flood *flood = portfolio->status == STATUS_OPEN ? flood_new(query) : NULL;
    if (!flood) return;
    Attempt *attempt = &portfolio->attempts[portfolio->count++];
    *attempt = (Attempt){NULL, flood, STRATEGY_EARLIEST, true};
    const size_t cells =
        MAX(solver_machine(query->solver, query->blocks[0].frames[0])->grid->cell_count, 128 * 128);
    take_turn(portfolio, attempt,
              (Quota){query->solver->rules->head_start * FLOOD_VISITS_PER_CELL * cells, UINT64_MAX});
}

/* Existential traces too can be kept as sets. The one to sweep is free to roam and has the fewest errands. */
static void add_sweep(Portfolio *portfolio) {
    const Query *query = &portfolio->query;
    const Block *all = &query->blocks[0];
    Query sweep = *query;
    sweep.blocks = portfolio->swept, sweep.block_count = 2, sweep.sweeps = true, sweep.seeks_alibis = false;
    Frame *frames = portfolio->swept_frames = g_memdup2(all->frames, all->count * sizeof *frames);
    Frame *last = &frames[all->count - 1];
    portfolio->swept[0] = (Block){frames, all->count - 1};
    portfolio->swept[1] = (Block){last, 1};
    if (!rows_apply(&sweep)) return;
    g_autoptr(Estimator) estimator = estimator_new(query);
    const Estimate *estimate = estimate_of(estimator, query->body);
    for (Frame *frame = last; frame-- > frames;) {
        const int roams = !!solver_machine(query->solver, *frame)->terrain -
                          !!solver_machine(query->solver, *last)->terrain;
        if (roams < 0 ||
            (roams == 0 && estimate_errands(estimate, *frame) >= estimate_errands(estimate, *last)))
            continue;
        const Frame better = *frame;
        *frame = *last, *last = better;
    }
    add_search(portfolio, &sweep, STRATEGY_EARLIEST);
}

static void add_side_searches(Portfolio *portfolio) {
    const Query *query = &portfolio->query, *relaxed = &portfolio->relaxed;
    const unsigned allowed = query->solver->rules->side_searches;
    if (allowed & SIDE_SWEEP && query->block_count == 1 && query->blocks[0].count > 1) add_sweep(portfolio);
    if (allowed & SIDE_NARROW && query->block_count + query->blocks[0].count > 2 && !query->earliest)
        add_search(portfolio, query, STRATEGY_NARROW);
    if (allowed & SIDE_MERGING && rows_apply(query)) add_search(portfolio, relaxed, STRATEGY_MERGING);
    if (allowed & SIDE_SHADOWING && rows_apply(query) &&
        solver_machine(query->solver, query->blocks[1].frames[0])->terrain && compares_sets(query)) {
        Query shadowed = *relaxed;
        shadowed.shadows = true;
        add_search(portfolio, &shadowed, STRATEGY_MERGING);
    }
    if (allowed & SIDE_RELAXED && query->block_count == 1 && !portfolio->relaxed_settled &&
        relaxed->body != query->body)
        add_search(portfolio, relaxed, STRATEGY_EARLIEST);
}

/* Those that end in polynomial time get the most. */
static unsigned share_of(const Attempt *attempt) {
    if (attempt->flood) return 6;
    return attempt->strategy == STRATEGY_DEEPEST ? 1 : attempt->strategy == STRATEGY_EARLIEST ? 2 : 4;
}

static void play(Portfolio *portfolio) {
    Solver *solver = portfolio->query.solver;
    const bool counts_time =
        residual_longest_countdown(solver->store, portfolio->relaxed.body) > solver->rules->long_countdown;
    if (!counts_time) add_flood(portfolio);
    add_search(portfolio, &portfolio->query, STRATEGY_EARLIEST);
    if (solver->rules->side_searches & SIDE_DEPTH_FIRST && !portfolio->query.earliest)
        add_search(portfolio, &portfolio->query, STRATEGY_DEEPEST);
    if (counts_time) add_flood(portfolio);
    if (portfolio->status == STATUS_OPEN) add_side_searches(portfolio);
    uint64_t ticks = solver->rules->head_start * FIRST_TURN_TICKS + 1;
    for (; portfolio->status == STATUS_OPEN && !solver_stopped(solver); ticks += ticks / 4 + 1) {
        anytime_take_turn(solver);
        for (Attempt *attempt = portfolio->attempts + portfolio->count; attempt-- > portfolio->attempts;)
            take_turn(portfolio, attempt, (Quota){SIZE_MAX, solver->ticks + share_of(attempt) * ticks});
    }
}

Status query_solve(const Query *query, Time *done) {
    Solver *solver = query->solver;
    g_autoptr(GPtrArray) fallback = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Portfolio portfolio = {.query = *query, .relaxed = *query, .fallback = fallback};
    portfolio.relaxed.body = residual_relax(solver->store, query->body, solver->rules->long_countdown);
    save_runs(&portfolio, NEVER);
    play(&portfolio);
    for (size_t i = 0; i < portfolio.count; i++) retire(&portfolio.attempts[i]);
    g_free(portfolio.swept_frames);
    if (portfolio.status != STATUS_FOUND) restore_runs(&portfolio);
    *done = portfolio.status == STATUS_FOUND ? portfolio.done : portfolio.fallback_done;
    return solver_stopped(solver) ? STATUS_OPEN : *done == NEVER ? STATUS_NONE : STATUS_FOUND;
}
