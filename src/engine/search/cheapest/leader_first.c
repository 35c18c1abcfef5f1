#include "engine/search/cheapest/leader_first.h"

#include "engine/search/astar.h"

struct LeaderFirst {
    Query whole; /* with the leader in front */
    size_t objective_count;
    CheapestFirst *alone;
    GArray *plan; /* the leader's */
    Score score;
    Arena *arena;
    AStar *others; /* while they are sought along that plan */
    bool is_stuck;
};

/* The one that the objectives read, or else the one with the most to do. */
static Frame choose_leader(Arena *arena, const Query *query, const Tallies *tallies) {
    const Estimate *estimate = heuristic_estimate(query_heuristic_new(arena, query), query->body);
    const Block *block = &query->blocks[0];
    Frame leader = block->frames[0];
    for (const Frame *frame = block->frames; frame < block->frames + block->count; frame++) {
        if (tallies->frames & frame_set_of(*frame)) return *frame;
        if (estimate_count_landmarks(estimate, *frame) > estimate_count_landmarks(estimate, leader))
            leader = *frame;
    }
    return leader;
}

static bool may_apply(const Query *query) {
    const Solver *solver = query->solver;
    return solver_tuning(solver)->search_leader_first && query->block_count == 1 &&
           query->blocks[0].count > 1 && !solver->problem->spec->timing.present &&
           solver->trace_count <= EXACT_FRAMES && solver->problem->model->grid;
}

LeaderFirst *leader_first_new(Arena *arena, const Query *query, Tallies *tallies, CostHeuristic *heuristic) {
    if (!may_apply(query)) return NULL;
    const Solver *solver = query->solver;
    const Block *block = &query->blocks[0];
    /* The leader, then the fixed traces, then the others. */
    Frame *frames = ARENA_NEW(arena, Frame, block->count);
    frames[0] = choose_leader(arena, query, tallies);
    FrameSet hidden = 0;
    size_t kept = 1, others = block->count;
    for (const Frame *frame = block->frames; frame < block->frames + block->count; frame++) {
        if (*frame == frames[0]) continue;
        if (!(solver->fixed & frame_set_of(*frame))) hidden |= frame_set_of(*frame);
        frames[hidden & frame_set_of(*frame) ? --others : kept++] = *frame;
    }
    Query alone = *query;
    alone.blocks = arena_copy(arena, &(Block){frames, kept}, sizeof(Block));
    alone.body = residual_abstract(solver->store, query->body, hidden);
    if (!hidden || hidden & (tallies->frames | residual_frames(solver->store, alone.body))) return NULL;
    LeaderFirst *search = ARENA_NEW(arena, LeaderFirst, 1);
    *search = (LeaderFirst){.whole = *query,
                            .objective_count = tallies->objective_count,
                            .alone = cheapest_first_new(arena, &alone, tallies, heuristic, 0),
                            .plan = arena_array(arena, sizeof(Step)),
                            .arena = arena};
    search->whole.blocks = arena_copy(arena, &(Block){frames, block->count}, sizeof(Block));
    search->whole.progress = NULL;
    return search;
}

Outcome leader_first_run(LeaderFirst *search, Quota quota, Wanted wanted, Score *score) {
    Solver *solver = search->whole.solver;
    const Frame leader = search->whole.blocks[0].frames[0];
    /* Another search may have gone on to the next point of a front. */
    if (search->others && search->objective_count > 1 && search->score.of[1] > wanted.ceiling)
        search->others = NULL;
    if (!search->others) {
        const Outcome outcome = cheapest_first_run(search->alone, quota, wanted, score);
        if (outcome != OUTCOME_FOUND || solver_stopped(solver)) return outcome;
        search->score = *score;
        search->whole.horizon = (Time)score->of[search->objective_count];
        solver_fit_run(solver, leader, (size_t)search->whole.horizon + 1);
        run_copy(search->plan, solver->runs[leader]);
        search->others = astar_new(search->arena, &search->whole, STRATEGY_ESCORT, 0);
    }
    *score = search->score;
    run_copy(solver->runs[leader], search->plan);
    Time done;
    const Outcome outcome = astar_run(search->others, quota, &done);
    search->is_stuck = outcome == OUTCOME_NONE_EXISTS;
    if (outcome != OUTCOME_FOUND) return OUTCOME_UNDECIDED;
    search->others = NULL;
    /* That search forgets the leader once the body does, but the objectives count its steps to the end. */
    run_copy(solver->runs[leader], search->plan);
    score->of[search->objective_count] = done;
    return outcome;
}

bool leader_first_is_stuck(const LeaderFirst *search) { return search->is_stuck; }
