#include "report/figures.h"

#include "model/read/read.h"
#include "report/figure/page/paint.h"
#include "report/result_read.h"
#include <string.h>

enum { PICTURE_WIDTH = 756 };

const char *saved_result(const char *command, const char *model, const char *arguments) {
    g_auto(Run) run = run_program("%s %s %s --json", command, model, arguments);
    if (!run.json) fail_msg("%s", run.err);
    return scratch_file("saved.json", run.out);
}

static Page *page_for(const char *path, const char *model_path, const char *result_path,
                      FigureOptions options) {
    g_auto(Diagnostics) diagnostics = {0};
    g_auto(Settings) settings = {0};
    g_autoptr(Budget) budget = budget_new(0, 0);
    g_autoptr(Model) model = model_read(&model_path, 1, &(ReadOptions){0}, &diagnostics);
    g_autoptr(Source) json = model && result_path ? source_load(result_path, NO_SPAN, &diagnostics) : NULL;
    g_autoptr(GPtrArray) results = json ? results_read(json, model, budget, &diagnostics) : NULL;
    g_autoptr(Result) none = result_new();
    Page *page = NULL;
    if (!diagnostics.error && settings_read(path, &options, model, &settings, &diagnostics))
        page = figure_compose(&settings, model, results ? results->pdata[0] : none, budget, &diagnostics);
    if (!page) fail_msg("%s", diagnostics.error);
    return page;
}

Page *page_of(const char *model, const char *result, FigureOptions options) {
    return page_for("figure.gif", model, result, options);
}

Page *still_page_of(const char *model, const char *result, FigureOptions options) {
    return page_for("figure.png", model, result, options);
}

static const Item *item_at(const Page *page, Layer layer, guint index) {
    const Item *item = &g_array_index(page->items[layer], Item, index);
    return item->showing.from <= STEP_STILL && STEP_STILL < item->showing.until ? item : NULL;
}

static const char *words_of(const Item *item) { return pango_layout_get_text(item->text->layout); }

const Item *text_on(const Page *page, const char *words) {
    for (guint i = 0; i < page->items[LAYER_TEXT]->len; i++) {
        const Item *item = item_at(page, LAYER_TEXT, i);
        if (item && strcmp(words_of(item), words) == 0) return item;
    }
    return NULL;
}

static bool overlap(Box a, Box b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static void assert_shapes_within(const Page *page, Layer layer, Box sheet) {
    for (guint i = 0; i < page->items[layer]->len; i++) {
        const Item *item = item_at(page, layer, i);
        if (!item || item->kind != ITEM_SHAPE || item->shape->num_data == 0) continue;
        Box box;
        cairo_append_path(page->pen, item->shape);
        cairo_path_extents(page->pen, &box.left, &box.top, &box.right, &box.bottom);
        cairo_new_path(page->pen);
        if (!box_holds(sheet, box)) fail_msg("a shape at %g, %g is off the page", box.left, box.top);
    }
}

void assert_tidy(const Page *page) {
    const Box sheet = {0, 0, page->width, page->height};
    for (Layer layer = LAYER_BACKGROUND; layer < LAYER_TEXT; layer++)
        assert_shapes_within(page, layer, sheet);
    for (guint i = 0; i < page->items[LAYER_TEXT]->len; i++) {
        const Item *item = item_at(page, LAYER_TEXT, i);
        if (!item) continue;
        if (!box_holds(sheet, item->box)) fail_msg("'%s' is off the page", words_of(item));
        if (item->shrink != 1) fail_msg("'%s' is shrunk", words_of(item));
        for (guint k = 0; k < i; k++) {
            const Item *other = item_at(page, LAYER_TEXT, k);
            if (other && overlap(box_grown(item->box, -0.05), other->box))
                fail_msg("'%s' overlaps '%s'", words_of(item), words_of(other));
        }
    }
}

Picture picture_of(const Page *page, double step) {
    cairo_t *cairo = encode_open_image(page, PICTURE_WIDTH);
    cairo_surface_t *image = cairo_get_target(cairo);
    page_paint(page, LAYER_BACKGROUND, LAYER_TEXT, step, cairo);
    cairo_surface_flush(image);
    return (Picture){cairo, (void *)cairo_image_surface_get_data(image), PICTURE_WIDTH,
                     cairo_image_surface_get_height(image), PICTURE_WIDTH / page->width};
}

void picture_clear(Picture *picture) { cairo_destroy(picture->cairo); }

Colour colour_at(const Picture *picture, Point at) {
    return 0xFF000000 |
           picture->pixels[(int)(at.y * picture->scale) * picture->width + (int)(at.x * picture->scale)];
}

size_t count_colour(const Picture *picture, Box box, Colour colour) {
    size_t count = 0;
    for (int y = (int)(box.top * picture->scale); y < (int)(box.bottom * picture->scale); y++)
        for (int x = (int)(box.left * picture->scale); x < (int)(box.right * picture->scale); x++)
            count += (0xFF000000 | picture->pixels[y * picture->width + x]) == colour;
    return count;
}
