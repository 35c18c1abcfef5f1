#include "report/text/columns.h"
#include "report/text/parts.h"
#include "report/values.h"

enum { MOST_MAPS = 4, MOST_SIDE = 32 };

static const char *arrow(const Grid *grid, Cell from, Cell to) {
    static const char *const arrows[3][3] = {{"↖", "↑", "↗"}, {"←", NULL, "→"}, {"↙", "↓", "↘"}};
    const int right = grid_x(grid, to) - grid_x(grid, from);
    const int down = (grid_y(grid, to) - grid_y(grid, from)) * (grid->y_up ? -1 : 1);
    return arrows[1 + CLAMP(down, -1, 1)][1 + CLAMP(right, -1, 1)];
}

static const char **draw(const Grid *grid, const Trace *trace) {
    const Terrain *terrain = machine_terrain(trace->machine);
    const uint8_t *open = terrain ? terrain->open : grid->open;
    const char **marks = g_new(const char *, grid->cell_count);
    for (Cell cell = 0; cell < grid->cell_count; cell++) marks[cell] = open[cell] ? "." : "#";
    const Cell start = (Cell)trace_value(trace, 0, VAR_POS);
    Cell at = start;
    for (size_t step = 1; step < trace->length; step++) {
        const Cell to = (Cell)trace_value(trace, step, VAR_POS);
        if (to != at) marks[at] = arrow(grid, at, to);
        at = to;
    }
    for (size_t step = 0; step + 1 < trace->length; step++)
        if (trace_deed(trace, step) == DEED_ACTS) marks[trace_value(trace, step, VAR_POS)] = "*";
    marks[at] = "E";
    marks[start] = "S";
    return marks;
}

static void write_side_by_side(const Grid *grid, Trace *const *traces, size_t count, GString *out) {
    g_autoptr(Columns) columns = columns_new(count);
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++) {
        columns_add(columns, "%s%s", i ? "  " : "", traces[i]->name);
        g_ptr_array_add(maps, draw(grid, traces[i]));
    }
    for (int row = 0; row < grid->height; row++)
        for (size_t i = 0; i < count; i++) {
            const char **marks = maps->pdata[i];
            GString *line = columns_add(columns, "%s", i ? "  " : "");
            for (int x = 0; x < grid->width; x++)
                g_string_append_printf(line, x ? " %s" : "%s",
                                       marks[grid_cell(grid, x, grid->y_up ? grid->height - 1 - row : row)]);
        }
    g_string_append_c(out, '\n');
    columns_write(columns, MOST_SIDE, out);
}

void text_maps(const Group *group, GString *out) {
    const Grid *grid = group->model->grid;
    if (!grid || group->traces[0]->table || group->count > MOST_MAPS ||
        MAX(grid->width, grid->height) > MOST_SIDE)
        return;
    const size_t across = LINE_WIDTH / (2 * (size_t)grid->width + 4);
    for (size_t first = 0; first < group->count; first += across)
        write_side_by_side(grid, group->traces + first, MIN(across, group->count - first), out);
}
