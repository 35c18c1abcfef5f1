/* The user's choices for one figure, understood and checked. */
#pragma once

#include "problem/result.h"
#include "report/figure/options.h"
#include "report/figure/page/encode.h"

typedef enum Format { FORMAT_PNG, FORMAT_PDF, FORMAT_SVG, FORMAT_GIF, FORMAT_DOT } Format;

/* They stand in this order, whatever order they were named in. */
typedef enum Panel {
    PANEL_MAP = 1,
    PANEL_SNAPSHOTS = 2,
    PANEL_TIMELINE = 4,
    PANEL_OBSERVER = 8,
    PANEL_BELIEF = 16
} Panel;

typedef struct Settings {
    Format format;
    double width, em; /* in points */
    int pixels;       /* 0 for a PDF, and for an SVG whose width is a length */
    bool mono;
    unsigned panels;   /* of Panel; 0 leaves them to the model and the result */
    GArray *snapshots; /* of Time; may be empty */
} Settings;

/* Start from `{0}`, and clear the settings even after an error. */
bool settings_read(const char *path, const FigureOptions *options, const Model *model, Settings *settings,
                   Diagnostics *diagnostics);
void settings_clear(Settings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Settings, settings_clear)
