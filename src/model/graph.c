#include "model/graph.h"

#include "base/limits.h"
#include "model/graph_machine.h"
#include <string.h>

Graph *graph_new(void) {
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){.arena = arena_new(),
                     .signature = signature_new(),
                     .states = array_of(sizeof(GraphState)),
                     .columns = array_of(sizeof(GraphColumn)),
                     .values = array_of(sizeof(GraphValue)),
                     .steps = array_of(sizeof(Step)),
                     .initial = array_of(sizeof(State)),
                     .names = g_ptr_array_new(),
                     .state_numbers = g_hash_table_new(g_str_hash, g_str_equal),
                     .column_numbers = g_hash_table_new(g_str_hash, g_str_equal)};
    return graph;
}

void graph_free(Graph *graph) {
    if (!graph) return;
    GArray *arrays[] = {graph->states, graph->columns, graph->values, graph->steps, graph->initial};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
    g_ptr_array_unref(graph->names);
    if (graph->sources) g_ptr_array_unref(graph->sources);
    if (graph->charges) g_hash_table_unref(graph->charges);
    g_hash_table_unref(graph->state_numbers);
    g_hash_table_unref(graph->column_numbers);
    signature_free(graph->signature);
    arena_free(graph->arena);
    g_free(graph);
}

static void append_state(Graph *graph, Symbol name, State source, State target) {
    g_array_append_vals(graph->states, &(GraphState){.name = name, .source = source, .target = target}, 1);
}

bool graph_add_state(Graph *graph, const char *name) {
    char *copy = arena_text(graph->arena, name, strlen(name));
    if (!g_hash_table_insert(graph->state_numbers, copy, GUINT_TO_POINTER(graph->states->len + 1)))
        return false;
    g_ptr_array_add(graph->names, copy);
    append_state(graph, symbol_intern(name), graph->states->len, graph->states->len);
    return true;
}

bool graph_find_state(const Graph *graph, const char *name, State *state) {
    const guint found = GPOINTER_TO_UINT(g_hash_table_lookup(graph->state_numbers, name));
    *state = found - 1;
    return found;
}

const char *const *graph_state_names(const Graph *graph, size_t *count) {
    *count = graph->names->len;
    return (const char *const *)graph->names->pdata;
}

bool graph_set_value(Graph *graph, State state, const char *name, SortKind sort, Value value,
                     SortKind *known) {
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(graph->column_numbers, name));
    if (!found) {
        char *copy = arena_text(graph->arena, name, strlen(name));
        g_array_append_vals(graph->columns, &(GraphColumn){.name = copy, .sort = sort}, 1);
        found = graph->columns->len;
        g_hash_table_insert(graph->column_numbers, copy, GUINT_TO_POINTER(found));
    }
    GraphColumn *column = &g_array_index(graph->columns, GraphColumn, found - 1);
    *known = column->sort;
    if (column->sort != sort) return false;
    column->value_count++;
    if (sort != SORT_BOOL || value)
        g_array_append_vals(graph->values, &(GraphValue){state, found - 1, value}, 1);
    return true;
}

const char *graph_find_missing_value(const Graph *graph, State *state) {
    for (uint32_t i = 0; i < graph->columns->len; i++) {
        const GraphColumn *column = &g_array_index(graph->columns, GraphColumn, i);
        if (column->sort == SORT_BOOL || column->value_count == graph->names->len) continue;
        g_autofree bool *has = g_new0(bool, graph->names->len);
        for (size_t k = 0; k < graph->values->len; k++) {
            const GraphValue *entry = &g_array_index(graph->values, GraphValue, k);
            has[entry->state] |= entry->column == i;
        }
        for (*state = 0; has[*state];) ++*state;
        return column->name;
    }
    return NULL;
}

void graph_set_initial(Graph *graph, State state) {
    if (!state_at(graph, state)->initial) g_array_append_val(graph->initial, state);
    state_at(graph, state)->initial = true;
}

/* "a->b:1", or "a->b:1#7" with the state's number, where two edges join the same states. */
static Symbol transit_name(Graph *graph, const GraphEdge *edge, size_t elapsed) {
    g_autoptr(GString) name = g_string_new(NULL);
    g_string_printf(name, "%.100s->%.100s:%zu", (const char *)graph->names->pdata[edge->from],
                    (const char *)graph->names->pdata[edge->to], elapsed);
    g_autofree char *valid = g_utf8_make_valid(name->str, -1);
    g_string_assign(name, valid);
    while (g_hash_table_contains(graph->state_numbers, name->str))
        g_string_append_printf(name, "#%u", graph->states->len);
    g_hash_table_insert(graph->state_numbers, arena_text(graph->arena, name->str, name->len), NULL);
    return symbol_intern(name->str);
}

static State add_transit(Graph *graph, const GraphEdge *edge, size_t elapsed) {
    const State state = graph->states->len;
    append_state(graph, transit_name(graph, edge, elapsed), edge->from, edge->to);
    if (edge->may_wait) add_step(graph, state, symbol_intern("stay"), state);
    return state;
}

static guint hash_step(const void *key) {
    const Step *step = key;
    return (step->state * 0x9E3779B1U + step->to) * 0x85EBCA6BU + step->action;
}

static gboolean steps_equal(const void *a, const void *b) { return memcmp(a, b, sizeof(Step)) == 0; }

bool graph_declare_cost(Graph *graph, const char *name) {
    if (g_hash_table_contains(graph->column_numbers, name)) return false;
    if (!graph->charges) graph->charges = g_hash_table_new(hash_step, steps_equal);
    if (!signature_find(graph->signature, name, &(VariableId){0}))
        signature_add(graph->signature, (Variable){.name = name,
                                                   .sort = SORT(SORT_INT),
                                                   .range = ARENA_NEW(graph->arena, ValueRange, 1),
                                                   .is_cost = true});
    return true;
}

size_t graph_cost_count(const Graph *graph) { return signature_cost_count(graph->signature); }

size_t graph_cost_index(const Graph *graph, const char *name) {
    VariableId id = FIRST_COST_VARIABLE;
    signature_find(graph->signature, name, &id);
    return id - FIRST_COST_VARIABLE;
}

bool graph_has_ambiguous_cost(const Graph *graph) { return graph->has_ambiguous_cost; }

static void charge(Graph *graph, Step step, const Value *costs) {
    const size_t count = graph_cost_count(graph);
    const Value *known = g_hash_table_lookup(graph->charges, &step);
    graph->has_ambiguous_cost |= known && memcmp(known, costs, count * sizeof *costs) != 0;
    g_hash_table_insert(graph->charges, arena_copy(graph->arena, &step, sizeof step),
                        arena_copy(graph->arena, costs, count * sizeof *costs));
    for (VariableId i = 0; i < count; i++) {
        const VariableId id = FIRST_COST_VARIABLE + i;
        if (costs[i] > signature_variable(graph->signature, id)->range->most)
            signature_widen(graph->signature, id, (ValueRange){0, costs[i]});
    }
}

bool graph_add_edge(Graph *graph, GraphEdge edge) {
    graph->transit_count += edge.duration - 1;
    if (graph->transit_count > LIMIT_NODES) return false;
    const Symbol action = edge.action ? symbol_intern(edge.action) : state_at(graph, edge.to)->name;
    if (graph->charges)
        charge(graph, (Step){edge.from, action, edge.duration > 1 ? graph->states->len : edge.to},
               edge.costs);
    State from = edge.from;
    for (size_t elapsed = 1; elapsed < edge.duration; elapsed++) {
        const State transit = add_transit(graph, &edge, elapsed);
        add_step(graph, from, action, transit);
        from = transit;
    }
    add_step(graph, from, action, edge.to);
    return true;
}

void graph_set_title(Graph *graph, const char *title) {
    graph->model.name = arena_text(graph->arena, title, strlen(title));
}

void graph_set_step(Graph *graph, double seconds) { graph->model.step_seconds = seconds; }

void graph_set_ctl(Graph *graph, Span formula, GPtrArray *sources) {
    graph->model.ctl = formula;
    graph->sources = g_ptr_array_ref(sources);
}

static const Machine *machine_for(const Model *model, G_GNUC_UNUSED Range range,
                                  G_GNUC_UNUSED Budget *budget) {
    return &((const Graph *)model)->machine;
}

static void free_model(Model *model) { graph_free((Graph *)model); }

Model *graph_finish(Graph *graph) {
    static const ModelOps model_ops = {.machine = machine_for, .free = free_model};
    graph_build_machine(graph);
    graph->model.ops = &model_ops;
    graph->model.kind = MODEL_GRAPH;
    graph->model.vocabulary.signature = graph->signature;
    return &graph->model;
}
