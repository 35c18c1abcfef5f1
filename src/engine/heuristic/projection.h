/* Projection of a residual on one trace: where that trace must be, whatever the others do. Each set may be
 * too large, and none is too small. */
#pragma once

#include "engine/core/distance_cache.h"
#include "engine/core/successors.h"
#include "engine/progression/residual.h"

typedef struct Projection {
    Residuals *store;
    DistanceCache *distances;
    const Machine *const *machines; /* by frame */
    bool *assumed;                  /* by atom: it is taken to be true at every step */
    Interner sets;                  /* a state formula and a frame -> StateSet */
} Projection;

/* It lives as long as the arena. */
Projection *projection_new(Arena *arena, Residuals *store, DistanceCache *distances,
                           const Machine *const *machines);
/* Assumes that each universal trace takes the actions of a leading one, if it always can and an atom asks
 * whether it does. That is one of its runs, so a lower bound for that run is one for the whole. */
void projection_assume_copying(Projection *projection, Block leading, Block universal);

/* The machine whose states its sets are of. */
static inline const Machine *projection_machine(const Projection *projection, Frame frame) {
    return machine_or_abstraction(projection->machines[frame]);
}

/* False if the assumptions rule the state formula out. */
bool projection_is_possible(const Projection *projection, Residual state);
/* Where the trace is when the state formula is true. */
StateSet project_state(Projection *projection, Residual state, Frame frame);
/* Where it is at the step at which the residual is done. */
StateSet project_end(Projection *projection, Residual residual, Frame frame);
