#include "model/neighbourhood.h"

#include "expr/linear.h"

enum { DIRECTIONS = 4, MOST_REMEMBERED = 512 };

/* A move of several cells in each direction, with the cells from which it stays on the grid. */
typedef struct Leap {
    int64_t offsets[DIRECTIONS];
    BitSet from[DIRECTIONS];
} Leap;

struct Neighbourhoods {
    Arena *arena;
    const Grid *grid;
    Interner leaps;     /* a length -> Leap */
    Interner sets;      /* of cells */
    Interner dilations; /* a set and a radius -> a set */
    BitSet before;      /* scratch */
};

Neighbourhoods *neighbourhoods_new(Arena *arena, const Grid *grid) {
    Neighbourhoods *neighbourhoods = ARENA_NEW(arena, Neighbourhoods, 1);
    *neighbourhoods = (Neighbourhoods){.arena = arena, .grid = grid};
    interner_init_in(arena, &neighbourhoods->leaps, sizeof(Leap *));
    interner_init_in(arena, &neighbourhoods->sets, 0);
    interner_init_in(arena, &neighbourhoods->dilations, sizeof(uint32_t));
    bitset_init_in(arena, &neighbourhoods->before, grid->cell_count);
    return neighbourhoods;
}

static void add_row(const Grid *grid, int64_t y, int64_t left, int64_t right, BitSet *cells) {
    left = MAX(left, 0);
    right = MIN(right, grid->width - 1);
    if (left <= right && grid_contains(grid, left, y))
        bitset_add_run(cells, grid_cell(grid, (int)left, (int)y), right - left + 1);
}

static Leap *leap_of(Neighbourhoods *neighbourhoods, int64_t length) {
    static const int DX[DIRECTIONS] = {1, -1, 0, 0}, DY[DIRECTIONS] = {0, 0, 1, -1};
    const Grid *grid = neighbourhoods->grid;
    Leap **known;
    if (interner_recall(&neighbourhoods->leaps, WORDS((uint32_t)length), &known)) return *known;
    Leap *leap = *known = ARENA_NEW(neighbourhoods->arena, Leap, 1);
    for (size_t i = 0; i < DIRECTIONS; i++) {
        const int64_t dx = DX[i] * length, dy = DY[i] * length;
        leap->offsets[i] = dy * grid->stride + dx;
        bitset_init_in(neighbourhoods->arena, &leap->from[i], grid->cell_count);
        for (int64_t y = 0; y < grid->height; y++)
            add_row(grid, y - dy, -dx, grid->width - 1 - dx, &leap->from[i]);
    }
    return leap;
}

/* A cell beyond the radius so far is more than half of that away along one axis. So a leap of that length can
 * end a shortest way to it, and no such way leaves the grid. */
static size_t dilate(Neighbourhoods *neighbourhoods, BitSet *cells, int64_t radius) {
    size_t words = 0;
    for (int64_t reached = 0, length; reached < radius; reached += length) {
        length = MIN(reached / 2 + 1, radius - reached);
        Leap *leap = leap_of(neighbourhoods, length);
        bitset_unite(&neighbourhoods->before, bitset_bits(cells));
        const Bits before = bitset_bits(&neighbourhoods->before);
        for (size_t i = 0; i < DIRECTIONS; i++)
            bitset_unite_shifted(cells, before, bitset_bits(&leap->from[i]), leap->offsets[i]);
        words += DIRECTIONS * (size_t)(before.end - before.first);
        bitset_remove_all(&neighbourhoods->before);
    }
    return words;
}

size_t cells_dilate(Neighbourhoods *neighbourhoods, BitSet *cells, int64_t radius) {
    radius = MIN(radius, neighbourhoods->grid->width + neighbourhoods->grid->height);
    if (radius <= 1) return dilate(neighbourhoods, cells, radius);
    if (neighbourhoods->sets.count >= MOST_REMEMBERED) {
        interner_remove_all(&neighbourhoods->sets);
        interner_remove_all(&neighbourhoods->dilations);
    }
    size_t words = cells->end - cells->first;
    uint32_t *known;
    const uint32_t set = bitset_intern(cells, &neighbourhoods->sets);
    if (interner_recall(&neighbourhoods->dilations, WORDS(set, (uint32_t)radius), &known)) {
        bitset_unite(cells, bits_interned(&neighbourhoods->sets, *known));
    } else {
        words += dilate(neighbourhoods, cells, radius);
        *known = bitset_intern(cells, &neighbourhoods->sets);
    }
    return words;
}

/* The greatest member below `end`. There is one. */
static Cell last_before(Bits cells, Cell end) {
    size_t index = end / 64;
    BitWord word = bits_word(cells, index) & (((BitWord)1 << end % 64) - 1);
    while (!word) word = bits_word(cells, --index);
    return (Cell)(64 * index + 63 - __builtin_clzll(word));
}

/* The distance is the larger of the differences in x + y and in x - y, so those cells form a rectangle in
 * these two. */
void cells_add_near_all(const Grid *grid, Bits cells, int64_t radius, BitSet *near) {
    ValueRange sums = ALL_VALUES, differences = ALL_VALUES;
    for (Cell first = bits_next(cells, 0), end; first != NO_BIT; first = bits_next(cells, end)) {
        const int64_t y = grid_y(grid, first), left = grid_x(grid, first);
        end = grid_cell(grid, grid->width, (int)y);
        const int64_t right = left + (last_before(cells, end) - first);
        sums = value_range_meet(sums, (ValueRange){right + y - radius, left + y + radius});
        differences = value_range_meet(differences, (ValueRange){right - y - radius, left - y + radius});
        if (sums.least > sums.most || differences.least > differences.most) return;
    }
    const int64_t last = MIN((sums.most - differences.least) / 2, grid->height - 1);
    for (int64_t y = MAX((sums.least - differences.most) / 2, 0); y <= last; y++)
        add_row(grid, y, MAX(sums.least - y, differences.least + y), MIN(sums.most - y, differences.most + y),
                near);
}

void cells_add_of_states(const Machine *machine, Bits states, BitSet *cells) {
    const Terrain *terrain = machine->terrain;
    if (!terrain) {
        FOR_EACH_BIT(state, states) bitset_add(cells, (Cell)machine_pos(machine, state));
    } else if (terrain->mode_count == 1) {
        bitset_unite(cells, states);
    } else {
        g_auto(BitSet) of_mode = bitset_new(machine->state_count);
        for (GridMode mode = 0; mode < terrain->mode_count; mode++) {
            const State first = terrain_state(terrain, 0, mode);
            bitset_add_run(&of_mode, first, machine->grid->cell_count);
            bitset_unite_shifted(cells, states, bitset_bits(&of_mode), -(int64_t)first);
            bitset_remove_all(&of_mode);
        }
    }
}

void states_add_on_cells(const Machine *machine, Bits among, Bits cells, BitSet *states) {
    const Terrain *terrain = machine->terrain;
    if (!terrain) {
        FOR_EACH_BIT(state, among) {
            if (bits_has(cells, (Cell)machine_pos(machine, state))) bitset_add(states, state);
        }
        return;
    }
    for (GridMode mode = 0; mode < terrain->mode_count; mode++)
        bitset_unite_shifted(states, cells, cells, terrain_state(terrain, 0, mode));
    bitset_intersect(states, among);
}
