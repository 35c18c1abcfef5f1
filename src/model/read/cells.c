#include "model/read/cells.h"

#include "base/limits.h"
#include "model/read/text.h"
#include <inttypes.h>
#include <string.h>

enum {
    MOST_WORK = 16 * LIMIT_NODES, /* runs; a set with every other cell of the largest map has half as many */
    CELLS_PER_WORK = 1024,        /* looking through so many cells costs about as much as sorting a run */
};

#define EXTENT "where x is 0 to %d and y is 0 to %d"

RegionTable region_table_new(void) {
    return (RegionTable){g_ptr_array_new_with_free_func(g_free), g_hash_table_new(g_str_hash, g_str_equal)};
}

void region_table_clear(RegionTable *table) {
    g_ptr_array_unref(table->sets);
    g_hash_table_unref(table->by_name);
}

NamedSet *region_table_find(const RegionTable *table, const char *name) {
    return table ? g_hash_table_lookup(table->by_name, name) : NULL;
}

void region_table_define(RegionTable *table, const Node *at, const char *name, CellSet cells) {
    NamedSet *set = region_table_find(table, name);
    if (!set) {
        set = g_new(NamedSet, 1);
        g_ptr_array_add(table->sets, set);
        g_hash_table_insert(table->by_name, (char *)name, set);
    }
    *set = (NamedSet){.name = name, .at = at, .cells = cells};
}

char *cell_or_error(const Grid *grid, const uint8_t *open, int64_t x, int64_t y, Cell *cell) {
    if (!grid_contains(grid, x, y))
        return g_strdup_printf("[%" PRId64 ", %" PRId64 "] is off the map, " EXTENT, x, y, grid->width - 1,
                               grid->height - 1);
    *cell = grid_cell(grid, (int)x, (int)y);
    return open && !open[*cell] ? g_strdup_printf("[%" PRId64 ", %" PRId64 "] is a wall", x, y) : NULL;
}

static bool read_numbers(const CellSetReader *reader, const Node *node, const char *what, size_t count,
                         int64_t *numbers) {
    if (!document_expect(reader->document, node, NODE_LIST, what)) return false;
    if (node->count != count)
        return document_error(reader->document, node, "expected %s, but this list has %u items", what,
                              node->count);
    for (size_t i = 0; i < count; i++)
        if (!node_is_integer(&node->items[i], &numbers[i]))
            return document_expected(reader->document, &node->items[i], "a whole number");
    return true;
}

bool cells_read_one(const CellSetReader *reader, const Node *node, const uint8_t *open, Cell *cell) {
    int64_t xy[2] = {0};
    if (!read_numbers(reader, node, "a cell [x, y]", 2, xy)) return false;
    g_autofree char *error = cell_or_error(&reader->model->grid, open, xy[0], xy[1], cell);
    return !error || document_error(reader->document, node, "%s", error);
}

static bool charge(CellSetReader *reader, const Node *node, size_t work) {
    reader->work += work;
    return reader->work <= MOST_WORK ||
           document_error(reader->document, node, "the sets of cells pass the limit of %d stretches of a row",
                          MOST_WORK);
}

/* What a region's name stands for. Before the regions are read it stands for no cell, and under `except` for
 * every cell, which gives a lower bound on the set. */
typedef enum NameMeaning { NAMES_REGION, NAMES_NOTHING, NAMES_EVERYTHING } NameMeaning;

/* Collects the runs of one set, unsorted. */
typedef struct CellSetBuilder {
    CellSetReader *reader;
    const uint8_t *open;
    NameMeaning names_mean;
    GArray *runs;
} CellSetBuilder;

/* Cuts the corners [x0, y0, x1, y1] back to the map. */
static bool fit_rectangle(CellSetReader *reader, const Node *rect, int64_t *corners) {
    const Document *document = reader->document;
    const Grid *grid = &reader->model->grid;
    if (corners[0] > corners[2] || corners[1] > corners[3])
        return document_error(document, rect, "a rectangle [x0, y0, x1, y1] needs x0 <= x1 and y0 <= y1");
    if (grid_contains(grid, corners[0], corners[1]) && grid_contains(grid, corners[2], corners[3]))
        return true;
    corners[0] = MAX(corners[0], 0);
    corners[1] = MAX(corners[1], 0);
    corners[2] = MIN(corners[2], grid->width - 1);
    corners[3] = MIN(corners[3], grid->height - 1);
    if (corners[0] > corners[2] || corners[1] > corners[3])
        return document_error(document, rect, "the rectangle is off the map, " EXTENT, grid->width - 1,
                              grid->height - 1);
    if (!reader->has_warned)
        diag_warning(document->diagnostics, document_span(document, rect),
                     "the rectangle reaches past the map, " EXTENT, grid->width - 1, grid->height - 1);
    reader->has_warned = true;
    return true;
}

static bool add_box(CellSetBuilder *into, const Node *node, const int64_t *corners) {
    if (!charge(into->reader, node, (size_t)(corners[3] - corners[1] + 1))) return false;
    for (int y = (int)corners[1]; y <= corners[3]; y++)
        cell_runs_add(into->runs, grid_cell(&into->reader->model->grid, (int)corners[0], y),
                      (uint32_t)(corners[2] - corners[0] + 1));
    return true;
}

static bool add_whole_map(CellSetBuilder *into, const Node *node) {
    const Grid *grid = &into->reader->model->grid;
    return add_box(into, node, (int64_t[]){0, 0, grid->width - 1, grid->height - 1});
}

static bool add_rectangle(CellSetBuilder *into, const Node *node, const Node *rect) {
    int64_t corners[4] = {0};
    return read_numbers(into->reader, rect, "a rectangle [x0, y0, x1, y1]", 4, corners) &&
           fit_rectangle(into->reader, rect, corners) && add_box(into, node, corners);
}

static const NamedSet *find_region(const CellSetReader *reader, const Node *node) {
    if (!document_text(reader->document, node, "a set of cells")) return NULL;
    NamedSet *set = region_table_find(reader->own, node->text);
    if (!set) set = region_table_find(reader->common, node->text);
    if (set) {
        set->used |= !reader->own;
        return set;
    }
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    const RegionTable *tables[] = {reader->common, reader->own};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (size_t k = 0; tables[i] && k < tables[i]->sets->len; k++)
            g_ptr_array_add(known, (char *)((const NamedSet *)tables[i]->sets->pdata[k])->name);
    if (strchr(node->text, ','))
        document_expected(reader->document, node, "a region's name, or a cell in brackets as [x, y]");
    diag_unknown(reader->document->diagnostics, document_span(reader->document, node), "region", node->text,
                 (const char *const *)known->pdata, known->len);
    return NULL;
}

static bool add_region(CellSetBuilder *into, const Node *node) {
    if (into->names_mean != NAMES_REGION)
        return into->names_mean == NAMES_NOTHING || add_whole_map(into, node);
    const NamedSet *set = find_region(into->reader, node);
    if (!set || !charge(into->reader, node, set->cells.run_count)) return false;
    g_array_append_vals(into->runs, set->cells.runs, (guint)set->cells.run_count);
    return true;
}

/* A list is a cell if it starts with a number, unless a region has that number for its name, as a mark may.
 */
static bool is_cell(const CellSetReader *reader, const Node *list) {
    if (!list->count || list->items[0].kind != NODE_SCALAR || list->items[0].style != STYLE_PLAIN)
        return false;
    double number;
    const Node *first = &list->items[0];
    if (!text_to_real((Text){first->text, first->count}, &number)) return false;
    return list->count == 2 || !region_table_find(reader->common, first->text);
}

static bool gather(CellSetBuilder *into, const Node *node);

/* Where to gather what `except` takes out. A wall may be among it. */
static CellSetBuilder exceptions_to(const CellSetBuilder *into, GArray *runs) {
    static const NameMeaning opposite[] = {[NAMES_REGION] = NAMES_REGION,
                                           [NAMES_NOTHING] = NAMES_EVERYTHING,
                                           [NAMES_EVERYTHING] = NAMES_NOTHING};
    return (CellSetBuilder){.reader = into->reader, .names_mean = opposite[into->names_mean], .runs = runs};
}

static bool subtract(CellSetBuilder *from, const Node *node, GArray *removed) {
    if (!removed->len) return true;
    g_autoptr(Arena) arena = arena_new();
    const CellSet whole = cell_set_of(arena, from->runs), gaps = cell_set_of(arena, removed);
    const CellSet rest = cell_set_minus(arena, &whole, &gaps);
    g_array_append_vals(g_array_set_size(from->runs, 0), rest.runs, (guint)rest.run_count);
    return charge(from->reader, node, rest.run_count);
}

/* `{rect: …}`, `{rect: …, except: …}`, or `{except: …}` for the rest of the map. */
static bool gather_mapping(CellSetBuilder *into, const Node *node, GArray *removed) {
    enum { RECT, EXCEPT, KEY_COUNT };
    static const char *const keys[KEY_COUNT] = {"rect", "except"};
    const Document *document = into->reader->document;
    const Node *fields[KEY_COUNT];
    CellSetBuilder exceptions = exceptions_to(into, removed);
    if (!document_fields(document, node, "a set of cells", keys, KEY_COUNT, fields) ||
        (!fields[EXCEPT] && !document_require(document, node, "rect")))
        return false;
    return (fields[RECT] ? add_rectangle(into, node, fields[RECT]) : add_whole_map(into, node)) &&
           (!fields[EXCEPT] || gather(&exceptions, fields[EXCEPT]));
}

/* An item `{except: …}` takes its cells out of the other items, or out of the map if there are none. */
static bool gather_list(CellSetBuilder *into, const Node *list, GArray *removed) {
    CellSetBuilder exceptions = exceptions_to(into, removed);
    size_t exception_count = 0;
    for (const Node *item = list->items; item < list->items + list->count; item++) {
        const Node *except = item->kind == NODE_MAPPING && item->count == 1 ? node_get(item, "except") : NULL;
        exception_count += except != NULL;
        if (!(except ? gather(&exceptions, except) : gather(into, item))) return false;
    }
    return !list->count || exception_count < list->count || add_whole_map(into, list);
}

static bool gather(CellSetBuilder *into, const Node *node) {
    if (node->kind == NODE_SCALAR) return add_region(into, node);
    if (node->kind == NODE_LIST && is_cell(into->reader, node)) {
        Cell cell;
        if (!cells_read_one(into->reader, node, into->open, &cell)) return false;
        cell_runs_add(into->runs, cell, 1);
        return true;
    }
    /* Its runs stay apart from those before, which `except` does not touch. */
    g_autoptr(GArray) runs = cell_runs_new(), removed = cell_runs_new();
    CellSetBuilder own = *into;
    own.runs = runs;
    if (!(node->kind == NODE_MAPPING ? gather_mapping : gather_list)(&own, node, removed) ||
        !subtract(&own, node, removed))
        return false;
    g_array_append_vals(into->runs, runs->data, runs->len);
    return true;
}

static bool read_set(CellSetBuilder into, const Node *node, CellSet *set) {
    g_autoptr(GArray) runs = cell_runs_new();
    into.runs = runs;
    if (!gather(&into, node)) return false;
    *set = cell_set_of(into.reader->model->arena, runs);
    return true;
}

bool cells_read(CellSetReader *reader, const Node *node, const uint8_t *open, CellSet *set) {
    return read_set((CellSetBuilder){.reader = reader, .open = open, .names_mean = NAMES_REGION}, node, set);
}

bool cells_read_unnamed(CellSetReader *reader, const Node *node, CellSet *set) {
    return read_set((CellSetBuilder){.reader = reader, .names_mean = NAMES_NOTHING}, node, set);
}

bool cells_keep(CellSetReader *reader, const Node *node, const uint8_t *mask, CellSet *set) {
    const CellSet whole = *set;
    *set = cell_set_within(reader->model->arena, &whole, mask);
    return charge(reader, node, whole.size / CELLS_PER_WORK + (set->runs == whole.runs ? 0 : set->run_count));
}

bool cells_overlay(CellSetReader *reader, const Node *mapping, const Zone *zones, ZoneOverlay *overlay) {
    return zones_overlay(reader->model->arena, zones, mapping->count, &reader->work, MOST_WORK, overlay) ||
           charge(reader, mapping, 0);
}
