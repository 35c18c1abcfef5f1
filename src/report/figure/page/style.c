/* The traces' colours follow Okabe and Ito's set for colour-blind readers, with the pale ones
 * darkened so that thin lines and small type stay legible on white. */
#include "report/figure/page/style.h"

#include <glib.h>
#include <math.h>

static const struct {
    const char *name;
    Colour colour;
} trace_colours[] = {{"blue", 0xFF0072B2},   {"red", 0xFFD55E00},   {"green", 0xFF008A64},
                     {"purple", 0xFFB0528F}, {"black", 0xFF222222}, {"yellow", 0xFFB98000},
                     {"cyan", 0xFF3A9FD8}};

Colour style_colour_named(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(trace_colours); i++)
        if (g_ascii_strcasecmp(name, trace_colours[i].name) == 0) return trace_colours[i].colour;
    return 0;
}

TraceStyle style_of_trace(size_t index, bool mono) {
    static const Colour greys[] = {0xFF000000, 0xFF3C3C3C};
    return (TraceStyle){.colour = mono ? greys[index % G_N_ELEMENTS(greys)]
                                       : trace_colours[index % G_N_ELEMENTS(trace_colours)].colour,
                        .dash = (Dash)(index % DASH_COUNT),
                        .marker = (Marker)(index % MARKER_CROSS)};
}

Ink style_of_region(size_t index, bool hatched, bool mono, double em) {
    static const Colour colours[] = {0xFFDDAA00, 0xFF2FA37C, 0xFF3F9FDC, 0xFFCC79A7,
                                     0xFF8C9A2B, 0xFFE07B4F, 0xFF7A86C8};
    Colour colour = colours[index % G_N_ELEMENTS(colours)];
    return (Ink){.fill = style_tint(colour, mono ? 0.36 : 0.28),
                 .stroke = mono ? COLOUR_QUIET : colour,
                 .hatching = mono ? COLOUR_QUIET : colour,
                 .width = em / 16,
                 .hatch = hatched ? (Hatch)(1 + index % (HATCH_STEEP - 1)) : HATCH_NONE};
}

Colour style_tint(Colour colour, double strength) {
    Colour tint = 0xFF000000;
    for (unsigned shift = 0; shift < 24; shift += 8)
        tint |= (Colour)lround(255 - (255 - (colour >> shift & 255)) * strength) << shift;
    return tint;
}

Colour style_overprint(Colour under, Colour over) {
    Colour both = 0xFF000000;
    for (unsigned shift = 0; shift < 24; shift += 8)
        both |= (under >> shift & 255) * (over >> shift & 255) / 255 << shift;
    return both;
}

unsigned style_grey(Colour colour) {
    return (299 * (colour >> 16 & 255) + 587 * (colour >> 8 & 255) + 114 * (colour & 255) + 500) / 1000;
}
