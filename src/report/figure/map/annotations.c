#include "report/figure/map/annotations.h"

#include "report/figure/map/callout.h"
#include "report/figure/page/text.h"
#include "report/values.h"
#include <string.h>

enum { FEW_ANNOTATIONS = 6, MOST_ANNOTATIONS_LABELLED = 60, MOST_ANNOTATIONS_MARKED = 400 };

typedef enum AnnotationKind {
    ANNOTATION_FAILURE,
    ANNOTATION_LOOP,
    ANNOTATION_ACTION,
    ANNOTATION_PHASE,
    ANNOTATION_WAIT
} AnnotationKind;

typedef struct Annotation {
    AnnotationKind kind;
    const Track *track;
    Time step;
    Box mark;
    Value cell;
    const char *words; /* or NULL */
} Annotation;

typedef struct Annotator {
    const Plot *plot;
    const Routes *routes;
    const MapView *view;
    Occupancy *occupancy;
    GArray *annotations;
} Annotator;

/* Whether another trace has this label at this cell and step. That label then loses its trace's colour. An
 * action is named once for each cell. */
static bool merge_duplicate(const GArray *annotations, const Annotation *annotation) {
    for (guint i = 0; i < MIN(annotations->len, MOST_ANNOTATIONS_LABELLED); i++) {
        Annotation *other = &g_array_index(annotations, Annotation, i);
        if (other->cell == annotation->cell &&
            (other->step == annotation->step || other->kind == ANNOTATION_ACTION) &&
            g_strcmp0(other->words, annotation->words) == 0) {
            if (other->track != annotation->track) other->track = NULL;
            return true;
        }
    }
    return false;
}

static Ink action_ink(double radius) {
    return (Ink){.fill = COLOUR_NOTICE, .stroke = COLOUR_TEXT, .width = radius / 5};
}

static void add_annotation(const Annotator *annotator, AnnotationKind kind, const Track *track, Time step,
                           const char *words) {
    const Plot *plot = annotator->plot;
    const Trail *trail = annotator->routes->trails->pdata[track - plot->tracks];
    const Point at = trail_at(trail, (double)step);
    const Colour colour = track->style.colour;
    const double radius = annotator->routes->radius * (kind == ANNOTATION_FAILURE  ? 1.45
                                                       : kind == ANNOTATION_LOOP   ? 1.3
                                                       : kind == ANNOTATION_ACTION ? 0.95
                                                                                   : 0.68);
    const Annotation annotation = {.kind = kind,
                                   .track = track,
                                   .step = step,
                                   .mark = box_around(at, 2 * radius, 2 * radius),
                                   .cell = track_value(track, VAR_POS, step),
                                   .words = words};
    const bool at_end = fmin(point_distance(at, trail_at(trail, -1)),
                             point_distance(at, trail_at(trail, STEP_STILL))) < radius;
    plot->page->showing = SHOWING_FROM(step);
    if (kind == ANNOTATION_FAILURE)
        page_marker(plot->page, MARKER_CROSS, at, radius,
                    (Ink){.fill = COLOUR_ALARM, .stroke = COLOUR_PAPER, .width = radius / 10});
    else if (kind == ANNOTATION_LOOP)
        page_marker(plot->page, MARKER_CIRCLE, at, 1.3 * radius,
                    (Ink){.stroke = colour, .width = radius / 5});
    else if (kind == ANNOTATION_ACTION)
        page_marker(plot->page, MARKER_DIAMOND, at, at_end ? radius / 2 : radius, action_ink(radius));
    else if (!at_end)
        page_marker(plot->page, MARKER_CIRCLE, at, radius, (Ink){.fill = colour});
    occupancy_claim(annotator->occupancy, annotation.mark, USE_INK);
    if (words && !merge_duplicate(annotator->annotations, &annotation))
        g_array_append_val(annotator->annotations, annotation);
}

static void annotate_failure(const Annotator *annotator, const Track *track) {
    const Plot *plot = annotator->plot;

    const Time failing = plot_failing_step(plot, track);

    for (Time step = 0; step <= track->last; step++)
        if (track_value(track, VAR_CRASHED, step)) {
            add_annotation(annotator, ANNOTATION_FAILURE, track, step,
                           plot_text(plot, "crash, t=%d", (int)step));
            return;
        }
    if (failing == ABSENT) return;
    add_annotation(annotator, ANNOTATION_FAILURE, track, failing, plot_text(plot, "t=%d", (int)failing));
    legend_add(plot->legend, KEY_FAILURE, "%s", plot_failure_words(plot, track));
}

/* The steps from..to, as "t=3,5", at which a phase that concerns the track is done; or NULL. */
static const char *phases_done(const Plot *plot, const Track *track, Time from, Time to) {
    const char *words = NULL;
    Time listed = ABSENT;
    if (track->trace->role != plot->tracks[0].trace->role) return NULL;
    for (guint i = 0; i < plot->result->phases->len; i++) {
        const Phase *phase = &g_array_index(plot->result->phases, Phase, i);
        if (phase->done < from || phase->done > to || phase->done == listed) continue;
        if (phase->frame != ABSENT && (Frame)phase->frame != track->trace->frame) continue;
        listed = phase->done;
        words = words ? plot_text(plot, "%s,%d", words, (int)listed) : plot_text(plot, "t=%d", (int)listed);
    }
    return words;
}

static bool is_roomy(const Plot *plot, const MapView *view) { return view->cell >= 3.5 * plot->page->em; }

/* Names each of the robot's own actions that it takes in the steps from..to-1, once. */
static void annotate_actions(const Annotator *annotator, const Track *track, Time from, Time to) {
    const Plot *plot = annotator->plot;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);
    Time first = ABSENT;
    for (Time step = from; step < to; step++) {
        if (trace_deed(track->trace, (size_t)track->own[step]) != DEED_ACTS) continue;
        const char *name = symbol_name(track_step(track, step).action);
        if (!g_ptr_array_find(names, name, NULL)) g_ptr_array_add(names, (char *)name);
        if (first == ABSENT) first = step;
    }
    if (first == ABSENT || annotator->annotations->len >= MOST_ANNOTATIONS_MARKED) return;
    g_autofree char *words = g_strjoinv(", ", (char **)names->pdata);
    add_annotation(annotator, ANNOTATION_ACTION, track, first, plot_text(plot, "%s", words));
    legend_add(plot->legend, (Key){KEY_MARKER, action_ink(0.32 * plot->page->em), MARKER_DIAMOND, NULL},
               "action");
}

/* Of the steps from..to-1. A pause under a timing is a wait too. */
static int count_waits(const Track *track, Time from, Time to) {
    int count = 0;
    for (Time step = from; step < to; step++)
        count += track->own[step] == track->own[step + 1] ||
                 trace_deed(track->trace, (size_t)track->own[step]) == DEED_WAITS;
    return count;
}

/* A stay is a longest stretch of steps in one cell. */
static void annotate_stays(const Annotator *annotator, const Track *track) {
    const Plot *plot = annotator->plot;
    const Time last = track->last - (track->trace->loop != ABSENT);
    for (Time from = 0, to = 0; from <= last && !track_value(track, VAR_CRASHED, from); from = ++to) {
        while (to < last && track_value(track, VAR_POS, to + 1) == track_value(track, VAR_POS, from) &&
               !track_value(track, VAR_CRASHED, to + 1))
            to++;
        const char *done = phases_done(plot, track, from, to);
        const int waits = count_waits(track, from, to);
        const char *wait =
            waits ? plot_text(plot, "%s%d", is_roomy(plot, annotator->view) ? "wait " : "+", waits) : NULL;
        if (done)
            add_annotation(annotator, ANNOTATION_PHASE, track, to,
                           wait ? plot_text(plot, "%s, %s", wait, done) : done);
        else if (wait && annotator->annotations->len < MOST_ANNOTATIONS_MARKED)
            add_annotation(annotator, ANNOTATION_WAIT, track, to, wait);
        annotate_actions(annotator, track, from, to);
    }
}

static int by_priority(const void *a, const void *b) {
    return (int)((const Annotation *)a)->kind - (int)((const Annotation *)b)->kind;
}

GArray *annotations_mark(const Plot *plot, const Routes *routes, const MapView *view, Occupancy *occupancy) {
    const Annotator annotator = {plot, routes, view, occupancy,
                                 g_array_new(false, false, sizeof(Annotation))};
    for (const Track *track = plot->tracks; track < plot->tracks + plot->track_count; track++) {
        if (!plot->crowd) annotate_stays(&annotator, track);
        if (track->trace->loop != ABSENT)
            add_annotation(&annotator, ANNOTATION_LOOP, track, track->trace->loop,
                           plot_text(plot, "loop from t=%d", (int)track->trace->loop));
        annotate_failure(&annotator, track);
    }
    plot->page->showing = SHOWING_ALWAYS;
    g_array_sort(annotator.annotations, by_priority);
    return annotator.annotations;
}

/* On a busy map the waits are not labelled. NULL if nothing is left. */
static const char *words_of(const Annotation *annotation, bool brief) {
    if (!brief || annotation->kind < ANNOTATION_PHASE) return annotation->words;
    return strstr(annotation->words, "t=");
}

static bool are_too_many(Page *page, const GArray *annotations, const MapView *view) {
    const double most_covered = 0.1;
    double area = 0;
    for (guint i = 0; i < MIN(annotations->len, MOST_ANNOTATIONS_LABELLED); i++)
        area += page_textf(page, "%s", g_array_index(annotations, Annotation, i).words)->width * page->em;
    return annotations->len > FEW_ANNOTATIONS &&
           area > most_covered * box_width(view->frame) * box_height(view->frame);
}

void annotations_label(const Plot *plot, const GArray *annotations, const MapView *view,
                       Occupancy *occupancy) {
    Page *page = plot->page;
    const bool brief = are_too_many(page, annotations, view);
    for (guint i = 0; i < MIN(annotations->len, MOST_ANNOTATIONS_LABELLED); i++) {
        const Annotation *annotation = &g_array_index(annotations, Annotation, i);
        const char *words = words_of(annotation, brief);
        if (!words) continue;
        const Colour own = annotation->track ? annotation->track->style.colour : COLOUR_TEXT;
        page->showing = SHOWING_FROM(annotation->step);
        if (!callout_draw(page, occupancy, annotation->mark, page_textf(page, "%s", words),
                          annotation->kind == ANNOTATION_FAILURE ? COLOUR_ALARM : own, (Ink){0}))
            continue;
        if (annotation->kind == ANNOTATION_PHASE)
            legend_add(plot->legend, (Key){.kind = KEY_SAMPLE, .sample = "t=n"}, "phase done");
        if (annotation->kind >= ANNOTATION_PHASE && words[0] == '+')
            legend_add(plot->legend, (Key){.kind = KEY_SAMPLE, .sample = "+n"}, "steps waited");
    }
    page->showing = SHOWING_ALWAYS;
}
