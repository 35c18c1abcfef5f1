/* A page table for each phase. */
#include "engine/ltl/nodes.h"

NodeTable nodes_new(void) { return (NodeTable){g_ptr_array_new()}; }

void nodes_free(NodeTable *table) {
    for (guint i = 0; i < table->phases->len; i++)
        if (table->phases->pdata[i]) g_ptr_array_unref(table->phases->pdata[i]);
    g_ptr_array_unref(table->phases);
}

static gpointer *entry(GPtrArray *array, uint32_t index) {
    if (index >= array->len) g_ptr_array_set_size(array, (gint)index + 1);
    return &array->pdata[index];
}

uint32_t *nodes_slot(NodeTable *table, LassoNode node) {
    gpointer *pages = entry(table->phases, node.phase);
    if (!*pages) *pages = g_ptr_array_new_with_free_func(g_free);
    gpointer *page = entry(*pages, node.state / NODES_PAGE);
    if (!*page) *page = g_new0(uint32_t, NODES_PAGE);
    return (uint32_t *)*page + node.state % NODES_PAGE;
}
