#include "engine/mapf/heuristic/region_graph.h"

#include "base/compare.h"
#include "engine/core/atom_classes.h"
#include "model/joint_step.h"

enum { MOST_ATOMS = 64, MOST_TILES = 16, STEP_NANOSECONDS = 100 };

/* Sets of states by key, in the order of their first use. */
typedef struct Buckets {
    const Machine *machine;
    size_t most, count;
    uint64_t keys[MOST_REGIONS];
    BitSet sets[MOST_REGIONS];
} Buckets;

static void buckets_clear(Buckets *buckets) {
    while (buckets->count) bitset_clear(&buckets->sets[--buckets->count]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buckets, buckets_clear)

/* False if there is no room for a new key. */
static bool buckets_add(Buckets *buckets, uint64_t key, State first, size_t length) {
    size_t at = 0;
    while (at < buckets->count && buckets->keys[at] != key) at++;
    if (at == buckets->most) return false;
    if (at == buckets->count) buckets->sets[buckets->count++] = bitset_new(buckets->machine->state_count);
    buckets->keys[at] = key;
    bitset_add_run(&buckets->sets[at], first, length);
    return true;
}

static AtomRegion region_of(RegionGraph *graph, uint64_t valuation, BitSet *states) {
    return (AtomRegion){valuation, state_set_of(graph->cache, states), bits_count(bitset_bits(states))};
}

bool region_has_atom(const void *region, const Atom *atom) {
    return ((const AtomRegion *)region)->valuation >> atom->id & 1;
}

static bool classify_states(Buckets *buckets, const Expr **atoms, size_t count, Work *work) {
    g_auto(AtomClasses) classes;
    if (!atom_classes_init(&classes, buckets->machine, atoms, count, MOST_REGIONS, work)) return false;
    VECTOR_EACH(const ClassInterval, run, &classes.intervals) {
        uint64_t valuation = 0;
        for (size_t i = 0; i < count; i++)
            valuation |= (uint64_t)atom_class_value(&classes, run->class, i) << i;
        const State first = class_interval_first(&classes, run);
        buckets_add(buckets, valuation, first, run->end - first);
    }
    return true;
}

/* A state is in the region of each of its steps. */
static bool classify_steps(Buckets *buckets, const Expr **atoms, size_t count, Work *work) {
    const Machine *machine = buckets->machine;
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    for (State state = 0; state < machine->state_count; state++) {
        if (!machine_has_state(machine, state)) continue;
        const size_t move_count = machine_moves(machine, state, moves);
        work_spend(work, move_count * STEP_NANOSECONDS);
        for (const Step *move = moves; move < moves + move_count; move++) {
            uint64_t valuation = 0;
            for (size_t i = 0; i < count; i++)
                valuation |= (uint64_t)machine_evaluate(machine, atoms[i], *move) << i;
            if (work_exhausted(work) || !buckets_add(buckets, valuation, state, 1)) return false;
        }
    }
    return true;
}

RegionGraph *region_graph_new(Arena *arena, const Machine *machine, const Residuals *atoms,
                              DistanceCache *cache, Work *work) {
    RegionGraph *graph = ARENA_NEW(arena, RegionGraph, 1);
    *graph = (RegionGraph){.machine = machine, .cache = cache};
    arena_adopt(arena, &graph->approaches, vector_clear);
    const size_t count = residuals_atom_count(atoms);
    if (count > MOST_ATOMS) return graph;
    const Expr *exprs[MOST_ATOMS];
    for (uint32_t id = 0; id < count; id++) {
        exprs[id] = residuals_atom(atoms, id)->expr;
        graph->reads_action |= exprs[id]->support->acting != 0;
    }
    g_auto(Buckets) classes = {machine, .most = MOST_REGIONS};
    if (!(graph->reads_action ? classify_steps : classify_states)(&classes, exprs, count, work)) return graph;
    for (size_t i = 0; i < classes.count; i++)
        graph->regions[graph->count++] = region_of(graph, classes.keys[i], &classes.sets[i]);
    /* By valuation, so that the heuristic tries regions in the order in which the mission names them. */
    qsort(graph->regions, graph->count, sizeof(AtomRegion), compare_int64);
    return graph;
}

/* On a grid, tiles are squares with a side of 2^bits cells. False if they are too many. */
static bool fill_tiles(Buckets *tiles, const Machine *machine, Bits states, unsigned bits) {
    const Grid *grid = machine->grid;
    FOR_EACH_BIT(state, states) {
        if (!machine_has_state(machine, state)) continue;
        const Cell cell = grid ? (Cell)machine_pos(machine, state) : 0;
        const uint64_t x = grid ? (State)grid_x(grid, cell) : state, y = grid ? grid_y(grid, cell) : 0;
        if (!buckets_add(tiles, y >> bits << 32 | x >> bits, state, 1)) return false;
    }
    return true;
}

void region_graph_refine(RegionGraph *graph, RegionMask coarse) {
    const size_t most = MIN((MOST_REGIONS - graph->count) / __builtin_popcountll(coarse) + 1, MOST_TILES);
    graph->approaches.count = 0;
    for (; coarse; coarse &= coarse - 1) {
        AtomRegion *whole = &graph->regions[__builtin_ctzll(coarse)];
        const Bits states = state_set_bits(graph->cache, whole->states);
        g_auto(Buckets) tiles = {graph->machine, .most = most};
        for (unsigned bits = 0; !fill_tiles(&tiles, graph->machine, states, bits); bits++)
            buckets_clear(&tiles);
        *whole = region_of(graph, whole->valuation, &tiles.sets[0]);
        for (size_t i = 1; i < tiles.count; i++)
            graph->regions[graph->count++] = region_of(graph, whole->valuation, &tiles.sets[i]);
    }
}

static StateSet states_of(const RegionGraph *graph, size_t region) {
    if (region < graph->count) return graph->regions[region].states;
    g_auto(BitSet) initial = bitset_new(graph->machine->state_count);
    for (size_t i = 0; i < graph->machine->initial_count; i++)
        bitset_add(&initial, graph->machine->initial[i]);
    return state_set_of(graph->cache, &initial);
}

static DistanceMap *map_of(RegionGraph *graph, Direction direction, size_t region, RegionMask avoided) {
    StateSet barred = SET_EMPTY;
    /* With actions, a state of an avoided region may have other steps that are harmless. */
    for (size_t other = 0; other < graph->count && !graph->reads_action; other++)
        if (other != region && avoided & region_mask_of(other))
            barred = state_set_union(graph->cache, barred, graph->regions[other].states);
    const StateSet allowed = state_set_complement(graph->cache, graph->machine, barred);
    return distance_map(graph->cache, graph->machine, direction, states_of(graph, region), allowed);
}

static RegionApproach *approach(RegionGraph *graph, size_t target, RegionMask avoided) {
    VECTOR_EACH(RegionApproach, known, &graph->approaches) {
        if (known->region == target && known->avoided == avoided) return known;
    }
    RegionApproach *added = VECTOR_PUSH(&graph->approaches);
    *added = (RegionApproach){target, avoided, .map = map_of(graph, TO_THE_SET, target, avoided)};
    return added;
}

const Distance *region_distances_from(RegionGraph *graph, size_t source, RegionMask avoided) {
    return distance_map_compute(graph->cache, map_of(graph, FROM_THE_SET, source, avoided));
}

const Distance *region_distances_to(RegionGraph *graph, size_t target, RegionMask avoided) {
    DistanceMap *map = approach(graph, target, avoided)->map;
    return map->steps ? map->steps : distance_map_compute(graph->cache, map);
}

Distance region_gap(RegionGraph *graph, size_t source, size_t target, RegionMask avoided) {
    RegionApproach *known = approach(graph, target, avoided);
    if (source == graph->count) return distance_map_least(graph->cache, known->map, states_of(graph, source));
    if (known->known_gaps & region_mask_of(source)) return known->gaps[source];
    const Distance rest = distance_map_least_after(graph->cache, known->map, states_of(graph, source));
    known->known_gaps |= region_mask_of(source);
    return known->gaps[source] = rest < FAR - 1 ? rest + 1 : rest;
}
