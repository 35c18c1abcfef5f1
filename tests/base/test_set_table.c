#include "base/set_table.h"
#include "support/support.h"

enum { CAPACITY = 6000, SETS = 400 };

/* Each set is an earlier one with a run added or taken away, so that many pairs are ordered. There are more
 * pairs than the table remembers. */
static void test_inclusions_and_sizes_are_those_of_the_sets(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(SetTable) table = set_table_new();
    g_auto(BitSet) set = bitset_new(CAPACITY), run = bitset_new(CAPACITY);
    while (table.sets.count < SETS) {
        bitset_unite(&set, set_table_bits(&table, g_rand_int_range(random, 0, (gint32)table.sets.count)));
        bitset_add_run(&run, g_rand_int_range(random, 0, CAPACITY - 500), g_rand_int_range(random, 1, 500));
        (g_rand_int_range(random, 0, 4) ? bitset_unite : bitset_subtract)(&set, bitset_bits(&run));
        bitset_remove_all(&run);
        set_table_take(&table, &set);
    }
    size_t ordered = 0;
    for (uint32_t pair = 0; pair < 2 * SETS * SETS; pair++) {
        const uint32_t part = pair / SETS % SETS, whole = pair % SETS;
        const bool expected = bits_within(set_table_bits(&table, part), set_table_bits(&table, whole));
        assert_int_equal(set_table_within(&table, part, whole), expected);
        ordered += expected && part != whole && part != EMPTY_SET;
    }
    assert_true(ordered > SETS);
    for (uint32_t number = 0; number < SETS; number++)
        assert_int_equal(set_table_size(&table, number), bits_count(set_table_bits(&table, number)));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_inclusions_and_sizes_are_those_of_the_sets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
