#include "model/follower.h"

#include <string.h>

enum { MOST_STAYS_LISTED = 1 << 16 };

typedef struct Follower {
    Machine machine;
    PlanEnding ending;
    Symbol stay;
    GArray *nodes; /* of Node: the states before the copy of the base */
    GArray *steps;
    State *initial;
} Follower;

typedef struct Node {
    State base;
    uint32_t first_step, step_count;
} Node;

static Node *node_at(const Follower *self, State state) { return &g_array_index(self->nodes, Node, state); }

static State base_state(const Machine *machine, State state) {
    const Follower *self = (const Follower *)machine;
    return state < self->nodes->len ? node_at(self, state)->base : state - self->nodes->len;
}

/* The steps of the base from one of its states, once the plan is over. A robot's `stay` may change its
 * values. */
static size_t moves_after(const Follower *self, State state, Step *out) {
    const size_t count = machine_moves(self->machine.base, state, out);
    if (self->ending != THEN_STAYS) return count;
    for (size_t i = 0; self->machine.grid && i < count; i++)
        if (out[i].action == self->stay) return out[0] = out[i], 1;
    return steps_keep_waiting(out, count, self->stay);
}

static size_t follower_moves(const Machine *machine, State state, Step *out) {
    const Follower *self = (const Follower *)machine;
    if (state < self->nodes->len) {
        const Node *node = node_at(self, state);
        for (size_t i = 0; i < node->step_count; i++)
            out[i] = g_array_index(self->steps, Step, node->first_step + i);
        return node->step_count;
    }
    const size_t count = moves_after(self, state - self->nodes->len, out);
    for (size_t i = 0; i < count; i++) out[i] = (Step){state, out[i].action, out[i].to + self->nodes->len};
    return count;
}

static Value follower_value(const Machine *machine, VariableId variable, Step step) {
    return machine_value(machine->base, variable, machine_base_step(machine, step));
}

static void follower_free(Machine *machine) {
    Follower *self = (Follower *)machine;
    g_array_unref(self->nodes);
    g_array_unref(self->steps);
    g_free(self->initial);
    g_free(self);
}

static Follower *start(const Machine *base, PlanEnding ending, size_t initial_count) {
    static const MachineOps ops = {
        .moves = follower_moves, .value = follower_value, .base_state = base_state, .free = follower_free};
    Follower *self = g_new(Follower, 1);
    *self = (Follower){.ending = ending,
                       .stay = symbol_intern("stay"),
                       .nodes = g_array_new(false, false, sizeof(Node)),
                       .steps = g_array_new(false, false, sizeof(Step)),
                       .initial = g_new(State, initial_count)};
    for (State i = 0; i < initial_count; i++) self->initial[i] = i;
    self->machine = (Machine){.ops = &ops,
                              .signature = base->signature,
                              .initial = self->initial,
                              .initial_count = initial_count,
                              .grid = base->grid,
                              .base = base};
    return self;
}

static void add_node(Follower *self, State state) {
    g_array_append_vals(self->nodes, &(Node){.base = state}, 1);
}

/* The steps of one node are added together. */
static void add_step(Follower *self, Step step) {
    Node *node = node_at(self, step.state);
    if (!node->step_count++) node->first_step = self->steps->len;
    self->machine.most_moves = MAX(self->machine.most_moves, node->step_count);
    g_array_append_val(self->steps, step);
}

/* `layer` has one more than the node of each state of the base at one time. */
static State node_in(Follower *self, GHashTable *layer, State state) {
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(layer, GUINT_TO_POINTER(state)));
    if (!found) {
        add_node(self, state);
        g_hash_table_insert(layer, GUINT_TO_POINTER(state), GUINT_TO_POINTER(found = self->nodes->len));
    }
    return found - 1;
}

/* Adds the states through which a robot's `stay` leads from the last layer, so that it may need no copy. */
static void add_stays(Follower *self, State first, GHashTable *layer, Step *moves) {
    const guint most = self->nodes->len + MOST_STAYS_LISTED;
    for (State node = first; node < self->nodes->len && self->nodes->len < most; node++)
        if (moves_after(self, node_at(self, node)->base, moves) == 1 && moves->action == self->stay)
            node_in(self, layer, moves->to);
}

/* Gives the last layer, which is the nodes from `first` on, its steps. Returns whether one leads into the
 * copy of the base. */
static bool add_ending(Follower *self, State first, GHashTable *layer) {
    g_autofree Step *moves = g_new(Step, self->machine.base->most_moves);
    const bool stays = self->ending == THEN_STAYS;
    if (stays && self->machine.grid) add_stays(self, first, layer, moves);
    bool leaves = false;
    for (State node = first; node < self->nodes->len; node++) {
        const size_t count = moves_after(self, node_at(self, node)->base, moves);
        for (size_t i = 0; i < count; i++) {
            const bool waits = stays && (moves[i].to == moves[i].state || moves[i].action == self->stay) &&
                               g_hash_table_contains(layer, GUINT_TO_POINTER(moves[i].to));
            const State to = waits ? node_in(self, layer, moves[i].to) : self->nodes->len + moves[i].to;
            add_step(self, (Step){node, moves[i].action, to});
            leaves |= !waits;
        }
    }
    return leaves;
}

Machine *follower_new(const Machine *base, const Course *course, PlanEnding ending) {
    Follower *self = start(base, ending, course->initial_count);
    g_autoptr(GHashTable) even = g_hash_table_new(NULL, NULL), odd = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < course->initial_count; i++) node_in(self, even, course->initial[i]);
    State last_layer = 0;
    for (size_t time = 0; time < course->length; time++) {
        GHashTable *now = time % 2 ? odd : even, *next = time % 2 ? even : odd;
        g_hash_table_remove_all(next);
        last_layer = self->nodes->len;
        for (size_t i = course->starts[time]; i < course->starts[time + 1]; i++) {
            const Step step = course->steps[i];
            const State from = node_in(self, now, step.state);
            add_step(self, (Step){from, step.action, node_in(self, next, step.to)});
        }
    }
    const bool leaves = add_ending(self, last_layer, course->length % 2 ? odd : even);
    self->machine.state_count = self->nodes->len + (leaves ? base->state_count : 0);
    if (leaves && !machine_can_list_states(base)) self->machine.abstraction = base->abstraction;
    if (leaves) self->machine.most_moves = MAX(self->machine.most_moves, base->most_moves);
    return &self->machine;
}

Machine *machine_following(const Machine *base, const Step *steps, size_t count, PlanEnding ending) {
    g_autofree size_t *starts = g_new(size_t, count + 1);
    for (size_t time = 0; time <= count; time++) starts[time] = time;
    const Course course = {count ? &steps[0].state : base->initial, count ? 1 : base->initial_count, steps,
                           starts, count};
    return follower_new(base, &course, ending);
}

Machine *follower_of_lassos(const Machine *base, const Step *steps, size_t count, const State *initial,
                            size_t initial_count) {
    Follower *self = start(base, THEN_STAYS, initial_count);
    memcpy(self->initial, initial, initial_count * sizeof *initial);
    for (State i = 0; i < count; i++) {
        add_node(self, steps[i].state);
        add_step(self, (Step){i, steps[i].action, steps[i].to});
    }
    self->machine.state_count = count;
    return &self->machine;
}
