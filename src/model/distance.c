/* One wave after another. Whether a neighbour is new is as good as random on a map with walls, so the
 * inner loops append it either way and advance by its `unseen` byte, without a branch. */
#include "model/distance.h"

#include "model/edges.h"
#include <string.h>
#include <sys/mman.h>

enum { BLOCK = 32 }; /* loops of this fixed length are vectorised */

typedef struct Flood {
    int32_t *distances;
    uint8_t *unseen;    /* 1 for a state that may still be entered */
    State *wave, *next; /* long enough for every state, but only their starts are ever touched */
    size_t wave_size, next_size;
} Flood;

/* A wave crosses a page in each row of a large map, so huge pages save it both faults and TLB misses. */
static void *allocate_map(size_t bytes) {
    const size_t huge_page = 2 << 20;
    void *map;
    if (bytes < huge_page || posix_memalign(&map, huge_page, bytes) != 0) return g_malloc(bytes);
    madvise(map, bytes, MADV_HUGEPAGE);
    return map;
}

static int32_t *all_unreachable(size_t count) {
    int32_t *distances = allocate_map((count + BLOCK) * sizeof *distances);
    for (size_t at = 0; at < count; at += BLOCK)
        for (size_t i = 0; i < BLOCK; i++) distances[at + i] = UNREACHABLE;
    return distances;
}

static void keep_allowed(uint8_t *restrict unseen, const uint8_t *restrict allowed, size_t count) {
    size_t at = 0;
    for (; at + BLOCK <= count; at += BLOCK)
        for (size_t i = 0; i < BLOCK; i++) unseen[at + i] &= allowed[at + i] != 0;
    for (; at < count; at++) unseen[at] &= allowed[at] != 0;
}

/* Covers the first `count` states; those beyond stay unreachable. */
static Flood flood_start(const Machine *machine, size_t count, const uint8_t *allowed) {
    Flood flood = {.distances = all_unreachable(machine->state_count),
                   .unseen = allocate_map(count),
                   .wave = g_new(State, count + 1),
                   .next = g_new(State, count + 1)};
    if (machine->terrain)
        memcpy(flood.unseen, machine->terrain->open, count);
    else
        memset(flood.unseen, 1, count);
    if (allowed) keep_allowed(flood.unseen, allowed, count);
    return flood;
}

static inline size_t enter(uint8_t *restrict unseen, State *restrict next, size_t size, size_t state) {
    next[size] = (State)state;
    size += unseen[state];
    unseen[state] = 0;
    return size;
}

static void flood_enter(Flood *flood, State state) {
    flood->next_size = enter(flood->unseen, flood->next, flood->next_size, state);
}

/* Makes the states that were entered the wave, at this distance. False if there are none. */
static bool flood_advance(Flood *flood, int32_t distance) {
    State *wave = flood->next;
    flood->next = flood->wave;
    flood->wave = wave;
    flood->wave_size = flood->next_size;
    flood->next_size = 0;
    for (size_t i = 0; i < flood->wave_size; i++) flood->distances[wave[i]] = distance;
    return flood->wave_size;
}

static int32_t *flood_finish(Flood *flood) {
    g_free(flood->unseen);
    g_free(flood->wave);
    g_free(flood->next);
    return flood->distances;
}

static void spread_four_ways(Flood *flood, size_t stride) {
    uint8_t *restrict unseen = flood->unseen;
    State *restrict next = flood->next;
    size_t size = flood->next_size;
    for (const State *at = flood->wave, *end = at + flood->wave_size; at < end; at++) {
        const size_t cell = *at;
        size = enter(unseen, next, size, cell - stride);
        size = enter(unseen, next, size, cell - 1);
        size = enter(unseen, next, size, cell + 1);
        size = enter(unseen, next, size, cell + stride);
    }
    flood->next_size = size;
}

static void spread_by(Flood *flood, const Terrain *terrain, GridMove move) {
    uint8_t *restrict unseen = flood->unseen;
    State *restrict next = flood->next;
    size_t size = flood->next_size;
    for (const State *at = flood->wave, *end = at + flood->wave_size; at < end; at++) {
        const Cell to = *at + (Cell)move.offset;
        const uint8_t enters = unseen[to] & terrain_passes(terrain, *at, &move);
        next[size] = to;
        size += enters;
        unseen[to] ^= enters;
    }
    flood->next_size = size;
}

static bool can_crash(const Terrain *terrain, Cell cell) {
    for (size_t i = 0; i < terrain->move_count; i++)
        if (!terrain_passes(terrain, cell, &terrain->moves[i])) return true;
    return false;
}

/* `direction` is 1, or -1 to go backwards. The wave at distance 0 is ready. */
static void flood_terrain(Flood *flood, const Terrain *terrain, int direction) {
    GridMove others[MOST_GRID_MOVES];
    size_t straight = 0, other_count = 0;
    for (size_t i = 0; i < terrain->move_count; i++)
        straight += !terrain->moves[i].dx != !terrain->moves[i].dy;
    for (const GridMove *move = terrain->moves; move < terrain->moves + terrain->move_count; move++)
        if (move->offset && (straight < 4 || (move->dx && move->dy)))
            others[other_count++] =
                (GridMove){.dx = direction * move->dx, .offset = direction * move->offset};
    int32_t distance = 0;
    do {
        if (straight == 4) spread_four_ways(flood, terrain->grid->stride);
        for (size_t i = 0; i < other_count; i++) spread_by(flood, terrain, others[i]);
    } while (flood_advance(flood, ++distance));
}

/* A crash is a dead end one step from its cell, so only the cells are flooded. */
static int32_t *on_terrain(const Machine *machine, const State *seeds, size_t count, const uint8_t *allowed,
                           int direction) {
    const Terrain *terrain = machine->terrain;
    const uint32_t cells = terrain->grid->cell_count;
    Flood flood = flood_start(machine, cells, allowed);
    for (size_t i = 0; i < count; i++)
        if (seeds[i] < cells) flood_enter(&flood, seeds[i]);
    flood_advance(&flood, 0);
    for (size_t i = 0; i < count; i++) {
        if (seeds[i] < cells || (allowed && !allowed[seeds[i]])) continue;
        const Cell cell = seeds[i] - cells;
        flood.distances[seeds[i]] = 0;
        if (direction < 0 && terrain->open[cell] && can_crash(terrain, cell)) flood_enter(&flood, cell);
    }
    flood_terrain(&flood, terrain, direction);
    int32_t *distances = flood_finish(&flood);
    if (direction > 0 && terrain->blocked == BLOCKED_CRASH)
        for (Cell cell = 0; cell < cells; cell++)
            if (distances[cell] != UNREACHABLE && (!allowed || allowed[cells + cell]) &&
                can_crash(terrain, cell))
                distances[cells + cell] = MIN(distances[cells + cell], distances[cell] + 1);
    return distances;
}

static Flood flood_seeded(const Machine *machine, const State *seeds, size_t count, const uint8_t *allowed) {
    Flood flood = flood_start(machine, machine->state_count, allowed);
    for (size_t i = 0; i < count; i++) flood_enter(&flood, seeds[i]);
    return flood;
}

int32_t *distances_from(const Machine *machine, const State *sources, size_t count, const uint8_t *allowed) {
    if (machine->terrain) return on_terrain(machine, sources, count, allowed, 1);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    Flood flood = flood_seeded(machine, sources, count, allowed);
    for (int32_t distance = 0; flood_advance(&flood, distance); distance++)
        for (size_t i = 0; i < flood.wave_size; i++)
            for (size_t k = machine_moves(machine, flood.wave[i], moves); k-- > 0;)
                flood_enter(&flood, moves[k].to);
    return flood_finish(&flood);
}

int32_t *distances_to(const Machine *machine, const State *targets, size_t count, const uint8_t *allowed) {
    if (machine->terrain) return on_terrain(machine, targets, count, allowed, -1);
    g_auto(Edges) forward = edges_of(machine, allowed);
    g_auto(Edges) back = edges_reversed(&forward);
    Flood flood = flood_seeded(machine, targets, count, allowed);
    for (int32_t distance = 0; flood_advance(&flood, distance); distance++)
        for (size_t i = 0; i < flood.wave_size; i++)
            for (uint32_t k = back.first[flood.wave[i]]; k < back.first[flood.wave[i] + 1]; k++)
                flood_enter(&flood, back.neighbours[k]);
    return flood_finish(&flood);
}
