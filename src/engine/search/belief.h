/* A belief is what is left of the inner quantifiers and the body once the leading traces have made some
 * moves: the cases of the inner traces that are still open. A search sees beliefs through these operations,
 * whether they are lists (subset_construction.h) or bits (bit_belief/). */
#pragma once

#include "engine/heuristic/cost_heuristic.h"
#include "engine/heuristic/heuristic.h"
#include "engine/search/joint_move.h"

/* Equal numbers have equal futures. RESIDUAL_FAILED, RESIDUAL_DONE and RESIDUAL_NOW keep their meaning, and
 * no operation below is given one of them. */
typedef uint32_t Belief;

typedef struct BeliefFacts {
    FrameSet frames;    /* the traces that it still speaks of */
    uint32_t shape;     /* only beliefs of one shape are compared */
    uint32_t size;      /* how many cases it has */
    uint32_t signature; /* it has all the bits of any belief that dominates it */
} BeliefFacts;

typedef struct BeliefPath {
    Residual end; /* RESIDUAL_DONE, or RESIDUAL_FAILED */
    Time done;
    const Belief *beliefs; /* before each step from 0 to `done` */
    const Step *moves;     /* at each of them, for each leading trace */
} BeliefPath;

typedef struct BeliefSpace BeliefSpace;

/* The first three read the leading traces from the space's joint move. */
typedef struct BeliefOps {
    Belief (*start)(BeliefSpace *space);
    Belief (*step)(BeliefSpace *space, Belief belief);
    LowerBound (*bound)(BeliefSpace *space, Belief belief);
    /* What the leading traces must do at least. The atoms that are kept are theirs. */
    Residual (*untimed)(BeliefSpace *space, Belief belief, const Untiming *how);
    BeliefFacts (*facts)(const BeliefSpace *space, Belief belief);
    bool (*dominates)(const BeliefSpace *space, Belief better, Belief worse);
    /* A belief that dominates both and has cases left, or RESIDUAL_FAILED. May be NULL. */
    Belief (*meet)(BeliefSpace *space, Belief a, Belief b);
    /* Given the way to a settled belief, tells the solver what it knows of inner traces. May be NULL. */
    void (*conclude)(BeliefSpace *space, const BeliefPath *path);
} BeliefOps;

struct BeliefSpace {
    const BeliefOps *ops;
    Query query;
    JointMove *move;
    Heuristic *heuristic;
};

/* What the joint move leaves of a belief; or, if that is NULL, the belief at the start. */
static inline Belief belief_after_move(BeliefSpace *space, const Belief *before) {
    if (!before) return space->ops->start(space);
    return *before == RESIDUAL_NOW ? RESIDUAL_DONE : space->ops->step(space, *before);
}

/* As joint_move_each, for the leading traces. At the start the belief is the body. */
void belief_space_each_move(BeliefSpace *space, const State *states, Belief belief, MoveVisitor *visit,
                            void *context);
/* It is lower for a joint move in which more of the leading traces wait. */
uint32_t belief_space_count_moving(const BeliefSpace *space);

/* What these make lives as long as the arena. */
Heuristic *query_heuristic_new(Arena *arena, const Query *query);
CostHeuristic *query_cost_heuristic_new(Arena *arena, const Query *query, Ranking ranking);
/* It has a joint move of its own if `shared` is NULL. */
BeliefSpace belief_space(Arena *arena, const BeliefOps *ops, const Query *query, JointMove *shared);
/* An interner of beliefs, each with its BeliefFacts. It reserves the numbers of FAILED, DONE and NOW. */
void belief_table_init(Arena *arena, Interner *beliefs);
