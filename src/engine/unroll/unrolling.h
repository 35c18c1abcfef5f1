/* What is worked out once for a problem on finite machines, and shared by all the questions about it. */
#pragma once

#include "engine/unroll/copy.h"
#include "engine/unroll/delays.h"
#include "engine/unroll/legs.h"

typedef struct Component {
    const Reachable *graph;
    Looks looks;
    const Leg *legs; /* or NULL */
} Component;

typedef struct Unrolling {
    const Spec *spec;
    Prover *prover;
    Arena *arena;
    Component *components; /* by frame */
    Time *earliest;        /* by formula id */
    GHashTable *graphs;    /* by machine */
    GHashTable *frames;    /* for frames_read */
    GHashTable *ranks;     /* numbers for symbols, in the order in which they were met */
} Unrolling;

/* Borrows both. Incomplete if the prover is exhausted. */
Unrolling *unrolling_new(const Problem *problem, Prover *prover);
void unrolling_free(Unrolling *unrolling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unrolling, unrolling_free)

/* What a quantifier's variable stands for: known edges, wires, or nothing yet. An array of bindings has one
 * for each trace and then one for the timing, whether the formula has that quantifier or not. */
typedef struct Binding {
    const EdgeId *run;
    const Copy *copy;
    const Delays *delays;
} Binding;

static inline bool binding_open(const Binding *binding) {
    return !binding->run && !binding->copy && !binding->delays;
}
static inline size_t unrolling_bindings(const Unrolling *unrolling) {
    return unrolling->spec->binder_count + 1;
}
