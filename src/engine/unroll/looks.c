#include "engine/unroll/looks.h"

#include "engine/unroll/numbering.h"

enum { NODE_NANOSECONDS = 400, EXPR_NANOSECONDS = 50 };

typedef struct Reading {
    Frame frame;
    GHashTable *visited;
    GArray *variables;
} Reading;

static void read_expr(Reading *reading, const Expr *expr) {
    if (!g_hash_table_add(reading->visited, (void *)expr)) return;
    if (expr->op == EXPR_VAR && expr->frame == reading->frame && expr->variable != VAR_ACTION)
        g_array_append_val(reading->variables, expr->variable);
    for (size_t i = 0; i < expr->count; i++) read_expr(reading, expr->args[i]);
}

static void read_formula(Reading *reading, const Formula *formula) {
    if (!g_hash_table_add(reading->visited, (void *)formula)) return;
    if (formula->state) read_expr(reading, formula->state);
    for (size_t i = 0; i < formula->count; i++) read_formula(reading, formula->args[i]);
}

/* The number of the class of nodes with this one's values. */
static uint32_t node_class(GHashTable *classes, const Reachable *graph, NodeId node,
                           const GArray *variables) {
    Value *values = g_new(Value, variables->len);
    for (size_t i = 0; i < variables->len; i++)
        values[i] = reachable_value(graph, node, g_array_index(variables, VariableId, i));
    return number_for(classes, g_bytes_new_take(values, variables->len * sizeof(Value)));
}

Looks looks_new(Prover *prover, Arena *arena, const Reachable *graph, const Formula *body, Frame frame) {
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) variables = g_array_new(false, false, sizeof(VariableId));
    read_formula(&(Reading){frame, visited, variables}, body);
    prover_spend(prover, (uint64_t)g_hash_table_size(visited) * EXPR_NANOSECONDS);

    g_autoptr(GHashTable) node_classes =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GHashTable) edge_classes = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(EdgeId));
    uint32_t *of_edge = ARENA_NEW(arena, uint32_t, graph->edge_count);
    for (NodeId node = 0; node < graph->node_count && prover_spend(prover, NODE_NANOSECONDS); node++) {
        const size_t first_key = node_class(node_classes, graph, node, variables) * graph->kind_count;
        FOR_EDGES_FROM(edge, graph, node) {
            of_edge[edge] = number_for(edge_classes, GSIZE_TO_POINTER(first_key + graph->kind_of[edge]));
            if (of_edge[edge] == samples->len) g_array_append_val(samples, edge);
        }
    }
    return (Looks){of_edge, arena_copy(arena, samples->data, samples->len * sizeof(EdgeId)), samples->len};
}
