/* `always` as an invariant of one system, which runs all the traces side by side. */
#pragma once

#include "engine/invariant/safety.h"

/* What to assume of a system where Z3 cannot tell which states have no successor, and so repeat. */
typedef enum Repeats {
    REPEAT_NEVER,    /* every counterexample is real, and a proof is worth nothing */
    REPEAT_ANYWHERE, /* the reverse */
} Repeats;

typedef struct Composition {
    const Problem *problem;
    Signature *signature;
    Safety *safety; /* with one goal */
    bool is_exact;  /* it needed no such assumption */
} Composition;

Composition *composition_new(const Problem *problem, Repeats repeats);
void composition_free(Composition *composition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Composition, composition_free)

/* Adds a trace for each binder, from the cells of a run of the composed system. */
void composition_add_traces(const Composition *composition, const GPtrArray *cells, Role role,
                            Result *result);
