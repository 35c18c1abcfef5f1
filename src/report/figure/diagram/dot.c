/* An excerpt as DOT. Each track has edges of its own, so that tracks which share a move run side by side. */
#include "report/figure/diagram/diagram.h"

#include <string.h>

enum { MOST_IN_A_LABEL = 3 };

typedef struct Writer {
    const Plot *plot;
    const Excerpt *excerpt;
    Detail detail;
    GString *out;
    GHashTable *taken; /* "from to" for each edge of any track, and "from to track" */
    size_t edges_left;
} Writer;

/* In a DOT label a backslash starts an escape, and an ampersand an entity. */
static void append_escaped(GString *out, const char *text) {
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') g_string_append_c(out, '\\');
        g_string_append_c(out, g_ascii_iscntrl(*text) ? ' ' : *text);
        if (*text == '&') g_string_append(out, "amp;");
    }
}

static void append_item(GString *label, size_t *count, const char *separator, const char *text) {
    if (++*count > MOST_IN_A_LABEL + 1) return;
    if (*count > 1) g_string_append(label, separator);
    append_escaped(label, *count > MOST_IN_A_LABEL ? "…" : text);
}

static const char *name_of(const Machine *machine, State state) {
    return g_quark_to_string((Symbol)machine_pos(machine, state));
}

static void append_propositions(GString *out, const Machine *machine, State state) {
    g_autoptr(GString) list = g_string_new(NULL);
    size_t count = 0;
    for (VariableId i = VAR_PASSAGE + 1; i < signature_size(machine->signature) && count <= MOST_IN_A_LABEL;
         i++) {
        const Variable *variable = signature_variable(machine->signature, i);
        if (variable->sort.kind == SORT_BOOL && machine_value(machine, i, (Step){.state = state}))
            append_item(list, &count, ", ", variable->name);
    }
    if (count > 0) g_string_append_printf(out, "\\n{%s}", list->str);
}

static void write_states(const Writer *writer) {
    const Excerpt *excerpt = writer->excerpt;
    const Result *result = writer->plot->result;
    g_autofree bool *satisfies = g_new0(bool, excerpt->states->len + 1); /* the first is for those left out */
    for (size_t i = 0; i < result->satisfying_count; i++)
        satisfies[excerpt_find(excerpt, result->satisfying[i]) + 1] = true;
    for (guint i = 0; i < excerpt->states->len; i++) {
        const State state = g_array_index(excerpt->states, State, i);
        const bool named =
            writer->detail < DETAIL_TRACED || (writer->detail == DETAIL_TRACED && i < excerpt->traced);
        g_string_append_printf(writer->out, "  n%u [label=\"", i);
        if (named) append_escaped(writer->out, name_of(excerpt->machine, state));
        if (writer->detail <= DETAIL_PROPOSITIONS) append_propositions(writer->out, excerpt->machine, state);
        g_string_append(writer->out, named ? "\"" : "\", shape=circle, width=0.25, height=0.25");
        if (satisfies[i + 1])
            g_string_append_printf(writer->out, ", fillcolor=\"#%06x\", class=satisfying",
                                   style_tint(COLOUR_SHADE, 0.3) & 0xFFFFFF);
        g_string_append(writer->out, "];\n");
    }
}

/* The actions that lead from one state to the other, except those that say nothing. */
static void append_actions(const Writer *writer, const Step *moves, size_t move_count, State to) {
    const Machine *machine = writer->excerpt->machine;
    size_t count = 0;
    g_string_append(writer->out, "label=\"");
    for (size_t i = 0; writer->detail == DETAIL_ACTIONS && i < move_count; i++) {
        const char *action = g_quark_to_string(moves[i].action);
        if (moves[i].to == to && strcmp(action, name_of(machine, to)) != 0 && strcmp(action, "stay") != 0)
            append_item(writer->out, &count, "\\n", action);
    }
    g_string_append_c(writer->out, '"');
}

static void append_look(const Writer *writer, size_t index) {
    const TraceStyle style = writer->plot->tracks[index].style;
    g_string_append_printf(writer->out, "class=track%zu, color=\"#%06x\", penwidth=3, arrowsize=1, style=%s",
                           index, style.colour & 0xFFFFFF,
                           style.dash == DASH_SOLID  ? "solid"
                           : style.dash == DASH_DOTS ? "dotted"
                                                     : "dashed");
}

static void write_track(Writer *writer, size_t index) {
    const Track *track = &writer->plot->tracks[index];
    const int start = excerpt_find(writer->excerpt, track_value(track, VAR_POS, 0));
    if (start == ABSENT) return;
    g_hash_table_add(writer->taken, g_strdup_printf("%d", start));
    g_string_append_printf(writer->out,
                           "  start%zu [shape=point, width=0.15, class=track%zu];\n  start%zu -> n%d [",
                           index, index, index, start);
    append_look(writer, index);
    g_string_append(writer->out, "];\n");
    for (Time step = 0; step < track->last && writer->edges_left > 0; step++) {
        const int from = excerpt_find(writer->excerpt, track_value(track, VAR_POS, step));
        const int to = excerpt_find(writer->excerpt, track_value(track, VAR_POS, step + 1));
        const bool paused = track->own[step] == track->own[step + 1] && track->trace->loop == ABSENT;
        if (from == ABSENT || to == ABSENT || paused ||
            !g_hash_table_add(writer->taken, g_strdup_printf("%d %d %zu", from, to, index)))
            continue;
        const Step move = {.action = track_step(track, step).action,
                           .to = g_array_index(writer->excerpt->states, State, to)};
        g_hash_table_add(writer->taken, g_strdup_printf("%d %d", from, to));
        const bool first =
            g_hash_table_add(writer->taken, g_strdup_printf("%d %d by %u", from, to, move.action));
        g_string_append_printf(writer->out, "  n%d -> n%d [", from, to);
        append_actions(writer, &move, first, move.to);
        g_string_append(writer->out, ", weight=4, ");
        append_look(writer, index);
        g_string_append(writer->out, "];\n");
        writer->edges_left--;
    }
}

static void write_starts(const Writer *writer) {
    const Machine *machine = writer->excerpt->machine;
    for (size_t i = 0; i < machine->initial_count; i++) {
        const int state = excerpt_find(writer->excerpt, machine_pos(machine, machine->initial[i]));
        if (state != ABSENT && g_hash_table_add(writer->taken, g_strdup_printf("%d", state)))
            g_string_append_printf(
                writer->out,
                "  initial%d [shape=point, width=0.08, fillcolor=gray35];\n  initial%d -> n%d;\n", state,
                state, state);
    }
}

static void write_edges(Writer *writer, guint from, Step *moves) {
    const Excerpt *excerpt = writer->excerpt;
    const size_t count = machine_moves(excerpt->machine, g_array_index(excerpt->states, State, from), moves);
    for (size_t i = 0; i < count && writer->edges_left > 0; i++) {
        const int to = excerpt_find(excerpt, machine_pos(excerpt->machine, moves[i].to));
        if (to == ABSENT || (to == (int)from && writer->detail >= DETAIL_TRACED)) continue;
        if (!g_hash_table_add(writer->taken, g_strdup_printf("%u %d", from, to))) continue;
        g_string_append_printf(writer->out, "  n%u -> n%d [", from, to);
        append_actions(writer, moves, count, moves[i].to);
        g_string_append(writer->out, "];\n");
        writer->edges_left--;
    }
}

GString *dot_write(const Plot *plot, const Excerpt *excerpt, Detail detail, size_t most_edges) {
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree Step *moves = g_new(Step, excerpt->machine->most_moves);
    Writer writer = {plot, excerpt, detail, g_string_new(NULL), taken, most_edges};
    g_string_append(writer.out, "digraph model {\n"
                                "  node [shape=box, style=\"rounded,filled\", fillcolor=white, color=gray35, "
                                "width=0.4, height=0.3, margin=\"0.13,0.06\"];\n"
                                "  edge [color=gray50, arrowsize=0.9];\n");
    write_states(&writer);
    for (size_t i = 0; i < plot->track_count; i++)
        if (plot->tracks[i].trace->machine) write_track(&writer, i);
    write_starts(&writer);
    for (guint i = 0; i < excerpt->states->len; i++) write_edges(&writer, i, moves);
    return g_string_append(writer.out, "}\n");
}
