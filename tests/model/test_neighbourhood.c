/* Neighbourhoods by shifts, against the distance of each pair of cells. */
#include "model/neighbourhood.h"
#include "support/support.h"

enum { CASES = 300 };

static void check_case(guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Arena) arena = arena_new();
    Grid grid = {.width = g_rand_int_range(random, 1, 70), .height = g_rand_int_range(random, 1, 30)};
    grid.stride = grid.width + 2;
    grid.cell_count = grid.stride * (grid.height + 2);
    Neighbourhoods *neighbourhoods = neighbourhoods_new(arena, &grid);
    g_auto(BitSet) cells = bitset_new(grid.cell_count), near_all = bitset_new(grid.cell_count);
    g_auto(BitSet) near_some = bitset_new(grid.cell_count);
    for (int left = g_rand_int_range(random, 1, 5); left; left--)
        bitset_add(&cells, grid_cell(&grid, g_rand_int_range(random, 0, grid.width),
                                     g_rand_int_range(random, 0, grid.height)));
    const Bits members = bitset_bits(&cells);
    const int radius = g_rand_int_range(random, 0, seed % 2 ? 8 : 110);
    cells_add_near_all(&grid, members, radius, &near_all);
    for (guint32 times = 0; times <= seed % 3; times++) { /* the later ones are remembered */
        bitset_remove_all(&near_some);
        bitset_unite(&near_some, members);
        cells_dilate(neighbourhoods, &near_some, radius);
    }
    for (Cell cell = 0; cell < grid.cell_count; cell++) {
        size_t near = 0;
        FOR_EACH_BIT(member, members) near += grid_distance(&grid, cell, member) <= radius;
        const bool is_on_map = grid_contains(&grid, grid_x(&grid, cell), grid_y(&grid, cell));
        assert_int_equal(bitset_has(&near_some, cell), is_on_map && near > 0);
        assert_int_equal(bitset_has(&near_all, cell), is_on_map && near == bits_count(members));
    }
}

static void test_neighbourhoods_agree_with_distances(G_GNUC_UNUSED void **state) {
    for (guint32 seed = 0; seed < CASES; seed++) check_case(seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_neighbourhoods_agree_with_distances)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
