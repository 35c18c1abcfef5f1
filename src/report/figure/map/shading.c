#include "report/figure/map/shading.h"

#include "report/figure/replay.h"
#include "report/values.h"

/* Returns the key for the legend. */
static Key shade(Page *page, const MapView *view, const CellSet *cells) {
    const Ink wash = {.fill = style_tint(COLOUR_SHADE, 0.16)};
    Ink ink = {.stroke = style_tint(COLOUR_SHADE, 0.8),
               .width = page->em / 16,
               .hatching = style_tint(COLOUR_SHADE, 0.5),
               .hatch = HATCH_STEEP};
    view_paint(view, cells, page, LAYER_BACKGROUND, wash);
    view_paint(view, cells, page, LAYER_AREAS, ink);
    if (view_is_intricate(cells)) return (Key){.kind = KEY_PATCH, .ink = {.fill = view_stencil_colour(ink)}};
    ink.fill = wash.fill;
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
static Key shade_frames(const Plot *plot, const MapView *view) {
    Page *page = plot->page;
    const double *frames = (const double *)page->frames->data;
    Key key = {0};
    for (guint first = 0, next; first < page->frames->len && !page_stopped(page); first = next) {
        for (next = first + 1; next < page->frames->len && floor(frames[next]) == floor(frames[first]);)
            next++;
        page->showing = (Showing){frames[first], next < page->frames->len ? frames[next] : INFINITY};
        key = shade(page, view, replay_cells(plot->replay, (Time)fmin(frames[first], plot->last)));
    }
    page->showing = SHOWING_ALWAYS;
    return key;
}

void shading_draw(const Plot *plot, const Basemap *basemap, const MapView *view, Time step) {
    const Result *result = plot->result;
    if (plot->belief && (step != ABSENT || plot->page->frames->len > 0)) {
        const Key key = step == ABSENT ? shade_frames(plot, view)
                                       : shade(plot->page, view, replay_cells(plot->replay, step));
        legend_add(plot->legend, key, "%s", belief_words(plot));
        return;
    }
    const Key key = shade(plot->page, view, &basemap->shaded);
    if (result->leak && basemap->shaded.size > 0)
        legend_add(plot->legend, key, "held possible at step %d", (int)result->leak->step - 1);
    else if (plot->leak_count)
        legend_add(plot->legend, key, "%s at step %d", belief_words(plot),
                   (int)plot_failing_step(plot, plot_track_of(plot, plot->belief)));
    else if (result->satisfying)
        legend_add(plot->legend, key, "%s", plot_satisfying_words(plot));
}
