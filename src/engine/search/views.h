/* What a trace on a grid can tell of its cell, apart from where it is: the values that the formula reads
 * there, and the walls around it. Traces that see the same, at the same offsets, fare the same anywhere. */
#pragma once

#include "engine/search/query.h"

typedef struct View {
    uint8_t *kinds;                     /* by state: equal where the values are */
    const uint8_t *exits;               /* by cell: the `exit_bits` of the moves that are not blocked */
    uint8_t exit_bits[MOST_GRID_MOVES]; /* 0 for `stay` */

    bool owns_exits;
} View;

typedef struct Views {
    View *of;          /* by frame */
    bool *foreseeable; /* by atom: its value follows from the offsets alone */
    size_t count;
} Views;

/* False if a trace is not on the one grid, or the formula depends on where two traces are in other ways.
 * It must be cleared either way. */
bool views_init(Views *views, const Query *query);
void views_clear(Views *views);
