/* An animated GIF through libcgif. All frames share the palette of the last, the still figure:
 * its commonest colours, which are the inks themselves and then their blends at the edges. */
#include "report/figure/page/encode.h"

#include "report/figure/page/paint.h"
#include <cgif.h>
#include <string.h>

enum {
    COLOURS = 255, /* the index after them is transparent: "as in the frame before" */
    BINS = 1 << 18,
    STRETCH = 256,  /* pixels that are compared at once */
    STEP_TIME = 40, /* in hundredths of a second */
    SHORTEST_TIME = 8,
    WHOLE_TIME = 1200,
    FIRST_TIME = 80,
    LAST_TIME = 300,
};

typedef struct {
    uint32_t count;
    Colour colour;
} Bin;

typedef struct {
    uint8_t channels[COLOURS + 1][3];
    uint16_t size;
    uint8_t nearest[BINS]; /* one more than the index, or 0 if not looked up yet */
} Palette;

static uint32_t bin_of(Colour colour) {
    return (colour >> 6 & 0x3F000) | (colour >> 4 & 0xFC0) | (colour >> 2 & 0x3F);
}

static int commonest_first(const void *left, const void *right) {
    const Bin *a = left;
    const Bin *b = right;
    if (a->count != b->count) return a->count > b->count ? -1 : 1;
    return (a->colour > b->colour) - (a->colour < b->colour);
}

static Palette *palette_of(const Colour *pixels, size_t count) {
    g_autofree Bin *bins = g_new0(Bin, BINS);
    for (size_t i = 0; i < count; i++) {
        Bin *bin = &bins[bin_of(pixels[i])];
        if (bin->count++ == 0 || (i > 0 && pixels[i] == pixels[i - 1])) bin->colour = pixels[i];
    }
    size_t used = 0;
    for (size_t i = 0; i < BINS; i++)
        if (bins[i].count) bins[used++] = bins[i];
    qsort(bins, used, sizeof *bins, commonest_first);

    Palette *palette = g_new0(Palette, 1);
    palette->size = (uint16_t)MIN(used, COLOURS);
    for (size_t i = 0; i < palette->size; i++)
        for (int channel = 0; channel < 3; channel++)
            palette->channels[i][channel] = (uint8_t)(bins[i].colour >> (16 - 8 * channel));
    return palette;
}

static uint8_t index_of(Palette *palette, Colour colour) {
    uint8_t *nearest = &palette->nearest[bin_of(colour)];
    if (*nearest == 0) {
        int least = G_MAXINT;
        for (int i = 0; i < palette->size; i++) {
            int distance = 0;
            for (int channel = 0; channel < 3; channel++) {
                int wanted = (int)(colour >> (16 - 8 * channel) & 0xFC);
                int off = (palette->channels[i][channel] & 0xFC) - wanted;
                distance += off * off;
            }
            if (distance < least) {
                least = distance;
                *nearest = (uint8_t)(i + 1);
            }
        }
    }
    return (uint8_t)(*nearest - 1);
}

static uint16_t delay_of(const GArray *frames, guint frame) {
    if (frame + 1 == frames->len) return LAST_TIME;
    if (frame == 0) return FIRST_TIME;
    double time = fmin(STEP_TIME * g_array_index(frames, double, 1), WHOLE_TIME / (double)frames->len);
    return (uint16_t)fmax(time, SHORTEST_TIME);
}

static int append(void *out, const uint8_t *bytes, const size_t length) {
    g_byte_array_append(out, bytes, (guint)length);
    return 0;
}

typedef struct {
    const Page *page;
    cairo_t *cairo;
    Colour *pixels, *backdrop;
    double backdrop_step;
    size_t count;
} Animation;

static void paint_backdrop(Animation *animation, double step) {
    page_paint(animation->page, LAYER_BACKGROUND, LAYER_RULES, step, animation->cairo);
    cairo_surface_flush(cairo_get_target(animation->cairo));
    memcpy(animation->backdrop, animation->pixels, animation->count * sizeof(Colour));
    animation->backdrop_step = step;
}

static void paint_frame(Animation *animation, double step) {
    if (!page_shows_same(animation->page, LAYER_BACKGROUND, LAYER_RULES, animation->backdrop_step, step))
        paint_backdrop(animation, step);
    memcpy(animation->pixels, animation->backdrop, animation->count * sizeof(Colour));
    cairo_surface_mark_dirty(cairo_get_target(animation->cairo));
    page_paint(animation->page, LAYER_LINES, LAYER_TEXT, step, animation->cairo);
    cairo_surface_flush(cairo_get_target(animation->cairo));
}

/* Brings `shown` up to date, and leaves the pixels that were right already transparent. cgif can do this
 * itself, but takes several times as long. */
static void index_changes(const Animation *animation, Palette *palette, Colour *shown, uint8_t *indices) {
    memset(indices, palette->size, animation->count);
    for (size_t from = 0; from < animation->count; from += STRETCH) {
        const size_t count = MIN(STRETCH, animation->count - from);
        if (memcmp(shown + from, animation->pixels + from, count * sizeof(Colour)) == 0) continue;
        for (size_t i = from; i < from + count; i++)
            if (shown[i] != animation->pixels[i])
                indices[i] = index_of(palette, shown[i] = animation->pixels[i]);
    }
}

static bool add_frames(Animation *animation, Palette *palette, CGIF *gif) {
    const GArray *frames = animation->page->frames;
    g_autofree uint8_t *indices = g_malloc(animation->count);
    g_autofree Colour *shown = g_new(Colour, animation->count);
    for (guint frame = 0; frame < frames->len && !page_stopped(animation->page); frame++) {
        paint_frame(animation, g_array_index(frames, double, frame));
        for (size_t i = 0; frame == 0 && i < animation->count; i++) shown[i] = ~animation->pixels[i];
        index_changes(animation, palette, shown, indices);
        CGIF_FrameConfig config = {.pImageData = indices,
                                   .attrFlags = frame ? CGIF_FRAME_ATTR_HAS_SET_TRANS : 0,
                                   .transIndex = (uint8_t)palette->size,
                                   .genFlags = CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                                   .delay = delay_of(frames, frame)};
        if (cgif_addframe(gif, &config) != CGIF_OK) return false;
    }
    return true;
}

static bool write_animation(const Page *page, cairo_t *cairo, GByteArray *out) {
    cairo_surface_t *image = cairo_get_target(cairo);
    CGIF_Config config = {.attrFlags = CGIF_ATTR_IS_ANIMATED,
                          .width = (uint16_t)cairo_image_surface_get_width(image),
                          .height = (uint16_t)cairo_image_surface_get_height(image),
                          .numLoops = CGIF_INFINITE_LOOP,
                          .pWriteFn = append,
                          .pContext = out};
    Animation animation = {.page = page,
                           .cairo = cairo,
                           .pixels = (void *)cairo_image_surface_get_data(image),
                           .count = (size_t)config.width * config.height};
    g_autofree Colour *backdrop = g_new(Colour, animation.count);
    animation.backdrop = backdrop;

    paint_backdrop(&animation, STEP_STILL);
    paint_frame(&animation, STEP_STILL);
    g_autofree Palette *palette = palette_of(animation.pixels, animation.count);
    config.pGlobalPalette = palette->channels[0];
    config.numGlobalPaletteEntries = palette->size + 1;
    CGIF *gif = cgif_newgif(&config);
    if (!gif) return false;
    bool added = add_frames(&animation, palette, gif);
    return cgif_close(gif) == CGIF_OK && added;
}

/* The image, the backdrop and what is shown; our indices, and cgif's copies and codes of them. */
enum { PIXEL_BYTES = 3 * sizeof(Colour) + 4 };

const char *encode_gif(const Page *page, int pixels, GByteArray *out) {
    if (!encode_has_room(page, pixels, PIXEL_BYTES)) return "out of memory";
    cairo_t *cairo = encode_open_image(page, pixels);
    bool written = !cairo_status(cairo) && write_animation(page, cairo, out);
    const char *fault = encode_close(cairo);
    return fault || written ? fault : "out of memory";
}
