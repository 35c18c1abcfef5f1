/* The companions of a real path: the states in which other paths may be that have looked like it, forwards or
 * backwards in time. Their sets are interned, and each step of a long one is remembered. */
#pragma once

#include "base/set_table.h"
#include "engine/core/work.h"
#include "model/distance.h"
#include "model/image.h"
#include "model/observer/estimator.h"

typedef enum Side { SIDE_PAST, SIDE_FUTURE } Side;

/* All zeros is a true one, of the empty set. */
typedef struct CompanionStep {
    Side side;
    uint32_t set, look, next;
} CompanionStep;

typedef struct Companions {
    const Machine *world;
    Work *work;
    Bits barred; /* no companion is ever there */
    StateEstimator *estimator;
    ImageOperator *image;
    const int32_t *distances; /* from the initial states */
    BitSet initial;
    SetTable sets;
    Interner steps;           /* a Side, a set and a look -> the next set */
    CompanionStep last_step;  /* the latest of those, which the next neighbour mostly repeats */
    uint32_t *looks;          /* by state: one more than its look, or 0 until that is needed */
    BitSet moved, neighbours; /* scratch; the first is left empty */
} Companions;

/* The observer has a clock, and a view of the state alone. */
bool companions_apply(const Knowledge *knowledge);
/* They live as long as the arena. */
Companions *companions_new(Arena *arena, const Machine *world, const Knowledge *knowledge, Bits barred,
                           Work *work);

static inline bool companions_can_reach(const Companions *companions, State state) {
    return companions->distances[state] != UNREACHABLE;
}
static inline Bits companions_bits(const Companions *companions, uint32_t set) {
    return set_table_bits(&companions->sets, set);
}

/* Adds where one step leads. */
void companions_add_moved(Companions *companions, Side side, Bits from, BitSet *to);
/* Valid until the next call. */
Bits companions_neighbours(Companions *companions, Side side, State state);
/* The set of those states that look like the real one. */
uint32_t companions_among(Companions *companions, Bits states, State real);
/* Where a set is when the real path has come to that state. */
uint32_t companions_step(Companions *companions, Side side, uint32_t set, State real);
/* Whether they have a state in common. */
bool companions_meet(Companions *companions, Bits a, Bits b);
/* Counts the work of a search for one of its nodes. */
void companions_count_node(Companions *companions);
/* All the states that can accompany a path of States from its first. A past ends in an initial state. */
Bits companions_along(Companions *companions, Side side, const GArray *path);
/* One of those states, which are not none, that is few steps from `state`. */
State companions_nearest(Companions *companions, State state, Bits states);
