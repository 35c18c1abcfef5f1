/* One layer of one trace's MDD: where it can be before a step, on the current schedule. It may have nodes
 * that lead nowhere, as far as the heuristic cannot tell. The trace lies on a grid. */
#pragma once

#include "engine/mapf/agents.h"
#include "engine/mapf/group/tuple_set.h"
#include "engine/mapf/heuristic/time_windows.h"

typedef struct LayerNode {
    StageId stage;
    State state;
    int32_t x, y;
    Time travel;        /* about how far it has to go */
    uint32_t first_arc; /* of those into it */
} LayerNode;

typedef struct Layer {
    VECTOR(LayerNode) nodes;
    /* From the layer before, by target. A target's first arc is a wait, if it has one. */
    VECTOR(AxisArc) arcs;
    Symbol *actions; /* by arc */
    BitSet chosen;
    Bits kept; /* a view of those: the nodes that are to be expanded, once layer_keep has chosen them */
} Layer;

void layer_clear(Layer *layer);

Layer layer_first(Team *team, AgentMember *member);
Layer layer_after(Team *team, AgentMember *member, const Layer *before, Time time,
                  const TimeWindow *schedule);
/* Has every node that is on a path at that time, and no arcs. False, with nothing to clear, if it would have
 * more than `most`. */
bool layer_from_windows(Team *team, AgentMember *member, const TimeWindows *windows, Time time, size_t most,
                        Layer *layer);

/* Keeps the nodes that begin a tuple, or only the `most` with least travel. False if it left any out. */
bool layer_keep(Layer *layer, const TupleSet *tuples, size_t most);

static inline uint32_t layer_end_arc(const Layer *layer, uint32_t node) {
    return node + 1 < layer->nodes.count ? layer->nodes.items[node + 1].first_arc : layer->arcs.count;
}
static inline Step layer_step(const Layer *before, const Layer *layer, uint32_t arc) {
    const AxisArc ends = layer->arcs.items[arc];
    return (Step){before->nodes.items[ends.from].state, layer->actions[arc],
                  layer->nodes.items[ends.to].state};
}
