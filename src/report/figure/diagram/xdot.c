/* Graphviz's y runs upwards. */
#include "report/figure/diagram/xdot.h"

#include "report/figure/page/text.h"
#include <string.h>

static const double LAYOUT_MARGIN_EMS = 0.45; /* markers stand out from the nodes */
static const double TALLEST = 1.8;            /* times the width */

static const double WIDEST_SPREAD = 1.25; /* a small graph is spread out; its type keeps its size */

/* Where a layout goes on the page. */
typedef struct Canvas {
    const Plot *plot;
    Point origin;
    double scale;  /* points on the page for one of Graphviz's */
    double shrink; /* 1 if the type has its full size */
} Canvas;

static const char *text_at(const Node *object, const char *key) {
    const char *text = node_get_text(object, key);
    return text ? text : "";
}

/* The number at `index` in an attribute such as "0,0,54,108". */
static double number_at(const Node *object, const char *key, guint index) {
    g_auto(GStrv) numbers = g_strsplit(text_at(object, key), ",", -1);
    return index < g_strv_length(numbers) ? g_ascii_strtod(numbers[index], NULL) : 0;
}

/* In ems. */
static Point graph_size(const Node *graph) {
    return (Point){number_at(graph, "bb", 2) / DOT_EM, number_at(graph, "bb", 3) / DOT_EM};
}

/* The scale at which a layout just fits the page's width and so many times that in height. */
static double fitting_scale(const Page *page, const Node *graph, double tallest) {
    const Point size = graph_size(graph);
    const double room = page->width / page->em - 2 * LAYOUT_MARGIN_EMS;
    return fmin(room / size.x, tallest * room / size.y);
}

double xdot_shrink(const Page *page, const Layout *layout) {
    return fmin(1, fitting_scale(page, &layout->document->root, TALLEST));
}

static double element(const Node *array, size_t index) {
    const bool is_there = index < node_length(array) && array->items[index].kind == NODE_SCALAR;
    return is_there ? g_ascii_strtod(array->items[index].text, NULL) : 0;
}

static Point on_page(const Canvas *canvas, double x, double y) {
    return point_moved(canvas->origin, (Point){x, -y}, canvas->scale);
}

static Point point_of(const Canvas *canvas, const Node *pair) {
    return on_page(canvas, element(pair, 0), element(pair, 1));
}

static const Track *track_of(const Plot *plot, const Node *object) {
    const char *class = text_at(object, "class");
    guint64 index = 0;
    if (plot->track_count == 0 || !g_str_has_prefix(class, "track")) return NULL;
    return g_ascii_string_to_unsigned(class + strlen("track"), 10, 0, plot->track_count - 1, &index, NULL)
               ? &plot->tracks[index]
               : NULL;
}

static Colour colour_of(const Node *operation) {
    const char *text = text_at(operation, "color"); /* #rrggbb, or #rrggbb00 for none */
    return strlen(text) == strlen("#rrggbb") ? 0xFF000000U | (Colour)g_ascii_strtoull(text + 1, NULL, 16) : 0;
}

static void outline_points(const Canvas *canvas, const Node *points, char kind) {
    cairo_t *pen = canvas->plot->page->pen;
    for (size_t i = 0; i < node_length(points); i++) {
        const Point at = point_of(canvas, &points->items[i]);
        if (kind != 'b' || i == 0) {
            cairo_line_to(pen, at.x, at.y);
        } else if (i % 3 == 0) {
            const Point first = point_of(canvas, &points->items[i - 2]);
            const Point second = point_of(canvas, &points->items[i - 1]);
            cairo_curve_to(pen, first.x, first.y, second.x, second.y, at.x, at.y);
        }
    }
    if (kind == 'p') cairo_close_path(pen);
}

static void outline_ellipse(const Canvas *canvas, const Node *rect) {
    cairo_t *pen = canvas->plot->page->pen;
    const Point centre = point_of(canvas, rect);
    cairo_save(pen);
    cairo_translate(pen, centre.x, centre.y);
    cairo_scale(pen, fmax(element(rect, 2), 1) * canvas->scale, fmax(element(rect, 3), 1) * canvas->scale);
    cairo_arc(pen, 0, 0, 1, 0, 2 * G_PI);
    cairo_close_path(pen);
    cairo_restore(pen);
}

static void write_words(const Canvas *canvas, const Node *operation) {
    Page *page = canvas->plot->page;
    const char align = text_at(operation, "align")[0];
    const Text *text = page_text(page, text_at(operation, "text"), INFINITY);
    Point centre = point_of(canvas, node_get(operation, "pt")); /* on the baseline */
    centre.x += (align == 'l' ? 0.5 : align == 'r' ? -0.5 : 0) * text->width * canvas->shrink;
    centre.y -= 0.26 * DOT_EM * canvas->scale;
    page_write_shrunk(page, text, centre, canvas->shrink, COLOUR_TEXT);
}

/* `look` gives the lines' width and dashes; the operations give the colours. */
static void replay(const Canvas *canvas, const Node *operations, Ink look, Layer layer) {
    for (size_t i = 0; i < node_length(operations); i++) {
        const Node *operation = &operations->items[i];
        const char code = text_at(operation, "op")[0];
        const char kind = g_ascii_tolower(code); /* a capital fills its shape */
        if (code == 'c') look.stroke = colour_of(operation);
        if (code == 'C') look.fill = colour_of(operation);
        if (code == 'T') write_words(canvas, operation);
        if (kind == 'e') outline_ellipse(canvas, node_get(operation, "rect"));
        if (kind == 'p' || kind == 'b' || kind == 'l')
            outline_points(canvas, node_get(operation, "points"), kind);
        Ink ink = look;
        if (code == kind || code == 'L') ink.fill = 0;
        if (cairo_has_current_point(canvas->plot->page->pen)) page_shape(canvas->plot->page, layer, ink);
    }
}

static void draw_object(const Canvas *canvas, const Node *object) {
    static const char *const decorations[] = {"_hdraw_", "_tdraw_", "_ldraw_"}; /* arrowheads and labels */
    Page *page = canvas->plot->page;
    const Track *track = track_of(canvas->plot, object);
    const bool is_edge = node_get(object, "tail");
    const double thin = page->em / 14 * fmax(canvas->shrink, 0.5);
    if (track && !is_edge) {
        const Point at = on_page(canvas, number_at(object, "pos", 0), number_at(object, "pos", 1));
        page_marker(page, track->style.marker, at, 0.27 * page->em,
                    (Ink){.fill = COLOUR_PAPER, .stroke = track->style.colour, .width = page->em / 10});
        return;
    }
    const bool satisfying = strcmp(text_at(object, "class"), "satisfying") == 0;
    replay(canvas, node_get(object, "_draw_"),
           track ? track_ink(track, 2.3 * thin) : (Ink){.width = satisfying ? 2 * thin : thin},
           track ? LAYER_LINES : LAYER_AREAS);
    for (size_t i = 0; i < G_N_ELEMENTS(decorations); i++)
        replay(canvas, node_get(object, decorations[i]), (Ink){.width = thin},
               track ? LAYER_LINES : LAYER_AREAS);
}

/* The top right corner of the node at which a track is at a step, if it is drawn. */
static bool find_corner(const Canvas *canvas, const Node *graph, const Excerpt *excerpt, const Track *track,
                        Time step, Point *corner) {
    const int state = excerpt_find(excerpt, track_value(track, VAR_POS, step));
    const Node *nodes = node_get(graph, "objects"); /* the states come first */
    if (state == ABSENT || (size_t)state >= node_length(nodes)) return false;
    const Node *node = &nodes->items[state];
    const double points_an_inch = 72;
    *corner =
        on_page(canvas, number_at(node, "pos", 0) + number_at(node, "width", 0) * points_an_inch / 2 - 2,
                number_at(node, "pos", 1) + number_at(node, "height", 0) * points_an_inch / 2 - 1);
    return true;
}

static void draw_ending(const Canvas *canvas, const Node *graph, const Excerpt *excerpt, const Track *track) {
    const Plot *plot = canvas->plot;
    Page *page = plot->page;
    const double radius = 0.3 * page->em;
    const Ink own = {.fill = track->style.colour, .stroke = COLOUR_PAPER, .width = radius / 8};
    const Time failing = plot_failing_step(plot, track);
    const Point aside = {-(double)((size_t)(track - plot->tracks) % 3), 0};
    Point at = {0};
    for (guint frame = 0; frame + 1 < page->frames->len; frame++)
        if (find_corner(canvas, graph, excerpt, track, (Time)page_enter_frame(page, frame), &at))
            page_marker(page, track->style.marker, point_moved(at, aside, 2.4 * radius * canvas->shrink),
                        radius, own);
    page->showing = SHOWING_FROM(STEP_STILL);
    if (find_corner(canvas, graph, excerpt, track, failing == ABSENT ? track->last : failing, &at)) {
        const Key key =
            failing == ABSENT ? (Key){.kind = KEY_MARKER, .ink = {.fill = COLOUR_TEXT}} : KEY_FAILURE;
        if (failing == ABSENT)
            page_marker(page, track->style.marker, point_moved(at, aside, 2.4 * radius * canvas->shrink),
                        radius, own);
        else
            page_marker(page, MARKER_CROSS, at, 1.3 * radius, key.ink);
        legend_add(plot->legend, key, "%s",
                   failing != ABSENT              ? plot_failure_words(plot, track)
                   : track->trace->loop != ABSENT ? "start of the loop"
                                                  : "end");
    }
    page->showing = SHOWING_ALWAYS;
}

void xdot_draw(const Plot *plot, const Layout *layout, const Excerpt *excerpt) {
    const Node *graph = &layout->document->root;
    static const char *const kinds[] = {"objects", "edges"};
    Page *page = plot->page;
    const Point size = graph_size(graph);
    const double shrink = xdot_shrink(page, layout);
    const double unit = page->em * shrink * CLAMP(fitting_scale(page, graph, 0.8), 1, WIDEST_SPREAD);
    const double bottom = page->height + LAYOUT_MARGIN_EMS * page->em + size.y * unit;
    const Canvas canvas = {plot, {(page->width - size.x * unit) / 2, bottom}, unit / DOT_EM, shrink};
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        const Node *objects = node_get(graph, kinds[kind]);
        for (size_t i = 0; i < node_length(objects); i++) draw_object(&canvas, &objects->items[i]);
    }
    for (size_t i = 0; excerpt && i < plot->track_count; i++)
        if (plot->tracks[i].trace->machine) draw_ending(&canvas, graph, excerpt, &plot->tracks[i]);
    page->height = bottom + LAYOUT_MARGIN_EMS * page->em;
}
