#include "engine/search/two_way/mission_graph.h"

#include "model/joint_step.h"

enum { NODE_NANOSECONDS = 96, EDGE_NANOSECONDS = 16, STATES_PER_NANOSECOND = 4 };
/* Each takes about 64 MB. */
enum { MOST_SLOTS = 1 << 24, MOST_EDGES = 1 << 23 };

static MissionNodeId node_for(MissionGraph *graph, State state, uint32_t stage) {
    MissionNodeId *node = *(MissionNodeId **)interner_value(&graph->stages, stage) + state;
    if (*node) return *node;
    *VECTOR_PUSH(&graph->nodes) = (MissionNode){state, stage, .to_end = FOREVER, .by_waypoint = FOREVER};
    return *node = (MissionNodeId)graph->nodes.count - 1;
}

static uint32_t stage_for(MissionGraph *graph, Residual residual) {
    const size_t state_count = graph->mission.machine->state_count;
    const uint32_t stage = interner_add(&graph->stages, &residual, 1);
    MissionNodeId **nodes = interner_value(&graph->stages, stage);
    if (*nodes) return stage;
    *nodes = arena_adopt(graph->arena, g_new0(MissionNodeId, state_count), g_free);
    work_spend(graph->work, state_count / STATES_PER_NANOSECOND);
    return stage;
}

MissionGraph *mission_graph_new(Arena *arena, const Mission *mission, Work *work) {
    const Machine *machine = mission->machine;
    MissionGraph *graph = ARENA_NEW(arena, MissionGraph, 1);
    *graph = (MissionGraph){.mission = *mission,
                            .work = work,
                            .arena = arena,
                            .next = 1,
                            .machines = ARENA_NEW(arena, const Machine *, mission->frame + 1),
                            .steps = ARENA_NEW(arena, Step, mission->frame + 1),
                            .moves = ARENA_NEW(arena, Step, machine->most_moves)};
    graph->machines[mission->frame] = machine;
    arena_adopt(arena, &graph->nodes, vector_clear);
    arena_adopt(arena, &graph->edges, vector_clear);
    interner_init_in(arena, &graph->stages, sizeof(MissionNodeId *));
    *VECTOR_PUSH(&graph->nodes) = (MissionNode){0};
    for (size_t i = 0; i < machine->initial_count; i++)
        node_for(graph, machine->initial[i], stage_for(graph, mission->body));
    graph->start_count = graph->nodes.count - 1;
    return graph;
}

static Residual residual_at(const MissionGraph *graph, MissionNodeId node) {
    return graph->stages.sequences[graph->nodes.items[node].stage]->words[0];
}

static Residual after_step(MissionGraph *graph, Residual residual, Step step) {
    graph->steps[graph->mission.frame] = step;
    return residual_step_on_values(graph->mission.store, residual, joint_step_read,
                                   &(JointStep){.machines = graph->machines, .steps = graph->steps});
}

static bool reads_action(const Residuals *store, Residual residual) {
    for (uint32_t id = 0; id < residuals_atom_count(store); id++) {
        const Atom *atom = residuals_atom(store, id);
        if (atom->acting && !atom->reads_knowledge && residual_may_read(store, residual, atom)) return true;
    }
    return false;
}

static void expand(MissionGraph *graph, MissionNodeId id, bool by_action) {
    const size_t count = machine_moves(graph->mission.machine, graph->nodes.items[id].state, graph->moves);
    graph->nodes.items[id].first_edge = (uint32_t)graph->edges.count;
    Residual left = RESIDUAL_FAILED;
    uint32_t stage = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || by_action) {
            left = after_step(graph, residual_at(graph, id), graph->moves[i]);
            stage = left == residual_at(graph, id) ? graph->nodes.items[id].stage : stage_for(graph, left);
            work_spend(graph->work, NODE_NANOSECONDS);
        }
        if (left == RESIDUAL_FAILED) continue;
        if (left == RESIDUAL_DONE) graph->nodes.items[id].to_end = 0;
        const MissionNodeId to = node_for(graph, graph->moves[i].to, stage);
        *VECTOR_PUSH(&graph->edges) = to;
    }
    work_spend(graph->work, count * EDGE_NANOSECONDS);
}

/* The edges turned round: the sources of node n lie from `first[n]` to `first[n + 1]`. */
typedef struct Sources {
    uint32_t *first;
    MissionNodeId *nodes;
} Sources;

static Sources sources_of(Arena *arena, const MissionGraph *graph) {
    const Sources sources = {ARENA_NEW(arena, uint32_t, graph->nodes.count),
                             ARENA_NEW(arena, MissionNodeId, graph->edges.count)};
    VECTOR_EACH(const MissionNodeId, to, &graph->edges) sources.first[*to]++;
    for (size_t node = 1; node < graph->nodes.count; node++) sources.first[node] += sources.first[node - 1];
    for (MissionNodeId from = 1; from < graph->next; from++)
        FOR_EACH_MISSION_EDGE(to, graph, from) sources.nodes[--sources.first[*to]] = from;
    return sources;
}

/* Breadth first from the ends, on two copies of the graph. A waypoint leads from the first to the second. */
static void measure(MissionGraph *graph) {
    g_autoptr(Arena) arena = arena_new();
    const Sources sources = sources_of(arena, graph);
    MissionNode *nodes = graph->nodes.items;
    uint32_t *queue = ARENA_NEW(arena, uint32_t, 2 * graph->nodes.count), *end = queue;
    for (MissionNodeId id = 1; id < graph->next; id++)
        if (nodes[id].to_end == 0) *end++ = 2 * id;
    for (; queue < end; queue++) {
        const MissionNodeId id = *queue / 2;
        const bool is_second = *queue % 2;
        const bool passes = is_second || bits_has(graph->mission.waypoints, nodes[id].state);
        const Time steps = 1 + (is_second ? nodes[id].by_waypoint : nodes[id].to_end);
        for (uint32_t i = sources.first[id]; i < sources.first[id + 1]; i++) {
            MissionNode *source = &nodes[sources.nodes[i]];
            if (!is_second && source->to_end == FOREVER) {
                source->to_end = steps;
                *end++ = 2 * sources.nodes[i];
            }
            if (passes && source->by_waypoint == FOREVER) {
                source->by_waypoint = steps;
                *end++ = 2 * sources.nodes[i] + 1;
            }
        }
    }
    work_spend(graph->work, graph->edges.count * EDGE_NANOSECONDS);
}

static bool is_too_large(const MissionGraph *graph) {
    return graph->stages.count * graph->mission.machine->state_count > MOST_SLOTS ||
           graph->edges.count > MOST_EDGES;
}

bool mission_graph_complete(MissionGraph *graph) {
    if (graph->is_complete) return true;
    const bool by_action = reads_action(graph->mission.store, graph->mission.body);
    for (; graph->next < graph->nodes.count; expand(graph, graph->next++, by_action))
        if (work_exhausted(graph->work) || is_too_large(graph)) return false;
    *VECTOR_PUSH(&graph->nodes) = (MissionNode){.first_edge = (uint32_t)graph->edges.count};
    measure(graph);
    return graph->is_complete = true;
}

Step mission_graph_step(MissionGraph *graph, MissionNodeId from, MissionNodeId to) {
    const size_t count = machine_moves(graph->mission.machine, graph->nodes.items[from].state, graph->moves);
    for (const Step *step = graph->moves + count; step-- > graph->moves;)
        if ((!to || step->to == graph->nodes.items[to].state) &&
            after_step(graph, residual_at(graph, from), *step) ==
                (to ? residual_at(graph, to) : RESIDUAL_DONE))
            return *step;
    g_assert_not_reached();
}
