#include "report/figure/map/labels.h"

#include "report/figure/map/callout.h"
#include "report/figure/page/text.h"

enum { MOST_PARTS_LABELLED = 3, MOST_AREAS_LABELLED = 70, MOST_PLACES_ACROSS = 40 };

static const double LONGEST_LABEL_EMS = 12;

static void claim_cells(Occupancy *occupancy, const MapView *view, const CellSet *cells, Use use) {
    if (view_is_intricate(cells)) return;
    for (const CellRun *run = cells->runs; run < cells->runs + cells->run_count; run++) {
        Box box = view_box(view, run->first);
        box.right = box.left + run->length * view->cell;
        occupancy_claim(occupancy, box, use);
    }
}

/* Loosely, only its middle and its corners need be on the area: tiny walls may lie in between. */
static bool lies_on(const MapView *view, const Area *area, Box box, bool loosely) {
    if (!loosely) return view_covers(view, &area->cells, box);
    const Point points[] = {box_centre(box),
                            {box.left, box.top},
                            {box.right, box.top},
                            {box.left, box.bottom},
                            {box.right, box.bottom}};
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
        if (!view_covers(view, &area->cells, box_around(points[i], 0, 0))) return false;
    return true;
}

/* Moves *label to the free place in the part that is nearest to `wanted`. */
static bool find_inside(const Occupancy *occupancy, const MapView *view, const Area *area, Box part,
                        Point wanted, bool loosely, Box *label) {
    const double width = box_width(*label);
    const double height = box_height(*label);
    const Point slack = {box_width(part) - width - 1e-3, box_height(part) - height - 1e-3};
    const int across = 2 * (int)fmin(ceil(slack.x / (0.3 * height)), MOST_PLACES_ACROSS / 2.0);
    const int down = 2 * (int)fmin(ceil(slack.y / (0.3 * height)), MOST_PLACES_ACROSS / 2.0);
    double best = INFINITY;
    for (int row = 0; across > 0 && down > 0 && row <= down; row++)
        for (int column = 0; column <= across; column++) {
            const Point at = {box_centre(part).x + slack.x * ((double)column / across - 0.5),
                              box_centre(part).y + slack.y * ((double)row / down - 0.5)};
            const Box box = box_around(at, width, height);
            const double cost = hypot(1.5 * (at.x - wanted.x), at.y - wanted.y);
            if (cost < best - 1e-6 && lies_on(view, area, box, loosely) &&
                occupancy_cost(occupancy, box) < INFINITY &&
                !occupancy_has(occupancy, box_grown(box, -0.2 * height), USE_TINTED)) {
                best = cost;
                *label = box;
            }
        }
    return best < INFINITY;
}

static bool label_inside(const Plot *plot, const Area *area, Box part, const Text *text, const MapView *view,
                         Occupancy *occupancy) {
    Page *page = plot->page;
    const bool zone = area->kind == AREA_ZONE;
    const bool loosely = view_is_fine(view, page);
    const Point wanted = zone ? (Point){box_centre(part).x, part.top} : box_centre(part);
    static const double margins[] = {0.7, 0.2}; /* in ems: at ease, or squeezed */
    for (size_t i = 0; i < (zone ? 1 : G_N_ELEMENTS(margins)); i++) {
        Box box = {0, 0, text->width + margins[i] * page->em, text->height + (margins[i] - 0.2) * page->em};
        if (!find_inside(occupancy, view, area, part, wanted, loosely, &box)) continue;
        if (loosely && !view_covers(view, &area->cells, box))
            page_box(page, LAYER_MARKS, box, 0.25 * page->em,
                     (Ink){.fill = zone ? COLOUR_PAPER : basemap_area_ink(plot, area).fill});
        page_write(page, text, box_centre(box), ALIGN_CENTRE, zone ? COLOUR_QUIET : COLOUR_TEXT);
        occupancy_claim(occupancy, box, USE_INK);
        return true;
    }
    return false;
}

typedef struct Part {
    Area *area;
    Box box;
} Part;

static const Text *name_of(const Plot *plot, const Area *area) {
    return page_text(plot->page, area->name, LONGEST_LABEL_EMS * plot->page->em);
}

static Box bounds_of(const MapView *view, const CellSet *cells) {
    Box bounds = view_box(view, cells->runs[0].first);
    for (const CellRun *run = cells->runs; run < cells->runs + cells->run_count; run++)
        bounds = box_union(
            bounds, box_union(view_box(view, run->first), view_box(view, run->first + run->length - 1)));
    return bounds;
}

/* A zone is named once. */
static void label_zone(const Plot *plot, Area *zone, const MapView *view, Occupancy *occupancy,
                       GArray *left_over) {
    const Part part = {zone, bounds_of(view, &zone->cells)};
    if (!label_inside(plot, zone, part.box, name_of(plot, zone), view, occupancy) &&
        plot->model->grid->observers[zone->number].zone_count <= MOST_PARTS_LABELLED + 1)
        g_array_append_val(left_over, part);
}

/* Adds the parts that cannot hold their label to `left_over`. */
static void label_region(const Plot *plot, Area *region, const MapView *view, Occupancy *occupancy,
                         GArray *left_over) {
    if (view_is_intricate(&region->cells)) return;
    g_autoptr(GArray) parts = view_parts(view, &region->cells);
    region->labelled = parts->len <= MOST_PARTS_LABELLED;
    for (guint i = 0; region->labelled && i < parts->len; i++) {
        const Part part = {region, g_array_index(parts, Box, i)};
        if (!label_inside(plot, region, part.box, name_of(plot, region), view, occupancy))
            g_array_append_val(left_over, part);
    }
}

static void label_beside(const Plot *plot, Part part, Occupancy *occupancy) {
    const double em = plot->page->em;
    const Box speck = box_around(box_centre(part.box), 0.9 * em, 0.9 * em);
    const Box anchor = box_grown(box_union(part.box, speck), -0.15 * em); /* so that the plate touches it */
    Ink plate = basemap_area_ink(plot, part.area);
    plate.fill = plate.fill ? plate.fill : COLOUR_PAPER;
    plate.hatch = HATCH_NONE;
    if (!callout_draw(plot->page, occupancy, anchor, name_of(plot, part.area), COLOUR_TEXT, plate))
        part.area->labelled = false;
}

static int regions_then_smallest_first(const void *left, const void *right) {
    const Area *a = *(const Area *const *)left;
    const Area *b = *(const Area *const *)right;
    if (a->kind != b->kind) return (int)a->kind - (int)b->kind;
    return (a->cells.size > b->cells.size) - (a->cells.size < b->cells.size);
}

/* A region claims its cells once it is labelled, so no name lies on a smaller region than its own. */
void basemap_label(const Plot *plot, Basemap *basemap, const MapView *view, Occupancy *occupancy) {
    g_autoptr(GArray) left_over = g_array_new(false, false, sizeof(Part));
    g_autoptr(GPtrArray) areas = g_ptr_array_new();
    size_t counts[AREA_ZONE + 1] = {0};
    claim_cells(occupancy, view, &basemap->walls, USE_BUSY);
    claim_cells(occupancy, view, &basemap->shaded, USE_BUSY);
    if (view_is_intricate(&basemap->walls)) occupancy_claim(occupancy, view->frame, USE_BUSY);
    for (Area *area = basemap->areas; area < basemap->areas + basemap->area_count; area++) {
        g_ptr_array_add(areas, area);
        counts[area->kind]++;
    }
    g_ptr_array_sort(areas, regions_then_smallest_first);
    for (guint i = 0; i < areas->len; i++) {
        Area *area = areas->pdata[i];
        const bool few = counts[area->kind] <= MOST_AREAS_LABELLED;
        if (few && area->kind == AREA_REGION) label_region(plot, area, view, occupancy, left_over);
        if (few && area->kind == AREA_ZONE) label_zone(plot, area, view, occupancy, left_over);
        const bool hatched = area->kind != AREA_OWN && !area->labelled;
        if (area->kind != AREA_ZONE)
            claim_cells(occupancy, view, &area->cells, hatched ? USE_BUSY : USE_TINTED);
    }
    for (guint i = 0; i < left_over->len; i++)
        label_beside(plot, g_array_index(left_over, Part, i), occupancy);
}
