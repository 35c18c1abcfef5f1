/* The product of a machine with the residuals of a mission, which is a formula about one trace with few
 * futures; and how many steps each node is from its end. A path may go on after the mission is done. */
#pragma once

#include "engine/core/work.h"
#include "engine/progression/residual.h"

typedef uint32_t MissionNodeId; /* from 1 */

typedef struct MissionNode {
    State state;
    uint32_t stage;      /* the residual before that state is read */
    uint32_t first_edge; /* they end where those of the next node begin */
    Time to_end;         /* or FOREVER; 0 if the mission is done by a step from here */
    Time by_waypoint;    /* the same, for the paths that are at a waypoint after this node */
} MissionNode;

typedef struct Mission {
    const Machine *machine;
    Frame frame;
    Residuals *store;
    Residual body; /* it reads only that frame, and no `knows` */
    Bits waypoints;
} Mission;

typedef struct MissionGraph {
    Mission mission;
    Work *work;
    VECTOR(MissionNode) nodes;   /* those of the initial states come first */
    VECTOR(MissionNodeId) edges; /* their targets */
    size_t start_count;

    Arena *arena;
    Interner stages; /* a residual -> MissionNodeId *, by state */
    MissionNodeId next;
    bool is_complete;
    const Machine **machines; /* these two are by frame */
    Step *steps, *moves;
} MissionGraph;

/* It lives as long as the arena. */
MissionGraph *mission_graph_new(Arena *arena, const Mission *mission, Work *work);
/* False if the work is exhausted, when another call goes on, or if the graph would be too large. */
bool mission_graph_complete(MissionGraph *graph);
/* A step along an edge; or, with 0 for `to`, one by which the mission is done. */
Step mission_graph_step(MissionGraph *graph, MissionNodeId from, MissionNodeId to);

#define FOR_EACH_MISSION_EDGE(to, graph, from)                                                               \
    for (const MissionNodeId *to = (graph)->edges.items + (graph)->nodes.items[from].first_edge;             \
         to < (graph)->edges.items + (graph)->nodes.items[(from) + 1].first_edge; to++)
