/* The nodes where a run may be at each step if the formula is to be done by a deadline: those that it can
 * have reached, in some leg, and from which it can still do the rest in time. */
#pragma once

#include "engine/unroll/legs.h"

typedef struct Corridor {
    size_t words;   /* for each node */
    uint64_t *bits; /* NULL: anywhere */
} Corridor;

/* It has every run on which the formula is done by the deadline or, if not `wanted`, is not. */
Corridor corridor_new(Prover *prover, Arena *arena, const Reachable *graph, const Leg *leg, Time deadline,
                      bool wanted);

static inline bool corridor_has(const Corridor *corridor, NodeId node, Time step) {
    return !corridor->bits || (corridor->bits[node * corridor->words + step / 64] >> step % 64 & 1);
}
