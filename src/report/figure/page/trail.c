/* Between two waypoints a trail runs straight, at a steady pace. */
#include "report/figure/page/trail.h"

static Waypoint waypoint(const Trail *trail, guint index) { return g_array_index(trail, Waypoint, index); }

/* How many waypoints are reached by the step. */
static guint reached(const Trail *trail, double step) {
    guint low = 0;
    guint high = trail->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (waypoint(trail, middle).step <= step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Point trail_at(const Trail *trail, double step) {
    guint count = reached(trail, step);
    if (count == 0 || count == trail->len) return waypoint(trail, count ? count - 1 : 0).at;
    Waypoint from = waypoint(trail, count - 1);
    Waypoint to = waypoint(trail, count);
    return point_moved(from.at, point_minus(to.at, from.at), (step - from.step) / (to.step - from.step));
}

static void turn(cairo_t *cairo, Point from, Point corner, Point to, double radius) {
    const double pull = 0.45; /* makes the Bezier curve a quarter circle */
    double reach = fmin(radius, fmin(point_distance(from, corner), point_distance(corner, to)) / 2);
    Point back = point_towards(corner, from);
    Point on = point_towards(corner, to);
    if (reach < radius / 4 || fabs(point_cross(back, on)) < 1e-6) {
        cairo_line_to(cairo, corner.x, corner.y);
        return;
    }
    Point curve[] = {point_moved(corner, back, reach), point_moved(corner, back, reach * pull),
                     point_moved(corner, on, reach * pull), point_moved(corner, on, reach)};
    cairo_line_to(cairo, curve[0].x, curve[0].y);
    cairo_curve_to(cairo, curve[1].x, curve[1].y, curve[2].x, curve[2].y, curve[3].x, curve[3].y);
}

void trail_trace(const Trail *trail, double step, double radius, cairo_t *cairo) {
    const double finest = radius / 3; /* a zigzag finer than this is invisible, and only bulk */
    guint count = reached(trail, step);
    Point from = waypoint(trail, 0).at;
    Point corner = from;
    cairo_move_to(cairo, from.x, from.y);
    for (guint i = 1; i <= count; i++) {
        Point to = i < count ? waypoint(trail, i).at : trail_at(trail, step);
        if (point_distance(corner, to) < finest) continue;
        if (point_distance(from, corner) > 0) turn(cairo, from, corner, to, radius);
        from = corner;
        corner = to;
    }
    cairo_line_to(cairo, corner.x, corner.y);
}
