/* The geometry of a grid. Cells are numbered row by row inside a border of walls, so a neighbour is one
 * addition away and needs no test for the edge. */
#pragma once

#include "expr/expr.h"

typedef uint32_t Cell;

typedef struct CellRun {
    Cell first;
    uint32_t length;
} CellRun;

/* Runs in rising order, which neither touch nor overlap. */
typedef struct CellSet {
    const CellRun *runs;
    size_t run_count;
    size_t size;
} CellSet;

bool cell_set_has(const CellSet *set, Cell cell);

typedef struct Region {
    const char *name;
    VariableId variable;
    int agent; /* whose own region it is, or NO_AGENT */
    CellSet cells;
} Region;

typedef struct Zone {
    Symbol name;
    CellSet cells; /* without those of earlier zones */
} Zone;

/* An entry of `observe`. One that sees `x` or `y` is an alias of VAR_X or VAR_Y, and has no zones. */
typedef struct Observer {
    const char *name;
    VariableId variable;
    const Zone *zones;
    size_t zone_count;
} Observer;

typedef struct Grid {
    int width, height;
    uint32_t stride;       /* width + 2 */
    uint32_t cell_count;   /* stride * (height + 2) */
    bool y_up;             /* origin: bottom-left */
    const uint8_t *open;   /* for each cell: 1 free, 0 wall or border */
    const Region *regions; /* those that the file names, in its order */
    size_t region_count;
    const Observer *observers;
    size_t observer_count;
    double cell_metres; /* 0 unless the map has world coordinates */
    double origin_x, origin_y, origin_yaw;
} Grid;

static inline Cell grid_cell(const Grid *grid, int x, int y) {
    return (Cell)(y + 1) * grid->stride + (Cell)(x + 1);
}
static inline int grid_x(const Grid *grid, Cell cell) { return (int)(cell % grid->stride) - 1; }
static inline int grid_y(const Grid *grid, Cell cell) { return (int)(cell / grid->stride) - 1; }
/* The centre of a cell, in metres. */
void grid_world(const Grid *grid, Cell cell, double *x, double *y);

typedef enum Blocked { BLOCKED_FORBID, BLOCKED_STAY, BLOCKED_CRASH } Blocked;

typedef struct GridMove {
    Symbol action;
    int dx, dy;
    int32_t offset; /* dy * stride + dx */
} GridMove;

enum { MOST_GRID_MOVES = 9 };

/* How one agent moves on the grid. Where no move is possible the cell repeats, with action `stay`. */
typedef struct Terrain {
    const Grid *grid;
    const uint8_t *open; /* the same pointer for agents with the same walls */
    GridMove moves[MOST_GRID_MOVES];
    size_t move_count;
    Blocked blocked;
} Terrain;

/* Whether the move leads from a free cell to a free cell without cutting a corner. */
static inline bool terrain_passes(const Terrain *terrain, Cell cell, const GridMove *move) {
    const uint8_t *here = terrain->open + cell;
    return here[move->offset] & here[move->dx] & here[move->offset - move->dx];
}
