/* Sizes the chart, stacks its rows, and marks the columns that matter to all of them. */
#include "report/figure/chart/chart.h"

#include "report/figure/chart/beliefs.h"
#include "report/figure/chart/phases.h"
#include "report/figure/chart/rows.h"
#include "report/figure/page/axis.h"
#include "report/figure/page/text.h"

static const double WIDEST_LABELS = 0.36; /* of the figure */

/* Windows are shown to their ends, unless that would squeeze the traces into a corner. */
static Time last_step(const Plot *plot, bool with_phases) {
    const GArray *phases = plot->result->phases;
    Time busy = plot->last;
    Time last = plot->last;
    for (guint i = 0; with_phases && i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        busy = MAX(busy, MAX(phase->done, phase->opens));
        last = MAX(last, phase->closes);
    }
    return CLAMP(last, busy, busy + busy / 2 + 3);
}

/* Wider labels narrow the columns, which may turn a signal's boxes to levels, with other labels. */
static void fit_labels(Chart *chart, const GArray *signals, bool with_phases, bool with_beliefs) {
    Page *page = chart->plot->page;
    double width = with_phases ? page_textf(page, "phase %u", chart->plot->result->phases->len)->width : 0;
    if (with_beliefs) width = fmax(width, beliefs_label_width(chart->plot));
    for (int round = 0; round < 3; round++) {
        chart->left = page->left + fmin(width, WIDEST_LABELS * page->width) + LABEL_GAP_EMS * page->em;
        for (guint i = 0; i < signals->len; i++)
            width = fmax(width, rows_label_width(chart, &g_array_index(signals, Signal, i)));
    }
}

/* Tints a step's column, and puts the key's marker on the axis below it. */
static void mark_column(const Chart *chart, Time step, Box frame, Key key, const char *words) {
    Page *page = chart->plot->page;
    const Box column = chart_box(chart, step, step, frame.top, frame.bottom);
    const Point at = {box_centre(column).x, frame.bottom};
    page_box(page, LAYER_BACKGROUND, column, 0, (Ink){.fill = style_tint(key.ink.fill, 0.12)});
    page_marker(page, key.marker, at, 0.32 * page->em, key.ink);
    legend_add(chart->plot->legend, key, "%s", words);
}

static void mark_ending(const Chart *chart, Box frame) {
    const Plot *plot = chart->plot;
    const Key loop = {KEY_MARKER, {.fill = COLOUR_SHADE}, MARKER_DIAMOND, NULL};
    if (plot->track_count == 0) return;
    const Track *track = plot->leak_count ? plot_track_of(plot, plot->belief) : &plot->tracks[0];
    const Time failing = plot_failing_step(plot, track);
    if (failing != ABSENT) mark_column(chart, failing, frame, KEY_FAILURE, plot_failure_words(plot, track));
    if (track->trace->loop == ABSENT) return;
    const char *words =
        plot_text(plot, "loop: step %d is step %d again", (int)track->last, (int)track->trace->loop);
    mark_column(chart, track->trace->loop, frame, loop, words);
    mark_column(chart, track->last, frame, loop, words);
}

static void draw_cursor(const Chart *chart, Box frame) {
    Page *page = chart->plot->page;
    for (guint i = 0; i + 1 < page->frames->len; i++) {
        const double x = chart->left + (page_enter_frame(page, i) + 0.5) * chart_slot(chart);
        page_line(page, LAYER_LINES, (Point){x, frame.top}, (Point){x, frame.bottom},
                  (Ink){.stroke = COLOUR_TEXT, .width = page->em / 12});
    }
    page->showing = SHOWING_ALWAYS;
}

bool chart_draw(const Plot *plot, const Basemap *basemap, unsigned panels) {
    const bool timeline = panels & PANEL_TIMELINE, observer = panels & PANEL_OBSERVER;
    const bool with_beliefs = panels & PANEL_BELIEF && plot->belief;
    Page *page = plot->page;
    const bool with_phases = timeline && plot->result->phases->len > 0;
    const Signals signals = signals_gather(plot, basemap, timeline, observer);
    const bool has_rows = with_phases || with_beliefs || signals.shown->len > 0;
    if (has_rows) {
        Chart chart = {.plot = plot, .last = last_step(plot, with_phases)};
        fit_labels(&chart, signals.shown, with_phases, with_beliefs);
        Box frame = {chart.left, page->height, page->right, 0};
        if (with_phases) phases_draw(&chart);
        const double rows_top = page->height;
        for (guint i = 0; i < signals.shown->len; i++)
            rows_draw(&chart, &g_array_index(signals.shown, Signal, i));
        if (with_beliefs) beliefs_draw(&chart);
        frame.bottom = page->height + 0.4 * page->em;
        draw_cursor(&chart, frame);
        frame.top = rows_top;
        mark_ending(&chart, frame);
        page_line(page, LAYER_RULES, (Point){frame.left, frame.bottom}, (Point){frame.right, frame.bottom},
                  (Ink){.stroke = COLOUR_QUIET, .width = page->em / 14});
        axis_draw_bottom(page, (Axis){"step", -0.5, (double)chart.last + 0.5, 1}, frame);
    }
    if (signals.left_out > 0) legend_note(plot->legend, "and %zu more values", signals.left_out);
    signals_free(plot, signals);
    return has_rows;
}
