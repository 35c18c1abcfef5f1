#include "model/read/ros.h"

#include "model/read/formats.h"
#include "model/read/image_read.h"
#include "model/read/text.h"
#include <math.h>

typedef enum RosMode { MODE_TRINARY, MODE_SCALE, MODE_RAW } RosMode;

typedef struct RosSettings {
    double resolution, origin[3], free_below, occupied_above;
    bool negate;
    size_t mode;
} RosSettings;

static bool read_number(const Document *document, const char *key, double least, double most,
                        const char *what, double *value) {
    const Node *node = document_require(document, &document->root, key);
    return node && document_real(document, node, what, value) &&
           ((*value >= least && *value <= most) || document_expected(document, node, what));
}

static bool read_origin(const Document *document, double *origin) {
    const Node *node = document_require(document, &document->root, "origin");
    if (!node) return false;
    if (node->kind != NODE_LIST || node->count != 3)
        return document_expected(document, node, "three numbers, as [x, y, yaw]");
    for (size_t i = 0; i < 3; i++)
        if (!document_real(document, &node->items[i], "a number", &origin[i])) return false;
    return true;
}

/* map_server passes over keys that it does not know, so they are only worth a warning. */
static void warn_of_other_keys(const Document *document) {
    static const char *const keys[] = {"image", "resolution",  "origin",          "negate",
                                       "mode",  "free_thresh", "occupied_thresh", NULL};
    enum { MOST_WARNINGS = 10 };
    for (size_t i = 0, warned = 0; i < document->root.count && warned < MOST_WARNINGS; i++) {
        const Node *key = node_key(&document->root, i);
        if (g_strv_contains(keys, key->text)) continue;
        diag_warning(document->diagnostics, document_span(document, key),
                     "'%s' is no key of a ROS map, and is ignored", key->text);
        warned++;
    }
}

/* In any letter case. */
static bool read_mode(const Document *document, const Node *node, size_t *mode) {
    static const char *const modes[] = {
        [MODE_TRINARY] = "trinary", [MODE_SCALE] = "scale", [MODE_RAW] = "raw"};
    for (*mode = 0; node->kind == NODE_SCALAR && *mode < G_N_ELEMENTS(modes); ++*mode)
        if (g_ascii_strcasecmp(node->text, modes[*mode]) == 0) return true;
    return document_choice(document, node, "mode", modes, G_N_ELEMENTS(modes), mode);
}

static bool read_settings(const Document *document, RosSettings *settings) {
    const char *const share = "a number from 0 to 1";
    const Node *negate = node_get(&document->root, "negate"), *mode = node_get(&document->root, "mode");
    warn_of_other_keys(document);
    if (!read_number(document, "resolution", 1e-9, 1e9, "the side of a pixel in metres",
                     &settings->resolution) ||
        !read_origin(document, settings->origin) ||
        !read_number(document, "free_thresh", 0, 1, share, &settings->free_below) ||
        !read_number(document, "occupied_thresh", 0, 1, share, &settings->occupied_above) ||
        (negate && !document_boolean(document, negate, &settings->negate)) ||
        (mode && !read_mode(document, mode, &settings->mode)))
        return false;
    return !(settings->mode == MODE_RAW && settings->negate) ||
           document_error(document, negate,
                          "ROS 1 negates a raw map and ROS 2 does not; invert the image instead");
}

/* Whether a sample is the grey 205 that map savers write for unknown space, at any depth: scaled or shifted
 * to more bits, or rounded to fewer. */
static bool is_unknown_grey(double sample, double white) {
    const double grey = 205;
    return (sample / white >= grey / 256 && sample / white < (grey + 0.5) / 255) ||
           (sample == round(grey / 255 * white) && sample < white);
}

/* `sample` is from 0, black, to `white`. What is unknown or partly occupied is a wall. */
static bool is_free(const RosSettings *settings, double sample, double white) {
    if (settings->mode == MODE_RAW) return round(255 * sample / white) == 0;
    if (settings->mode == MODE_TRINARY &&
        (is_unknown_grey(sample, white) || (settings->negate && is_unknown_grey(white - sample, white))))
        return false;
    const double occupancy = (settings->negate ? sample : white - sample) / white;
    return occupancy < settings->free_below && occupancy <= settings->occupied_above;
}

/* `free_at` is by three times the grey. ROS 1 takes the mean of the colours, and Nav2 their luma. */
static bool is_free_pixel(const Image *image, size_t at, const bool *free_at) {
    const size_t colours = image->channels < 3 ? 1 : 3, most = 3 * (size_t)image->white;
    if (image->channels > colours && image_sample(image, at + colours) != image->white) return false;
    const size_t red = image_sample(image, at);
    if (colours == 1) return free_at[MIN(3 * red, most)];
    const size_t green = image_sample(image, at + 1), blue = image_sample(image, at + 2);
    const size_t luma = (299 * red + 587 * green + 114 * blue + 500) / 1000;
    return free_at[MIN(red + green + blue, most)] && free_at[MIN(3 * luma, most)];
}

/* Where the samples of a row of pixels start. The rows that fill no cell are at the top, and do not count. */
static size_t row_start(const GridModel *model, const Image *image, size_t row) {
    return (image->height % model->pixels.cell + row) * image->width * image->channels;
}

static void place_walls(GridModel *model, const Image *image, const RosSettings *settings) {
    const size_t most = 3 * (size_t)image->white, side = model->pixels.cell;
    g_autofree bool *free_at = g_new(bool, most + 1);
    for (size_t sum = 0; sum <= most; sum++) free_at[sum] = is_free(settings, (double)sum / 3, image->white);
    grid_model_open_all(model);
    for (size_t row = 0; row < (size_t)model->grid.height * side; row++) {
        uint8_t *open = grid_model_row(model, (int)(row / side));
        size_t at = row_start(model, image, row);
        for (int x = 0; x < model->grid.width; x++)
            for (size_t i = 0; i < side; i++, at += image->channels)
                open[x] &= is_free_pixel(image, at, free_at);
    }
}

/* By the mean of the colours, on white paper. */
static uint8_t darkness(const Image *image, size_t at) {
    const size_t colours = image->channels < 3 ? 1 : 3;
    const uint64_t white = image->white;
    const uint64_t alpha = image->channels > colours ? MIN(image_sample(image, at + colours), white) : white;
    uint64_t ink = 0;
    for (size_t i = 0; i < colours; i++) ink += white - MIN(image_sample(image, at + i), white);
    const uint64_t black = colours * white * white;
    return (uint8_t)((DARKNESS_OF_BLACK * ink * alpha + black / 2) / black);
}

static const uint8_t *darkest_by_cell(GridModel *model, const Image *image) {
    const size_t side = model->pixels.cell;
    uint8_t *by_cell = ARENA_NEW(model->arena, uint8_t, model->grid.cell_count);
    for (size_t row = 0; row < (size_t)model->grid.height * side; row++) {
        uint8_t *darkest = by_cell + (grid_model_row(model, (int)(row / side)) - model->open);
        size_t at = row_start(model, image, row);
        for (size_t column = 0; column < (size_t)model->grid.width * side; column++, at += image->channels) {
            const uint8_t here = darkness(image, at);
            darkest[column / side] = MAX(darkest[column / side], here);
        }
    }
    return by_cell;
}

/* NULL after an error. The image borrows the bytes. */
static GBytes *load_image(const Document *document, const Node *name, ImageCell cell, Image *image) {
    const Span named_at = document_span(document, name);
    g_autofree char *path = path_beside(document->source, name->text);
    g_autoptr(GBytes) bytes = source_load_bytes(path, named_at, document->diagnostics);
    if (!cell.at.source) cell.at = named_at;
    return bytes && image_decode(bytes, image, cell, named_at, document->diagnostics)
               ? g_steal_pointer(&bytes)
               : NULL;
}

const uint8_t *ros_cost_image(const Document *document, const Node *name, GridModel *model) {
    const MapPixels pixels = model->pixels;
    if (!pixels.cell) {
        document_error(document, name, "a cost's 'image' needs a ROS map's .yaml as 'map_file'");
        return NULL;
    }
    g_auto(Image) image = {0};
    g_autoptr(GBytes) bytes = load_image(document, name, (ImageCell){pixels.cell, NO_SPAN}, &image);
    if (!bytes) return NULL;
    if (image.width == pixels.width && image.height == pixels.height) return darkest_by_cell(model, &image);
    document_error(document, name, "this image has %zu by %zu pixels, and the map's has %zu by %zu",
                   image.width, image.height, pixels.width, pixels.height);
    return NULL;
}

/* The side of a cell in pixels, or 0 after an error. */
static size_t pixels_per_cell(const RosSettings *settings, CellSize size, Diagnostics *diagnostics) {
    if (!size.at.source) return 1;
    const double ratio = size.metres / settings->resolution, whole = round(ratio);
    if (whole >= 1 && whole <= INT32_MAX && fabs(ratio - whole) <= 1e-4 * whole) return (size_t)whole;
    return diag_error(diagnostics, size.at,
                      "'cell_size' must be a whole number of pixels, which are %g m each",
                      settings->resolution);
}

GridModel *ros_map(const Document *document, CellSize size, bool y_up) {
    Diagnostics *diagnostics = document->diagnostics;
    if (!document_expect(document, &document->root, NODE_MAPPING, "a ROS map, with the key 'image'"))
        return NULL;
    const Node *name = document_require(document, &document->root, "image");
    RosSettings settings = {0};
    if (!name || !document_text(document, name, "an image's name") || !read_settings(document, &settings))
        return NULL;
    const size_t side = pixels_per_cell(&settings, size, diagnostics);
    g_auto(Image) image = {0};
    g_autoptr(GBytes) bytes = side ? load_image(document, name, (ImageCell){side, size.at}, &image) : NULL;
    if (!bytes) return NULL;
    GridModel *model = grid_model_new((int)(image.width / side), (int)(image.height / side), y_up);
    model->pixels = (MapPixels){image.width, image.height, side};
    place_walls(model, &image, &settings);
    model->grid.cell_metres = settings.resolution * (double)side;
    model->grid.origin_x = settings.origin[0];
    model->grid.origin_y = settings.origin[1];
    model->grid.origin_yaw = settings.origin[2];
    return model;
}

Model *ros_read(const Document *document, G_GNUC_UNUSED GPtrArray *sources,
                G_GNUC_UNUSED const ReadOptions *options) {
    GridModel *model = ros_map(document, (CellSize){0}, true);
    return model ? grid_model_finish(model) : NULL;
}
