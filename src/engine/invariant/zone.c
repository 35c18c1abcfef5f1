#include "engine/invariant/zone.h"

#include <string.h>

Box *box_new(size_t numbers, size_t booleans) {
    const Box shape = {numbers, booleans};
    Box *box = g_malloc(box_bytes(&shape));
    *box = shape;
    for (size_t i = 0; i < numbers; i++)
        for (size_t j = 0; j < numbers; j++) *box_bound(box, i, j) = i == j ? bound_of(0, false) : UNBOUNDED;
    memset(box_settings(box), SET_FREE, booleans);
    return box;
}

/* Tightens row `from` by a path of length `first` to `via`. */
static void relax(Box *box, size_t from, Bound first, size_t via) {
    Bound *row = box_bound(box, from, 0);
    const Bound *onward = box_bound(box, via, 0);
    for (size_t to = 0; to < box->numbers; to++) row[to] = MIN(row[to], bound_sum(first, onward[to]));
}

bool box_constrain(Box *box, size_t i, size_t j, Bound bound) {
    if (bound >= *box_bound(box, i, j)) return true;
    if (*box_bound(box, j, i) <= bound_negated(bound)) return false;
    for (size_t from = 0; from < box->numbers; from++) {
        const Bound first = bound_sum(*box_bound(box, from, i), bound);
        if (first < *box_bound(box, from, j)) relax(box, from, first, j);
    }
    return true;
}

void box_close(Box *box) {
    for (size_t via = 0; via < box->numbers; via++)
        for (size_t from = 0; from < box->numbers; from++)
            if (*box_bound(box, from, via) != UNBOUNDED) relax(box, from, *box_bound(box, from, via), via);
}

bool box_includes(const Box *outer, const Box *inner) {
    for (size_t i = 0; i < outer->numbers * outer->numbers; i++)
        if (outer->bounds[i] < inner->bounds[i]) return false;
    for (size_t i = 0; i < outer->booleans; i++)
        if (box_settings(outer)[i] != SET_FREE && box_settings(outer)[i] != box_settings(inner)[i])
            return false;
    return true;
}

void box_absorb(Box *box, const Box *other) {
    for (size_t i = 0; i < box->numbers * box->numbers; i++)
        box->bounds[i] = MAX(box->bounds[i], other->bounds[i]);
    for (size_t i = 0; i < box->booleans; i++)
        if (box_settings(box)[i] != box_settings(other)[i]) box_settings(box)[i] = SET_FREE;
}

Box *box_for_step(const Box *now) {
    Box *step = box_new(2 * now->numbers - 1, 2 * now->booleans);
    for (size_t i = 0; i < now->numbers; i++)
        memcpy(box_bound(step, i, 0), box_bound(now, i, 0), now->numbers * sizeof(Bound));
    memcpy(box_settings(step), box_settings(now), now->booleans);
    return step;
}

Box *box_of_state(const Box *step, bool next) {
    Box *state = box_new((step->numbers + 1) / 2, step->booleans / 2);
    const size_t shift = next ? state->numbers - 1 : 0;
    for (size_t i = 0; i < state->numbers; i++)
        for (size_t j = 0; j < state->numbers; j++)
            *box_bound(state, i, j) = *box_bound(step, i ? i + shift : 0, j ? j + shift : 0);
    memcpy(box_settings(state), box_settings(step) + (next ? state->booleans : 0), state->booleans);
    return state;
}
