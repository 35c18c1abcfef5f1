/* Breadth-first search, one layer after another. Whether a neighbour is new is as good as random on a map
 * with walls, so the inner loops append it either way and advance by its `unseen` byte, without a branch. */
#include "model/distance.h"

#include "model/edges.h"
#include <string.h>
#include <sys/mman.h>

enum { BLOCK = 32 }; /* loops of this fixed length are vectorised */

typedef struct Bfs {
    int32_t *distances;
    uint8_t *unseen;     /* 1 for a state that may still be entered */
    State *layer, *next; /* long enough for every state, but only their starts are ever touched */
    size_t layer_size, next_size;
} Bfs;

void *distances_allocate(size_t bytes) {
    const size_t huge_page = 2 << 20;
    void *map;
    if (bytes < huge_page || posix_memalign(&map, huge_page, bytes) != 0) return g_malloc(bytes);
    madvise(map, bytes, MADV_HUGEPAGE);
    return map;
}

static int32_t *all_unreachable(size_t count) {
    int32_t *distances = distances_allocate((count + BLOCK) * sizeof *distances);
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
static Bfs bfs_start(const Machine *machine, size_t count, const uint8_t *allowed) {
    Bfs bfs = {.distances = all_unreachable(machine->state_count),
               .unseen = distances_allocate(count),
               .layer = g_new(State, count + 1),
               .next = g_new(State, count + 1)};
    const Terrain *terrain = machine_terrain(machine);
    if (!machine_roams(machine)) memset(bfs.unseen, 1, count);
    for (size_t at = 0; machine_roams(machine) && at < count; at += terrain->grid->cell_count)
        memcpy(bfs.unseen + at, terrain->open, terrain->grid->cell_count);
    if (allowed) keep_allowed(bfs.unseen, allowed, count);
    return bfs;
}

static inline size_t enter(uint8_t *restrict unseen, State *restrict next, size_t size, size_t state) {
    next[size] = (State)state;
    size += unseen[state];
    unseen[state] = 0;
    return size;
}

static void bfs_enter(Bfs *bfs, State state) {
    bfs->next_size = enter(bfs->unseen, bfs->next, bfs->next_size, state);
}

/* Makes the states that were entered the layer, at this distance. False if there are none. */
static bool bfs_advance(Bfs *bfs, int32_t distance) {
    State *layer = bfs->next;
    bfs->next = bfs->layer;
    bfs->layer = layer;
    bfs->layer_size = bfs->next_size;
    bfs->next_size = 0;
    for (size_t i = 0; i < bfs->layer_size; i++) bfs->distances[layer[i]] = distance;
    return bfs->layer_size;
}

static int32_t *bfs_finish(Bfs *bfs) {
    g_free(bfs->unseen);
    g_free(bfs->layer);
    g_free(bfs->next);
    return bfs->distances;
}

static void expand_four_ways(Bfs *bfs, size_t stride) {
    uint8_t *restrict unseen = bfs->unseen;
    State *restrict next = bfs->next;
    size_t size = bfs->next_size;
    for (const State *at = bfs->layer, *end = at + bfs->layer_size; at < end; at++) {
        const size_t cell = *at;
        size = enter(unseen, next, size, cell - stride);
        size = enter(unseen, next, size, cell - 1);
        size = enter(unseen, next, size, cell + 1);
        size = enter(unseen, next, size, cell + stride);
    }
    bfs->next_size = size;
}

static void expand_by(Bfs *bfs, const Terrain *terrain, GridMove move) {
    uint8_t *restrict unseen = bfs->unseen;
    State *restrict next = bfs->next;
    size_t size = bfs->next_size;
    for (const State *at = bfs->layer, *end = at + bfs->layer_size; at < end; at++) {
        const Cell to = *at + (Cell)move.offset;
        const uint8_t enters = unseen[to] & terrain_passes(terrain, *at, &move);
        next[size] = to;
        size += enters;
        unseen[to] ^= enters;
    }
    bfs->next_size = size;
}

static bool can_crash(const Terrain *terrain, Cell cell) {
    for (size_t i = 0; i < terrain->move_count; i++)
        if (!terrain_passes(terrain, cell, &terrain->moves[i])) return true;
    return false;
}

/* `direction` is 1, or -1 to go backwards. The layer at distance 0 is ready. */
static void bfs_terrain(Bfs *bfs, const Terrain *terrain, int direction) {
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
        if (straight == 4) expand_four_ways(bfs, terrain->grid->stride);
        for (size_t i = 0; i < other_count; i++) expand_by(bfs, terrain, others[i]);
    } while (bfs_advance(bfs, ++distance));
}

/* The only other mode is a crash, which is a dead end one step from its cell. So only the cells are searched.
 */
static int32_t *on_plain_terrain(const Machine *machine, const State *seeds, size_t count,
                                 const uint8_t *allowed, int direction) {
    const Terrain *terrain = machine->terrain;
    Bfs bfs = bfs_start(machine, terrain->grid->cell_count, allowed);
    for (size_t i = 0; i < count; i++)
        if (!terrain_has_crashed(terrain, seeds[i])) bfs_enter(&bfs, seeds[i]);
    bfs_advance(&bfs, 0);
    for (size_t i = 0; i < count; i++) {
        if (!terrain_has_crashed(terrain, seeds[i]) || (allowed && !allowed[seeds[i]])) continue;
        const Cell cell = terrain_cell(terrain, seeds[i]);
        bfs.distances[seeds[i]] = 0;
        if (direction < 0 && terrain->open[cell] && can_crash(terrain, cell)) bfs_enter(&bfs, cell);
    }
    bfs_terrain(&bfs, terrain, direction);
    int32_t *distances = bfs_finish(&bfs);
    if (direction < 0 || terrain->mode_count == 1) return distances;
    for (Cell cell = 0; cell < terrain->grid->cell_count; cell++) {
        const State crash = terrain_state(terrain, cell, 1);
        if (distances[cell] != UNREACHABLE && (!allowed || allowed[crash]) && can_crash(terrain, cell))
            distances[crash] = MIN(distances[crash], distances[cell] + 1);
    }
    return distances;
}

static Bfs bfs_seeded(const Machine *machine, const State *seeds, size_t count, const uint8_t *allowed) {
    Bfs bfs = bfs_start(machine, machine->state_count, allowed);
    for (size_t i = 0; i < count; i++) bfs_enter(&bfs, seeds[i]);
    return bfs;
}

int32_t *distances_from(const Machine *machine, const State *sources, size_t count, const uint8_t *allowed) {
    if (machine->terrain && machine->terrain->is_plain)
        return on_plain_terrain(machine, sources, count, allowed, 1);
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    Bfs bfs = bfs_seeded(machine, sources, count, allowed);
    for (int32_t distance = 0; bfs_advance(&bfs, distance); distance++)
        for (size_t i = 0; i < bfs.layer_size; i++)
            for (size_t k = machine_moves(machine, bfs.layer[i], moves); k-- > 0;)
                bfs_enter(&bfs, moves[k].to);
    return bfs_finish(&bfs);
}

static void expand_backwards(Bfs *bfs, const Terrain *terrain) {
    uint8_t *restrict unseen = bfs->unseen;
    State *restrict next = bfs->next;
    size_t size = bfs->next_size;
    for (const State *at = bfs->layer, *end = at + bfs->layer_size; at < end; at++) {
        const GridMode mode = terrain_mode(terrain, *at);
        const Cell cell = terrain_cell(terrain, *at);
        const Entrance *last = terrain->entrances + terrain->first_entrance[mode + 1];
        for (const Entrance *way = terrain->entrances + terrain->first_entrance[mode]; way < last; way++) {
            const State source = terrain_state(terrain, cell - (Cell)way->offset, way->from);
            if (way->is_sure || (unseen[source] && terrain_enters(terrain, way, *at, cell)))
                size = enter(unseen, next, size, source);
        }
    }
    bfs->next_size = size;
}

int32_t *distances_to(const Machine *machine, const State *targets, size_t count, const uint8_t *allowed) {
    if (machine->terrain && machine->terrain->is_plain)
        return on_plain_terrain(machine, targets, count, allowed, -1);
    if (machine->terrain) {
        Bfs bfs = bfs_seeded(machine, targets, count, allowed);
        for (int32_t distance = 0; bfs_advance(&bfs, distance); distance++)
            expand_backwards(&bfs, machine->terrain);
        return bfs_finish(&bfs);
    }
    g_auto(Edges) forward = edges_of(machine, allowed);
    g_auto(Edges) back = edges_reversed(&forward);
    Bfs bfs = bfs_seeded(machine, targets, count, allowed);
    for (int32_t distance = 0; bfs_advance(&bfs, distance); distance++)
        for (size_t i = 0; i < bfs.layer_size; i++)
            for (uint32_t k = back.first[bfs.layer[i]]; k < back.first[bfs.layer[i] + 1]; k++)
                bfs_enter(&bfs, back.neighbours[k]);
    return bfs_finish(&bfs);
}
