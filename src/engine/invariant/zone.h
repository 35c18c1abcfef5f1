/* A zone: a bound on each difference of two numbers (a difference-bound matrix), and the values of some
 * Booleans. Number 0 is the constant zero. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* 2c for "< c", and 2c + 1 for "<= c": a tighter bound is smaller. */
typedef int64_t Bound;
#define UNBOUNDED (INT64_MAX / 4)

static inline Bound bound_of(int64_t constant, bool strict) { return 2 * constant + !strict; }
static inline int64_t bound_constant(Bound bound) { return bound >> 1; }
static inline bool bound_is_strict(Bound bound) { return !(bound & 1); }
/* The bound on y - x that is the negation of one on x - y. */
static inline Bound bound_negated(Bound bound) { return 1 - bound; }
static inline Bound bound_sum(Bound a, Bound b) {
    return a == UNBOUNDED || b == UNBOUNDED ? UNBOUNDED : a + b - ((a | b) & 1);
}

typedef enum Setting { SET_FALSE, SET_TRUE, SET_FREE } Setting;

/* Each bound is as tight as the others imply. */
typedef struct Box {
    uint32_t numbers, booleans;
    Bound bounds[]; /* on i - j at [i * numbers + j]; then a Setting in a byte for each Boolean */
} Box;

static inline size_t box_bytes(const Box *box) {
    return sizeof(Box) + sizeof(Bound) * box->numbers * box->numbers + box->booleans;
}
static inline Bound *box_bound(const Box *box, size_t i, size_t j) {
    return (Bound *)&box->bounds[i * box->numbers + j];
}
static inline uint8_t *box_settings(const Box *box) { return (uint8_t *)box_bound(box, box->numbers, 0); }
static inline bool box_fixes(const Box *box, size_t i) {
    return bound_sum(*box_bound(box, i, 0), *box_bound(box, 0, i)) == bound_of(0, false);
}
/* Whether the bounds of i and j alone give that on their difference. */
static inline bool box_goes_by_zero(const Box *box, size_t i, size_t j) {
    return i && j && *box_bound(box, i, j) == bound_sum(*box_bound(box, i, 0), *box_bound(box, 0, j));
}

/* Without any constraint; for the caller to g_free. */
Box *box_new(size_t numbers, size_t booleans);
/* Adds a bound on i - j. False if nothing is left. */
bool box_constrain(Box *box, size_t i, size_t j, Bound bound);
/* Tightens all the bounds, after some were loosened. */
void box_close(Box *box);
bool box_includes(const Box *outer, const Box *inner);
/* Grows the box to the least that includes the other too. */
void box_absorb(Box *box, const Box *other);

/* A box for a step has the numbers and the Booleans of a state twice: now, and next. These make one from the
 * current state, and take one of its two states out. */
Box *box_for_step(const Box *now);
Box *box_of_state(const Box *step, bool next);
