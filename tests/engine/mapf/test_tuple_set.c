/* Sets of tuples against their definition, with axes of several words. */
#include "engine/mapf/group/tuple_set.h"
#include "support/support.h"

enum { MOST_COUNT = 140, SEEDS = 12 };

typedef struct Sample {
    GRand *random;
    size_t axis_count, counts[MOST_AXES];
    TupleSet set;
} Sample;

/* Counts through all tuples, from zeros. False after the last. */
static bool next_tuple(const Sample *sample, uint32_t *tuple) {
    for (size_t axis = 0; axis < sample->axis_count; tuple[axis++] = 0)
        if (++tuple[axis] < sample->counts[axis]) return true;
    return false;
}

static uint32_t below(const Sample *sample, size_t count) {
    return g_rand_int_range(sample->random, 0, (int)count);
}

static Sample sample_new(guint32 seed) {
    Sample sample = {g_rand_new_with_seed(seed), .axis_count = 2 + seed % 2};
    for (size_t axis = 0; axis < sample.axis_count; axis++)
        sample.counts[axis] = 1 + below(&sample, MOST_COUNT);
    sample.set = tuple_set_full(sample.axis_count, sample.counts);
    uint32_t tuple[MOST_AXES] = {0};
    do {
        if (below(&sample, 4)) tuple_set_remove(&sample.set, tuple);
    } while (next_tuple(&sample, tuple));
    return sample;
}

static void sample_clear(Sample *sample) {
    g_rand_free(sample->random);
    tuple_set_clear(&sample->set);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static void an_image_turns_the_axes(G_GNUC_UNUSED void **state) {
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_auto(Sample) sample = sample_new(seed);
        const size_t last = sample.axis_count - 1;
        Sample turned = sample;
        memcpy(turned.counts, sample.counts + 1, last * sizeof *turned.counts);
        turned.counts[last] = 1 + below(&sample, MOST_COUNT);
        AxisArc arcs[2 * MOST_COUNT];
        for (uint32_t i = 0; i < 2 * turned.counts[last]; i++)
            arcs[i] = (AxisArc){below(&sample, sample.counts[0]), i / 2};
        g_auto(TupleSet) image =
            tuple_set_image(&sample.set, arcs, 2 * turned.counts[last], turned.counts[last]);
        uint32_t tuple[MOST_AXES] = {0};
        do {
            const AxisArc *into = &arcs[2 * tuple[last]];
            const uint32_t one[] = {into[0].from, tuple[0], tuple[1]},
                           other[] = {into[1].from, tuple[0], tuple[1]};
            assert_int_equal(tuple_set_has(&image, tuple),
                             tuple_set_has(&sample.set, one) || tuple_set_has(&sample.set, other));
        } while (next_tuple(&turned, tuple));
    }
}

static void pairs_are_removed_on_any_two_axes(G_GNUC_UNUSED void **state) {
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_auto(Sample) sample = sample_new(seed), before = sample_new(seed);
        const size_t choice = sample.axis_count == 2 ? 0 : seed / 2 % 3, axis = choice / 2,
                     later = choice ? 2 : 1;
        const uint32_t number = below(&sample, sample.counts[axis]);
        g_auto(BitSet) others = bitset_new(MOST_COUNT);
        for (int i = 0; i < 2; i++) bitset_add(&others, below(&sample, sample.counts[later]));
        tuple_set_remove_pairs(&sample.set, axis, number, later, bitset_bits(&others));
        uint32_t tuple[MOST_AXES] = {0};
        do {
            const bool is_removed = tuple[axis] == number && bitset_has(&others, tuple[later]);
            assert_int_equal(tuple_set_has(&sample.set, tuple),
                             tuple_set_has(&before.set, tuple) && !is_removed);
        } while (next_tuple(&sample, tuple));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_image_turns_the_axes),
                                       cmocka_unit_test(pairs_are_removed_on_any_two_axes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
