/* Numbers for keys, in the order in which they are met. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The key's number. A new key gets the table's size, and a table that frees its keys takes this one over
 * either way. */
static inline uint32_t number_for(GHashTable *numbers, void *key) {
    const uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    const uint32_t number = known ? known - 1 : g_hash_table_size(numbers);
    g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number + 1));
    return number;
}
