#include "engine/unroll/graph/edge_classes.h"

#include "engine/core/atom_classes.h"

enum { EDGE_NANOSECONDS = 25, ATOM_NANOSECONDS = 200 };

/* Equal for edges on which those cost variables are equal. */
static uint32_t costs_class(Interner *prices, const FactoredGraph *graph, EdgeId edge,
                            const GPtrArray *costs) {
    uint32_t class = 0;
    for (guint i = 0; i < costs->len; i++) {
        const VariableId cost = ((const Expr *)costs->pdata[i])->variable;
        class =
            interner_add(prices, WORDS(class, machine_value(graph->machine, cost, edge_step(graph, edge))));
    }
    return class;
}

EdgeClasses edge_classes_new(Arena *arena, Work *work, const FactoredGraph *graph, const GPtrArray *atoms,
                             Frame frame) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new(), costs = g_ptr_array_new();
    for (size_t i = 0; i < atoms->len && work_charge(work, ATOM_NANOSECONDS); i++) {
        g_autoptr(GPtrArray) parts = expr_parts(atoms->pdata[i]);
        for (size_t j = 0; j < parts->len; j++) {
            const Expr *part = parts->pdata[j];
            if (part->op != EXPR_VAR || part->frame != frame) continue;
            GPtrArray *list = variable_is_cost(part->variable) ? costs
                              : part->support->acting          ? NULL
                                                               : variables;
            if (list && !g_ptr_array_find(list, part, NULL)) g_ptr_array_add(list, (void *)part);
        }
    }
    g_auto(AtomClasses) nodes;
    if (!atom_classes_init(&nodes, &graph->by_node, (const Expr **)variables->pdata, variables->len, SIZE_MAX,
                           work))
        return (EdgeClasses){0};
    g_auto(Interner) classes = interner_new(0), prices = interner_new(0);
    VECTOR(EdgeId) samples = {0};
    uint32_t *of_edge = ARENA_NEW(arena, uint32_t, graph->edge_count);
    const ClassInterval *run = nodes.intervals.items;
    for (EdgeId edge = 0; edge < graph->edge_count && work_charge(work, EDGE_NANOSECONDS); edge++) {
        while (graph->source[edge] >= run->end) run++;
        of_edge[edge] = interner_add(
            &classes, WORDS(run->class, graph->kind_of[edge], costs_class(&prices, graph, edge, costs)));
        if (of_edge[edge] == samples.count) *VECTOR_PUSH(&samples) = edge;
    }
    return (EdgeClasses){of_edge, arena_adopt(arena, samples.items, g_free), samples.count};
}
