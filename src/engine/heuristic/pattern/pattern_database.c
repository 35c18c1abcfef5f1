#include "engine/heuristic/pattern/pattern_database.h"

#include "base/radix_heap.h"

enum { NODE_NANOSECONDS = 40, NODES_BETWEEN_CHARGES = 1024, ENDLESS = UINT16_MAX };

typedef struct Dijkstra {
    PatternDatabase *database;
    RadixHeap heap;
    /* Of the node that is being expanded: */
    Weight weight;
    uint16_t longest;
} Dijkstra;

static inline void improve(Dijkstra *search, PatternNode node, Weight weight) {
    weight = MIN(weight, MOST_WEIGHT);
    if (weight >= pattern_weight(search->database, node)) return;
    search->database->complements[node.stage][node.state] = ~weight;
    radix_heap_add(&search->heap, (HeapItem){weight, node_packed(node, 0)});
}

/* These two are NodeVisitors. */
G_ALWAYS_INLINE static inline void relax(void *context, PatternNode node, uint32_t kind) {
    Dijkstra *search = context;
    improve(search, node, search->weight + search->database->weights.of[kind]);
}

/* A way is as cheap as the best only if all its steps are. Those that cost something lead to nodes that have
 * been expanded before this one is. */
G_ALWAYS_INLINE static inline void relax_with_lengths(void *context, PatternNode node, uint32_t kind) {
    Dijkstra *search = context;
    const PatternDatabase *database = search->database;
    const Weight weight = search->weight + database->weights.of[kind];
    const Weight cost = weight >> database->weights.time_bits,
                 known = pattern_weight(database, node) >> database->weights.time_bits;
    if (cost > known) return;
    uint16_t *longest = &database->longest[node.stage][node.state];
    const uint16_t length = search->longest + (search->longest < ENDLESS);
    *longest = cost < known ? length : MAX(*longest, length);
    improve(search, node, weight);
}

static uint16_t longest_from(const PatternDatabase *database, PatternNode node) {
    const bool is_free = database->is_free[database->space->graph->classes[node.state]];
    return is_free ? ENDLESS : database->longest[node.stage][node.state];
}

static void run(Dijkstra *search, Way way, Work *work) {
    PatternDatabase *database = search->database;
    size_t expanded = 0;
    Weight digits = 0;
    for (HeapItem item; radix_heap_take(&search->heap, &item);) {
        const PatternNode node = node_unpacked(item.value);
        if (item.key != pattern_weight(database, node)) continue;
        digits |= search->weight = item.key;
        if (way == FORWARDS) {
            pattern_space_each_neighbour(database->space, node, FORWARDS, relax, search);
        } else {
            search->longest = longest_from(database, node);
            pattern_space_each_neighbour(database->space, node, BACKWARDS, relax_with_lengths, search);
        }
        if (++expanded % NODES_BETWEEN_CHARGES == 0 &&
            !work_charge(work, NODES_BETWEEN_CHARGES * NODE_NANOSECONDS))
            break;
    }
    database->has_long_ways = digits >> (database->weights.time_bits - 1) & 1;
    radix_heap_clear(&search->heap);
}

static PatternDatabase *empty_database(Arena *arena, const PatternSpace *space, StepWeights weights) {
    const PatternDatabase database = {.space = space,
                                      .weights = weights,
                                      .complements =
                                          (Weight **)pattern_space_tables(arena, space, sizeof(Weight))};
    return arena_copy(arena, &database, sizeof database);
}

/* Off a terrain a class is no more than a letter, so it may be free for the sake of another state. */
static bool *find_free_classes(Arena *arena, const StepGraph *graph, StepWeights weights) {
    const Machine *machine = graph->machine;
    bool *is_free = ARENA_NEW(arena, bool, graph->class_letters.count);
    for (size_t kind = 0; machine->terrain && kind < graph->actions.count; kind++)
        is_free[kind / (machine->terrain->move_count + 1)] |= weights.of[kind] >> weights.time_bits == 0;
    for (State state = 0; !machine->terrain && state < machine->state_count; state++)
        for (uint32_t kind = graph->first[FORWARDS][state]; kind < graph->first[FORWARDS][state + 1]; kind++)
            is_free[graph->classes[state]] |= weights.of[kind] >> weights.time_bits == 0;
    return is_free;
}

PatternDatabase *pattern_database_to_ends(Arena *arena, const PatternSpace *space, StepWeights weights,
                                          Work *work) {
    Dijkstra search = {.database = empty_database(arena, space, weights)};
    search.database->longest = (uint16_t **)pattern_space_tables(arena, space, sizeof(uint16_t));
    search.database->is_free = find_free_classes(arena, space->graph, weights);
    g_autoptr(GArray) ends = pattern_space_ends(space);
    for (guint i = 0; i < ends->len; i++)
        improve(&search, (PatternNode){STAGE_DONE, g_array_index(ends, State, i)}, 0);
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

Time pattern_longest(const PatternDatabase *database, PatternNode node) {
    const uint16_t longest = longest_from(database, node);
    return longest == ENDLESS || database->has_long_ways ? FOREVER : longest;
}
