/* The area is a raster of small tiles, each with all its uses. */
#include "report/figure/map/space.h"

struct Space {
    Box bounds;
    double em, tile;
    int columns, rows;
    guint8 *uses;
};

typedef struct {
    int left, top, right, bottom; /* inclusive */
} Tiles;

Space *space_new(Box bounds, double em) {
    Space *space = g_new(Space, 1);
    double tile = fmax(em / 10, fmax(box_width(bounds), box_height(bounds)) / 1500);
    *space = (Space){.bounds = bounds,
                     .em = em,
                     .tile = tile,
                     .columns = (int)(box_width(bounds) / tile) + 1,
                     .rows = (int)(box_height(bounds) / tile) + 1};
    space->uses = g_malloc0_n((gsize)space->columns, (gsize)space->rows);
    return space;
}

void space_free(Space *space) {
    g_free(space->uses);
    g_free(space);
}

static Tiles tiles_under(const Space *space, Box box) {
    return (Tiles){MAX((int)((box.left - space->bounds.left) / space->tile), 0),
                   MAX((int)((box.top - space->bounds.top) / space->tile), 0),
                   MIN((int)((box.right - space->bounds.left) / space->tile), space->columns - 1),
                   MIN((int)((box.bottom - space->bounds.top) / space->tile), space->rows - 1)};
}

void space_claim(Space *space, Box box, Use use) {
    Tiles tiles = tiles_under(space, box);
    for (int y = tiles.top; y <= tiles.bottom; y++)
        for (int x = tiles.left; x <= tiles.right; x++) space->uses[y * space->columns + x] |= (guint8)use;
}

void space_claim_line(Space *space, Point from, Point to, double width, Use use) {
    Point along = point_towards(from, to);
    int count = (int)(point_distance(from, to) / space->tile);
    for (int i = 0; i <= count; i++)
        space_claim(space, box_around(point_moved(from, along, i * space->tile), width, width), use);
}

void space_claim_trail(Space *space, const Trail *trail, double width, Use use) {
    for (guint i = 1; i < trail->len; i++)
        space_claim_line(space, g_array_index(trail, Waypoint, i - 1).at,
                         g_array_index(trail, Waypoint, i).at, width, use);
}

double space_cost(const Space *space, Box box) {
    if (!box_holds(space->bounds, box)) return INFINITY;
    Tiles tiles = tiles_under(space, box);
    const int first = space->uses[tiles.top * space->columns + tiles.left];
    bool mixed = false;
    int sum = 0;
    for (int y = tiles.top; y <= tiles.bottom; y++)
        for (int x = tiles.left; x <= tiles.right; x++) {
            int use = space->uses[y * space->columns + x];
            if (use & USE_INK) return INFINITY;
            sum += use;
            mixed |= use != first;
        }
    return mixed + (double)sum / ((tiles.right - tiles.left + 1) * (tiles.bottom - tiles.top + 1));
}

bool space_has(const Space *space, Box box, Use use) {
    const Tiles tiles = tiles_under(space, box);
    for (int y = tiles.top; y <= tiles.bottom; y++)
        for (int x = tiles.left; x <= tiles.right; x++)
            if (space->uses[y * space->columns + x] & use) return true;
    return false;
}

double space_ink_between(const Space *space, Box anchor, Box label) {
    const Point from = box_nearest(anchor, box_centre(label));
    const Point to = box_nearest(label, from);
    double length = 0;
    for (int i = 3; i * space->tile < point_distance(from, to); i++) /* the anchor's own ink is passed over */
        if (isinf(space_cost(space,
                             box_around(point_moved(from, point_towards(from, to), i * space->tile), 0, 0))))
            length += space->tile;
    return length / space->em;
}

/* Tries the places on rings around the anchor, from the inside out. The middle of a side is best. */
bool space_find_beside(const Space *space, Box anchor, bool plated, Box *label) {
    enum { RINGS = 10, SLIDES = 4 }; /* places each way from the middle of a side */
    const double ring_ems = 0.3;
    const Point size = {box_width(*label), box_height(*label)};
    const Point centre = box_centre(anchor);
    double best = INFINITY;
    for (int ring = 0; ring < RINGS && ring * ring_ems < best; ring++) {
        const double gap = (0.2 + ring * ring_ems) * space->em;
        const Point far = {(box_width(anchor) + size.x) / 2 + gap, (box_height(anchor) + size.y) / 2 + gap};
        for (int row = -SLIDES; row <= SLIDES; row++)
            for (int column = SLIDES; column >= -SLIDES; column -= ABS(row) == SLIDES ? 1 : 2 * SLIDES) {
                const Box box =
                    box_around((Point){centre.x + far.x * column / SLIDES, centre.y + far.y * row / SLIDES},
                               size.x, size.y);
                double cost = ring * ring_ems + 0.08 * MIN(ABS(row), ABS(column));
                if (cost < best) cost += (plated ? 0.1 : 0.5) * space_cost(space, box);
                if (cost < best && plated)
                    cost += space_has(space, box_grown(box, -space->em / 5), USE_TINTED);
                if (cost < best) cost += 3 * space_ink_between(space, anchor, box);
                if (cost < best) {
                    best = cost;
                    *label = box;
                }
            }
    }
    return isfinite(best);
}
