#include "report/figure/chart/pareto.h"

#include "report/figure/page/axis.h"
#include "report/figure/page/legend.h"
#include "report/figure/page/text.h"

enum { MOST_NAMED_FRONTS = 8 };

static const double ASPECT = 0.68;       /* of the frame */
static const double MARGIN_SHARE = 0.08; /* of an axis, beyond the outermost points */
static const double MARKER_SPREAD =
    1.2; /* earlier fronts have larger markers, which show under equal points */

typedef struct FrontChart {
    Page *page;
    Legend *legend;
    Axis axes[2];
    Box frame;
} FrontChart;

/* The results of one task, which stand together. */
typedef struct Front {
    const Result *const *results;
    size_t count;
} Front;

static bool is_point(const Result *result) { return result->front && result->cost_count; }

static const Result *first_point(const GPtrArray *results) {
    for (guint i = 0; i < results->len; i++)
        if (is_point(results->pdata[i])) return results->pdata[i];
    return NULL;
}

bool pareto_has_points(const GPtrArray *results) { return first_point(results); }

static Axis axis_of(const GPtrArray *results, size_t objective) {
    const char *title = first_point(results)->objective_texts[objective];
    double least = INFINITY, most = 0;
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        if (!is_point(result)) continue;
        least = fmin(least, (double)result->costs[objective]);
        most = fmax(most, (double)result->costs[objective]);
        if (!g_str_equal(title, result->objective_texts[objective]))
            title = objective ? "objective 2" : "objective 1";
    }
    const double margin = fmax(0.5, MARGIN_SHARE * (most - least));
    return (Axis){title, least - margin, most + margin, 1};
}

static double along(Axis axis, Cost value) { return ((double)value - axis.first) / (axis.last - axis.first); }

static Point place_of(const FrontChart *chart, const Result *point) {
    const Box frame = chart->frame;
    return (Point){frame.left + along(chart->axes[0], point->costs[0]) * box_width(frame),
                   frame.bottom - along(chart->axes[1], point->costs[1]) * box_height(frame)};
}

/* The edge of what the proved points beat: from the top of the frame, down its steps, to the right side. */
static GArray *staircase(const FrontChart *chart, Front front) {
    GArray *corners = g_array_new(false, false, sizeof(Point));
    double level = chart->frame.top;
    for (size_t i = 0; i < front.count; i++) {
        if (!is_point(front.results[i]) || front.results[i]->has_cost_bounds) continue;
        const Point at = place_of(chart, front.results[i]);
        g_array_append_vals(corners, (Point[]){{at.x, level}, at}, 2);
        level = at.y;
    }
    if (corners->len) g_array_append_vals(corners, &(Point){chart->frame.right, level}, 1);
    return corners;
}

static void draw_steps(const FrontChart *chart, Front front, Ink line, bool is_alone) {
    g_autoptr(GArray) corners = staircase(chart, front);
    if (!corners->len) return;
    for (guint i = 0; i < corners->len; i++)
        cairo_line_to(chart->page->pen, g_array_index(corners, Point, i).x,
                      g_array_index(corners, Point, i).y);
    page_shape(chart->page, LAYER_LINES, line);
    if (!is_alone) return;
    const Ink shade = {.fill = style_tint(line.stroke, 0.1)};
    g_array_append_vals(corners, &(Point){chart->frame.right, chart->frame.top}, 1);
    page_polygon(chart->page, LAYER_BACKGROUND, (const Point *)corners->data, corners->len, shade);
    legend_add(chart->legend, (Key){.kind = KEY_PATCH, .ink = shade}, "dominated");
}

static void draw_points(const FrontChart *chart, Front front, TraceStyle style, double scale) {
    const double em = chart->page->em;
    const Ink hollow = {.fill = COLOUR_PAPER, .stroke = style.colour, .width = em / 9};
    const double radius =
        scale * CLAMP(box_width(chart->frame) / (3.0 * (double)front.count), 0.14 * em, 0.32 * em);
    for (size_t i = 0; i < front.count; i++) {
        const Result *point = front.results[i];
        if (!is_point(point)) continue;
        page_marker(chart->page, style.marker, place_of(chart, point), radius,
                    point->has_cost_bounds ? hollow : (Ink){.fill = style.colour});
        if (point->has_cost_bounds)
            legend_add(chart->legend, (Key){KEY_MARKER, hollow, style.marker, NULL}, "not proved optimal");
    }
}

static void draw_front(const FrontChart *chart, Front front, size_t index, size_t count) {
    const TraceStyle style = style_of_trace(index, chart->page->mono);
    const Ink line = {.stroke = style.colour, .width = chart->page->em / 8, .dash = style.dash};
    const char *name = *front.results[0]->front ? front.results[0]->front : "Pareto front";
    const bool is_cut_short = front.results[front.count - 1]->verdict == VERDICT_UNKNOWN;
    if (index < MOST_NAMED_FRONTS)
        legend_add(chart->legend, (Key){KEY_TRACE, line, style.marker, NULL}, "%s%s", name,
                   is_cut_short ? " (not complete)" : "");
    draw_steps(chart, front, line, count == 1);
    draw_points(chart, front, style, 1 + MARKER_SPREAD * (double)(count - 1 - index) / (double)count);
}

static GArray *list_fronts(const GPtrArray *results) {
    GArray *fronts = g_array_new(false, false, sizeof(Front));
    const Result *const *all = (const Result *const *)results->pdata;
    for (guint first = 0, end; first < results->len; first = end) {
        for (end = first + 1; end < results->len && g_strcmp0(all[end]->front, all[first]->front) == 0;)
            end++;
        if (is_point(all[first])) g_array_append_vals(fronts, &(Front){all + first, end - first}, 1);
    }
    return fronts;
}

/* The title of the left axis is set here, since an axis would cut a long one to its first letter. */
static void draw_axes(const FrontChart *chart) {
    Page *page = chart->page;
    const Box frame = chart->frame;
    const Ink rule = {.stroke = COLOUR_QUIET, .width = page->em / 14};
    page_line(page, LAYER_RULES, (Point){frame.left, frame.top}, (Point){frame.left, frame.bottom}, rule);
    page_line(page, LAYER_RULES, (Point){frame.left, frame.bottom}, (Point){frame.right, frame.bottom}, rule);
    Axis left = chart->axes[1], bottom = chart->axes[0];
    const Text *upright = page_formula(page, left.title, box_height(frame));
    const Text *level = page_formula(page, bottom.title, box_width(frame));
    left.title = bottom.title = "";
    axis_draw_left(page, left, frame);
    page_write_upwards(page, upright, (Point){page->left + upright->height / 2, box_centre(frame).y},
                       COLOUR_TEXT);
    axis_draw_bottom(page, bottom, frame);
    page_write(page, level, (Point){box_centre(frame).x, page->height - 0.55 * page->em}, ALIGN_CENTRE,
               COLOUR_TEXT);
}

void pareto_draw(Page *page, const GPtrArray *results) {
    FrontChart chart = {page, legend_new(), .axes = {axis_of(results, 0), axis_of(results, 1)}};
    const double left = page->left + axis_left_width(page, chart.axes[1]);
    chart.frame = (Box){left, page->height, page->right, page->height + ASPECT * (page->right - left)};
    g_autoptr(GArray) fronts = list_fronts(results);
    for (guint i = 0; i < fronts->len && !page_stopped(page); i++)
        draw_front(&chart, g_array_index(fronts, Front, i), i, fronts->len);
    if (fronts->len > MOST_NAMED_FRONTS)
        legend_note(chart.legend, "and %u more fronts", fronts->len - MOST_NAMED_FRONTS);
    draw_axes(&chart);
    legend_draw(chart.legend, page);
    legend_free(chart.legend);
}
