/* The legend: the panels add keys as they draw, and it is set below them, where it covers nothing. */
#pragma once

#include "report/figure/page/page.h"

typedef enum {
    KEY_TRACE, /* a line with its marker */
    KEY_LINE,
    KEY_MARKER,
    KEY_CHEVRON,
    KEY_PATCH,
    KEY_ROWS, /* a patch in bands */
    KEY_COLUMNS,
    KEY_SAMPLE, /* a specimen of a label */
} KeyKind;

typedef struct {
    KeyKind kind;
    Ink ink;
    Marker marker;
    const char *sample; /* static */
} Key;

typedef struct Legend {
    GArray *entries;
    guint drawn; /* so many of them stand under an earlier panel */
} Legend;

Legend *legend_new(void);
void legend_free(Legend *legend);
/* Words that the legend has already are not added again. */
void legend_add(Legend *legend, Key key, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Says what the figure leaves out. */
#define legend_note(legend, ...) legend_add(legend, (Key){.kind = KEY_SAMPLE, .sample = "…"}, __VA_ARGS__)
/* Draws the keys that are new below all that is on the page, traces first. */
void legend_draw(Legend *legend, Page *page);
