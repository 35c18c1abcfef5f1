/* An excerpt as DOT. Each track has edges of its own, so that tracks which share a move run side by side. */
#include "report/figure/diagram/states.h"

#include "report/figure/diagram/dot.h"
#include "report/values.h"
#include <inttypes.h>
#include <string.h>

typedef struct Writer {
    const Plot *plot;
    const Excerpt *excerpt;
    Detail detail;
    GString *out;
    GHashTable *written; /* keys for what is not to be written again */
    size_t edges_left;
} Writer;

/* False if the key was claimed before. */
G_GNUC_PRINTF(2, 3) static bool claim(const Writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *key = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_hash_table_add(writer->written, key);
}

static const char *name_of(const Excerpt *excerpt, int index) {
    return symbol_name((Symbol)machine_pos(excerpt->machine, excerpt_state(excerpt, index)));
}

/* A proposition that is named as its state is not said twice. */
static void append_propositions(const Writer *writer, int index) {
    const Machine *machine = writer->excerpt->machine;
    const Step step = {.state = excerpt_state(writer->excerpt, index)};
    g_autoptr(GString) names = g_string_new(NULL);
    DotList list = {names, ", ", 0};
    for (VariableId i = VAR_PASSAGE + 1; i < signature_size(machine->signature); i++) {
        const Variable *variable = signature_variable(machine->signature, i);
        if (variable->sort.kind == SORT_BOOL && machine_value(machine, i, step) &&
            strcmp(variable->name, name_of(writer->excerpt, index)) != 0)
            dot_list_add(&list, variable->name);
    }
    if (list.count > 0) g_string_append_printf(writer->out, "\\n{%s}", names->str);
}

static void write_states(const Writer *writer) {
    const Excerpt *excerpt = writer->excerpt;
    const Result *result = writer->plot->result;
    g_autofree bool *satisfies = g_new0(bool, excerpt->states->len + 1); /* the first is for those left out */
    for (size_t i = 0; i < result->satisfying_count; i++)
        satisfies[excerpt_find(excerpt, result->satisfying[i]) + 1] = true;
    for (int i = 0; i < (int)excerpt->states->len; i++) {
        const bool named =
            writer->detail < DETAIL_TRACED || (writer->detail == DETAIL_TRACED && i < (int)excerpt->traced);
        g_string_append_printf(writer->out, "  n%d [label=\"", i);
        if (named) dot_append_text(writer->out, name_of(excerpt, i));
        if (writer->detail <= DETAIL_PROPOSITIONS) append_propositions(writer, i);
        g_string_append(writer->out, named ? "\"" : "\", shape=circle, width=0.25, height=0.25");
        if (satisfies[i + 1])
            g_string_append_printf(writer->out, ", fillcolor=\"#%06x\", class=satisfying",
                                   SATISFYING_FILL & 0xFFFFFF);
        g_string_append(writer->out, "];\n");
    }
}

/* An action that only names its target is left out, and so is a cost of 0. */
static char *describe_hop(const Excerpt *excerpt, Hop hop, int to) {
    const Signature *signature = excerpt->machine->signature;
    const char *action = symbol_name(hop.first.action);
    const bool is_plain = g_str_equal(action, name_of(excerpt, to)) || g_str_equal(action, "stay");
    GString *words = g_string_new(is_plain ? "" : action);
    if (hop.duration > 1) g_string_append_printf(words, "%s(%zu)", words->len ? " " : "", hop.duration);
    for (VariableId id = FIRST_COST_VARIABLE; id < FIRST_COST_VARIABLE + signature_cost_count(signature);
         id++) {
        const Value cost = machine_value(excerpt->machine, id, hop.first);
        if (cost)
            g_string_append_printf(words, "%s%s %" PRId64, words->len ? ", " : "",
                                   signature_variable(signature, id)->name, cost);
    }
    return g_string_free(words, false);
}

#define TRACED_HOP "%d %d by %u"

static bool is_traced(const Writer *writer, int from, int to, Symbol action) {
    g_autofree char *key = g_strdup_printf(TRACED_HOP, from, to, action);
    return g_hash_table_contains(writer->written, key);
}

/* The label of the hops from one state to another with one action, or else of those that no track takes; NULL
 * if there is no such hop. */
static char *label_between(const Writer *writer, int from, int to, Symbol only) {
    g_autoptr(GArray) hops = excerpt_hops(writer->excerpt, from);
    GString *label = g_string_new(NULL);
    DotList list = {label, "\\n", 0};
    bool any = false;
    for (guint i = 0; i < hops->len; i++) {
        const Hop hop = g_array_index(hops, Hop, i);
        if (hop.to != excerpt_state(writer->excerpt, to) ||
            (only ? hop.first.action != only : is_traced(writer, from, to, hop.first.action)))
            continue;
        any = true;
        g_autofree char *words = describe_hop(writer->excerpt, hop, to);
        if (*words && writer->detail == DETAIL_ACTIONS) dot_list_add(&list, words);
    }
    return g_string_free(label, !any);
}

static void end_track_edge(const Writer *writer, size_t index) {
    const TraceStyle style = writer->plot->tracks[index].style;
    const char *dash = style.dash == DASH_DOTS ? "dotted" : "dashed";
    g_string_append_printf(writer->out,
                           "class=track%zu, color=\"#%06x\", penwidth=3, arrowsize=1, style=%s];\n", index,
                           style.colour & 0xFFFFFF, style.dash == DASH_SOLID ? "solid" : dash);
}

static void write_track_edge(Writer *writer, size_t index, int from, int to, Symbol action) {
    if (writer->edges_left == 0 || !claim(writer, TRACED_HOP " in %zu", from, to, action, index)) return;
    g_autofree char *label = label_between(writer, from, to, action);
    if (!label) return; /* the way between them is not in the excerpt */
    g_string_append_printf(writer->out, "  n%d -> n%d [label=\"%s\", weight=4, ", from, to,
                           claim(writer, TRACED_HOP, from, to, action) ? label : "");
    end_track_edge(writer, index);
    writer->edges_left--;
}

static void write_track(Writer *writer, size_t index) {
    const Track *track = &writer->plot->tracks[index];
    const Trace *trace = track->trace;
    int from = excerpt_find(writer->excerpt, trace_value(trace, 0, VAR_POS));
    Symbol action = trace->steps[0].action;
    if (from == ABSENT) return;
    claim(writer, "%d", from);
    g_string_append_printf(writer->out,
                           "  start%zu [shape=point, width=0.15, class=track%zu];\n  start%zu -> n%d [",
                           index, index, index, from);
    end_track_edge(writer, index);
    for (size_t i = 1; i < trace->length + (trace->loop != ABSENT); i++) {
        const size_t step = i < trace->length ? i : (size_t)trace->loop;
        const int to = excerpt_find(writer->excerpt, trace_value(trace, step, VAR_POS));
        if (to == ABSENT) continue;
        write_track_edge(writer, index, from, to, action);
        from = to;
        action = trace->steps[step].action;
    }
}

static void write_starts(const Writer *writer) {
    const Machine *machine = writer->excerpt->machine;
    for (size_t i = 0; i < machine->initial_count; i++) {
        const int state = excerpt_find(writer->excerpt, machine_pos(machine, machine->initial[i]));
        if (state != ABSENT && claim(writer, "%d", state))
            g_string_append_printf(
                writer->out,
                "  initial%d [shape=point, width=0.08, fillcolor=gray35];\n  initial%d -> n%d;\n", state,
                state, state);
    }
}

/* A way there and a way back with one label are one edge. */
static void write_edges(Writer *writer, int from) {
    const Excerpt *excerpt = writer->excerpt;
    g_autoptr(GArray) hops = excerpt_hops(excerpt, from);
    for (guint i = 0; i < hops->len && writer->edges_left > 0 && !budget_stopped(writer->plot->budget); i++) {
        const int to = excerpt_find(excerpt, machine_pos(excerpt->machine, g_array_index(hops, Hop, i).to));
        if (to == ABSENT || (to == from && writer->detail >= DETAIL_TRACED) ||
            !claim(writer, "%d %d", from, to))
            continue;
        g_autofree char *label = label_between(writer, from, to, 0);
        if (!label) continue;
        g_autofree char *back = label_between(writer, to, from, 0);
        const bool both = g_strcmp0(label, back) == 0 && claim(writer, "%d %d", to, from);
        g_string_append_printf(writer->out, "  n%d -> n%d [label=\"%s\"%s];\n", from, to, label,
                               both ? ", dir=both" : "");
        writer->edges_left--;
    }
}

GString *dot_of_states(const Plot *plot, const Excerpt *excerpt, Detail detail, size_t *edges_left) {
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Writer writer = {plot, excerpt, detail, dot_open(), written, *edges_left};
    write_states(&writer);
    for (size_t i = 0; i < plot->track_count; i++)
        if (plot->tracks[i].trace->machine) write_track(&writer, i);
    write_starts(&writer);
    for (int i = 0; i < (int)excerpt->states->len; i++) write_edges(&writer, i);
    *edges_left = writer.edges_left;
    return g_string_append(writer.out, "}\n");
}
