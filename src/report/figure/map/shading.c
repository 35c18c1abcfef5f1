#include "report/figure/map/shading.h"

#include "report/figure/replay.h"
#include "report/values.h"

enum { MOST_REGIONS_DARKENED = 64, MOST_RUNS_OF_SPECKS_OUTLINED = 200 };

/* Nothing is transparent, so the shaded part of each region is painted again, darker. */
static void darken(const Plot *plot, const Area *region, const MapView *view, const CellSet *cells) {
    g_autoptr(Arena) arena = arena_new();
    const CellSet clear = cell_set_minus(arena, &region->cells, cells);
    const CellSet shaded = cell_set_minus(arena, &region->cells, &clear);
    Ink ink = basemap_area_ink(plot, region);
    if (!ink.fill) return;
    ink.fill = style_overprint(ink.fill, style_tint(COLOUR_SHADE, 0.3));
    if (clear.size > 0) ink.stroke = 0;
    view_paint(view, &shaded, plot->page, LAYER_AREAS, ink);
}

/* Without colour, it is told from the regions by a heavy outline or, where cells are small, by its depth. An
 * outline around many cells that are mere specks would blot them out. */
static Ink shading_ink(const Page *page, const MapView *view, const CellSet *cells) {
    const bool would_blot = view->cell < page->em / 12 && cells->run_count > MOST_RUNS_OF_SPECKS_OUTLINED;
    const Colour outline = page->mono ? COLOUR_TEXT : style_tint(COLOUR_SHADE, 0.8);
    if (would_blot || view_is_intricate(cells)) return (Ink){.fill = style_tint(COLOUR_SHADE, 0.35)};
    return (Ink){.fill = style_tint(COLOUR_SHADE, page->mono && view_is_fine(view, page) ? 0.4 : 0.16),
                 .stroke = outline,
                 .width = CLAMP(view->cell / 8, page->em / 28, page->em / (page->mono ? 7 : 14)),
                 .hatching = style_tint(COLOUR_SHADE, page->mono ? 1 : 0.5),
                 .hatch = HATCH_STEEP};
}

/* The fill goes under the regions, and the lines over them. Returns the key for the legend. */
static Key shade(const Plot *plot, const Basemap *basemap, const MapView *view, const CellSet *cells) {
    Page *page = plot->page;
    const Ink ink = shading_ink(page, view, cells);
    Ink lines = ink;
    lines.fill = 0;
    g_autoptr(GPtrArray) regions = basemap_regions(basemap);
    const bool darkens = regions->len <= MOST_REGIONS_DARKENED;
    view_paint(view, cells, page, darkens || ink.hatch ? LAYER_BACKGROUND : LAYER_AREAS,
               (Ink){.fill = ink.fill});
    for (guint i = 0; darkens && cells->size > 0 && i < regions->len; i++)
        darken(plot, regions->pdata[i], view, cells);
    if (ink.hatch) view_paint(view, cells, page, LAYER_AREAS, lines);
    return (Key){.kind = KEY_PATCH, .ink = ink};
}

/* Whose belief it is, and about which trace if there are several. */
static const char *belief_words(const Plot *plot) {
    g_autoptr(GString) words = g_string_new("held possible by ");
    append_view(words, &plot->belief->about);
    if (plot->track_count > 1)
        g_string_append_printf(words, " for %s", plot_track_of(plot, plot->belief)->trace->name);
    return plot_text(plot, "%s", words->str);
}

/* A step may have several frames, and a frame may pass over steps. */
static Key shade_frames(const Plot *plot, const Basemap *basemap, const MapView *view) {
    Page *page = plot->page;
    const double *frames = (const double *)page->frames->data;
    Key key = {0};
    for (guint first = 0, next; first < page->frames->len && !page_stopped(page); first = next) {
        for (next = first + 1; next < page->frames->len && floor(frames[next]) == floor(frames[first]);)
            next++;
        page->showing = (Showing){frames[first], next < page->frames->len ? frames[next] : INFINITY};
        key = shade(plot, basemap, view, replay_cells(plot->replay, (Time)fmin(frames[first], plot->last)));
    }
    page->showing = SHOWING_ALWAYS;
    return key;
}

void shading_draw(const Plot *plot, const Basemap *basemap, const MapView *view, Time step) {
    const Result *result = plot->result;
    if (plot->belief && (step != ABSENT || plot->page->frames->len > 0)) {
        const Key key = step == ABSENT ? shade_frames(plot, basemap, view)
                                       : shade(plot, basemap, view, replay_cells(plot->replay, step));
        legend_add(plot->legend, key, "%s", belief_words(plot));
        return;
    }
    const Key key = shade(plot, basemap, view, &basemap->shaded);
    if (result->leak && basemap->shaded.size > 0)
        legend_add(plot->legend, key, "held possible at step %d", (int)result->leak->step - 1);
    else if (plot->leak_count)
        legend_add(plot->legend, key, "%s at step %d", belief_words(plot),
                   (int)plot_failing_step(plot, plot_track_of(plot, plot->belief)));
    else if (result->satisfying)
        legend_add(plot->legend, key, "%s", plot_satisfying_words(plot));
}
