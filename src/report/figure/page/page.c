/* Keeps the list of items, and outlines the common shapes. */
#include "report/figure/page/page.h"

enum {
    PEN_FINENESS = 64, /* Cairo rounds a path to 1/256 of a device unit */
    MOST_FRAMES = 100,
    MOST_FRAMES_A_STEP = 4,
};

static void item_clear(void *data) {
    Item *item = data;
    if (item->kind == ITEM_SHAPE)
        cairo_path_destroy(item->shape);
    else if (item->kind == ITEM_TRAIL)
        g_array_unref(item->trail);
    else if (item->kind == ITEM_STENCIL)
        cairo_surface_destroy(item->stencil);
}

Page *page_new(double width, double em, bool mono) {
    Page *page = g_new(Page, 1);
    cairo_surface_t *nowhere = cairo_image_surface_create(CAIRO_FORMAT_A8, 0, 0);
    double margin = em / 8;
    *page = (Page){.width = width,
                   .height = margin,
                   .left = margin,
                   .right = width - margin,
                   .em = em,
                   .mono = mono,
                   .frames = g_array_new(FALSE, FALSE, sizeof(double)),
                   .showing = SHOWING_ALWAYS,
                   .pen = cairo_create(nowhere)};
    cairo_surface_destroy(nowhere);
    cairo_scale(page->pen, PEN_FINENESS, PEN_FINENESS);
    cairo_set_tolerance(page->pen, 1);
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        page->items[layer] = g_array_new(FALSE, FALSE, sizeof(Item));
        g_array_set_clear_func(page->items[layer], item_clear);
    }
    return page;
}

void page_free(Page *page) {
    for (int layer = 0; layer < LAYER_COUNT; layer++) g_array_unref(page->items[layer]);
    g_clear_pointer(&page->texts, g_hash_table_unref);
    g_clear_object(&page->fonts);
    g_array_unref(page->frames);
    cairo_destroy(page->pen);
    g_free(page);
}

void page_animate(Page *page, size_t last) {
    double stride = last > MOST_FRAMES
                        ? ceil((double)last / MOST_FRAMES)
                        : 1 / fmin(floor(MOST_FRAMES / fmax((double)last, 1)), MOST_FRAMES_A_STEP);
    for (int frame = 0; frame * stride < (double)last - 1e-6; frame++) {
        double step = round(frame * stride * 1e6) / 1e6; /* so that three strides of 1/3 reach 1 */
        g_array_append_val(page->frames, step);
    }
    double still = STEP_STILL;
    g_array_append_val(page->frames, still);
}

double page_enter_frame(Page *page, guint frame) {
    double step = g_array_index(page->frames, double, frame);
    page->showing = (Showing){step, nextafter(step, INFINITY)};
    return step;
}

static void add(Page *page, Layer layer, Item item) {
    item.showing = page->showing;
    if (page_stopped(page))
        item_clear(&item);
    else
        g_array_append_val(page->items[layer], item);
}

void page_shape(Page *page, Layer layer, Ink ink) {
    add(page, layer, (Item){.kind = ITEM_SHAPE, .ink = ink, .shape = cairo_copy_path(page->pen)});
    cairo_new_path(page->pen);
}

void page_line(Page *page, Layer layer, Point from, Point to, Ink ink) {
    cairo_move_to(page->pen, from.x, from.y);
    cairo_line_to(page->pen, to.x, to.y);
    page_shape(page, layer, ink);
}

void page_polygon(Page *page, Layer layer, const Point *corners, size_t count, Ink ink) {
    for (size_t i = 0; i < count; i++) cairo_line_to(page->pen, corners[i].x, corners[i].y);
    cairo_close_path(page->pen);
    page_shape(page, layer, ink);
}

void page_box(Page *page, Layer layer, Box box, double rounding, Ink ink) {
    double radius = fmin(rounding, fmin(box_width(box), box_height(box)) / 2);
    Box inner = box_grown(box, -radius);
    if (radius > 0) {
        cairo_arc(page->pen, inner.right, inner.bottom, radius, 0, G_PI_2);
        cairo_arc(page->pen, inner.left, inner.bottom, radius, G_PI_2, G_PI);
        cairo_arc(page->pen, inner.left, inner.top, radius, G_PI, 3 * G_PI_2);
        cairo_arc(page->pen, inner.right, inner.top, radius, 3 * G_PI_2, 2 * G_PI);
        cairo_close_path(page->pen);
    } else {
        cairo_rectangle(page->pen, box.left, box.top, box_width(box), box_height(box));
    }
    page_shape(page, layer, ink);
}

static void outline_polygon(cairo_t *pen, Point at, double radius, int corners, double turned) {
    for (int i = 0; i < corners; i++) {
        double angle = 2 * G_PI * (i + turned) / corners;
        cairo_line_to(pen, at.x + radius * sin(angle), at.y - radius * cos(angle));
    }
}

static void outline_cross(cairo_t *pen, Point at, double radius) {
    for (int arm = 0; arm < 4; arm++) {
        Point along = {cos((arm + 0.5) * G_PI_2), sin((arm + 0.5) * G_PI_2)};
        Point across = {-along.y * radius * 0.3, along.x * radius * 0.3};
        Point tip = point_moved(at, along, radius * 1.2);
        Point corners[] = {point_moved(tip, across, -1), point_moved(tip, across, 1),
                           point_moved(point_moved(at, along, radius * 0.3), across, 1)};
        for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) cairo_line_to(pen, corners[i].x, corners[i].y);
    }
}

/* The centre of a mark that would else stand over the page's edge. */
static Point nudged_onto(const Page *page, Point at, double radius) {
    const double reach = 1.35 * radius;
    return (Point){CLAMP(at.x, reach, page->width - reach), fmax(at.y, reach)};
}

void page_outline_marker(Page *page, Marker marker, Point at, double radius) {
    static const struct {
        int corners;
        double turned, size; /* sizes that look alike */
    } polygons[] = {[MARKER_SQUARE] = {4, 0.5, 1.25},
                    [MARKER_TRIANGLE] = {3, 0, 1.3},
                    [MARKER_DIAMOND] = {4, 0, 1.22},
                    [MARKER_NABLA] = {3, 0.5, 1.3},
                    [MARKER_PENTAGON] = {5, 0, 1.12}};
    at = nudged_onto(page, at, radius);
    if (marker == MARKER_CIRCLE)
        cairo_arc(page->pen, at.x, at.y, radius, 0, 2 * G_PI);
    else if (marker == MARKER_CROSS)
        outline_cross(page->pen, at, radius);
    else
        outline_polygon(page->pen, at, radius * polygons[marker].size, polygons[marker].corners,
                        polygons[marker].turned);
    cairo_close_path(page->pen);
}

void page_marker(Page *page, Marker marker, Point at, double radius, Ink ink) {
    page_outline_marker(page, marker, at, radius);
    page_shape(page, LAYER_MARKS, ink);
}

void page_arrowhead(Page *page, Point tip, Point direction, double length, Colour colour) {
    Point across = {-direction.y, direction.x};
    Point base = point_moved(tip, direction, -length);
    Point corners[] = {tip, point_moved(base, across, 0.42 * length),
                       point_moved(base, direction, 0.22 * length),
                       point_moved(base, across, -0.42 * length)};
    page_polygon(page, LAYER_LINES, corners, G_N_ELEMENTS(corners), (Ink){.fill = colour});
}

void page_chevron(Page *page, Point centre, Point direction, double size, Colour colour) {
    centre = nudged_onto(page, centre, size);
    const Point across = {-direction.y, direction.x}, back = point_moved(centre, direction, -0.5 * size);
    const Point corners[] = {point_moved(back, across, size), point_moved(centre, direction, 0.5 * size),
                             point_moved(back, across, -size)};
    const Ink inks[] = {{.stroke = COLOUR_PAPER, .width = 0.66 * size},
                        {.stroke = colour, .width = 0.36 * size}};
    for (size_t ink = 0; ink < G_N_ELEMENTS(inks); ink++) {
        for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
            cairo_line_to(page->pen, corners[i].x, corners[i].y);
        page_shape(page, LAYER_MARKS, inks[ink]);
    }
}

void page_trail(Page *page, Trail *trail, Ink ink) {
    add(page, LAYER_LINES, (Item){.kind = ITEM_TRAIL, .ink = ink, .trail = g_array_ref(trail)});
}

void page_stencil(Page *page, Layer layer, cairo_surface_t *stencil, Box box, Colour colour) {
    add(page, layer,
        (Item){.kind = ITEM_STENCIL,
               .ink = {.fill = colour},
               .box = box,
               .stencil = cairo_surface_reference(stencil)});
}

void page_write(Page *page, const Text *text, Point at, Align align, Colour colour) {
    at.x += text->width / 2 * ((int)ALIGN_CENTRE - (int)align);
    page_write_shrunk(page, text, at, 1, colour);
}

void page_write_shrunk(Page *page, const Text *text, Point centre, double shrink, Colour colour) {
    const Box box = box_around(centre, text->width * shrink, text->height * shrink);
    add(page, LAYER_TEXT,
        (Item){.kind = ITEM_TEXT, .ink = {.fill = colour}, .box = box, .shrink = shrink, .text = text});
}

void page_write_upwards(Page *page, const Text *text, Point centre, Colour colour) {
    const Box box = box_around(centre, text->height, text->width);
    add(page, LAYER_TEXT,
        (Item){.kind = ITEM_TEXT,
               .ink = {.fill = colour},
               .box = box,
               .shrink = 1,
               .upwards = true,
               .text = text});
}
