/* Picks the parts of a body that one trace cannot finish by the deadline, whatever it does. Taking them as
 * never done changes no verdict, and spares the subset construction all that trace's ways of being late. */
#pragma once

#include "check/progression.h"

typedef struct LatenessPruner {
    const Problem *problem;
    Time deadline;
    bool seeks_done;     /* only parts whose failure speaks for this outcome of the body are worth a search */
    TraceSet free;       /* the traces that have more than one run */
    const State *starts; /* by frame: the initial state of each */
    Progression *progression;
    Allowance *allowance;
    GHashTable *bounds; /* made when first needed */
} LatenessPruner;

/* Its context is a LatenessPruner. */
Pruner prune_late_part;
void lateness_pruner_clear(LatenessPruner *pruner);
