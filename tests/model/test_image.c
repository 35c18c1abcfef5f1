/* The operators on sets of states against the moves of each state, on maps that are several words wide. */
#include "engine/hyper/prepared.h"
#include "model/image.h"
#include "model/random_models.h"
#include "model/random_robot.h"
#include "support/support.h"

static Job *random_site(GRand *random) {
    static const char *const keys[] = {"",
                                       "moves: eight",
                                       "moves: [right, down]",
                                       "blocked: crash",
                                       "moves: turning",
                                       "moves: [left, up, stay]\nblocked: stay"};
    const int width = g_rand_int_range(random, 2, 140), height = g_rand_int_range(random, 1, 8);
    g_autoptr(GString) text = g_string_new("map: |\n");
    for (int y = 0; y < height; y++) {
        g_string_append(text, "  ");
        for (int x = 0; x < width; x++)
            g_string_append_c(text, x + y && !g_rand_int_range(random, 0, 5) ? '#' : '.');
        g_string_append_c(text, '\n');
    }
    g_string_append_printf(text, "initial: [0, 0]\n%s\n", PICK(random, keys));
    if (g_rand_boolean(random)) {
        g_string_append_printf(text,
                               "regions: {p: {rect: [0, 0, %d, 0]}, q: [[0, 0], {rect: [%d, 0, %d, %d]}]}\n",
                               width / 2, width / 3, width / 2, height - 1);
        write_random_robot(random, strstr(text->str, "turning"), "", text);
    }
    return prepared_job("model.yaml", text->str, "exists a. true");
}

/* About `percent` of the states. */
static BitSet random_states(const Machine *machine, GRand *random, int percent) {
    BitSet states = bitset_new(machine->state_count);
    for (State state = 0; state < machine->state_count; state++)
        if (machine_has_state(machine, state) && g_rand_int_range(random, 0, 100) < percent)
            bitset_add(&states, state);
    return states;
}

static void test_sources_are_the_states_with_a_step_into_the_set(G_GNUC_UNUSED void **state) {
    for (guint32 seed = 0; seed < 60; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *graph = random_graph_yaml(random, 150, 2);
        g_autoptr(Job) job =
            seed % 6 ? random_site(random) : prepared_job("model.yaml", graph, "exists a. true");
        const Machine *machine = job_problem(job)->machines[0];
        g_autoptr(Arena) arena = arena_new();
        g_auto(BitSet) targets = random_states(machine, random, 10),
                       sources = bitset_new(machine->state_count);
        image_add_sources(image_new(arena, machine), bitset_bits(&targets), &sources);
        Step *moves = ARENA_NEW(arena, Step, machine->most_moves);
        for (State from = 0; from < machine->state_count; from++) {
            bool expected = false;
            for (size_t i = machine_has_state(machine, from) ? machine_moves(machine, from, moves) : 0; i--;)
                expected |= bitset_has(&targets, moves[i].to);
            assert_int_equal(bits_has(bitset_bits(&sources), from), expected);
        }
    }
}

static void test_the_image_is_where_the_steps_lead(G_GNUC_UNUSED void **state) {
    for (guint32 seed = 0; seed < 60; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Job) job = random_site(random);
        const Machine *machine = job_problem(job)->machines[0];
        g_autoptr(Arena) arena = arena_new();
        g_auto(BitSet) sources = random_states(machine, random, 10), found = bitset_new(machine->state_count),
                       expected = bitset_new(machine->state_count);
        const Bits from = bitset_bits(&sources);
        image_add(image_new(arena, machine), from, &found);
        Step *moves = ARENA_NEW(arena, Step, machine->most_moves);
        FOR_EACH_BIT(source, from) {
            for (size_t i = machine_moves(machine, source, moves); i--;) bitset_add(&expected, moves[i].to);
        }
        assert_true(bits_within(bitset_bits(&found), bitset_bits(&expected)));
        assert_true(bits_within(bitset_bits(&expected), bitset_bits(&found)));
    }
}

static void test_saturation_is_the_image_repeated(G_GNUC_UNUSED void **state) {
    for (guint32 seed = 0; seed < 60; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Job) job = random_site(random);
        const Machine *machine = job_problem(job)->machines[0];
        g_autoptr(Arena) arena = arena_new();
        ImageOperator *image = image_new(arena, machine);
        g_auto(BitSet) through = random_states(machine, random, 90),
                       states = random_states(machine, random, 1);
        g_auto(BitSet) expected = bitset_new(machine->state_count),
                       sources = bitset_new(machine->state_count);
        bitset_unite(&expected, bitset_bits(&states));
        for (size_t before = 0; before < bits_count(bitset_bits(&expected));) {
            before = bits_count(bitset_bits(&expected));
            bitset_unite_common(&sources, bitset_bits(&expected), bitset_bits(&through));
            image_add(image, bitset_bits(&sources), &expected);
        }
        image_saturate(image, &states, bitset_bits(&through));
        assert_true(bits_within(bitset_bits(&states), bitset_bits(&expected)));
        assert_true(bits_within(bitset_bits(&expected), bitset_bits(&states)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_sources_are_the_states_with_a_step_into_the_set),
                                       cmocka_unit_test(test_the_image_is_where_the_steps_lead),
                                       cmocka_unit_test(test_saturation_is_the_image_repeated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
