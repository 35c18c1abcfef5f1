/* Places on the page, in points from its top left corner. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y;
} Point;

typedef struct {
    double left, top, right, bottom;
} Box;

static inline Point point_moved(Point from, Point along, double times) {
    return (Point){from.x + along.x * times, from.y + along.y * times};
}

static inline Point point_minus(Point a, Point b) { return (Point){a.x - b.x, a.y - b.y}; }

static inline double point_cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

static inline double point_distance(Point a, Point b) { return hypot(a.x - b.x, a.y - b.y); }

/* The unit vector from one point towards another; to the right if they are the same. */
static inline Point point_towards(Point from, Point to) {
    double length = point_distance(from, to);
    return length > 0 ? (Point){(to.x - from.x) / length, (to.y - from.y) / length} : (Point){1, 0};
}

static inline Box box_around(Point centre, double width, double height) {
    return (Box){centre.x - width / 2, centre.y - height / 2, centre.x + width / 2, centre.y + height / 2};
}

static inline double box_width(Box box) { return box.right - box.left; }

static inline double box_height(Box box) { return box.bottom - box.top; }

static inline Point box_centre(Box box) {
    return (Point){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

static inline Box box_grown(Box box, double by) {
    return (Box){box.left - by, box.top - by, box.right + by, box.bottom + by};
}

static inline Point box_nearest(Box box, Point to) {
    return (Point){fmin(fmax(to.x, box.left), box.right), fmin(fmax(to.y, box.top), box.bottom)};
}

static inline bool box_holds(Box outer, Box inner) {
    return inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top &&
           inner.bottom <= outer.bottom;
}

static inline Box box_including(Box box, Point point) {
    return (Box){fmin(box.left, point.x), fmin(box.top, point.y), fmax(box.right, point.x),
                 fmax(box.bottom, point.y)};
}

static inline Box box_union(Box a, Box b) {
    return box_including(box_including(a, (Point){b.left, b.top}), (Point){b.right, b.bottom});
}
