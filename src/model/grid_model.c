#include "model/grid_model.h"

#include "expr/grid_signature.h"
#include "model/grid_machine.h"
#include "model/robot_machine.h"
#include <string.h>

static Signature *new_signature(void) {
    Symbol actions[MOST_GRID_MOVES];
    for (size_t i = 0; i < MOST_GRID_MOVES; i++) actions[i] = symbol_intern(grid_move_names[i]);
    return grid_signature_new(actions, MOST_GRID_MOVES);
}

GridModel *grid_model_new(int width, int height, bool y_up) {
    GridModel *model = g_new0(GridModel, 1);
    const uint32_t stride = (uint32_t)width + 2, cell_count = stride * ((uint32_t)height + 2);
    model->arena = arena_new();
    model->open = ARENA_NEW(model->arena, uint8_t, cell_count);
    model->grid = (Grid){.width = width,
                         .height = height,
                         .stride = stride,
                         .cell_count = cell_count,
                         .y_up = y_up,
                         .open = model->open};
    model->signature = new_signature();
    model->exprs = arena_adopt(model->arena, expr_pool_new(), (GDestroyNotify)expr_pool_free);
    model->regions = g_array_new(false, false, sizeof(Region));
    model->observers = g_array_new(false, false, sizeof(GridObserver));
    model->agents = g_ptr_array_new();
    model->agent_names = g_ptr_array_new();
    model->rules = arena_pointers(model->arena);
    model->robot_sizes = robot_sizes_for(&model->grid);
    model->zone_maps = g_hash_table_new(NULL, NULL);
    model->whole.terrain = (Terrain){.grid = &model->grid, .open = model->open};
    terrain_set_moves(&model->whole.terrain, FOUR_MOVES);
    g_mutex_init(&model->lock);
    return model;
}

static void free_machines(GridAgent *agent) {
    machine_free(agent->on_path);
    for (size_t i = 0; i < G_N_ELEMENTS(agent->machines); i++) {
        machine_free(agent->machines[i]);
        machine_free(agent->sites[i]);
    }
}

void grid_model_free(GridModel *model) {
    if (!model) return;
    free_machines(&model->whole);
    for (size_t i = 0; i < model->agents->len; i++) free_machines(model->agents->pdata[i]);
    g_mutex_clear(&model->lock);
    g_hash_table_unref(model->zone_maps);
    g_ptr_array_unref(model->agent_names);
    g_ptr_array_unref(model->agents);
    g_array_unref(model->observers);
    g_array_unref(model->regions);
    signature_free(model->signature);
    arena_free(model->arena);
    g_free(model);
}

void grid_model_open_all(GridModel *model) {
    for (int row = 0; row < model->grid.height; row++)
        memset(grid_model_row(model, row), 1, (size_t)model->grid.width);
}

static char *keep_name(GridModel *model, const char *name) {
    return arena_text(model->arena, name, strlen(name));
}

GridAgent *grid_model_add_agent(GridModel *model, const char *name) {
    GridAgent *agent = ARENA_NEW(model->arena, GridAgent, 1);
    *agent = (GridAgent){.terrain = model->whole.terrain,
                         .robot = model->whole.robot,
                         .initial = model->whole.initial,
                         .first_region = model->regions->len};
    g_ptr_array_add(model->agents, agent);
    g_ptr_array_add(model->agent_names, keep_name(model, name));
    return agent;
}

static GridAgent *agent_at(const GridModel *model, int index) {
    return index == NO_AGENT ? (GridAgent *)&model->whole : model->agents->pdata[index];
}

void grid_model_add_region(GridModel *model, const char *name, CellSet cells) {
    Region region = {.name = keep_name(model, name), .agent = (int)model->agents->len - 1, .cells = cells};
    if (!signature_find(model->signature, name, &region.variable) || region.variable <= VAR_CRASHED)
        region.variable = signature_add(model->signature, (Variable){.name = name, .sort = SORT(SORT_BOOL)});
    g_array_append_val(model->regions, region);
    agent_at(model, region.agent)->region_count++;
}

void grid_model_observe_value(GridModel *model, const char *name, VariableId seen) {
    signature_alias(model->signature, name, seen);
    g_array_append_vals(model->observers, &(GridObserver){.name = keep_name(model, name), .variable = seen},
                        1);
}

/* A variable that is the name of the zone that has the cell, and `elsewhere` in none. */
static VariableId add_zone_variable(GridModel *model, Variable variable, const Zone *zones, size_t count,
                                    Symbol elsewhere) {
    g_autofree Symbol *seen = g_new(Symbol, count + 1);
    for (size_t i = 0; i < count; i++)
        if (zones[i].name != elsewhere) seen[variable.symbol_count++] = zones[i].name;
    seen[variable.symbol_count++] = elsewhere;
    variable.sort = SORT(SORT_SYMBOL);
    variable.symbols = seen;
    const VariableId id = signature_add(model->signature, variable);
    const ZoneMap map = zone_map_of(model->arena, zones, count, elsewhere);
    g_hash_table_insert(model->zone_maps, GUINT_TO_POINTER(id), arena_copy(model->arena, &map, sizeof map));
    return id;
}

/* A variable that equals the zone's name just where the observer's value does. */
static VariableId add_zone_test(GridModel *model, const char *name, const ZoneOverlay *overlay, Zone zone) {
    g_autofree char *denial = g_strconcat("not ", symbol_name(zone.name), NULL);
    const Variable variable = {.name = name};
    if (zone.name != symbol_intern("none"))
        return add_zone_variable(model, variable, &zone, 1, symbol_intern(denial));
    g_autoptr(GArray) runs = cell_runs_new();
    for (const Zone *part = overlay->parts; part < overlay->parts + overlay->part_count; part++)
        g_array_append_vals(runs, part->cells.runs, (guint)part->cells.run_count);
    const CellSet watched = cell_set_of(model->arena, runs);
    const Zone others = {symbol_intern(denial), cell_set_minus(model->arena, &watched, &zone.cells)};
    return add_zone_variable(model, variable, &others, 1, zone.name);
}

void grid_model_observe_zones(GridModel *model, const char *name, const ZoneOverlay *overlay) {
    MemberTest *tests = ARENA_NEW(model->arena, MemberTest, overlay->sharing_count);
    for (size_t i = 0; i < overlay->sharing_count; i++)
        tests[i] =
            (MemberTest){overlay->sharing[i].name, add_zone_test(model, name, overlay, overlay->sharing[i])};
    const Variable seen = {.name = name, .tests = tests, .test_count = overlay->sharing_count};
    const GridObserver observer = {.name = keep_name(model, name),
                                   .variable = add_zone_variable(model, seen, overlay->parts,
                                                                 overlay->part_count, symbol_intern("none")),
                                   .zones = overlay->parts,
                                   .zone_count = overlay->part_count,
                                   .written_count = overlay->zone_count};
    g_array_append_val(model->observers, observer);
}

/* Reads the regions of `owner` as `agent` sees them: without its own walls. */
static void read_regions(GridModel *model, const GridAgent *owner, const GridAgent *agent,
                         CellReading *readings) {
    for (size_t i = 0; i < owner->region_count; i++) {
        const Region *region = &g_array_index(model->regions, Region, owner->first_region + i);
        readings[region->variable].region = &region->cells;
        if (agent->terrain.open == owner->terrain.open) continue;
        const CellSet cells = cell_set_within(model->arena, &region->cells, agent->terrain.open);
        readings[region->variable].region = arena_copy(model->arena, &cells, sizeof cells);
    }
}

static CellReading *readings_of(GridModel *model, const GridAgent *agent) {
    static const CellSet nowhere = {0};
    CellReading *readings = g_new0(CellReading, signature_size(model->signature));
    readings[VAR_INITIAL].region = &agent->initial;
    for (VariableId id = VAR_CRASHED + 1; id < signature_size(model->signature); id++) {
        readings[id].zones = g_hash_table_lookup(model->zone_maps, GUINT_TO_POINTER(id));
        if (!readings[id].zones) readings[id].region = &nowhere;
    }
    read_regions(model, &model->whole, agent, readings);
    if (agent != &model->whole) read_regions(model, agent, agent, readings);
    return readings;
}

static const State *initial_states(GridModel *model, GridAgent *agent) {
    if (agent->initial.runs == model->whole.initial.runs) agent = &model->whole;
    if (agent->initial_states) return agent->initial_states;
    State *next = agent->initial_states = ARENA_NEW(model->arena, State, agent->initial.size);
    for (size_t i = 0; i < agent->initial.run_count; i++)
        for (uint32_t k = 0; k < agent->initial.runs[i].length; k++)
            *next++ = agent->initial.runs[i].first + k;
    return agent->initial_states;
}

static Machine *new_site(GridModel *model, GridAgent *agent, Blocked blocked) {
    Terrain terrain = agent->terrain;
    terrain.blocked = blocked;
    return grid_machine_new(model->signature, &terrain, readings_of(model, agent),
                            initial_states(model, agent));
}

static const Machine *site_of(GridModel *model, GridAgent *agent, Blocked blocked) {
    if (!agent->sites[blocked]) agent->sites[blocked] = new_site(model, agent, blocked);
    return agent->sites[blocked];
}

static Rules *rules_for(GridModel *model, GridAgent *agent) {
    const Machine *site = site_of(model, agent, BLOCKED_CRASH);
    for (guint i = model->rules->len; i--;)
        if (rules_fit(model->rules->pdata[i], &agent->robot, site)) return model->rules->pdata[i];
    Rules *rules = rules_new(model->arena, &agent->robot, site, model->robot_sizes);
    g_ptr_array_add(model->rules, rules);
    return rules;
}

static const Machine *free_moving(GridModel *model, GridAgent *agent, Blocked blocked) {
    const Machine *site = site_of(model, agent, blocked);
    if (robot_is_point(&agent->robot)) return site;
    if (!agent->machines[blocked])
        agent->machines[blocked] = robot_machine_new(&agent->robot, rules_for(model, agent), site);
    return agent->machines[blocked];
}

static const Machine *machine_for(const Model *base, Range range, G_GNUC_UNUSED Budget *budget) {
    GridModel *model = (GridModel *)base;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&model->lock);
    GridAgent *agent = agent_at(model, range.agent);
    if (agent->on_path) return agent->on_path;
    return free_moving(model, agent,
                       range.variant == VARIANT_CRASH  ? BLOCKED_CRASH
                       : range.variant == VARIANT_BUMP ? BLOCKED_STAY
                                                       : agent->terrain.blocked);
}

bool grid_model_follow_path(GridModel *model, GridAgent *agent, PathFault *fault) {
    agent->on_path = path_follower_new(free_moving(model, agent, BLOCKED_FORBID), &agent->path, fault);
    return agent->on_path;
}

static bool stop_at_once(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const Situation *start) { return false; }

bool grid_model_has_start(GridModel *model, GridAgent *agent) {
    if (!agent->robot.require) return agent->initial.size;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&model->lock);
    g_autoptr(Machine) site = new_site(model, agent, BLOCKED_FORBID);
    return !robot_visit_starts(&agent->robot, site, stop_at_once, NULL);
}

static bool has_runs(const void *context, Range range) {
    return grid_model_has_start((GridModel *)context, agent_at(context, range.agent));
}

static bool owns(const GridModel *model, const GridAgent *agent, VariableId variable) {
    for (size_t i = 0; i < agent->region_count; i++)
        if (g_array_index(model->regions, Region, agent->first_region + i).variable == variable) return true;
    return false;
}

static bool defines(const void *context, Range range, VariableId variable) {
    const GridModel *model = context;
    const GridAgent *agent = agent_at(model, range.agent);
    return variable <= VAR_CRASHED || g_hash_table_contains(model->zone_maps, GUINT_TO_POINTER(variable)) ||
           robot_defines(&agent->robot, variable) || owns(model, agent, variable) ||
           owns(model, &model->whole, variable);
}

static bool cell_named(const void *context, const char *name, Value *value) {
    Cell cell;
    if (!grid_cell_named(&((const GridModel *)context)->grid, name, &cell)) return false;
    *value = cell;
    return true;
}

static void free_model(Model *model) { grid_model_free((GridModel *)model); }

Vocabulary grid_model_vocabulary(const GridModel *model) {
    return (Vocabulary){.signature = model->signature,
                        .agents = (const char *const *)model->agent_names->pdata,
                        .agent_count = model->agent_names->len,
                        .map = {model->grid.width, model->grid.height},
                        .is_grid = true,
                        .context = model,
                        .has_runs = has_runs,
                        .defines = defines,
                        .cell_named = cell_named};
}

/* The observers, the robots' variables and their costs. An observer may have its variable's name. */
static void list_shown(GridModel *model) {
    const Signature *signature = model->signature;
    const size_t most =
        model->grid.observer_count + signature_size(signature) + signature_cost_count(signature);
    ShownValue *shown = ARENA_NEW(model->arena, ShownValue, most), *next = shown;
    for (size_t i = 0; i < model->grid.observer_count; i++) {
        const GridObserver *observer = &model->grid.observers[i];
        const Variable *seen = signature_variable(signature, observer->variable);
        if (!seen->is_robot_variable || strcmp(seen->name, observer->name) != 0)
            *next++ = (ShownValue){observer->name, observer->variable};
    }
    for (VariableId id = 0; id < signature_size(signature); id++)
        if (signature_variable(signature, id)->is_robot_variable)
            *next++ = (ShownValue){signature_variable(signature, id)->name, id};
    for (VariableId id = FIRST_COST_VARIABLE; id < FIRST_COST_VARIABLE + signature_cost_count(signature);
         id++)
        *next++ = (ShownValue){signature_variable(signature, id)->name, id};
    model->model.shown = shown;
    model->model.shown_count = (size_t)(next - shown);
}

Model *grid_model_finish(GridModel *model) {
    static const ModelOps ops = {.machine = machine_for, .free = free_model};
    Grid *grid = &model->grid;
    grid->regions = (const Region *)model->regions->data;
    grid->region_count = model->regions->len;
    grid->observers = (const GridObserver *)model->observers->data;
    grid->observer_count = model->observers->len;

    Model *base = &model->model;
    base->ops = &ops;
    base->kind = MODEL_GRID;
    base->grid = grid;
    base->vocabulary = grid_model_vocabulary(model);
    list_shown(model);
    return base;
}
