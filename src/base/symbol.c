#include "base/symbol.h"

#include <glib.h>

enum { PAGE_SYMBOLS = 1 << 16, TEXT_BLOCK = 1 << 14 };

static GMutex lock;
static GHashTable *numbers;
static GStringChunk *texts;
static const char **pages[UINT32_MAX / PAGE_SYMBOLS + 1]; /* a page never moves, so readers need no lock */

static Symbol lookup(const char *name) {
    return numbers && name ? GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name)) : 0;
}

Symbol symbol_find(const char *name) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    return lookup(name);
}

Symbol symbol_intern(const char *name) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    Symbol symbol = lookup(name);
    if (symbol || !name) return symbol;
    if (!numbers) {
        numbers = g_hash_table_new(g_str_hash, g_str_equal);
        texts = g_string_chunk_new(TEXT_BLOCK);
    }
    symbol = g_hash_table_size(numbers) + 1;
    const char ***page = &pages[symbol / PAGE_SYMBOLS];
    if (!*page) *page = g_new(const char *, PAGE_SYMBOLS);
    char *text = g_string_chunk_insert(texts, name);
    (*page)[symbol % PAGE_SYMBOLS] = text;
    g_hash_table_insert(numbers, text, GUINT_TO_POINTER(symbol));
    return symbol;
}

const char *symbol_name(Symbol symbol) {
    return symbol ? pages[symbol / PAGE_SYMBOLS][symbol % PAGE_SYMBOLS] : NULL;
}
