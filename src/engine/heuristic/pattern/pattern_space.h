/* The abstract state space of a pattern database: the product of one trace's graph with the automaton of an
 * untimed residual. A node is a vertex, and the *stage* that is left once its letter has been read.
 */
#pragma once

#include "engine/heuristic/pattern/step_graph.h"

typedef uint32_t Stage;
enum { STAGE_DONE, STAGE_ROOT, MOST_STAGES = 256, NO_STAGE = MOST_STAGES };

/* Several costs and the time, as the digits of one number. */
typedef uint64_t Weight;

typedef struct PatternNode {
    Stage stage;
    Vertex vertex;
} PatternNode;

typedef struct PatternSpace {
    const StepGraph *graph;
    size_t letter_count;
    Interner residuals; /* numbers the stages */
    VECTOR(Stage) next; /* by stage and letter; NO_STAGE where it fails */
    uint32_t *first;    /* by stage and letter: where the stages that lead there begin in `sources` */
    Stage *sources;
} PatternSpace;

/* The stages that follow from `root`. NULL if there are more nodes than `most`, or too many
 * stages. It lives as long as the arena. */
PatternSpace *pattern_space_new(Arena *arena, const StepGraph *graph, Residuals *store, Residual root,
                                size_t most);

/* Whether a state with that letter can have that stage. */
static inline bool pattern_space_has(const PatternSpace *space, Stage stage, uint32_t letter) {
    const uint32_t *first = space->first + stage * space->letter_count + letter;
    return first[0] < first[1];
}

/* After the letter of that vertex. */
static inline Stage pattern_space_next(const PatternSpace *space, Stage stage, Vertex vertex) {
    return space->next.items[stage * space->letter_count + step_graph_letter(space->graph, vertex)];
}

/* The stage of that residual, or NO_STAGE. */
Stage pattern_space_find(const PatternSpace *space, Residual residual);

/* The step to or from the node has that kind. */
typedef void NodeVisitor(void *context, PatternNode node, uint32_t kind);

typedef struct NeighbourWalk {
    const PatternSpace *space;
    Stage stage;
    const uint32_t *sources; /* going backwards: their range */
    NodeVisitor *visit;
    void *context;
} NeighbourWalk;

G_ALWAYS_INLINE static inline void visit_successor(void *context, Arc arc) {
    const NeighbourWalk *walk = context;
    const Stage next = pattern_space_next(walk->space, walk->stage, arc.other);
    if (next != NO_STAGE) walk->visit(walk->context, (PatternNode){next, arc.other}, arc.kind);
}

G_ALWAYS_INLINE static inline void visit_predecessors(void *context, Arc arc) {
    const NeighbourWalk *walk = context;
    const PatternSpace *space = walk->space;
    const uint32_t letter = step_graph_letter(space->graph, arc.other);
    for (uint32_t at = walk->sources[0]; at < walk->sources[1]; at++)
        if (pattern_space_has(space, space->sources[at], letter))
            walk->visit(walk->context, (PatternNode){space->sources[at], arc.other}, arc.kind);
}

/* No step leaves a node that is done. Inlined, so that the visitor is too. */
G_ALWAYS_INLINE static inline void pattern_space_each_neighbour(const PatternSpace *space, PatternNode node,
                                                                Way way, NodeVisitor *visit, void *context) {
    NeighbourWalk walk = {space, node.stage, NULL, visit, context};
    if (way == FORWARDS) {
        if (node.stage != STAGE_DONE)
            step_graph_each_arc(space->graph, node.vertex, FORWARDS, visit_successor, &walk);
        return;
    }
    walk.sources =
        space->first + node.stage * space->letter_count + step_graph_letter(space->graph, node.vertex);
    step_graph_each_arc(space->graph, node.vertex, BACKWARDS, visit_predecessors, &walk);
}

/* The vertices of the nodes that are done. The caller frees them. */
GArray *pattern_space_ends(const PatternSpace *space);
/* For each stage, an array of zeros by vertex. It takes memory only where it is used, but is quicker if the
 * caller `will_fill` it. */
void **pattern_space_tables(Arena *arena, const PatternSpace *space, size_t item_size, bool will_fill);
