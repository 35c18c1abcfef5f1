/* A graph of named states as a model. A reader adds states, each with its values, then edges, and
 * finishes it. */
#pragma once

#include "model/model.h"

typedef struct Graph Graph;

Graph *graph_new(void);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

/* States are numbered from 0 as they are added. False if the name is taken. */
bool graph_add_state(Graph *graph, const char *name);
bool graph_find_state(const Graph *graph, const char *name, State *state);
/* The names of the states, by number. The states that edges pass through are numbered after these. */
const char *const *graph_state_names(const Graph *graph, size_t *count);

/* False if that name already has values of another sort, which `known` then tells. */
bool graph_set_value(Graph *graph, State state, const char *name, SortKind sort, Value value,
                     SortKind *known);
/* The name of a value that is no proposition and that some state, the one returned, lacks; or NULL. */
const char *graph_find_missing_value(const Graph *graph, State *state);

void graph_set_initial(Graph *graph, State state);

typedef struct GraphEdge {
    State from, to;
    const char *action; /* NULL: the name of `to` */
    size_t duration;    /* it passes through one state fewer than this */
    bool may_wait;      /* in those states */
    const Value *costs; /* of its first step, one for each declared cost */
} GraphEdge;

/* After every value has been set, and before any edge. False if the graph has a value of that name. */
bool graph_declare_cost(Graph *graph, const char *name);
size_t graph_cost_count(const Graph *graph);
/* The index of a declared cost. */
size_t graph_cost_index(const Graph *graph, const char *name);
/* Whether two of its edges are the same Step, at different costs. */
bool graph_has_ambiguous_cost(const Graph *graph);
/* After every state has been added. False if edges would pass through more than LIMIT_NODES states in all. */
bool graph_add_edge(Graph *graph, GraphEdge edge);

void graph_set_title(Graph *graph, const char *title);
void graph_set_step(Graph *graph, double seconds);
/* The formula that comes with the model. The graph keeps a reference to `sources`, which hold its text. */
void graph_set_ctl(Graph *graph, Span formula, GPtrArray *sources);

/* Takes the graph, which has an initial state. The model is the graph itself, and may be cast back. */
Model *graph_finish(Graph *graph);
