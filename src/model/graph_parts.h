/* What a Graph holds: graph.c gathers it, and graph_machine.c indexes it as a machine. */
#pragma once

#include "base/arena.h"
#include "model/model.h"

/* One value of one state. A proposition that is false has none, so a graph may have any number of them. */
typedef struct GraphValue {
    State state;
    uint32_t column;
    Value value;
} GraphValue;

typedef struct GraphColumn {
    const char *name;
    SortKind sort;
    size_t value_count;
} GraphColumn;

typedef struct GraphState {
    Symbol name;
    State source, target; /* itself, or the ends of the edge that it lies on */
    bool initial;
} GraphState;

typedef struct Graph {
    Model model;
    Machine machine;
    Arena *arena;
    Signature *signature;
    GArray *states, *columns, *values, *steps, *initial;
    GPtrArray *names, *sources;
    GHashTable *state_numbers, *column_numbers; /* by name, plus one */
    GHashTable *charges; /* Step -> the Value of each cost; NULL if the graph has none */
    bool has_ambiguous_cost;
    size_t transit_count;
    uint32_t *first_value, *first_step; /* of each state, once `values` and `steps` are sorted */
} Graph;

static inline GArray *array_of(size_t size) { return g_array_new(false, false, (guint)size); }

static inline GraphState *state_at(const Graph *graph, State state) {
    return &g_array_index(graph->states, GraphState, state);
}

static inline void add_step(Graph *graph, State from, Symbol action, State to) {
    g_array_append_vals(graph->steps, &(Step){from, action, to}, 1);
}
