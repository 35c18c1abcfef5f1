#include "base/limits.h"
#include "model/loading.h"

#define GRID "map: |\n  S.#\n  ...\n"
#define STARTED GRID "initial: S\n"

static void yaml_mistakes(G_GNUC_UNUSED void **state) {
    static const Refusal refusals[] = {
        {"# nothing\n", "1:1", "the file is empty"},
        {"- map", "1:1", "expected a model"},
        {"size: [2, 2\ninitial: [0, 0]", "2:8", "flow sequence that starts on line 1"},
        {"agents:\n\ta: {}", "2:1", "indent with spaces"},
        {"name: é\x01", "1:8", "control characters"},
        {"name: \"a\\0\"", "1:7", "NUL"},
        {STARTED "initial: S", "5:1", "the key 'initial' is repeated"},
        {"{a: 1, b: 1, c: 1, d: 1, e: 1, f: 1, g: 1, h: 1, a: 2}", "1:50", "the key 'a' is repeated"},
        {STARTED "[a]: 1", "5:1", "expected a name as the key"},
        {STARTED "obstacle: [0, 0]", "5:1", "unknown key 'obstacle'; did you mean 'obstacles'?"},
        {STARTED "---\nname: x", "6:1", "a second document"},
        {"initial: &a [*a]", "1:14", "no anchor '&a' ends before this alias"},
        {"// saved on Monday\n{\"map\": 1}", "1:1", "'//' starts no comment"},
        {"<<: 3", "1:5", "expected a mapping to merge"},
        {"{\"verdict\": \"holds\"}", "1:1", "this is a result"},
    };
    assert_models_refused("m.yaml", refusals);
}

static void map_mistakes(G_GNUC_UNUSED void **state) {
    static const Refusal refusals[] = {
        {"initial: [0, 0]", "1:1", "a grid needs 'map', 'size' or 'map_file'"},
        {GRID "size: [3, 2]", "4:1", "only one of"},
        {GRID, "1:1", "the key 'initial' is missing"},
        {"map: |\n  ...\n\n   ..\n", "4:6", "this row has 2 cells, but the first has 3"},
        {"map: |\n  é..\n  éé..\n", "3:6", "this row has 4 cells"},
        {"map: |\n  . .\n", "2:4", "a row has no spaces"},
        {"map:\n  ###\n  ...\n  ###\n", "3:3", "write 'map: |'"},
        {"map: ...\n  ###\n", "1:6", "write 'map: |'"},
        {"map: [a]", "1:6", "expected rows of cells"},
        {"map: ' '", "1:6", "the map has no rows"},
        {"size: [4097, 1]", "1:8", "to 4096"},
        {"size: 3", "1:7", "[width, height]"},
        {"size: [1, 1]\nlegend: {a: b}", "2:1", "'legend' needs a 'map'"},
        {"size: [1, 1]\ncell_size: 1", "2:1", "'cell_size' needs a ROS map"},
        {GRID "legend: {Sa: start}", "4:10", "one character"},
        {GRID "origin: bottom", "4:9", "known: top-left, bottom-left"},
        {"map_file: nowhere.map", "1:11", "cannot read"},
        {"map_file: floor.pgm", "1:11", "not its image"},
    };
    assert_models_refused("m.yaml", refusals);
}

static void mistakes_in_sets(G_GNUC_UNUSED void **state) {
    static const Refusal refusals[] = {
        {GRID "initial: [2, 0]", "4:10", "[2, 0] is a wall"},
        {GRID "initial: [3, 0]", "4:10", "[3, 0] is off the map, where x is 0 to 2 and y is 0 to 1"},
        {GRID "initial: [0, 0, 1]", "4:10", "this list has 3 items"},
        {GRID "initial: [0.5, 0]", "4:11", "expected a whole number"},
        {GRID "initial: 0, 0", "4:10", "a cell in brackets"},
        {GRID "initial: s", "4:10", "unknown region 's'; did you mean 'S'?"},
        {GRID "initial: {rect: [2, 0, 2, 0]}", "4:10", "'initial' has no free cell"},
        {GRID "initial: {rect: [1, 0, 0, 0]}", "4:17", "x0 <= x1"},
        {GRID "initial: {rect: [0, 2, 1, 2]}", "4:17", "the rectangle is off the map"},
        {GRID "initial: {box: 1}", "4:11", "unknown key 'box'"},
        {STARTED "obstacles: [1, 1]\nregions: {a: [1, 1]}", "6:14", "[1, 1] is a wall"},
        {STARTED "regions: {pos: S}", "5:11", "every model has 'pos'"},
        {STARTED "regions: [S]", "5:10", "expected names and their sets"},
        {STARTED "observe: {S: x}", "5:11", "both a region and an observer"},
        {STARTED "observe: {cam: z}", "5:16", "expected x, y, a variable, or named zones"},
        {STARTED "moves: [up, up]", "5:13", "the move 'up' is repeated"},
        {STARTED "moves: [north]", "5:9", "unknown move 'north'"},
        {STARTED "moves: 4", "5:8", "known: four, eight"},
        {STARTED "blocked: crush", "5:10", "did you mean 'crash'?"},
    };
    assert_models_refused("m.yaml", refusals);
}

static void mistakes_of_agents(G_GNUC_UNUSED void **state) {
    static const Refusal refusals[] = {
        {GRID "agents: {a: {}}", "4:10", "'a' has no free cell to start on"},
        {STARTED "agents: {a: {obstacles: S}}", "5:10", "'a' has no free cell to start on"},
        {STARTED "agents: {crash: {}}", "5:10", "every grid has the agent 'crash'"},
        {STARTED "agents: {a: {goal: S}}", "5:14", "unknown key 'goal'"},
        {STARTED "agents: {a: {regions: {S: [1, 1]}}}", "5:24", "an agent cannot replace it"},
        {STARTED "observe: {o: x}\nagents: {a: {regions: {o: S}}}", "6:24", "both a region and an observer"},
        {STARTED "agents: {a: {loop: true}}", "5:14", "'loop' needs a 'path'"},
        {STARTED "agents: {a: {path: []}}", "5:20", "the path has no cell"},
        {STARTED "agents: {a: {path: [[0, 0]], initial: S}}", "5:30", "starts on it"},
        {STARTED "agents: {a: {path: [[0, 0]], loop: 2}}", "5:36", "expected true or false"},
        {STARTED "agents: {a: {path: [[0, 0], [2, 1]]}}", "5:29", "it jumps from [0, 0] to [2, 1]"},
        {STARTED "agents: {a: {path: [[0, 0], [1, 1]]}}", "5:29",
         "'down-right', which is not among the moves"},
        {STARTED "agents: {a: {path: [[1, 0], [2, 1]], moves: eight}}", "5:29", "cuts the corner"},
        {STARTED "agents: {a: {path: [[0, 1], [1, 1], [2, 1]], loop: true}}", "5:37", "the path cannot loop"},
    };
    assert_models_refused("m.yaml", refusals);
}

static void dts_mistakes(G_GNUC_UNUSED void **state) {
    static const Refusal refusals[] = {
        {"Initial States : s_0_0;", "1:1", "the size is missing"},
        {"N : 5000;", "1:5", "the limit of 4096"},
        {"N : 2;", "1:1", "there is no initial state"},
        {"N : 2;\nObstacle : s_0_0", "2:1", "did you mean 'Obstacles'?"},
        {"N : 2;\nn : 3", "2:1", "'N' is repeated"},
        {"N : 2\nObstacles : s_0_0", "2:11", "does not end with ';'"},
        {"N : 2;\nObstacles;", "2:10", "expected ':'"},
        {"synthesis\nN : 2;", "1:10", "expected ';'"},
        {"synthesis;verification", "1:11", "not both"},
        {"N : 2;\nObstacles : s_0_0, t_1", "2:20", "expected a state"},
        {"N : 2;\nObstacles : s_0_2", "2:13", "s_0_2 is off the map"},
        {"N : 2;\nInitial States : s_0_1;\nObstacles : s_0_1", "2:18", "s_0_1 is an obstacle"},
    };
    assert_models_refused("dts.txt", refusals);
}

/* The text is `head`, then `count` copies of `line`, in which $ is the number of the copy and ^ one less. */
static void assert_past_limit(const char *head, const char *line, int count, const char *place,
                              const char *message) {
    g_autoptr(GString) text = g_string_new(head);
    for (int i = 1; i <= count; i++)
        for (const char *at = line; *at; at++)
            *at == '$' || *at == '^' ? g_string_append_printf(text, "%d", i - (*at == '^'))
                                     : (void)g_string_append_c(text, *at);
    check_models_refused("m.yaml", &(Refusal){text->str, place, message}, 1);
}

static void limits_are_refused(G_GNUC_UNUSED void **state) {
    assert_past_limit("a0: &a0 [1, 1]\n", "a$: &a$ [*a^, *a^, *a^, *a^]\n", 40, "10:25",
                      "limit of 1000000 nodes");
    assert_past_limit("a0: &a0 []\n", "a$: &a$ [*a^]\n", LIMIT_NESTING, "1000:14",
                      "deeper than the limit of 1000");
    assert_past_limit("", "[", 100000, "1:1001", "deeper than the limit of 1000");
    assert_past_limit("map: |\n", "  .\n", LIMIT_MAP_SIDE + 1, "2:3", "limit of 4096 by 4096");
    assert_past_limit("map: S\ninitial: S\nagents:\n", "  a$:\n", LIMIT_TRACES + 1, "2004:3",
                      "more agents than the limit");
    assert_past_limit("size: [1, 4096]\nobstacles:\n", "- {rect: [0, 0, 0, 4095]}\n", 4000, "3909:3",
                      "sets of cells pass");
}

static void doubtful_files_get_a_warning(G_GNUC_UNUSED void **state) {
    g_auto(Diagnostics) diagnostics = {0};
    const char *path =
        scratch_file("m.yaml", STARTED "legend: {G: goal}\nregions: {S: {rect: [-1, 1, 9, 9]}}");
    g_autoptr(Model) model = model_read(&path, 1, &(ReadOptions){0}, &diagnostics);
    assert_string_equal(describe_cells(machine_of(model, NULL, VARIANT_PLAIN), "S"), "..#/***");
    assert_contains(diagnostics.warnings->str, "6:21: warning: the rectangle reaches past the map");
    assert_contains(diagnostics.warnings->str, "5:10: warning: the map has no mark 'G'");
    assert_contains(diagnostics.warnings->str,
                    "6:11: warning: this replaces the cells that the map marks as 'S'");
}

static void files_that_are_no_model(G_GNUC_UNUSED void **state) {
    const char *paths[] = {scratch_file("m.yaml", STARTED), scratch_file("m.doc", "")};
    g_auto(Diagnostics) several = {0}, extension = {0}, agents = {0};
    assert_null(model_read(paths, 2, &(ReadOptions){0}, &several));
    assert_contains(several.error, "cannot be one model");
    assert_null(model_read(paths + 1, 1, &(ReadOptions){0}, &extension));
    assert_contains(extension.error, "its extension must be one of .yaml");
    assert_null(model_read(paths, 1, &(ReadOptions){.agents = 2}, &agents));
    assert_contains(agents.error, "--agents counts the agents of a MovingAI scenario");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(yaml_mistakes),
        cmocka_unit_test(map_mistakes),
        cmocka_unit_test(mistakes_in_sets),
        cmocka_unit_test(mistakes_of_agents),
        cmocka_unit_test(dts_mistakes),
        cmocka_unit_test(limits_are_refused),
        cmocka_unit_test(doubtful_files_get_a_warning),
        cmocka_unit_test(files_that_are_no_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
