#include "engine/search/two_way/escape.h"

#include "engine/search/two_way/size_queue.h"

enum { COMPARISON_NANOSECONDS = 8, WIDTH_GROWTH = 8 };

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
    Companions *companions;
    int32_t look_back;
    EscapeTree trees[2]; /* by Side */

    /* During a search: */
    Thoroughness how;
    SizeQueue open;
    size_t kept;      /* how many nodes its tree had before */
    size_t width;     /* how many it may add at one state */
    bool has_dropped; /* a node, for that reason */
};

Escapes *escapes_new(Arena *arena, Companions *companions, int32_t look_back) {
    Escapes *escapes = ARENA_NEW(arena, Escapes, 1);
    *escapes = (Escapes){.companions = companions, .look_back = look_back};
    for (Side side = SIDE_PAST; side <= SIDE_FUTURE; side++) {
        EscapeTree *tree = &escapes->trees[side];
        tree->newest = arena_adopt(arena, g_new0(NodeId, companions->world->state_count), g_free);
        arena_adopt(arena, &tree->nodes, vector_clear);
        *VECTOR_PUSH(&tree->nodes) = (EscapeNode){0};
    }
    arena_adopt(arena, &escapes->open, size_queue_clear);
    return escapes;
}

/* By a node whose id is above `last`. */
static bool is_covered(Escapes *escapes, const EscapeTree *tree, const EscapeNode *node, NodeId last) {
    size_t left = escapes->companions->work->tuning->compared_escapes;
    for (NodeId id = tree->newest[node->real]; id > last;
         id = tree->nodes.items[id].older, left -= left > 0) {
        const EscapeNode *other = &tree->nodes.items[id];
        work_spend(escapes->companions->work, COMPARISON_NANOSECONDS);
        if (other->depth > node->depth) continue;
        if (other->companions == node->companions) return true;
        if (left && set_table_within(&escapes->companions->sets, other->companions, node->companions))
            return true;
    }
    return false;
}

static bool has_escaped(Escapes *escapes, Side side, const EscapeNode *node, Bits companions) {
    if (node->companions == EMPTY_SET) return true;
    if (side == SIDE_FUTURE || escapes->companions->distances[node->real] > 0) return false;
    return !companions_meet(escapes->companions, companions, bitset_bits(&escapes->companions->initial));
}

/* A node with fewer companions than all the others at its state is worth a place beyond the width. */
static bool is_one_too_many(Escapes *escapes, const EscapeTree *tree, const EscapeNode *node) {
    size_t count = 0;
    bool is_smallest = true;
    for (NodeId id = tree->newest[node->real]; id >= escapes->kept; id = tree->nodes.items[id].older, count++)
        is_smallest &= set_table_size(&escapes->companions->sets, node->companions) <
                       set_table_size(&escapes->companions->sets, tree->nodes.items[id].companions);
    return count >= escapes->width && !is_smallest;
}

/* Adds the node if it is worth expanding. Returns whether it has escaped. */
static bool visit(Escapes *escapes, Side side, EscapeNode node) {
    EscapeTree *tree = &escapes->trees[side];
    const Bits companions = companions_bits(escapes->companions, node.companions);
    companions_count_node(escapes->companions);
    if (bits_has(companions, node.real) || is_covered(escapes, tree, &node, 0)) return false;
    if (is_one_too_many(escapes, tree, &node)) {
        escapes->has_dropped = true;
        return false;
    }
    node.older = tree->newest[node.real];
    tree->newest[node.real] = (NodeId)tree->nodes.count;
    *VECTOR_PUSH(&tree->nodes) = node;
    size_queue_add(&escapes->open, tree->newest[node.real],
                   escapes->how != EXHAUSTIVE ? 0
                                              : set_table_size(&escapes->companions->sets, node.companions));
    return has_escaped(escapes, side, &node, companions);
}

static bool expand(Escapes *escapes, Side side, NodeId id) {
    const EscapeNode from = escapes->trees[side].nodes.items[id];
    const bool is_limited = side == SIDE_FUTURE && escapes->look_back != EVER;
    if (is_limited && from.depth == escapes->look_back) return false;
    if (is_covered(escapes, &escapes->trees[side], &from, id)) return false;
    const Bits neighbours = companions_neighbours(escapes->companions, side, from.real);
    FOR_EACH_BIT(real, neighbours) {
        if (!companions_can_reach(escapes->companions, real)) continue;
        const uint32_t companions = companions_step(escapes->companions, side, from.companions, real);
        if (visit(escapes, side, (EscapeNode){real, companions, from.depth + is_limited, .parent = id}))
            return true;
    }
    return false;
}

static State state_nearer_the_start(Escapes *escapes, State state) {
    const Bits sources = companions_neighbours(escapes->companions, SIDE_PAST, state);
    FOR_EACH_BIT(source, sources) {
        if (escapes->companions->distances[source] == escapes->companions->distances[state] - 1)
            return source;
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
    for (State state = nodes[last].real; side == SIDE_PAST && escapes->companions->distances[state] > 0;) {
        state = state_nearer_the_start(escapes, state);
        g_array_append_val(path, state);
    }
}

static bool visit_origins(Escapes *escapes, Side side, Bits origins, Bits companions) {
    g_auto(Interner) by_look = interner_new(sizeof(uint32_t));
    FOR_EACH_BIT(real, origins) {
        if (!companions_can_reach(escapes->companions, real)) continue;
        uint32_t *alike;
        if (!interner_recall(&by_look, WORDS(estimator_look(escapes->companions->estimator, real)), &alike))
            *alike = companions_among(escapes->companions, companions, real);
        if (visit(escapes, side, (EscapeNode){.real = real, .companions = *alike})) return true;
    }
    return false;
}

static Outcome search(Escapes *escapes, Side side, Bits origins, Bits companions, GArray *path) {
    EscapeTree *tree = &escapes->trees[side];
    const size_t kept = escapes->kept = tree->nodes.count;
    escapes->has_dropped = false;
    size_queue_remove_all(&escapes->open);
    bool is_found = visit_origins(escapes, side, origins, companions);
    NodeId next = 0;
    while (!is_found && (next = size_queue_take(&escapes->open)) &&
           !work_exhausted(escapes->companions->work))
        is_found = expand(escapes, side, next);
    if (!is_found && !next && !escapes->has_dropped) return OUTCOME_NONE_EXISTS;
    if (is_found) write_path(escapes, side, path);
    while (tree->nodes.count > kept) {
        const EscapeNode *node = &tree->nodes.items[--tree->nodes.count];
        tree->newest[node->real] = node->older;
    }
    return is_found ? OUTCOME_FOUND : OUTCOME_UNDECIDED;
}

Outcome escape_find(Escapes *escapes, Side side, Bits origins, Bits companions, Thoroughness how,
                    GArray *path) {
    escapes->how = how;
    for (escapes->width = escapes->companions->work->tuning->narrow_escape_width;;
         escapes->width *= WIDTH_GROWTH) {
        const Outcome outcome = search(escapes, side, origins, companions, path);
        if (outcome != OUTCOME_UNDECIDED || how == GLANCE || work_exhausted(escapes->companions->work))
            return outcome;
    }
}
