#include "engine/progression/untimed.h"

#include "engine/progression/node.h"

static Residual endless_window(Residuals *store, Residual body, Residual begun, Time wait) {
    return node_make(store, NODE_WINDOW, FOREVER, wait, (Residual[]){body, begun}, 2);
}

/* Of an untimed residual: whether it is done no later for being started sooner. */
static bool may_start_sooner(const Residuals *store, Residual residual) {
    const ResidualNode *node = residual_node(store, residual);
    if (node->kind == NODE_WINDOW) return node->parts[1] == RESIDUAL_FAILED;
    if (!node_is_junction(node) && node->kind != NODE_CONCAT) return residual <= RESIDUAL_NOW;
    for (size_t i = 0; i < node->count; i++)
        if (!may_start_sooner(store, node->parts[i])) return false;
    return true;
}

static Residual untimed_sequence(const Untiming *how, const ResidualNode *node) {
    const Residual left = residual_untimed(how, node->parts[0]);
    Residual right = residual_untimed(how, node->parts[1]);
    if (!may_start_sooner(how->store, right)) right = endless_window(how->store, right, RESIDUAL_FAILED, 0);
    return left == RESIDUAL_NOW ? right : node_pair(how->store, NODE_CONCAT, left, right);
}

static Residual untimed_junction(const Untiming *how, const ResidualNode *node) {
    Residuals *store = how->store;
    PARTS_BUFFER(parts, node->count);
    Residual throughout = RESIDUAL_NOW;
    for (size_t i = 0; i < node->count; i++) {
        const ResidualNode *part = residual_node(store, node->parts[i]);
        const bool holds = node->kind == NODE_AND && node_holds_throughout(store, part, node);
        if (holds) throughout = node_pair(store, NODE_AND, throughout, residual_untimed(how, part->parts[0]));
        parts[i] = holds ? RESIDUAL_NOW : residual_untimed(how, node->parts[i]);
    }
    return node_pair(store, NODE_WHILE, node_make(store, node->kind, 0, 0, parts, node->count), throughout);
}

static Residual untimed_operator(const Untiming *how, const ResidualNode *node) {
    Residuals *store = how->store;
    const Residual first = residual_untimed(how, node->parts[0]);
    switch (node->kind) {
    case NODE_HOLD:
        if (first == RESIDUAL_NOW || !residual_node(store, node->parts[0])->is_state) return first;
        return node_make(store, NODE_HOLD, MIN(node->countdown, how->longest_hold), 0, &first, 1);
    case NODE_WINDOW:
        return endless_window(store, first, residual_untimed(how, node->parts[1]),
                              how->keeps_waits ? node->wait : 0);
    case NODE_WHILE: return node_pair(store, NODE_WHILE, first, residual_untimed(how, node->parts[1]));
    default: return first; /* of a race */
    }
}

Residual residual_untimed(const Untiming *how, Residual residual) {
    if (residual <= RESIDUAL_NOW) return residual;
    Residual *untimed;
    if (interner_recall(how->known, &residual, 1, &untimed)) return *untimed;
    const ResidualNode *node = residual_node(how->store, residual);
    switch (node->kind) {
    case NODE_LITERAL: return *untimed = how->keeps(how->context, node->atom) ? residual : RESIDUAL_NOW;
    case NODE_CLOCK:
    case NODE_FAILS: return *untimed = RESIDUAL_NOW;
    case NODE_AND:
    case NODE_OR: return *untimed = untimed_junction(how, node);
    case NODE_CONCAT: return *untimed = untimed_sequence(how, node);
    default: return *untimed = untimed_operator(how, node);
    }
}

bool untimed_split(Residuals *store, Residual untimed, Residual *first, Residual *rest) {
    const ResidualNode *node = residual_node(store, untimed);
    if (node->kind != NODE_CONCAT && node->kind != NODE_WHILE) return false;
    if (!untimed_split(store, node->parts[0], first, rest)) {
        if (node->kind == NODE_WHILE) return false;
        *first = node->parts[0];
        *rest = RESIDUAL_DONE;
    }
    *rest = node_pair(store, node->kind, *rest, node->parts[1]);
    return true;
}

Residual untimed_either(const Untiming *how, Residual a, Residual b) {
    return a == b ? a : node_pair(how->store, NODE_OR, a, b);
}
