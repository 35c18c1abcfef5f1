#include "engine/search/cartesian/corridor.h"

typedef struct Passage {
    bool is_wanted; /* it finishes, or has an edge to a node that is open */
    bool is_open;
    uint32_t sets[MOST_BOX_TRACES];
} Passage;

struct Corridor {
    BoxGraph *graph;
    Time last;
    Passage *passages; /* by node */
    Interner sets;
    /* While a node is worked out: */
    Time time;
    bool is_open;
    BitSet *kept, *sources;
};

/* NULL unless it is open. */
static const Passage *passage_at(const Corridor *corridor, Time time, Residual residual, BoxId *id) {
    return box_graph_find(corridor->graph, time, residual, id) && corridor->passages[*id].is_open
               ? &corridor->passages[*id]
               : NULL;
}

static bool leads_on(void *context, Residual rest, Box *part) {
    const Corridor *corridor = context;
    BoxGraph *graph = corridor->graph;
    if (rest == RESIDUAL_DONE) return true;
    BoxId id;
    const Passage *next = passage_at(corridor, corridor->time + 1, rest, &id);
    if (!next) return false;
    FOR_EACH_FRAME(frame, residual_frames(graph->solver->store, rest)) {
        BitSet *sources = &corridor->sources[frame];
        const Bits targets = bits_interned(&corridor->sets, next->sets[frame]);
        bitset_remove_all(sources);
        image_add_sources(graph->images[frame], targets, sources);
        box_graph_count_image(graph, frame, targets);
        if (!box_narrow(graph->solver, part, frame, bitset_bits(sources), true)) return false;
    }
    return true;
}

static void keep_part(void *context, G_GNUC_UNUSED Residual rest, const Box *part) {
    Corridor *corridor = context;
    corridor->is_open = true;
    FOR_EACH_FRAME(frame, part->frames) bitset_unite(&corridor->kept[frame], part->sets[frame]);
}

static void work_out(Corridor *corridor, BoxId id) {
    const BoxGraph *graph = corridor->graph;
    const BoxNode *node = &graph->nodes.items[id];
    const Box box = box_graph_box(graph, id);
    corridor->time = node->time;
    corridor->is_open = false;
    box_each_part(graph->stepper, node->residual, &box, &(PartVisitor){leads_on, keep_part, corridor});
    if (!corridor->is_open) return;
    corridor->passages[id].is_open = true;
    FOR_EACH_FRAME(frame, box.frames) {
        corridor->passages[id].sets[frame] = bitset_intern(&corridor->kept[frame], &corridor->sets);
        bitset_remove_all(&corridor->kept[frame]);
    }
}

static void want(Corridor *corridor, RadixHeap *latest_first, BoxId id) {
    if (corridor->passages[id].is_wanted) return;
    corridor->passages[id].is_wanted = true;
    radix_heap_add(latest_first, (HeapItem){corridor->last - corridor->graph->nodes.items[id].time, id});
}

Corridor *corridor_new(Arena *arena, BoxGraph *graph, Time last) {
    Corridor *corridor = ARENA_NEW(arena, Corridor, 1);
    *corridor = (Corridor){.graph = graph,
                           .last = last,
                           .passages = ARENA_NEW(arena, Passage, graph->nodes.count),
                           .kept = box_room_new(arena, graph->solver),
                           .sources = box_room_new(arena, graph->solver)};
    interner_init_in(arena, &corridor->sets, 0);
    g_auto(RadixHeap) latest_first = {0};
    for (BoxId id = 0; id < graph->nodes.count; id++)
        if (graph->nodes.items[id].finishes && graph->nodes.items[id].time <= last) want(corridor, &latest_first, id);
    for (HeapItem item; !solver_stopped(graph->solver) && radix_heap_take(&latest_first, &item);) {
        work_out(corridor, (BoxId)item.value);
        if (!corridor->passages[item.value].is_open) continue;
        for (uint32_t at = graph->nodes.items[item.value].last_edge; at; at = graph->edges.items[at].previous)
            want(corridor, &latest_first, graph->edges.items[at].from);
    }
    return corridor;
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
    const Passage *passage = passage_at(corridor, before ? node->time + 1 : 0, rest, &id);
    if (!passage) return OFF_CORRIDOR;
    const Step *positions = joint_move_positions(move);
    FOR_EACH_FRAME(frame, residual_frames(store, rest)) {
        if (!bits_has(bits_interned(&corridor->sets, passage->sets[frame]), positions[frame].to))
            return OFF_CORRIDOR;
    }
    return id;
}
