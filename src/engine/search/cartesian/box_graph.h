/* The Cartesian abstraction of some traces' runs: a node for each step and residual, with one box that has
 * all the joint states that are reached there. So it costs the sum of the traces' maps, and not their
 * product. Nodes are expanded in the order of the step at which they can be done. */
#pragma once

#include "base/radix_heap.h"
#include "engine/search/cartesian/box_step.h"
#include "engine/search/cartesian/rounding.h"
#include "model/image.h"

typedef uint32_t BoxId; /* the root is 0 */

typedef struct BoxNode {
    Residual residual;
    Time time;
    uint32_t sets[MOST_BOX_TRACES]; /* interned, by frame */
    BitSet *sources;                /* while it waits to be expanded: where the steps to it begin */
    uint32_t last_edge;             /* 0 for none */
    BoxId sibling; /* under rounding: the node before it with the same step and shape, or 0 */
    bool finishes; /* the body can be done at its step */
} BoxNode;

typedef struct BoxEdge {
    BoxId from;
    uint32_t previous; /* to the same node */
} BoxEdge;

typedef struct BoxGraph {
    Arena *arena;
    Solver *solver;
    BoxStepper *stepper;
    Rounding *rounding; /* or NULL */
    ImageOperator *images[MOST_BOX_TRACES];
    VECTOR(BoxNode) nodes;
    VECTOR(BoxEdge) edges;
    Interner ids;    /* a step, a residual, and the partition of the step before */
    Interner shapes; /* a step and a shape -> the latest BoxId */
    Interner sets;   /* of states */
    size_t bytes;    /* that those take, with the sources */
    RadixHeap open;
    GPtrArray *spare_rooms;
    BitSet *reached; /* scratch */
    BoxId current;
    Time first_finish; /* or FOREVER */
} BoxGraph;

/* The body is not settled, and reads no `knows`. It lives as long as the arena. */
BoxGraph *box_graph_new(Arena *arena, Solver *solver, Residual body, Rounding *rounding);

/* No node that is yet to be expanded leads to the body being done before this step. FOREVER if none is left.
 */
Time box_graph_frontier(BoxGraph *graph);
/* The next node. */
void box_graph_expand(BoxGraph *graph);

Box box_graph_box(const BoxGraph *graph, BoxId id);
/* The node of a residual that is about to read that step. False if it has none. */
bool box_graph_find(const BoxGraph *graph, Time time, Residual residual, uint32_t partition, BoxId *id);
/* The work of one step from a set of a trace's states, or to it. */
void box_graph_count_image(const BoxGraph *graph, Frame frame, Bits states);
