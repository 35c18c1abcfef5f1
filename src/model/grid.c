#include "model/grid.h"

#include "base/digits.h"
#include <math.h>
#include <string.h>

void grid_world(const Grid *grid, Cell cell, double *x, double *y) {
    const int from_bottom = grid->height - 1 - grid_flip(grid, grid_y(grid, cell));
    const double along = (grid_x(grid, cell) + 0.5) * grid->cell_metres;
    const double up = (from_bottom + 0.5) * grid->cell_metres;
    *x = grid->origin_x + along * cos(grid->origin_yaw) - up * sin(grid->origin_yaw);
    *y = grid->origin_y + along * sin(grid->origin_yaw) + up * cos(grid->origin_yaw);
}

bool grid_cell_at_world(const Grid *grid, double x, double y, Cell *cell) {
    const double rounding = 1e-9; /* 0.15 / 0.05 is just below 3 */
    const double dx = (x - grid->origin_x) / grid->cell_metres, dy = (y - grid->origin_y) / grid->cell_metres;
    const double along = dx * cos(grid->origin_yaw) + dy * sin(grid->origin_yaw) + rounding;
    const double up = dy * cos(grid->origin_yaw) - dx * sin(grid->origin_yaw) + rounding;
    if (!(along >= 0 && along < grid->width && up >= 0 && up < grid->height)) return false;
    *cell = grid_cell(grid, (int)along, grid_flip(grid, grid->height - 1 - (int)up));
    return true;
}

const char *grid_cell_name(const Grid *grid, Cell cell, char name[CELL_NAME_SIZE]) {
    char *column = stpcpy(spell_number(stpcpy(name, "s_"), grid_y(grid, cell)), "_");
    *spell_number(column, grid_x(grid, cell)) = '\0';
    return name;
}

/* "_12". Returns its end, or NULL. */
static const char *scan_index(const char *text, int *index) {
    if (text[0] != '_' || !g_ascii_isdigit(text[1])) return NULL;
    char *end;
    const guint64 value = g_ascii_strtoull(text + 1, &end, 10);
    *index = (int)MIN(value, INT32_MAX);
    return end;
}

size_t grid_scan_cell_name(const char *text, int *x, int *y) {
    const char *end = g_ascii_tolower(*text) == 's' ? scan_index(text + 1, y) : NULL;
    if (end) end = scan_index(end, x);
    return end ? (size_t)(end - text) : 0;
}

bool grid_cell_named(const Grid *grid, const char *name, Cell *cell) {
    int x, y;
    const size_t length = grid_scan_cell_name(name, &x, &y);
    if (!length || name[length] || !grid_contains(grid, x, y)) return false;
    *cell = grid_cell(grid, x, y);
    return true;
}

const char *const grid_move_names[MOST_GRID_MOVES] = {"up",      "down",     "left",      "right",     "stay",
                                                      "up-left", "up-right", "down-left", "down-right"};

GridMove grid_move(const Grid *grid, size_t index) {
    static const int right[MOST_GRID_MOVES] = {0, 0, -1, 1, 0, -1, 1, -1, 1};
    static const int up[MOST_GRID_MOVES] = {1, -1, 0, 0, 0, 1, 1, -1, -1};
    const int dx = right[index], dy = grid->y_up ? up[index] : -up[index];
    return (GridMove){symbol_intern(grid_move_names[index]), dx, dy, dy * (int32_t)grid->stride + dx};
}

void terrain_set_moves(Terrain *terrain, size_t count) {
    terrain->move_count = count;
    for (size_t i = 0; i < count; i++) terrain->moves[i] = grid_move(terrain->grid, i);
}

static const GridMove *move_towards(const Terrain *terrain, Cell from, Cell to) {
    for (size_t i = 0; i < terrain->move_count; i++)
        if (from + (Cell)terrain->moves[i].offset == to) return &terrain->moves[i];
    return NULL;
}

const GridMove *terrain_move_to(const Terrain *terrain, Cell from, Cell to) {
    const GridMove *move = move_towards(terrain, from, to);
    return move && terrain_passes(terrain, from, move) ? move : NULL;
}

char *terrain_describe_refusal(const Terrain *terrain, Cell from, Cell to) {
    const Grid *grid = terrain->grid;
    const int x = grid_x(grid, to), y = grid_y(grid, to);
    g_autofree char *leg =
        g_strdup_printf("from [%d, %d] to [%d, %d]", grid_x(grid, from), grid_y(grid, from), x, y);
    if (!terrain->open[to]) return g_strdup_printf("[%d, %d] is a wall", x, y);
    if (move_towards(terrain, from, to)) return g_strdup_printf("the move %s cuts the corner of a wall", leg);
    for (size_t i = 0; i < MOST_GRID_MOVES; i++)
        if (from + (Cell)grid_move(grid, i).offset == to)
            return g_strdup_printf("%s is '%s', which is not among the moves", leg, grid_move_names[i]);
    return g_strdup_printf("it jumps %s", leg);
}
