/* Where one trace must be for a residual to hold, whatever the others do. Each set may be too large. */
#pragma once

#include "engine/search/atlas.h"

typedef struct Haunts {
    Solver *solver;
    bool *assumed; /* by atom: a universal trace can keep it true, and may be assumed to */
    Interner questions;
    GArray *answers;
} Haunts;

void haunts_init(Haunts *haunts, const Query *query);
void haunts_clear(Haunts *haunts);

/* False if the assumptions rule the state formula out. */
bool haunts_possible(const Haunts *haunts, Residual state);
/* Where the trace is when the state formula is true. */
StateSet haunts_when(Haunts *haunts, Residual state, Frame frame);
/* Where it is at the step at which the residual is done. */
StateSet haunts_at_end(Haunts *haunts, Residual residual, Frame frame);
