/* The geometry of a grid. Cells are numbered row by row inside a border of walls, so a neighbour is one
 * addition away and needs no test for the edge. */
#pragma once

#include "expr/expr.h"
#include "model/cell_set.h"

typedef struct Region {
    const char *name;
    VariableId variable;
    int agent; /* whose own region it is, or NO_AGENT */
    CellSet cells;
} Region;

typedef struct Zone {
    Symbol name;
    CellSet cells;
} Zone;

/* An entry of `observe`. One that sees `x`, `y` or a variable is an alias of that, and has no zones. */
typedef struct GridObserver {
    const char *name;
    VariableId variable;
    const Zone *zones; /* the cells of each value that it can see, so they do not overlap */
    size_t zone_count;
    size_t written_count; /* the first so many are the file's zones; the others are where those overlap */
} GridObserver;

typedef struct Grid {
    int width, height;
    uint32_t stride;       /* width + 2 */
    uint32_t cell_count;   /* stride * (height + 2) */
    bool y_up;             /* origin: bottom-left */
    const uint8_t *open;   /* for each cell: 1 free, 0 wall or border */
    const Region *regions; /* those that the file names, in its order */
    size_t region_count;
    const GridObserver *observers;
    size_t observer_count;
    double cell_metres; /* 0 unless the map has world coordinates */
    double origin_x, origin_y, origin_yaw;
} Grid;

static inline Cell grid_cell(const Grid *grid, int x, int y) {
    return (Cell)(y + 1) * grid->stride + (Cell)(x + 1);
}
static inline int grid_x(const Grid *grid, Cell cell) { return (int)(cell % grid->stride) - 1; }
static inline int grid_y(const Grid *grid, Cell cell) { return (int)(cell / grid->stride) - 1; }
/* As `dist` has it: walls do not count. */
static inline int grid_distance(const Grid *grid, Cell a, Cell b) {
    return ABS(grid_x(grid, a) - grid_x(grid, b)) + ABS(grid_y(grid, a) - grid_y(grid, b));
}
static inline bool grid_contains(const Grid *grid, int64_t x, int64_t y) {
    return x >= 0 && x < grid->width && y >= 0 && y < grid->height;
}
/* From a row of the picture, counted from its top, to y; and back. */
static inline int grid_flip(const Grid *grid, int row) { return grid->y_up ? grid->height - 1 - row : row; }

/* The centre of a cell, in metres. */
void grid_world(const Grid *grid, Cell cell, double *x, double *y);
/* The cell that holds a point in metres. False if it is off the map. */
bool grid_cell_at_world(const Grid *grid, double x, double y, Cell *cell);

enum { CELL_NAME_SIZE = 32 };

/* Writes "s_<y>_<x>", and returns `name`. */
const char *grid_cell_name(const Grid *grid, Cell cell, char name[CELL_NAME_SIZE]);
/* The reverse. False for any other text, and for a cell off the map. */
bool grid_cell_named(const Grid *grid, const char *name, Cell *cell);
/* Reads "s_<y>_<x>" at the start of `text`, whatever the map. Returns its length, or 0. */
size_t grid_scan_cell_name(const char *text, int *x, int *y);
