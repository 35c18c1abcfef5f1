#include "model/graph_machine.h"

#include <string.h>

enum { FIRST_COLUMN = VAR_PASSAGE + 1 }; /* the variable of the first column */

static const Graph *graph_of(const Machine *machine) {
    return (const Graph *)((const char *)machine - offsetof(Graph, machine));
}

static size_t graph_moves(const Machine *machine, State state, Step *out) {
    const Graph *graph = graph_of(machine);
    const size_t count = graph->first_step[state + 1] - graph->first_step[state];
    memcpy(out, &g_array_index(graph->steps, Step, graph->first_step[state]), count * sizeof *out);
    return count;
}

static int compare_columns(const void *left, const void *right) {
    const GraphValue *a = left, *b = right;
    return (a->column > b->column) - (a->column < b->column);
}

static Value graph_value(const Machine *machine, VariableId variable, Step step) {
    const Graph *graph = graph_of(machine);
    const GraphState *state = state_at(graph, step.state);
    switch (variable) {
    case VAR_POS: return state->name;
    case VAR_ACTION: return step.action;
    case VAR_INITIAL: return state->initial;
    case VAR_ORIGIN: return state->source;
    case VAR_DESTINATION: return state->target;
    case VAR_PASSAGE: return passage_between(state->source, state_at(graph, step.to)->target);
    default: break;
    }
    if (variable_is_cost(variable)) {
        const Value *costs = g_hash_table_lookup(graph->charges, &step);
        return costs ? costs[variable - FIRST_COST_VARIABLE] : 0;
    }
    const GraphValue key = {.column = variable - FIRST_COLUMN};
    const uint32_t first = graph->first_value[state->source], end = graph->first_value[state->source + 1];
    if (first == end) return 0;
    if (state->source != step.state &&
        g_array_index(graph->columns, GraphColumn, key.column).sort == SORT_BOOL)
        return 0;
    const GraphValue *entry = bsearch(&key, &g_array_index(graph->values, GraphValue, first), end - first,
                                      sizeof key, compare_columns);
    return entry ? entry->value : 0;
}

/* A stable counting sort of items that start with a State. Returns where those of each state start. */
static uint32_t *sort_by_state(Graph *graph, GArray *items) {
    const size_t size = g_array_get_element_size(items);
    uint32_t *first = ARENA_NEW(graph->arena, uint32_t, graph->states->len + 1);
    g_autofree char *old = g_memdup2(items->data, items->len * size);
    for (size_t i = 0; i < items->len; i++) first[*(const State *)(old + i * size)]++;
    for (size_t state = 1; state <= graph->states->len; state++) first[state] += first[state - 1];
    for (size_t i = items->len; i-- > 0;)
        memcpy(items->data + --first[*(const State *)(old + i * size)] * size, old + i * size, size);
    return first;
}

static void index_steps(Graph *graph) {
    g_autofree uint32_t *counts = g_new0(uint32_t, graph->states->len);
    for (size_t i = 0; i < graph->steps->len; i++) counts[g_array_index(graph->steps, Step, i).state]++;
    const Symbol stay = symbol_intern("stay");
    graph->machine.most_moves = 1;
    for (State state = 0; state < graph->states->len; state++) {
        if (!counts[state]) add_step(graph, state, stay, state);
        graph->machine.most_moves = MAX(graph->machine.most_moves, counts[state]);
    }
    graph->first_step = sort_by_state(graph, graph->steps);
}

static void index_values(Graph *graph) {
    graph->first_value = sort_by_state(graph, graph->values);
    const uint32_t *first = graph->first_value;
    for (State state = 0; state < graph->states->len; state++)
        if (first[state + 1] - first[state] > 1)
            qsort(&g_array_index(graph->values, GraphValue, first[state]), first[state + 1] - first[state],
                  sizeof(GraphValue), compare_columns);
}

/* Adds a variable whose values are `symbols`, which may repeat and which it frees. */
static void add_symbolic(Graph *graph, const char *name, GArray *symbols) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Symbol *all = (Symbol *)symbols->data;
    size_t count = 0;
    for (size_t i = 0; i < symbols->len; i++)
        if (g_hash_table_add(seen, GUINT_TO_POINTER(all[i]))) all[count++] = all[i];
    signature_add(graph->signature,
                  (Variable){.name = name, .sort = SORT(SORT_SYMBOL), .symbols = all, .symbol_count = count});
    g_array_unref(symbols);
}

static void declare_builtins(Graph *graph) {
    GArray *names = array_of(sizeof(Symbol)), *actions = array_of(sizeof(Symbol));
    for (State state = 0; state < graph->states->len; state++)
        g_array_append_val(names, state_at(graph, state)->name);
    for (size_t i = 0; i < graph->steps->len; i++)
        g_array_append_val(actions, g_array_index(graph->steps, Step, i).action);
    g_array_append_vals(actions, &(Symbol){symbol_intern("stay")}, 1);
    add_symbolic(graph, "pos", names);
    add_symbolic(graph, "action", actions);
    signature_add(graph->signature, (Variable){.name = "initial", .sort = SORT(SORT_BOOL)});
    for (VariableId id = VAR_ORIGIN; id <= VAR_PASSAGE; id++)
        signature_add(graph->signature, (Variable){.sort = SORT(SORT_INT)});
}

static void declare_columns(Graph *graph) {
    const GraphColumn *columns = (const GraphColumn *)graph->columns->data;
    g_autofree GArray **symbols = g_new0(GArray *, graph->columns->len);
    ValueRange *ranges = ARENA_NEW(graph->arena, ValueRange, graph->columns->len);
    for (size_t i = 0; i < graph->columns->len; i++) {
        if (columns[i].sort == SORT_SYMBOL) symbols[i] = array_of(sizeof(Symbol));
        ranges[i] = (ValueRange){INT64_MAX, INT64_MIN};
    }
    for (size_t i = 0; i < graph->values->len; i++) {
        const GraphValue *entry = &g_array_index(graph->values, GraphValue, i);
        ValueRange *range = &ranges[entry->column];
        *range = (ValueRange){MIN(range->least, entry->value), MAX(range->most, entry->value)};
        if (symbols[entry->column])
            g_array_append_vals(symbols[entry->column], &(Symbol){(Symbol)entry->value}, 1);
    }
    const size_t cost_count = signature_cost_count(graph->signature);
    ShownValue *shown = ARENA_NEW(graph->arena, ShownValue, graph->columns->len + cost_count);
    for (VariableId i = 0; i < graph->columns->len; i++) {
        if (symbols[i])
            add_symbolic(graph, columns[i].name, symbols[i]);
        else
            signature_add(graph->signature,
                          (Variable){.name = columns[i].name,
                                     .sort = SORT(columns[i].sort),
                                     .range = columns[i].sort == SORT_INT ? &ranges[i] : NULL});
        if (columns[i].sort != SORT_BOOL)
            shown[graph->model.shown_count++] = (ShownValue){columns[i].name, FIRST_COLUMN + i};
    }
    for (VariableId id = FIRST_COST_VARIABLE; id < FIRST_COST_VARIABLE + cost_count; id++)
        shown[graph->model.shown_count++] = (ShownValue){signature_variable(graph->signature, id)->name, id};
    graph->model.shown = shown;
}

void graph_build_machine(Graph *graph) {
    static const MachineOps machine_ops = {.moves = graph_moves, .value = graph_value};
    index_steps(graph);
    index_values(graph);
    declare_builtins(graph);
    declare_columns(graph);
    graph->machine.ops = &machine_ops;
    graph->machine.signature = graph->signature;
    graph->machine.state_count = graph->states->len;
    graph->machine.initial = (const State *)graph->initial->data;
    graph->machine.initial_count = graph->initial->len;
}
