/* The look of every figure: colours, dashes, hatchings and markers.
 * Nothing is told by colour alone, and nothing is transparent, which printers dislike. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t Colour; /* 0xFFRRGGBB, or 0 for no paint */

#define COLOUR_PAPER 0xFFFFFFFFU
#define COLOUR_TEXT 0xFF1A1A1AU
#define COLOUR_QUIET 0xFF555A61U
#define COLOUR_RULE 0xFFD9DCE0U
#define COLOUR_BAND 0xFFF0F1F3U
#define COLOUR_WALL 0xFF6B727CU
#define COLOUR_ALARM 0xFFB2182BU
#define COLOUR_NOTICE 0xFFE0A800U
#define COLOUR_COST 0xFFA6611AU
#define COLOUR_SHADE 0xFF6A51A3U

typedef enum { DASH_SOLID, DASH_LONG, DASH_DOTS, DASH_DOT_DASH, DASH_SHORT, DASH_COUNT } Dash;

typedef enum {
    HATCH_NONE,
    HATCH_RISING,
    HATCH_FALLING,
    HATCH_CROSSED,
    HATCH_LEVEL,
    HATCH_UPRIGHT,
    HATCH_STEEP, /* for shading, so no region has it */
    HATCH_COUNT
} Hatch;

typedef enum {
    MARKER_CIRCLE,
    MARKER_SQUARE,
    MARKER_TRIANGLE,
    MARKER_DIAMOND,
    MARKER_NABLA,
    MARKER_PENTAGON,
    MARKER_CROSS
} Marker;

/* How a shape is painted: filled, then hatched in `hatching`, then outlined. */
typedef struct {
    Colour fill, stroke, hatching;
    double width;
    Dash dash;
    Hatch hatch;
} Ink;

typedef struct {
    Colour colour;
    Dash dash;
    Marker marker;
} TraceStyle;

TraceStyle style_of_trace(size_t index, bool mono);

/* The trace colour that a name such as "red" calls for, or 0. */
Colour style_colour_named(const char *name);

/* A pale fill with a darker edge; hatched if only the legend will name it. */
Ink style_of_region(size_t index, bool hatched, bool mono, double em);

/* The colour with all but `strength` (0..1) of it replaced by paper. */
Colour style_tint(Colour colour, double strength);

/* One colour printed over the other. */
Colour style_overprint(Colour under, Colour over);

/* The grey, 0..255, that looks as light. */
unsigned style_grey(Colour colour);
