/* What a trace on a grid can tell of its cell, apart from where it is: the values that the formula reads
 * there, and the walls around it. Traces that see the same, at the same offsets, fare the same anywhere. */
#pragma once

#include "engine/search/query.h"

typedef struct CellClasses {
    const uint8_t *classes; /* by state: equal where the values are, and the terrain's classes */
    /* The exit_bit of each of the trace's moves that is not blocked by a wall, or by where it would end. If
     * that depends on the mode they are by state, and else by cell. */
    const uint8_t *exits;
    bool exits_by_state;
    bool only_loses_moves; /* a blocked move is no step, and the trace can always wait */
} CellClasses;

/* A bit for each of the eight directions, and none for staying. */
static inline uint8_t exit_bit(const GridMove *move) {
    static const uint8_t bits[3][3] = {{1, 2, 4}, {8, 0, 16}, {32, 64, 128}};
    return bits[move->dy + 1][move->dx + 1];
}

/* By frame, for the traces that the body reads, which must be on terrains. NULL if the body is not invariant
 * under translation. Marks the atoms that are `foreseeable`, as their values follow from the offsets alone.
 */
const CellClasses *cell_classes_new(Arena *arena, const Query *query, bool *foreseeable);
