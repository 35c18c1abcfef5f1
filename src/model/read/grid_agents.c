#include "model/read/grid_agents.h"

#include "base/limits.h"
#include <string.h>

enum { INITIAL, REGIONS, OBSTACLES, MOVES, BLOCKED, SHARED_COUNT, PATH = SHARED_COUNT, LOOP };

static const char *const keys[] = {"initial", "regions",   "obstacles", "moves", "blocked", "path",
                                   "loop",    "variables", "actions",   "rules", "require", "costs"};
enum { KEY_COUNT = G_N_ELEMENTS(keys) };

static const char *const move_sets[] = {"four", "eight", "turning"}; /* robot_yaml.c reads the last */

static bool check_listed_move(const Document *document, const Node *name) {
    if (name->kind != NODE_SCALAR) return true;
    for (size_t i = 0; i < G_N_ELEMENTS(move_sets); i++)
        if (g_ascii_strcasecmp(name->text, move_sets[i]) == 0)
            return document_error(document, name, "this is a set of moves; write 'moves: %s', with no list",
                                  move_sets[i]);
    for (size_t i = 0; i < TURNING_MOVES; i++)
        if (g_ascii_strcasecmp(name->text, robot_turning_names[i]) == 0 &&
            strcmp(robot_turning_names[i], "stay") != 0)
            return document_error(document, name,
                                  "the moves of a robot that turns cannot be listed; write 'moves: turning'");
    return true;
}

static bool read_moves(const Document *document, const Node *moves, Terrain *terrain) {
    size_t index;
    if (moves->kind != NODE_LIST) {
        if (!document_choice(document, moves, "set of moves", move_sets, G_N_ELEMENTS(move_sets), &index))
            return false;
        terrain_set_moves(terrain, index == 1 ? MOST_GRID_MOVES : FOUR_MOVES);
        return true;
    }
    bool listed[MOST_GRID_MOVES] = {false};
    terrain->move_count = 0;
    for (const Node *name = moves->items; name < moves->items + moves->count; name++) {
        if (!check_listed_move(document, name) ||
            !document_choice(document, name, "move", grid_move_names, MOST_GRID_MOVES, &index))
            return false;
        if (listed[index]) return document_error(document, name, "the move '%s' is repeated", name->text);
        listed[index] = true;
        terrain->moves[terrain->move_count++] = grid_move(terrain->grid, index);
    }
    return true;
}

bool grid_check_moves(const Document *document, const GridModel *model, const Node *moves) {
    Terrain scratch = model->whole.terrain;
    return read_moves(document, moves, &scratch);
}

static bool read_blocked(const Document *document, const Node *blocked, Terrain *terrain) {
    static const char *const rules[] = {
        [BLOCKED_FORBID] = "forbid", [BLOCKED_STAY] = "stay", [BLOCKED_CRASH] = "crash"};
    size_t index;
    if (!document_choice(document, blocked, "rule", rules, G_N_ELEMENTS(rules), &index)) return false;
    terrain->blocked = (Blocked)index;
    return true;
}

bool grid_check_name(const CellSetReader *reader, const Node *at, const char *kind, const char *name) {
    VariableId variable;
    if (!*name) return document_expected(reader->document, at, "a name");
    if (strcmp(name, "pos") == 0 || strcmp(name, "action") == 0)
        return document_error(reader->document, at, "every model has '%s'; choose another name", name);
    if (!signature_find(reader->model->signature, name, &variable)) return true;
    const Variable *known = signature_variable(reader->model->signature, variable);
    if ((known->is_robot_variable || known->is_cost) && strcmp(known->name, name) == 0)
        return document_error(reader->document, at, "'%s' is both %s and a %s; choose another name for one",
                              name, kind, known->is_cost ? "cost" : "variable");
    const GArray *observers = reader->model->observers;
    for (size_t i = 0; i < observers->len; i++)
        if (strcmp(g_array_index(observers, GridObserver, i).name, name) == 0)
            return document_error(reader->document, at, "'%s' is both a region and an observer", name);
    return true;
}

static bool read_region(CellSetReader *reader, const Node *name, const uint8_t *open) {
    CellSet cells;
    if (!grid_check_name(reader, name, "a region", name->text) || !cells_read(reader, name + 1, open, &cells))
        return false;
    const NamedSet *common = region_table_find(reader->common, name->text);
    if (common && reader->own && common->used)
        return document_error(reader->document, name,
                              "the model's other sets rest on '%s', so an agent cannot replace it",
                              name->text);
    if (common && !reader->own && !common->used && common->cells.size)
        diag_warning(reader->document->diagnostics, document_span(reader->document, name),
                     "this replaces the cells that the map marks as '%s'; name it in the set to keep them",
                     name->text);
    region_table_define(reader->own ? reader->own : reader->common, name, name->text, cells);
    return true;
}

static bool read_regions(CellSetReader *reader, const Node *regions, const uint8_t *open) {
    if (!document_expect(reader->document, regions, NODE_MAPPING, "names and their sets of cells"))
        return false;
    for (size_t i = 0; i < regions->count; i++)
        if (!read_region(reader, node_key(regions, i), open)) return false;
    return true;
}

/* A region's single cells must be free, and obstacles may name regions. So the obstacles are read twice:
 * without the regions, and then with them. */
static bool read_walls_and_regions(CellSetReader *reader, const Node *const *fields, uint8_t *open) {
    CellSet walls;
    if (fields[OBSTACLES]) {
        if (!cells_read_unnamed(reader, fields[OBSTACLES], &walls)) return false;
        cell_set_paint(&walls, open, 0);
    }
    if (fields[REGIONS] && !read_regions(reader, fields[REGIONS], open)) return false;
    if (fields[OBSTACLES]) {
        if (!cells_read(reader, fields[OBSTACLES], NULL, &walls)) return false;
        cell_set_paint(&walls, open, 0);
    }
    return true;
}

/* `open` is the agent's walls, and is written only if it has obstacles. */
static bool read_shared(CellSetReader *reader, const Node *owner, const Node *const *fields, GridAgent *agent,
                        uint8_t *open) {
    const Document *document = reader->document;
    agent->terrain.open = open;
    if (!read_walls_and_regions(reader, fields, open) ||
        (fields[MOVES] && !read_moves(document, fields[MOVES], &agent->terrain)) ||
        (fields[BLOCKED] && !read_blocked(document, fields[BLOCKED], &agent->terrain)) ||
        (fields[INITIAL] && !cells_read(reader, fields[INITIAL], open, &agent->initial)))
        return false;
    if ((fields[INITIAL] || fields[OBSTACLES]) && !cells_keep(reader, owner, open, &agent->initial))
        return false;
    if (fields[INITIAL] && !agent->initial.size)
        return document_error(document, fields[INITIAL], "'initial' has no free cell");
    const GPtrArray *sets = (reader->own ? reader->own : reader->common)->sets;
    for (size_t i = 0; i < sets->len; i++) {
        const NamedSet *set = sets->pdata[i];
        CellSet cells = set->cells;
        if (!grid_check_name(reader, set->at, "a region", set->name) ||
            !cells_keep(reader, owner, open, &cells))
            return false;
        grid_model_add_region(reader->model, set->name, cells);
    }
    return true;
}

bool grid_read_whole(CellSetReader *reader) {
    const Node *root = &reader->document->root, *fields[SHARED_COUNT];
    for (size_t i = 0; i < SHARED_COUNT; i++) fields[i] = node_get_given(root, keys[i]);
    return read_shared(reader, root, fields, &reader->model->whole, reader->model->open);
}

static bool read_path(const CellSetReader *reader, const Node *const *fields, GridAgent *agent) {
    const Node *path = fields[PATH];
    bool loops = false;
    if (fields[INITIAL])
        return document_error(reader->document, fields[INITIAL] - 1, "an agent with a 'path' starts on it");
    if (fields[LOOP] && !document_boolean(reader->document, fields[LOOP], &loops)) return false;
    if (!document_expect(reader->document, path, NODE_LIST, "a list of cells")) return false;
    if (!path->count) return document_error(reader->document, path, "the path has no cell");
    Cell *cells = ARENA_NEW(reader->model->arena, Cell, path->count);
    for (size_t i = 0; i < path->count; i++)
        if (!cells_read_one(reader, &path->items[i], agent->terrain.open, &cells[i])) return false;
    agent->path = (Path){cells, path->count, loops};
    agent->initial =
        (CellSet){arena_copy(reader->model->arena, &(CellRun){cells[0], 1}, sizeof(CellRun)), 1, 1};
    return true;
}

/* The maps of agents with obstacles of their own. Equal ones are kept once. */
typedef struct WallMaps {
    GPtrArray *kept;
    uint8_t *spare;
} WallMaps;

static uint8_t *copy_walls(GridModel *model, WallMaps *walls) {
    if (!walls->spare) walls->spare = ARENA_NEW(model->arena, uint8_t, model->grid.cell_count);
    return memcpy(walls->spare, model->open, model->grid.cell_count);
}

static bool share_walls(const CellSetReader *reader, const Node *at, WallMaps *walls, Terrain *terrain) {
    const size_t size = terrain->grid->cell_count;
    for (size_t i = 0; i < walls->kept->len; i++) {
        if (memcmp(walls->kept->pdata[i], walls->spare, size) != 0) continue;
        terrain->open = walls->kept->pdata[i];
        return true;
    }
    g_ptr_array_add(walls->kept, g_steal_pointer(&walls->spare));
    return walls->kept->len * size <= LIMIT_FILE_BYTES ||
           document_error(reader->document, at,
                          "the maps of agents with their own obstacles pass the limit of %d MB",
                          LIMIT_FILE_BYTES >> 20);
}

static bool check_agent_name(const CellSetReader *reader, const Node *name, size_t from_scenario) {
    const GPtrArray *names = reader->model->agent_names;
    if (!document_text(reader->document, name, "an agent's name")) return false;
    if (strcmp(name->text, "crash") == 0 || strcmp(name->text, "bump") == 0)
        return document_error(reader->document, name, "every grid has the agent '%s'; choose another name",
                              name->text);
    for (size_t i = 0; i < from_scenario; i++)
        if (strcmp(names->pdata[i], name->text) == 0)
            return document_error(reader->document, name, "the scenario has an agent '%s' too", name->text);
    return names->len < LIMIT_TRACES ||
           document_error(reader->document, name, "more agents than the limit of %d", LIMIT_TRACES);
}

static bool read_agent(CellSetReader *reader, const Node *name, WallMaps *walls) {
    const Document *document = reader->document;
    const Node *fields[KEY_COUNT] = {NULL};
    if (!node_is_null(name + 1) &&
        !document_fields(document, name + 1, "an agent, as {initial: [0, 0]}", keys, KEY_COUNT, fields))
        return false;
    GridAgent *agent = grid_model_add_agent(reader->model, name->text);
    uint8_t *open = fields[OBSTACLES] ? copy_walls(reader->model, walls) : reader->model->open;
    g_auto(RegionTable) own = region_table_new();
    reader->own = &own;
    const bool read = read_shared(reader, name, fields, agent, open);
    reader->own = NULL;
    if (!read || (fields[OBSTACLES] && !share_walls(reader, fields[OBSTACLES], walls, &agent->terrain)))
        return false;
    if (fields[PATH]) return read_path(reader, fields, agent);
    if (fields[LOOP]) return document_error(document, fields[LOOP] - 1, "'loop' needs a 'path'");
    return agent->initial.size ||
           document_error(document, name, "the agent '%s' has no free cell to start on; give it 'initial'",
                          name->text);
}

bool grid_read_agents(CellSetReader *reader, const Node *agents) {
    if (!document_expect(reader->document, agents, NODE_MAPPING, "names and their agents")) return false;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    g_ptr_array_add(kept, reader->model->open);
    WallMaps walls = {.kept = kept};
    const size_t from_scenario = reader->model->agents->len;
    for (size_t i = 0; i < agents->count; i++)
        if (!check_agent_name(reader, node_key(agents, i), from_scenario) ||
            !read_agent(reader, node_key(agents, i), &walls))
            return false;
    return true;
}

bool grid_follow_paths(const Document *document, GridModel *model, const Node *agents) {
    const size_t from_scenario = model->agents->len - agents->count;
    for (size_t i = 0; i < agents->count; i++) {
        GridAgent *agent = model->agents->pdata[from_scenario + i];
        PathFault fault;
        if (!agent->path.cells || grid_model_follow_path(model, agent, &fault)) continue;
        const Node *cells = node_get(node_value(agents, i), "path")->items;
        const bool is_last = fault.index + 1 == agent->path.length;
        document_error(document, &cells[fault.index + !is_last], "the path cannot %s: %s",
                       is_last ? "loop" : "go on", fault.reason);
        g_free(fault.reason);
        return false;
    }
    return true;
}
