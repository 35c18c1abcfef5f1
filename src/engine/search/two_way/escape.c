#include "engine/search/two_way/escape.h"

#include "base/set_table.h"
#include "model/distance.h"
#include "model/image.h"
#include "model/observer/estimator.h"

enum {
    NODE_NANOSECONDS = 160,
    WORD_NANOSECONDS = 6,
    STATE_NANOSECONDS = 8,
    WIDTH_GROWTH = 8,
    NEAR_STEPS = 16
};

typedef uint32_t NodeId; /* from 1 */

typedef struct EscapeNode {
    State real;
    uint32_t companions;
    int32_t depth; /* 0 unless it is limited */
    NodeId parent;
    NodeId older; /* at the same state */
} EscapeNode;

typedef struct EscapeTree {
    VECTOR(EscapeNode) nodes;
    NodeId *newest; /* by state */
} EscapeTree;

struct Escapes {
    const Machine *world;
    Work *work;
    int32_t look_back;
    Bits barred;
    StateEstimator *estimator;
    ImageOperator *image;
    const int32_t *distances; /* from the initial states */
    BitSet initial;
    SetTable sets;
    Interner steps;           /* a Side, a set and a look -> the next set */
    EscapeTree trees[2];      /* by Side */
    BitSet moved, neighbours; /* scratch */

    /* During a search: */
    size_t kept;      /* how many nodes its tree had before */
    size_t width;     /* how many it may add at one state */
    bool has_dropped; /* a node, for that reason */
};

Escapes *escapes_new(Arena *arena, const Machine *world, const Knowledge *knowledge, Bits barred,
                     Work *work) {
    Escapes *escapes = ARENA_NEW(arena, Escapes, 1);
    *escapes = (Escapes){
        .world = world,
        .work = work,
        .look_back = knowledge->look_back,
        .barred = barred,
        .estimator = estimator_new(arena, world, knowledge, fact_monitor_new(arena, knowledge->fact),
                                   work->budget, &work->spent),
        .image = image_new(arena, world),
        .distances =
            arena_adopt(arena, distances_from(world, world->initial, world->initial_count, NULL), g_free)};
    work_spend(work, world->state_count * STATE_NANOSECONDS);
    bitset_init_in(arena, &escapes->initial, world->state_count);
    bitset_init_in(arena, &escapes->moved, world->state_count);
    bitset_init_in(arena, &escapes->neighbours, world->state_count);
    for (size_t i = 0; i < world->initial_count; i++) bitset_add(&escapes->initial, world->initial[i]);
    set_table_init_in(arena, &escapes->sets);
    interner_init_in(arena, &escapes->steps, sizeof(uint32_t));

    for (Side side = SIDE_PAST; side <= SIDE_FUTURE; side++) {
        EscapeTree *tree = &escapes->trees[side];
        tree->newest = arena_adopt(arena, g_new0(NodeId, world->state_count), g_free);
        arena_adopt(arena, &tree->nodes, vector_clear);
        *VECTOR_PUSH(&tree->nodes) = (EscapeNode){0};
    }
    return escapes;
}

bool escapes_can_reach(const Escapes *escapes, State state) {
    return escapes->distances[state] != UNREACHABLE;
}

static void add_moved(Escapes *escapes, Side side, Bits from, BitSet *to) {
    (side == SIDE_PAST ? image_add_sources : image_add)(escapes->image, from, to);
    work_spend(escapes->work, (from.end - from.first) * WORD_NANOSECONDS);
    if (!escapes->world->terrain) work_spend(escapes->work, bits_count(from) * STATE_NANOSECONDS);
}

/* Valid until the next call. */
static Bits neighbours_of(Escapes *escapes, Side side, State state) {
    BitWord word;
    bitset_remove_all(&escapes->neighbours);
    add_moved(escapes, side, bits_of_one(state, &word), &escapes->neighbours);
    return bitset_bits(&escapes->neighbours);
}

/* Those of `escapes->moved` that have the look. It is left empty. */
static uint32_t keep_alike(Escapes *escapes, uint32_t look) {
    bitset_intersect(&escapes->moved, estimator_states_with(escapes->estimator, look));
    bitset_subtract(&escapes->moved, escapes->barred);
    return set_table_take(&escapes->sets, &escapes->moved);
}

static uint32_t those_like(Escapes *escapes, Bits states, State real) {
    bitset_unite(&escapes->moved, states);
    return keep_alike(escapes, estimator_look(escapes->estimator, real));
}

/* Where the companions are when the real path has come to that state. */
static uint32_t accompany(Escapes *escapes, Side side, uint32_t companions, State real) {
    const uint32_t look = estimator_look(escapes->estimator, real);
    uint32_t *next;
    if (interner_recall(&escapes->steps, WORDS(side, companions, look), &next)) return *next;
    add_moved(escapes, side, set_table_bits(&escapes->sets, companions), &escapes->moved);
    return *next = keep_alike(escapes, look);
}

static bool is_covered(Escapes *escapes, const EscapeTree *tree, const EscapeNode *node) {
    size_t left = escapes->work->tuning->compared_escapes;
    for (NodeId id = tree->newest[node->real]; id; id = tree->nodes.items[id].older, left -= left > 0) {
        const EscapeNode *other = &tree->nodes.items[id];
        work_spend(escapes->work, STATE_NANOSECONDS);
        if (other->depth > node->depth) continue;
        if (other->companions == node->companions) return true;
        if (left && set_table_within(&escapes->sets, other->companions, node->companions)) return true;
    }
    return false;
}

static bool has_escaped(Escapes *escapes, Side side, const EscapeNode *node, Bits companions) {
    if (node->companions == EMPTY_SET) return true;
    if (side == SIDE_FUTURE || escapes->distances[node->real] > 0) return false;
    bitset_unite_common(&escapes->moved, companions, bitset_bits(&escapes->initial));
    const bool none_starts = bitset_is_empty(&escapes->moved);
    bitset_remove_all(&escapes->moved);
    return none_starts;
}

/* A node with fewer companions than all the others at its state is worth a place beyond the width. */
static bool is_one_too_many(Escapes *escapes, const EscapeTree *tree, const EscapeNode *node) {
    size_t count = 0;
    bool is_smallest = true;
    for (NodeId id = tree->newest[node->real]; id >= escapes->kept; id = tree->nodes.items[id].older, count++)
        is_smallest &= set_table_size(&escapes->sets, node->companions) <
                       set_table_size(&escapes->sets, tree->nodes.items[id].companions);
    return count >= escapes->width && !is_smallest;
}

/* Adds the node if it is worth expanding. Returns whether it has escaped. */
static bool visit(Escapes *escapes, Side side, EscapeNode node) {
    EscapeTree *tree = &escapes->trees[side];
    const Bits companions = set_table_bits(&escapes->sets, node.companions);
    work_spend(escapes->work, NODE_NANOSECONDS + escapes->sets.words_read);
    escapes->sets.words_read = 0;
    if (bits_has(companions, node.real) || is_covered(escapes, tree, &node)) return false;
    if (is_one_too_many(escapes, tree, &node)) {
        escapes->has_dropped = true;
        return false;
    }
    node.older = tree->newest[node.real];
    tree->newest[node.real] = (NodeId)tree->nodes.count;
    *VECTOR_PUSH(&tree->nodes) = node;
    return has_escaped(escapes, side, &node, companions);
}

static bool expand(Escapes *escapes, Side side, NodeId id) {
    const EscapeNode from = escapes->trees[side].nodes.items[id];
    const bool is_limited = side == SIDE_FUTURE && escapes->look_back != EVER;
    if (is_limited && from.depth == escapes->look_back) return false;
    const Bits neighbours = neighbours_of(escapes, side, from.real);
    FOR_EACH_BIT(real, neighbours) {
        if (!escapes_can_reach(escapes, real)) continue;
        const uint32_t companions = accompany(escapes, side, from.companions, real);
        if (visit(escapes, side, (EscapeNode){real, companions, from.depth + is_limited, .parent = id}))
            return true;
    }
    return false;
}

static State state_nearer_the_start(Escapes *escapes, State state) {
    const Bits sources = neighbours_of(escapes, SIDE_PAST, state);
    FOR_EACH_BIT(source, sources) {
        if (escapes->distances[source] == escapes->distances[state] - 1) return source;
    }
    g_assert_not_reached();
}

/* The way to the last node; and for a past, a shortest way on from there. */
static void write_path(Escapes *escapes, Side side, GArray *path) {
    const EscapeNode *nodes = escapes->trees[side].nodes.items;
    const NodeId last = (NodeId)escapes->trees[side].nodes.count - 1;
    guint length = 0;
    for (NodeId id = last; id; id = nodes[id].parent) length++;
    g_array_set_size(path, length);
    for (NodeId id = last; id; id = nodes[id].parent) g_array_index(path, State, --length) = nodes[id].real;
    for (State state = nodes[last].real; side == SIDE_PAST && escapes->distances[state] > 0;) {
        state = state_nearer_the_start(escapes, state);
        g_array_append_val(path, state);
    }
}

static bool visit_origins(Escapes *escapes, Side side, Bits origins, Bits companions) {
    g_auto(Interner) by_look = interner_new(sizeof(uint32_t));
    FOR_EACH_BIT(real, origins) {
        if (!escapes_can_reach(escapes, real)) continue;
        uint32_t *alike;
        if (!interner_recall(&by_look, WORDS(estimator_look(escapes->estimator, real)), &alike))
            *alike = those_like(escapes, companions, real);
        if (visit(escapes, side, (EscapeNode){.real = real, .companions = *alike})) return true;
    }
    return false;
}

static Outcome search(Escapes *escapes, Side side, Bits origins, Bits companions, GArray *path) {
    EscapeTree *tree = &escapes->trees[side];
    const size_t kept = escapes->kept = tree->nodes.count;
    escapes->has_dropped = false;
    bool is_found = visit_origins(escapes, side, origins, companions);
    size_t next = kept;
    while (!is_found && next < tree->nodes.count && !work_exhausted(escapes->work))
        is_found = expand(escapes, side, (NodeId)next++);
    if (!is_found && next == tree->nodes.count && !escapes->has_dropped) return OUTCOME_NONE_EXISTS;
    if (is_found) write_path(escapes, side, path);
    while (tree->nodes.count > kept) {
        const EscapeNode *node = &tree->nodes.items[--tree->nodes.count];
        tree->newest[node->real] = node->older;
    }
    return is_found ? OUTCOME_FOUND : OUTCOME_UNDECIDED;
}

Outcome escape_find(Escapes *escapes, Side side, Bits origins, Bits companions, GArray *path) {
    for (escapes->width = escapes->work->tuning->narrow_escape_width;; escapes->width *= WIDTH_GROWTH) {
        const Outcome outcome = search(escapes, side, origins, companions, path);
        if (outcome != OUTCOME_UNDECIDED || work_exhausted(escapes->work)) return outcome;
    }
}

Bits escape_companions(Escapes *escapes, Side side, const GArray *path) {
    const State *states = (const State *)path->data, last = states[path->len - 1];
    const Bits ends = side == SIDE_PAST ? bitset_bits(&escapes->initial)
                                        : estimator_states_with(escapes->estimator,
                                                                estimator_look(escapes->estimator, last));
    uint32_t set = those_like(escapes, ends, last);
    for (guint at = path->len - 1; at-- > 0;)
        set = accompany(escapes, side == SIDE_PAST ? SIDE_FUTURE : SIDE_PAST, set, states[at]);
    work_spend(escapes->work, path->len * NODE_NANOSECONDS);
    return set_table_bits(&escapes->sets, set);
}

State escapes_nearest(Escapes *escapes, State state, Bits states) {
    g_auto(BitSet) ball = bitset_new(escapes->world->state_count);
    bitset_add(&ball, state);
    State nearest = NO_BIT;
    for (size_t step = 0; step < NEAR_STEPS && nearest == NO_BIT; step++) {
        add_moved(escapes, SIDE_PAST, bitset_bits(&ball), &escapes->moved);
        add_moved(escapes, SIDE_FUTURE, bitset_bits(&ball), &escapes->moved);
        bitset_unite(&ball, bitset_bits(&escapes->moved));
        bitset_intersect(&escapes->moved, states);
        nearest = bits_next(bitset_bits(&escapes->moved), 0);
        bitset_remove_all(&escapes->moved);
    }
    return nearest == NO_BIT ? bits_next(states, 0) : nearest;
}
