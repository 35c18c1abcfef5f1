/* Turns a result's traces into tracks. */
#include "report/figure/plot.h"

#include <string.h>

enum { MOST_NAMED_TRACKS = 8 };

static bool is_retimed(const Result *result, const Trace *trace) {
    return result->advances && (trace->role == ROLE_WITNESS || trace->role == ROLE_COUNTEREXAMPLE);
}

static void set_clock(const Plot *plot, Track *track) {
    const Result *result = plot->result;
    const Trace *trace = track->trace;
    const size_t retimed = is_retimed(result, trace) ? result->advance_steps : 0;
    const Time end = (Time)trace->length - 1;
    track->own = ARENA_NEW(plot->arena, Time, trace->length + retimed + 1);
    for (size_t step = 0; track->own[step] < end; step++) {
        const bool advances =
            step >= retimed || result->advances[step * result->trace_name_count + trace->frame];
        track->own[++track->last] = track->own[step] + advances;
    }
    if (trace->loop != ABSENT) track->own[++track->last] = trace->loop;
}

bool plot_has_runs(const Plot *plot, Range range) {
    const Vocabulary *vocabulary = &plot->model->vocabulary;
    return !vocabulary->has_runs || vocabulary->has_runs(vocabulary->context, range);
}

static const Track *track_of_agent(const Plot *plot, int agent) {
    for (size_t i = 0; i < plot->track_count; i++)
        if (plot->tracks[i].trace->range.agent == agent) return &plot->tracks[i];
    return NULL;
}

/* The one run of an agent with a `path`, as far as it goes before it repeats; NULL for other agents. */
static const Trace *fixed_run(const Plot *plot, int agent) {
    const Range range = {agent, VARIANT_PLAIN};
    const Machine *machine = model_machine(plot->model, range, plot->budget);
    if (machine_roams(machine)) return NULL;
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    State state = machine->initial[0];
    for (; g_hash_table_add(seen, GUINT_TO_POINTER(state)); state = moves[0].to) {
        machine_moves(machine, state, moves);
        g_array_append_val(steps, moves[0]);
    }
    Time loop = 0;
    while (g_array_index(steps, Step, loop).state != state) loop++;
    const Trace run = {.name = plot->model->vocabulary.agents[agent],
                       .range = range,
                       .length = steps->len,
                       .loop = loop + 1 < (Time)steps->len ? loop : ABSENT,
                       .machine = machine,
                       .steps = arena_copy(plot->arena, steps->data, steps->len * sizeof(Step))};
    return arena_copy(plot->arena, &run, sizeof run);
}

static void add_track(Plot *plot, const Trace *trace) {
    if (!trace) return;
    Track *track = &plot->tracks[plot->track_count];
    *track = (Track){.trace = trace, .style = style_of_trace(plot->track_count, plot->page->mono)};
    set_clock(plot, track);
    plot->last = MAX(plot->last, track->last);
    plot->track_count++;
}

/* A robot called "red" is red; a track that had that colour takes the robot's. */
static void honour_colour_names(const Plot *plot) {
    for (Track *track = plot->tracks; track < plot->tracks + plot->track_count; track++) {
        const Colour wanted = style_colour_named(track->trace->name);
        if (!wanted || plot->page->mono) continue;
        for (Track *other = plot->tracks; other < plot->tracks + plot->track_count; other++)
            if (other->style.colour == wanted) other->style.colour = track->style.colour;
        track->style.colour = wanted;
    }
}

static TraceStyle in_crowd(TraceStyle style) { return (TraceStyle){.colour = style.colour}; }

/* Only traces with the role of the first count, and not beside the leak of a `forall … exists` formula. */
static void find_leaks(Plot *plot) {
    const Result *result = plot->result;
    for (size_t i = 0; !result->leak && i < result->beliefs->len; i++) {
        const BeliefHistory *belief = result_belief(result, i);
        Track *track = &plot->tracks[belief->trace];
        if (!belief_leaks(belief) || track->trace->role != plot->tracks[0].trace->role) continue;
        plot->leak_count += !track->leak;
        if (!track->leak || belief->learns < track->leak->learns) track->leak = belief;
    }
}

/* The leak of the first track that has one; or else the first secret; or else the first belief. */
static const BeliefHistory *choose_belief(const Plot *plot) {
    const Result *result = plot->result;
    for (size_t i = 0; i < plot->track_count; i++)
        if (plot->tracks[i].leak) return plot->tracks[i].leak;
    for (size_t i = 0; i < result->beliefs->len; i++)
        if (result_belief(result, i)->about.is_secret) return result_belief(result, i);
    return result->beliefs->len ? result_belief(result, 0) : NULL;
}

Plot *plot_new(const Model *model, const Result *result, Page *page, Budget *budget) {
    const size_t traces = result->traces->len;
    const size_t agents = model->grid && traces == 0 ? model->vocabulary.agent_count : 0;
    Plot *plot = g_new(Plot, 1);
    *plot = (Plot){.model = model,
                   .result = result,
                   .budget = budget,
                   .page = page,
                   .legend = legend_new(),
                   .arena = arena_new(),
                   .crowd = traces + agents > MOST_NAMED_TRACKS};
    plot->tracks = ARENA_NEW(plot->arena, Track, traces + agents);
    for (size_t i = 0; i < traces; i++) add_track(plot, result_trace(result, i));
    for (int agent = 0; agent < (int)agents; agent++) add_track(plot, fixed_run(plot, agent));
    for (size_t i = 0; plot->crowd && i < plot->track_count; i++)
        plot->tracks[i].style = in_crowd(plot->tracks[i].style);
    honour_colour_names(plot);
    find_leaks(plot);
    plot->belief = choose_belief(plot);
    return plot;
}

void plot_free(Plot *plot) {
    legend_free(plot->legend);
    arena_free(plot->arena);
    g_free(plot);
}

const char *plot_text(const Plot *plot, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(plot->arena, format, arguments);
    va_end(arguments);
    return text;
}

TraceStyle plot_agent_style(const Plot *plot, int agent) {
    const Track *track = track_of_agent(plot, agent);
    if (track) return track->style;
    TraceStyle style = style_of_trace(plot->track_count + (size_t)agent, plot->page->mono);
    const Colour named = style_colour_named(plot->model->vocabulary.agents[agent]);
    if (named && !plot->page->mono) style.colour = named;
    return plot->crowd ? in_crowd(style) : style;
}

const char *plot_satisfying_words(const Plot *plot) {
    const Result *result = plot->result;
    return plot_text(plot, "%ssatisfies %s", result->satisfying_count ? "" : "no state ",
                     result->formula ? result->formula : "the formula");
}

void plot_name_tracks(const Plot *plot) {
    for (size_t i = 0; !plot->crowd && i < plot->track_count; i++) {
        const Track *track = &plot->tracks[i];
        const Trace *trace = track->trace;
        const Key key = {KEY_TRACE, track_ink(track, plot->page->em / 6), track->style.marker, NULL};
        if (trace->role == ROLE_WITNESS)
            legend_add(plot->legend, key, "%s", trace->name);
        else
            legend_add(plot->legend, key, "%s (%s)", trace->name, role_name(trace->role));
    }
}

/* The first step of the figure's clock that shows this step of the trace. */
static Time step_showing(const Track *track, Time own) {
    Time step = own;
    while (track->own[step] != own) step++;
    return step;
}

Time plot_failing_step(const Plot *plot, const Track *track) {
    if (plot->leak_count) return track->leak ? step_showing(track, track->leak->learns) : ABSENT;
    if (track->trace->role != ROLE_COUNTEREXAMPLE || track->trace->loop != ABSENT) return ABSENT;
    return plot->result->leak ? MIN(plot->result->leak->step, track->last) : track->last;
}

const char *plot_failure_words(const Plot *plot, const Track *track) {
    const Leak *leak = plot->result->leak;
    if (track->leak)
        return plot->leak_count == 1 && track->leak->observed
                   ? plot_text(plot, "leak: %s", track->leak->observed)
                   : "leak";
    return leak && leak->observed ? plot_text(plot, "leak: %s", leak->observed) : "failing step";
}
