/* CTL's fixpoints on binary decision diagrams. */
#pragma once

#include "engine/ctl/buddy.h"
#include "engine/ctl/labelling.h"

/* Gives the labelling the set of each temporal subformula of `formula`, which is in existential normal form,
 * and adds to its effort. It stops past `most_effort`, unless that is 0; the sets found by then stay. */
BuddyEnd diagrams_label(Labelling *labelling, const Temporal *formula, Effort most_effort);
