/* Keys flow in centred rows of even length. */
#include "report/figure/page/legend.h"

#include "report/figure/page/text.h"
#include <string.h>

typedef struct {
    Key key;
    char *words;
} Entry;

static const double ROW_EMS = 1.35;
static const double GAP_EMS = 1.1;
static const double SPACE_EMS = 0.4;

static void entry_clear(void *entry) { g_free(((Entry *)entry)->words); }

Legend *legend_new(void) {
    Legend *legend = g_new0(Legend, 1);
    legend->entries = g_array_new(false, false, sizeof(Entry));
    g_array_set_clear_func(legend->entries, entry_clear);
    return legend;
}

void legend_free(Legend *legend) {
    g_array_unref(legend->entries);
    g_free(legend);
}

void legend_add(Legend *legend, Key key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Entry entry = {key, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    guint place = legend->drawn;
    for (guint i = 0; i < legend->entries->len; i++) {
        const Entry *other = &g_array_index(legend->entries, Entry, i);
        if (other->key.kind == key.kind && strcmp(other->words, entry.words) == 0) {
            entry_clear(&entry);
            return;
        }
        place += i >= legend->drawn && other->key.kind == KEY_TRACE;
    }
    g_array_insert_val(legend->entries, key.kind == KEY_TRACE ? place : legend->entries->len, entry);
}

static double key_width(Page *page, Key key) {
    static const double ems[] = {[KEY_TRACE] = 2.9, [KEY_LINE] = 1.7, [KEY_MARKER] = 0.9, [KEY_CHEVRON] = 0.6,
                                 [KEY_PATCH] = 1.1, [KEY_ROWS] = 1.1, [KEY_COLUMNS] = 1.1};
    return key.kind == KEY_SAMPLE ? page_textf(page, "%s", key.sample)->width : ems[key.kind] * page->em;
}

static const Text *words_of(Page *page, const Entry *entry) {
    double room = page->right - page->left - key_width(page, entry->key);
    return page_text(page, entry->words, room - SPACE_EMS * page->em);
}

static double entry_width(Page *page, const Entry *entry) {
    return key_width(page, entry->key) + SPACE_EMS * page->em + words_of(page, entry)->width;
}

static void draw_bands(Page *page, Key key, Box box) {
    const bool rows = key.kind == KEY_ROWS;
    const Ink edge = {.fill = COLOUR_PAPER, .stroke = style_tint(COLOUR_QUIET, 0.6), .width = page->em / 20};
    const Box middle =
        box_around(box_centre(box), box_width(box) / (rows ? 1 : 3), box_height(box) / (rows ? 3 : 1));
    key.ink.stroke = edge.stroke;
    key.ink.width = edge.width;
    page_box(page, LAYER_AREAS, box, 0, key.ink);
    page_box(page, LAYER_AREAS, middle, 0, edge);
}

static void draw_key(Page *page, Key key, Point at) {
    double em = page->em;
    Box box = {at.x, at.y - 0.45 * em, at.x + key_width(page, key), at.y + 0.45 * em};
    Point end = {box.right - (key.kind == KEY_TRACE ? 0.4 * em : 0), at.y};
    if (key.kind == KEY_TRACE || key.kind == KEY_LINE) page_line(page, LAYER_LINES, at, end, key.ink);
    if (key.kind == KEY_TRACE) page_marker(page, key.marker, end, 0.32 * em, (Ink){.fill = key.ink.stroke});
    if (key.kind == KEY_MARKER) page_marker(page, key.marker, box_centre(box), 0.32 * em, key.ink);
    if (key.kind == KEY_CHEVRON)
        page_chevron(page, box_centre(box), (Point){1, 0}, 0.32 * em, key.ink.stroke);
    if (key.kind == KEY_PATCH) page_box(page, LAYER_AREAS, box, 0, key.ink);
    if (key.kind == KEY_ROWS || key.kind == KEY_COLUMNS) draw_bands(page, key, box);
    if (key.kind == KEY_SAMPLE)
        page_write(page, page_textf(page, "%s", key.sample), at, ALIGN_LEFT, COLOUR_QUIET);
}

/* How many of the entries, one at least, fit in a row; and that row's width. */
static guint fill_row(Page *page, const Entry *entries, guint count, double room, double *width) {
    guint taken = 1;
    *width = entry_width(page, entries);
    for (; taken < count; taken++) {
        double wider = *width + GAP_EMS * page->em + entry_width(page, &entries[taken]);
        if (wider > room) break;
        *width = wider;
    }
    return taken;
}

static guint count_rows(Page *page, const Entry *entries, guint count, double room) {
    guint rows = 0;
    double width = 0;
    for (guint i = 0; i < count; rows++) i += fill_row(page, entries + i, count - i, room, &width);
    return rows;
}

static void draw_rows(Page *page, const Entry *entries, guint count) {
    double em = page->em;
    double room = page->right - page->left;
    guint rows = count_rows(page, entries, count, room);
    while (room > 4 * em && count_rows(page, entries, count, room - em) == rows) room -= em;
    for (guint i = 0; i < count;) {
        double width = 0;
        guint end = i + fill_row(page, entries + i, count - i, room, &width);
        Point at = {(page->width - width) / 2, page->height + (ROW_EMS - 0.6) * em};
        for (; i < end; i++) {
            Point words = {at.x + key_width(page, entries[i].key) + SPACE_EMS * em, at.y};
            draw_key(page, entries[i].key, at);
            page_write(page, words_of(page, &entries[i]), words, ALIGN_LEFT, COLOUR_TEXT);
            at.x += entry_width(page, &entries[i]) + GAP_EMS * em;
        }
        page->height += ROW_EMS * em;
    }
}

void legend_draw(Legend *legend, Page *page) {
    const guint count = legend->entries->len - legend->drawn;
    if (count == 0) return;
    const Entry *entries = &g_array_index(legend->entries, Entry, legend->drawn);
    const double room = page->right - page->left;
    guint traces = 0;
    while (traces < count && entries[traces].key.kind == KEY_TRACE) traces++;
    const guint rows =
        count_rows(page, entries, traces, room) + count_rows(page, entries + traces, count - traces, room);
    const guint first =
        rows == count_rows(page, entries, count, room) ? traces : 0; /* in rows of their own */
    page->height += 0.35 * page->em;
    draw_rows(page, entries, first);
    draw_rows(page, entries + first, count - first);
    legend->drawn += count;
}
