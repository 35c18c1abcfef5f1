#include "model/random_models.h"

#include "model/random_robot.h"

char *random_graph_yaml(GRand *random, int size, int degree) {
    GString *text = g_string_new("states:\n");
    for (int i = 0; i < size; i++)
        g_string_append_printf(text, "  n%d: {p: %s, q: %s}\n", i,
                               g_rand_int_range(random, 0, 3) ? "true" : "false",
                               g_rand_int_range(random, 0, 4) ? "false" : "true");
    g_string_append_printf(text, "initial: [n0, n%d]\nedges:\n", g_rand_int_range(random, 0, size));
    for (int i = 0; i < size * degree; i++)
        g_string_append_printf(text, "  - [n%d, n%d]\n", g_rand_int_range(random, 0, size),
                               g_rand_int_range(random, 0, size));
    return g_string_free(text, false);
}

static char *draw_grid(GRand *random, bool has_robot) {
    static const char *const moves[] = {"four", "eight", "[right, down]", "[left, right, up-left, down]"};
    static const char *const rules[] = {"forbid", "stay", "crash"};
    GString *text = g_string_new("map: |\n  pq...\n");
    for (int row = g_rand_int_range(random, 1, 5); row > 0; row--) {
        g_string_append(text, "  ");
        for (int x = 0; x < 5; x++) g_string_append_c(text, "#.ppq"[g_rand_int_range(random, 0, 5)]);
        g_string_append_c(text, '\n');
    }
    const bool is_turning = has_robot && !g_rand_int_range(random, 0, 3);
    g_string_append_printf(text, "initial: [0, 0]\nmoves: %s\n",
                           is_turning ? "turning" : PICK(random, moves));
    g_string_append_printf(text, "blocked: %s\n",
                           has_robot && g_rand_boolean(random) ? "forbid" : PICK(random, rules));
    if (has_robot) write_random_robot(random, is_turning, "", text);
    return g_string_free(text, false);
}

char *random_grid_yaml(GRand *random) { return draw_grid(random, false); }

char *random_robot_grid_yaml(GRand *random) { return draw_grid(random, true); }
