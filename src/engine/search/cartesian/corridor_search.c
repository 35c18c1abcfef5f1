#include "engine/search/cartesian/corridor_search.h"

#include "engine/search/astar.h"

struct CorridorSearch {
    Arena *arena;
    const Query *query;
    const Corridor *corridor;
    Time least, last;
    FrameSet frames;  /* of the graph */
    FrameSet leaders; /* those that are yet to be labelled first */
    bool has_runs;    /* for the graph's body */
    size_t short_searches;

    Arena *attempt; /* of one A* and its corridors; NULL between two */
    AStar *astar;
    bool is_complete; /* its corridor is not labelled */
    size_t expansions;
};

static void end_attempt(void *context) {
    CorridorSearch *search = context;
    g_clear_pointer(&search->attempt, arena_free);
}

CorridorSearch *corridor_search_new(Arena *arena, const Query *query, BoxGraph *graph, Time least,
                                    Time last) {
    const FrameSet frames = residual_frames(query->solver->store, graph->nodes.items[0].residual);
    const bool has_several = frames & (frames - 1);
    CorridorSearch *search = ARENA_NEW(arena, CorridorSearch, 1);
    *search = (CorridorSearch){.arena = arena,
                               .query = query,
                               .corridor = corridor_new(arena, graph, last),
                               .least = least,
                               .last = last,
                               .frames = frames,
                               .leaders =
                                   has_several && solver_tuning(query->solver)->search_labelling ? frames : 0,
                               .has_runs = !has_several};
    return arena_adopt(arena, search, end_attempt);
}

Obstacle corridor_search_obstacle(const CorridorSearch *search) {
    if (search->leaders || !search->short_searches || (search->attempt && !search->is_complete))
        return OBSTACLE_NONE;
    return search->has_runs ? OBSTACLE_DEADLINES : OBSTACLE_BOXES;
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

/* Gives each trace but one a single run. */
static const Corridor *labelled_corridor(CorridorSearch *search) {
    const Corridor *corridor = search->corridor;
    FrameSet left = search->frames;
    Frame frame = tightest(corridor, search->leaders);
    search->leaders &= ~frame_set_of(frame);
    while ((left &= ~frame_set_of(frame)) && !corridor_is_empty(corridor)) {
        corridor = corridor_label(search->attempt, corridor, frame);
        frame = tightest(corridor, left);
    }
    search->has_runs |= !corridor_is_empty(corridor);
    return corridor;
}

static void begin_attempt(CorridorSearch *search) {
    if (search->short_searches == 1 && search->leaders)
        search->corridor = corridor_tighten(search->arena, search->corridor);
    search->attempt = arena_new();
    search->is_complete = !search->short_searches || !search->leaders || corridor_is_empty(search->corridor);
    const bool is_short = !search->short_searches || !search->is_complete;
    search->expansions =
        is_short ? solver_tuning(search->query->solver)->corridor_search_per_step * (search->last + 1)
                 : SIZE_MAX;
    search->astar = astar_new(search->attempt, search->query, STRATEGY_ASTAR, 0);
    astar_confine(search->astar, search->is_complete ? search->corridor : labelled_corridor(search),
                  search->least);
    /* The heuristic of a failure keeps only within the query's own horizon. */
    if (search->query->earliest) astar_limit(search->astar, search->last);
}

Outcome corridor_search_run(CorridorSearch *search, Quota *quota, Time *done) {
    const Solver *solver = search->query->solver;
    if (!search->attempt) begin_attempt(search);
    const size_t before = solver->expanded;
    const Outcome outcome =
        astar_run(search->astar, (Quota){MIN(quota->expansions, search->expansions), quota->mark}, done);
    quota->expansions -= solver->expanded - before;
    search->expansions -= solver->expanded - before;
    if (outcome == OUTCOME_FOUND || (outcome == OUTCOME_NONE_EXISTS && search->is_complete)) return outcome;
    if (outcome == OUTCOME_NONE_EXISTS || !search->expansions) {
        end_attempt(search);
        search->short_searches++;
    }
    return OUTCOME_UNDECIDED;
}
