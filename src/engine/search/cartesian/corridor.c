#include "engine/search/cartesian/corridor.h"

/* What a corridor has of one node. */
typedef struct Passage {
    bool is_wanted; /* it finishes, or has an edge to a node that is open */
    bool is_open;
    uint32_t sets[MOST_BOX_TRACES];
} Passage;

struct Corridor {
    BoxGraph *graph;
    Time last;
    Passage *passages;  /* by node */
    VECTOR(BoxId) open; /* in the order of the pass that made it */
    Interner sets;
};

/* The work on one node. */
typedef struct Pass {
    BoxGraph *graph;
    const Corridor *ahead; /* only what leads into this is kept */
    const BoxNode *node;
    bool has_part;
    size_t size; /* of the parts */
    BitSet *kept, *image;
} Pass;

static Corridor *empty_corridor(Arena *arena, BoxGraph *graph, Time last) {
    Corridor *corridor = ARENA_NEW(arena, Corridor, 1);
    *corridor =
        (Corridor){.graph = graph, .last = last, .passages = ARENA_NEW(arena, Passage, graph->nodes.count)};
    interner_init_in(arena, &corridor->sets, 0);
    arena_adopt(arena, &corridor->open, vector_clear);
    work_spend(&graph->solver->work, graph->nodes.count * sizeof(Passage) / sizeof(BitWord));
    return corridor;
}

static Pass pass_into(Arena *arena, const Corridor *ahead) {
    const Solver *solver = ahead->graph->solver;
    return (Pass){.graph = ahead->graph,
                  .ahead = ahead,
                  .kept = box_room_new(arena, solver),
                  .image = box_room_new(arena, solver)};
}

static FrameSet frames_of(const BoxGraph *graph, BoxId id) {
    return residual_frames(graph->solver->store, graph->nodes.items[id].residual);
}

static Box box_in(const Corridor *corridor, BoxId id) {
    Box box = {.frames = frames_of(corridor->graph, id)};
    FOR_EACH_FRAME(frame, box.frames) {
        box.sets[frame] = bits_interned(&corridor->sets, corridor->passages[id].sets[frame]);
    }
    return box;
}

static bool find_open(const Corridor *corridor, Time time, Residual residual, uint32_t partition, BoxId *id) {
    return box_graph_find(corridor->graph, time, residual, partition, id) && corridor->passages[*id].is_open;
}

/* Gives the node those sets unless one is empty, and empties them. */
static void open_node(Corridor *corridor, BoxId id, BitSet *sets) {
    Passage *passage = &corridor->passages[id];
    passage->is_open = true;
    FOR_EACH_FRAME(frame, frames_of(corridor->graph, id)) {
        passage->is_open &= !bitset_is_empty(&sets[frame]);
        passage->sets[frame] = bitset_intern(&sets[frame], &corridor->sets);
        box_spend(corridor->graph->solver, sets[frame].end - sets[frame].first);
        bitset_remove_all(&sets[frame]);
    }
    if (passage->is_open) *VECTOR_PUSH(&corridor->open) = id;
}

static bool leads_ahead(void *context, Residual rest, Box *part) {
    const Pass *pass = context;
    if (rest == RESIDUAL_DONE) return true;
    BoxId id;
    if (!find_open(pass->ahead, pass->node->time + 1, rest, part->partition, &id)) return false;
    const Box next = box_in(pass->ahead, id);
    FOR_EACH_FRAME(frame, next.frames) {
        BitSet *sources = &pass->image[frame];
        image_add_sources(pass->graph->images[frame], next.sets[frame], sources);
        box_graph_count_image(pass->graph, frame, next.sets[frame]);
        const bool is_possible = box_narrow(pass->graph->solver, part, frame, bitset_bits(sources), true);
        bitset_remove_all(sources);
        if (!is_possible) return false;
    }
    return true;
}

static void keep_part(void *context, G_GNUC_UNUSED Residual rest, const Box *part) {
    Pass *pass = context;
    pass->has_part = true;
    FOR_EACH_FRAME(frame, part->frames) bitset_unite(&pass->kept[frame], part->sets[frame]);
}

static void want(Corridor *corridor, RadixHeap *latest_first, BoxId id) {
    if (corridor->passages[id].is_wanted) return;
    corridor->passages[id].is_wanted = true;
    radix_heap_add(latest_first, (HeapItem){corridor->last - corridor->graph->nodes.items[id].time, id});
}

/* What leads to the end, of the boxes that are `reached`; or, if that is NULL, of the graph's. */
static Corridor *pass_backwards(Arena *arena, BoxGraph *graph, const Corridor *reached, Time last) {
    Corridor *corridor = empty_corridor(arena, graph, last);
    Pass pass = pass_into(arena, corridor);
    g_auto(RadixHeap) latest_first = {0};
    for (BoxId id = 0; id < graph->nodes.count; id++)
        if (graph->nodes.items[id].finishes && graph->nodes.items[id].time <= last)
            want(corridor, &latest_first, id);
    for (HeapItem item; !solver_stopped(graph->solver) && radix_heap_take(&latest_first, &item);) {
        const BoxId id = (BoxId)item.value;
        if (reached && !reached->passages[id].is_open) continue;
        const Box box = reached ? box_in(reached, id) : box_graph_box(graph, id);
        pass.node = &graph->nodes.items[id];
        pass.has_part = false;
        box_each_part(graph->stepper, pass.node->residual, &box,
                      &(PartVisitor){leads_ahead, keep_part, &pass});
        if (!pass.has_part) continue;
        open_node(corridor, id, pass.kept);
        for (uint32_t at = pass.node->last_edge; at; at = graph->edges.items[at].previous)
            want(corridor, &latest_first, graph->edges.items[at].from);
    }
    return corridor;
}

Corridor *corridor_new(Arena *arena, BoxGraph *graph, Time last) {
    return pass_backwards(arena, graph, NULL, last);
}

static bool leads_to_node(void *context, Residual rest, Box *part) {
    const Pass *pass = context;
    BoxId id;
    return rest != RESIDUAL_DONE &&
           box_graph_find(pass->graph, pass->node->time, rest, part->partition, &id) &&
           pass->node == &pass->graph->nodes.items[id];
}

/* Opens the node with what its predecessors lead to, inside the corridor ahead. */
static void reach_node(Corridor *reached, Pass *pass, BoxId id) {
    BoxGraph *graph = pass->graph;
    pass->node = &graph->nodes.items[id];
    pass->has_part = id == 0;
    for (uint32_t at = pass->node->last_edge; at; at = graph->edges.items[at].previous) {
        const BoxId from = graph->edges.items[at].from;
        if (!reached->passages[from].is_open) continue;
        const Box box = box_in(reached, from);
        box_each_part(graph->stepper, graph->nodes.items[from].residual, &box,
                      &(PartVisitor){leads_to_node, keep_part, pass});
    }
    const Box limits = box_in(pass->ahead, id);
    FOR_EACH_FRAME(frame, limits.frames) {
        const Bits sources = bitset_bits(&pass->kept[frame]);
        image_add(graph->images[frame], sources, &pass->image[frame]);
        box_graph_count_image(graph, frame, sources);
        (id ? bitset_intersect : bitset_unite)(&pass->image[frame], limits.sets[frame]);
    }
    for (Frame frame = 0; frame < graph->solver->trace_count; frame++) bitset_remove_all(&pass->kept[frame]);
    if (pass->has_part) open_node(reached, id, pass->image);
}

static void measure_part(void *context, G_GNUC_UNUSED Residual rest, const Box *part) {
    Pass *pass = context;
    FOR_EACH_FRAME(frame, part->frames) pass->size += bits_count(part->sets[frame]);
}

/* How many states lead ahead from the nodes that were opened from `first` on, if the trace is in that one. */
static size_t room_left_by(const Corridor *reached, Pass *pass, size_t first, Frame frame, State state) {
    BitWord word;
    pass->size = 0;
    for (const BoxId *id = reached->open.items + first; id < reached->open.items + reached->open.count;
         id++) {
        Box box = box_in(reached, *id);
        if (!bits_has(box.sets[frame], state)) continue;
        box.sets[frame] = bits_of_one(state, &word);
        pass->node = &pass->graph->nodes.items[*id];
        box_each_part(pass->graph->stepper, pass->node->residual, &box,
                      &(PartVisitor){leads_ahead, measure_part, pass});
    }
    return pass->size;
}

/* Leaves the trace one state in those nodes, which are all that a step has. */
static void label_step(Corridor *reached, Pass *pass, size_t first, Frame frame) {
    enum { MOST_CANDIDATES = 32 };
    BitSet *candidates = &pass->kept[frame];
    for (size_t i = first; i < reached->open.count; i++)
        bitset_unite(candidates, box_in(reached, reached->open.items[i]).sets[frame]);
    const Bits all = bitset_bits(candidates);
    State best = bits_next(all, 0);
    const bool has_choice = best != bits_last(all);
    size_t most_room = 0, tried = 0;
    for (State state = best; has_choice && state != NO_BIT && tried++ < MOST_CANDIDATES;
         state = bits_next(all, state + 1)) {
        const size_t room = room_left_by(reached, pass, first, frame, state);
        if (room > most_room) best = state;
        most_room = MAX(most_room, room);
    }
    bitset_remove_all(candidates);
    if (!has_choice) return;
    bitset_add(candidates, best);
    const uint32_t only_best = bitset_intern(candidates, &reached->sets);
    bitset_remove_all(candidates);
    for (const BoxId *id = reached->open.items + first; id < reached->open.items + reached->open.count;
         id++) {
        const Box box = box_in(reached, *id);
        if (box.frames & frame_set_of(frame))
            reached->passages[*id].is_open = bits_has(box.sets[frame], best);
        reached->passages[*id].sets[frame] = only_best;
    }
}

/* `labelled` may be NULL. */
static Corridor *pass_both_ways(Arena *arena, const Corridor *corridor, const Frame *labelled) {
    BoxGraph *graph = corridor->graph;
    g_autoptr(Arena) scratch = arena_new();
    Corridor *reached = empty_corridor(scratch, graph, corridor->last);
    Pass pass = pass_into(scratch, corridor);
    for (size_t left = corridor->open.count; left && !solver_stopped(graph->solver);) {
        const Time time = graph->nodes.items[corridor->open.items[left - 1]].time;
        const size_t first = reached->open.count;
        while (left && graph->nodes.items[corridor->open.items[left - 1]].time == time)
            reach_node(reached, &pass, corridor->open.items[--left]);
        if (labelled) label_step(reached, &pass, first, *labelled);
    }
    return pass_backwards(arena, graph, reached, corridor->last);
}

Corridor *corridor_tighten(Arena *arena, const Corridor *corridor) {
    return pass_both_ways(arena, corridor, NULL);
}

Corridor *corridor_label(Arena *arena, const Corridor *corridor, Frame frame) {
    return pass_both_ways(arena, corridor, &frame);
}

bool corridor_is_empty(const Corridor *corridor) { return !corridor->passages[0].is_open; }

size_t corridor_freedom(const Corridor *corridor, Frame frame) {
    size_t count = 0;
    VECTOR_EACH(const BoxId, id, &corridor->open) count += bits_count(box_in(corridor, *id).sets[frame]);
    return count;
}

/* The search drops a trace that its own body no longer reads. */
static bool has_all(const JointMove *move, FrameSet frames) {
    FOR_EACH_FRAME(frame, frames) {
        if (move->tried.steps[frame].to == NO_STATE) return false;
    }
    return true;
}

BoxId corridor_after_move(const Corridor *corridor, JointMove *move, const BoxId *before) {
    if (before && *before == PAST_CORRIDOR) return PAST_CORRIDOR;
    const Residuals *store = move->solver->store;
    const BoxNode *node = &corridor->graph->nodes.items[before ? *before : 0];
    if (!has_all(move, residual_frames(store, node->residual))) return PAST_CORRIDOR;
    const Residual rest = before ? joint_move_progress(move, node->residual) : node->residual;
    if (rest == RESIDUAL_DONE) return PAST_CORRIDOR;
    BoxId id;
    const uint32_t partition =
        before ? box_partition_of(corridor->graph->stepper, node->residual, move->tried.steps) : 0;
    if (!find_open(corridor, before ? node->time + 1 : 0, rest, partition, &id)) return OFF_CORRIDOR;
    const Step *positions = joint_move_positions(move);
    FOR_EACH_FRAME(frame, frames_of(corridor->graph, id)) {
        if (!bits_has(bits_interned(&corridor->sets, corridor->passages[id].sets[frame]),
                      positions[frame].to))
            return OFF_CORRIDOR;
    }
    return id;
}
