#include "report/figure/map/basemap.h"

#include "report/figure/map/observers.h"
#include "report/figure/map/shading.h"

enum { MOST_AREAS_IN_LEGEND = 10 };

static void draw_own_area(const Plot *plot, const Area *area, const MapView *view) {
    const Marker marker = (Marker)(MARKER_SQUARE + area->number % (MARKER_CROSS - MARKER_SQUARE));
    const Ink ink = basemap_area_ink(plot, area);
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

static void draw_areas(const Plot *plot, const Basemap *basemap, const MapView *view) {
    g_autoptr(GPtrArray) regions = basemap_regions(basemap);
    size_t unlabelled = 0;
    for (const Area *area = basemap->areas; area < basemap->areas + basemap->area_count; area++) {
        if (area->kind == AREA_OWN) draw_own_area(plot, area, view);

        if (area->kind != AREA_REGION && area->kind != AREA_CLOSED) continue;
        if (!area->labelled && ++unlabelled <= MOST_AREAS_IN_LEGEND)
            legend_add(plot->legend, (Key){.kind = KEY_PATCH, .ink = basemap_area_ink(plot, area)}, "%s",
                       area->name);
    }
    if (unlabelled > MOST_AREAS_IN_LEGEND)
        legend_note(plot->legend, "and %zu more regions", unlabelled - MOST_AREAS_IN_LEGEND);
    for (guint i = 0; i < regions->len; i++) {
        const Area *area = regions->pdata[i];
        view_paint(view, &area->cells, plot->page, LAYER_AREAS, basemap_area_ink(plot, area));
    }
}

static void draw_rules(Page *page, const MapView *view) {
    const Box frame = view->frame;
    if (view_is_fine(view, page)) return;
    for (int column = 1; column < view->grid->width; column++) {
        cairo_move_to(page->pen, frame.left + column * view->cell, frame.top);
        cairo_rel_line_to(page->pen, 0, box_height(frame));
    }
    for (int row = 1; row < view->grid->height; row++) {
        cairo_move_to(page->pen, frame.left, frame.top + row * view->cell);
        cairo_rel_line_to(page->pen, box_width(frame), 0);
    }
    page_shape(page, LAYER_BACKGROUND,
               (Ink){.stroke = COLOUR_RULE, .width = fmin(page->em / 18, view->cell / 24)});
}

void basemap_draw(const Plot *plot, const Basemap *basemap, const MapView *view, Time step) {
    Page *page = plot->page;
    /* Walls recede where they would outweigh the routes, but not where they are only threads. */
    const bool massive = basemap->walls.size > view->grid->cell_count / 16;
    const bool pale = plot->crowd || (massive && view_is_fine(view, page));
    const Ink walls = {.fill = style_tint(COLOUR_WALL, pale ? 0.55 : 1)};
    for (size_t i = 0; i < plot_observer_count(plot); i++) observer_draw(plot, i, view);
    cost_shading_draw(plot, &basemap->costs, view);
    draw_areas(plot, basemap, view);
    shading_draw(plot, basemap, view, step);

    draw_rules(page, view);
    view_paint(view, &basemap->walls, page, LAYER_BACKGROUND, walls);
    page_box(page, LAYER_RULES, view->frame, 0, (Ink){.stroke = COLOUR_QUIET, .width = page->em / 14});
}
