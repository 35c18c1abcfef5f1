#include "engine/search/sweep.h"

#include "engine/search/bit_belief/bit_belief.h"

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
    return !query_observes(query, frame) && !(kept & frame_set_of(frame));
}

bool query_as_sweep(Arena *arena, const Query *query, FrameSet kept, Query *sweep) {
    const Block *all = &query->blocks[0];
    if (!solver_tuning(query->solver)->search_sweep || query->block_count > 1 || all->count < 2) return false;
    Frame *frames = arena_copy(arena, all->frames, all->count * sizeof *frames);
    Frame *last = &frames[all->count - 1];
    for (Frame *frame = last; frame-- > frames && !may_sweep(query, kept, *last);) swap_frames(frame, last);
    const Block blocks[] = {{frames, all->count - 1}, {last, 1}};
    *sweep = *query;
    sweep->blocks = arena_copy(arena, blocks, sizeof blocks);
    sweep->block_count = G_N_ELEMENTS(blocks);
    sweep->sweeps = true;
    sweep->seeks_alibis = false;
    if (!may_sweep(query, kept, *last) || !bit_beliefs_apply(sweep)) return false;
    const Estimate *estimate = heuristic_estimate(query_heuristic_new(arena, query), sweep->body);
    for (Frame *frame = last; frame-- > frames;)
        if (may_sweep(query, kept, *frame) && sweeps_better(query->solver, estimate, *frame, *last))
            swap_frames(frame, last);
    return bit_beliefs_apply(sweep);
}
