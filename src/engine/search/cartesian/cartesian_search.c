#include "engine/search/cartesian/cartesian_search.h"

#include "engine/search/astar.h"

struct CartesianSearch {
    Query query;
    Residual easier;
    Arena *arena;
    BoxGraph *graph; /* NULL until the first turn */
    Time grain;      /* to which it rounds deadlines, and then it is not complete; or 0 */
    bool has_failed; /* to find a plan in some round */

    /* A round looks for what is done by one step. */
    Arena *round; /* NULL between rounds */
    Time last;
    const Corridor *corridor;
    FrameSet leaders; /* the traces that are yet to be labelled first */

    /* An attempt is one A* in a round. */
    Arena *attempt; /* NULL between attempts */
    AStar *astar;
    bool is_complete; /* its corridor is not labelled */
    size_t expansions;

    /* Beside the last attempt, searches with finer and finer grains look for a plan. */
    Arena *rounded_arena; /* or NULL */
    CartesianSearch *rounded;
    Time next_grain;
};

static void end_round(void *context) {
    CartesianSearch *search = context;
    g_clear_pointer(&search->attempt, arena_free);
    g_clear_pointer(&search->rounded_arena, arena_free);
    g_clear_pointer(&search->round, arena_free);
}

static CartesianSearch *search_new(Arena *arena, const Query *query, Residual easier, Time grain) {
    CartesianSearch *search = ARENA_NEW(arena, CartesianSearch, 1);
    *search = (CartesianSearch){.query = *query, .easier = easier, .arena = arena, .grain = grain};
    search->query.progress = NULL; /* the bounds of a search in a corridor hold only there */
    arena_adopt(arena, search, end_round);
    return search;
}

CartesianSearch *cartesian_search_new(Arena *arena, const Query *query) {
    Solver *solver = query->solver;
    const Tuning *tuning = solver_tuning(solver);
    if (!tuning->search_cartesian || solver->problem->spec->timing.present || query->block_count > 1 ||
        solver->trace_count > MOST_BOX_TRACES || query_is_endless(query) || query_observes_block(query, 0))
        return NULL;
    const Residual easier =
        residual_relax_restarts(solver->store, query->body, (Time)tuning->longest_kept_countdown);
    return residual_is_settled(easier) ? NULL : search_new(arena, query, easier, 0);
}

bool cartesian_search_is_stuck(const CartesianSearch *search) {
    return search->graph && search->graph->bytes > solver_tuning(search->query.solver)->most_box_bytes;
}

/* Returns whether the graph has all that the next corridor needs. */
static bool extend(CartesianSearch *search, Quota *quota, Time *least) {
    BoxGraph *graph = search->graph;
    for (;;) {
        const Time frontier = box_graph_frontier(graph);
        *least = MAX(*least, MIN(frontier, graph->first_finish));
        const bool takes_any = search->has_failed && !search->query.earliest;
        search->last = takes_any ? search->query.horizon : MIN(*least, search->query.horizon);
        if (frontier > search->last) return true;
        if (cartesian_search_is_stuck(search) || !quota_take(quota, search->query.solver)) return false;
        box_graph_expand(graph);
        if (solver_stopped(search->query.solver)) return false;
    }
}

static void begin_search(CartesianSearch *search, const Corridor *corridor, Time least) {
    search->astar = astar_new(search->attempt, &search->query, STRATEGY_ASTAR, 0);
    astar_confine(search->astar, corridor, least);
    /* The heuristic of a failure keeps only within the query's own horizon. */
    if (search->query.earliest) astar_limit(search->astar, search->last);
}

/* The trace with the least freedom among some. */
static Frame tightest(const Corridor *corridor, FrameSet frames) {
    Frame best = 0;
    size_t least = SIZE_MAX;
    FOR_EACH_FRAME(frame, frames) {
        const size_t freedom = corridor_freedom(corridor, frame);
        if (freedom < least) best = frame;
        least = MIN(least, freedom);
    }
    return best;
}

/* Gives each trace but one a single run, beginning with one that has not been first yet. */
static const Corridor *labelled_corridor(CartesianSearch *search) {
    const Corridor *corridor = search->corridor;
    FrameSet left = residual_frames(search->query.solver->store, search->easier);
    Frame frame = tightest(corridor, search->leaders);
    search->leaders &= ~frame_set_of(frame);
    while ((left &= ~frame_set_of(frame)) && !corridor_is_empty(corridor)) {
        corridor = corridor_label(search->attempt, corridor, frame);
        frame = tightest(corridor, left);
    }
    return corridor;
}

/* A short search of the corridor comes first, then short ones of labelled corridors, and then a full one. */
static void begin_attempt(CartesianSearch *search, Time least) {
    Solver *solver = search->query.solver;
    const bool is_first = !search->round;
    const FrameSet frames = residual_frames(solver->store, search->easier);
    if (is_first) {
        search->round = arena_new();
        search->corridor = corridor_new(search->round, search->graph, search->last);
        search->leaders = frames & (frames - 1) && solver_tuning(solver)->search_labelling ? frames : 0;
        const Tuning *tuning = solver_tuning(solver);
        search->next_grain = search->grain || !tuning->search_rounding
                                 ? 0
                                 : rounding_widest_grain(solver->store, search->query.body,
                                                         (Time)tuning->longest_kept_countdown) /
                                       2;
    } else if (search->leaders == frames) {
        search->corridor = corridor_tighten(search->round, search->corridor);
    }
    if (corridor_is_empty(search->corridor)) search->leaders = 0;
    search->attempt = arena_new();
    search->is_complete = is_first || !search->leaders;
    search->expansions = is_first || search->leaders
                             ? solver_tuning(solver)->head_start_per_step * (search->last + 1)
                             : SIZE_MAX;
    begin_search(search, search->is_complete ? search->corridor : labelled_corridor(search), least);
}

static Outcome go_on_with_attempt(CartesianSearch *search, Quota *quota, Time *done) {
    Solver *solver = search->query.solver;
    const size_t before = solver->expanded;
    const Outcome outcome =
        astar_run(search->astar, (Quota){MIN(quota->expansions, search->expansions), quota->mark}, done);
    quota->expansions -= solver->expanded - before;
    search->expansions -= solver->expanded - before;
    if (outcome == OUTCOME_NONE_EXISTS || !search->expansions) g_clear_pointer(&search->attempt, arena_free);
    return outcome == OUTCOME_NONE_EXISTS && !search->is_complete ? OUTCOME_UNDECIDED : outcome;
}

static bool is_last_attempt(const CartesianSearch *search) {
    return search->attempt && search->expansions > SIZE_MAX / 2;
}

/* Returns whether it has found a plan. It takes most of the turn. */
static bool try_rounded(CartesianSearch *search, Quota *quota, Time *least) {
    Solver *solver = search->query.solver;
    if (!search->rounded_arena) {
        if (search->next_grain < 1) return false;
        Query query = search->query;
        if (query.earliest) query.horizon = search->last;
        search->rounded_arena = arena_new();
        search->rounded = search_new(search->rounded_arena, &query, query.body, search->next_grain);
        search->next_grain /= 2;
    }
    const Nanoseconds turn = MIN(quota->mark - MIN(quota->mark, solver->work.spent), solver->work.spent);
    Time done = *least;
    const Outcome outcome = cartesian_search_run(
        search->rounded, (Quota){quota->expansions, work_mark(&solver->work, turn - turn / 8)}, &done);
    if (outcome == OUTCOME_FOUND) *least = done;
    if (outcome == OUTCOME_NONE_EXISTS || is_last_attempt(search->rounded) ||
        cartesian_search_is_stuck(search->rounded))
        g_clear_pointer(&search->rounded_arena, arena_free);
    return outcome == OUTCOME_FOUND;
}

Outcome cartesian_search_run(CartesianSearch *search, Quota quota, Time *least) {
    Solver *solver = search->query.solver;
    if (!search->graph) {
        Rounding *rounding =
            search->grain ? rounding_new(search->arena, solver->store, search->easier, search->grain) : NULL;
        search->graph = box_graph_new(search->arena, solver, search->easier, rounding);
    }
    for (;;) {
        if (*least > search->last) end_round(search);
        if (!search->round && !extend(search, &quota, least)) return OUTCOME_UNDECIDED;
        if (*least > search->query.horizon) return OUTCOME_NONE_EXISTS;
        if (!quota_take(&quota, solver)) return OUTCOME_UNDECIDED;
        if (!search->attempt) begin_attempt(search, *least);
        if (is_last_attempt(search) && search->grain) return OUTCOME_UNDECIDED;
        if (is_last_attempt(search) && try_rounded(search, &quota, least)) return OUTCOME_FOUND;
        const Outcome outcome = go_on_with_attempt(search, &quota, least);
        if (solver_stopped(solver)) return OUTCOME_UNDECIDED;
        if (outcome == OUTCOME_FOUND) return outcome;
        if (outcome == OUTCOME_NONE_EXISTS) *least = search->last + 1;
        search->has_failed |= outcome == OUTCOME_NONE_EXISTS;
    }
}
