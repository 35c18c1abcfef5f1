#include "model/read/robot_costs.h"

#include "base/limits.h"
#include "model/read/ros.h"

enum { WHEN, ADD, IMAGE, KEY_COUNT };

static const char *const keys[KEY_COUNT] = {"when", "add", "image"};

static bool declare(const RobotReader *reader, const Node *name, VariableId *id) {
    return robot_declare(reader, name, (Variable){.sort = SORT(SORT_INT), .is_cost = true}, id);
}

bool robot_declare_costs(const RobotReader *reader, const Node *costs) {
    if (!document_expect(reader->document, costs, NODE_MAPPING,
                         "names and their costs, as {energy: [{add: 1}]}") ||
        !robot_within_limit(reader, costs, costs->count, LIMIT_ROBOT_VARIABLES, "costs"))
        return false;
    for (size_t i = 0; i < costs->count; i++)
        if (!declare(reader, node_key(costs, i), &(VariableId){0})) return false;
    return true;
}

static const uint8_t *read_image(const RobotReader *reader, const Node *name) {
    const Document *document = reader->document;
    if (!document_text(document, name, "an image's name")) return NULL;
    const uint8_t *by_cell = g_hash_table_lookup(reader->images, name->text);
    if (by_cell) return by_cell;
    if (g_hash_table_size(reader->images) * (size_t)reader->model->grid.cell_count > LIMIT_FILE_BYTES) {
        document_error(document, name, "the images of costs pass the limit of %d MB", LIMIT_FILE_BYTES >> 20);
        return NULL;
    }
    by_cell = ros_cost_image(document, name, reader->model);
    if (by_cell) g_hash_table_insert(reader->images, (char *)name->text, (uint8_t *)by_cell);
    return by_cell;
}

/* Adds what the part can cost to `total`. */
static bool read_part(RobotReader *reader, const Node *node, CostPart *part, ValueRange *total) {
    const Document *document = reader->document;
    const Node *fields[KEY_COUNT];
    if (!document_fields(document, node, "a part of a cost, as {when: mud, add: 4}", keys, KEY_COUNT, fields))
        return false;
    if (fields[ADD] && fields[IMAGE])
        return document_error(document, fields[IMAGE] - 1, "give only one of 'add' and 'image'");
    part->when = robot_read_when(reader, node);
    if (!part->when) return false;
    if (fields[IMAGE]) {
        part->by_cell = read_image(reader, fields[IMAGE]);
        total->most += DARKNESS_OF_BLACK;
        return part->by_cell;
    }
    if (!document_require(document, node, "add") ||
        !document_integer(document, fields[ADD], "a whole number", 0, LIMIT_STEP_COST, &part->add))
        return false;
    total->least += expr_is_bool(part->when, true) ? part->add : 0;
    total->most += part->add;
    return true;
}

/* A list of parts, or one alone. */
static bool read_cost(RobotReader *reader, const Node *name, RobotCost *cost) {
    const Node *list = name + 1;
    const bool is_list = list->kind == NODE_LIST;
    cost->part_count = is_list ? list->count : 1;
    if (!declare(reader, name, &cost->id) ||
        !robot_within_limit(reader, list, cost->part_count, LIMIT_ROBOT_RULES, "parts of a cost"))
        return false;
    CostPart *parts = ARENA_NEW(reader->model->arena, CostPart, cost->part_count);
    ValueRange total = {0, 0};
    for (size_t i = 0; i < cost->part_count; i++)
        if (!read_part(reader, is_list ? &list->items[i] : list, &parts[i], &total)) return false;
    cost->parts = parts;
    signature_widen(reader->model->signature, cost->id, total);
    return total.most <= LIMIT_STEP_COST ||
           document_error(reader->document, name, "the parts of '%s' add up to more than the limit of %d",
                          name->text, LIMIT_STEP_COST);
}

bool robot_read_costs(RobotReader *reader, const Node *costs) {
    Robot *robot = reader->robot;
    RobotCost *list = ARENA_NEW(reader->model->arena, RobotCost, costs->count);
    robot->costs = list;
    reader->costs = costs;
    while (robot->cost_count < costs->count &&
           read_cost(reader, node_key(costs, robot->cost_count), &list[robot->cost_count]))
        robot->cost_count++;
    return robot->cost_count == costs->count;
}
