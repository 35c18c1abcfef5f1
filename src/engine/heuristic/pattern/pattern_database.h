/* A pattern database (Culberson and Schaeffer, 1998): the least weight between each node of an abstract space
 * and its ends, by Dijkstra's algorithm. */
#pragma once

#include "engine/heuristic/pattern/pattern_space.h"

#define NO_WEIGHT UINT64_MAX
/* Every plan weighs less. Longer ways count as this. */
enum { WEIGHT_BITS = 61 };
#define MOST_WEIGHT ((Weight)1 << WEIGHT_BITS)

typedef struct StepWeights {
    const Weight *of;   /* by kind. The lowest digit is the time, so none is 0 */
    unsigned time_bits; /* the width of that digit */
} StepWeights;

typedef struct PatternDatabase {
    const PatternSpace *space;
    StepWeights weights;
    Weight **complements; /* by stage and vertex, so that 0 stands for NO_WEIGHT */
    bool has_long_ways;   /* so long that their time may have carried into the costs */
} PatternDatabase;

/* From each node to one that is done, and from any of the starts to each node. Each lives as long as the
 * arena, and is void if the work runs out. */
PatternDatabase *pattern_database_to_ends(Arena *arena, const PatternSpace *space, StepWeights weights,
                                          Work *work);
PatternDatabase *pattern_database_from(Arena *arena, const PatternSpace *space, StepWeights weights,
                                       const GArray *starts, Work *work);

static inline Weight pattern_weight(const PatternDatabase *database, PatternNode node) {
    return ~database->complements[node.stage][node.vertex];
}

/* A node with a small number beside it, as the value of a HeapItem. */
enum { MOST_TAG = (1 << 24) - 1 };
static inline uint64_t node_packed(PatternNode node, uint32_t tag) {
    return (uint64_t)(tag << 8 | node.stage) << 32 | node.vertex;
}
static inline PatternNode node_unpacked(uint64_t value) {
    return (PatternNode){value >> 32 & 0xFF, (Vertex)value};
}
static inline uint32_t node_tag(uint64_t value) { return value >> 40; }
