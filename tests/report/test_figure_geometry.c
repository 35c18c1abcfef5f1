/* Outlines and lanes, on seeded random sets and walks. */
#include "report/figure/map/view.h"
#include "support/support.h"

enum { SIDE = 9 };

static const LaneSizes SIZES = {.cell = 20, .gap = 5, .marker = 5};

static void outlines_enclose_exactly_their_cells(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Page) page = page_new(252, 7, false);
    for (int round = 0; round < 60; round++) {
        g_autoptr(Arena) arena = arena_new();
        const Grid grid = {.width = SIDE,
                           .height = SIDE,
                           .stride = SIDE + 2,
                           .cell_count = (SIDE + 2) * (SIDE + 2),
                           .y_up = round % 2};
        uint8_t open[(SIDE + 2) * (SIDE + 2)];
        for (size_t i = 0; i < sizeof open; i++) open[i] = g_rand_int_range(random, 0, 60) > round;
        const CellSet walls = cells_unlike(&grid, open, NULL, arena);
        const MapView view = view_fit(&grid, (Box){0, 0, 90, 90});
        view_outline(&view, &walls, round % 3, page->pen);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++) {
                const Point centre = {10 * x + 5, 10 * (grid.y_up ? SIDE - 1 - y : y) + 5};
                const bool wall = !open[grid_cell(&grid, x, y)];
                assert_int_equal(cairo_in_fill(page->pen, centre.x, centre.y), wall);
                assert_int_equal(view_covers(&view, &walls, box_around(centre, 9, 9)), wall);
            }
        cairo_new_path(page->pen);
    }
}

static GPtrArray *routes_new(void) { return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref); }

/* `moves` are the letters of "urdl", or '.' to wait. */
static void add_route(GPtrArray *routes, Spot spot, const char *moves) {
    Route *route = g_array_new(false, false, sizeof(Spot));
    for (const char *move = moves;; move++) {
        g_array_append_val(route, spot);
        if (!*move) break;
        spot.column += (*move == 'r') - (*move == 'l');
        spot.row += (*move == 'd') - (*move == 'u');
    }
    g_ptr_array_add(routes, route);
}

static double least_distance(const Trail *a, const Trail *b, int steps) {
    double least = INFINITY;
    for (int i = 0; i <= 20 * steps; i++)
        for (int k = 0; k <= 20 * steps; k++)
            least = fmin(least, point_distance(trail_at(a, i / 20.0), trail_at(b, k / 20.0)));
    return least;
}

static void routes_that_share_cells_never_touch(G_GNUC_UNUSED void **state) {
    g_autoptr(GPtrArray) routes = routes_new();
    add_route(routes, (Spot){0, 0}, "rdrd.rruu");
    add_route(routes, (Spot){0, 0}, "rd.rdrruu");
    add_route(routes, (Spot){4, 0}, "ddllulul.");
    g_autoptr(GPtrArray) trails = lanes_lay_out(routes, SIZES);
    for (guint i = 0; i < 3; i++)
        assert_true(least_distance(trails->pdata[i], trails->pdata[(i + 1) % 3], 9) > 0.99 * SIZES.gap);
}

static void the_way_back_lies_beside_the_way_out(G_GNUC_UNUSED void **state) {
    g_autoptr(GPtrArray) routes = routes_new();
    add_route(routes, (Spot){0, 0}, "rrll");
    g_autoptr(GPtrArray) trails = lanes_lay_out(routes, SIZES);
    assert_float_equal(point_distance(trail_at(trails->pdata[0], 1), trail_at(trails->pdata[0], 3)),
                       SIZES.gap, 1e-6);
}

static void trails_are_in_their_cell_at_every_step(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 40; round++) {
        g_autoptr(GPtrArray) routes = routes_new();
        for (int i = 0; i <= round % 12; i++) {
            char moves[21] = "";
            for (int step = 0; step < round / 2; step++)
                moves[step] = "urdl."[g_rand_int_range(random, 0, 5)];
            add_route(routes, (Spot){30, 30}, moves);
        }
        g_autoptr(GPtrArray) trails = lanes_lay_out(routes, SIZES);
        for (guint i = 0; i < routes->len; i++) {
            const Route *route = routes->pdata[i];
            for (guint step = 0; step < route->len; step++) {
                const Point at = trail_at(trails->pdata[i], step);
                assert_int_equal((int)(at.x / SIZES.cell), g_array_index(route, Spot, step).column);
                assert_int_equal((int)(at.y / SIZES.cell), g_array_index(route, Spot, step).row);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outlines_enclose_exactly_their_cells),
        cmocka_unit_test(routes_that_share_cells_never_touch),
        cmocka_unit_test(the_way_back_lies_beside_the_way_out),
        cmocka_unit_test(trails_are_in_their_cell_at_every_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
