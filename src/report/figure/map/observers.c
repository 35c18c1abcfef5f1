#include "report/figure/map/observers.h"

enum { MOST_BORDERS = 20000, MOST_ZONES_TINTED = 4 };

Ink observer_border_ink(const Plot *plot, size_t index) {
    return (Ink){.stroke = COLOUR_QUIET,
                 .width = plot->page->em / 10,
                 .dash = (Dash)(DASH_SHORT - index % DASH_SHORT)};
}

static void draw_bands(const Plot *plot, const GridObserver *observer, const MapView *view) {
    const Grid *grid = view->grid;
    const bool rows = observer->variable == VAR_Y;
    const Ink ink = {.fill = COLOUR_BAND};
    if (view_is_fine(view, plot->page)) return;
    for (int i = 0; i < (rows ? grid->height : grid->width); i += 2) {
        const Box cell = view_box(view, grid_cell(grid, rows ? 0 : i, rows ? i : 0));
        const Box band = rows ? (Box){view->frame.left, cell.top, view->frame.right, cell.bottom}
                              : (Box){cell.left, view->frame.top, cell.right, view->frame.bottom};
        page_box(plot->page, LAYER_BACKGROUND, band, 0, ink);
    }
    legend_add(plot->legend, (Key){.kind = rows ? KEY_ROWS : KEY_COLUMNS, .ink = ink}, "observer sees %s",
               observer->name);
}

static bool is_border(const uint8_t *open, const uint32_t *zones, Cell cell, Cell across) {
    return open[cell] && open[cell + across] && zones[cell] != zones[cell + across];
}

/* Outlines the borders between each cell and the one `across` from it, joining those that follow `along`. */
static size_t outline_borders(const MapView *view, const uint32_t *zones, Cell across, Cell along,
                              cairo_t *pen) {
    const uint8_t *open = view->grid->open;
    size_t count = 0;
    for (Cell first = view->grid->stride;
         first + view->grid->stride < view->grid->cell_count && count < MOST_BORDERS; first++) {
        if (!is_border(open, zones, first, across) || is_border(open, zones, first - along, across)) continue;
        Cell last = first;
        while (is_border(open, zones, last + along, across)) last += along;
        const Box near = box_union(view_box(view, first), view_box(view, last));
        const Box far = box_union(view_box(view, first + across), view_box(view, last + across));
        cairo_move_to(pen, fmax(near.left, far.left), fmax(near.top, far.top));
        cairo_line_to(pen, fmin(near.right, far.right), fmin(near.bottom, far.bottom));
        count++;
    }
    return count;
}

static void draw_zones(const Plot *plot, size_t index, const MapView *view) {
    const Grid *grid = view->grid;
    const GridObserver *observer = &grid->observers[index];
    g_autofree uint32_t *zones = g_new0(uint32_t, grid->cell_count);
    for (uint32_t i = 0; i < observer->zone_count; i++) {
        const CellSet *cells = &observer->zones[i].cells;
        for (const CellRun *run = cells->runs; run < cells->runs + cells->run_count; run++)
            for (uint32_t k = 0; k < run->length; k++) zones[run->first + k] = i + 1;
        if (index == 0 && i % 2 == 0 && observer->zone_count <= MOST_ZONES_TINTED)
            view_paint(view, cells, plot->page, LAYER_BACKGROUND, (Ink){.fill = COLOUR_BAND});
    }
    const Ink ink = observer_border_ink(plot, index);
    const size_t borders = outline_borders(view, zones, 1, grid->stride, plot->page->pen) +
                           outline_borders(view, zones, grid->stride, 1, plot->page->pen);
    if (borders >= MOST_BORDERS) cairo_new_path(plot->page->pen); /* they would be a blur */
    page_shape(plot->page, LAYER_RULES, ink);
    if (borders > 0 && borders < MOST_BORDERS)
        legend_add(plot->legend, (Key){.kind = KEY_LINE, .ink = ink}, "%s zones", observer->name);
}

void observer_draw(const Plot *plot, size_t index, const MapView *view) {
    const GridObserver *observer = &view->grid->observers[index];
    if (observer->zone_count > 0)
        draw_zones(plot, index, view);
    else if (observer->variable == VAR_X || observer->variable == VAR_Y)
        draw_bands(plot, observer, view);
}
