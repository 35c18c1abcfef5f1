/* Answering a query: the complete best-first search, and the shortcuts that take turns with it.
 *
 * Several of them work on the relaxed body, which has no long countdowns and is done no later than the real
 * one. If even that cannot be done, neither can the real one; if it can, its plan is tried on the real one.
 */
#include "engine/search/query.h"

#include "engine/search/best_first.h"
#include "engine/search/flood.h"
#include "engine/search/formation.h"

enum { MOST_ATTEMPTS = 5, LEAST_TURN = 256, TICKS_BETWEEN_NOTES = 1000 * TICKS_PER_EFFORT };

typedef struct Attempt {
    BestFirst *search; /* NULL once it has nothing more to give */
    Strategy strategy;
    bool relaxed;
} Attempt;

typedef struct Portfolio {
    const Query *query;
    Query relaxed;
    Block swept[2]; /* the blocks of a sweep */
    Frame *swept_frames;
    Attempt attempts[MOST_ATTEMPTS]; /* the first is the complete search */
    size_t count;
    size_t turn; /* in expansions */
    Time done;
} Portfolio;

void query_note(const Query *query, Time step) {
    Solver *solver = query->solver;
    if (!query->progress || step <= solver->noted_step || solver->ticks < solver->next_note) return;
    budget_note(solver->problem->budget, "%s before step %d", query->progress, step);
    solver->noted_step = step;
    solver->next_note = solver->ticks + TICKS_BETWEEN_NOTES;
}

static void add_attempt(Portfolio *portfolio, Strategy strategy, bool relaxed) {
    BestFirst *search = best_first_new(relaxed ? &portfolio->relaxed : portfolio->query, strategy, 0);
    portfolio->attempts[portfolio->count++] = (Attempt){search, strategy, relaxed};
}

/* The solver has the earliest plan for the relaxed body. It may need more steps at its end. */
static Status confirm(Portfolio *portfolio) {
    const Query *query = portfolio->query;
    Solver *solver = query->solver;
    const Time done = portfolio->done;
    if (residual_clip(solver->store, query->body, done) ==
        residual_clip(solver->store, portfolio->relaxed.body, done))
        return STATUS_FOUND;
    Query guided = *query;
    if (query->earliest)
        guided.horizon = MIN(MAX(done, residual_earliest(solver->store, query->body)), query->horizon);
    for (size_t i = 0; i < query->blocks[0].count; i++)
        solver_fit_run(solver, query->blocks[0].frames[i], done + 1);
    g_autoptr(BestFirst) search = best_first_new(&guided, STRATEGY_EARLIEST, done + 1);
    const size_t expansions = 2 * (size_t)guided.horizon + LEAST_TURN;
    return best_first_run(search, expansions, &portfolio->done) == STATUS_FOUND ? STATUS_FOUND : STATUS_OPEN;
}

static Status take_turn(Portfolio *portfolio, Attempt *attempt, size_t expansions) {
    if (!attempt->search) return STATUS_OPEN;
    const Status status = best_first_run(attempt->search, expansions, &portfolio->done);
    if (status == STATUS_OPEN) return status;
    g_clear_pointer(&attempt->search, best_first_free);
    if (status == STATUS_NONE) return attempt->strategy == STRATEGY_NARROW ? STATUS_OPEN : status;
    if (attempt->strategy == STRATEGY_MERGING) return STATUS_OPEN;
    return attempt->relaxed ? confirm(portfolio) : status;
}

/* Existential traces too can be kept as sets. The one to sweep is free to roam and has the fewest errands. */
static void add_sweep(Portfolio *portfolio) {
    const Query *query = portfolio->query;
    const Block *all = &query->blocks[0];
    Query sweep = *query;
    sweep.blocks = portfolio->swept, sweep.block_count = 2, sweep.sweeps = true;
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
    portfolio->attempts[portfolio->count++] =
        (Attempt){best_first_new(&sweep, STRATEGY_EARLIEST, 0), STRATEGY_EARLIEST, false};
}

static void add_side_searches(Portfolio *portfolio, bool flooded) {
    const Query *query = portfolio->query;
    if (query->block_count == 1 && query->blocks[0].count > 1) add_sweep(portfolio);
    if (query->block_count > 1 && !query->earliest) add_attempt(portfolio, STRATEGY_NARROW, false);
    if (rows_apply(query)) add_attempt(portfolio, STRATEGY_MERGING, true);
    if (query->block_count == 1 && !flooded && portfolio->relaxed.body != query->body)
        add_attempt(portfolio, STRATEGY_EARLIEST, true);
    if (!query->earliest) add_attempt(portfolio, STRATEGY_DEEPEST, false);
}

static Status play(Portfolio *portfolio) {
    const Query *query = portfolio->query;
    Solver *solver = query->solver;
    const SearchRules *rules = solver->rules;
    const bool floods = formations_apply(&portfolio->relaxed);
    const bool counts_time =
        residual_longest_countdown(solver->store, portfolio->relaxed.body) > rules->long_countdown;
    Status status = STATUS_OPEN;
    add_attempt(portfolio, STRATEGY_EARLIEST, false);
    if (!floods || counts_time) status = take_turn(portfolio, &portfolio->attempts[0], portfolio->turn);

    bool flooded = false;
    if (status == STATUS_OPEN && floods) {
        status = flood_solve(&portfolio->relaxed, &portfolio->done);
        flooded = status != STATUS_OPEN;
        if (status == STATUS_FOUND) status = confirm(portfolio);
        if (status == STATUS_OPEN && !counts_time)
            status = take_turn(portfolio, &portfolio->attempts[0], portfolio->turn);
    }
    if (status == STATUS_OPEN && rules->side_searches) add_side_searches(portfolio, flooded);
    for (size_t turn = portfolio->turn + 1; status == STATUS_OPEN && !solver_stopped(solver);
         turn += turn / 2 + 1)
        for (size_t i = 1; status == STATUS_OPEN && i <= portfolio->count; i++)
            status = take_turn(portfolio, &portfolio->attempts[i % portfolio->count], turn);
    return status;
}

Status query_solve(const Query *query, Time *done) {
    Solver *solver = query->solver;
    Portfolio portfolio = {.query = query, .relaxed = *query};
    portfolio.relaxed.body = residual_relax(solver->store, query->body, solver->rules->long_countdown);
    portfolio.turn = solver->rules->head_start * ((size_t)query->horizon + LEAST_TURN);
    const Block *leading = &query->blocks[0];
    g_autoptr(GPtrArray) earlier = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < leading->count; i++)
        g_ptr_array_add(earlier, g_array_copy(solver->runs[leading->frames[i]]));
    const Status status = play(&portfolio);
    for (size_t i = 0; i < leading->count && status != STATUS_FOUND; i++) {
        const GArray *run = earlier->pdata[i];
        g_array_append_vals(g_array_set_size(solver->runs[leading->frames[i]], 0), run->data, run->len);
    }
    for (size_t i = 0; i < portfolio.count; i++) best_first_free(portfolio.attempts[i].search);
    g_free(portfolio.swept_frames);
    *done = portfolio.done;
    return solver_stopped(solver) ? STATUS_OPEN : status;
}
