/* States are matched by name, since a trace with a given plan runs on a machine of its own. */
#include "report/figure/diagram/excerpt.h"

#include "model/graph.h"
#include "report/values.h"

int excerpt_find(const Excerpt *excerpt, Value pos) {
    return GPOINTER_TO_INT(g_hash_table_lookup(excerpt->numbers, GSIZE_TO_POINTER(pos))) - 1;
}

GArray *excerpt_hops(const Excerpt *excerpt, int index) {
    const Machine *machine = excerpt->machine;
    GArray *hops = g_array_new(false, false, sizeof(Hop));
    const size_t count = machine_moves(machine, excerpt_state(excerpt, index), excerpt->moves);
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(hops, &(Hop){excerpt->moves[i], excerpt->moves[i].to, 1}, 1);
    for (guint i = 0; i < hops->len; i++)
        for (Hop *hop = &g_array_index(hops, Hop, i); hop->to >= excerpt->named_count; hop->duration++) {
            machine_moves(machine, hop->to, excerpt->moves);
            hop->to = excerpt->moves[excerpt->moves[0].to == hop->to].to; /* the move that is no wait */
        }
    return hops;
}

static void add_state(Excerpt *excerpt, State state, size_t most_states) {
    const Value pos = machine_pos(excerpt->machine, state);
    if (state >= excerpt->named_count || excerpt_find(excerpt, pos) != ABSENT) return;
    if (excerpt->states->len >= most_states) {
        excerpt->whole = false;
        return;
    }
    g_array_append_val(excerpt->states, state);
    g_hash_table_insert(excerpt->numbers, GSIZE_TO_POINTER(pos), GUINT_TO_POINTER(excerpt->states->len));
}

/* Follows the trace on the excerpt's machine. */
static void add_trace(Excerpt *excerpt, const Trace *trace, size_t most_states) {
    const Machine *machine = excerpt->machine;
    size_t count = machine->initial_count;
    State state = 0;
    for (size_t step = 0; step < trace->length; step++) {
        for (size_t i = 0; i < count; i++) {
            const State next = step ? excerpt->moves[i].to : machine->initial[i];
            if (machine_pos(machine, next) == trace_value(trace, step, VAR_POS)) state = next;
        }
        add_state(excerpt, state, most_states);
        count = machine_moves(machine, state, excerpt->moves);
    }
}

Excerpt excerpt_take(const Plot *plot, size_t most_states) {
    const Machine *machine = model_machine(plot->model, WHOLE_MODEL, plot->budget);
    Excerpt excerpt = {.machine = machine,
                       .states = g_array_new(false, false, sizeof(State)),
                       .numbers = g_hash_table_new(NULL, NULL),
                       .whole = true};
    if (!machine) return excerpt;
    excerpt.moves = g_new(Step, machine->most_moves);
    excerpt.named_count = machine->state_count;
    if (plot->model->kind == MODEL_GRAPH) graph_state_names((const Graph *)plot->model, &excerpt.named_count);
    for (size_t i = 0; i < plot->track_count; i++)
        if (plot->tracks[i].trace->machine) add_trace(&excerpt, plot->tracks[i].trace, most_states);
    excerpt.traced = excerpt.states->len;
    for (size_t i = 0; i < machine->initial_count; i++) add_state(&excerpt, machine->initial[i], most_states);
    for (int next = 0; next < (int)excerpt.states->len && excerpt.whole; next++) {
        g_autoptr(GArray) hops = excerpt_hops(&excerpt, next);
        for (guint i = 0; i < hops->len; i++)
            add_state(&excerpt, g_array_index(hops, Hop, i).to, most_states);
    }
    return excerpt;
}

void excerpt_clear(Excerpt *excerpt) {
    g_array_unref(excerpt->states);
    g_hash_table_unref(excerpt->numbers);
    g_free(excerpt->moves);
}
