#include "engine/search/two_way/local_simulation.h"

#include "engine/search/two_way/lasting_fact.h"
#include "engine/search/two_way/size_queue.h"

enum { RADIUS_GROWTH = 4, WORD_NANOSECONDS = 2 };

typedef uint32_t NodeId; /* from 1 */

typedef struct SimulatedNode {
    State real;
    uint32_t companions; /* EMPTY_SET once another node has replaced it */
    NodeId older;        /* at the same state */
} SimulatedNode;

struct LocalSimulation {
    Companions *companions;
    LastingFact fact;
    Distance radius;
    VECTOR(SimulatedNode) nodes;
    NodeId *newest; /* by state */
    SizeQueue open;
    bool is_started;
};

LocalSimulation *local_simulation_new(Arena *arena, const Machine *world, const Knowledge *knowledge,
                                      Work *work) {
    const LastingFact fact = lasting_fact_on(arena, world, knowledge->fact, work);
    LocalSimulation *simulation = ARENA_NEW(arena, LocalSimulation, 1);
    *simulation = (LocalSimulation){.companions = companions_new(arena, world, knowledge, fact.secret, work),
                                    .fact = fact,
                                    .radius = 1,
                                    .newest = arena_adopt(arena, g_new0(NodeId, world->state_count), g_free)};
    arena_adopt(arena, &simulation->nodes, vector_clear);
    arena_adopt(arena, &simulation->open, size_queue_clear);
    return simulation;
}

/* What the set has in common with a node at the state, which then goes; or all of it, if there is nothing. */
static uint32_t merge(LocalSimulation *simulation, State real, uint32_t set) {
    Companions *companions = simulation->companions;
    for (NodeId *link = &simulation->newest[real]; *link;) {
        SimulatedNode *other = &simulation->nodes.items[*link];
        const Bits own = companions_bits(companions, set);
        bitset_unite_common(&companions->moved, own, companions_bits(companions, other->companions));
        work_spend(companions->work, (own.end - own.first) * WORD_NANOSECONDS);
        const uint32_t common = set_table_take(&companions->sets, &companions->moved);
        if (common == EMPTY_SET) {
            link = &other->older;
            continue;
        }
        set = common;
        other->companions = EMPTY_SET;
        *link = other->older;
    }
    return set;
}

static bool add_node(LocalSimulation *simulation, State real, uint32_t set) {
    if (set == EMPTY_SET) return false;
    companions_count_node(simulation->companions);
    for (NodeId id = simulation->newest[real]; id; id = simulation->nodes.items[id].older)
        if (set_table_within(&simulation->companions->sets, simulation->nodes.items[id].companions, set))
            return true;
    set = merge(simulation, real, set);
    *VECTOR_PUSH(&simulation->nodes) = (SimulatedNode){real, set, simulation->newest[real]};
    simulation->newest[real] = (NodeId)simulation->nodes.count - 1;
    size_queue_add(&simulation->open, simulation->newest[real],
                   set_table_size(&simulation->companions->sets, set));
    return true;
}

/* False if it has no companion. */
static bool visit(LocalSimulation *simulation, State real, uint32_t set) {
    const bool is_copied = bits_has(companions_bits(simulation->companions, set), real);
    return (is_copied && simulation->fact.away[real] > simulation->radius) || add_node(simulation, real, set);
}

static bool start(LocalSimulation *simulation) {
    Companions *companions = simulation->companions;
    const Machine *world = companions->world;
    VECTOR_EACH(const SimulatedNode, node, &simulation->nodes) simulation->newest[node->real] = 0;
    simulation->nodes.count = 0;
    *VECTOR_PUSH(&simulation->nodes) = (SimulatedNode){0};
    size_queue_remove_all(&simulation->open);
    simulation->is_started = true;
    bool has_alibis = true;
    for (const State *real = world->initial; has_alibis && real < world->initial + world->initial_count;
         real++)
        has_alibis =
            visit(simulation, *real, companions_among(companions, simulation->fact.first_alibis, *real));
    for (State real = 0; real < world->state_count; real++) {
        BitWord word;
        if (simulation->fact.away[real] == simulation->radius + 1 && companions_can_reach(companions, real))
            add_node(simulation, real, companions_among(companions, bits_of_one(real, &word), real));
    }
    work_spend(companions->work, world->state_count);
    return has_alibis;
}

static bool expand(LocalSimulation *simulation, SimulatedNode node) {
    if (node.companions == EMPTY_SET) return true;
    const Bits neighbours = companions_neighbours(simulation->companions, SIDE_FUTURE, node.real);
    FOR_EACH_BIT(real, neighbours) {
        if (!visit(simulation, real,
                   companions_step(simulation->companions, SIDE_FUTURE, node.companions, real)))
            return false;
    }
    return true;
}

bool local_simulation_run(LocalSimulation *simulation) {
    while (!work_exhausted(simulation->companions->work)) {
        const NodeId next = simulation->is_started ? size_queue_take(&simulation->open) : 0;
        if (simulation->is_started && !next) return true;
        if (next ? expand(simulation, simulation->nodes.items[next]) : start(simulation)) continue;
        simulation->is_started = false;
        if (simulation->radius >= simulation->fact.widest) return false;
        simulation->radius = MIN(simulation->radius * RADIUS_GROWTH, simulation->fact.widest);
    }
    return false;
}
