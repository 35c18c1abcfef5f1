/* The distance maps against relaxing every edge until nothing changes. */
#include "model/distance.h"
#include "model/loading.h"
#include "model/random_models.h"
#include "model/robot_forms.h"

static int32_t *relaxed(const Machine *machine, const State *seeds, size_t count, const uint8_t *allowed,
                        bool forward) {
    int32_t *distances = g_new(int32_t, machine->state_count);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    for (State state = 0; state < machine->state_count; state++) distances[state] = UNREACHABLE;
    for (size_t i = 0; i < count; i++)
        if (!allowed || allowed[seeds[i]]) distances[seeds[i]] = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (State state = 0; state < machine->state_count; state++)
            for (size_t i = machine_moves(machine, state, moves); i-- > 0;) {
                const State near = forward ? state : moves[i].to, far = forward ? moves[i].to : state;
                if ((allowed && !allowed[far]) || distances[near] >= distances[far] - 1) continue;
                distances[far] = distances[near] + 1;
                changed = true;
            }
    }
    return distances;
}

static State random_state(GRand *random, const Machine *machine) {
    for (;;) {
        const State state = (State)g_rand_int_range(random, 0, (gint32)machine->state_count);
        if (!machine->grid || machine->grid->open[machine_pos(machine, state)]) return state;
    }
}

static void distances_are_those_of_the_moves(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 600; round++) {
        g_autofree char *text = round % 5 == 0 ? random_robot_grid_yaml(random)
                                : round % 4    ? random_grid_yaml(random)
                                               : random_graph_yaml(random, 40, 2);
        g_autoptr(Model) model = load_model("m.yaml", text);
        if (round % 2) model_draw_robot_form(model, random, true);
        const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
        if (round % 4 == 1 && machine->abstraction) machine = machine->abstraction;
        const State seeds[] = {random_state(random, machine), random_state(random, machine)};
        g_autofree uint8_t *allowed = round % 3 ? g_malloc(machine->state_count) : NULL;
        for (State i = 0; allowed && i < machine->state_count; i++)
            allowed[i] = (uint8_t)g_rand_int_range(random, 0, 8);
        for (int forward = 0; forward < 2; forward++) {
            g_autofree int32_t *expected = relaxed(machine, seeds, 2, allowed, forward);
            g_autofree int32_t *found = (forward ? distances_from : distances_to)(machine, seeds, 2, allowed);
            assert_memory_equal(found, expected, machine->state_count * sizeof *found);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(distances_are_those_of_the_moves)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
