/* A grid's YAML: its cells, from one of four places, then what the model and its agents make of them. */
#include "base/limits.h"
#include "model/read/formats.h"
#include "model/read/grid_agents.h"
#include "model/read/movingai.h"
#include "model/read/picture.h"
#include "model/read/robot_yaml.h"
#include "model/read/ros.h"
#include "model/read/text.h"
#include <string.h>

enum { MAP, SIZE, MAP_FILE, SCENARIO, LEGEND, ORIGIN, CELL_SIZE, OBSERVE, AGENTS, NAME, STEP, INITIAL };

static const char *const keys[] = {"map",       "size",      "map_file", "scenario", "legend",    "origin",
                                   "cell_size", "observe",   "agents",   "name",     "step",      "initial",
                                   "regions",   "obstacles", "moves",    "blocked",  "variables", "actions",
                                   "rules",     "require",   "costs"};

typedef struct GridFile {
    const Document *document;
    const Node *fields[G_N_ELEMENTS(keys)];
    const Source *scenario;
    bool y_up;
} GridFile;

static Source *load_named(const Document *document, const Node *name) {
    if (!document_text(document, name, "a file's name")) return NULL;
    g_autofree char *path = path_beside(document->source, name->text);
    return source_load(path, document_span(document, name), document->diagnostics);
}

static bool names_ros_map(const Node *file) {
    return file && file->kind == NODE_SCALAR &&
           (path_has_extension(file->text, "yaml") || path_has_extension(file->text, "yml"));
}

static bool check_keys(GridFile *file) {
    static const char *const origins[] = {"top-left", "bottom-left"};
    const Document *document = file->document;
    const Node *const *fields = file->fields;
    const int sources = !!fields[MAP] + !!fields[SIZE] + !!fields[MAP_FILE];
    if (sources > 1)
        return document_error(document, fields[fields[MAP_FILE] ? MAP_FILE : SIZE] - 1,
                              "give only one of 'map', 'size' and 'map_file'");
    if (!sources && !fields[SCENARIO])
        return document_error(document, &document->root,
                              "a grid needs 'map', 'size' or 'map_file', and a graph 'states'");
    if (fields[LEGEND] && !fields[MAP])
        return document_error(document, fields[LEGEND] - 1, "'legend' needs a 'map'");
    size_t origin = names_ros_map(fields[MAP_FILE]);
    if (fields[CELL_SIZE] && !origin)
        return document_error(document, fields[CELL_SIZE] - 1,
                              "'cell_size' needs a ROS map's .yaml as 'map_file'");
    if (fields[ORIGIN] && !document_choice(document, fields[ORIGIN], "corner", origins, 2, &origin))
        return false;
    file->y_up = origin;
    return true;
}

static GridModel *read_size(const GridFile *file) {
    const Node *size = file->fields[SIZE];
    int64_t sides[2];
    if (size->kind != NODE_LIST || size->count != 2) {
        document_expected(file->document, size, "two numbers, as [width, height]");
        return NULL;
    }
    for (size_t i = 0; i < 2; i++)
        if (!document_integer(file->document, &size->items[i], "a side within the limits,", 1, LIMIT_MAP_SIDE,
                              &sides[i]))
            return NULL;
    GridModel *model = grid_model_new((int)sides[0], (int)sides[1], file->y_up);
    grid_model_open_all(model);
    return model;
}

static GridModel *read_map_file(const GridFile *file) {
    const Document *document = file->document;
    const Node *name = file->fields[MAP_FILE], *cell_size = file->fields[CELL_SIZE];
    if (name->kind == NODE_SCALAR &&
        (path_has_extension(name->text, "pgm") || path_has_extension(name->text, "png") ||
         path_has_extension(name->text, "ppm") || path_has_extension(name->text, "bmp"))) {
        document_error(document, name, "name the ROS map's .yaml here, not its image");
        return NULL;
    }
    g_autoptr(Source) source = load_named(document, name);
    if (!source) return NULL;
    if (!names_ros_map(name)) return movingai_map(source, file->y_up, document->diagnostics);
    CellSize size = {0};
    if (cell_size) {
        if (!document_real(document, cell_size, "a length in metres", &size.metres)) return NULL;
        size.at = document_span(document, cell_size);
    }
    g_autoptr(Document) ros = document_parse(source, document->diagnostics);
    return ros ? ros_map(ros, size, file->y_up) : NULL;
}

static GridModel *read_cells(const GridFile *file, RegionTable *regions) {
    const Node *const *fields = file->fields;
    if (fields[MAP]) return picture_read(file->document, fields[MAP], fields[LEGEND], file->y_up, regions);
    if (fields[SIZE]) return read_size(file);
    if (fields[MAP_FILE]) return read_map_file(file);
    return scenario_map(file->scenario, file->y_up, file->document->diagnostics);
}

/* Two different sets of zones must not look alike. */
static bool check_zone_names(const Document *document, const Node *list, const ZoneOverlay *overlay) {
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (const Zone *part = overlay->parts; part < overlay->parts + overlay->part_count; part++)
        if (!g_hash_table_add(names, GUINT_TO_POINTER(part->name)))
            return document_error(document, list,
                                  "'%s' is also what is seen where zones overlap; name the zones without '+'",
                                  symbol_name(part->name));
    return true;
}

static bool read_zones(CellSetReader *reader, const char *name, const Node *list) {
    GridModel *model = reader->model;
    g_autofree Zone *zones = g_new(Zone, list->count);
    for (size_t i = 0; i < list->count; i++) {
        const Node *cells = node_value(list, i);
        if (!document_text(reader->document, node_key(list, i), "a zone's name") ||
            !cells_read(reader, cells, model->open, &zones[i].cells) ||
            !cells_keep(reader, cells, model->open, &zones[i].cells))
            return false;
        zones[i].name = symbol_intern(node_key(list, i)->text);
    }
    ZoneOverlay overlay;
    if (!cells_overlay(reader, list, zones, &overlay) || !check_zone_names(reader->document, list, &overlay))
        return false;
    grid_model_observe_zones(model, name, &overlay);
    return true;
}

/* `x`, `y` or a robot's variable. */
static bool find_seen(const GridModel *model, const Node *seen, VariableId *variable) {
    if (seen->kind != NODE_SCALAR) return false;
    *variable = *seen->text == 'x' ? VAR_X : VAR_Y;
    return strcmp(seen->text, "x") == 0 || strcmp(seen->text, "y") == 0 ||
           (signature_find(model->signature, seen->text, variable) &&
            signature_variable(model->signature, *variable)->is_robot_variable);
}

static bool read_observer(CellSetReader *reader, const Node *name) {
    const Node *seen = name + 1;
    VariableId variable;
    const bool sees_value = find_seen(reader->model, seen, &variable);
    const bool keeps_name = sees_value && variable > VAR_CRASHED && strcmp(seen->text, name->text) == 0;
    if (!keeps_name && !grid_check_name(reader, name, "an observer", name->text)) return false;
    if (region_table_find(reader->common, name->text))
        return document_error(reader->document, name, "'%s' is both a region and an observer", name->text);
    if (seen->kind == NODE_MAPPING && !node_get(seen, "rect")) return read_zones(reader, name->text, seen);
    if (!sees_value)
        return document_expected(reader->document, seen,
                                 "x, y, a variable, or named zones as {west: {rect: [0, 0, 2, 2]}}");
    grid_model_observe_value(reader->model, name->text, variable);
    return true;
}

static bool read_observers(CellSetReader *reader, const Node *observe) {
    if (!document_expect(reader->document, observe, NODE_MAPPING, "names and what each sees, as {row: y}"))
        return false;
    for (size_t i = 0; i < observe->count; i++)
        if (!read_observer(reader, node_key(observe, i))) return false;
    return true;
}

/* `count` comes from --agents, which wins, and is 0 for all. */
static Source *load_scenario(const Document *document, const Node *scenario, size_t *count) {
    static const char *const scenario_keys[] = {"file", "agents"};
    const Node *fields[2];
    int64_t agents = 0;
    if (!document_fields(document, scenario, "{file: …, agents: …}", scenario_keys, 2, fields) ||
        !document_require(document, scenario, "file") ||
        (fields[1] && !document_integer(document, fields[1], "a number of agents", 1, LIMIT_TRACES, &agents)))
        return NULL;
    if (!*count) *count = (size_t)agents;
    return load_named(document, fields[0]);
}

static bool read_contents(const GridFile *file, CellSetReader *reader, size_t agent_count) {
    const Document *document = file->document;
    const Node *const *fields = file->fields;
    GridModel *model = reader->model;
    g_autoptr(GArray) robots = robots_declare(document, model);
    if (!robots || !grid_read_whole(reader) || (fields[OBSERVE] && !read_observers(reader, fields[OBSERVE])))
        return false;
    if (file->scenario && (!grid_check_name(reader, fields[SCENARIO], "a region", "goal") ||
                           !scenario_add_agents(file->scenario, agent_count, model, document->diagnostics)))
        return false;
    if (fields[AGENTS] && !grid_read_agents(reader, fields[AGENTS])) return false;
    if (!fields[INITIAL] && !model->agents->len)
        return document_require(document, &document->root, "initial");
    if (!robots_read(document, model, robots)) return false;
    if (fields[AGENTS] && !grid_follow_paths(document, model, fields[AGENTS])) return false;
    if (fields[STEP] && !document_seconds(document, fields[STEP], &model->model.step_seconds)) return false;
    if (!fields[NAME]) return true;
    if (!document_text(document, fields[NAME], "a title")) return false;
    model->model.name = arena_text(model->arena, fields[NAME]->text, fields[NAME]->count);
    return true;
}

Model *grid_yaml_read(const Document *document, G_GNUC_UNUSED GPtrArray *sources,
                      const ReadOptions *options) {
    GridFile file = {.document = document};
    if (!document_fields(document, &document->root, "a grid", keys, G_N_ELEMENTS(keys), file.fields) ||
        !check_keys(&file))
        return NULL;
    size_t agent_count = options->agents;
    g_autoptr(Source) scenario = NULL;
    if (file.fields[SCENARIO]) {
        scenario = load_scenario(document, file.fields[SCENARIO], &agent_count);
        if (!scenario) return NULL;
        file.scenario = scenario;
    }
    g_auto(RegionTable) regions = region_table_new();
    g_autoptr(GridModel) model = read_cells(&file, &regions);
    CellSetReader reader = {.document = document, .model = model, .common = &regions};
    return model && read_contents(&file, &reader, agent_count) ? grid_model_finish(g_steal_pointer(&model))
                                                               : NULL;
}
