/* The part of a machine that a bounded run can reach, with each state and move taken apart into factors.
 *
 * A node is a cell and a mode. With a terrain the modes are the terrain's, and the kind of an edge is one
 * outcome of a Transition, so a whole grid has only a handful. For a robot without one they are its values.
 * Otherwise they number the states on each cell: the places in a given plan, or all the states of a graph,
 * which has a single cell. */
#pragma once

#include "engine/core/work.h"
#include "model/edges.h"

typedef uint32_t NodeId;
typedef uint32_t EdgeId;

enum { AXIS_X, AXIS_Y, AXES };

typedef struct FactoredState {
    State state;
    int32_t at[AXES];
    GridMode mode;
    Time depth; /* the first step at which a run can be here; nodes are in this order */
} FactoredState;

typedef struct EdgeKind {
    Symbol action;
    int32_t shift[AXES];
    GridMode from_mode, to_mode;
} EdgeKind;

typedef struct FactoredGraph {
    Machine by_node; /* has only `state_count` and the values of variables, with nodes for states */
    const Machine *machine;
    size_t node_count, initial_count; /* the initial nodes come first */
    size_t edge_count, kind_count;
    const FactoredState *nodes;
    const EdgeKind *kinds;
    Edges forward, backward; /* an EdgeId is an index into `forward.neighbours` */
    const NodeId *source;    /* by edge */
    const uint32_t *kind_of; /* by edge */
} FactoredGraph;

/* With the edges of steps 0 to `last`. Incomplete if the work is exhausted. */
const FactoredGraph *factored_graph_new(Arena *arena, Work *work, const Machine *machine, Time last);

static inline NodeId edge_target(const FactoredGraph *graph, EdgeId edge) {
    return graph->forward.neighbours[edge];
}

static inline Symbol edge_action(const FactoredGraph *graph, EdgeId edge) {
    return graph->kinds[graph->kind_of[edge]].action;
}

static inline Step edge_step(const FactoredGraph *graph, EdgeId edge) {
    return (Step){graph->nodes[graph->source[edge]].state, edge_action(graph, edge),
                  graph->nodes[edge_target(graph, edge)].state};
}

/* Of any variable but VAR_ACTION and VAR_PASSAGE. */
static inline Value node_value(const FactoredGraph *graph, NodeId node, VariableId variable) {
    return machine_value(graph->machine, variable, (Step){.state = graph->nodes[node].state});
}

#define FOR_EDGES_FROM(edge, graph, node)                                                                    \
    for (EdgeId edge = (graph)->forward.first[node]; edge < (graph)->forward.first[(node) + 1]; edge++)
