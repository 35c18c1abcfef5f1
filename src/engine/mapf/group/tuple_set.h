/* A set of pairs or triples of small numbers, as a dense array of bits. The first axis varies slowest, and
 * each is padded to whole words, so that a relation is applied to any axis a word at a time. */
#pragma once

#include "base/bitset.h"

enum { MOST_AXES = 3 };

typedef struct TupleSet {
    size_t axis_count;
    size_t sides[MOST_AXES]; /* multiples of 64 */
    BitWord *words;
} TupleSet;

/* The number `from` becomes `to`. */
typedef struct AxisArc {
    uint32_t from, to;
} AxisArc;

/* The set of all tuples whose numbers are below these counts. */
TupleSet tuple_set_full(size_t axis_count, const size_t *counts);
void tuple_set_clear(TupleSet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TupleSet, tuple_set_clear)
size_t tuple_set_words(const TupleSet *set);

/* The image under arcs on the first axis, which lead to numbers below `count`. That axis becomes the last, so
 * after one call for each axis they are in their old order. */
TupleSet tuple_set_image(const TupleSet *set, const AxisArc *arcs, size_t arc_count, size_t count);

/* Whether a tuple begins with that number. */
bool tuple_set_has_first(const TupleSet *set, size_t first);
/* The rest of the tuples that begin with a number of the mask. It has one axis less. */
TupleSet tuple_set_project(const TupleSet *set, Bits firsts);

static inline size_t tuple_index(const TupleSet *set, const uint32_t *tuple) {
    size_t index = tuple[0];
    for (size_t axis = 1; axis < set->axis_count; axis++) index = index * set->sides[axis] + tuple[axis];
    return index;
}
static inline bool tuple_set_has(const TupleSet *set, const uint32_t *tuple) {
    const size_t index = tuple_index(set, tuple);
    return set->words[index / 64] >> index % 64 & 1;
}
static inline void tuple_set_remove(TupleSet *set, const uint32_t *tuple) {
    const size_t index = tuple_index(set, tuple);
    set->words[index / 64] &= ~((BitWord)1 << index % 64);
}
/* Removes the tuples that have `number` on one axis, and one of `others` on a later one. */
void tuple_set_remove_pairs(TupleSet *set, size_t axis, uint32_t number, size_t later_axis, Bits others);
/* False if the set is empty. */
bool tuple_set_least(const TupleSet *set, uint32_t *tuple);
