/* Maps from elsewhere: MovingAI's and ROS's. */
#include "model/loading.h"
#include <png.h>
#include <string.h>

#define HEADER "type octile\nheight 2\nwidth 4\nmap\n"
#define TRIP(numbers) "0\tmaps/a.map\t" numbers "\t1.5\n"

static const char *picture_of(const Model *model) {
    return describe_cells(machine_of(model, NULL, VARIANT_PLAIN), "crashed");
}

static void a_scenario_gives_agents_and_goals(G_GNUC_UNUSED void **state) {
    scratch_file("a.map", HEADER ".GS.\n@OTW\n");
    const char *path =
        scratch_file("a.scen", "version 1\n" TRIP("4\t2\t3\t0\t1\t0") "0 a.map 4 2 0 0 2 0 2\n" TRIP("9"));
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(Model) model = model_read(&path, 1, &(ReadOptions){.agents = 2}, &diagnostics);
    assert_int_equal(model->vocabulary.agent_count, 2);
    assert_string_equal(describe_cells(machine_of(model, "r0", VARIANT_PLAIN), "initial"), "...*/####");
    assert_string_equal(describe_cells(machine_of(model, "r1", VARIANT_PLAIN), "goal"), "..*./####");
    g_autoptr(Model) turned =
        load_model("m.yaml", "scenario: {file: a.scen, agents: 1}\norigin: bottom-left");
    assert_int_equal(turned->vocabulary.agent_count, 1);
    assert_string_equal(describe_cells(machine_of(turned, "r0", VARIANT_PLAIN), "goal"), ".*../####");
}

static void movingai_mistakes(G_GNUC_UNUSED void **state) {
    static const Refusal maps[] = {
        {"....\n", "1:1", "as a MovingAI map starts"},
        {"height 2\nmap\n", "2:1", "'width' must come before 'map'"},
        {"height 2\nheight 2\n", "2:1", "'height' is repeated"},
        {"height 5000\n", "1:8", "limit of 4096"},
        {HEADER "....\n", "6:1", "the map ends after 1 of its 2 rows"},
        {HEADER "....\n...\n", "6:4", "this row has 3 cells, but the width is 4"},
        {HEADER "....\n.#..\n", "6:2", "unknown terrain"},
        {HEADER "....\n....\n....\n", "7:1", "more rows than its height"},
    };
    static const Refusal scenarios[] = {
        {TRIP("4\t2\t0\t0\t1\t0"), "1:1", "expected 'version'"},
        {"version 1\n", "2:1", "the scenario has no agents"},
        {"version 1\n0 b.map 4 2 0 0 1 0 1", "2:3", "cannot read"},
        {"version 1\n0 a.map 4 2 0 x 1 0 1", "2:15", "expected a whole number"},
        {"version 1\n0 a.map 2 4 0 0 1 0 1", "2:9", "the map is 4 by 2"},
        {"version 1\n0 a.map 4 2 0 0 0 1 1", "2:17", "[0, 1] is a wall"},
        {"version 1\n0 a.map 4 2 0 0 1 0 1\n0 ./a.map 4 2 1 0 0 0 1\n0 b.map 4 2 2 0 3 0 1", "4:3",
         "for 'b.map', but the first is for 'a.map'"},
    };
    scratch_file("a.map", HEADER "....\n@@@@\n");
    assert_models_refused("m.map", maps);
    assert_models_refused("m.scen", scenarios);
    const char *path = scratch_file("one.scen", "version 1\n" TRIP("4\t2\t0\t0\t1\t0"));
    check_models_refused(
        "m.yaml", &(Refusal){"scenario: {file: one.scen}\nagents: {r0: }", "2:10", "an agent 'r0' too"}, 1);
    g_auto(Diagnostics) diagnostics = {0};
    assert_null(model_read(&path, 1, &(ReadOptions){.agents = 2}, &diagnostics));
    assert_contains(diagnostics.error, "2 agents are asked for, but the scenario has 1");
}

#define ROS "image: i\nresolution: 0.5\norigin: [-1, 2, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"

static void write_image(const char *bytes, size_t size) {
    assert_true(g_file_set_contents(scratch_path("i"), bytes, (gssize)size, NULL));
}
#define WRITE_IMAGE(bytes) write_image(bytes, sizeof(bytes) - 1)

static void assert_ros_picture(const char *yaml, const char *expected) {
    g_autoptr(Model) model = load_model("ros.yaml", yaml);
    assert_string_equal(picture_of(model), expected);
}

static void pixels_are_free_below_the_threshold(G_GNUC_UNUSED void **state) {
    WRITE_IMAGE("P2 # made by a mapper\n4 1\n255\n0 205 206 254\n");
    assert_ros_picture(ROS, "##..");
    assert_ros_picture(ROS "mode: scale", "##..");
    assert_ros_picture(ROS "negate: 1", ".###");
    assert_ros_picture(ROS "mode: raw", ".###");
    WRITE_IMAGE("P5\n2 2\n255\n\xFE\x0A\xCD\xFE");
    assert_ros_picture(ROS, ".#/#.");
    WRITE_IMAGE("P5 2 1 65535\n\x00\xFF\xFF\x00");
    assert_ros_picture(ROS, "#.");
    WRITE_IMAGE("P3 2 1 15  15 15 12  15 15 0");
    assert_ros_picture(ROS, ".#");
}

static void write_png(png_uint_32 format, const uint8_t *pixels) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 3, .height = 1, .format = format};
    assert_true(png_image_write_to_file(&image, scratch_path("i"), 0, pixels, 0, NULL));
}

static void png_is_read_like_pgm(G_GNUC_UNUSED void **state) {
    write_png(PNG_FORMAT_GRAY, (const uint8_t[]){205, 206, 0});
    assert_ros_picture(ROS, "#.#");
    write_png(PNG_FORMAT_RGBA, (const uint8_t[]){205, 205, 205, 255, 255, 255, 200, 255, 255, 255, 255, 0});
    assert_ros_picture(ROS, "#.#");
}

#define LAX "image: i\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.25\n"

static void unknown_grey_is_a_wall_at_any_threshold(G_GNUC_UNUSED void **state) {
    WRITE_IMAGE("P2 4 1 255  204 205 206 254");
    assert_ros_picture(LAX, ".#..");
    assert_ros_picture(LAX "mode: Trinary", ".#..");
    assert_ros_picture(LAX "mode: SCALE", "....");
    WRITE_IMAGE("P2 4 1 255  51 50 49 1");
    assert_ros_picture(LAX "negate: 1", ".#..");
    WRITE_IMAGE("P2 4 1 65535  52428 52480 52685 52942");
    assert_ros_picture(LAX, ".##.");
    WRITE_IMAGE("P2 3 1 100  79 80 81");
    assert_ros_picture(LAX, ".#.");
    WRITE_IMAGE("P3 2 1 255  205 205 205  206 206 206");
    assert_ros_picture(LAX, "#.");
    write_png(PNG_FORMAT_GA, (const uint8_t[]){205, 255, 206, 255, 204, 255});
    assert_ros_picture(LAX, "#..");
}

static void a_colour_is_free_by_both_its_mean_and_its_luma(G_GNUC_UNUSED void **state) {
    WRITE_IMAGE("P3 3 1 255  255 255 0  255 130 255  255 230 230");
    assert_ros_picture(ROS, "##.");
}

typedef struct Bmp {
    uint32_t header, depth, compression;
    int32_t width, height;
    const char *pixels; /* in hexadecimal */
    uint32_t gap;       /* before them */
} Bmp;

static void append_number(GString *out, uint32_t number, int bytes) {
    for (int i = 0; i < bytes; i++) g_string_append_c(out, (char)(number >> 8 * i));
}

/* Its palette, if it needs one, is free, unknown and occupied. */
static GString *bmp_file(Bmp bmp) {
    static const uint32_t palette[] = {0xFEFEFE, 0xCDCDCD, 0}, masks[] = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    const bool is_os2 = bmp.header == 12;
    const uint32_t colours = bmp.depth <= 8 ? MIN(3, 1U << bmp.depth) : 0;
    GString *out = g_string_new_len("BM\0\0\0\0\0\0\0\0\0\0\0\0", 14);
    append_number(out, bmp.header, 4);
    append_number(out, (uint32_t)bmp.width, is_os2 ? 2 : 4);
    append_number(out, (uint32_t)bmp.height, is_os2 ? 2 : 4);
    const uint32_t fields[] = {1 | bmp.depth << 16, bmp.compression, 0, 0, 0, colours, 0};
    for (size_t i = 0; i < (is_os2 ? 1 : G_N_ELEMENTS(fields)); i++) append_number(out, fields[i], 4);
    for (size_t i = 0; bmp.compression == 3 && i < (bmp.header == 40 ? 3 : 4); i++)
        append_number(out, masks[i], 4);
    while (out->len < 14 + bmp.header) g_string_append_c(out, 0);
    for (size_t i = 0; i < colours; i++) append_number(out, palette[i], is_os2 ? 3 : 4);
    for (size_t i = 0; i < bmp.gap; i++) g_string_append_c(out, 0);
    out->str[10] = (char)out->len;
    for (const char *c = bmp.pixels; *c; c += *c == ' ' ? 1 : 2)
        if (*c != ' ')
            append_number(out, (uint32_t)(16 * g_ascii_xdigit_value(c[0]) + g_ascii_xdigit_value(c[1])), 1);
    return out;
}

static void bmp_is_read_whole_or_refused(G_GNUC_UNUSED void **state) {
    static const Bmp files[] = {
        {40, 24, 0, 2, 2, .pixels = "000000 FEFEFE 0000  FEFEFE CDCDCD 0000"},
        {40, 24, 0, 2, -2, "FEFEFE CDCDCD 0000  000000 FEFEFE 0000", .gap = 2},
        {12, 24, 0, 2, 2, .pixels = "000000 FEFEFE 0000  FEFEFE CDCDCD 0000"},
        {40, 32, 0, 2, 2, .pixels = "00000000 FEFEFE00  FEFEFE00 CDCDCD00"},
        {40, 32, 3, 2, 2, .pixels = "00000000 FEFEFE00  FEFEFE00 CDCDCD00"},
        {124, 32, 3, 2, 2, "FEFEFE00 FEFEFEFF  FEFEFEFF CDCDCDFF", .gap = 12},
        {40, 16, 0, 2, 2, .pixels = "0000 FF7F  FF7F 3967"},
        {108, 8, 0, 2, 2, "0200 0000  0001 0000", .gap = 20},
        {40, 4, 0, 2, 2, .pixels = "20 000000  01 000000"},
        {40, 1, 0, 2, 2, .pixels = "80 000000  40 000000"},
        {40, 8, 1, 2, 2, .pixels = "0102 0100 0000  0100 0101 0001"},
        {40, 4, 2, 2, 2, .pixels = "0220 0000  0201 0001"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GString) file = bmp_file(files[i]);
        write_image(file->str, file->len);
        assert_ros_picture(LAX, ".#/#.");
        const size_t cuts[] = {2, 20, file->len - 6, file->len - 1};
        for (size_t k = 0; k < G_N_ELEMENTS(cuts); k++) {
            write_image(file->str, cuts[k]);
            check_models_refused("m.yaml", &(Refusal){LAX, "1:8", "cut short"}, 1);
        }
    }
}

static void a_bmp_is_refused_by_its_header(G_GNUC_UNUSED void **state) {
    static const struct {
        Bmp bmp;
        const char *message;
    } rows[] = {
        {{40, 8, 1, 30000, 30000, .pixels = "0001"}, "limit of 256 MB"},
        {{40, 24, 0, 5000, 5000, .pixels = "00"}, "set a larger 'cell_size'"},
        {{40, 24, 0, 0, 1, .pixels = "00"}, "cannot read the image"},
        {{40, 24, 4, 1, 1, .pixels = "FFD8FFE0"}, "cannot read the image"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GString) file = bmp_file(rows[i].bmp);
        write_image(file->str, file->len);
        check_models_refused("m.yaml", &(Refusal){LAX, "1:8", rows[i].message}, 1);
    }
}

static void cells_merge_pixels_from_the_bottom_left(G_GNUC_UNUSED void **state) {
    WRITE_IMAGE("P2 5 5 1\n0 0 0 0 0\n1 1 1 1 0\n1 1 1 1 0\n1 1 1 0 0\n1 1 1 1 0\n");
    scratch_file("ros.yaml", ROS);
    g_autoptr(Model) model = load_model("m.yaml", "map_file: ros.yaml\ncell_size: 1\ninitial: [0, 0]");
    assert_string_equal(describe_cells(machine_of(model, NULL, VARIANT_PLAIN), "initial"), "../*#");
    Grid grid = *model->grid;
    double x, y;
    grid_world(&grid, grid_cell(&grid, 1, 0), &x, &y);
    assert_true(x == 0.5 && y == 2.5);
    grid.origin_yaw = G_PI / 2;
    grid_world(&grid, grid_cell(&grid, 1, 0), &x, &y);
    assert_float_equal(x, -1.5, 1e-6);
    assert_float_equal(y, 3.5, 1e-6);
    Cell cell;
    assert_true(grid_cell_at_world(&grid, -1.9, 3.1, &cell));
    assert_int_equal(cell, grid_cell(&grid, 1, 0));
    assert_false(grid_cell_at_world(&grid, -0.9, 3.1, &cell));
}

static void ros_mistakes(G_GNUC_UNUSED void **state) {
    static const Refusal maps[] = {
        {"image: i", "1:1", "the key 'resolution' is missing"},
        {"image: i\nresolution: 0", "2:13", "the side of a pixel"},
        {"image: i\nresolution: 1\norigin: [0, 0]", "3:9", "[x, y, yaw]"},
        {"image: i\nresolution: 1\norigin: [0, 0, 0]\nfree_thresh: 25", "4:14", "from 0 to 1"},
        {ROS "mode: binary", "6:7", "unknown mode"},
        {ROS "mode: raw\nnegate: 1", "7:9", "invert the image instead"},
    };
    static const Refusal models[] = {
        {"map_file: ros.yaml\ncell_size: 0.7", "2:12", "a whole number of pixels, which are 0.5 m each"},
        {"map_file: ros.yaml\ncell_size: 1", "2:12", "smaller than one cell"},
    };
    static const char *const images[][2] = {
        {"GIF89a", "no PGM, PPM, PNG or BMP"}, {"P5 2", "its header needs"},
        {"P5 2 2 255\n...", "cut short"},      {"P2 2 1 9 1 10", "no number in range"},
        {"\x89PNG\r\n\x1A\n..", "cut short"},  {"P5 99999 99999 255\n", "limit of 256 MB"},
    };
    WRITE_IMAGE("P2 1 1 1 1");
    scratch_file("ros.yaml", ROS);
    assert_models_refused("m.yaml", maps);
    assert_models_refused("m.yaml", models);
    for (size_t i = 0; i < G_N_ELEMENTS(images); i++) {
        write_image(images[i][0], strlen(images[i][0]));
        check_models_refused("m.yaml", &(Refusal){ROS, "1:8", images[i][1]}, 1);
    }
    g_autofree char *wide = g_strdup_printf("P5 5000 1 255\n%5000s", "");
    write_image(wide, strlen(wide));
    check_models_refused("m.yaml", &(Refusal){ROS, "1:8", "set a larger 'cell_size'"}, 1);
}

int main(void) {
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scenario_gives_agents_and_goals),
        cmocka_unit_test(movingai_mistakes),
        cmocka_unit_test(pixels_are_free_below_the_threshold),
        cmocka_unit_test(png_is_read_like_pgm),
        cmocka_unit_test(cells_merge_pixels_from_the_bottom_left),
        cmocka_unit_test(ros_mistakes),
        cmocka_unit_test(unknown_grey_is_a_wall_at_any_threshold),
        cmocka_unit_test(a_colour_is_free_by_both_its_mean_and_its_luma),
        cmocka_unit_test(bmp_is_read_whole_or_refused),
        cmocka_unit_test(a_bmp_is_refused_by_its_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
