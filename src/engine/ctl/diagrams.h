/* CTL's fixpoints on binary decision diagrams. */
#pragma once

#include "engine/ctl/buddy.h"
#include "problem/labelling.h"

/* Counted work past which to stop; 0 is no limit. */
typedef struct Allowance {
    Effort effort;
    size_t relation_nodes;
} Allowance;

/* Gives the labelling the set of each temporal subformula of `formula`, which is in existential normal form,
 * and adds to its effort. Those that were found before a stop stay. */
BuddyEnd diagrams_label(Labelling *labelling, const Temporal *formula, Allowance allowance);
