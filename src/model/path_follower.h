/* The runs of an agent with a `path`. A robot's values may differ from round to round, so a round is followed
 * until they repeat. */
#pragma once

#include "model/machine.h"

typedef struct Path {
    const Cell *cells; /* NULL if the agent has none */
    size_t length;
    bool loops; /* else it stays at the last cell */
} Path;

typedef struct PathFault {
    size_t index; /* of the cell that it cannot leave */
    char *reason; /* for the caller to free */
} PathFault;

/* One run from each initial state of `base` that has one; where a cell repeats, it stays if it can. `base`
 * forbids blocked moves, and is borrowed. NULL if there is no run. */
Machine *path_follower_new(const Machine *base, const Path *path, PathFault *fault);
