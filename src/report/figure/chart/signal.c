/* Each source of values has a reader, which gives the text at one step; equal texts are joined into segments.
 */
#include "report/figure/chart/signal.h"

#include "model/graph.h"
#include "report/values.h"
#include <string.h>

enum { MOST_ROWS = 32 };

typedef struct Gatherer {
    const Plot *plot;
    const Basemap *basemap;
    GArray *signals;
    GString *scratch;
    Value *total; /* of the cost that is being read */
} Gatherer;

/* The text need last only until the next call. */
typedef const char *Reader(const Gatherer *gatherer, const Track *track, size_t which, Time step);

static const char *read_variable(const Gatherer *gatherer, const Track *track, size_t variable, Time step) {
    if (!trace_has_value(gatherer->plot->model, track->trace, (VariableId)variable)) return NULL;
    g_string_truncate(gatherer->scratch, 0);
    append_variable(gatherer->scratch, gatherer->plot->model, (VariableId)variable,
                    track_value(track, (VariableId)variable, step));
    return gatherer->scratch->str;
}

/* What the steps before this one have cost. Steps are read in order. */
static const char *read_total(const Gatherer *gatherer, const Track *track, size_t cost, Time step) {
    if (!trace_has_value(gatherer->plot->model, track->trace, (VariableId)cost)) return NULL;
    if (!step)
        *gatherer->total = 0;
    else if (track->own[step] != track->own[step - 1] || track->trace->loop != ABSENT)
        *gatherer->total += track_value(track, (VariableId)cost, step - 1);
    append_number(g_string_truncate(gatherer->scratch, 0), *gatherer->total);
    return gatherer->scratch->str;
}

static const char *read_column(G_GNUC_UNUSED const Gatherer *gatherer, const Track *track, size_t column,
                               Time step) {
    const Table *table = track->trace->table;
    if (column == SIZE_MAX) return table->events ? table->events[track->own[step]] : NULL;
    return column < table->column_count
               ? table->cells[(size_t)track->own[step] * table->column_count + column]
               : NULL;
}

/* The smallest region that the track is in. */
static const char *read_region(const Gatherer *gatherer, const Track *track, G_GNUC_UNUSED size_t which,
                               Time step) {
    const Basemap *basemap = gatherer->basemap;
    const Cell cell = (Cell)track_value(track, VAR_POS, step);
    const Area *smallest = NULL;
    if (track_value(track, VAR_CRASHED, step)) return "crashed";
    for (const Area *area = basemap->areas; area < basemap->areas + basemap->area_count; area++) {
        if (area->kind == AREA_ZONE || area->kind == AREA_CLOSED ||
            (area->agent != NO_AGENT && area->agent != track->trace->range.agent))
            continue;
        if ((!smallest || area->cells.size < smallest->cells.size) && cell_set_has(&area->cells, cell))
            smallest = area;
    }
    return smallest ? smallest->name : NULL;
}

static const char *read_motion(G_GNUC_UNUSED const Gatherer *gatherer, const Track *track,
                               G_GNUC_UNUSED size_t which, Time step) {
    return track_value(track, VAR_POS, step) != track_value(track, VAR_POS, step + 1) ? "true" : NULL;
}

static GArray *segments_of(const Gatherer *gatherer, const Track *track, SortKind sort, Reader *read,
                           size_t which) {
    GArray *segments = g_array_new(false, false, sizeof(Segment));
    for (Time step = 0; step <= track->last; step++) {
        const char *text = read(gatherer, track, which, step);
        if (sort == SORT_BOOL && g_strcmp0(text, "true") != 0) text = NULL;
        Segment *open = step ? &g_array_index(segments, Segment, segments->len - 1) : NULL;
        if (open && g_strcmp0(open->text, text) == 0)
            open->last = step;
        else
            g_array_append_vals(
                segments,
                &(Segment){step, step, text ? arena_text(gatherer->plot->arena, text, strlen(text)) : NULL},
                1);
    }
    return segments;
}

static void add_signal(const Gatherer *gatherer, Signal signal, Reader *read, size_t which) {
    const Plot *plot = gatherer->plot;
    signal.segments = ARENA_NEW(plot->arena, GArray *, plot->track_count);
    for (size_t i = 0; i < plot->track_count; i++)
        signal.segments[i] = segments_of(gatherer, &plot->tracks[i], signal.sort, read, which);
    g_array_append_val(gatherer->signals, signal);
}

static void add_variable(const Gatherer *gatherer, const char *name, VariableId variable, bool observed) {
    const Variable *declared = signature_variable(gatherer->plot->model->vocabulary.signature, variable);
    add_signal(gatherer, (Signal){name ? name : declared->name, declared->sort.kind, observed, NULL},
               read_variable, variable);
}

static bool is_number(const char *text) {
    return g_str_has_prefix(text, "#b") || (*text && !text[strspn(text, "-0123456789./?")]);
}

/* From its cells, since a saved result does not record sorts. False if it has none. */
static bool sort_column(const Gatherer *gatherer, size_t column, SortKind *sort) {
    const Plot *plot = gatherer->plot;
    bool any = false, truths = true, numbers = true;
    for (const Track *track = plot->tracks; track < plot->tracks + plot->track_count; track++)
        for (Time step = 0; step <= track->last; step++) {
            const char *text = read_column(gatherer, track, column, step);
            if (!text) continue;
            any = true;
            truths = truths && (strcmp(text, "true") == 0 || strcmp(text, "false") == 0);
            numbers = numbers && is_number(text);
        }
    *sort = truths ? SORT_BOOL : numbers ? SORT_REAL : SORT_SYMBOL;
    return any;
}

static void add_table(const Gatherer *gatherer, const Table *table, bool observed) {
    SortKind sort = SORT_SYMBOL;
    if (sort_column(gatherer, SIZE_MAX, &sort))
        add_signal(gatherer, (Signal){"event", SORT_SYMBOL, observed, NULL}, read_column, SIZE_MAX);
    for (size_t i = 0; i < table->column_count && !budget_stopped(gatherer->plot->budget); i++)
        if (sort_column(gatherer, i, &sort))
            add_signal(gatherer, (Signal){table->names[i], sort, observed, NULL}, read_column, i);
}

static bool has_signal(const Gatherer *gatherer, const char *name) {
    for (guint i = 0; i < gatherer->signals->len; i++)
        if (strcmp(g_array_index(gatherer->signals, Signal, i).name, name) == 0) return true;
    return false;
}

/* The model's observed values, and those that the formula compares; failing both, the actions. */
static void add_observed(const Gatherer *gatherer, bool observed) {
    const Model *model = gatherer->plot->model;
    const GArray *differences = gatherer->plot->result->differences;
    const guint before = gatherer->signals->len;
    for (size_t i = 0; model->grid && i < model->grid->observer_count; i++)
        add_variable(gatherer, model->grid->observers[i].name, model->grid->observers[i].variable, observed);
    for (size_t i = 0; !model->grid && i < model->shown_count; i++)
        if (!variable_is_cost(model->shown[i].variable))
            add_variable(gatherer, model->shown[i].name, model->shown[i].variable, observed);
    for (guint i = 0; observed && i < differences->len; i++) {
        const char *name = g_array_index(differences, Difference, i).value;
        VariableId variable = 0;
        if (!has_signal(gatherer, name) && signature_find(model->vocabulary.signature, name, &variable))
            add_variable(gatherer, name, variable, true);
    }
    if (gatherer->signals->len == before && observed && !has_signal(gatherer, "action"))
        add_variable(gatherer, NULL, VAR_ACTION, true);
}

static bool names_state(const Plot *plot, Value symbol) {
    State state = 0;
    return plot->model->kind == MODEL_GRAPH &&
           graph_find_state((const Graph *)plot->model, symbol_name((Symbol)symbol), &state);
}

/* A graph's state; none on the way along an edge. */
static const char *read_state(const Gatherer *gatherer, const Track *track, G_GNUC_UNUSED size_t which,
                              Time step) {
    const Value pos = track_value(track, VAR_POS, step);
    return names_state(gatherer->plot, pos) ? symbol_name((Symbol)pos) : NULL;
}

/* Whether any action says more than where it leads. */
static bool actions_are_informative(const Plot *plot) {
    const Symbol stay = symbol_intern("stay");
    for (const Track *track = plot->tracks; track < plot->tracks + plot->track_count; track++)
        for (Time step = 0; step <= track->last; step++)
            if (track_step(track, step).action != stay && !names_state(plot, track_step(track, step).action))
                return true;
    return false;
}

static void add_propositions(const Gatherer *gatherer) {
    const Signature *signature = gatherer->plot->model->vocabulary.signature;
    for (VariableId i = VAR_PASSAGE + 1;
         i < signature_size(signature) && !budget_stopped(gatherer->plot->budget); i++)
        if (signature_variable(signature, i)->sort.kind == SORT_BOOL) add_variable(gatherer, NULL, i, false);
}

/* A robot's variables, unless an observer's row has them, and what each cost adds up to. */
static void add_robot(const Gatherer *gatherer) {
    const Model *model = gatherer->plot->model;
    for (const ShownValue *shown = model->shown; shown < model->shown + model->shown_count; shown++) {
        const Variable *variable = signature_variable(model->vocabulary.signature, shown->variable);
        if (variable->is_cost)
            add_signal(gatherer,
                       (Signal){.name = plot_text(gatherer->plot, "total %s", shown->name), .sort = SORT_INT},
                       read_total, shown->variable);
        else if (variable->is_robot_variable && !has_signal(gatherer, variable->name))
            add_variable(gatherer, NULL, shown->variable, false);
    }
}

static void add_machine(const Gatherer *gatherer, bool timeline, bool observer) {
    const Plot *plot = gatherer->plot;
    const bool grid = gatherer->basemap;
    if (timeline && grid && !plot->crowd && plot->result->phases->len == 0)
        add_signal(gatherer, (Signal){.name = "region", .sort = SORT_SYMBOL}, read_region, 0);
    if (timeline && grid) add_signal(gatherer, (Signal){.name = "moving", .sort = SORT_BOOL}, read_motion, 0);
    if (timeline && plot->model->kind == MODEL_GRAPH)
        add_signal(gatherer, (Signal){.name = "state", .sort = SORT_SYMBOL}, read_state, 0);
    if (timeline && !grid && actions_are_informative(plot))
        add_variable(gatherer, NULL, VAR_ACTION, observer);
    if (observer || !grid) add_observed(gatherer, observer);
    if (timeline && !grid) add_propositions(gatherer);
    if (timeline) add_robot(gatherer);
}

static void signal_free(const Plot *plot, const Signal *signal) {
    for (size_t i = 0; i < plot->track_count; i++) g_array_unref(signal->segments[i]);
}

typedef enum Variation { VARIATION_BLANK, VARIATION_STEADY, VARIATION_CHANGING } Variation;

static Variation variation_of(const Plot *plot, const Signal *signal) {
    const char *text = g_array_index(signal->segments[0], Segment, 0).text;
    for (size_t i = 0; i < plot->track_count; i++)
        if (signal->segments[i]->len > 1 ||
            g_strcmp0(g_array_index(signal->segments[i], Segment, 0).text, text) != 0)
            return VARIATION_CHANGING;
    return text ? VARIATION_STEADY : VARIATION_BLANK;
}

/* Keeps as many as there are rows for, in their order; blank ones are dropped first, then steady ones. */
static Signals choose_signals(const Plot *plot, GArray *all) {
    size_t room = MAX(MOST_ROWS / (plot->track_count + (plot->track_count > 1)), 2);
    g_autofree bool *kept = g_new0(bool, all->len);
    const int least = plot->tracks[0].trace->table ? VARIATION_BLANK : VARIATION_STEADY;
    Signals signals = {g_array_new(false, false, sizeof(Signal)), 0};
    for (int variation = VARIATION_CHANGING; variation >= least; variation--)
        for (guint i = 0; i < all->len; i++) {
            if ((int)variation_of(plot, &g_array_index(all, Signal, i)) != variation) continue;
            kept[i] = room > 0;
            room -= kept[i];
            signals.left_out += !kept[i];
        }
    for (guint i = 0; i < all->len; i++)
        if (kept[i])
            g_array_append_val(signals.shown, g_array_index(all, Signal, i));
        else
            signal_free(plot, &g_array_index(all, Signal, i));
    return signals;
}

Signals signals_gather(const Plot *plot, const Basemap *basemap, bool timeline, bool observer) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Signal));
    g_autoptr(GString) scratch = g_string_new(NULL);
    const Gatherer gatherer = {plot, basemap, all, scratch, &(Value){0}};
    if (plot->track_count == 0 || !(timeline || observer)) return (Signals){g_array_ref(all), 0};
    if (plot->tracks[0].trace->table)
        add_table(&gatherer, plot->tracks[0].trace->table, observer);
    else
        add_machine(&gatherer, timeline, observer);
    return choose_signals(plot, all);
}

void signals_free(const Plot *plot, Signals signals) {
    for (guint i = 0; i < signals.shown->len; i++)
        signal_free(plot, &g_array_index(signals.shown, Signal, i));
    g_array_unref(signals.shown);
}

double signal_number(const char *text) {
    char *rest = NULL;
    double value = 0;
    if (g_str_has_prefix(text, "#b"))
        for (const char *bit = text + 2; *bit; bit++) value = 2 * value + (*bit == '1');
    else
        value = g_ascii_strtod(text, &rest);
    if (rest && *rest == '/') value /= g_ascii_strtod(rest + 1, NULL);
    return isnan(value) ? 0 : CLAMP(value, -1e300, 1e300);
}
