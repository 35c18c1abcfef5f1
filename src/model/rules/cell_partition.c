#include "model/rules/cell_partition.h"

#include "model/atom_classes.h"

/* Appends the largest parts that read the cell and nothing else, unless the whole is such a part or a
 * constant. Returns whether it is. */
static bool list_cell_parts(const Robot *robot, const Expr *expr, GPtrArray *parts) {
    if (expr->op == EXPR_VAR && (expr->support->acting || robot_find_variable(robot, expr->variable)))
        return false;
    const guint first = parts->len;
    bool reads_only_cell = true;
    for (size_t i = 0; i < expr->count; i++)
        if (!list_cell_parts(robot, expr->args[i], parts))
            reads_only_cell = false;
        else if (expr->args[i]->support->count)
            g_ptr_array_add(parts, (void *)expr->args[i]);
    if (reads_only_cell) g_ptr_array_set_size(parts, (gint)first);
    return reads_only_cell;
}

static GPtrArray *cell_parts_of(const Robot *robot, const GPtrArray *exprs, uint64_t costs) {
    g_autoptr(GPtrArray) all = g_ptr_array_copy((GPtrArray *)exprs, NULL, NULL), parts = g_ptr_array_new();
    robot_list_cost_exprs(robot, costs, all);
    for (guint i = 0; i < all->len; i++) {
        const Expr *expr = all->pdata[i];
        if (list_cell_parts(robot, expr, parts) && expr->support->count) g_ptr_array_add(parts, (void *)expr);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *distinct = g_ptr_array_new();
    for (guint i = 0; i < parts->len; i++)
        if (g_hash_table_add(seen, parts->pdata[i])) g_ptr_array_add(distinct, parts->pdata[i]);
    return distinct;
}

typedef struct Sorting {
    size_t state_count, cell_count;
    uint32_t *classes; /* the pages of class 0 are never touched */
    VECTOR(State) samples;
} Sorting;

static void sort_by_parts(Sorting *sorting, const Machine *site, const GPtrArray *parts) {
    g_auto(AtomClasses) found;
    atom_classes_find(&found, site, (const Expr *const *)parts->pdata, parts->len, 0, SIZE_MAX, NULL, NULL);
    VECTOR_EACH(const ClassInterval, interval, &found.intervals) {
        const State first = class_interval_first(&found, interval);
        if (first >= sorting->state_count) break;
        if (interval->class == sorting->samples.count) *VECTOR_PUSH(&sorting->samples) = first;
        for (State at = first; interval->class && at < MIN(interval->end, sorting->state_count); at++)
            sorting->classes[at] = interval->class;
    }
}

static void split_by_bytes(Sorting *sorting, const uint8_t *by_cell) {
    g_auto(Interner) pairs = interner_new(0);
    uint32_t last[] = {UINT32_MAX, 0}, class = 0;
    sorting->samples.count = 0;
    for (State at = 0; at < sorting->state_count; at++) {
        const uint32_t pair[] = {sorting->classes[at], by_cell[at % sorting->cell_count]};
        if (memcmp(pair, last, sizeof pair) != 0) class = interner_add(&pairs, pair, G_N_ELEMENTS(pair));
        if (class == sorting->samples.count) *VECTOR_PUSH(&sorting->samples) = at;
        memcpy(last, pair, sizeof pair);
        sorting->classes[at] = class;
    }
}

CellPartition cell_partition_of(Arena *arena, const Robot *robot, const Machine *site, size_t state_count,
                                const GPtrArray *exprs, uint64_t costs) {
    g_autoptr(GPtrArray) parts = cell_parts_of(robot, exprs, costs);
    Sorting sorting = {state_count, site->grid->cell_count, g_new0(uint32_t, state_count), {0}};
    sort_by_parts(&sorting, site, parts);
    for (size_t i = 0; i < robot->cost_count; i++)
        for (size_t k = 0; costs >> i & 1 && k < robot->costs[i].part_count; k++)
            if (robot->costs[i].parts[k].by_cell) split_by_bytes(&sorting, robot->costs[i].parts[k].by_cell);
    if (sorting.samples.count == 1) g_clear_pointer(&sorting.classes, g_free);
    return (CellPartition){sorting.samples.count, arena_adopt(arena, sorting.classes, g_free),
                           arena_adopt(arena, sorting.samples.items, g_free)};
}
