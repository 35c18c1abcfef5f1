#include "engine/progression/dominance.h"

Order order_of_part(const ResidualNode *node, size_t part, Order order) {
    if (order == EQUAL) return EQUAL;
    switch (node->kind) {
    case NODE_OR:
    case NODE_WINDOW: return order == NO_LATER ? NO_LATER : EQUAL;
    case NODE_CONCAT: return part == 0 ? SAME_STEP : order;
    case NODE_BY:
    case NODE_BEFORE: return part == 0 ? order : NO_LATER;
    case NODE_FAILS: return NO_LATER;
    default: return order;
    }
}

static bool is_better(const Residuals *store, Residual better, Residual worse, Order order) {
    if (better == worse || order == EQUAL) return better == worse;
    const ResidualNode *a = residual_node(store, better), *b = residual_node(store, worse);
    if (a->shape != b->shape) return false;
    /* A window is better with more time left. A hold or a clock is better with less, and then ends sooner. */
    if (a->countdown > b->countdown && a->kind != NODE_WINDOW) return false;
    if (a->countdown < b->countdown && (a->kind == NODE_WINDOW || order != NO_LATER)) return false;
    for (size_t i = 0; i < a->count; i++) {
        const bool opposed = node_opposes(a, i);
        if (!is_better(store, (opposed ? b : a)->parts[i], (opposed ? a : b)->parts[i],
                       order_of_part(a, i, order)))
            return false;
    }
    return true;
}

bool residual_dominates(const Residuals *store, Residual better, Residual worse) {
    return is_better(store, better, worse, NO_LATER);
}

typedef struct PolarityWalk {
    const Residuals *store;
    PolarityVisitor *visit;
    void *context;
    Interner seen;
} PolarityWalk;

static void walk_polarities(PolarityWalk *walk, Residual residual, Order order, bool is_opposed) {
    const uint32_t known = walk->seen.count;
    if (interner_add(&walk->seen, WORDS(residual, order, is_opposed)) < known) return;
    const ResidualNode *node = residual_node(walk->store, residual);
    const Truth better = node->negated == is_opposed ? TRUTH_TRUE : TRUTH_FALSE;
    if (node->atom) walk->visit(walk->context, node->atom, order == EQUAL ? TRUTH_UNKNOWN : better);
    for (size_t i = 0; i < node->count; i++)
        walk_polarities(walk, node->parts[i], order_of_part(node, i, order),
                        is_opposed != node_opposes(node, i));
}

void residual_each_polarity(const Residuals *store, Residual residual, PolarityVisitor *visit,
                            void *context) {
    PolarityWalk walk = {store, visit, context, interner_new(0)};
    walk_polarities(&walk, residual, NO_LATER, false);
    interner_clear(&walk.seen);
}
