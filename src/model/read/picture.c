#include "model/read/picture.h"

#include "base/limits.h"
#include "model/read/text.h"
#include <string.h>

/* The cells of one region, which several marks may share. */
typedef struct MarkedRegion {
    const char *name;
    const Node *at; /* its name in the legend, or else the map */
    GArray *runs;
} MarkedRegion;

typedef struct Picture {
    const Document *document;
    const Node *map;
    GridModel *model;
    GPtrArray *marked;
    GHashTable *by_mark, *by_name;
} Picture;

/* Only a literal block keeps the lines of the file. */
static Span span_in_map(const Picture *picture, const char *at) {
    const Node *map = picture->map;
    if (map->style != STYLE_LITERAL) return document_span(picture->document, map);
    size_t line = map->line + 1;
    const char *start = map->text;
    for (const char *end; (end = memchr(start, '\n', (size_t)(at - start))); line++) start = end + 1;
    Span span = span_at_line(picture->document->source, line, 1);
    const size_t indentation = strspn(span.source->text + span.offset, " ") - strspn(start, " ");
    span.offset += (uint32_t)(indentation + (size_t)(at - start));
    return span;
}

#define picture_error(picture, at, ...)                                                                      \
    diag_error((picture)->document->diagnostics, span_in_map(picture, at), __VA_ARGS__)

static Text take_row(const Picture *picture, Text *rest) {
    return picture->map->style == STYLE_LITERAL ? text_take_line(rest) : text_take_word(rest);
}

/* Without `|`, YAML takes a row that starts with a wall for a comment. */
static bool check_style(const Picture *picture) {
    const Node *map = picture->map;
    if (!document_text(picture->document, map, "rows of cells, after 'map: |'")) return false;
    if (map->style != STYLE_PLAIN) return true;
    const Span at = document_span(picture->document, map);
    const char *line = at.source->text + span_at_line(at.source, map->line, 1).offset;
    const Text after =
        text_trimmed(text_after(text_of(at.source), MIN(at.offset + map->count, at.source->length)));
    if (line + strspn(line, " ") < at.source->text + at.offset && !strpbrk(map->text, " \n") &&
        *after.start != '#')
        return true;
    return document_error(picture->document, map,
                          "write 'map: |' above the rows, or YAML takes '#' for a comment");
}

static bool measure(const Picture *picture, int *width, int *height) {
    Text rest = {picture->map->text, picture->map->count};
    const Text first = take_row(picture, &rest);
    if (!first.length) return document_error(picture->document, picture->map, "the map has no rows");
    const glong columns = g_utf8_strlen(first.start, (gssize)first.length);
    for (*height = 1; *height <= LIMIT_MAP_SIDE && take_row(picture, &rest).length;) ++*height;
    *width = (int)columns;
    return MAX(*width, *height) <= LIMIT_MAP_SIDE ||
           picture_error(picture, first.start, "the map is larger than the limit of %d by %d cells",
                         LIMIT_MAP_SIDE, LIMIT_MAP_SIDE);
}

static MarkedRegion *region_named(Picture *picture, const Node *at, const char *name) {
    MarkedRegion *marked = g_hash_table_lookup(picture->by_name, name);
    if (marked) return marked;
    marked = g_new(MarkedRegion, 1);
    *marked = (MarkedRegion){name, at, cell_runs_new()};
    g_ptr_array_add(picture->marked, marked);
    g_hash_table_insert(picture->by_name, (char *)name, marked);
    return marked;
}

static void marked_free(void *marked) {
    g_array_unref(((MarkedRegion *)marked)->runs);
    g_free(marked);
}

static bool read_legend(Picture *picture, const Node *legend) {
    const Document *document = picture->document;
    if (!document_expect(document, legend, NODE_MAPPING, "marks and their names, as {G: goal}")) return false;
    for (size_t i = 0; i < legend->count; i++) {
        const Node *mark = node_key(legend, i);
        const char *name = document_text(document, node_value(legend, i), "a region's name");
        if (!name) return false;
        if (g_utf8_strlen(mark->text, -1) != 1 || strchr("#. ", *mark->text))
            return document_expected(document, mark, "a mark: one character other than '#' and '.'");
        g_hash_table_insert(picture->by_mark, GUINT_TO_POINTER(g_utf8_get_char(mark->text)),
                            region_named(picture, node_value(legend, i), name));
    }
    return true;
}

/* Of the first mark whose region has no cell. */
static void warn_of_absent_mark(Picture *picture, const Node *legend) {
    for (size_t i = 0; i < legend->count; i++) {
        const Node *name = node_value(legend, i);
        if (region_named(picture, name, name->text)->runs->len) continue;
        const Node *mark = node_key(legend, i);
        diag_warning(picture->document->diagnostics, document_span(picture->document, mark),
                     "the map has no mark '%s'", mark->text);
        return;
    }
}

static void add_mark(Picture *picture, const char *at, Cell cell) {
    void *mark = GUINT_TO_POINTER(g_utf8_get_char(at));
    MarkedRegion *marked = g_hash_table_lookup(picture->by_mark, mark);
    if (!marked) {
        const size_t length = (size_t)(g_utf8_next_char(at) - at);
        marked = region_named(picture, picture->map, arena_text(picture->document->arena, at, length));
        g_hash_table_insert(picture->by_mark, mark, marked);
    }
    cell_runs_add(marked->runs, cell, 1);
}

static void open_dots(uint8_t *restrict open, const char *restrict text, size_t count) {
    enum { BLOCK = 16 }; /* a loop of fixed length is vectorised */
    size_t at = 0;
    for (; at + BLOCK <= count; at += BLOCK)
        for (size_t i = 0; i < BLOCK; i++) open[at + i] = text[at + i] == '.';
    for (; at < count; at++) open[at] = text[at] == '.';
}

static bool read_row(Picture *picture, Text text, int row) {
    uint8_t *open = grid_model_row(picture->model, row);
    const size_t width = (size_t)picture->model->grid.width;
    const char *at = text.start, *end = at + text.length;
    size_t x = 0;
    while (at < end && x < width) {
        const size_t unmarked = strspn(at, "#."), count = MIN(unmarked, width - x);
        open_dots(open + x, at, count);
        at += count, x += count;
        if (at == end || x == width) break;
        if (g_ascii_isspace(*at))
            return picture_error(picture, at, "a row has no spaces; a free cell is '.'");
        open[x] = 1;
        add_mark(picture, at, (Cell)(open + x++ - picture->model->open));
        at = g_utf8_next_char(at);
    }
    return (at == end && x == width) ||
           picture_error(picture, at, "this row has %ld cells, but the first has %zu",
                         g_utf8_strlen(text.start, (gssize)text.length), width);
}

GridModel *picture_read(const Document *document, const Node *map, const Node *legend, bool y_up,
                        RegionTable *regions) {
    g_autoptr(GPtrArray) marked = g_ptr_array_new_with_free_func(marked_free);
    g_autoptr(GHashTable) by_mark = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    Picture picture = {
        .document = document, .map = map, .marked = marked, .by_mark = by_mark, .by_name = by_name};
    int width = 0, height = 0;
    if (!check_style(&picture) || !measure(&picture, &width, &height) ||
        (legend && !read_legend(&picture, legend)))
        return NULL;
    g_autoptr(GridModel) model = picture.model = grid_model_new(width, height, y_up);
    Text rest = {map->text, map->count};
    for (int row = 0; row < height; row++)
        if (!read_row(&picture, take_row(&picture, &rest), row)) return NULL;
    if (legend) warn_of_absent_mark(&picture, legend);
    for (size_t i = 0; i < marked->len; i++) {
        const MarkedRegion *region = marked->pdata[i];
        region_table_define(regions, region->at, region->name, cell_set_of(model->arena, region->runs));
    }
    return g_steal_pointer(&model);
}
