#include "report/figure/map/snapshots.h"

#include "report/figure/map/basemap.h"
#include "report/figure/map/routes.h"
#include "report/figure/page/text.h"

static const double TALLEST = 1.5; /* times the width of a snapshot */
static const double GUTTER_EMS = 0.6;
static const double LEAST_WIDTH_EMS = 9;

static void draw_snapshot(const Plot *plot, const Basemap *basemap, const MapView *view, Time step) {
    Page *page = plot->page;
    const Time tail = (Time)fmax(3, (plot->crowd ? 1 : 2) * page->em / view->cell);
    const Routes routes = routes_lay_out(plot, view, MAX(step - tail, 0), step);
    const double radius =
        CLAMP(0.4 * view->cell, fmin(routes.radius, (plot->crowd ? 0.2 : 0.28) * page->em), 0.36 * page->em);
    basemap_draw(plot, basemap, view, step);
    for (size_t i = 0; i < plot->track_count; i++) {
        trail_trace(routes.trails->pdata[i], STEP_STILL, routes.width, page->pen);
        page_shape(page, LAYER_LINES, track_ink(&plot->tracks[i], routes.width));
        routes_draw_robot(plot, &plot->tracks[i], step, trail_at(routes.trails->pdata[i], STEP_STILL),
                          radius);
    }
    g_ptr_array_unref(routes.trails);
}

/* As many columns as keep a snapshot legible, and rows of equal length where that can be. */
static guint count_columns(const Plot *plot, guint count) {
    const double em = plot->page->em;
    const double least = CLAMP(plot->model->grid->width * 0.8, LEAST_WIDTH_EMS, 1.5 * LEAST_WIDTH_EMS) * em;
    const guint most = MAX((guint)(plot->page->width / (least + GUTTER_EMS * em)), 1);
    if (count == 0) return most;
    const guint rows = (count + most - 1) / most;
    return (count + rows - 1) / rows;
}

/* The leak takes the place of the nearest step between the first and the last. */
static void include_leak(const Plot *plot, GArray *steps) {
    const Time leak = plot_failing_step(plot, plot_track_of(plot, plot->belief));
    if (leak == 0 || leak == plot->last) return;
    Time *nearest = &g_array_index(steps, Time, 1);
    for (Time *step = nearest; step < &g_array_index(steps, Time, steps->len - 1); step++)
        if (ABS(*step - leak) < ABS(*nearest - leak)) nearest = step;
    *nearest = leak;
}

static GArray *spread_steps(const Plot *plot) {
    const guint columns = count_columns(plot, 0);
    const Time count = MIN((Time)(columns > 3 ? columns : MAX(2 * columns, 3)), plot->last + 1);
    GArray *steps = g_array_new(false, false, sizeof(Time));
    for (Time i = 0; i < count; i++) {
        const Time step = count > 1 ? (Time)lround((double)i * (double)plot->last / (double)(count - 1)) : 0;
        g_array_append_val(steps, step);
    }
    if (plot->leak_count) include_leak(plot, steps);
    return steps;
}

void snapshots_draw(const Plot *plot, const Basemap *basemap, const GArray *steps) {
    Page *page = plot->page;
    g_autoptr(GArray) spread = spread_steps(plot);
    if (steps->len == 0) steps = spread;
    const guint columns = count_columns(plot, steps->len);
    const double gutter = GUTTER_EMS * page->em;
    const double width = (page->right - page->left + gutter) / columns - gutter;
    const MapView trial = view_fit(plot->model->grid, (Box){0, 0, width, TALLEST * width});
    const double overhang = 0.8 * view_overhang(&trial, page);
    double top = 0;
    plot_name_tracks(plot);
    if (plot->crowd)
        legend_add(plot->legend, (Key){.kind = KEY_MARKER, .ink = {.fill = COLOUR_TEXT}}, "agent");
    for (guint i = 0; i < steps->len; i++) {
        const Time step = g_array_index(steps, Time, i);
        const double left = page->left + i % columns * (width + gutter);
        if (i % columns == 0) top = page->height + (i ? 1.9 : 1.3) * page->em;
        const MapView view = view_fit(
            plot->model->grid, box_grown((Box){left, top, left + width, top + TALLEST * width}, -overhang));
        page_write(page, page_textf(page, "step %d", (int)step),
                   (Point){left + width / 2, top - 0.75 * page->em}, ALIGN_CENTRE, COLOUR_TEXT);
        draw_snapshot(plot, basemap, &view, step);
        page->height = view.frame.bottom + overhang;
    }
}
