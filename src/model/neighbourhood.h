/* The cells that are near to a set of cells or far from it, as `dist` has it, by shifting words. */
#pragma once

#include "model/machine.h"

typedef struct Neighbourhoods Neighbourhoods;

/* It lives as long as the arena. */
Neighbourhoods *neighbourhoods_new(Arena *arena, const Grid *grid);

/* Adds each cell that is within `radius` of some member. Returns how many words it has handled. */
size_t cells_dilate(Neighbourhoods *neighbourhoods, BitSet *cells, int64_t radius);
/* Adds to `near` each cell that is within `radius` of all of `cells`, of which there is one at least. */
void cells_add_near_all(const Grid *grid, Bits cells, int64_t radius, BitSet *near);

/* For a machine on the grid: adds the cells of those states; and the states of `among` on those cells. */
void cells_add_of_states(const Machine *machine, Bits states, BitSet *cells);
void states_add_on_cells(const Machine *machine, Bits among, Bits cells, BitSet *states);
