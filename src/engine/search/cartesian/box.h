/* A box is a set of states for each of some traces, and stands for all their combinations. A robot with an
 * abstraction has the states of that. */
#pragma once

#include "engine/search/query.h"

enum { MOST_BOX_TRACES = 8 };

typedef struct Box {
    FrameSet frames;
    Bits sets[MOST_BOX_TRACES]; /* by frame */
    uint32_t partition;         /* of a part of a box: see box_step.h */
    BitSet *room;               /* by frame: where a set lies once it has been narrowed */
} Box;

static inline const Machine *box_machine(const Solver *solver, Frame frame) {
    return machine_or_abstraction(solver_machine(solver, frame));
}

static inline void box_spend(Solver *solver, size_t words) {
    enum { SET_NANOSECONDS = 24 };
    work_spend(&solver->work, SET_NANOSECONDS + words);
}

/* An empty set for each frame. They live as long as the arena. */
static inline BitSet *box_room_new(Arena *arena, const Solver *solver) {
    BitSet *room = ARENA_NEW(arena, BitSet, solver->trace_count);
    for (Frame frame = 0; frame < solver->trace_count; frame++)
        bitset_init_in(arena, &room[frame], box_machine(solver, frame)->state_count);
    return room;
}

/* The same box, to be narrowed without changing the other. */
static inline Box box_copy(const Box *box, BitSet *room) {
    Box copy = *box;
    copy.room = room;
    return copy;
}

/* Keeps the trace's states that are inside the mask, or those that are not. False if none is left. */
static inline bool box_narrow(Solver *solver, Box *box, Frame frame, Bits mask, bool inside) {
    BitSet *set = &box->room[frame];
    const Bits old = box->sets[frame];
    if (old.words == set->words + old.first) { /* it lies in the room already */
        (inside ? bitset_intersect : bitset_subtract)(set, mask);
    } else if (inside) {
        bitset_remove_all(set);
        bitset_unite_common(set, old, mask);
    } else {
        bitset_remove_all(set);
        bitset_unite(set, old);
        bitset_subtract(set, mask);
    }
    box_spend(solver, old.end - old.first);
    box->sets[frame] = bitset_bits(set);
    return box->sets[frame].end;
}
