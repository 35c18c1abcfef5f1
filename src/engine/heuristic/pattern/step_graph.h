/* One trace's machine as a graph to be searched in either direction. Each state has a *letter*, the truth of
 * some atoms there, and each step has a *kind*, which gives its action and the values of some costs. */
#pragma once

#include "engine/core/work.h"
#include "engine/progression/residual.h"
#include "model/atom_classes.h"

typedef enum Way { FORWARDS, BACKWARDS } Way;

/* A state by another number. The modes of one cell are neighbours, so that a turn stays in one cache line. */
typedef uint32_t Vertex;

typedef struct Arc {
    Vertex other; /* its other end */
    uint32_t kind;
} Arc;

typedef struct StepGraph {
    const Machine *machine;
    const GPtrArray *atoms;
    AtomClasses letters;
    VECTOR(size_t) letter_sizes; /* how many states have each */
    uint32_t *classes;           /* by vertex: equal where the letter and the kinds of the steps are */
    VECTOR(uint32_t) class_letters;
    size_t cost_count;
    VECTOR(Symbol) actions; /* by kind */
    VECTOR(Value) costs;    /* `cost_count` for each kind */
    StepInto *steps_into;   /* scratch, on a terrain */
    /* Off a terrain, by Way: the arcs of state s are from `first[s]` up to `first[s + 1]`. */
    uint32_t *first[2];
    Arc *arcs[2];
} StepGraph;

/* The atoms and the costs read one trace, as this machine, and the atoms no move. It borrows the arrays,
 * lives as long as the arena, and is NULL if the work runs out. */
StepGraph *step_graph_new(Arena *arena, const Machine *machine, const GPtrArray *atoms,
                          const GPtrArray *costs, Work *work);

static inline Vertex vertex_on_terrain(const Terrain *terrain, Cell cell, GridMode mode) {
    return cell * (uint32_t)terrain->mode_count + mode;
}

static inline Vertex step_graph_vertex(const StepGraph *graph, State state) {
    const Terrain *terrain = graph->machine->terrain;
    return terrain ? vertex_on_terrain(terrain, terrain_cell(terrain, state), terrain_mode(terrain, state))
                   : state;
}

static inline State step_graph_state(const StepGraph *graph, Vertex vertex) {
    const Terrain *terrain = graph->machine->terrain;
    if (!terrain) return vertex;
    return terrain_state(terrain, vertex / (uint32_t)terrain->mode_count,
                         vertex % (uint32_t)terrain->mode_count);
}

static inline uint32_t step_graph_letter(const StepGraph *graph, Vertex vertex) {
    return graph->class_letters.items[graph->classes[vertex]];
}
/* What is left of a residual, whose atoms are the graph's, after a state with that letter. */
Residual step_graph_read(const StepGraph *graph, Residuals *store, Residual residual, uint32_t letter);

/* On a terrain, `move` is its index, or their number for a state that is stuck. */
static inline uint32_t step_graph_kind(const StepGraph *graph, Vertex source, size_t move) {
    return graph->classes[source] * (uint32_t)(graph->machine->terrain->move_count + 1) + (uint32_t)move;
}

typedef void ArcVisitor(void *context, Arc arc);

/* Visits the steps from the vertex, or into it. Inlined, so that the visitor is too. */
G_ALWAYS_INLINE static inline void step_graph_each_arc(const StepGraph *graph, Vertex vertex, Way way,
                                                       ArcVisitor *visit, void *context) {
    const Terrain *terrain = graph->machine->terrain;
    if (!terrain) {
        for (uint32_t at = graph->first[way][vertex]; at < graph->first[way][vertex + 1]; at++)
            visit(context, graph->arcs[way][at]);
        return;
    }
    const Cell cell = vertex / (uint32_t)terrain->mode_count;
    const GridMode mode = vertex % (uint32_t)terrain->mode_count;
    const State state = terrain_state(terrain, cell, mode);
    if (way == BACKWARDS) {
        const StepInto *end = graph->steps_into + terrain_steps_into(terrain, state, graph->steps_into);
        for (const StepInto *step = graph->steps_into; step < end; step++) {
            const Vertex source = step_graph_vertex(graph, step->source);
            visit(context, (Arc){source, step_graph_kind(graph, source, step->move)});
        }
    } else {
        const Transition *transitions = terrain_transitions(terrain, mode, cell);
        bool is_stuck = true;
        for (size_t move = 0; move < terrain->move_count; move++) {
            Step step;
            if (!terrain_take(terrain, state, cell, &transitions[move], &step)) continue;
            visit(context, (Arc){step_graph_vertex(graph, step.to), step_graph_kind(graph, vertex, move)});
            is_stuck = false;
        }
        if (is_stuck) visit(context, (Arc){vertex, step_graph_kind(graph, vertex, terrain->move_count)});
    }
}
