#include "report/figure/map/routes.h"

#include "report/figure/map/areas.h"
#include "report/figure/map/headings.h"

enum { MOST_ARROWHEADS = 60 }; /* on one route */

static double crowding(const Plot *plot) {
    const size_t count = MAX(plot->track_count, plot->model->vocabulary.agent_count);
    return plot->crowd ? CLAMP(sqrt(22.0 / (double)count), 0.3, 0.8) : 1;
}

Routes routes_lay_out(const Plot *plot, const MapView *view, Time first, Time last) {
    const double em = plot->page->em;
    const double scale = crowding(plot);
    g_autoptr(GPtrArray) spots = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (const Track *track = plot->tracks; track < plot->tracks + plot->track_count; track++) {
        Route *route = g_array_new(false, false, sizeof(Spot));
        for (Time step = MIN(first, track->last); step <= MIN(last, track->last); step++) {
            const Spot spot = view_spot(view, (Cell)track_value(track, VAR_POS, step));
            g_array_append_val(route, spot);
        }
        g_ptr_array_add(spots, route);
    }
    Routes routes = {.width = CLAMP(view->cell / 14, em / 8, em / 4.6) * scale,
                     .radius = CLAMP(view->cell * (plot->crowd ? 0.11 + 0.24 * scale : 0.115),
                                     0.28 * em * fmax(scale, 0.45), 0.42 * em)};
    const LaneSizes sizes = {.corner = {view->frame.left, view->frame.top},
                             .cell = view->cell,
                             .gap = plot->crowd ? 2 * routes.width : 2.4 * routes.radius,
                             .marker = 2.35 * routes.radius};
    routes.trails = lanes_lay_out(spots, sizes);
    return routes;
}

/* Where cells are too small for lanes, earlier lines are wider, and show from under the later ones. */
static double width_of(const Plot *plot, const Routes *routes, const MapView *view, size_t index) {
    if (plot->crowd || plot->track_count == 1 || view->cell > 2.5 * routes->width) return routes->width;
    return routes->width * (1.9 - (double)index / (double)(plot->track_count - 1));
}

static void draw_arrowhead(const Plot *plot, const Track *track, const Trail *trail, double step,
                           double length, const MapView *view, Occupancy *occupancy) {
    const double reach = fmax(0.1, length / 2 / view->cell); /* in steps; it evens out a fine zigzag */
    const Point before = trail_at(trail, step - reach);
    const Point after = trail_at(trail, step + reach);
    const Point direction = point_towards(before, after);
    const Point at = trail_at(trail, step);
    plot->page->showing = SHOWING_FROM(step + reach);
    page_arrowhead(plot->page, point_moved(at, direction, length / 2), direction, length,
                   track->style.colour);
    occupancy_claim(occupancy, box_around(at, 0.9 * length, 0.9 * length), USE_INK);
}

static Value stride_at(const Track *track, Time step) {
    return step < 0 ? 0 : track_value(track, VAR_POS, step + 1) - track_value(track, VAR_POS, step);
}

/* The move at `index`, or one near it that is further from any turn or wait. */
static Time straight_move_near(const Track *track, const GArray *moves, guint index) {
    static const int offsets[] = {0, 1, -1};
    for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++) {
        const Time step = g_array_index(moves, Time, CLAMP((int)index + offsets[i], 0, (int)moves->len - 1));
        const Value stride = stride_at(track, step);
        if (stride_at(track, step - 1) == stride && stride_at(track, step + 1) == stride) return step;
    }
    return g_array_index(moves, Time, index);
}

/* Arrowheads are spread evenly over the moves, each between two cells, where no marker is. */
static void draw_direction(const Plot *plot, const Routes *routes, size_t index, const MapView *view,
                           Occupancy *occupancy) {
    const Track *track = &plot->tracks[index];
    const double em = plot->page->em;
    const double length = fmax(4.1 * width_of(plot, routes, view, index), (plot->crowd ? 0.45 : 0.62) * em);
    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(Time));
    for (Time step = 0; step < track->last; step++)
        if (stride_at(track, step) != 0) g_array_append_val(moves, step);
    const double distance = moves->len * view->cell;
    if (distance < length + 2 * routes->radius || crowding(plot) < 0.5) return;
    const double count =
        plot->crowd ? 1 : fmin(ceil(distance / fmax(9 * em, 3 * view->cell)), MOST_ARROWHEADS);
    const double stagger = view->cell < 2 * length && index % 2 ? 0.7 : 0.45;
    for (int i = 0; i < (int)count; i++) {
        const Time step = straight_move_near(track, moves, (guint)((i + stagger) / count * moves->len));
        draw_arrowhead(plot, track, routes->trails->pdata[index], (double)step + 0.5, length, view,
                       occupancy);
    }
}

static void draw_start(const Plot *plot, TraceStyle style, Point at, const Routes *routes,
                       Occupancy *occupancy) {
    const Ink ink = {.fill = COLOUR_PAPER, .stroke = style.colour, .width = routes->radius / 2.9};
    const Ink plain = {.fill = COLOUR_PAPER, .stroke = COLOUR_TEXT, .width = plot->page->em / 10};
    page_marker(plot->page, style.marker, at, routes->radius * 0.9, ink);
    occupancy_claim(occupancy, box_around(at, 2.4 * routes->radius, 2.4 * routes->radius), USE_INK);
    if (plot->track_count > 0 || plot->crowd)
        legend_add(plot->legend, (Key){.kind = KEY_MARKER, .ink = plain}, "start");
}

void routes_draw_robot(const Plot *plot, const Track *track, Time step, Point at, double radius) {
    heading_draw(plot, track, step, (HeadingAnchor){at, radius, track->style.colour, NULL});
    page_marker(plot->page, track->style.marker, at, radius * 1.06,
                (Ink){.fill = track->style.colour, .stroke = COLOUR_PAPER, .width = radius / 8});
}

static void draw_end(const Plot *plot, const Routes *routes, size_t index, Occupancy *occupancy) {
    const Track *track = &plot->tracks[index];
    const Trail *trail = routes->trails->pdata[index];
    const Point at = trail_at(trail, STEP_STILL);
    Page *page = plot->page;
    for (guint frame = 0; frame + 1 < page->frames->len; frame++) {
        const double step = page_enter_frame(page, frame);
        routes_draw_robot(plot, track, (Time)fmin(round(step), track->last), trail_at(trail, step),
                          1.25 * routes->radius);
    }
    page->showing = SHOWING_FROM(STEP_STILL);
    if (plot_failing_step(plot, track) == track->last || track_value(track, VAR_CRASHED, track->last) ||
        track->trace->loop != ABSENT)
        return; /* an annotation marks these */
    routes_draw_robot(plot, track, track->last, at, routes->radius * (trail->len == 1 ? 0.5 : 1));
    const Robot *robot = machine_robot(track->trace->machine);
    const double room = (robot && robot->heading ? 5.4 : 2.4) * routes->radius;
    occupancy_claim(occupancy, box_around(at, room, room), USE_INK);
    legend_add(plot->legend, (Key){.kind = KEY_MARKER, .ink = {.fill = COLOUR_TEXT}}, "end");
}

/* Lists the first few initial cells of a machine that roams. Returns their number. */
static size_t list_starts(const Machine *machine, Cell cells[MOST_STARTS_MARKED]) {
    const CellSet *initial = machine_region(machine, VAR_INITIAL);
    size_t count = 0;
    for (const CellRun *run = initial->runs; run < initial->runs + initial->run_count; run++)
        for (uint32_t k = 0; k < run->length && count < MOST_STARTS_MARKED; k++)
            cells[count++] = run->first + k;
    return count;
}

/* Before there is a result, the agents stand at their initial cells. */
static void draw_agents(const Plot *plot, const Routes *routes, const MapView *view, Occupancy *occupancy) {
    const Vocabulary *vocabulary = &plot->model->vocabulary;
    for (int agent = 0; agent < (int)vocabulary->agent_count; agent++) {
        const Range range = {agent, VARIANT_PLAIN};
        const Machine *machine = model_machine(plot->model, range, plot->budget);
        const TraceStyle style = plot_agent_style(plot, agent);
        if (!machine_roams(machine)) continue; /* it has a track */
        Cell cells[MOST_STARTS_MARKED];
        for (size_t i = 0, count = list_starts(machine, cells); i < count; i++) {
            const Point at = box_centre(view_box(view, cells[i]));
            draw_start(plot, style, at, routes, occupancy);
            headings_draw_initial(plot, machine,
                                  (HeadingAnchor){at, routes->radius, style.colour, occupancy});
        }
        const Ink ink = {.fill = COLOUR_PAPER, .stroke = style.colour, .width = plot->page->em / 10};
        if (!plot->crowd)
            legend_add(plot->legend, (Key){KEY_MARKER, ink, style.marker, NULL}, "start of %s",
                       vocabulary->agents[agent]);
    }
}

static bool is_started_from(const Plot *plot, Cell cell) {
    for (size_t i = 0; i < plot->track_count; i++)
        if (track_value(&plot->tracks[i], VAR_POS, 0) == cell) return true;
    return false;
}

/* The model's initial cells from which no track starts. */
static void draw_other_starts(const Plot *plot, const Routes *routes, const MapView *view,
                              Occupancy *occupancy) {
    if (plot->result->traces->len > 0 && result_trace(plot->result, 0)->range.agent != NO_AGENT) return;
    if (!plot_has_runs(plot, WHOLE_MODEL)) return;
    const Machine *machine = model_machine(plot->model, WHOLE_MODEL, plot->budget);
    const bool other = plot->result->traces->len > 0;
    const Ink ink = {.fill = COLOUR_PAPER,
                     .stroke = other ? style_tint(COLOUR_QUIET, 0.6) : COLOUR_TEXT,
                     .width = routes->radius / (other ? 5 : 2.9)};
    if (machine_region(machine, VAR_INITIAL)->size > MOST_STARTS_MARKED) return;
    Cell cells[MOST_STARTS_MARKED];
    for (size_t i = 0, count = list_starts(machine, cells); i < count; i++) {
        const Point at = box_centre(view_box(view, cells[i]));
        if (is_started_from(plot, cells[i])) continue;
        page_outline_marker(plot->page, MARKER_CIRCLE, at, 0.9 * routes->radius);
        page_shape(plot->page, LAYER_RULES, ink);
        occupancy_claim(occupancy, box_around(at, 2.2 * routes->radius, 2.2 * routes->radius), USE_INK);
        legend_add(plot->legend, (Key){.kind = KEY_MARKER, .ink = ink}, other ? "other start" : "start");
        if (!other)
            headings_draw_initial(plot, machine, (HeadingAnchor){at, routes->radius, COLOUR_TEXT, occupancy});
    }
}

void routes_draw(const Plot *plot, const Routes *routes, const MapView *view, Occupancy *occupancy) {
    Page *page = plot->page;
    plot_name_tracks(plot);
    if (plot->crowd && plot->track_count > 0)
        legend_add(plot->legend, (Key){.kind = KEY_LINE, .ink = track_ink(plot->tracks, page->em / 10)},
                   "%zu routes", plot->track_count);
    for (size_t i = 0; i < plot->track_count; i++) {
        const double width = width_of(plot, routes, view, i);
        Ink ink = track_ink(&plot->tracks[i], width);
        ink.stroke = style_tint(ink.stroke, fmin(0.2 + 1.2 * crowding(plot), 1));
        page->showing = SHOWING_ALWAYS;
        page_trail(page, routes->trails->pdata[i], ink);
        occupancy_claim_trail(occupancy, routes->trails->pdata[i], width, plot->crowd ? USE_BUSY : USE_INK);
        const Point start = trail_at(routes->trails->pdata[i], -1);
        draw_start(plot, plot->tracks[i].style, start, routes, occupancy);
        heading_draw(plot, &plot->tracks[i], 0,
                     (HeadingAnchor){start, routes->radius, plot->tracks[i].style.colour, occupancy});
        draw_direction(plot, routes, i, view, occupancy);
    }
    for (size_t i = 0; i < plot->track_count; i++) draw_end(plot, routes, i, occupancy);
    page->showing = SHOWING_ALWAYS;
    if (plot->result->traces->len == 0) draw_agents(plot, routes, view, occupancy);
    draw_other_starts(plot, routes, view, occupancy);
}
