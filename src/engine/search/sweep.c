#include "engine/search/sweep.h"

#include "engine/search/belief_choice.h"

/* A trace is swept well if it is free to roam, and then if it has few landmarks. */
static bool sweeps_better(const Solver *solver, const Estimate *estimate, Frame frame, Frame other) {
    const bool roams = machine_roams(solver_machine(solver, frame)),
               other_roams = machine_roams(solver_machine(solver, other));
    if (roams != other_roams) return roams;
    return estimate_count_landmarks(estimate, frame) < estimate_count_landmarks(estimate, other);
}

static void swap_frames(Frame *a, Frame *b) {
    const Frame first = *a;
    *a = *b;
    *b = first;
}

static bool may_sweep(const Query *query, FrameSet kept, Frame frame) {
    return !query_observes(query, frame) && !(kept & frame_set_of(frame)) &&
           !solver_machine(query->solver, frame)->abstraction;
}

/* Moves the trace that is best to sweep, of those that may be, from the first block to the second. */
static bool sweep_one_more(Query *sweep, Block *blocks, Frame *frames, FrameSet kept,
                           const Estimate *estimate) {
    Frame *last = &frames[blocks[0].count - 1];
    for (Frame *frame = last; frame-- > frames;)
        if (may_sweep(sweep, kept, *frame) &&
            (!may_sweep(sweep, kept, *last) || sweeps_better(sweep->solver, estimate, *frame, *last)))
            swap_frames(frame, last);
    const Block before[] = {blocks[0], blocks[1]};
    blocks[0].count--;
    blocks[1] = (Block){last, blocks[1].count + 1};
    if (may_sweep(sweep, kept, *last) && bit_beliefs_apply(sweep)) return true;
    memcpy(blocks, before, sizeof before);
    return false;
}

bool query_as_sweep(Arena *arena, const Query *query, FrameSet kept, Query *sweep) {
    const Block *all = &query->blocks[0];
    if (!solver_tuning(query->solver)->search_sweep || query->block_count > 1 || all->count < 2 ||
        query_has_timing(query))
        return false;
    Frame *frames = arena_copy(arena, all->frames, all->count * sizeof *frames);
    Block *blocks = ARENA_NEW(arena, Block, 2);
    blocks[0] = (Block){frames, all->count};
    *sweep = *query;
    sweep->blocks = blocks;
    sweep->block_count = 2;
    sweep->sweeps = true;
    sweep->seeks_alibis = false;
    const Estimate *estimate = heuristic_estimate(query_heuristic_new(arena, query), sweep->body);
    size_t roaming = 0;
    for (size_t i = 0; i < all->count; i++) roaming += !(query->solver->fixed & frame_set_of(frames[i]));
    /* One trace that has a choice is left to lead. */
    while (sweep_one_more(sweep, blocks, frames, kept, estimate) && blocks[1].count + 1 < roaming) continue;
    return blocks[1].count;
}
