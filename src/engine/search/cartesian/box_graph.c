#include "engine/search/cartesian/box_graph.h"

enum { NODE_NANOSECONDS = 512, IMAGE_WORD_NANOSECONDS = 8, STATE_NANOSECONDS = 32, TIME_BITS = 30 };

static size_t room_bytes(const Solver *solver) {
    size_t bytes = 0;
    for (Frame frame = 0; frame < solver->trace_count; frame++)
        bytes += box_machine(solver, frame)->state_count / 8;
    return bytes;
}

static Residual rounded(const BoxGraph *graph, Time time, Residual residual) {
    return graph->rounding ? rounding_apply(graph->rounding, residual, time) : residual;
}

static BoxId *latest_sibling(BoxGraph *graph, const BoxNode *node) {
    BoxId *latest;
    interner_recall(&graph->shapes, WORDS(node->time, residual_shape(graph->solver->store, node->residual)),
                    &latest);
    return latest;
}

static BoxId node_at(BoxGraph *graph, Time time, Residual residual, uint32_t partition) {
    const BoxId id = interner_add(&graph->ids, WORDS(time, residual, partition));
    const bool is_new = id == graph->nodes.count;
    if (is_new) *VECTOR_PUSH(&graph->nodes) = (BoxNode){.residual = residual, .time = time};
    BoxNode *node = &graph->nodes.items[id];
    if (is_new && graph->rounding) {
        BoxId *latest = latest_sibling(graph, node);
        node->sibling = *latest;
        *latest = id;
    }
    if (node->sources) return id;
    if (!graph->spare_rooms->len) {
        g_ptr_array_add(graph->spare_rooms, box_room_new(graph->arena, graph->solver));
        graph->bytes += room_bytes(graph->solver);
    }
    node->sources = g_ptr_array_steal_index_fast(graph->spare_rooms, graph->spare_rooms->len - 1);
    const uint64_t rank = time + residual_earliest(graph->solver->store, residual);
    radix_heap_add(&graph->open, (HeapItem){MAX(rank << TIME_BITS | time, graph->open.least), id});
    return id;
}

BoxGraph *box_graph_new(Arena *arena, Solver *solver, Residual body, Rounding *rounding) {
    BoxGraph *graph = ARENA_NEW(arena, BoxGraph, 1);
    *graph = (BoxGraph){.arena = arena,
                        .solver = solver,
                        .stepper = box_stepper_new(arena, solver),
                        .rounding = rounding,
                        .spare_rooms = arena_pointers(arena),
                        .reached = box_room_new(arena, solver),
                        .first_finish = FOREVER};
    arena_adopt(arena, &graph->nodes, vector_clear);
    arena_adopt(arena, &graph->edges, vector_clear);
    arena_adopt(arena, &graph->open, (GDestroyNotify)radix_heap_clear);
    interner_init_in(arena, &graph->ids, 0);
    interner_init_in(arena, &graph->shapes, sizeof(BoxId));
    interner_init_in(arena, &graph->sets, 0);
    bitset_intern(&graph->reached[0], &graph->sets); /* a new node has the empty set */
    *VECTOR_PUSH(&graph->edges) = (BoxEdge){0};
    FOR_EACH_FRAME(frame, residual_frames(solver->store, body)) {
        graph->images[frame] = image_new(arena, box_machine(solver, frame));
    }
    node_at(graph, 0, body, 0);
    return graph;
}

Time box_graph_frontier(BoxGraph *graph) {
    return radix_heap_settle(&graph->open) ? (Time)MIN(graph->open.least >> TIME_BITS, FOREVER) : FOREVER;
}

Box box_graph_box(const BoxGraph *graph, BoxId id) {
    const BoxNode *node = &graph->nodes.items[id];
    Box box = {.frames = residual_frames(graph->solver->store, node->residual)};
    FOR_EACH_FRAME(frame, box.frames) box.sets[frame] = bits_interned(&graph->sets, node->sets[frame]);
    return box;
}

bool box_graph_find(const BoxGraph *graph, Time time, Residual residual, uint32_t partition, BoxId *id) {
    return interner_find(&graph->ids, WORDS(time, rounded(graph, time, residual), partition), id);
}

void box_graph_count_image(const BoxGraph *graph, Frame frame, Bits states) {
    box_spend(graph->solver, box_machine(graph->solver, frame)->terrain
                                 ? (size_t)(states.end - states.first) * IMAGE_WORD_NANOSECONDS
                                 : bits_count(states) * STATE_NANOSECONDS);
}

static void add_successor(void *context, Residual rest, const Box *part) {
    BoxGraph *graph = context;
    const Time time = graph->nodes.items[graph->current].time;
    if (rest == RESIDUAL_DONE) {
        graph->nodes.items[graph->current].finishes = true;
        graph->first_finish = MIN(graph->first_finish, time);
        return;
    }
    rest = rounded(graph, time + 1, rest);
    if (rest == RESIDUAL_FAILED) return;
    const BoxId id = node_at(graph, time + 1, rest, part->partition);
    BoxNode *node = &graph->nodes.items[id];
    FOR_EACH_FRAME(frame, residual_frames(graph->solver->store, rest)) {
        bitset_unite(&node->sources[frame], part->sets[frame]);
        box_spend(graph->solver, part->sets[frame].end - part->sets[frame].first);
    }
    if (node->last_edge && graph->edges.items[node->last_edge].from == graph->current) return;
    *VECTOR_PUSH(&graph->edges) = (BoxEdge){graph->current, node->last_edge};
    node->last_edge = graph->edges.count - 1;
}

/* A graph with rounding need not have all runs, only some that are as good. So a lone trace loses the states
 * that it has with more time left too: from its box, or from its `sources` while the better node has not been
 * expanded. */
static void drop_dominated(BoxGraph *graph, const BoxNode *node, Frame frame, BitSet *states,
                           bool are_sources) {
    Solver *solver = graph->solver;
    if (!graph->rounding || !frame_set_is_only(residual_frames(solver->store, node->residual), frame)) return;
    for (BoxId id = *latest_sibling(graph, node); id && !bitset_is_empty(states);
         id = graph->nodes.items[id].sibling) {
        const BoxNode *other = &graph->nodes.items[id];
        if (other == node || (other->sources != NULL) != are_sources) continue;
        box_spend(solver, 0);
        if (!residual_dominates(solver->store, other->residual, node->residual)) continue;
        box_spend(solver, states->end - states->first);
        bitset_subtract(states, are_sources ? bitset_bits(&other->sources[frame])
                                            : bits_interned(&graph->sets, other->sets[frame]));
    }
}

/* Adds where the node's sources lead. It has states already only if it is expanded a second time. */
static void fill_box(BoxGraph *graph, BoxNode *node, Frame frame) {
    const Machine *machine = solver_machine(graph->solver, frame);
    BitSet *reached = &graph->reached[frame];
    for (size_t i = 0; node->time == 0 && i < machine->initial_count; i++)
        bitset_add(reached, machine_abstract_state(machine, machine->initial[i]));
    drop_dominated(graph, node, frame, &node->sources[frame], true);
    const Bits sources = bitset_bits(&node->sources[frame]);
    image_add(graph->images[frame], sources, reached);
    box_graph_count_image(graph, frame, sources);
    drop_dominated(graph, node, frame, reached, false);
    bitset_unite(reached, bits_interned(&graph->sets, node->sets[frame]));
    const uint32_t known = graph->sets.count;
    node->sets[frame] = bitset_intern(reached, &graph->sets);
    if (node->sets[frame] == known) graph->bytes += (reached->end - reached->first) * sizeof(BitWord);
    bitset_remove_all(reached);
    bitset_remove_all(&node->sources[frame]);
}

void box_graph_expand(BoxGraph *graph) {
    HeapItem item;
    if (!radix_heap_take(&graph->open, &item)) return;
    graph->current = (BoxId)item.value;
    BoxNode *node = &graph->nodes.items[graph->current];
    FOR_EACH_FRAME(frame, residual_frames(graph->solver->store, node->residual)) fill_box(graph, node, frame);
    g_ptr_array_add(graph->spare_rooms, g_steal_pointer(&node->sources));
    graph->bytes += sizeof *node;
    work_spend(&graph->solver->work, NODE_NANOSECONDS);
    const Box box = box_graph_box(graph, graph->current);
    FOR_EACH_FRAME(frame, box.frames) {
        if (!box.sets[frame].end) return;
    }
    box_each_part(graph->stepper, node->residual, &box,
                  &(PartVisitor){.visit = add_successor, .context = graph});
}
