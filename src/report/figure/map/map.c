/* Routes claim their room first, so that labels go around them. */
#include "report/figure/map/map.h"

#include "report/figure/map/annotations.h"
#include "report/figure/map/basemap.h"
#include "report/figure/map/labels.h"
#include "report/figure/map/routes.h"
#include "report/figure/page/axis.h"

static const double TALLEST = 1.3; /* times the figure's width */

static Axis metres_axis(const Grid *grid, const char *title, double origin, int cells) {
    return (Axis){title, origin, origin + cells * grid->cell_metres, 0};
}

/* The sides of a turned map are not the world's axes, so they are measured from its corner. */
static Axis x_axis(const Grid *grid) {
    if (grid->cell_metres == 0) return (Axis){"x (cells)", -0.5, grid->width - 0.5, 1};
    if (grid->origin_yaw != 0) return metres_axis(grid, "x′ (m)", 0, grid->width);
    return metres_axis(grid, "x (m)", grid->origin_x, grid->width);
}

static Axis y_axis(const Grid *grid) {
    Axis axis = {"y (cells)", -0.5, grid->height - 0.5, 1};
    if (grid->cell_metres != 0)
        axis = grid->origin_yaw != 0 ? metres_axis(grid, "y′ (m)", 0, grid->height)
                                     : metres_axis(grid, "y (m)", grid->origin_y, grid->height);
    return grid->y_up ? axis : (Axis){axis.title, axis.last, axis.first, axis.finest};
}

/* The map, as large as the page allows, and where its labels may go: on it, or next to a thin one. */
static MapView fit_map(const Plot *plot, const Basemap *basemap, Box *label_room) {
    const Grid *grid = plot->model->grid;
    Page *page = plot->page;
    const double em = page->em;
    Box room = {page->left + axis_left_width(page, y_axis(grid)), page->height, page->right,
                page->height + TALLEST * page->width};
    const MapView trial = view_fit(grid, room);
    const double overhang = view_overhang(&trial, page);
    const bool has_labels = basemap->area_count + plot->track_count > 0;
    const double headroom = has_labels && box_height(trial.frame) < 3 * em ? 1.7 * em : 0;
    room.top += overhang + headroom;
    room.right -= overhang;
    const MapView view = view_fit(grid, room);
    *label_room = view.frame;
    label_room->top -= headroom;
    if (box_width(view.frame) < 6 * em) label_room->right = page->right;
    return view;
}

void map_draw(const Plot *plot, Basemap *basemap) {
    const Grid *grid = plot->model->grid;
    Page *page = plot->page;
    Box label_room;
    const MapView view = fit_map(plot, basemap, &label_room);
    Occupancy *occupancy = occupancy_new(label_room, page->em);
    const Routes routes = routes_lay_out(plot, &view, 0, plot->last);
    routes_draw(plot, &routes, &view, occupancy);
    g_autoptr(GArray) annotations = annotations_mark(plot, &routes, &view, occupancy);
    basemap_label(plot, basemap, &view, occupancy);
    annotations_label(plot, annotations, &view, occupancy);
    basemap_draw(plot, basemap, &view, ABSENT);
    axis_draw_left(page, y_axis(grid), view.frame);
    axis_draw_bottom(page, x_axis(grid), view.frame);
    g_ptr_array_unref(routes.trails);
    occupancy_free(occupancy);
}
