/* `always` as an invariant of one system, which runs all the traces side by side. */
#pragma once

#include "engine/invariant/safety.h"

typedef struct Composition {
    const Problem *problem;
    Signature *signature;
    Safety *safety;       /* with one goal */
    bool lacks_dead_ends; /* runs that repeat a state with no successor are missing, so a proof is worth
                             nothing */
} Composition;

Composition *composition_new(const Problem *problem);
void composition_free(Composition *composition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Composition, composition_free)

/* Adds a trace for each binder, from the cells of a run of the composed system. */
void composition_add_traces(const Composition *composition, const GPtrArray *cells, Role role,
                            Result *result);
