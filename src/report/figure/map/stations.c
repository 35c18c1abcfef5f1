/* A station is a place on a route where something happens. It gets a mark, and a label if there is room;
 * the weightier ones choose their room first. */
#include "report/figure/map/map.h"

#include <string.h>

enum { FEW_STATIONS = 6, MOST_STATIONS_LABELLED = 60, MOST_STATIONS_MARKED = 400 };

typedef enum StationKind { STATION_FAILURE, STATION_LOOP, STATION_PHASE, STATION_WAIT } StationKind;

typedef struct Station {
    StationKind kind;
    const Track *track;
    Time step;
    Box mark;
    Value cell;
    const char *words; /* or NULL */
} Station;

typedef struct Survey {
    const Plot *plot;
    const Routes *routes;
    const MapView *view;
    Space *space;
    GArray *stations;
} Survey;

/* Words that are there already, for another trace in the same cell, are not said again. */
static bool is_said(const GArray *stations, const Station *station) {
    for (guint i = 0; i < MIN(stations->len, MOST_STATIONS_LABELLED); i++) {
        Station *other = &g_array_index(stations, Station, i);
        if (other->cell == station->cell && other->step == station->step &&
            g_strcmp0(other->words, station->words) == 0) {
            other->track = NULL;
            return true;
        }
    }
    return false;
}

static void add_station(const Survey *survey, StationKind kind, const Track *track, Time step,
                        const char *words) {
    const Plot *plot = survey->plot;
    const Trail *trail = survey->routes->trails->pdata[track - plot->tracks];
    const Point at = trail_at(trail, (double)step);
    const Colour colour = track->style.colour;
    const double radius = survey->routes->radius * (kind == STATION_FAILURE ? 1.45
                                                    : kind == STATION_LOOP  ? 1.3
                                                                            : 0.68);
    const Station station = {
        kind, track, step, box_around(at, 2 * radius, 2 * radius), track_value(track, VAR_POS, step), words};
    const bool at_end = fmin(point_distance(at, trail_at(trail, -1)),
                             point_distance(at, trail_at(trail, STEP_STILL))) < radius;
    plot->page->showing = SHOWING_FROM(step);
    if (kind == STATION_FAILURE)
        page_marker(plot->page, MARKER_CROSS, at, radius,
                    (Ink){.fill = COLOUR_ALARM, .stroke = COLOUR_PAPER, .width = radius / 10});
    else if (kind == STATION_LOOP)
        page_marker(plot->page, MARKER_CIRCLE, at, 1.3 * radius,
                    (Ink){.stroke = colour, .width = radius / 5});
    else if (!at_end)
        page_marker(plot->page, MARKER_CIRCLE, at, radius, (Ink){.fill = colour});
    space_claim(survey->space, station.mark, USE_INK);
    if (words && !is_said(survey->stations, &station)) g_array_append_val(survey->stations, station);
}

static void survey_failure(const Survey *survey, const Track *track) {
    const Plot *plot = survey->plot;

    const Time failing = plot_failing_step(plot, track);

    for (Time step = 0; step <= track->last; step++)
        if (track_value(track, VAR_CRASHED, step)) {
            add_station(survey, STATION_FAILURE, track, step, plot_text(plot, "crash, t=%d", (int)step));
            return;
        }
    if (failing == ABSENT) return;
    add_station(survey, STATION_FAILURE, track, failing, plot_text(plot, "t=%d", (int)failing));
    legend_add(plot->legend, KEY_FAILURE, "%s", plot_failure_words(plot));
}

/* The steps from..to, as "t=3,5", at which a phase that concerns the track is done; or NULL. */
static const char *phases_done(const Plot *plot, const Track *track, Time from, Time to) {
    const char *words = NULL;
    Time said = ABSENT;
    if (track->trace->role != plot->tracks[0].trace->role) return NULL;
    for (guint i = 0; i < plot->result->phases->len; i++) {
        const Phase *phase = &g_array_index(plot->result->phases, Phase, i);
        if (phase->done < from || phase->done > to || phase->done == said) continue;
        if (phase->frame != ABSENT && (Frame)phase->frame != track->trace->frame) continue;
        said = phase->done;
        words = words ? plot_text(plot, "%s,%d", words, (int)said) : plot_text(plot, "t=%d", (int)said);
    }
    return words;
}

static bool is_roomy(const Plot *plot, const MapView *view) { return view->cell >= 3.5 * plot->page->em; }

/* A stay is a longest stretch of steps in one cell. */
static void survey_stays(const Survey *survey, const Track *track) {
    const Plot *plot = survey->plot;
    const Time last = track->last - (track->trace->loop != ABSENT);
    for (Time from = 0, to = 0; from <= last && !track_value(track, VAR_CRASHED, from); from = ++to) {
        while (to < last && track_value(track, VAR_POS, to + 1) == track_value(track, VAR_POS, from) &&
               !track_value(track, VAR_CRASHED, to + 1))
            to++;
        const char *done = phases_done(plot, track, from, to);
        const char *wait = to > from ? plot_text(plot, "%s%d", is_roomy(plot, survey->view) ? "wait " : "+",
                                                 (int)(to - from))
                                     : NULL;
        if (done)
            add_station(survey, STATION_PHASE, track, to,
                        wait ? plot_text(plot, "%s, %s", wait, done) : done);
        else if (wait && survey->stations->len < MOST_STATIONS_MARKED)
            add_station(survey, STATION_WAIT, track, to, wait);
    }
}

static int weightiest_first(const void *a, const void *b) {
    return (int)((const Station *)a)->kind - (int)((const Station *)b)->kind;
}

GArray *stations_mark(const Plot *plot, const Routes *routes, const MapView *view, Space *space) {
    const Survey survey = {plot, routes, view, space, g_array_new(false, false, sizeof(Station))};
    for (const Track *track = plot->tracks; track < plot->tracks + plot->track_count; track++) {
        if (!plot->crowd) survey_stays(&survey, track);
        if (track->trace->loop != ABSENT)
            add_station(&survey, STATION_LOOP, track, track->trace->loop,
                        plot_text(plot, "loop from t=%d", (int)track->trace->loop));
        survey_failure(&survey, track);
    }
    plot->page->showing = SHOWING_ALWAYS;
    g_array_sort(survey.stations, weightiest_first);
    return survey.stations;
}

/* On a busy map the waits are left unsaid. NULL if nothing is left. */
static const char *words_of(const Station *station, bool brief) {
    if (!brief || station->kind < STATION_PHASE) return station->words;
    return strstr(station->words, "t=");
}

static bool are_too_many(Page *page, const GArray *stations, const MapView *view) {
    const double most_covered = 0.1;
    double area = 0;
    for (guint i = 0; i < MIN(stations->len, MOST_STATIONS_LABELLED); i++)
        area += page_textf(page, "%s", g_array_index(stations, Station, i).words)->width * page->em;
    return stations->len > FEW_STATIONS &&
           area > most_covered * box_width(view->frame) * box_height(view->frame);
}

void stations_label(const Plot *plot, const GArray *stations, const MapView *view, Space *space) {
    Page *page = plot->page;
    const bool brief = are_too_many(page, stations, view);
    for (guint i = 0; i < MIN(stations->len, MOST_STATIONS_LABELLED); i++) {
        const Station *station = &g_array_index(stations, Station, i);
        const char *words = words_of(station, brief);
        if (!words) continue;
        const Colour own = station->track ? station->track->style.colour : COLOUR_TEXT;
        page->showing = SHOWING_FROM(station->step);
        if (!map_tag(page, space, station->mark, page_textf(page, "%s", words),
                     station->kind == STATION_FAILURE ? COLOUR_ALARM : own, (Ink){0}))
            continue;
        if (station->kind == STATION_PHASE)
            legend_add(plot->legend, (Key){.kind = KEY_SAMPLE, .sample = "t=n"}, "phase done");
        if (words[0] == '+')
            legend_add(plot->legend, (Key){.kind = KEY_SAMPLE, .sample = "+n"}, "steps waited");
    }
    page->showing = SHOWING_ALWAYS;
}
