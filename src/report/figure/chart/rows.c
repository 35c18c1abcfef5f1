#include "report/figure/chart/rows.h"

#include "report/figure/page/text.h"
#include <string.h>

enum { MOST_LEVELS = 16, MOST_NUMBERS_AS_LEVELS = 6, MOST_SEGMENTS_IN_A_THICK_LINE = 100 };

static const double ROW_EMS = 1.4;
static const double CROWD_EMS = 16; /* all the rows of a crowd together */
static const double CURVE_EMS = 4.5;

#define FOR_SEGMENTS(segment, segments)                                                                      \
    for (const Segment *segment = (const Segment *)(segments)->data;                                         \
         segment < (const Segment *)(segments)->data + (segments)->len; segment++)

static bool fits(const Chart *chart, const Segment *segment) {
    Page *page = chart->plot->page;
    const double room = box_width(chart_box(chart, segment->first, segment->last, 0, 0)) - 0.3 * page->em;
    return room > 0.4 * page->em && page_text(page, segment->text, INFINITY)->width <= room;
}

static bool all_fit(const Chart *chart, const Signal *signal) {
    for (size_t i = 0; i < chart->plot->track_count; i++) FOR_SEGMENTS(segment, signal->segments[i])
    if (segment->text && !fits(chart, segment)) return false;
    return true;
}

static int greatest_first(const void *left, const void *right) {
    const double a = signal_number(*(const char *const *)left);
    const double b = signal_number(*(const char *const *)right);
    return (a < b) - (a > b);
}

/* The signal's values from the top level down; NULL if it is drawn as boxes. */
static GPtrArray *levels_of(const Chart *chart, const Signal *signal) {
    if (signal->sort == SORT_BOOL || (!chart->plot->crowd && all_fit(chart, signal))) return NULL;
    g_autoptr(GPtrArray) levels = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < chart->plot->track_count; i++) FOR_SEGMENTS(segment, signal->segments[i])
    if (segment->text && g_hash_table_add(seen, (char *)segment->text))
        g_ptr_array_add(levels, (char *)segment->text);
    if (signal_is_numeric(signal)) g_ptr_array_sort(levels, greatest_first);
    return levels->len > 0 && (signal_is_numeric(signal) || levels->len <= MOST_LEVELS)
               ? g_steal_pointer(&levels)
               : NULL;
}

static bool is_curve(const Signal *signal, const GPtrArray *levels) {
    return signal_is_numeric(signal) && levels->len > MOST_NUMBERS_AS_LEVELS;
}

static bool is_labelled(const Signal *signal, const GPtrArray *levels, guint level) {
    return !is_curve(signal, levels) || level == 0 || level + 1 == levels->len;
}

static double row_height(const Plot *plot) {
    return fmin(ROW_EMS, plot->crowd ? CROWD_EMS / (double)plot->track_count : ROW_EMS) * plot->page->em;
}

/* The label of a track's row of boxes, or NULL if the rows are too thin for each to have one. */
static const char *row_label(const Plot *plot, const Signal *signal, size_t track) {
    const size_t stride = (size_t)ceil(1.15 * plot->page->em / row_height(plot));
    if (plot->track_count == 1) return signal->name;
    return track % stride == stride / 2 && track + stride / 2 < plot->track_count
               ? plot->tracks[track].trace->name
               : NULL;
}

double rows_label_width(const Chart *chart, const Signal *signal) {
    Page *page = chart->plot->page;
    g_autoptr(GPtrArray) levels = levels_of(chart, signal);
    double width = 0;
    for (guint i = 0; i < (levels ? levels->len : chart->plot->track_count); i++) {
        const char *words = !levels                          ? row_label(chart->plot, signal, i)
                            : is_labelled(signal, levels, i) ? levels->pdata[i]
                                                             : NULL;
        if (words) width = fmax(width, page_text(page, words, INFINITY)->width);
    }
    return width;
}

/* Cut short if need be; not at all where only an ellipsis would be left. */
static void write_value(const Chart *chart, const Segment *segment, Box box) {
    Page *page = chart->plot->page;
    if (box_height(box) < page->em || (box_width(box) < 2.5 * page->em && !fits(chart, segment))) return;
    page_write(page, page_text(page, segment->text, box_width(box) - 0.25 * page->em), box_centre(box),
               ALIGN_CENTRE, COLOUR_TEXT);
}

static void draw_boxes(const Chart *chart, const Signal *signal, size_t index) {
    const Plot *plot = chart->plot;
    Page *page = plot->page;
    const bool bars = signal->sort == SORT_BOOL;
    const Colour colour = plot->tracks[index].style.colour;
    const Colour label_colour = plot->track_count > 1 ? colour : COLOUR_TEXT;
    const char *label = row_label(plot, signal, index);
    const double y = page->height + row_height(plot) / 2;
    const double half = row_height(plot) * (bars && !plot->crowd ? 0.2 : 0.43);
    const double gap = bars ? 0 : fmin(page->em / 8, chart_slot(chart) / 4);
    FOR_SEGMENTS(segment, signal->segments[index]) {
        if (!segment->text) continue;
        const Box box = chart_box(chart, segment->first, segment->last, y - half, y + half);
        const double width = fmax(box_width(box) - gap, page->em / 10); /* one step of thousands shows */
        cairo_rectangle(page->pen, box_centre(box).x - width / 2, box.top, width, box_height(box));
        if (!bars) write_value(chart, segment, box);
    }
    page_shape(page, LAYER_AREAS, (Ink){.fill = style_tint(colour, bars ? 0.75 : 0.17)});
    if (!plot->crowd) chart_rule(chart, y);
    if (label) chart_label(chart, label, y, label_colour);
    page->height += row_height(plot);

    const Ink key = {.stroke = style_tint(plot->track_count > 1 ? COLOUR_TEXT : colour, 0.75),
                     .width = 2 * half};
    if (bars && !plot->model->grid) legend_add(plot->legend, (Key){.kind = KEY_LINE, .ink = key}, "true");
}

/* From 0 at the top level to 1 at the lowest. */
static double depth_of(const Signal *signal, GPtrArray *levels, const char *text) {
    if (is_curve(signal, levels)) {
        const double top = signal_number(levels->pdata[0]);
        const double range = top - signal_number(levels->pdata[levels->len - 1]);
        return range > 0 ? (top - signal_number(text)) / range : 0.5;
    }
    guint level = 0;
    g_ptr_array_find_with_equal_func(levels, text, g_str_equal, &level);
    return levels->len > 1 ? (double)level / (levels->len - 1) : 0;
}

static void draw_levels(const Chart *chart, const Signal *signal, GPtrArray *levels) {
    const Plot *plot = chart->plot;
    Page *page = plot->page;
    const double em = page->em;
    const double top = page->height + 0.6 * em;
    const double height = (is_curve(signal, levels) ? CURVE_EMS : 1.2 * (levels->len - 1)) * em;
    const double spacing = fmin(0.28, 0.8 / (double)plot->track_count) * em; /* the lines run side by side */
    for (guint i = 0; i < levels->len; i++) {
        if (!is_labelled(signal, levels, i)) continue;
        const double y = top + height * (levels->len > 1 ? (double)i / (levels->len - 1) : 0);
        chart_rule(chart, y);
        chart_label(chart, levels->pdata[i], y, COLOUR_TEXT);
    }
    for (size_t i = 0; i < plot->track_count; i++) {
        const double shift = ((double)i - (double)(plot->track_count - 1) / 2) * spacing;
        const double slant = fmin(chart_slot(chart) / 6, 0.3 * em);
        FOR_SEGMENTS(segment, signal->segments[i]) {
            const Box box = chart_box(chart, segment->first, segment->last, 0, 0);
            if (!segment->text) {
                cairo_new_sub_path(page->pen);
                continue;
            }
            const double y = top + height * depth_of(signal, levels, segment->text) + shift;
            cairo_line_to(page->pen, box.left + slant, y);
            cairo_line_to(page->pen, box.right - slant, y);
        }
        page_shape(page, LAYER_LINES,
                   track_ink(&plot->tracks[i],
                             plot->crowd || signal->segments[i]->len > MOST_SEGMENTS_IN_A_THICK_LINE
                                 ? em / 20
                                 : em / 7));
    }
    page->height = top + height + 0.65 * em;
    plot_name_tracks(plot);
}

/* Shades the steps at which a track differs from the first, if they have one role. */
static void shade_differences(const Chart *chart, const Signal *signal, double top) {
    const Plot *plot = chart->plot;
    Page *page = plot->page;
    const Ink ink = {
        .fill = style_tint(COLOUR_NOTICE, 0.3), .hatching = COLOUR_NOTICE, .hatch = HATCH_RISING};
    g_autofree bool *differs = g_new0(bool, (size_t)plot->last + 2);
    for (size_t i = 1; i < plot->track_count && plot->tracks[i].trace->role == plot->tracks[0].trace->role;
         i++) {
        const Segment *own = (const Segment *)signal->segments[0]->data;
        const Segment *other = (const Segment *)signal->segments[i]->data;
        for (Time step = 0; step <= MIN(plot->tracks[0].last, plot->tracks[i].last); step++) {
            own += step > own->last;
            other += step > other->last;
            differs[step] |= g_strcmp0(own->text, other->text) != 0;
        }
    }
    bool any = false;
    for (Time first = 0, end = 0; first <= plot->last; first = ++end) {
        while (differs[end]) end++;
        if (end == first) continue;
        const Box box = chart_box(chart, first, end - 1, top, page->height);
        cairo_rectangle(page->pen, box.left, box.top, box_width(box), box_height(box));
        any = true;
    }
    if (!any) return;
    page_shape(page, LAYER_BACKGROUND, ink);
    legend_add(plot->legend, (Key){.kind = KEY_PATCH, .ink = ink}, "seen to differ");
}

void rows_draw(const Chart *chart, const Signal *signal) {
    const Plot *plot = chart->plot;
    Page *page = plot->page;
    g_autoptr(GPtrArray) levels = levels_of(chart, signal);
    if (levels || plot->track_count > 1)
        chart_heading(chart, signal->observed ? plot_text(plot, "observed: %s", signal->name) : signal->name);
    const double top = page->height;
    if (levels) draw_levels(chart, signal, levels);
    for (size_t i = 0; !levels && i < plot->track_count; i++) draw_boxes(chart, signal, i);
    if (signal->observed && !plot->crowd) shade_differences(chart, signal, top);
}
