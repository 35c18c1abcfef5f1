/* Building residuals in a normal form, so that equal futures mostly get equal numbers. */
#include "engine/progression/node.h"

#include <stdlib.h>

static bool comes_before(const Residuals *store, Residual a, Residual b) {
    const ResidualNode *left = residual_node(store, a), *right = residual_node(store, b);
    if (left->shape != right->shape) return left->shape < right->shape;
    return left->countdown != right->countdown ? left->countdown < right->countdown : a < b;
}

static int compare_parts(const void *a, const void *b, void *store) {
    const Residual left = *(const Residual *)a, right = *(const Residual *)b;
    return comes_before(store, right, left) - comes_before(store, left, right);
}

/* Whether `part` adds nothing to a junction that has `other`. */
static bool is_implied(const Residuals *store, ResidualKind kind, Residual part, Residual other) {
    return kind == NODE_AND ? residual_dominates(store, part, other) : residual_dominates(store, other, part);
}

/* Parts of one shape are neighbours, and are compared among themselves. */
static size_t drop_implied(const Residuals *store, ResidualKind kind, Residual *parts, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const Residual part = parts[i];
        while (kept && is_implied(store, kind, parts[kept - 1], part)) kept--;
        if (!kept || !is_implied(store, kind, part, parts[kept - 1])) parts[kept++] = part;
    }
    return kept;
}

/* A clock sorts first. It adds nothing to a later conjunct, and a later alternative adds nothing to it. */
static size_t drop_beside_clock(const Residuals *store, ResidualKind kind, Residual *parts, size_t count) {
    const ResidualNode *clock = residual_node(store, parts[0]);
    if (clock->kind != NODE_CLOCK) return count;
    size_t kept = 1;
    bool outlasted = false;
    for (size_t i = 1; i < count; i++) {
        const bool later = residual_earliest(store, parts[i]) >= clock->countdown;
        outlasted |= later;
        if (kind == NODE_AND || !later) parts[kept++] = parts[i];
    }
    if (kind == NODE_OR || !outlasted) return kept;
    for (size_t i = 1; i < kept; i++) parts[i - 1] = parts[i];
    return kept - 1;
}

static Residual junction(Residuals *store, ResidualKind kind, const Residual *given, size_t given_count) {
    const Residual decisive = kind == NODE_AND ? RESIDUAL_FAILED : RESIDUAL_DONE;
    size_t room = 0, count = 0;
    for (size_t i = 0; i < given_count; i++) {
        if (given[i] == decisive) return decisive;
        const ResidualNode *node = residual_node(store, given[i]);
        room += node->kind == kind ? node->count : 1;
    }
    PARTS_BUFFER(parts, room);
    for (size_t i = 0; i < given_count; i++) {
        const ResidualNode *node = residual_node(store, given[i]);
        if (node->kind == kind)
            for (size_t j = 0; j < node->count; j++) parts[count++] = node->parts[j];
        else if (!residual_is_settled(given[i]))
            parts[count++] = given[i];
    }
    if (count == 0) return kind == NODE_AND ? RESIDUAL_DONE : RESIDUAL_FAILED;
    if (count == 1) return parts[0];
    qsort_r(parts, count, sizeof *parts, compare_parts, store);
    count = drop_beside_clock(store, kind, parts, drop_implied(store, kind, parts, count));
    return count == 1 ? parts[0] : node_intern(store, kind, 0, 0, parts, count);
}

static Residual hold(Residuals *store, Residual body, Time duration) {
    const ResidualNode *node = residual_node(store, body);
    if (duration == 0 || body == RESIDUAL_FAILED) return body;
    if (node->kind == NODE_CLOCK) return residual_clock(store, time_add(duration, node->countdown));
    if (node->kind == NODE_HOLD) return hold(store, node->parts[0], time_add(duration, node->countdown));
    return node_intern(store, NODE_HOLD, duration, 0, &body, 1);
}

static Residual window(Residuals *store, Residual body, Residual begun, Time wait, Time last) {
    if (begun == RESIDUAL_DONE) return RESIDUAL_DONE;
    const Time latest_end = MIN(last, FOREVER - 1);
    if (time_add(wait, residual_earliest(store, body)) > latest_end) {
        body = RESIDUAL_FAILED;
        wait = 0;
    }
    if (residual_earliest(store, begun) > latest_end) begun = RESIDUAL_FAILED;
    if (body == RESIDUAL_FAILED && residual_latest(store, begun) <= last) return begun;
    const ResidualNode *node = residual_node(store, body);
    if (node->kind == NODE_CLOCK && begun == RESIDUAL_FAILED)
        return residual_clock(store, wait + node->countdown);
    return node_intern(store, NODE_WINDOW, last, wait, (Residual[]){body, begun}, 2);
}

static Residual concat(Residuals *store, Residual left, Residual right) {
    if (left == RESIDUAL_FAILED || right == RESIDUAL_FAILED) return RESIDUAL_FAILED;
    if (left == RESIDUAL_DONE) return right;
    const ResidualNode *first = residual_node(store, left), *second = residual_node(store, right);
    if (first->kind == NODE_CLOCK && second->kind == NODE_CLOCK)
        return residual_clock(store, time_add(first->countdown + 1, second->countdown));
    return node_intern(store, NODE_CONCAT, 0, 0, (Residual[]){left, right}, 2);
}

static Residual throughout(Residuals *store, Residual body, Residual state) {
    if (residual_is_settled(body) || state == RESIDUAL_NOW) return body;
    if (state == RESIDUAL_FAILED || residual_node(store, body)->is_state)
        return node_pair(store, NODE_AND, body, state);
    if (residual_node(store, body)->kind == NODE_CLOCK)
        return hold(store, state, residual_latest(store, body));
    return node_intern(store, NODE_WHILE, 0, 0, (Residual[]){body, state}, 2);
}

static Residual race(Residuals *store, ResidualKind kind, Residual left, Residual right) {
    if (right == RESIDUAL_DONE) return kind == NODE_BY && left == RESIDUAL_DONE ? left : RESIDUAL_FAILED;
    if (residual_is_settled(left) || right == RESIDUAL_FAILED) return left;
    const ResidualNode *runner = residual_node(store, left), *rival = residual_node(store, right);
    const Time margin = kind == NODE_BEFORE;
    if (runner->latest < FOREVER && runner->latest + margin <= rival->earliest) return left;
    if (rival->is_certain && runner->earliest + margin > rival->latest) return RESIDUAL_FAILED;
    return node_intern(store, kind, 0, 0, (Residual[]){left, right}, 2);
}

Residual node_make(Residuals *store, ResidualKind kind, Time countdown, Time wait, const Residual *parts,
                   size_t count) {
    switch (kind) {
    case NODE_CLOCK: return residual_clock(store, countdown);
    case NODE_AND:
    case NODE_OR: return junction(store, kind, parts, count);
    case NODE_HOLD: return hold(store, parts[0], countdown);
    case NODE_WINDOW: return window(store, parts[0], parts[1], wait, countdown);
    case NODE_CONCAT: return concat(store, parts[0], parts[1]);
    case NODE_WHILE: return throughout(store, parts[0], parts[1]);
    case NODE_BY:
    case NODE_BEFORE: return race(store, kind, parts[0], parts[1]);
    case NODE_FAILS: return residual_fails(store, parts[0]);
    default: g_assert_not_reached();
    }
}

Residual residual_clock(Residuals *store, Time step) {
    return step >= FOREVER ? RESIDUAL_FAILED : node_intern(store, NODE_CLOCK, step, 0, NULL, 0);
}

Residual residual_by(Residuals *store, Residual residual, Time step) {
    return race(store, NODE_BY, residual, residual_clock(store, step));
}

static Residual fails_junction(Residuals *store, const ResidualNode *node) {
    PARTS_BUFFER(parts, node->count);
    for (size_t i = 0; i < node->count; i++) parts[i] = residual_fails(store, node->parts[i]);
    return junction(store, node->kind == NODE_AND ? NODE_OR : NODE_AND, parts, node->count);
}

/* Failure is pushed inward where an operator has a dual, since the other rules see through those. */
static Residual failure(Residuals *store, Residual residual, const ResidualNode *node) {
    if (node->is_certain) return RESIDUAL_FAILED;
    if (residual == RESIDUAL_FAILED) return RESIDUAL_NOW;
    if (node->kind == NODE_LITERAL) return node_literal(store, node->atom, !node->negated);
    if (node_is_junction(node)) return fails_junction(store, node);
    if (node->kind == NODE_FAILS) return node->parts[0];
    const ResidualNode *body = residual_node(store, node->parts[0]);
    if (node->kind == NODE_HOLD && body->is_state)
        return window(store, residual_fails(store, node->parts[0]), RESIDUAL_FAILED, 0, node->countdown);
    if (node->kind == NODE_WINDOW && body->is_state && node->parts[1] == RESIDUAL_FAILED) {
        const Time length = node->countdown < FOREVER ? node->countdown - node->wait : FOREVER;
        const Residual never = hold(store, residual_fails(store, node->parts[0]), length);
        return node->wait ? concat(store, residual_clock(store, node->wait - 1), never) : never;
    }
    return node_intern(store, NODE_FAILS, 0, 0, &residual, 1);
}

Residual residual_fails(Residuals *store, Residual residual) {
    ResidualNode *node = residual_node(store, residual);
    if (node->fails == RESIDUAL_DONE) node->fails = failure(store, residual, node);
    return node->fails;
}
