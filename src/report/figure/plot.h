/* What the panels of one figure share: its subject, the traces as they are to look, and the page. */
#pragma once

#include "model/robot_machine.h"
#include "problem/result.h"
#include "report/figure/page/legend.h"

/* A trace on the figure's clock: re-timed if the result has a timing, and a lasso closed. */
typedef struct Track {
    const Trace *trace;
    TraceStyle style;
    Time last;
    Time *own;                 /* for each step 0..last, the step of the trace that shows then */
    const BeliefHistory *leak; /* the secret that it gives away first, or NULL */
} Track;

typedef struct Replay Replay;

typedef struct Plot {
    const Model *model;
    const Result *result;
    Budget *budget;
    Page *page;
    Legend *legend;
    Arena *arena; /* for whatever lasts as long as the plot */
    Track *tracks;
    size_t track_count;
    Time last;                   /* of the longest track */
    bool crowd;                  /* too many traces, or agents, to tell each by name */
    size_t leak_count;           /* of tracks that have a `leak` */
    const BeliefHistory *belief; /* the one whose cells maps shade: a leak if there is one; or NULL */
    Replay *replay;              /* of `belief`, once the panels are drawn */
} Plot;

/* Borrows all its arguments. */
Plot *plot_new(const Model *model, const Result *result, Page *page, Budget *budget);
void plot_free(Plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plot, plot_free)

const char *plot_text(const Plot *plot, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The look of the agent's first trace or, if it has none, one that no trace has. */
TraceStyle plot_agent_style(const Plot *plot, int agent);
/* Whether any run starts in the range. */
bool plot_has_runs(const Plot *plot, Range range);
/* The words for the places that satisfy a CTL formula. */
const char *plot_satisfying_words(const Plot *plot);
/* Adds each track to the legend, unless they are a crowd. */
void plot_name_tracks(const Plot *plot);
/* The step at which the track leaks a secret or, failing any leak, at which a counterexample fails; or
 * ABSENT. */
Time plot_failing_step(const Plot *plot, const Track *track);
const char *plot_failure_words(const Plot *plot, const Track *track);
#define KEY_FAILURE ((Key){KEY_MARKER, {.fill = COLOUR_ALARM}, MARKER_CROSS, NULL})

static inline const Track *plot_track_of(const Plot *plot, const BeliefHistory *belief) {
    return &plot->tracks[belief->trace];
}

static inline Ink track_ink(const Track *track, double width) {
    return (Ink){.stroke = track->style.colour, .width = width, .dash = track->style.dash};
}

/* These two are for the run of a machine. Past its end, a track rests at its last step. */
static inline Step track_step(const Track *track, Time step) {
    return track->trace->steps[track->own[MIN(step, track->last)]];
}
static inline Value track_value(const Track *track, VariableId variable, Time step) {
    return machine_value(track->trace->machine, variable, track_step(track, step));
}
