/* States are matched by name, since a trace with a given plan runs on a machine of its own. */
#include "report/figure/diagram/diagram.h"

int excerpt_find(const Excerpt *excerpt, Value pos) {
    return GPOINTER_TO_INT(g_hash_table_lookup(excerpt->numbers, GSIZE_TO_POINTER(pos))) - 1;
}

static void add_state(Excerpt *excerpt, State state, size_t most_states) {
    const Value pos = machine_pos(excerpt->machine, state);
    if (excerpt_find(excerpt, pos) != ABSENT) return;
    if (excerpt->states->len >= most_states) {
        excerpt->whole = false;
        return;
    }
    g_array_append_val(excerpt->states, state);
    g_hash_table_insert(excerpt->numbers, GSIZE_TO_POINTER(pos), GUINT_TO_POINTER(excerpt->states->len));
}

/* Follows the track on the excerpt's machine. */
static void add_track(Excerpt *excerpt, const Track *track, Step *moves, size_t most_states) {
    const Machine *machine = excerpt->machine;
    size_t count = 0;
    State state = 0;
    for (Time step = 0; step <= track->last; step++) {
        const Value pos = track_value(track, VAR_POS, step);
        for (size_t i = 0; i < (step ? count : machine->initial_count); i++) {
            const State next = step ? moves[i].to : machine->initial[i];
            if (machine_pos(machine, next) == pos) state = next;
        }
        add_state(excerpt, state, most_states);
        count = machine_moves(machine, state, moves);
    }
}

Excerpt excerpt_take(const Plot *plot, size_t most_states) {
    const Machine *machine = model_machine(plot->model, WHOLE_MODEL, plot->budget);
    Excerpt excerpt = {machine, g_array_new(false, false, sizeof(State)), g_hash_table_new(NULL, NULL), 0,
                       true};
    if (!machine) return excerpt;
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    for (size_t i = 0; i < plot->track_count; i++)
        if (plot->tracks[i].trace->machine) add_track(&excerpt, &plot->tracks[i], moves, most_states);
    excerpt.traced = excerpt.states->len;
    for (size_t i = 0; i < machine->initial_count; i++) add_state(&excerpt, machine->initial[i], most_states);
    for (guint next = 0; next < excerpt.states->len && excerpt.whole; next++) {
        const size_t count = machine_moves(machine, g_array_index(excerpt.states, State, next), moves);
        for (size_t i = 0; i < count; i++) add_state(&excerpt, moves[i].to, most_states);
    }
    return excerpt;
}

void excerpt_clear(Excerpt *excerpt) {
    g_array_unref(excerpt->states);
    g_hash_table_unref(excerpt->numbers);
}
