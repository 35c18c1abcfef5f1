/* The files as other programs see them, and saved results drawn again. */
#include "report/figures.h"

#include <png.h>
#include <string.h>

#define ROOM "name: 'Ωмега <b> & co'\nmap: |\n  S.#G\n  ....\nlegend: {S: home, G: goal}\ninitial: home\n"
#define TO_GOAL "-e '[goal]^[0,9]'"

static GBytes *bytes_of(const char *name) {
    char *bytes = NULL;
    size_t length = 0;
    assert_true(g_file_get_contents(scratch_path(name), &bytes, &length, NULL));
    return g_bytes_new_take(bytes, length);
}

static void assert_same_files(const char *first, const char *second) {
    g_autoptr(GBytes) a = bytes_of(first);
    g_autoptr(GBytes) b = bytes_of(second);
    assert_true(g_bytes_equal(a, b));
}

static GBytes *plot_room(const char *name, const char *options) {
    g_auto(Run) run = run_program("synth %s " TO_GOAL " %s --plot %s", scratch_file("room.yaml", ROOM),
                                  options, scratch_path(name));
    assert_int_equal(run.status, 0);
    return bytes_of(name);
}

static char *output_of(const char *program, const char *name, const char *rest) {
    g_autofree char *command = g_strdup_printf("%s %s %s", program, scratch_path(name), rest);
    char *out = NULL;
    assert_true(g_spawn_command_line_sync(command, &out, NULL, NULL, NULL));
    return out;
}

static size_t count_in(GBytes *file, const char *part, size_t length) {
    size_t size = 0, count = 0;
    const char *bytes = g_bytes_get_data(file, &size);
    for (size_t i = 0; i + length <= size; i++) count += memcmp(bytes + i, part, length) == 0;
    return count;
}
#define COUNT_IN(file, part) count_in(file, part, sizeof(part) - 1)

static void a_pdf_has_its_width_its_fonts_and_no_date(G_GNUC_UNUSED void **state) {
    g_autoptr(GBytes) pdf = plot_room("room.pdf", "--width 3.5in --font-size 9");
    g_autofree char *info = output_of("pdfinfo", "room.pdf", "");
    g_autofree char *fonts = output_of("pdffonts", "room.pdf", "");
    g_autofree char *text = output_of("pdftotext -enc UTF-8", "room.pdf", "-");
    g_autofree char *layout = output_of("pdftohtml -xml -zoom 1 -stdout", "room.pdf", "");
    assert_contains(info, " 252 x ");
    assert_int_equal(COUNT_IN(pdf, "Date"), 0);
    assert_true(
        g_regex_match_simple("---\\n(\\S+\\+DejaVuSans +(CID )?TrueType +\\S+ +yes .*\\n)+$", fonts, 0, 0));
    assert_contains(text, "Ωмега <b> & co");
    assert_contains(layout, "size=\"9\"");
}

static void a_png_has_its_pixels_and_its_resolution(G_GNUC_UNUSED void **state) {
    g_autoptr(GBytes) print = plot_room("print.png", "--width 50.8mm");
    g_autoptr(GBytes) grey = plot_room("grey.PNG", "--width 350px --mono");
    assert_int_equal(COUNT_IN(print, "IHDR\0\0\x02\x58"), 1);               /* 600 wide */
    assert_int_equal(COUNT_IN(print, "pHYs\0\0\x2e\x23\0\0\x2e\x23\1"), 1); /* 300 to the inch */
    assert_int_equal(COUNT_IN(grey, "pHYs\0\0\x0f\x61"), 1);                /* 100 */
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, scratch_path("grey.PNG")));
    assert_int_equal(image.width, 350);
    assert_int_equal(image.format, PNG_FORMAT_GRAY);
    g_autofree uint8_t *pixels = g_malloc(PNG_IMAGE_SIZE(image));
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    assert_int_equal(pixels[50 * 350 + 230], style_grey(COLOUR_WALL));
}

static void an_svg_is_well_formed_and_a_gif_moves(G_GNUC_UNUSED void **state) {
    g_autoptr(GBytes) svg = plot_room("room.svg", "--width 800px");
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    assert_true(g_markup_parse_context_parse(parser, g_bytes_get_data(svg, NULL),
                                             (gssize)g_bytes_get_size(svg), NULL));
    assert_int_equal(COUNT_IN(svg, "width=\"800px\""), 1);
    assert_int_equal(COUNT_IN(svg, "<b>"), 0);
    g_autoptr(GBytes) gif = plot_room("room.gif", "--width 200px");
    assert_int_equal(COUNT_IN(gif, "GIF89a\xc8\0"), 1);
    assert_int_equal(COUNT_IN(gif, "\x21\xf9\x04"), 4 * 5 + 1); /* frames, for five steps */
}

static void a_dot_file_is_read_by_graphviz(G_GNUC_UNUSED void **state) {
    const char *model = scratch_file(
        "graph.yaml", "states: {'a\"]': [], b: [goal]}\ninitial: ['a\"]']\nedges: [['a\"]', b]]\n");
    g_auto(Run) run = run_program("synth %s " TO_GOAL " --plot %s", model, scratch_path("graph.dot"));
    g_autofree char *plain = output_of("dot -Tplain", "graph.dot", "");
    assert_contains(plain, "\"a\\\"]\"");
    assert_true(g_regex_match_simple("edge n0 n1 .* #0072b2", plain, 0, 0));
}

static void a_graph_shows_costs_and_the_edges_beside_a_plan(G_GNUC_UNUSED void **state) {
    const char *model = scratch_file("graph.yaml", "states: {s: [], t: [goal]}\ninitial: s\nedges:\n"
                                                   "- {from: s, to: t, action: run, costs: {energy: 4}}\n"
                                                   "- {from: s, to: t, action: walk, duration: 2}\n");
    g_auto(Run) run = run_program("synth %s " TO_GOAL " --plot %s", model, scratch_path("graph.dot"));
    g_autofree char *dot = output_of("cat", "graph.dot", "");
    assert_contains(dot, "n0 -> n1 [label=\"run, energy 4\", weight=4");
    assert_contains(dot, "n0 -> n1 [label=\"walk (2)\"]");
}

static void assert_redrawn(const char *command, const char *model, const char *arguments,
                           const char *panels) {
    g_auto(Run) solve = run_program("%s %s %s --json --panels %s --plot %s --plot %s", command, model,
                                    arguments, panels, scratch_path("first.pdf"), scratch_path("first.svg"));
    g_auto(Run) again = run_program("plot %s %s --panels %s --plot %s --plot %s", model,
                                    scratch_file("saved.json", solve.out), panels, scratch_path("again.svg"),
                                    scratch_path("again.pdf"));
    assert_string_equal(again.err, "");
    assert_same_files("first.pdf", "again.pdf");
    assert_same_files("first.svg", "again.svg");
    assert_json_described(solve.json, "schema/result.schema.json");
}

static void a_saved_result_gives_the_same_bytes(G_GNUC_UNUSED void **state) {
    const char *all = "map,snapshots,timeline,observer";
    g_autofree char *given = g_strdup_printf("--given run=%s " TO_GOAL,
                                             scratch_file("plan.log", "0,0\n1,0\n1,0\n1,1\n2,1\n3,1\n3,0\n"));
    assert_redrawn("verify", "models/opacity-verification-fails.yaml", "formulas/opacity-verification.htwtl",
                   all);
    assert_redrawn("synth", "models/robust-start-fails.yaml", "formulas/robust-start.htwtl", all);
    assert_redrawn("synth", scratch_file("room.yaml", ROOM), given, all);
    assert_redrawn("synth", scratch_path("room.yaml"),
                   "-e 'exists a, b. exists timing. [goal_a & y_b = 1]^[0,9] while action_b != \"stay\"'",
                   all);
    assert_redrawn("synth", "models/two-observers-holds.yaml", "formulas/two-observers.htwtl",
                   "map,snapshots,belief");
    assert_redrawn("verify", "models/k-step-opacity-fails.yaml",
                   "-e 'forall a. always !knows(changes(camera_a & x_a < 9), vault, ever)'",
                   "map,snapshots,belief");
    assert_redrawn("synth",
                   scratch_file("agents.yaml",
                                "size: [4, 2]\nagents:\n  r: {initial: [0, 0], regions: {own-dock: [3, 1]}}\n"
                                "  g: {path: [[0, 1], [1, 1]]}\n"),
                   "-e 'exists r, g. exists timing. [knows(\"own-dock\"[r] | y_r = 0, x > 0)]^[0,9] * [x_r = "
                   "3]^[0,9] while !knows(x_g, y = 0)'",
                   "map,snapshots,belief");
    assert_redrawn("verify", "models/each-instant-fails.yaml", "-e 'forall a. H^2 !knows(cam_a, secret, 1)'",
                   "belief");
    assert_redrawn("verify", scratch_path("room.yaml"), "--ctl 'AF goal'", all);
    assert_redrawn("verify", "models/timing-side-channel-fails.yaml", "formulas/timing-side-channel.htwtl",
                   "timeline,observer");
    assert_redrawn("verify",
                   scratch_file("system.mkn", "svars { on: bool, level: rat } init { on, level = 1/2 } trans "
                                              "{ 'level = level + 1/2 } candidates { \"low\": level < 2/1 }"),
                   "", "timeline");
}

static void assert_refused(const char *arguments, const char *message) {
    g_auto(Run) run = run_program("plot %s %s --plot %s", scratch_file("room.yaml", ROOM), arguments,
                                  scratch_path("never.png"));
    assert_int_equal(run.status, 2);
    assert_contains(run.err, message);
    assert_false(g_file_test(scratch_path("never.png"), G_FILE_TEST_EXISTS));
}

static void bad_options_are_refused(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {{"--plot x.jpg", "must end in .png"},
                                           {"--plot x.dot", "only graphs and networks"},
                                           {"--width 3.5", "a number with a unit"},
                                           {"--width nanin", "a number with a unit"},
                                           {"--width 900in", "from 1in to 24in"},
                                           {"--width 5px", "from 100 to 7200"},
                                           {"--font-size 1", "from 3 to 72"},
                                           {"--font-size 36", "needs a --width of 7.0in"},
                                           {"--panels map,timelin", "did you mean 'timeline'"},
                                           {"--snapshots 1,-2", "'-2' is none"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) assert_refused(cases[i][0], cases[i][1]);
}

#define WITH_TRACE(members) "{'verdict': 'holds', 'traces': [\n{'name': 'a', " members "}]}"
#define AT_HOME "'steps': [{'state': 's_0_0', 'action': 'stay'}]"
#define WITH_BELIEF(members)                                                                                 \
    "{'verdict': 'holds', 'traces': [{'name': 'a', " AT_HOME "}], 'beliefs': [\n{'fact': 'goal', " members   \
    "}]}"
#define SEES_X "'trace_index': 0, 'view': ['x'], "

static void bad_results_are_refused_at_their_place(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"{'verdict': holds}", "1:13: error: this is not JSON: expected a value"},
        {"{'verdict': 'holds',\n 'verdict': 'holds'}", "2:2: error: the key 'verdict' is repeated"},
        {"{'verdict': 'holds', 'format': '1'}", "1:1: error: 'format' must be an integer"},
        {"{'verdict': 'holds', 'name': 1}", "1:1: error: 'name' must be a string"},
        {"{'properties': [1]}", "1:16: error: each entry of 'properties' must be an object"},
        {"{'verdict': 'holds', 'quantified': ['1'], 'timing': [[1]]}", "1:54: error: a timing lists names"},
        {"[]", "it has no 'verdict'"},
        {"{'verdict': 'hold'}", "did you mean 'holds'"},
        {"{'verdict': 'holds', 'format': 2}", "format 1 only"},
        {"{'verdict': 'holds', 'traces': [1]}", "1:32: error: each entry of 'traces'"},
        {"{'verdict': 'holds', 'formula': '{[\\\"', 'leak': {'step': -1}}",
         "1:49: error: 'step' must be a step"},
        {"{'verdict': 'holds', 'satisfying': ['s_9_9']}", "no cell of this map"},
        {WITH_BELIEF("'trace_index': 1"), "2:1: error: 'trace_index' must be that of a run"},
        {WITH_BELIEF("'trace_index': 0, 'view': []"), "2:1: error: a belief needs a 'view'"},
        {WITH_BELIEF("'trace_index': 0, 'view': ['cam']"), "2:44: error: the model has no value 'cam'"},
        {WITH_BELIEF("'trace_index': 0, 'view': ['(x < z)']"), "the model has no value '(x < z)'"},
        {WITH_BELIEF(SEES_X "'look_back': 'never'"), "'look_back' must be an integer"},
        {WITH_BELIEF(SEES_X "'possible': [1, 1]"), "a count for each step of 'a'"},
        {WITH_BELIEF(SEES_X "'possible': [0]"), "must be a number of the model's states"},
        {WITH_BELIEF(SEES_X "'possible': [1], 'known': [1]"), "must be a step of 'a'"},
        {WITH_BELIEF(SEES_X "'possible': [2]"), "is 2 in the result and 1 on this model"},
        {WITH_TRACE("'steps': []"), "2:1: error: a trace needs 'steps'"},
        {WITH_TRACE("'loop': 1, " AT_HOME), "one of the trace's steps"},
        {WITH_TRACE("'agent': 'rover', " AT_HOME), "unknown agent 'rover'"},
        {WITH_TRACE("'steps': [{'state': 's_1_1', 'action': 'stay'}]"), "does not start in an initial state"},
        {WITH_TRACE(
             "'steps': [\n {'state': 's_0_0', 'action': 'right'}, {'state': 's_1_3', 'action': 'stay'}]"),
         "3:2: error: the model has no such move as step 0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *json = g_strdelimit(g_strdup(cases[i][0]), "'", '"');
        assert_refused(scratch_file("bad.json", json), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pdf_has_its_width_its_fonts_and_no_date),
        cmocka_unit_test(a_png_has_its_pixels_and_its_resolution),
        cmocka_unit_test(an_svg_is_well_formed_and_a_gif_moves),
        cmocka_unit_test(a_dot_file_is_read_by_graphviz),
        cmocka_unit_test(a_graph_shows_costs_and_the_edges_beside_a_plan),
        cmocka_unit_test(a_saved_result_gives_the_same_bytes),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(bad_results_are_refused_at_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
