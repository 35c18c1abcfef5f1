/* A set's outline is found by walking along its edge with the set on the right hand. Every closed edge
 * passes the left end of a run, so the runs say where to start, and the work is that of the edge alone. */
#include "report/figure/map/view.h"

enum { MOST_RUNS_OUTLINED = 6000 };

MapView view_fit(const Grid *grid, Box room) {
    const double cell = fmin(box_width(room) / grid->width, box_height(room) / grid->height);
    const double left = box_centre(room).x - cell * grid->width / 2;
    return (MapView){grid, {left, room.top, left + cell * grid->width, room.top + cell * grid->height}, cell};
}

Spot view_spot(const MapView *view, Cell cell) {
    return (Spot){grid_x(view->grid, cell), grid_flip(view->grid, grid_y(view->grid, cell))};
}

/* From the grid's coordinates, in which a cell is the unit square from (x, y). */
static Point on_page(const MapView *view, Point at) {
    return (Point){view->frame.left + at.x * view->cell, view->grid->y_up
                                                             ? view->frame.bottom - at.y * view->cell
                                                             : view->frame.top + at.y * view->cell};
}

Box view_box(const MapView *view, Cell cell) {
    const Point centre = {grid_x(view->grid, cell) + 0.5, grid_y(view->grid, cell) + 0.5};
    return box_around(on_page(view, centre), view->cell, view->cell);
}

/* The run that has the cell, or NULL. */
static const CellRun *run_of(const CellSet *cells, Cell cell) {
    const size_t index = cell_runs_find(cells->runs, cells->run_count, cell);
    return index < cells->run_count ? &cells->runs[index] : NULL;
}

bool view_covers(const MapView *view, const CellSet *cells, Box box) {
    if (!box_holds(box_grown(view->frame, -1e-6), box)) return false;
    const int left = (int)((box.left - view->frame.left) / view->cell);
    const int right = (int)((box.right - view->frame.left) / view->cell);
    const int bottom = (int)((box.bottom - view->frame.top) / view->cell);
    for (int row = (int)((box.top - view->frame.top) / view->cell); row <= bottom; row++) {
        const Cell first = grid_cell(view->grid, left, grid_flip(view->grid, row));
        const CellRun *run = run_of(cells, first);
        if (!run || first + (Cell)(right - left) >= run->first + run->length) return false;
    }
    return true;
}

typedef struct Walker {
    const MapView *view;
    const CellSet *cells;
    bool *passed; /* for each run */
    double inset;
    cairo_t *pen;  /* or NULL */
    GArray *parts; /* or NULL */
} Walker;

static void walk_edge(const Walker *walker, Cell start) {
    static const Point ways[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}}; /* each a right turn from the last */
    const Grid *grid = walker->view->grid;
    const Cell offsets[] = {-grid->stride, 1, grid->stride, -1U};
    const double inset = walker->inset / walker->view->cell;
    Box bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    int right_turns = 0;
    int way = 0;
    Cell cell = start; /* we walk along its side, with the outside on our left */
    do {
        const int left = (way + 3) % 4;
        if (way == 0) walker->passed[run_of(walker->cells, cell) - walker->cells->runs] = true;
        const bool ahead = run_of(walker->cells, cell + offsets[way]);
        const bool bends = ahead && run_of(walker->cells, cell + offsets[way] + offsets[left]);
        if (!ahead || bends) {
            const Point centre = {grid_x(grid, cell) + 0.5, grid_y(grid, cell) + 0.5};
            const Point side = point_moved(centre, ways[left], 0.5 - inset);
            const Point corner =
                on_page(walker->view, point_moved(side, ways[way], bends ? 0.5 + inset : 0.5 - inset));
            bounds = box_including(bounds, corner);
            right_turns += bends ? -1 : 1;
            if (walker->pen) cairo_line_to(walker->pen, corner.x, corner.y);
        }
        cell += (ahead ? offsets[way] : 0) + (bends ? offsets[left] : 0);
        way = bends ? left : ahead ? way : (way + 1) % 4;
    } while (cell != start || way != 0);
    if (walker->parts && right_turns > 0) g_array_append_val(walker->parts, bounds); /* not a hole */
}

static void walk_edges(Walker walker) {
    g_autofree bool *passed = g_new0(bool, walker.cells->run_count);
    walker.passed = passed;
    for (size_t i = 0; i < walker.cells->run_count; i++) {
        if (passed[i]) continue;
        if (walker.pen) cairo_new_sub_path(walker.pen);
        walk_edge(&walker, walker.cells->runs[i].first);
        if (walker.pen) cairo_close_path(walker.pen);
    }
}

void view_outline(const MapView *view, const CellSet *cells, double inset, cairo_t *pen) {
    walk_edges((Walker){.view = view, .cells = cells, .inset = inset, .pen = pen});
}

GArray *view_parts(const MapView *view, const CellSet *cells) {
    GArray *parts = g_array_new(false, false, sizeof(Box));
    walk_edges((Walker){.view = view, .cells = cells, .parts = parts});
    return parts;
}

bool view_is_intricate(const CellSet *cells) { return cells->run_count > MOST_RUNS_OUTLINED; }

static cairo_surface_t *stencil_of(const MapView *view, const CellSet *cells) {
    cairo_surface_t *stencil =
        cairo_image_surface_create(CAIRO_FORMAT_A1, view->grid->width, view->grid->height);
    uint32_t *words = (void *)cairo_image_surface_get_data(stencil);
    const size_t stride = (size_t)cairo_image_surface_get_stride(stencil) / sizeof *words;
    for (const CellRun *run = cells->runs; run < cells->runs + cells->run_count; run++) {
        const Spot spot = view_spot(view, run->first);
        for (uint32_t x = (uint32_t)spot.column; x < (uint32_t)spot.column + run->length; x++)
            words[spot.row * stride + x / 32] |= 1U
                                                 << (G_BYTE_ORDER == G_LITTLE_ENDIAN ? x % 32 : 31 - x % 32);
    }
    cairo_surface_mark_dirty(stencil);
    return stencil;
}

void view_paint(const MapView *view, const CellSet *cells, Page *page, Layer layer, Ink ink) {
    if (cells->size == 0) return;
    if (view_is_intricate(cells)) {
        if (!ink.fill && !ink.hatching) return;
        cairo_surface_t *stencil = stencil_of(view, cells);
        page_stencil(page, layer, stencil, view->frame, ink.fill ? ink.fill : style_tint(ink.hatching, 0.7));
        cairo_surface_destroy(stencil);
        return;
    }
    /* A tiny outlined set is enlarged until it can be seen. */
    const double swelling = (0.9 * page->em - sqrt((double)cells->size) * view->cell) / 2;
    const double inset =
        swelling > 0 && view->cell < page->em / 2 ? -swelling : fmin(ink.width, view->cell / 2) / 2;
    view_outline(view, cells, ink.stroke ? inset : 0, page->pen);
    page_shape(page, layer, ink);
}

CellSet cells_unlike(const Grid *grid, const uint8_t *marks, const uint8_t *others, Arena *arena) {
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(CellRun));
    size_t size = 0;
    for (int y = 0; y < grid->height; y++) {
        const Cell end = grid_cell(grid, grid->width, y);
        for (Cell cell = grid_cell(grid, 0, y); cell < end; cell++) {
            CellRun run = {cell, 0};
            while (cell < end && marks[cell] != (others ? others[cell] : 1)) cell++;
            run.length = cell - run.first;
            size += run.length;
            if (run.length) g_array_append_val(runs, run);
        }
    }
    return (CellSet){arena_copy(arena, runs->data, runs->len * sizeof(CellRun)), runs->len, size};
}

CellSet cells_listed(const Value *cells, size_t count, Arena *arena) {
    g_autoptr(GArray) runs = cell_runs_new();
    for (size_t i = 0; i < count; i++) cell_runs_add(runs, (Cell)cells[i], 1);
    return cell_set_of(arena, runs);
}
