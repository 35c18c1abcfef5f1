/* What the panels draw, and that it never overlaps or leaves the page. */
#include "report/figure/page/paint.h"
#include "report/figures.h"

#define ROOM "map: |\n  S.#G\n  ....\n  .#..\nlegend: {S: home, G: goal}\ninitial: home\n"
#define ALL_PANELS "map,snapshots,timeline,observer,belief"

static const Colour FIRST = 0xFF0072B2, SECOND = 0xFFD55E00;

/* A cell of a small map, as a reader would find it: from the numbers on the axes. */
static Box cell_on(const Page *page, int x, int y) {
    const GArray *texts = page->items[LAYER_TEXT];
    const Item *last_row = text_on(page, "y (cells)") - 1;
    const Item *last_column = text_on(page, "x (cells)") - 1;
    assert_true(last_row > &g_array_index(texts, Item, 0));
    const Point stride = {box_centre(last_column->box).x - box_centre(last_column[-1].box).x,
                          box_centre(last_row->box).y - box_centre(last_row[-1].box).y};
    const double columns = g_ascii_strtod(pango_layout_get_text(last_column->text->layout), NULL);
    const double rows = g_ascii_strtod(pango_layout_get_text(last_row->text->layout), NULL);
    const Point centre = {box_centre(last_column->box).x + (x - columns) * stride.x,
                          box_centre(last_row->box).y + (y - rows) * stride.y};
    return box_around(centre, 0.9 * stride.x, 0.9 * stride.x);
}

static Page *solved(const char *command, const char *model_text, const char *arguments, const char *panels) {
    const char *model = scratch_file("model.yaml", model_text);
    Page *page = page_of(model, saved_result(command, model, arguments), (FigureOptions){.panels = panels});
    assert_tidy(page);
    return page;
}

static void walls_and_regions_are_where_the_axes_say(G_GNUC_UNUSED void **state) {
    for (int y_up = 0; y_up < 2; y_up++) {
        g_autoptr(Page) page = page_of(scratch_file("room.yaml", y_up ? ROOM "origin: bottom-left" : ROOM),
                                       NULL, (FigureOptions){0});
        g_auto(Picture) picture = picture_of(page, STEP_STILL);
        const int top = y_up ? 2 : 0;
        assert_true(cell_on(page, 0, top).top < cell_on(page, 0, 1).top);
        assert_int_equal(colour_at(&picture, box_centre(cell_on(page, 2, top))), COLOUR_WALL);
        assert_int_equal(colour_at(&picture, box_centre(cell_on(page, 1, 2 - top))), COLOUR_WALL);
        assert_int_equal(colour_at(&picture, box_centre(cell_on(page, 1, top))), COLOUR_PAPER);
        assert_true(box_holds(cell_on(page, 3, top), text_on(page, "goal")->box));
    }
}

static void a_route_shows_its_cells_waits_and_phases(G_GNUC_UNUSED void **state) {
    g_autoptr(Page) page = solved("synth", ROOM, "-e '[H^2 goal]^[0,9]'", "map,timeline");
    g_auto(Picture) picture = picture_of(page, STEP_STILL);
    assert_int_equal(colour_at(&picture, box_centre(cell_on(page, 2, 1))), FIRST);
    assert_int_equal(colour_at(&picture, box_centre(cell_on(page, 0, 0))),
                     COLOUR_PAPER); /* the hollow start */
    assert_int_equal(count_colour(&picture, cell_on(page, 2, 2), FIRST), 0);
    const Point goal = box_centre(cell_on(page, 3, 0));
    assert_true(point_distance(box_nearest(text_on(page, "wait 2, t=7")->box, goal), goal) < 2 * page->em);
    assert_says(page, "[H2 goal_run][0,9]");
    assert_says(page, "t=7");

    g_auto(Picture) early = picture_of(page, 1);
    assert_int_equal(count_colour(&early, cell_on(page, 2, 1), FIRST), 0);
}

static void two_traces_on_one_path_are_both_seen(G_GNUC_UNUSED void **state) {
    g_autoptr(Page) page =
        solved("synth", ROOM, "-e 'exists red, other. [goal_red]^[0,9] while pos_red = pos_other'", NULL);
    g_auto(Picture) picture = picture_of(page, STEP_STILL);
    const size_t solid = count_colour(&picture, cell_on(page, 2, 1), SECOND); /* the first is called red */
    const size_t dashed = count_colour(&picture, cell_on(page, 2, 1), FIRST);
    assert_in_range(dashed, solid / 2, solid * 9 / 10);
}

static void a_leak_marks_its_step_and_shades_the_alibis(G_GNUC_UNUSED void **state) {
    g_autoptr(Page) page =
        solved("verify",
               "map: |\n  V#L\n  .#.\n  .##\nlegend: {V: vault, L: lobby}\ninitial: [vault, lobby]\n"
               "observe: {camera: {north: {rect: [0, 0, 2, 1]}, south: [0, 2]}}\n",
               "-e 'forall a. exists b. vault_a -> (lobby_b & H^2 camera_a = camera_b)'", "map,observer");
    g_auto(Picture) picture = picture_of(page, STEP_STILL);
    const Colour wash = style_tint(COLOUR_SHADE, 0.16);
    assert_int_equal(colour_at(&picture, box_centre(cell_on(page, 0, 2))), COLOUR_ALARM);
    assert_true(count_colour(&picture, cell_on(page, 2, 1), wash) > 1000);
    assert_int_equal(count_colour(&picture, cell_on(page, 0, 1), wash), 0);
    assert_says(page, "leak: camera = south");
    assert_says(page, "held possible at step 1");
    assert_says(page, "camera zones");
}

/* The robot walks along the middle row to the camera's zone, and back. */
#define WATCHED                                                                                              \
    "map: |\n  ....\n  S...\n  ....\nlegend: {S: home}\ninitial: home\nobserve: {cam: {east: {rect: [3, 0, " \
    "3, 1]}}}\n"
#define SEEN_AT_3 "-e 'exists a. H^1 !knows(cam_a, x = 3) * [cam_a = \"east\"]^[0,5] * [home_a]^[0,5]'"

static bool is_shaded(const Page *page, double step, int x, int y) {
    g_auto(Picture) picture = picture_of(page, step);
    return count_colour(&picture, cell_on(page, x, y), style_tint(COLOUR_SHADE, 0.16)) > 1000;
}

static void a_map_shades_the_belief_at_the_leak(G_GNUC_UNUSED void **state) {
    const char *model = scratch_file("model.yaml", WATCHED);
    g_autoptr(Page) page = still_page_of(model, saved_result("synth", model, SEEN_AT_3), (FigureOptions){0});
    assert_tidy(page);
    for (int cell = 0; cell < 12; cell++)
        assert_int_equal(is_shaded(page, STEP_STILL, cell % 4, cell / 4), cell == 7);
    assert_says(page, "held possible by cam at step 3");
    assert_says(page, "leak: cam = east");
    assert_says(page, "knows(cam, x = 3)");
}

static void an_animation_shades_the_belief_at_each_step(G_GNUC_UNUSED void **state) {
    g_autoptr(Page) page = solved("synth", WATCHED, SEEN_AT_3, NULL);
    assert_true(page_shows_same(page, LAYER_BACKGROUND, LAYER_RULES, 1, 1.5));
    assert_false(page_shows_same(page, LAYER_BACKGROUND, LAYER_RULES, 1.5, 2));
    assert_true(is_shaded(page, 1.5, 1, 1) && !is_shaded(page, 1.5, 2, 1));
    assert_true(is_shaded(page, 2, 2, 1) && !is_shaded(page, 2, 2, 0));
    assert_true(is_shaded(page, 3, 3, 1) && !is_shaded(page, 3, 2, 1));
    assert_true(is_shaded(page, STEP_STILL, 1, 0) && !is_shaded(page, STEP_STILL, 0, 0));
    assert_says(page, "held possible by cam");
}

static void snapshots_include_the_leak(G_GNUC_UNUSED void **state) {
    g_autoptr(Page) page =
        solved("synth", WATCHED, "-e 'exists a. H^2 !knows(cam_a, x = 3) * cam_a = \"east\" * H^60 true'",
               "snapshots");
    assert_says(page, "step 0");
    assert_says(page, "step 3");
    assert_says(page, "step 64");
    assert_says(page, "held possible by cam");
}

static void the_belief_panel_has_a_logarithmic_scale(G_GNUC_UNUSED void **state) {
    g_autoptr(Page) page = solved("synth", "size: [1000, 1000]\ninitial: {rect: [0, 0, 999, 999]}\n",
                                  "-e 'exists a. H^2 !knows(crashed_a, x = 3)'", "belief");
    const double top = text_on(page, "1000000")->box.top, bottom = text_on(page, "1")->box.top;
    assert_float_equal(text_on(page, "1000")->box.top, (top + bottom) / 2, 0.01);
    assert_says(page, "knows(crashed, x = 3): never");
}

static void a_graph_has_a_belief_panel(G_GNUC_UNUSED void **state) {
    const char *model = "models/each-instant-fails.yaml";
    g_autoptr(Page) page =
        page_of(model, saved_result("verify", model, "-e 'forall a. always !knows(cam_a, secret)'"),
                (FigureOptions){0});
    assert_tidy(page);
    assert_says(page, "states held possible by cam (log scale)");
    assert_says(page, "leak: cam = 1");
}

static void ctl_shades_the_satisfying_cells(G_GNUC_UNUSED void **state) {
    g_autoptr(Page) page = solved("verify", ROOM, "--ctl 'EX goal'", NULL);
    g_auto(Picture) picture = picture_of(page, STEP_STILL);
    const Colour wash = style_tint(COLOUR_SHADE, 0.16);
    assert_true(count_colour(&picture, cell_on(page, 3, 1), wash) > 1000);
    assert_int_equal(count_colour(&picture, cell_on(page, 2, 1), wash), 0);
    assert_says(page, "satisfies EX goal");
}

static void the_observer_panel_shows_where_traces_differ(G_GNUC_UNUSED void **state) {
    g_autoptr(Page) apart = solved("synth", ROOM "observe: {row: y}",
                                   "-e 'exists a, b. [goal_a & home_b]^[0,9] while home_b'", "observer");
    g_autoptr(Page) alike = solved("synth", ROOM "observe: {row: y}",
                                   "-e 'exists a, b. [goal_a]^[0,9] while row_a = row_b'", "observer");
    assert_says(apart, "seen to differ");
    assert_says(alike, "observed: row");
    assert_null(text_on(alike, "seen to differ"));
}

static void a_graph_has_its_names_as_typed(G_GNUC_UNUSED void **state) {
    g_autoptr(Page) page =
        solved("synth",
               "name: '<i>R&D</i>'\nstates: {'a&amp;\\N\"': [], Ωμέγα: [done]}\ninitial: ['a&amp;\\N\"']\n"
               "edges: [{from: 'a&amp;\\N\"', to: Ωμέγα, action: '<go>', duration: 3}]\n",
               "-e '[done]^[0,5]'", "graph");
    static const char *const words[] = {"<i>R&D</i>", "a&amp;\\N\"", "Ωμέγα", "{done}", "<go> (3)"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) assert_says(page, words[i]);
}

static void a_network_shows_its_processes_or_its_assumptions(G_GNUC_UNUSED void **state) {
    const char *model =
        scratch_file("door.tck", "system:s\nevent:push\nprocess:door\nlocation:door:shut{initial:}\nlocation:"
                                 "door:ajar{}\nedge:door:shut:ajar:push{}\n");
    const char *result = scratch_file(
        "assumed.json", "{\"verdict\": \"holds\", \"diagram\": \"digraph { 0 -> 1 [label=pull] }\"}");
    g_autoptr(Page) alone = page_of(model, NULL, (FigureOptions){0});
    g_autoptr(Page) assumed = page_of(model, result, (FigureOptions){0});
    assert_tidy(alone);
    assert_true(text_on(alone, "shut")->box.right < text_on(alone, "push")->box.left);
    assert_true(text_on(alone, "push")->box.right < text_on(alone, "ajar")->box.left);
    assert_says(assumed, "pull");
    assert_null(text_on(assumed, "push"));
}

static void a_table_is_a_timeline(G_GNUC_UNUSED void **state) {
    const char *result =
        scratch_file("table.json", "{\"verdict\": \"violated\", \"name\": \"safe\", \"traces\": [{\"name\": "
                                   "\"run\", \"role\": \"counterexample\", \"steps\": ["
                                   "{\"values\": {\"on\": true, \"level\": \"1/2\"}}, {\"values\": {\"on\": "
                                   "false, \"level\": \"-3/4\"}}]}]}");
    g_autoptr(Page) page = page_of(
        scratch_file("system.mkn",
                     "svars { on: bool, level: rat } init { on } trans { 'on } candidates { \"safe\": on }"),
        result, (FigureOptions){0});
    assert_tidy(page);
    assert_float_equal(box_centre(text_on(page, "-3/4")->box).y, box_centre(text_on(page, "level")->box).y,
                       0.01);
    assert_float_equal(box_centre(text_on(page, "-3/4")->box).x, box_centre(text_on(page, "1")->box).x, 0.01);
    assert_says(page, "safe");
    assert_says(page, "failing step");
}

static void catalogue_figures_are_tidy_at_any_width(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {{"initial-opacity-holds", "initial-opacity"},
                                           {"robust-start-fails", "robust-start"},
                                           {"two-observers-holds", "two-observers"},
                                           {"rendezvous-holds", "rendezvous"}};
    static const FigureOptions looks[] = {{.panels = ALL_PANELS},
                                          {"1.5in", 0, false, ALL_PANELS, NULL},
                                          {"7in", 12, true, ALL_PANELS, "0,1,2,3,99"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *model = g_strdup_printf("models/%s.yaml", cases[i][0]);
        g_autofree char *formula = g_strdup_printf("formulas/%s.htwtl", cases[i][1]);
        const char *result = saved_result("synth", model, formula);
        for (size_t k = 0; k < G_N_ELEMENTS(looks); k++) {
            g_autoptr(Page) page = page_of(model, result, looks[k]);
            assert_tidy(page);
        }
    }
}

static void maps_of_every_shape_are_tidy(G_GNUC_UNUSED void **state) {
    static const int sizes[][2] = {{1, 1}, {4, 4}, {40, 1}, {1, 40}, {3, 300}, {1024, 2}, {1024, 1024}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree char *model =
            g_strdup_printf("size: [%d, %d]\ninitial: [0, 0]\nregions: "
                            "{a_goal_with_a_name_that_is_far_too_long_for_a_label: [%d, %d]}\n",
                            sizes[i][0], sizes[i][1], sizes[i][0] - 1, sizes[i][1] - 1);
        g_autoptr(Page) page =
            solved("synth", model, "-e '[a_goal_with_a_name_that_is_far_too_long_for_a_label]^[0,3000]'",
                   ALL_PANELS);
        assert_true(page->height < 6 * page->width);
    }
}

static void a_crowd_has_one_key(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) model = g_string_new("size: [40, 40]\nagents:\n");
    for (int i = 0; i < 400; i++)
        g_string_append_printf(model, "  r%d: {initial: [%d, %d], regions: {goal: [%d, %d]}}\n", i, i % 40,
                               i / 40 * 4, i % 40, i / 40 * 4 + 3);
    g_autoptr(Page) page = solved(
        "synth", model->str, "-e 'exists agents. [all r: goal_r]^[0,9] while apart(agents)'", "map,timeline");
    size_t trails = 0;
    for (guint i = 0; i < page->items[LAYER_LINES]->len; i++)
        trails += g_array_index(page->items[LAYER_LINES], Item, i).kind == ITEM_TRAIL;
    assert_int_equal(trails, 400);
    assert_says(page, "400 routes");
    assert_says(page, "goal");
}

#define ROBOT                                                                                                \
    ROOM "moves: turning\nvariables: {heading: {initial: left}, fuel: {range: [0, 20], initial: 20}}\n"      \
         "actions: {beep: goal}\nrules: [{set: {fuel: fuel - 1}}]\ncosts: {toll: [{add: 1}, {when: x = 2 & " \
         "y = 2, add: 6}]}"

static void a_robot_shows_its_heading_actions_costs_and_variables(G_GNUC_UNUSED void **state) {
    g_autoptr(Page) page = solved("synth", ROBOT, "-e '[action = \"beep\"]^[0,15] * [goal]^[0,0]'", NULL);
    g_auto(Picture) picture = picture_of(page, STEP_STILL);
    Box behind_start = cell_on(page, 0, 0);
    behind_start.right = box_centre(behind_start).x - 0.7 * page->em;
    assert_true(count_colour(&picture, behind_start, FIRST) > 0);
    assert_true(count_colour(&picture, cell_on(page, 3, 0), COLOUR_NOTICE) > 0);
    assert_int_equal(colour_at(&picture, box_centre(cell_on(page, 3, 2))), COLOUR_PAPER);
    assert_int_not_equal(colour_at(&picture, box_centre(cell_on(page, 2, 2))), COLOUR_PAPER);
    static const char *const words[] = {"heading", "beep", "toll 1", "toll 7", "fuel", "total toll"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) assert_says(page, words[i]);
    assert_null(text_on(page, "wait 1"));
}

static void a_saved_result_keeps_the_values_that_a_robot_starts_with(G_GNUC_UNUSED void **state) {
    g_autoptr(Page) page = solved("synth", ROOM "variables: {load: {values: [none, box, crate]}}",
                                  "-e '[goal & load = \"box\"]^[0,9]'", ALL_PANELS);
    assert_says(page, "box");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walls_and_regions_are_where_the_axes_say),
        cmocka_unit_test(a_robot_shows_its_heading_actions_costs_and_variables),
        cmocka_unit_test(a_saved_result_keeps_the_values_that_a_robot_starts_with),
        cmocka_unit_test(a_route_shows_its_cells_waits_and_phases),
        cmocka_unit_test(two_traces_on_one_path_are_both_seen),
        cmocka_unit_test(a_leak_marks_its_step_and_shades_the_alibis),
        cmocka_unit_test(a_map_shades_the_belief_at_the_leak),
        cmocka_unit_test(an_animation_shades_the_belief_at_each_step),
        cmocka_unit_test(snapshots_include_the_leak),
        cmocka_unit_test(the_belief_panel_has_a_logarithmic_scale),
        cmocka_unit_test(a_graph_has_a_belief_panel),
        cmocka_unit_test(ctl_shades_the_satisfying_cells),
        cmocka_unit_test(the_observer_panel_shows_where_traces_differ),
        cmocka_unit_test(a_graph_has_its_names_as_typed),
        cmocka_unit_test(a_network_shows_its_processes_or_its_assumptions),
        cmocka_unit_test(a_table_is_a_timeline),
        cmocka_unit_test(catalogue_figures_are_tidy_at_any_width),
        cmocka_unit_test(maps_of_every_shape_are_tidy),
        cmocka_unit_test(a_crowd_has_one_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
