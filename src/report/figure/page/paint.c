#include "report/figure/page/paint.h"

#include <pango/pangocairo.h>

static void set_colour(const Page *page, Colour colour, cairo_t *cairo) {
    if (page->mono) colour = style_grey(colour) * 0x010101U;
    cairo_set_source_rgb(cairo, (colour >> 16 & 255) / 255.0, (colour >> 8 & 255) / 255.0,
                         (colour & 255) / 255.0);
}

static void set_stroke(const Page *page, Ink ink, cairo_t *cairo) {
    static const struct {
        int count;
        double lengths[4]; /* in line widths */
    } dashes[DASH_COUNT] = {[DASH_LONG] = {2, {3.6, 1.5}},
                            [DASH_DOTS] = {2, {1, 1.1}},
                            [DASH_DOT_DASH] = {4, {4.5, 1.1, 1, 1.1}},
                            [DASH_SHORT] = {2, {2, 2}}};
    double lengths[4];
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++)
        lengths[i] = dashes[ink.dash].lengths[i] * fmax(ink.width, page->em / 10);
    cairo_set_dash(cairo, lengths, dashes[ink.dash].count, 0);
    cairo_set_line_width(cairo, ink.width);
    set_colour(page, ink.stroke, cairo);
}

/* Rules the lines x * normal.x + y * normal.y = k * spacing that cross the box. */
static void rule(cairo_t *cairo, Box box, Point normal, double spacing) {
    Point centre = box_centre(box);
    Point along = {-normal.y, normal.x};
    double reach = hypot(box_width(box), box_height(box)) / 2;
    double level = centre.x * normal.x + centre.y * normal.y;
    for (long k = lround((level - reach) / spacing); (double)k * spacing < level + reach; k++) {
        Point middle = point_moved(centre, normal, (double)k * spacing - level);
        cairo_move_to(cairo, middle.x - along.x * reach, middle.y - along.y * reach);
        cairo_rel_line_to(cairo, 2 * reach * along.x, 2 * reach * along.y);
    }
}

/* Real lines under a clip, not a tiled pattern, which viewers and printers render badly. */
static void hatch(const Page *page, const Item *item, cairo_t *cairo) {
    static const Point normals[HATCH_COUNT] = {[HATCH_RISING] = {G_SQRT2 / 2, G_SQRT2 / 2},
                                               [HATCH_FALLING] = {-G_SQRT2 / 2, G_SQRT2 / 2},
                                               [HATCH_CROSSED] = {G_SQRT2 / 2, G_SQRT2 / 2},
                                               [HATCH_LEVEL] = {0, 1},
                                               [HATCH_UPRIGHT] = {1, 0},
                                               [HATCH_STEEP] = {0.866, 0.5}};
    Box box;
    cairo_save(cairo);
    cairo_path_extents(cairo, &box.left, &box.top, &box.right, &box.bottom);
    cairo_clip(cairo);
    rule(cairo, box, normals[item->ink.hatch], 0.36 * page->em);
    if (item->ink.hatch == HATCH_CROSSED) rule(cairo, box, normals[HATCH_FALLING], 0.36 * page->em);
    set_stroke(page, (Ink){.stroke = item->ink.hatching, .width = page->em / 22}, cairo);
    cairo_stroke(cairo);
    cairo_restore(cairo);
    cairo_append_path(cairo, item->shape);
}

static void paint_path(const Page *page, const Item *item, cairo_t *cairo) {
    if (item->ink.fill) {
        set_colour(page, item->ink.fill, cairo);
        cairo_fill_preserve(cairo);
    }
    if (item->ink.hatch) hatch(page, item, cairo);
    if (item->ink.stroke) {
        set_stroke(page, item->ink, cairo);
        cairo_stroke_preserve(cairo);
    }
    cairo_new_path(cairo);
}

static void paint_stencil(const Page *page, const Item *item, cairo_t *cairo) {
    cairo_pattern_t *stencil = cairo_pattern_create_for_surface(item->stencil);
    cairo_save(cairo);
    cairo_translate(cairo, item->box.left, item->box.top);
    cairo_scale(cairo, box_width(item->box) / cairo_image_surface_get_width(item->stencil),
                box_height(item->box) / cairo_image_surface_get_height(item->stencil));
    Point cell = {1, 0};
    cairo_user_to_device_distance(cairo, &cell.x, &cell.y);
    bool shrunk = cairo_surface_get_type(cairo_get_target(cairo)) == CAIRO_SURFACE_TYPE_IMAGE && cell.x < 2;
    cairo_pattern_set_filter(stencil, shrunk ? CAIRO_FILTER_GOOD : CAIRO_FILTER_NEAREST);
    set_colour(page, item->ink.fill, cairo);
    cairo_mask(cairo, stencil);
    cairo_restore(cairo);
    cairo_pattern_destroy(stencil);
}

static void paint_text(const Page *page, const Item *item, cairo_t *cairo) {
    const Point centre = box_centre(item->box);
    cairo_save(cairo);
    cairo_translate(cairo, centre.x, centre.y);
    if (item->upwards) cairo_transform(cairo, &(cairo_matrix_t){.yx = -1, .xy = 1});
    if (item->shrink < 1) cairo_scale(cairo, item->shrink, item->shrink);
    set_colour(page, item->ink.fill, cairo);
    cairo_move_to(cairo, item->text->origin.x, item->text->origin.y);
    pango_cairo_show_layout(cairo, item->text->layout);
    cairo_new_path(cairo);
    cairo_restore(cairo);
}

static void paint_item(const Page *page, const Item *item, double step, cairo_t *cairo) {
    switch (item->kind) {
    case ITEM_SHAPE:
        cairo_set_line_join(cairo, CAIRO_LINE_JOIN_MITER);
        cairo_append_path(cairo, item->shape);
        paint_path(page, item, cairo);
        break;
    case ITEM_TRAIL:
        cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
        trail_trace(item->trail, step, 0.27 * page->em, cairo);
        paint_path(page, item, cairo);
        break;
    case ITEM_STENCIL: paint_stencil(page, item, cairo); break;
    case ITEM_TEXT: paint_text(page, item, cairo); break;
    }
}

static bool is_showing(const Item *item, double step) {
    return item->showing.from <= step && step < item->showing.until;
}

bool page_shows_same(const Page *page, Layer first, Layer last, double one, double other) {
    for (Layer layer = first; layer <= last; layer++)
        for (guint i = 0; i < page->items[layer]->len; i++) {
            const Item *item = &g_array_index(page->items[layer], Item, i);
            if (is_showing(item, one) != is_showing(item, other)) return false;
        }
    return true;
}

void page_paint(const Page *page, Layer first, Layer last, double step, cairo_t *cairo) {
    if (first == LAYER_BACKGROUND) {
        set_colour(page, COLOUR_PAPER, cairo);
        cairo_paint(cairo);
    }
    for (Layer layer = first; layer <= last; layer++)
        for (guint i = 0; i < page->items[layer]->len && !page_stopped(page); i++) {
            const Item *item = &g_array_index(page->items[layer], Item, i);
            if (is_showing(item, step)) paint_item(page, item, step, cairo);
        }
}
