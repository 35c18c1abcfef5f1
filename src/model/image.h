/* The image of a set of states under one step: on a terrain by shifting words, elsewhere state by state. */
#pragma once

#include "model/machine.h"

typedef struct ImageOperator ImageOperator;

/* It lives as long as the arena. */
ImageOperator *image_new(Arena *arena, const Machine *machine);
/* Adds where any step leads from any state. */
void image_add(ImageOperator *image, Bits from, BitSet *to);

/* Adds the states from which a step leads into the set. */
void image_add_sources(ImageOperator *image, Bits to, BitSet *from);

/* On a terrain: adds where any number of steps lead, each of them from a state in `through`. Returns how many
 * words it has looked at. */
size_t image_saturate(ImageOperator *image, BitSet *states, Bits through);

/* On a terrain, `move` is the index of a transition in each mode, or this. */
enum { ANY_MOVE = MOST_TERRAIN_MOVES };
/* The states that can take it. */
Bits image_domain(ImageOperator *image, size_t move);
/* Adds where it leads from those. */
void image_add_by(ImageOperator *image, size_t move, Bits from, BitSet *to);
