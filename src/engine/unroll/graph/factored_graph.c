#include "engine/unroll/graph/factored_graph.h"

#include "model/robot_machine.h"

enum { EDGE_NANOSECONDS = 60 };

typedef struct GraphBuilder {
    const Machine *machine;
    uint32_t *node_numbers; /* by state: one more than its node, or 0. NULL if there are too many states */
    Interner *met,
        *valuations;      /* then the same by those that are met; the modes of a robot without a terrain */
    GridMode *modes_used; /* by cell */
    Interner *kind_numbers;
    VECTOR(FactoredState) nodes;
    VECTOR(EdgeKind) kinds;
    VECTOR(uint32_t) first, source, target, kind_of;
} GraphBuilder;

static uint32_t *number_of(GraphBuilder *builder, State state) {
    if (builder->node_numbers) return &builder->node_numbers[state];
    return interner_value(builder->met, interner_add(builder->met, WORDS(state)));
}

static GridMode mode_of(GraphBuilder *builder, State state, Cell cell) {
    const Machine *machine = builder->machine;
    if (machine->terrain) return terrain_mode(machine->terrain, state);
    const RobotMachine *robot = robot_machine_of(machine);
    if (!robot) return builder->modes_used[cell]++;
    const RobotState now = robot_state_of(robot, state);
    return interner_add(builder->valuations,
                        WORDS((uint32_t)now.values, (uint32_t)(now.values >> 32), now.has_crashed));
}

static NodeId node_of(GraphBuilder *builder, State state, Time depth) {
    const Machine *machine = builder->machine;
    uint32_t *number = number_of(builder, state);
    if (!*number) {
        const Cell cell = machine->grid ? (Cell)machine_pos(machine, state) : 0;
        FactoredState node = {.state = state, .mode = mode_of(builder, state, cell), .depth = depth};
        node.at[AXIS_X] = machine->grid ? grid_x(machine->grid, cell) : 0;
        node.at[AXIS_Y] = machine->grid ? grid_y(machine->grid, cell) : 0;
        *VECTOR_PUSH(&builder->nodes) = node;
        *number = builder->nodes.count;
    }
    return *number - 1;
}

static void add_edge(GraphBuilder *builder, NodeId source, Step step) {
    const NodeId target = node_of(builder, step.to, builder->nodes.items[source].depth + 1);
    const FactoredState *from = &builder->nodes.items[source], *to = &builder->nodes.items[target];
    const int32_t dx = to->at[AXIS_X] - from->at[AXIS_X], dy = to->at[AXIS_Y] - from->at[AXIS_Y];
    const uint32_t kind =
        interner_add(builder->kind_numbers, WORDS(step.action, dx, dy, from->mode, to->mode));
    if (kind == builder->kinds.count)
        *VECTOR_PUSH(&builder->kinds) = (EdgeKind){step.action, {dx, dy}, from->mode, to->mode};
    *VECTOR_PUSH(&builder->source) = source;
    *VECTOR_PUSH(&builder->target) = target;
    *VECTOR_PUSH(&builder->kind_of) = kind;
}

static void explore(GraphBuilder *builder, Work *work, Time last) {
    g_autofree Step *moves = g_new(Step, builder->machine->most_moves);
    for (NodeId source = 0; source < builder->nodes.count; source++) {
        *VECTOR_PUSH(&builder->first) = builder->target.count;
        if (builder->nodes.items[source].depth > last || work_exhausted(work)) continue;
        const size_t count = machine_moves(builder->machine, builder->nodes.items[source].state, moves);
        for (size_t i = 0; i < count; i++) add_edge(builder, source, moves[i]);
        work_spend(work, count * EDGE_NANOSECONDS);
    }
    *VECTOR_PUSH(&builder->first) = builder->target.count;
}

static Value value_by_node(const Machine *by_node, VariableId variable, Step step) {
    return node_value((const FactoredGraph *)by_node, step.state, variable);
}

const FactoredGraph *factored_graph_new(Arena *arena, Work *work, const Machine *machine, Time last) {
    static const MachineOps ops = {.value = value_by_node};
    g_autofree uint32_t *node_numbers =
        machine_can_list_states(machine) ? g_new0(uint32_t, machine->state_count) : NULL;
    g_autofree GridMode *modes_used = g_new0(GridMode, machine->grid ? machine->grid->cell_count : 1);
    g_auto(Interner) kind_numbers = interner_new(0), met = interner_new(sizeof(uint32_t)),
                     valuations = interner_new(0);
    GraphBuilder builder = {machine,     node_numbers, &met,
                            &valuations, modes_used,   .kind_numbers = &kind_numbers};
    for (size_t i = 0; i < machine->initial_count; i++) node_of(&builder, machine->initial[i], 0);
    const size_t initial_count = builder.nodes.count;
    explore(&builder, work, last);
    FactoredGraph *graph = ARENA_NEW(arena, FactoredGraph, 1);
    *graph = (FactoredGraph){.by_node = {.ops = &ops, .state_count = builder.nodes.count},
                             .machine = machine,
                             .node_count = builder.nodes.count,
                             .initial_count = initial_count,
                             .edge_count = builder.target.count,
                             .kind_count = builder.kinds.count,
                             .nodes = arena_adopt(arena, builder.nodes.items, g_free),
                             .kinds = arena_adopt(arena, builder.kinds.items, g_free),
                             .forward = {builder.nodes.count, builder.first.items, builder.target.items},
                             .source = arena_adopt(arena, builder.source.items, g_free),
                             .kind_of = arena_adopt(arena, builder.kind_of.items, g_free)};
    graph->backward = edges_reversed(&graph->forward);
    arena_adopt(arena, &graph->forward, (GDestroyNotify)edges_clear);
    arena_adopt(arena, &graph->backward, (GDestroyNotify)edges_clear);
    return graph;
}
