/* Where one trace must be for a residual to hold, whatever the others do. Each set may be too large. */
#pragma once

#include "engine/search/atlas.h"

typedef struct Whereabouts {
    Solver *solver;
    bool *assumed; /* by atom: a universal trace can keep it true, and may be assumed to */
    Interner questions;
    GArray *answers;
} Whereabouts;

void whereabouts_init(Whereabouts *where, const Query *query);
void whereabouts_clear(Whereabouts *where);

/* False if the assumptions rule the state formula out. */
bool whereabouts_possible(const Whereabouts *where, Residual state);
/* Where the trace is when the state formula is true. */
StateSet whereabouts_when(Whereabouts *where, Residual state, Frame frame);
/* Where it is at the step at which the residual is done. */
StateSet whereabouts_at_end(Whereabouts *where, Residual residual, Frame frame);
