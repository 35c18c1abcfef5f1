#include "engine/mapf/group/tuple_set.h"

static size_t padded(size_t count) { return 64 * bits_words_for(MAX(count, 1)); }

/* For one number on the first axis, of two or more. */
static size_t slab_words(const TupleSet *set) {
    size_t bits = 1;
    for (size_t axis = 1; axis < set->axis_count; axis++) bits *= set->sides[axis];
    return bits / 64;
}

size_t tuple_set_words(const TupleSet *set) {
    return set->axis_count == 1 ? set->sides[0] / 64 : set->sides[0] * slab_words(set);
}

void tuple_set_clear(TupleSet *set) { g_clear_pointer(&set->words, g_free); }

TupleSet tuple_set_full(size_t axis_count, const size_t *counts) {
    TupleSet set = {.axis_count = axis_count};
    for (size_t axis = 0; axis < axis_count; axis++) set.sides[axis] = padded(counts[axis]);
    set.words = g_new0(BitWord, tuple_set_words(&set));
    if (axis_count == 1) {
        for (size_t i = 0; i < counts[0]; i++) set.words[i / 64] |= (BitWord)1 << i % 64;
        return set;
    }
    g_auto(TupleSet) rest = tuple_set_full(axis_count - 1, counts + 1);
    const size_t slab = slab_words(&set);
    for (size_t i = 0; i < counts[0]; i++) memcpy(set.words + i * slab, rest.words, slab * sizeof(BitWord));
    return set;
}

static void unite(BitWord *restrict words, const BitWord *restrict others, size_t count) {
    FOR_EACH_WORD(i, count, words[i] |= others[i]);
}

/* Swaps the two off-diagonal squares of side `half` in each square of twice that side. */
G_ALWAYS_INLINE static inline void swap_squares(BitWord *rows, size_t half, BitWord low_columns) {
    for (size_t top = 0; top < 64; top += 2 * half)
        for (size_t i = 0; i < half; i++) {
            const BitWord change = (rows[top + i] >> half ^ rows[top + half + i]) & low_columns;
            rows[top + i] ^= change << half;
            rows[top + half + i] ^= change;
        }
}

/* A square of 64 words, each `stride` after the last. The target is zeros. */
static void transpose_square(const BitWord *source, size_t source_stride, BitWord *target,
                             size_t target_stride) {
    BitWord rows[64], any = 0, all = ~(BitWord)0;
    for (size_t i = 0; i < 64; i++) {
        rows[i] = source[i * source_stride];
        any |= rows[i];
        all &= rows[i];
    }
    if (!any) return;
    if (~all) {
        swap_squares(rows, 32, 0x00000000FFFFFFFF);
        swap_squares(rows, 16, 0x0000FFFF0000FFFF);
        swap_squares(rows, 8, 0x00FF00FF00FF00FF);
        swap_squares(rows, 4, 0x0F0F0F0F0F0F0F0F);
        swap_squares(rows, 2, 0x3333333333333333);
        swap_squares(rows, 1, 0x5555555555555555);
    }
    for (size_t i = 0; i < 64; i++) target[i * target_stride] = rows[i];
}

TupleSet tuple_set_image(const TupleSet *set, const AxisArc *arcs, size_t arc_count, size_t count) {
    const size_t slab = slab_words(set), row = padded(count) / 64;
    g_autofree BitWord *moved = g_new0(BitWord, padded(count) * slab);
    for (size_t i = 0; i < arc_count; i++)
        unite(moved + arcs[i].to * slab, set->words + arcs[i].from * slab, slab);
    TupleSet image = {set->axis_count, .words = g_new0(BitWord, padded(count) * slab)};
    for (size_t axis = 1; axis < set->axis_count; axis++) image.sides[axis - 1] = set->sides[axis];
    image.sides[set->axis_count - 1] = padded(count);
    for (size_t down = 0; down < row; down++)
        for (size_t across = 0; across < slab; across++)
            transpose_square(moved + 64 * down * slab + across, slab, image.words + 64 * across * row + down,
                             row);
    return image;
}

bool tuple_set_has_first(const TupleSet *set, size_t first) {
    if (set->axis_count == 1) return set->words[first / 64] >> first % 64 & 1;
    const size_t slab = slab_words(set);
    for (size_t i = 0; i < slab; i++)
        if (set->words[first * slab + i]) return true;
    return false;
}

TupleSet tuple_set_project(const TupleSet *set, Bits firsts) {
    const size_t slab = slab_words(set);
    TupleSet rest = {set->axis_count - 1, .words = g_new0(BitWord, slab)};
    memcpy(rest.sides, set->sides + 1, rest.axis_count * sizeof *rest.sides);
    FOR_EACH_BIT(first, firsts) unite(rest.words, set->words + first * slab, slab);
    return rest;
}

void tuple_set_remove_pairs(TupleSet *set, size_t axis, uint32_t number, size_t later_axis, Bits others) {
    const size_t last = set->axis_count - 1, row = set->sides[last] / 64;
    uint32_t tuple[MOST_AXES] = {0};
    tuple[axis] = number;
    if (later_axis < last) {
        FOR_EACH_BIT(other, others) {
            tuple[later_axis] = other;
            memset(set->words + tuple_index(set, tuple) / 64, 0, row * sizeof(BitWord));
        }
        return;
    }
    const size_t count = set->axis_count == 2 ? 1 : set->sides[1 - axis];
    const size_t stride = axis == 0 ? row : slab_words(set);
    BitWord *words = set->words + tuple_index(set, tuple) / 64;
    for (uint32_t word = others.first; word < others.end; word++)
        for (size_t i = 0; i < count; i++) words[i * stride + word] &= ~others.words[word - others.first];
}

bool tuple_set_least(const TupleSet *set, uint32_t *tuple) {
    uint32_t index = bits_next((Bits){set->words, 0, tuple_set_words(set)}, 0);
    if (index == NO_BIT) return false;
    for (size_t axis = set->axis_count; axis--; index /= set->sides[axis])
        tuple[axis] = index % set->sides[axis];
    return true;
}
