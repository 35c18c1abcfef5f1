#include "model/loading.h"

static const char rooms[] = "map: |\n"
                            "  S.#G\n"
                            "  S..G\n"
                            "legend: {S: start}\n"
                            "regions: {dock: [[1, 0], {rect: [2, 0, 3, 0]}], both: [start, G]}\n"
                            "initial: start\n"
                            "observe: {row: y, camera: {west: {rect: [0, 0, 1, 1]}, east: dock}}\n"
                            "name: Two rooms\n"
                            "agents:\n"
                            "  rover: {initial: [1, 1], regions: {home: [3, 1]}}\n"
                            "  drone: {moves: eight, obstacles: [0, 0], blocked: stay}\n"
                            "  guard: {path: [[1, 0], [1, 1], [1, 1]], loop: true}\n"
                            "  cart: {path: [[1, 1], [2, 1]]}\n";

static void regions_and_observers_read_the_cells(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.yaml", rooms);
    const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
    assert_string_equal(model->name, "Two rooms");
    assert_string_equal(describe_cells(machine, "dock"), ".*#*/....");
    assert_string_equal(describe_cells(machine, "both"), "*.#*/*..*");
    assert_string_equal(describe_cells(machine, "I"), "*.#./*...");
    assert_int_equal(machine->initial_count, 2);
    assert_string_equal(describe_value(machine, "camera", state_named(machine, "s_0_1")), "east+west");
    assert_string_equal(describe_value(machine, "camera", state_named(machine, "s_0_3")), "east");
    assert_string_equal(describe_value(machine, "camera", state_named(machine, "s_1_3")), "none");
    assert_string_equal(describe_value(machine, "row", state_named(machine, "s_1_3")), "1");
}

static void blocked_moves_are_forbidden_or_stay_or_crash(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.yaml", rooms);
    assert_string_equal(moves_from(machine_of(model, NULL, VARIANT_PLAIN), "s_0_1"),
                        "down:s_1_1 left:s_0_0 stay:s_0_1");
    assert_string_equal(moves_from(machine_of(model, NULL, VARIANT_BUMP), "s_0_1"),
                        "up:s_0_1 down:s_1_1 left:s_0_0 right:s_0_1 stay:s_0_1");
    const Machine *crash = machine_of(model, NULL, VARIANT_CRASH);
    assert_string_equal(moves_from(crash, "s_0_0"),
                        "up:s_0_0! down:s_1_0 left:s_0_0! right:s_0_1 stay:s_0_0");
    const State wreck = state_named(crash, "s_0_0") + crash->grid->cell_count;
    assert_string_equal(describe_moves(crash, wreck),
                        "up:s_0_0! down:s_0_0! left:s_0_0! right:s_0_0! stay:s_0_0!");
    assert_string_equal(describe_value(crash, "start", wreck), "0");
    assert_string_equal(describe_value(crash, "initial", wreck), "0");
    assert_string_equal(describe_value(crash, "camera", wreck), "west");
}

static void agents_vary_the_model(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.yaml", rooms);
    const Machine *rover = machine_of(model, "rover", VARIANT_PLAIN),
                  *drone = machine_of(model, "drone", VARIANT_PLAIN);
    assert_string_equal(describe_cells(rover, "home"), "..#./...*");
    assert_string_equal(describe_cells(rover, "initial"), "..#./.*..");
    assert_string_equal(describe_cells(drone, "start"), "#.#./*...");
    assert_int_equal(drone->initial_count, 1);
    assert_ptr_equal(drone, machine_of(model, "drone", VARIANT_BUMP));
    assert_ptr_equal(rover->terrain->open, model->grid->open);
    assert_contains(moves_from(machine_of(model, "drone", VARIANT_CRASH), "s_1_0"), "up-right:s_1_0!");

    const Vocabulary *vocabulary = &model->vocabulary;
    VariableId home;
    assert_true(signature_find(vocabulary->signature, "home", &home));
    assert_true(vocabulary->defines(vocabulary->context, (Range){0, VARIANT_CRASH}, home));
    assert_false(vocabulary->defines(vocabulary->context, (Range){1, VARIANT_PLAIN}, home));
}

static void a_path_is_the_only_run(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.yaml", rooms);
    const Machine *guard = machine_of(model, "guard", VARIANT_PLAIN),
                  *cart = machine_of(model, "cart", VARIANT_CRASH);
    assert_int_equal(guard->state_count, 3);
    assert_string_equal(describe_moves(guard, 0), "down:s_1_1");
    assert_string_equal(describe_moves(guard, 1), "stay:s_1_1");
    assert_string_equal(describe_moves(guard, 2), "up:s_0_1");
    assert_string_equal(describe_value(guard, "dock", 0), "1");
    assert_string_equal(describe_moves(cart, 1), "stay:s_1_2");
}

static void up_is_up_in_the_picture(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model =
        load_model("m.yml", "map: |\n  G#\n  ..\norigin: bottom-left\ninitial: [0, 0]\nmoves: [up]");
    const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
    assert_string_equal(describe_cells(machine, "initial"), ".#/*.");
    assert_string_equal(moves_from(machine, "s_0_0"), "up:s_1_0");
    assert_string_equal(moves_from(machine, "s_1_0"), "stay:s_1_0");
}

static void only_crossing_moves_share_a_passage(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.yaml", "size: [4, 3]\ninitial: [0, 0]\nmoves: eight");
    const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
    const Grid *grid = machine->grid;
    Step steps[12 * MOST_GRID_MOVES];
    size_t count = 0;
    for (int i = 0; i < 12; i++)
        count += machine_moves(machine, grid_cell(grid, i % 4, i / 4), steps + count);
    for (const Step *a = steps; a < steps + count; a++)
        for (const Step *b = steps; b < a; b++)
            assert_int_equal(machine_value(machine, VAR_PASSAGE, *a) ==
                                 machine_value(machine, VAR_PASSAGE, *b),
                             grid_x(grid, a->state) + grid_x(grid, a->to) ==
                                     grid_x(grid, b->state) + grid_x(grid, b->to) &&
                                 grid_y(grid, a->state) + grid_y(grid, a->to) ==
                                     grid_y(grid, b->state) + grid_y(grid, b->to));
}

static void one_map_has_many_spellings(G_GNUC_UNUSED void **state) {
    static const char *const spellings[] = {
        "map: |\n  .g\n  #.\ninitial: [0, 0]",
        "\xEF\xBB\xBF---\r\nmap: |+\r\n\r\n  .g \t\r\n\r\n     #.\r\ninitial: [[0, "
        "0]]\r\nobstacles:\r\n---\r\n",
        "map: >\n  .g\n  #.\ninitial: [0, 0]",
        "{\"map\": \".g\\n#.\\n\", \"initial\": [0, 0]}",
        "map: |\n  .é\n  #.\nlegend: {é: g}\ninitial: [0, 0]",
        "map: |\n  .1\n  #.\nregions: {g: [1]}\ninitial: [0, 0]",
        "size: [2, 2]\nregions: {pit: [0, 1], g: [[1, 0], pit]}\nobstacles: pit\ninitial: [0, 0]",
        "<<: {size: [2, 2], initial: [1, 1]}\nobstacles: [0, 1]\nregions: {y: &c [1, 0], g: *c}\ninitial: "
        "[0, 0]",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(Model) model = load_model("m.YAML", spellings[i]);
        assert_string_equal(describe_cells(machine_of(model, NULL, VARIANT_PLAIN), "g"), ".*/#.");
        assert_string_equal(describe_cells(machine_of(model, NULL, VARIANT_PLAIN), "initial"), "*./#.");
    }
}

static void a_model_may_take_the_short_names(G_GNUC_UNUSED void **state) {
    g_autoptr(Model) model = load_model("m.yaml", "map: AIO\ninitial: A\nregions: {on: O, no: I}");
    const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
    assert_string_equal(describe_cells(machine, "A"), "*..");
    assert_string_equal(describe_cells(machine, "I"), ".*.");
    assert_string_equal(describe_cells(machine, "on"), "..*");
}

static void dts_is_a_grid_from_the_bottom(G_GNUC_UNUSED void **state) {
    static const char *const spellings[] = {
        "N : 3;\nInitial Ststes : s_0_1;\nObstacles : s_1_0;\nGoal States : s_2_2, s_2_1;\nsynthesis;\n"
        "Intermediate States : s_1_2 ,s_0_0",
        "SYNTHESIS;\n\nintermediate  states:S_1_2,\n\ts_0_0,;goal states: s_2_1 "
        "s_2_2;;obstacles:s_1_0;\nn:3;INITIAL STATES:s_0_1;\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(Model) model = load_model("dts.txt", spellings[i]);
        const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
        assert_int_equal(model->command, COMMAND_SYNTH);
        assert_string_equal(describe_cells(machine, "I"), ".../#../.*.");
        assert_string_equal(describe_cells(machine, "G"), ".**/#../...");
        assert_string_equal(describe_cells(machine, "P1"), ".../#.*/...");
        assert_string_equal(describe_cells(machine, "P"), ".../#.*/*..");
        assert_string_equal(describe_cells(machine, "t"), "***/#**/***");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_and_observers_read_the_cells),
        cmocka_unit_test(blocked_moves_are_forbidden_or_stay_or_crash),
        cmocka_unit_test(agents_vary_the_model),
        cmocka_unit_test(a_path_is_the_only_run),
        cmocka_unit_test(up_is_up_in_the_picture),
        cmocka_unit_test(only_crossing_moves_share_a_passage),
        cmocka_unit_test(one_map_has_many_spellings),
        cmocka_unit_test(a_model_may_take_the_short_names),
        cmocka_unit_test(dts_is_a_grid_from_the_bottom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
