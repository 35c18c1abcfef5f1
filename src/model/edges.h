/* The moves of a machine as lists of neighbours, for walks that come back to a state or go backwards. */
#pragma once

#include "model/machine.h"

/* The neighbours of state s are `neighbours[first[s]]` up to `neighbours[first[s + 1]]`, once for each move.
 */
typedef struct Edges {
    size_t state_count;
    uint32_t *first;
    State *neighbours;
} Edges;

/* The successors of each state. `only` is NULL, or has a byte for each state: those with 0 get none. */
Edges edges_of(const Machine *machine, const uint8_t *only);
Edges edges_reversed(const Edges *edges);
void edges_clear(Edges *edges);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Edges, edges_clear)
