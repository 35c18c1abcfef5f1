#include "engine/search/cartesian/cartesian_search.h"

#include "engine/search/astar.h"

struct CartesianSearch {
    Query query;
    Residual easier;
    Arena *arena;
    BoxGraph *graph; /* NULL until the first turn */
    Arena *round;    /* of the corridor and its search, or NULL */
    AStar *astar;
    Time last;  /* the step at which the corridor ends */
    Time slack; /* between the bound and that */
};

static void end_round(void *context) {
    CartesianSearch *search = context;
    g_clear_pointer(&search->round, arena_free);
}

CartesianSearch *cartesian_search_new(Arena *arena, const Query *query) {
    Solver *solver = query->solver;
    const Tuning *tuning = solver_tuning(solver);
    if (!tuning->search_cartesian || solver->problem->spec->timing.present || query->block_count > 1 ||
        solver->trace_count > MOST_BOX_TRACES || query_is_endless(query) || query_observes_block(query, 0))
        return NULL;
    const Residual easier = residual_relax_restarts(solver->store, query->body, (Time)tuning->longest_kept_countdown);
    if (residual_is_settled(easier)) return NULL;
    CartesianSearch *search = ARENA_NEW(arena, CartesianSearch, 1);
    *search = (CartesianSearch){.query = *query, .easier = easier, .arena = arena};
    search->query.progress = NULL; /* the bounds of a search in a corridor hold only there */
    arena_adopt(arena, search, end_round);
    return search;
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
        search->last = MIN(*least + search->slack, search->query.horizon);
        if (frontier > search->last) return true;
        if (cartesian_search_is_stuck(search) || !quota_take(quota, search->query.solver)) return false;
        box_graph_expand(graph);
        if (solver_stopped(search->query.solver)) return false;
    }
}

static void begin_round(CartesianSearch *search, Time least) {
    search->round = arena_new();
    search->astar = astar_new(search->round, &search->query, STRATEGY_ASTAR, 0);
    astar_confine(search->astar, corridor_new(search->round, search->graph, search->last), least);
    /* The heuristic of a failure keeps only within the query's own horizon. */
    if (search->query.earliest) astar_limit(search->astar, search->last);
}

Outcome cartesian_search_run(CartesianSearch *search, Quota quota, Time *least) {
    if (!search->graph) search->graph = box_graph_new(search->arena, search->query.solver, search->easier);
    for (;;) {
        if (!search->round && !extend(search, &quota, least)) return OUTCOME_UNDECIDED;
        if (*least > search->query.horizon) return OUTCOME_NONE_EXISTS;
        if (!search->round) begin_round(search, *least);
        const Outcome outcome = *least > search->last ? OUTCOME_NONE_EXISTS : astar_run(search->astar, quota, least);
        if (solver_stopped(search->query.solver)) return OUTCOME_UNDECIDED;
        if (outcome != OUTCOME_NONE_EXISTS) return outcome;
        end_round(search);
        *least = MAX(*least, search->last + 1);
        search->slack = MIN(2 * search->slack + 1, search->query.horizon);
    }
}
