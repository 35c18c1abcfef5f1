#include "engine/search/cartesian/rounding.h"

#include "engine/progression/dominance.h"

struct Rounding {
    Residuals *store;
    Grain grain;
    Interner exact; /* the deadlines of the windows that start at step 0 */
};

static Time shortest_window(const Residuals *store, Residual residual, Time longest, bool is_late) {
    const ResidualNode *node = residual_node(store, residual);
    if (node->longest_countdown <= longest || node->kind == NODE_FAILS) return FOREVER;
    const bool counts = is_late && node->kind == NODE_WINDOW && node->countdown - node->wait > longest;
    Time shortest = counts ? node->countdown - node->wait : FOREVER;
    for (size_t i = 0; i < node->count; i++) {
        const Time part =
            shortest_window(store, node->parts[i], longest, is_late || node_starts_later(node, i));
        shortest = MIN(shortest, part);
    }
    return shortest;
}

Time rounding_widest_grain(const Residuals *store, Residual body, Time longest) {
    const Time shortest = shortest_window(store, body, longest, false);
    return shortest < FOREVER ? shortest : 0;
}

static bool has_begun(const ResidualNode *node, size_t part) {
    return !node_starts_later(node, part) && !node_opposes(node, part);
}

static void note_deadlines(Rounding *rounding, Residual residual) {
    const ResidualNode *node = residual_node(rounding->store, residual);
    if (node->kind == NODE_WINDOW) interner_add(&rounding->exact, WORDS(node->countdown));
    for (size_t i = 0; i < node->count && !node->is_state; i++)
        if (has_begun(node, i)) note_deadlines(rounding, node->parts[i]);
}

Rounding *rounding_new(Arena *arena, Residuals *store, Residual body, Grain grain) {
    Rounding *rounding = ARENA_NEW(arena, Rounding, 1);
    *rounding = (Rounding){.store = store, .grain = grain};
    interner_init_in(arena, &rounding->exact, 0);
    note_deadlines(rounding, body);
    return rounding;
}

static Time rounded_countdown(const Rounding *rounding, const ResidualNode *node, Time step) {
    const Grain grain = rounding->grain;
    uint32_t number;
    if (node->kind != NODE_WINDOW || node->countdown == FOREVER ||
        node->countdown - node->wait < grain.steps ||
        interner_find(&rounding->exact, WORDS(step + node->countdown), &number))
        return node->countdown;
    const Time excess = (step + node->countdown) % grain.steps;
    return time_add(node->countdown - excess, grain.rounds_up && excess ? grain.steps : 0);
}

static Residual round_within(Rounding *rounding, Residual residual, Time step, Order order) {
    const ResidualNode *node = residual_node(rounding->store, residual);
    if (node->longest_countdown < rounding->grain.steps || (order == EQUAL && rounding->grain.rounds_up))
        return residual;
    const Time countdown = rounded_countdown(rounding, node, step);
    bool has_changed = countdown != node->countdown;
    PARTS_BUFFER(parts, node->count);
    for (size_t i = 0; i < node->count; i++) {
        parts[i] = has_begun(node, i)
                       ? round_within(rounding, node->parts[i], step, order_of_part(node, i, order))
                       : node->parts[i];
        has_changed |= parts[i] != node->parts[i];
    }
    return has_changed ? node_make(rounding->store, node->kind, countdown, node->wait, parts, node->count)
                       : residual;
}

Residual rounding_apply(Rounding *rounding, Residual residual, Time step) {
    return round_within(rounding, residual, step, NO_LATER);
}
