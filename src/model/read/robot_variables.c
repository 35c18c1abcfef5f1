#include "model/read/robot_variables.h"

#include "base/limits.h"
#include <string.h>

enum { RANGE, VALUES, INITIAL, KEY_COUNT };

static const char *const keys[KEY_COUNT] = {"range", "values", "initial"};

static bool read_range(const Document *document, const Node *node, ValueRange *range) {
    if (node_length(node) != 2) return document_expected(document, node, "two numbers, as [0, 40]");
    Value *const ends[] = {&range->least, &range->most};
    for (size_t i = 0; i < 2; i++)
        if (!document_integer(document, &node->items[i], "a whole number", -LIMIT_ROBOT_VALUE,
                              LIMIT_ROBOT_VALUE, ends[i]))
            return false;
    return range->least <= range->most ||
           document_error(document, node, "this range is empty; its least value comes first");
}

static bool check_symbol_name(const Document *document, const Node *name) {
    if (!document_text(document, name, "a name")) return false;
    if (node_is_integer(name, &(int64_t){0}))
        return document_error(document, name, "'values' are names; give numbers as 'range: [least, most]'");
    return !node_is_boolean(name, &(bool){0}) ||
           document_error(document, name, "'values' are names; a variable without them is a Boolean");
}

static bool read_symbols(const RobotReader *reader, const Node *list, RobotVariable *variable) {
    const Document *document = reader->document;
    if (!document_expect(document, list, NODE_LIST, "a list of names, as [none, box]") ||
        !robot_within_limit(reader, list, list->count, LIMIT_ROBOT_RULES, "values"))
        return false;
    if (!list->count) return document_error(document, list, "a variable needs one value at least");
    Symbol *symbols = ARENA_NEW(reader->model->arena, Symbol, list->count);
    variable->symbols = symbols;
    variable->range = (ValueRange){0, -1};
    for (const Node *name = list->items; name < list->items + list->count; name++) {
        if (!check_symbol_name(document, name)) return false;
        const Symbol symbol = symbol_intern(name->text);
        if (robot_variable_has(variable, symbol))
            return document_error(document, name, "the value '%s' is repeated", name->text);
        symbols[++variable->range.most] = symbol;
    }
    return true;
}

static void give_headings(Arena *arena, RobotVariable *variable) {
    Symbol *symbols = ARENA_NEW(arena, Symbol, HEADING_COUNT);
    for (size_t i = 0; i < HEADING_COUNT; i++) symbols[i] = symbol_intern(robot_heading_names[i]);
    variable->symbols = symbols;
    variable->range = (ValueRange){0, HEADING_COUNT - 1};
}

/* The signature has the values of all robots that have this name. */
static bool declare(const RobotReader *reader, const Node *name, SortKind sort, RobotVariable *variable) {
    Signature *signature = reader->model->signature;
    if (!robot_declare(reader, name, (Variable){.sort = SORT(sort), .is_robot_variable = true},
                       &variable->id))
        return false;
    if (sort == SORT_INT) signature_widen(signature, variable->id, variable->range);
    if (sort == SORT_SYMBOL)
        signature_add_symbols(signature, variable->id, variable->symbols, robot_variable_size(variable));
    return robot_within_limit(reader, name, signature_variable(signature, variable->id)->symbol_count,
                              LIMIT_ROBOT_RULES, "values of all agents");
}

static bool read_value(const RobotReader *reader, const Node *node, const RobotVariable *variable,
                       Value *value) {
    const Document *document = reader->document;
    if (variable->symbols) {
        if (!document_text(document, node, "one of its values")) return false;
        *value = symbol_intern(node->text);
        return robot_check_symbol(reader, node, variable, (Symbol)*value);
    }
    if (signature_variable(reader->model->signature, variable->id)->sort.kind == SORT_INT)
        return document_integer(document, node, "a value in its range,", variable->range.least,
                                variable->range.most, value);
    bool truth;
    const bool is_heading =
        strcmp(signature_variable(reader->model->signature, variable->id)->name, "heading") == 0;
    if (!node_is_truth_word(node, &truth))
        return document_expected(document, node,
                                 is_heading ? "true or false, since the robot does not have 'moves: turning'"
                                            : "true or false, since it has neither 'range' nor 'values'");
    *value = truth;
    return true;
}

static bool read_initial(const RobotReader *reader, const Node *node, RobotVariable *variable) {
    const bool is_list = node->kind == NODE_LIST;
    const size_t count = is_list ? node->count : 1;
    if (!count) return document_error(reader->document, node, "'initial' has no value; leave it out for all");
    Value *values = ARENA_NEW(reader->model->arena, Value, count);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < count; i++) {
        Value *value = &values[variable->initial_count];
        if (!read_value(reader, is_list ? &node->items[i] : node, variable, value)) return false;
        if (g_hash_table_contains(seen, value)) continue;
        g_hash_table_add(seen, value);
        variable->initial_count++;
    }
    variable->initial = values;
    return true;
}

static bool read_variable(const RobotReader *reader, const Node *name, const Node *const *fields,
                          bool is_heading, RobotVariable *variable) {
    const Document *document = reader->document;
    const Node *domain = fields[RANGE] ? fields[RANGE] : fields[VALUES];
    if (fields[RANGE] && fields[VALUES])
        return document_error(document, fields[VALUES] - 1, "give only one of 'range' and 'values'");
    if (is_heading && domain)
        return document_error(
            document, domain - 1,
            "with 'moves: turning', 'heading' is up, right, down or left; give only 'initial'");
    variable->range = (ValueRange){false, true};
    if (is_heading) give_headings(reader->model->arena, variable);
    if ((fields[RANGE] && !read_range(document, domain, &variable->range)) ||
        (fields[VALUES] && !read_symbols(reader, domain, variable)))
        return false;
    const SortKind sort = variable->symbols ? SORT_SYMBOL : domain ? SORT_INT : SORT_BOOL;
    return declare(reader, name, sort, variable) &&
           (!fields[INITIAL] || read_initial(reader, fields[INITIAL], variable));
}

static bool add_variable(RobotReader *reader, const Node *name, const Node *const *fields, Turning turning,
                         RobotVariable *list) {
    const bool names_heading = strcmp(name->text, "heading") == 0;
    if (names_heading && turning == OTHERS_TURN && !fields[RANGE] && !fields[VALUES]) return true;
    RobotVariable *variable = &list[reader->robot->variable_count++];
    const bool is_heading = names_heading && turning == ROBOT_TURNS;
    if (is_heading) reader->robot->heading = variable;
    return read_variable(reader, name, fields, is_heading, variable);
}

static bool read_fields(const Document *document, const Node *variable, const Node **fields) {
    for (size_t key = 0; key < KEY_COUNT; key++)
        if (!document_check_given(document, variable, keys[key])) return false;
    return node_is_null(variable) ||
           document_fields(document, variable, "a variable, as {range: [0, 40], initial: 40}", keys,
                           KEY_COUNT, fields);
}

bool robot_read_variables(RobotReader *reader, const Node *variables, Turning turning) {
    const Document *document = reader->document;
    const size_t count = variables ? variables->count : 0;
    if (variables && (!document_expect(document, variables, NODE_MAPPING,
                                       "names and their variables, as {key: {initial: false}}") ||
                      !robot_within_limit(reader, variables, count,
                                          LIMIT_ROBOT_VARIABLES -
                                              (turning == ROBOT_TURNS && !node_get(variables, "heading")),
                                          "variables")))
        return false;
    RobotVariable *list = ARENA_NEW(reader->model->arena, RobotVariable, count + 1);
    reader->robot->variables = list;
    for (size_t i = 0; i < count; i++) {
        const Node *fields[KEY_COUNT] = {NULL};
        if (!read_fields(document, node_value(variables, i), fields) ||
            !add_variable(reader, node_key(variables, i), fields, turning, list))
            return false;
    }
    if (turning != ROBOT_TURNS || reader->robot->heading) return true;
    const Node name = {
        .text = "heading", .count = strlen("heading"), .line = document->root.line, .column = 1};
    return add_variable(reader, &name, (const Node *[KEY_COUNT]){NULL}, turning, list);
}
