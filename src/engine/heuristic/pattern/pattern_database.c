#include "engine/heuristic/pattern/pattern_database.h"

#include "base/radix_heap.h"

enum { NODE_NANOSECONDS = 40, NODES_BETWEEN_CHARGES = 1024 };

typedef struct Dijkstra {
    PatternDatabase *database;
    RadixHeap heap;
    Weight weight; /* of the node that is being expanded */
} Dijkstra;

static inline void improve(Dijkstra *search, PatternNode node, Weight weight) {
    weight = MIN(weight, MOST_WEIGHT);
    if (weight >= pattern_weight(search->database, node)) return;
    search->database->complements[node.stage][node.vertex] = ~weight;
    radix_heap_add(&search->heap, (HeapItem){weight, node_packed(node, 0)});
}

/* A NodeVisitor. */
G_ALWAYS_INLINE static inline void relax(void *context, PatternNode node, uint32_t kind) {
    Dijkstra *search = context;
    improve(search, node, search->weight + search->database->weights.of[kind]);
}

static void run(Dijkstra *search, Way way, Work *work) {
    PatternDatabase *database = search->database;
    size_t expanded = 0;
    Weight digits = 0;
    for (HeapItem item; radix_heap_take(&search->heap, &item);) {
        const PatternNode node = node_unpacked(item.value);
        if (item.key != pattern_weight(database, node)) continue;
        digits |= search->weight = item.key;
        pattern_space_each_neighbour(database->space, node, way, relax, search);
        if (++expanded % NODES_BETWEEN_CHARGES == 0 &&
            !work_charge(work, NODES_BETWEEN_CHARGES * NODE_NANOSECONDS))
            break;
    }
    database->has_long_ways = digits >> (database->weights.time_bits - 1) & 1;
    radix_heap_clear(&search->heap);
}

static PatternDatabase *empty_database(Arena *arena, const PatternSpace *space, StepWeights weights) {
    const PatternDatabase database = {
        .space = space,
        .weights = weights,
        .complements = (Weight **)pattern_space_tables(arena, space, sizeof(Weight), true)};
    return arena_copy(arena, &database, sizeof database);
}

PatternDatabase *pattern_database_to_ends(Arena *arena, const PatternSpace *space, StepWeights weights,
                                          Work *work) {
    Dijkstra search = {.database = empty_database(arena, space, weights)};
    g_autoptr(GArray) ends = pattern_space_ends(space);
    for (guint i = 0; i < ends->len; i++)
        improve(&search, (PatternNode){STAGE_DONE, g_array_index(ends, Vertex, i)}, 0);
    run(&search, BACKWARDS, work);
    return search.database;
}

PatternDatabase *pattern_database_from(Arena *arena, const PatternSpace *space, StepWeights weights,
                                       const GArray *starts, Work *work) {
    Dijkstra search = {.database = empty_database(arena, space, weights)};
    for (guint i = 0; i < starts->len; i++) improve(&search, g_array_index(starts, PatternNode, i), 0);
    run(&search, FORWARDS, work);
    return search.database;
}
