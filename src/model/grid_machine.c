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
    size_t count = terrain_steps(&self->terrain, state, out);
    if (!count) out[count++] = (Step){state, self->stay, state};
    return count;
}

/* Twice the middle of the move, on a grid of twice the size. */
static Value passage(const Grid *grid, Cell from, Cell to) {
    return (Value)from + to + (Value)(from / grid->stride + to / grid->stride) * grid->stride;
}

/* A cost is 0, like a region that only other agents have. */
static const CellReading *reading_of(const Machine *machine, VariableId variable) {
    static const CellSet nowhere = {0};
    static const CellReading nothing = {.region = &nowhere};
    return variable_is_cost(variable) ? &nothing : &((const GridMachine *)machine)->readings[variable];
}

static Value grid_value(const Machine *machine, VariableId variable, Step step) {
    const Grid *grid = machine->grid;
    const Cell cell = terrain_cell(machine->terrain, step.state);
    switch (variable) {
    case VAR_POS:
    case VAR_ORIGIN:
    case VAR_DESTINATION: return cell;
    case VAR_ACTION: return step.action;
    case VAR_PASSAGE: return passage(grid, cell, terrain_cell(machine->terrain, step.to));
    case VAR_X: return grid_x(grid, cell);
    case VAR_Y: return grid_y(grid, cell);
    case VAR_CRASHED: return terrain_has_crashed(machine->terrain, step.state);
    default: break;
    }
    const CellReading *reading = reading_of(machine, variable);
    if (reading->region)
        return !terrain_has_crashed(machine->terrain, step.state) && cell_set_has(reading->region, cell);
    return reading->zones->names[cell_runs_find(reading->zones->runs, reading->zones->count, cell)];
}

static const CellSet *grid_region(const Machine *machine, VariableId variable) {
    return reading_of(machine, variable)->region;
}

static void mark_cell(const Terrain *terrain, Cell cell, BitSet *starts) {
    for (GridMode mode = 0; mode < terrain->mode_count; mode++)
        bitset_add(starts, terrain_state(terrain, cell, mode));
}

static void mark_runs(const Terrain *terrain, const CellRun *runs, size_t count, BitSet *starts) {
    for (const CellRun *run = runs; run < runs + count; run++) {
        mark_cell(terrain, run->first, starts);
        mark_cell(terrain, run->first + run->length, starts);
    }
}

static bool grid_mark_changes(const Machine *machine, VariableId variable, BitSet *starts) {
    const Terrain *terrain = machine->terrain;
    const CellReading *reading = reading_of(machine, variable);
    mark_cell(terrain, 0, starts);
    if (reading->region) mark_runs(terrain, reading->region->runs, reading->region->run_count, starts);
    if (reading->zones) mark_runs(terrain, reading->zones->runs, reading->zones->count, starts);
    for (Cell row = 0; variable == VAR_Y && row < machine->grid->cell_count; row += machine->grid->stride)
        mark_cell(terrain, row, starts);
    return reading->region || reading->zones || variable == VAR_Y || variable == VAR_CRASHED ||
           variable == VAR_ACTION;
}

static void grid_machine_free(Machine *machine) {
    terrain_clear_table(&((GridMachine *)machine)->terrain);
    g_free(((GridMachine *)machine)->readings);
    g_free(machine);
}

Machine *grid_machine_new(const Signature *signature, const Terrain *terrain, CellReading *readings,
                          const State *initial) {
    static const MachineOps ops = {.moves = grid_moves,
                                   .value = grid_value,
                                   .region = grid_region,
                                   .mark_changes = grid_mark_changes,
                                   .free = grid_machine_free};
    GridMachine *self = g_new(GridMachine, 1);
    *self = (GridMachine){.terrain = *terrain, .readings = readings, .stay = symbol_intern("stay")};
    terrain_set_plain_table(&self->terrain);
    self->machine = (Machine){
        .ops = &ops,
        .signature = signature,
        .state_count = (size_t)terrain->grid->cell_count * self->terrain.mode_count,
        .initial = initial,
        .initial_count = readings[VAR_INITIAL].region->size,
        .most_moves = MAX(terrain->move_count, 1),
        .grid = terrain->grid,
        .terrain = &self->terrain,
    };
    return &self->machine;
}
