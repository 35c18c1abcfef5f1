/* Follows the drawing operations ("xdot") in Graphviz's JSON. Its y runs upwards. */
#include "report/figure/diagram/diagram.h"

#include <string.h>

static const double LAYOUT_MARGIN_EMS = 0.45; /* markers stand out from the nodes */
static const double TALLEST = 1.8;            /* times the width */

static const double WIDEST_SPREAD = 1.25; /* a small graph gets more air; its type stays as it is */

typedef struct Copier {
    const Plot *plot;
    Point origin;
    double scale;  /* points on the page for one of Graphviz's */
    double shrink; /* 1 if the type has its full size */
} Copier;

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* The number at `index` in an attribute such as "0,0,54,108". */
static double number_at(const json_t *object, const char *key, guint index) {
    g_auto(GStrv) numbers = g_strsplit(text_at(object, key), ",", -1);
    return index < g_strv_length(numbers) ? g_ascii_strtod(numbers[index], NULL) : 0;
}

/* In ems. */
static Point layout_size(const json_t *layout) {
    return (Point){number_at(layout, "bb", 2) / DOT_EM, number_at(layout, "bb", 3) / DOT_EM};
}

/* The scale at which a layout just fits the page's width and so many times that in height. */
static double fitting_scale(const Page *page, const json_t *layout, double tallest) {
    const Point size = layout_size(layout);
    const double room = page->width / page->em - 2 * LAYOUT_MARGIN_EMS;
    return fmin(room / size.x, tallest * room / size.y);
}

double layout_shrink(const Page *page, const json_t *layout) {
    return fmin(1, fitting_scale(page, layout, TALLEST));
}

static double element(const json_t *array, size_t index) {
    return json_number_value(json_array_get(array, index));
}

static Point on_page(const Copier *copier, double x, double y) {
    return point_moved(copier->origin, (Point){x, -y}, copier->scale);
}

static Point point_of(const Copier *copier, const json_t *pair) {
    return on_page(copier, element(pair, 0), element(pair, 1));
}

static const Track *track_of(const Plot *plot, const json_t *object) {
    const char *class = text_at(object, "class");
    guint64 index = 0;
    if (plot->track_count == 0 || !g_str_has_prefix(class, "track")) return NULL;
    return g_ascii_string_to_unsigned(class + strlen("track"), 10, 0, plot->track_count - 1, &index, NULL)
               ? &plot->tracks[index]
               : NULL;
}

static Colour colour_of(const json_t *operation) {
    const char *text = text_at(operation, "color"); /* #rrggbb, or #rrggbb00 for none */
    return strlen(text) == strlen("#rrggbb") ? 0xFF000000U | (Colour)g_ascii_strtoull(text + 1, NULL, 16) : 0;
}

static void outline_points(const Copier *copier, const json_t *points, char kind) {
    cairo_t *pen = copier->plot->page->pen;
    for (size_t i = 0; i < json_array_size(points); i++) {
        const Point at = point_of(copier, json_array_get(points, i));
        if (kind != 'b' || i == 0) {
            cairo_line_to(pen, at.x, at.y);
        } else if (i % 3 == 0) {
            const Point first = point_of(copier, json_array_get(points, i - 2));
            const Point second = point_of(copier, json_array_get(points, i - 1));
            cairo_curve_to(pen, first.x, first.y, second.x, second.y, at.x, at.y);
        }
    }
    if (kind == 'p') cairo_close_path(pen);
}

static void outline_ellipse(const Copier *copier, const json_t *rect) {
    cairo_t *pen = copier->plot->page->pen;
    const Point centre = point_of(copier, rect);
    cairo_save(pen);
    cairo_translate(pen, centre.x, centre.y);
    cairo_scale(pen, fmax(element(rect, 2), 1) * copier->scale, fmax(element(rect, 3), 1) * copier->scale);
    cairo_arc(pen, 0, 0, 1, 0, 2 * G_PI);
    cairo_close_path(pen);
    cairo_restore(pen);
}

static void write_words(const Copier *copier, const json_t *operation) {
    Page *page = copier->plot->page;
    const char align = text_at(operation, "align")[0];
    const Text *text = page_text(page, text_at(operation, "text"), INFINITY);
    Point centre = point_of(copier, json_object_get(operation, "pt")); /* on the baseline */
    centre.x += (align == 'l' ? 0.5 : align == 'r' ? -0.5 : 0) * text->width * copier->shrink;
    centre.y -= 0.26 * DOT_EM * copier->scale;
    page_write_shrunk(page, text, centre, copier->shrink, COLOUR_TEXT);
}

/* `look` gives the lines' width and dashes; the operations give the colours. */
static void follow(const Copier *copier, const json_t *operations, Ink look, Layer layer) {
    for (size_t i = 0; i < json_array_size(operations); i++) {
        const json_t *operation = json_array_get(operations, i);
        const char code = text_at(operation, "op")[0];
        const char kind = g_ascii_tolower(code); /* a capital fills its shape */
        if (code == 'c') look.stroke = colour_of(operation);
        if (code == 'C') look.fill = colour_of(operation);
        if (code == 'T') write_words(copier, operation);
        if (kind == 'e') outline_ellipse(copier, json_object_get(operation, "rect"));
        if (kind == 'p' || kind == 'b' || kind == 'l')
            outline_points(copier, json_object_get(operation, "points"), kind);
        Ink ink = look;
        if (code == kind || code == 'L') ink.fill = 0;
        if (cairo_has_current_point(copier->plot->page->pen)) page_shape(copier->plot->page, layer, ink);
    }
}

static void draw_object(const Copier *copier, const json_t *object) {
    static const char *const trimmings[] = {"_hdraw_", "_tdraw_", "_ldraw_"}; /* arrowheads and labels */
    Page *page = copier->plot->page;
    const Track *track = track_of(copier->plot, object);
    const bool is_edge = json_object_get(object, "tail");
    const double thin = page->em / 14 * fmax(copier->shrink, 0.5);
    if (track && !is_edge) {
        const Point at = on_page(copier, number_at(object, "pos", 0), number_at(object, "pos", 1));
        page_marker(page, track->style.marker, at, 0.27 * page->em,
                    (Ink){.fill = COLOUR_PAPER, .stroke = track->style.colour, .width = page->em / 10});
        return;
    }
    const bool satisfying = strcmp(text_at(object, "class"), "satisfying") == 0;
    follow(copier, json_object_get(object, "_draw_"),
           track ? track_ink(track, 2.3 * thin) : (Ink){.width = satisfying ? 2 * thin : thin},
           track ? LAYER_LINES : LAYER_AREAS);
    for (size_t i = 0; i < G_N_ELEMENTS(trimmings); i++)
        follow(copier, json_object_get(object, trimmings[i]), (Ink){.width = thin},
               track ? LAYER_LINES : LAYER_AREAS);
}

/* The top right corner of the node at which a track is at a step, if it is drawn. */
static bool find_corner(const Copier *copier, const json_t *layout, const Excerpt *excerpt,
                        const Track *track, Time step, Point *corner) {
    const int state = excerpt_find(excerpt, track_value(track, VAR_POS, step));
    const json_t *node =
        json_array_get(json_object_get(layout, "objects"), (size_t)state); /* they come first */
    if (state == ABSENT) return false;
    const double points_an_inch = 72;
    *corner =
        on_page(copier, number_at(node, "pos", 0) + number_at(node, "width", 0) * points_an_inch / 2 - 2,
                number_at(node, "pos", 1) + number_at(node, "height", 0) * points_an_inch / 2 - 1);
    return true;
}

static void draw_ending(const Copier *copier, const json_t *layout, const Excerpt *excerpt,
                        const Track *track) {
    const Plot *plot = copier->plot;
    Page *page = plot->page;
    const double radius = 0.3 * page->em;
    const Ink own = {.fill = track->style.colour, .stroke = COLOUR_PAPER, .width = radius / 8};
    const Time failing = plot_failing_step(plot, track);
    const Point aside = {-(double)((size_t)(track - plot->tracks) % 3), 0};
    Point at = {0};
    for (guint frame = 0; frame + 1 < page->frames->len; frame++)
        if (find_corner(copier, layout, excerpt, track, (Time)page_enter_frame(page, frame), &at))
            page_marker(page, track->style.marker, point_moved(at, aside, 2.4 * radius * copier->shrink),
                        radius, own);
    page->showing = SHOWING_FROM(STEP_STILL);
    if (find_corner(copier, layout, excerpt, track, failing == ABSENT ? track->last : failing, &at)) {
        const Key key =
            failing == ABSENT ? (Key){.kind = KEY_MARKER, .ink = {.fill = COLOUR_TEXT}} : KEY_FAILURE;
        if (failing == ABSENT)
            page_marker(page, track->style.marker, point_moved(at, aside, 2.4 * radius * copier->shrink),
                        radius, own);
        else
            page_marker(page, MARKER_CROSS, at, 1.3 * radius, key.ink);
        legend_add(plot->legend, key, "%s",
                   failing != ABSENT              ? plot_failure_words(plot)
                   : track->trace->loop != ABSENT ? "start of the loop"
                                                  : "end");
    }
    page->showing = SHOWING_ALWAYS;
}

void layout_draw(const Plot *plot, const json_t *layout, const Excerpt *excerpt) {
    static const char *const kinds[] = {"objects", "edges"};
    Page *page = plot->page;
    const Point size = layout_size(layout);
    const double shrink = layout_shrink(page, layout);
    const double unit = page->em * shrink * CLAMP(fitting_scale(page, layout, 0.8), 1, WIDEST_SPREAD);
    const double bottom = page->height + LAYOUT_MARGIN_EMS * page->em + size.y * unit;
    const Copier copier = {plot, {(page->width - size.x * unit) / 2, bottom}, unit / DOT_EM, shrink};
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        const json_t *objects = json_object_get(layout, kinds[kind]);
        for (size_t i = 0; i < json_array_size(objects); i++)
            draw_object(&copier, json_array_get(objects, i));
    }
    for (size_t i = 0; excerpt && i < plot->track_count; i++)
        if (plot->tracks[i].trace->machine) draw_ending(&copier, layout, excerpt, &plot->tracks[i]);
    page->height = bottom + LAYOUT_MARGIN_EMS * page->em;
}
