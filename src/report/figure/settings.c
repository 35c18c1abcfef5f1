/* Reads the extension and the options of a figure. */
#include "report/figure/settings.h"

#include "base/limits.h"
#include <string.h>

enum { LEAST_PIXELS = 100, MOST_PIXELS = 7200, LEAST_EMS = 14, MOST_SNAPSHOTS = 24 };

static const double INCH = 72;
static const double COLUMN = 3.5 * 72;
static const double USUAL_TYPE = 7; /* DejaVu is large: this looks like Helvetica at 8 */
static const double PRINT_DPI = 300;
static const double SCREEN_DPI = 200;

static int index_of(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (g_ascii_strcasecmp(name, names[i]) == 0) return (int)i;
    return ABSENT;
}

static bool read_format(const char *path, const Model *model, Settings *settings, Diagnostics *diagnostics) {
    static const char *const extensions[] = {".png", ".pdf", ".svg", ".gif", ".dot"};
    const char *extension = strrchr(path, '.');
    const int format = extension ? index_of(extension, extensions, G_N_ELEMENTS(extensions)) : ABSENT;
    if (format == ABSENT)
        return diag_error(diagnostics, NO_SPAN,
                          "the name of the figure '%s' must end in .png, .pdf, .svg, .gif or .dot", path);
    settings->format = (Format)format;
    if (format == FORMAT_DOT && (model->kind == MODEL_GRID || model->kind == MODEL_SYSTEM))
        return diag_error(diagnostics, NO_SPAN, "'%s': only graphs and networks are written as .dot", path);
    return true;
}

/* A width in pixels is laid out as one column until that would pass print resolution. */
static bool read_pixels(const char *text, double pixels, Settings *settings, Diagnostics *diagnostics) {
    if (pixels < LEAST_PIXELS || pixels > MOST_PIXELS || pixels != floor(pixels))
        return diag_error(diagnostics, NO_SPAN,
                          "--width %s: a figure is a whole number of pixels wide, from %d to %d", text,
                          LEAST_PIXELS, MOST_PIXELS);
    settings->pixels = (int)pixels;
    settings->width = fmax(COLUMN, pixels / PRINT_DPI * INCH);
    return true;
}

static bool read_width(const char *text, Settings *settings, Diagnostics *diagnostics) {
    static const char *const units[] = {"in", "mm", "cm", "pt", "px"};
    const double points[] = {INCH, INCH / 25.4, INCH / 2.54, 1};
    char *rest = NULL;
    const double number = g_ascii_strtod(text, &rest);
    g_autofree char *unit_name = g_strstrip(g_strdup(rest));
    const int unit = index_of(unit_name, units, G_N_ELEMENTS(units));
    if (rest == text || unit == ABSENT || !isfinite(number))
        return diag_error(diagnostics, NO_SPAN,
                          "--width '%s' is not a number with a unit, such as 3.5in, 89mm or 1200px", text);
    if (unit == (int)G_N_ELEMENTS(points)) return read_pixels(text, number, settings, diagnostics);
    settings->width = number * points[unit];
    if (settings->width < INCH || settings->width > MOST_PIXELS / PRINT_DPI * INCH)
        return diag_error(diagnostics, NO_SPAN, "--width %s: a figure is from 1in to %gin wide", text,
                          MOST_PIXELS / PRINT_DPI);
    if (settings->format == FORMAT_PNG || settings->format == FORMAT_GIF)
        settings->pixels =
            (int)lround(settings->width / INCH * (settings->format == FORMAT_GIF ? SCREEN_DPI : PRINT_DPI));
    return true;
}

static bool read_type_size(double size, Settings *settings, Diagnostics *diagnostics) {
    settings->em = size != 0 ? size : fmin(USUAL_TYPE, settings->width / LEAST_EMS);
    if (!(settings->em >= 3 && settings->em <= 72))
        return diag_error(diagnostics, NO_SPAN, "--font-size %g: type is from 3 to 72 points", size);
    if (size * LEAST_EMS > settings->width)
        return diag_error(diagnostics, NO_SPAN, "--font-size %g needs a --width of %.1fin or more", size,
                          ceil(size * LEAST_EMS / INCH * 10) / 10);
    return true;
}

static bool read_panel(const char *name, Settings *settings, Diagnostics *diagnostics) {
    static const char *const names[] = {"map", "graph", "snapshots", "timeline", "observer", "belief"};
    static const Panel panels[] = {PANEL_MAP,      PANEL_MAP,      PANEL_SNAPSHOTS,
                                   PANEL_TIMELINE, PANEL_OBSERVER, PANEL_BELIEF};
    const int index = index_of(name, names, G_N_ELEMENTS(names));
    if (index == ABSENT) return diag_unknown(diagnostics, NO_SPAN, "panel", name, names, G_N_ELEMENTS(names));
    settings->panels |= panels[index];
    return true;
}

static bool read_snapshot(const char *text, Settings *settings, Diagnostics *diagnostics) {
    guint64 step = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 0, LIMIT_BOUND, &step, NULL))
        return diag_error(diagnostics, NO_SPAN, "--snapshots takes steps, such as 0,5,10; '%s' is none",
                          text);
    if (settings->snapshots->len == MOST_SNAPSHOTS)
        return diag_error(diagnostics, NO_SPAN, "a figure has room for %d snapshots at most", MOST_SNAPSHOTS);
    g_array_append_vals(settings->snapshots, &(Time){(Time)step}, 1);
    settings->panels |= PANEL_SNAPSHOTS;
    return true;
}

static bool read_list(const char *list, bool (*read)(const char *, Settings *, Diagnostics *),
                      Settings *settings, Diagnostics *diagnostics) {
    g_auto(GStrv) items = g_strsplit_set(list ? list : "", ", ", -1);
    for (char **item = items; *item; item++)
        if (**item && !read(*item, settings, diagnostics)) return false;
    return true;
}

bool settings_read(const char *path, const FigureOptions *options, const Model *model, Settings *settings,
                   Diagnostics *diagnostics) {
    settings->mono = options->mono;
    settings->snapshots = g_array_new(false, false, sizeof(Time));
    if (!read_format(path, model, settings, diagnostics) ||
        !read_width(options->width ? options->width : "3.5in", settings, diagnostics) ||
        !read_type_size(options->font_size, settings, diagnostics) ||
        !read_list(options->panels, read_panel, settings, diagnostics) ||
        !read_list(options->snapshots, read_snapshot, settings, diagnostics))
        return false;
    if (settings->panels & PANEL_SNAPSHOTS && model->kind != MODEL_GRID)
        return diag_error(diagnostics, NO_SPAN, "only a grid has snapshots");
    if (settings->panels & PANEL_MAP && model->kind == MODEL_SYSTEM)
        return diag_error(diagnostics, NO_SPAN,
                          "a symbolic system has no map or graph; its traces are drawn as a timeline");
    return true;
}

void settings_clear(Settings *settings) { g_clear_pointer(&settings->snapshots, g_array_unref); }
