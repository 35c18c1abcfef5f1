#include "engine/search/cartesian/cartesian_search.h"

#include "engine/search/cartesian/arc_consistency.h"
#include "engine/search/cartesian/corridor_search.h"

struct CartesianSearch {
    Query query;
    Residual body; /* of the graph */
    Grain grain;   /* to which the graph rounds deadlines */
    bool partitions;
    bool has_refuted; /* some round */

    Arena *graph_arena; /* NULL until the graph is needed */
    BoxGraph *graph;

    /* A round looks for what is done by one step. */
    Arena *round_arena; /* NULL between rounds */
    CorridorSearch *round;
    Time last;

    /* Where deadlines are its obstacle, searches with finer and finer grains look for a plan, and for a
     * higher bound. */
    Arena *rounded_arena; /* or NULL */
    CartesianSearch *rounded;
    Grain next_grain;
    bool has_rounded; /* in this round */
};

static void end_round(CartesianSearch *search) {
    g_clear_pointer(&search->rounded_arena, arena_free);
    g_clear_pointer(&search->round_arena, arena_free);
}

static void drop_graph(void *context) {
    CartesianSearch *search = context;
    end_round(search);
    g_clear_pointer(&search->graph_arena, arena_free);
}

static CartesianSearch *search_new(Arena *arena, CartesianSearch search) {
    search.query.progress = NULL; /* the bounds of a search in a corridor hold only there */
    return arena_adopt(arena, arena_copy(arena, &search, sizeof search), drop_graph);
}

bool boxes_apply(const Query *query) {
    const Solver *solver = query->solver;
    return solver_tuning(solver)->search_cartesian && !solver->problem->spec->timing.present &&
           query->block_count == 1 && solver->trace_count <= MOST_BOX_TRACES && !query_is_endless(query) &&
           !query_observes_block(query, 0);
}

bool boxes_are_coarse(const Query *query) {
    const Solver *solver = query->solver;
    FOR_EACH_FRAME(frame, residual_frames(solver->store, query->body)) {
        if (solver_machine(solver, frame)->abstraction) return true;
    }
    for (uint32_t id = 0; id < residuals_atom_count(solver->store); id++) {
        const Atom *atom = residuals_atom(solver->store, id);
        if (residual_may_read(solver->store, query->body, atom) && atom->expr->support->count > 1 &&
            !atom_is_arc(atom))
            return true;
    }
    return false;
}

CartesianSearch *cartesian_search_new(Arena *arena, const Query *query) {
    Solver *solver = query->solver;
    const Tuning *tuning = solver_tuning(solver);
    const Residual body =
        residual_relax_restarts(solver->store, query->body, (Time)tuning->longest_kept_countdown);
    return search_new(
        arena, (CartesianSearch){.query = *query, .body = residual_is_settled(body) ? query->body : body});
}

bool cartesian_search_is_stuck(const CartesianSearch *search) {
    return search->graph_arena && search->graph->bytes > solver_tuning(search->query.solver)->most_box_bytes;
}

static void begin_graph(CartesianSearch *search) {
    Solver *solver = search->query.solver;
    Arena *arena = search->graph_arena = arena_new();
    Rounding *rounding =
        search->grain.steps ? rounding_new(arena, solver->store, search->body, search->grain) : NULL;
    search->graph = box_graph_new(arena, solver, search->body, rounding);
    if (search->partitions) box_stepper_partition(search->graph->stepper, search->body);
}

/* Returns whether the graph has all that the next round needs. Where any plan will do, the second is the
 * last. */
static bool extend(CartesianSearch *search, Quota *quota, Time *least) {
    if (!search->graph_arena) begin_graph(search);
    BoxGraph *graph = search->graph;
    const bool takes_any = search->has_refuted && !search->query.earliest;
    while (!solver_stopped(search->query.solver)) {
        const Time frontier = box_graph_frontier(graph);
        *least = MAX(*least, MIN(frontier, graph->first_finish));
        search->last = takes_any ? search->query.horizon : MIN(*least, search->query.horizon);
        if (frontier > search->last) return true;
        if (cartesian_search_is_stuck(search) || !quota_take(quota, search->query.solver)) return false;
        box_graph_expand(graph);
    }
    return false;
}

static void begin_round(CartesianSearch *search, Time least) {
    const Solver *solver = search->query.solver;
    const Tuning *tuning = solver_tuning(solver);
    search->round_arena = arena_new();
    search->round =
        corridor_search_new(search->round_arena, &search->query, search->graph, least, search->last);
    search->next_grain.rounds_up = search->has_rounded = false;
    search->next_grain.steps =
        tuning->search_rounding && !boxes_are_coarse(&search->query)
            ? rounding_widest_grain(solver->store, search->query.body, (Time)tuning->longest_kept_countdown) /
                  2
            : 0;
}

static Obstacle obstacle_of(const CartesianSearch *search) {
    return search->round_arena ? corridor_search_obstacle(search->round) : OBSTACLE_NONE;
}

bool cartesian_search_lags(const CartesianSearch *search) {
    const Obstacle obstacle = obstacle_of(search);
    return obstacle &&
           !(obstacle == OBSTACLE_DEADLINES && (search->rounded_arena || search->next_grain.steps));
}

static void begin_rounded(CartesianSearch *search) {
    CartesianSearch rounded = {.query = search->query,
                               .body = search->query.body,
                               .grain = search->next_grain,
                               .partitions = search->partitions};
    const Grain grain = rounded.grain;
    if (rounded.query.earliest && !grain.rounds_up) rounded.query.horizon = search->last;
    search->rounded_arena = arena_new();
    search->rounded = search_new(search->rounded_arena, rounded);
    const bool goes_finer = grain.rounds_up || !search->has_rounded; /* the widest rules little out */
    search->next_grain = (Grain){goes_finer ? grain.steps / 2 : grain.steps, !goes_finer};
    search->has_rounded = true;
}

/* Returns whether it has found a plan. It may also raise the bound, and takes most of the turn. */
static bool try_rounded(CartesianSearch *search, Quota quota, Time *least) {
    enum { PARTS_OF_TURN = 8 };
    if (!search->rounded_arena && search->next_grain.steps) begin_rounded(search);
    if (!search->rounded_arena) return false;
    CartesianSearch *rounded = search->rounded;
    quota.mark -= (quota.mark - MIN(quota.mark, search->query.solver->work.spent)) / PARTS_OF_TURN;
    Outcome outcome;
    if (rounded->grain.rounds_up) {
        outcome = extend(rounded, &quota, least) ? OUTCOME_NONE_EXISTS : OUTCOME_UNDECIDED;
    } else {
        Time done = *least;
        outcome = cartesian_search_run(rounded, quota, &done);
        if (outcome == OUTCOME_FOUND) *least = done;
    }
    if (outcome == OUTCOME_NONE_EXISTS || obstacle_of(rounded) || cartesian_search_is_stuck(rounded))
        g_clear_pointer(&search->rounded_arena, arena_free);
    return outcome == OUTCOME_FOUND;
}

/* Returns whether the next graph will be a finer one. */
static bool try_partitioning(CartesianSearch *search) {
    if (search->partitions || !solver_tuning(search->query.solver)->search_partitioning) return false;
    search->partitions = true;
    const bool helps = box_stepper_partition(search->graph->stepper, search->body);
    if (helps) drop_graph(search);
    return helps;
}

Outcome cartesian_search_run(CartesianSearch *search, Quota quota, Time *least) {
    Solver *solver = search->query.solver;
    for (;;) {
        if (*least > search->last) end_round(search);
        if (!search->round_arena && !extend(search, &quota, least)) return OUTCOME_UNDECIDED;
        if (*least > search->query.horizon) return OUTCOME_NONE_EXISTS;
        if (!quota_take(&quota, solver)) return OUTCOME_UNDECIDED;
        if (!search->round_arena) begin_round(search, *least);
        const Obstacle obstacle = obstacle_of(search);
        if (obstacle && search->grain.steps) return OUTCOME_UNDECIDED;
        if (obstacle == OBSTACLE_BOXES && try_partitioning(search)) continue;
        if (obstacle == OBSTACLE_DEADLINES && try_rounded(search, quota, least)) return OUTCOME_FOUND;
        const bool goes_finer =
            obstacle == OBSTACLE_DEADLINES && !search->rounded_arena && search->next_grain.steps;
        if (*least > search->last || goes_finer) continue;
        const Outcome outcome = corridor_search_run(search->round, &quota, least);
        if (solver_stopped(solver)) return OUTCOME_UNDECIDED;
        if (outcome == OUTCOME_FOUND) return outcome;
        if (outcome == OUTCOME_NONE_EXISTS) *least = search->last + 1;
        search->has_refuted |= outcome == OUTCOME_NONE_EXISTS;
    }
}
