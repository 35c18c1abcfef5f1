/* Chooses the panels, and stacks them. */
#include "report/figure/compose.h"

#include "report/figure/chart/chart.h"
#include "report/figure/diagram/diagram.h"
#include "report/figure/map/map.h"
#include "report/figure/map/snapshots.h"
#include "report/figure/page/text.h"
#include "report/figure/replay.h"

static const double PANEL_GAP_EMS = 0.9;

/* Whether a trace has one that the map does not show. */
static bool has_variables(const Plot *plot) {
    for (size_t i = 0; !plot->crowd && i < plot->result->traces->len; i++) {
        const Robot *robot = machine_robot(plot->tracks[i].trace->machine);
        if (robot && robot->variable_count > (robot->heading != NULL)) return true;
    }
    return false;
}

static unsigned panels_for_model(const Plot *plot) {
    const Result *result = plot->result;
    switch (plot->model->kind) {
    case MODEL_GRID: return PANEL_MAP | (has_variables(plot) ? PANEL_TIMELINE : 0);
    case MODEL_GRAPH: return PANEL_MAP | PANEL_TIMELINE;
    case MODEL_NETWORK:
        return (result->diagram || result->satisfying || !result->formula ? PANEL_MAP : 0) | PANEL_TIMELINE;
    default: return PANEL_TIMELINE;
    }
}

static unsigned default_panels(const Plot *plot) {
    return panels_for_model(plot) | (plot->belief ? PANEL_BELIEF : 0);
}

static void draw_heading(const Plot *plot) {
    Page *page = plot->page;
    const char *titles[] = {plot->model->name,
                            plot->track_count > 0 && !plot->result->satisfying ? plot->result->name : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++) {
        if (!titles[i]) continue;
        page_caption(page, titles[i], COLOUR_TEXT);
        page->height += 0.45 * page->em;
    }
    if (page->frames->len < 2) return;
    const Point at = {page->width / 2, page->height + 0.55 * page->em};
    const double left = at.x - page_textf(page, "step %d", (int)plot->last)->width / 2;
    for (guint frame = 0; frame < page->frames->len; frame++) {
        const int step = (int)fmin(page_enter_frame(page, frame), (double)plot->last);
        page_write(page, page_textf(page, "step %d", step), (Point){left, at.y}, ALIGN_LEFT, COLOUR_TEXT);
    }
    page->showing = SHOWING_ALWAYS;
    page->height += 1.5 * page->em;
}

/* What a reader could not tell from the traces: that there is none, or that they are not the last word. */
static const char *remark(const Plot *plot, unsigned panels, bool drawn) {
    const Result *result = plot->result;
    const Role role = result->traces->len > 0 ? result_trace(result, 0)->role : ROLE_WITNESS;
    if (!drawn && panels & PANEL_BELIEF && plot->track_count > 0)
        return "There is no belief to show: no knows speaks of these traces.";
    if (!drawn && !result->formula && !result->name) return "There is no trace to show.";
    if (!drawn)
        return plot_text(plot, "%s: %s, with no trace to show.",
                         result->name ? result->name : result->formula, verdict_name(result->verdict));
    if (result->verdict == VERDICT_VIOLATED && role != ROLE_COUNTEREXAMPLE) return "The formula is violated.";
    if (result->verdict == VERDICT_UNKNOWN && result->formula) return "The verdict is unknown.";
    return result->vacuous ? "The formula holds vacuously." : NULL;
}

/* Ends a panel, if there is one, with its legend and the gap to the next. */
static void end_panel(const Plot *plot, double *top) {
    if (plot->page->height == *top) return;
    legend_draw(plot->legend, plot->page);
    plot->page->height += PANEL_GAP_EMS * plot->page->em;
    *top = plot->page->height;
}

static bool draw_panels(const Plot *plot, const Settings *settings, Diagnostics *diagnostics) {
    const unsigned panels = settings->panels ? settings->panels : default_panels(plot);
    const bool is_grid = plot->model->kind == MODEL_GRID;
    Page *page = plot->page;
    Basemap basemap = is_grid ? basemap_gather(plot) : (Basemap){0};
    const double start = page->height;
    double top = start;
    if (panels & PANEL_MAP && is_grid) map_draw(plot, &basemap);
    if (panels & PANEL_MAP && !is_grid && !diagram_draw(plot, diagnostics)) return false;
    end_panel(plot, &top);
    if (panels & PANEL_SNAPSHOTS && plot->track_count > 0)
        snapshots_draw(plot, &basemap, settings->snapshots);
    end_panel(plot, &top);
    if (panels & (PANEL_TIMELINE | PANEL_OBSERVER | PANEL_BELIEF))
        chart_draw(plot, is_grid ? &basemap : NULL, panels);
    end_panel(plot, &top);

    const char *words = remark(plot, panels, top > start);
    if (top > start) page->height -= (PANEL_GAP_EMS - (words ? 0.25 : 0)) * page->em;
    if (words) page_caption(page, words, COLOUR_QUIET);
    return true;
}

Page *figure_compose(const Settings *settings, const Model *model, const Result *result, Budget *budget,
                     Diagnostics *diagnostics) {
    g_autoptr(Page) page = page_new(settings->width, settings->em, settings->mono);
    page->budget = budget;
    g_autoptr(Plot) plot = plot_new(model, result, page, budget);
    if (settings->format == FORMAT_GIF) page_animate(page, (size_t)plot->last);
    if (plot->belief && !(plot->replay = replay_new(plot, diagnostics))) return NULL;
    draw_heading(plot);
    if (!draw_panels(plot, settings, diagnostics)) return NULL;
    page->height += page->left;
    page->budget = NULL; /* the page may outlive it */
    return g_steal_pointer(&page);
}
