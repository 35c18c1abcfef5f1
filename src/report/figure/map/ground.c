/* Draws what lies under the routes: walls, areas, shading and the lines between cells. */
#include "report/figure/map/map.h"

enum { MOST_AREAS_IN_LEGEND = 10 };

static const double LEAST_RULED_CELL_EMS = 0.55;

Ink ground_area_ink(const Plot *plot, const Area *area) {
    const double em = plot->page->em;
    if (area->kind == AREA_ZONE)
        return (Ink){
            .stroke = COLOUR_QUIET, .width = em / 13, .dash = (Dash)(DASH_SHORT - area->number % DASH_SHORT)};
    if (area->kind == AREA_REGION)
        return style_of_region(area->number, !area->labelled && !view_is_intricate(&area->cells), em);
    const Colour colour = plot_agent_style(plot, area->agent).colour;
    return (Ink){.fill = style_tint(colour, 0.2), .stroke = style_tint(colour, 0.7), .width = em / 20};
}

static void draw_own_area(const Plot *plot, const Area *area, const MapView *view) {
    const Marker marker = (Marker)(MARKER_SQUARE + area->number % (MARKER_CROSS - MARKER_SQUARE));
    const Ink ink = ground_area_ink(plot, area);
    const Ink plain = {.fill = COLOUR_BAND, .stroke = COLOUR_QUIET, .width = ink.width};
    const double em = plot->page->em;
    if (area->cells.size > 1) {
        view_paint(view, &area->cells, plot->page, LAYER_AREAS, ink);
        legend_add(plot->legend, (Key){.kind = KEY_PATCH, .ink = plain}, "%s", area->name);
        return;
    }
    page_outline_marker(plot->page, marker, box_centre(view_box(view, area->cells.runs[0].first)),
                        CLAMP(0.44 * view->cell, 0.22 * em, 0.8 * em));
    page_shape(plot->page, LAYER_RULES, ink);
    legend_add(plot->legend, (Key){KEY_MARKER, plain, marker, NULL}, "%s", area->name);
}

static void draw_zone(const Plot *plot, const Area *area, const MapView *view) {
    const Ink ink = ground_area_ink(plot, area);
    if (view_is_intricate(&area->cells)) return;
    const double inset = fmin(0.16 * plot->page->em * (double)(1 + area->number), view->cell / 3);
    view_outline(view, &area->cells, inset, plot->page->pen);
    page_shape(plot->page, LAYER_RULES, ink);
    legend_add(plot->legend, (Key){.kind = KEY_PATCH, .ink = ink}, "%s zone",
               plot->model->grid->observers[area->number].name);
}

static int largest_first(const void *left, const void *right) {
    const Area *a = *(const Area *const *)left;
    const Area *b = *(const Area *const *)right;
    return (a->cells.size < b->cells.size) - (a->cells.size > b->cells.size);
}

static void draw_areas(const Plot *plot, const Ground *ground, const MapView *view) {
    g_autoptr(GPtrArray) regions = g_ptr_array_new();
    size_t unlabelled = 0;
    for (const Area *area = ground->areas; area < ground->areas + ground->area_count; area++) {
        if (area->kind == AREA_OWN) draw_own_area(plot, area, view);
        if (area->kind == AREA_ZONE) draw_zone(plot, area, view);
        if (area->kind != AREA_REGION) continue;
        g_ptr_array_add(regions, (Area *)area);
        if (!area->labelled && ++unlabelled <= MOST_AREAS_IN_LEGEND)
            legend_add(plot->legend, (Key){.kind = KEY_PATCH, .ink = ground_area_ink(plot, area)}, "%s",
                       area->name);
    }
    if (unlabelled > MOST_AREAS_IN_LEGEND)
        legend_add(plot->legend, (Key){.kind = KEY_SAMPLE, .sample = "…"}, "and %zu more regions",
                   unlabelled - MOST_AREAS_IN_LEGEND);
    g_ptr_array_sort(regions, largest_first);
    for (guint i = 0; i < regions->len; i++) {
        const Area *area = regions->pdata[i];
        view_paint(view, &area->cells, plot->page, LAYER_AREAS, ground_area_ink(plot, area));
    }
}

/* Tints every other row, or column, where an observer sees just that. */
static void draw_bands(const Plot *plot, const Observer *observer, const MapView *view) {
    const Grid *grid = view->grid;
    const bool rows = observer->variable == VAR_Y;
    const Ink ink = {.fill = COLOUR_BAND};
    if (observer->zone_count > 0 || view->cell < LEAST_RULED_CELL_EMS * plot->page->em) return;
    for (int i = 0; i < (rows ? grid->height : grid->width); i += 2) {
        const Box cell = view_box(view, grid_cell(grid, rows ? 0 : i, rows ? i : 0));
        const Box band = rows ? (Box){view->frame.left, cell.top, view->frame.right, cell.bottom}
                              : (Box){cell.left, view->frame.top, cell.right, view->frame.bottom};
        page_box(plot->page, LAYER_GROUND, band, 0, ink);
    }
    legend_add(plot->legend, (Key){.kind = rows ? KEY_ROWS : KEY_COLUMNS, .ink = ink}, "observer sees %s",
               observer->name);
}

static void draw_rules(Page *page, const MapView *view) {
    const Box frame = view->frame;
    if (view->cell < LEAST_RULED_CELL_EMS * page->em) return;
    for (int column = 1; column < view->grid->width; column++) {
        cairo_move_to(page->pen, frame.left + column * view->cell, frame.top);
        cairo_rel_line_to(page->pen, 0, box_height(frame));
    }
    for (int row = 1; row < view->grid->height; row++) {
        cairo_move_to(page->pen, frame.left, frame.top + row * view->cell);
        cairo_rel_line_to(page->pen, box_width(frame), 0);
    }
    page_shape(page, LAYER_GROUND,
               (Ink){.stroke = COLOUR_RULE, .width = fmin(page->em / 18, view->cell / 24)});
}

static void draw_shading(const Plot *plot, const Ground *ground, const MapView *view) {
    const Leak *leak = plot->result->leak;
    const Ink wash = {.fill = style_tint(COLOUR_SHADE, 0.16)};
    const Ink ink = {.hatching = style_tint(COLOUR_SHADE, 0.55), .hatch = HATCH_STEEP};
    const Key key = {.kind = KEY_PATCH,
                     .ink = {.fill = wash.fill, .hatching = ink.hatching, .hatch = ink.hatch}};
    view_paint(view, &ground->shaded, plot->page, LAYER_GROUND, wash);
    view_paint(view, &ground->shaded, plot->page, LAYER_AREAS, ink);
    if (leak && ground->shaded.size > 0)
        legend_add(plot->legend, key, "held possible at step %d", (int)leak->step - 1);
    else if (plot->result->satisfying)
        legend_add(plot->legend, key, "%s", plot_satisfying_words(plot));
}

/* The obstacles that an agent has for itself. */
static void draw_own_walls(const Plot *plot, const MapView *view) {
    const Vocabulary *vocabulary = &plot->model->vocabulary;
    for (size_t agent = 0; vocabulary->agent_count <= HATCH_STEEP - 1 && agent < vocabulary->agent_count;
         agent++) {
        const Terrain *terrain =
            model_machine(plot->model, (Range){(int)agent, VARIANT_PLAIN}, plot->budget)->terrain;
        if (!terrain || terrain->open == view->grid->open) continue;
        const CellSet closed = cells_unlike(view->grid, terrain->open, view->grid->open, plot->arena);
        const Ink ink = {.hatching = COLOUR_WALL, .hatch = (Hatch)(HATCH_RISING + agent)};
        view_paint(view, &closed, plot->page, LAYER_AREAS, ink);
        if (closed.size > 0)
            legend_add(plot->legend, (Key){.kind = KEY_PATCH, .ink = ink}, "closed to %s",
                       vocabulary->agents[agent]);
    }
}

void ground_draw(const Plot *plot, const Ground *ground, const MapView *view) {
    Page *page = plot->page;
    const bool fine = view->cell < LEAST_RULED_CELL_EMS * page->em; /* lines will pass over the walls */
    const Ink walls = {.fill = style_tint(COLOUR_WALL, fine || plot->crowd ? 0.55 : 1)};
    for (size_t i = 0; i < view->grid->observer_count; i++) draw_bands(plot, &view->grid->observers[i], view);
    draw_areas(plot, ground, view);
    draw_shading(plot, ground, view);
    draw_own_walls(plot, view);
    draw_rules(page, view);
    view_paint(view, &ground->walls, page, LAYER_GROUND, walls);
    page_box(page, LAYER_RULES, view->frame, 0, (Ink){.stroke = COLOUR_QUIET, .width = page->em / 14});
}
