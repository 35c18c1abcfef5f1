#include "model/grid_machine.h"

typedef struct GridMachine {
    Machine machine;
    Terrain terrain;
    CellReading *readings;
    Symbol stay;
} GridMachine;

typedef struct NamedRun {
    CellRun run;
    Symbol name;
} NamedRun;

ZoneMap zone_map_of(Arena *arena, const Zone *zones, size_t count, Symbol elsewhere) {
    g_autoptr(GArray) named = g_array_new(false, false, sizeof(NamedRun));
    for (const Zone *zone = zones; zone < zones + count; zone++)
        for (size_t i = 0; i < zone->cells.run_count; i++)
            g_array_append_vals(named, &(NamedRun){zone->cells.runs[i], zone->name}, 1);
    g_array_sort(named, cell_run_compare);
    CellRun *runs = ARENA_NEW(arena, CellRun, named->len);
    Symbol *names = ARENA_NEW(arena, Symbol, named->len + 1);
    for (size_t i = 0; i < named->len; i++) {
        runs[i] = g_array_index(named, NamedRun, i).run;
        names[i] = g_array_index(named, NamedRun, i).name;
    }
    names[named->len] = elsewhere;
    return (ZoneMap){runs, names, named->len};
}

static size_t grid_moves(const Machine *machine, State state, Step *out) {
    const GridMachine *self = (const GridMachine *)machine;
    const Terrain *terrain = &self->terrain;
    const uint32_t cells = machine->grid->cell_count;
    size_t count = 0;
    if (state >= cells) {
        for (; count < terrain->move_count; count++)
            out[count] = (Step){state, terrain->moves[count].action, state};
    } else if (terrain->open[state]) {
        const State blocked = terrain->blocked == BLOCKED_CRASH ? cells + state : state;
        for (const GridMove *move = terrain->moves; move < terrain->moves + terrain->move_count; move++) {
            const bool passes = terrain_passes(terrain, state, move);
            out[count] = (Step){state, move->action, passes ? state + (State)move->offset : blocked};
            count += passes | (terrain->blocked != BLOCKED_FORBID);
        }
    }
    if (!count) out[count++] = (Step){state, self->stay, state};
    return count;
}

static Cell cell_of(const Grid *grid, State state) {
    return state < grid->cell_count ? state : state - grid->cell_count;
}

/* Twice the middle of the move, on a grid of twice the size. */
static Value passage(const Grid *grid, Cell from, Cell to) {
    return (Value)from + to + (Value)(from / grid->stride + to / grid->stride) * grid->stride;
}

static Value grid_value(const Machine *machine, VariableId variable, Step step) {
    const Grid *grid = machine->grid;
    const Cell cell = cell_of(grid, step.state);
    switch (variable) {
    case VAR_POS:
    case VAR_ORIGIN:
    case VAR_DESTINATION: return cell;
    case VAR_ACTION: return step.action;
    case VAR_PASSAGE: return passage(grid, cell, cell_of(grid, step.to));
    case VAR_X: return grid_x(grid, cell);
    case VAR_Y: return grid_y(grid, cell);
    case VAR_CRASHED: return cell != step.state;
    default: break;
    }
    const CellReading *reading = &((const GridMachine *)machine)->readings[variable];
    if (reading->region) return cell_set_has(reading->region, step.state); /* no set has a crash */
    return reading->zones->names[cell_runs_find(reading->zones->runs, reading->zones->count, cell)];
}

static const CellSet *grid_region(const Machine *machine, VariableId variable) {
    return ((const GridMachine *)machine)->readings[variable].region;
}

static void grid_machine_free(Machine *machine) {
    g_free(((GridMachine *)machine)->readings);
    g_free(machine);
}

Machine *grid_machine_new(const Signature *signature, const Terrain *terrain, CellReading *readings,
                          const State *initial) {
    static const MachineOps ops = {
        .moves = grid_moves, .value = grid_value, .region = grid_region, .free = grid_machine_free};
    GridMachine *self = g_new(GridMachine, 1);
    *self = (GridMachine){.terrain = *terrain, .readings = readings, .stay = symbol_intern("stay")};
    self->machine = (Machine){
        .ops = &ops,
        .signature = signature,
        .state_count = (size_t)terrain->grid->cell_count * (terrain->blocked == BLOCKED_CRASH ? 2 : 1),
        .initial = initial,
        .initial_count = readings[VAR_INITIAL].region->size,
        .most_moves = MAX(terrain->move_count, 1),
        .grid = terrain->grid,
        .terrain = &self->terrain,
    };
    return &self->machine;
}
