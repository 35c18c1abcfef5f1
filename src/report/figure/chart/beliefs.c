#include "report/figure/chart/beliefs.h"

#include "report/figure/page/text.h"
#include "report/values.h"

enum { MOST_VIEWS = 4, MOST_BARS = 8, MOST_CHANGES_IN_A_THICK_LINE = 200 };

static const double LEAST_HEIGHT_EMS = 5.5;
static const double DECADE_EMS = 1.3;
static const double TICK_GAP_EMS = 1.15;

/* From 1 at the bottom to `most` at the top. */
typedef struct LogScale {
    uint32_t most;
    double top, bottom;
} LogScale;

static double level_of(LogScale scale, double count) {
    return scale.bottom - (scale.bottom - scale.top) * log(fmax(count, 1)) / log(scale.most);
}

/* Of the beliefs with that view, or of all. It is 2 at least, so that a scale has a length. */
static uint32_t most_possible(const Result *result, const KnowledgeText *view) {
    uint32_t most = 2;
    for (size_t i = 0; i < result->beliefs->len; i++) {
        const BeliefHistory *belief = result_belief(result, i);
        if (view && !views_are_equal(view, &belief->about)) continue;
        for (size_t step = 0; step < result_trace(result, belief->trace)->length; step++)
            most = MAX(most, belief->possible[step]);
    }
    return most;
}

static bool has_bars(const Plot *plot) { return !plot->crowd; }

double beliefs_label_width(const Plot *plot) {
    const Result *result = plot->result;
    double width = page_textf(plot->page, "%u", most_possible(result, NULL))->width;
    for (size_t i = 0; has_bars(plot) && plot->track_count > 1 && i < MIN(result->beliefs->len, MOST_BARS);
         i++)
        width = fmax(
            width,
            page_textf(plot->page, "%s", plot_track_of(plot, result_belief(result, i))->trace->name)->width);
    return width;
}

static void draw_tick(const Chart *chart, LogScale scale, uint64_t count) {
    const double y = level_of(scale, (double)count);
    chart_rule(chart, y);
    chart_label(chart, plot_text(chart->plot, "%" G_GUINT64_FORMAT, count), y, COLOUR_TEXT);
}

/* The greatest count and the powers of ten; also twice and five times those, if there is room. */
static void draw_ticks(const Chart *chart, LogScale scale) {
    static const uint64_t multiples[] = {1, 2, 5};
    const double gap = TICK_GAP_EMS * chart->plot->page->em;
    const size_t kinds = scale.bottom - level_of(scale, 2) >= gap ? G_N_ELEMENTS(multiples) : 1;
    draw_tick(chart, scale, scale.most);
    for (uint64_t power = 1; power < scale.most; power *= 10)
        for (size_t i = 0; i < kinds; i++)
            if (level_of(scale, (double)(multiples[i] * power)) - scale.top >= gap)
                draw_tick(chart, scale, multiples[i] * power);
}

static uint32_t count_at(const BeliefHistory *belief, const Track *track, Time step) {
    return belief->possible[track->own[step]];
}

/* Returns how often the count changes. */
static size_t outline_counts(const Chart *chart, LogScale scale, const BeliefHistory *belief) {
    const Track *track = plot_track_of(chart->plot, belief);
    cairo_t *pen = chart->plot->page->pen;
    /* Columns that are too thin for a stair are joined at their middles. */
    const double slant = chart_slot(chart) < chart->plot->page->em / 3 ? chart_slot(chart) / 2 : 0;
    size_t changes = 0;
    for (Time first = 0, last = 0; first <= track->last; first = ++last, changes++) {
        const uint32_t count = count_at(belief, track, first);
        while (last < track->last && count_at(belief, track, last + 1) == count) last++;
        const Box box = chart_box(chart, first, last, 0, 0);
        cairo_line_to(pen, box.left + slant, level_of(scale, count));
        cairo_line_to(pen, box.right - slant, level_of(scale, count));
    }
    return changes;
}

static void draw_counts(const Chart *chart, LogScale scale, const BeliefHistory *belief) {
    const Plot *plot = chart->plot;
    const bool is_busy = outline_counts(chart, scale, belief) > MOST_CHANGES_IN_A_THICK_LINE;
    page_shape(plot->page, LAYER_LINES,
               track_ink(plot_track_of(plot, belief), plot->page->em / (plot->crowd || is_busy ? 14 : 7)));
}

static void mark_leak(const Chart *chart, LogScale scale, const Track *track) {
    const Plot *plot = chart->plot;
    Page *page = plot->page;
    const Time step = plot_failing_step(plot, track);
    const double y = level_of(scale, count_at(track->leak, track, step));
    const double radius = (plot->crowd ? 0.28 : 0.42) * page->em;
    page->showing = SHOWING_FROM(step);
    page_marker(page, MARKER_CROSS, box_centre(chart_box(chart, step, step, y, y)), radius,
                (Ink){.fill = COLOUR_ALARM, .stroke = COLOUR_PAPER, .width = radius / 10});
    page->showing = SHOWING_ALWAYS;
    legend_add(plot->legend, KEY_FAILURE, "%s", plot_failure_words(plot, track));
}

static void draw_view(const Chart *chart, const KnowledgeText *view) {
    const Plot *plot = chart->plot;
    const Result *result = plot->result;
    Page *page = plot->page;
    g_autoptr(GString) heading = g_string_new("states held possible by ");
    append_view(heading, view);
    chart_heading(chart, g_string_append(heading, " (log scale)")->str);
    LogScale scale = {.most = most_possible(result, view), .top = page->height + 0.7 * page->em};
    scale.bottom = scale.top + fmax(LEAST_HEIGHT_EMS, DECADE_EMS * log10(scale.most)) * page->em;
    draw_ticks(chart, scale);
    g_autofree bool *drawn = g_new0(bool, result->traces->len);
    for (size_t i = 0; i < result->beliefs->len && !page_stopped(page); i++) {
        const BeliefHistory *belief = result_belief(result, i);
        const Track *track = plot_track_of(plot, belief);
        if (!views_are_equal(view, &belief->about)) continue;
        if (!drawn[belief->trace]) draw_counts(chart, scale, belief);
        drawn[belief->trace] = true;
        if (track->leak == belief) mark_leak(chart, scale, track);
    }
    page->height = scale.bottom + 0.65 * page->em;
}

static void draw_bar(const Chart *chart, const BeliefHistory *belief) {
    const Plot *plot = chart->plot;
    Page *page = plot->page;
    const Track *track = plot_track_of(plot, belief);
    g_autoptr(GString) heading = g_string_new(NULL);
    append_knowledge(heading, &belief->about);
    g_string_append(heading, belief->learns == ABSENT ? ": never" : "");
    chart_heading(chart, heading->str);
    const double half = 0.28 * page->em, y = page->height + 1.5 * half;
    for (Time first = 0, end = 0; first <= track->last; first = ++end) {
        while (end <= track->last && belief->knows[track->own[end]]) end++;
        if (end == first) continue;
        const Box box = chart_box(chart, first, end - 1, y - half, y + half);
        const double width = fmax(box_width(box), page->em / 10); /* one step of thousands shows */
        cairo_rectangle(page->pen, box_centre(box).x - width / 2, box.top, width, box_height(box));
    }
    page_shape(page, LAYER_AREAS,
               (Ink){.fill = style_tint(belief->about.is_secret ? COLOUR_ALARM : track->style.colour, 0.75)});
    chart_rule(chart, y);
    if (plot->track_count > 1) chart_label(chart, track->trace->name, y, track->style.colour);
    page->height = y + 1.5 * half;
}

static bool has_view(const GPtrArray *views, const KnowledgeText *about) {
    for (guint i = 0; i < views->len; i++)
        if (views_are_equal(views->pdata[i], about)) return true;
    return false;
}

void beliefs_draw(const Chart *chart) {
    const Plot *plot = chart->plot;
    const size_t count = plot->result->beliefs->len;
    g_autoptr(GPtrArray) views = g_ptr_array_new();
    for (size_t i = 0; i < count && views->len <= MOST_VIEWS; i++) {
        const KnowledgeText *about = &result_belief(plot->result, i)->about;
        if (!has_view(views, about)) g_ptr_array_add(views, (void *)about);
    }
    for (guint i = 0; i < MIN(views->len, MOST_VIEWS); i++) draw_view(chart, views->pdata[i]);
    if (views->len > MOST_VIEWS) legend_note(plot->legend, "and more observers");
    if (plot->track_count > 1) plot_name_tracks(plot);
    if (!has_bars(plot)) return;
    for (size_t i = 0; i < MIN(count, MOST_BARS); i++) draw_bar(chart, result_belief(plot->result, i));
    if (count > MOST_BARS) legend_note(plot->legend, "and %zu more facts", count - MOST_BARS);
}
