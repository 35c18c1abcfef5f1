/* A figure as a list of what is drawn. The panels add to it from the top down, in points;
 * `page_paint` then puts it on any Cairo surface, at any moment of an animation. */
#pragma once

#include "base/budget.h"
#include "report/figure/page/style.h"
#include "report/figure/page/trail.h"

#include <pango/pango.h>

typedef enum {
    LAYER_BACKGROUND,
    LAYER_AREAS,
    LAYER_RULES, /* an animation paints this and the layers below it only when they change */
    LAYER_LINES,
    LAYER_MARKS,
    LAYER_TEXT,
    LAYER_COUNT
} Layer;

/* The steps from `from` until just before `until`. The still figure is the moment STEP_STILL. */
typedef struct {
    double from, until;
} Showing;

#define STEP_STILL 1e18
#define SHOWING_FROM(step) ((Showing){(double)(step), INFINITY})
#define SHOWING_ALWAYS SHOWING_FROM(0)

#define TYPE_FAMILY "DejaVu Sans"

/* One line of type at the figure's size. The page owns it. */
typedef struct {
    PangoLayout *layout;
    double width, height;
    Point origin; /* the corner of the layout, from the centre */
} Text;

typedef enum { ITEM_SHAPE, ITEM_TRAIL, ITEM_STENCIL, ITEM_TEXT } ItemKind;

typedef struct {
    ItemKind kind;
    Showing showing;
    Ink ink;
    Box box;       /* of a stencil or a text */
    double shrink; /* of a text: 1, unless it could not otherwise fit */
    bool upwards;  /* a text that is turned a quarter */
    union {
        cairo_path_t *shape;
        Trail *trail;
        cairo_surface_t *stencil;
        const Text *text;
    };
} Item;

typedef struct {
    double width, height; /* each panel starts at `height`, and adds its own */
    double left, right;   /* inside the margins */
    double em;            /* the type size, by which all else is measured */
    bool mono;
    GArray *frames;  /* the steps (double) that an animation shows; empty for a still figure */
    Showing showing; /* when whatever is added next will be seen */
    cairo_t *pen;    /* holds the outline of the next shape */
    GArray *items[LAYER_COUNT];
    PangoContext *fonts;
    GHashTable *texts;
    Budget *budget; /* or NULL; once it stops, nothing more is added or painted */
} Page;

static inline bool page_stopped(const Page *page) { return page->budget && budget_stopped(page->budget); }

Page *page_new(double width, double em, bool mono);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

/* Makes the figure an animation of the steps 0..last. */
void page_animate(Page *page, size_t last);
/* Until `showing` is set again, what is added is seen in this frame alone. */
double page_enter_frame(Page *page, guint frame);

/* Adds the shape that the pen has outlined, and clears the pen. */
void page_shape(Page *page, Layer layer, Ink ink);
void page_line(Page *page, Layer layer, Point from, Point to, Ink ink);
void page_polygon(Page *page, Layer layer, const Point *corners, size_t count, Ink ink);
void page_box(Page *page, Layer layer, Box box, double rounding, Ink ink);
void page_outline_marker(Page *page, Marker marker, Point at, double radius);
void page_marker(Page *page, Marker marker, Point at, double radius, Ink ink);
void page_arrowhead(Page *page, Point tip, Point direction, double length, Colour colour);
/* An open arrowhead, `2 * size` across, with a rim of paper. */
void page_chevron(Page *page, Point centre, Point direction, double size, Colour colour);
/* These two keep a reference. A stencil is an A1 image that is stretched over the box. */
void page_trail(Page *page, Trail *trail, Ink ink);
void page_stencil(Page *page, Layer layer, cairo_surface_t *stencil, Box box, Colour colour);

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

/* `at` is half way up the text. */
void page_write(Page *page, const Text *text, Point at, Align align, Colour colour);
void page_write_shrunk(Page *page, const Text *text, Point centre, double shrink, Colour colour);
void page_write_upwards(Page *page, const Text *text, Point centre, Colour colour);
