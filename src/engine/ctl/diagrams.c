/* A state is its number in binary. Each bit of this state comes just before the same bit of the next, so a
 * move that adds a constant, as on a grid, needs only a few nodes for each bit. */
#include "engine/ctl/diagrams.h"

#include <math.h>

enum { UNKNOWN = -1, NODES_PER_EFFORT = 2, KEYS_BETWEEN_CHECKS = 1 << 10 };

/* The values of all variables, the first in the highest bit. */
typedef uint64_t Key;

typedef struct Diagrams {
    Labelling *labelling;
    const Temporal *formula;
    Effort most_effort;
    int bits;
    Key *keys;  /* scratch, with room for every edge */
    BDD *known; /* by the id of a subformula */
    BDD reachable, relation, next_variables;
    bddPair *to_next;
    size_t relation_nodes;
    size_t visits; /* an estimate of the work that made no node */
    Effort effort;
} Diagrams;

static void check_limits(Diagrams *self) {
    self->effort = (buddy_nodes_made() + self->visits) / NODES_PER_EFFORT;
    if (budget_stopped(self->labelling->budget) || (self->most_effort && self->effort > self->most_effort))
        buddy_stop();
}

/* Moves bit i to bit 2i. */
static Key spread(State state) {
    Key key = state;
    key = (key | key << 16) & 0x0000FFFF0000FFFF;
    key = (key | key << 8) & 0x00FF00FF00FF00FF;
    key = (key | key << 4) & 0x0F0F0F0F0F0F0F0F;
    key = (key | key << 2) & 0x3333333333333333;
    return (key | key << 1) & 0x5555555555555555;
}

/* The set of the keys, which it reorders, over every `stride`th variable from this one. It holds a reference.
 */
static BDD diagram_of_keys(Diagrams *self, Key *keys, size_t count, int variable, int stride) {
    if (!count) return bdd_false();
    if (variable >= 2 * self->bits) return bdd_true();
    if (count > KEYS_BETWEEN_CHECKS) check_limits(self);
    const int bit = 2 * self->bits - 1 - variable;
    size_t zeros = 0;
    for (size_t i = 0; i < count; i++) {
        const Key key = keys[i];
        keys[i] = keys[zeros];
        keys[zeros] = key;
        zeros += !(key >> bit & 1);
    }
    BDD low = diagram_of_keys(self, keys, zeros, variable + stride, stride);
    const BDD high = diagram_of_keys(self, keys + zeros, count - zeros, variable + stride, stride);
    buddy_assign(&low, bdd_ite(bdd_ithvar(variable), high, low));
    bdd_delref(high);
    return low;
}

/* The reachable states that are in the set, or all of them if it is NULL. */
static BDD diagram_of_set(Diagrams *self, const StateWord *set) {
    const Labelling *labelling = self->labelling;
    size_t count = 0;
    for (size_t i = 0; i < labelling->state_count; i++)
        if (!set || state_set_has(set, labelling->states[i]))
            self->keys[count++] = spread(labelling->states[i]) << 1;
    if (set && count == labelling->state_count) return bdd_addref(self->reachable);
    return diagram_of_keys(self, self->keys, count, 0, 2);
}

/* Adds the states whose first `depth` bits are `prefix`. */
static void add_members(const Diagrams *self, BDD diagram, int depth, State prefix, StateWord *set) {
    if (diagram == bdd_false()) return;
    if (depth == self->bits) {
        state_set_put(set, prefix, true);
        return;
    }
    const bool tests = diagram != bdd_true() && bdd_var(diagram) == 2 * depth;
    add_members(self, tests ? bdd_low(diagram) : diagram, depth + 1, 2 * prefix, set);
    add_members(self, tests ? bdd_high(diagram) : diagram, depth + 1, 2 * prefix + 1, set);
}

static void encode_machine(Diagrams *self) {
    const Edges *edges = &self->labelling->successors;
    for (State state = 0; state < edges->state_count; state++)
        for (uint32_t k = edges->first[state]; k < edges->first[state + 1]; k++)
            self->keys[k] = spread(state) << 1 | spread(edges->neighbours[k]);
    self->relation = diagram_of_keys(self, self->keys, edges->first[edges->state_count], 0, 1);
    self->relation_nodes = (size_t)bdd_nodecount(self->relation);
    self->reachable = diagram_of_set(self, NULL);
    self->to_next = bdd_newpair();
    self->next_variables = bdd_true();
    for (int bit = self->bits; bit-- > 0;) {
        bdd_setpair(self->to_next, 2 * bit, 2 * bit + 1);
        buddy_assign(&self->next_variables, bdd_and(bdd_ithvar(2 * bit + 1), self->next_variables));
    }
}

/* Replaces a set by the states that have a successor in it. */
static void step_back(Diagrams *self, BDD *set) {
    check_limits(self);
    buddy_assign(set, bdd_replace(*set, self->to_next));
    buddy_assign(set, bdd_appex(self->relation, *set, bddop_and, self->next_variables));
}

/* The least fixpoint. Only the states that joined last can bring in more. */
static BDD some_until(Diagrams *self, BDD before, BDD goal) {
    BDD open = bdd_addref(bdd_apply(before, goal, bddop_diff)), joined = bdd_addref(goal);
    while (joined != bdd_false() && open != bdd_false()) {
        self->visits += (size_t)sqrt((double)self->relation_nodes);
        step_back(self, &joined);
        buddy_assign(&joined, bdd_and(joined, open));
        buddy_assign(&open, bdd_apply(open, joined, bddop_diff));
    }
    buddy_assign(&joined, bdd_or(before, goal));
    buddy_assign(&joined, bdd_apply(joined, open, bddop_diff));
    bdd_delref(open);
    return joined;
}

/* The greatest fixpoint. */
static BDD some_always(Diagrams *self, BDD inside) {
    BDD kept = bdd_addref(inside), before = bdd_false();
    while (kept != before) {
        self->visits += self->relation_nodes;
        buddy_assign(&before, kept);
        step_back(self, &kept);
        buddy_assign(&kept, bdd_and(kept, before));
    }
    bdd_delref(before);
    return kept;
}

static BDD diagram_of(Diagrams *self, const Temporal *formula);

/* Every diagram holds a reference, and has reachable states alone. */
static BDD evaluate(Diagrams *self, const Temporal *formula) {
    if (formula->op == TEMPORAL_ATOM) return diagram_of_set(self, labelling_of(self->labelling, formula));
    BDD left = diagram_of(self, formula->left);
    const BDD right = formula->right ? diagram_of(self, formula->right) : bdd_false();
    switch (formula->op) {
    case TEMPORAL_NOT: return bdd_addref(bdd_apply(self->reachable, left, bddop_diff));
    case TEMPORAL_AND: return bdd_addref(bdd_and(left, right));
    case TEMPORAL_OR: return bdd_addref(bdd_or(left, right));
    case TEMPORAL_UNTIL: return some_until(self, left, right);
    case TEMPORAL_ALWAYS: return some_always(self, left);
    case TEMPORAL_NEXT:
        self->visits += self->relation_nodes;
        bdd_addref(left);
        step_back(self, &left);
        return left;
    default:
        left = bdd_addref(bdd_xor(left, right));
        buddy_assign(&left, bdd_apply(self->reachable, left, bddop_diff));
        return left;
    }
}

static BDD diagram_of(Diagrams *self, const Temporal *formula) {
    if (self->known[formula->id] != UNKNOWN) return self->known[formula->id];
    const BDD diagram = self->known[formula->id] = evaluate(self, formula);
    if (formula->paths != PATHS_NONE) {
        StateWord *set = self->labelling->sets->pdata[formula->id] =
            state_set_new(self->labelling->machine->state_count);
        add_members(self, diagram, 0, 0, set);
    }
    check_limits(self);
    return diagram;
}

static void label(void *context) {
    Diagrams *self = context;
    encode_machine(self);
    diagram_of(self, self->formula);
}

BuddyEnd diagrams_label(Labelling *labelling, const Temporal *formula, Effort most_effort) {
    const size_t states = labelling->machine->state_count, edges = labelling->successors.first[states];
    g_autofree Key *keys = g_new(Key, edges);
    g_autofree BDD *known = g_new(BDD, labelling->sets->len);
    for (size_t i = 0; i < labelling->sets->len; i++) known[i] = UNKNOWN;
    Diagrams self = {.labelling = labelling,
                     .formula = formula,
                     .most_effort = most_effort,
                     .bits = (int)g_bit_storage(states - 1),
                     .keys = keys,
                     .known = known};
    const BuddyEnd end = buddy_run(2 * self.bits, edges, labelling->budget, label, &self);
    labelling->effort += self.effort;
    return end;
}
