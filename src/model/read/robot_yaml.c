#include "model/read/robot_yaml.h"

#include "base/limits.h"
#include "model/read/grid_agents.h"
#include "model/read/robot_costs.h"
#include "model/read/robot_variables.h"
#include <string.h>

enum { MOVES, VARIABLES, ACTIONS, RULES, REQUIRE, COSTS, KEY_COUNT };

static const char *const keys[KEY_COUNT] = {"moves", "variables", "actions", "rules", "require", "costs"};

/* The keys that hold for the model, or for one agent. */
typedef struct RobotKeys {
    const Node *at; /* the agent's name, or the root */
    const Node *fields[KEY_COUNT];
    bool has_own; /* an agent gives one of them */
    Turning turning;
    Robot declared; /* only its variables */
} RobotKeys;

static bool is_turning(const Node *moves) {
    return moves && moves->kind == NODE_SCALAR && strcmp(moves->text, "turning") == 0;
}

/* Those of the model, and then of each entry of `agents`. */
static GArray *gather_keys(const Document *document) {
    const Node *root = &document->root, *agents = node_get_given(root, "agents");
    GArray *all = g_array_new(false, false, sizeof(RobotKeys));
    RobotKeys common = {.at = root};
    for (size_t key = 0; key < KEY_COUNT; key++) common.fields[key] = node_get_given(root, keys[key]);
    g_array_append_val(all, common);
    bool some_turn = is_turning(common.fields[MOVES]);
    for (size_t i = 0; agents && agents->kind == NODE_MAPPING && i < MIN(agents->count, LIMIT_TRACES); i++) {
        RobotKeys own = common;
        own.at = node_key(agents, i);
        for (size_t key = 0; key < KEY_COUNT; key++) {
            const Node *field = node_get_given(node_value(agents, i), keys[key]);
            if (field) own.fields[key] = field, own.has_own = true;
        }
        some_turn |= is_turning(own.fields[MOVES]);
        g_array_append_val(all, own);
    }
    for (RobotKeys *each = (RobotKeys *)all->data; each < (RobotKeys *)all->data + all->len; each++)
        each->turning = is_turning(each->fields[MOVES]) ? ROBOT_TURNS
                        : some_turn                     ? OTHERS_TURN
                                                        : NOBODY_TURNS;
    return all;
}

/* In an agent, an empty key might mean "none" or "as the model's". */
static bool check_given(const Document *document, const RobotKeys *own) {
    if (own->at == &document->root) return document_check_given(document, own->at, keys[REQUIRE]);
    for (size_t key = VARIABLES; key < KEY_COUNT; key++)
        if (!document_check_given(document, own->at + 1, keys[key])) return false;
    return true;
}

GArray *robots_declare(const Document *document, GridModel *model) {
    g_autoptr(GArray) all = gather_keys(document);
    for (const RobotKeys *own = (RobotKeys *)all->data; own < (RobotKeys *)all->data + all->len; own++)
        if (!check_given(document, own) ||
            (own->fields[MOVES] && !grid_check_moves(document, model, own->fields[MOVES])))
            return NULL;
    const RobotKeys *inheritors[2] = {NULL}; /* of the model's variables: without and with turning */
    for (guint i = 0; i < all->len; i++) {
        RobotKeys *own = &g_array_index(all, RobotKeys, i);
        RobotReader reader = {.document = document, .model = model, .robot = &own->declared};
        const RobotKeys **inherited = &inheritors[own->turning == ROBOT_TURNS];
        const bool inherits = own->fields[VARIABLES] == g_array_index(all, RobotKeys, 0).fields[VARIABLES];
        if (inherits && *inherited)
            own->declared = (*inherited)->declared;
        else if (!robot_read_variables(&reader, own->fields[VARIABLES], own->turning))
            return NULL;
        if (inherits) *inherited = own;
        if (own->fields[COSTS] && !robot_declare_costs(&reader, own->fields[COSTS])) return NULL;
    }
    return g_steal_pointer(&all);
}

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0) return true;
    return false;
}

static void add_action_names(Signature *signature, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        signature_add_symbols(signature, VAR_ACTION, &(Symbol){symbol_intern(names[i])}, 1);
}

static bool declare_actions(const RobotReader *reader, const Node *actions) {
    const Document *document = reader->document;
    if (!document_expect(document, actions, NODE_MAPPING,
                         "names and where each can be taken, as {take: shelf}") ||
        !robot_within_limit(reader, actions, actions->count, LIMIT_ROBOT_ACTIONS, "actions"))
        return false;
    for (size_t i = 0; i < actions->count; i++) {
        const Node *name = node_key(actions, i);
        if (!document_text(document, name, "an action's name")) return false;
        if (is_among(name->text, grid_move_names, MOST_GRID_MOVES) ||
            is_among(name->text, robot_turning_names, TURNING_MOVES))
            return document_error(document, name, "'%s' is a move; choose another name", name->text);
        add_action_names(reader->model->signature, &name->text, 1);
    }
    return robot_within_limit(reader, actions,
                              signature_variable(reader->model->signature, VAR_ACTION)->symbol_count,
                              LIMIT_ROBOT_RULES, "actions of all agents");
}

/* The values of `action`: the moves of all that can run, and then their other actions. */
static bool list_actions(const RobotReader *reader, const GArray *all) {
    GridModel *model = reader->model;
    const RobotKeys *each = (const RobotKeys *)all->data;
    const bool has_scenario = model->agents->len >= all->len;
    bool some_shift = false;
    for (guint i = model->whole.initial.size || has_scenario ? 0 : 1; i < all->len; i++)
        some_shift |= each[i].turning != ROBOT_TURNS;
    if (!some_shift) signature_clear_symbols(model->signature, VAR_ACTION);
    if (each->turning != NOBODY_TURNS) add_action_names(model->signature, robot_turning_names, TURNING_MOVES);
    for (guint i = 0; i < all->len; i++)
        if (each[i].fields[ACTIONS] && (!i || each[i].fields[ACTIONS] != each->fields[ACTIONS]) &&
            !declare_actions(reader, each[i].fields[ACTIONS]))
            return false;
    return true;
}

static bool read_actions(RobotReader *reader, const Node *actions) {
    RobotAction *list = ARENA_NEW(reader->model->arena, RobotAction, actions->count);
    for (size_t i = 0; i < actions->count; i++) {
        list[i] = (RobotAction){symbol_intern(node_key(actions, i)->text),
                                robot_read_condition(reader, node_value(actions, i))};
        if (!list[i].where) return false;
    }
    reader->robot->actions = list;
    reader->robot->action_count = actions->count;
    return true;
}

static const RobotVariable *find_variable(RobotReader *reader, const Node *name) {
    const Robot *robot = reader->robot;
    const Signature *signature = reader->model->signature;
    const char *known[LIMIT_ROBOT_VARIABLES];
    for (size_t i = 0; i < robot->variable_count; i++) {
        known[i] = signature_variable(signature, robot->variables[i].id)->name;
        if (strcmp(known[i], name->text) == 0) return &robot->variables[i];
    }
    const Span at = document_span(reader->document, name);
    VariableId id;
    if (!signature_find(signature, name->text, &id))
        diag_unknown(reader->document->diagnostics, at, "variable", name->text, known, robot->variable_count);
    else if (signature_variable(signature, id)->is_robot_variable && !robot_defines(robot, id))
        robot_lacks(reader, at, name->text);
    else
        diag_error(reader->document->diagnostics, at, "a rule sets only 'variables', and '%s' is none",
                   name->text);
    return NULL;
}

static bool read_rule(RobotReader *reader, const Node *rule, GArray *updates) {
    static const char *const rule_keys[] = {"when", "set"};
    const Document *document = reader->document;
    const Node *fields[2];
    if (!document_fields(document, rule, "a rule, as {when: charger, set: {battery: 40}}", rule_keys, 2,
                         fields))
        return false;
    const Expr *when = robot_read_when(reader, rule);
    const Node *set = when ? document_require(document, rule, "set") : NULL;
    if (!set ||
        !document_expect(document, set, NODE_MAPPING, "variables and their new values, as {key: true}") ||
        !robot_within_limit(reader, rule, updates->len + set->count, LIMIT_ROBOT_RULES,
                            "values set by rules"))
        return false;
    for (size_t i = 0; i < set->count; i++) {
        const RobotVariable *variable = find_variable(reader, node_key(set, i));
        const Expr *value = variable ? robot_read_value(reader, node_value(set, i), variable) : NULL;
        if (!value) return false;
        const RobotUpdate update = {when, (size_t)(variable - reader->robot->variables), value};
        g_array_append_val(updates, update);
    }
    return true;
}

static bool read_rules(RobotReader *reader, const Node *rules) {
    if (!document_expect(reader->document, rules, NODE_LIST, "a list of rules, each after a '-'"))
        return false;
    g_autoptr(GArray) updates = g_array_new(false, false, sizeof(RobotUpdate));
    for (size_t i = 0; i < rules->count; i++)
        if (!read_rule(reader, &rules->items[i], updates)) return false;
    reader->robot->updates =
        arena_copy(reader->model->arena, updates->data, updates->len * sizeof(RobotUpdate));
    reader->robot->update_count = updates->len;
    return true;
}

static bool read_robot(RobotReader *reader, const RobotKeys *own, int agent, Robot *robot) {
    const Node *const *fields = own->fields;
    static const RobotAction no_actions[1]; /* so that a loop may add a count of 0 to each pointer */
    static const RobotUpdate no_updates[1];
    static const RobotCost no_costs[1];
    *robot = own->declared;
    robot->actions = no_actions, robot->updates = no_updates, robot->costs = no_costs;
    reader->agent = agent;
    reader->robot = robot;
    reader->costs = NULL;
    if ((fields[COSTS] && !robot_read_costs(reader, fields[COSTS])) ||
        (fields[ACTIONS] && !read_actions(reader, fields[ACTIONS])) ||
        (fields[RULES] && !read_rules(reader, fields[RULES])))
        return false;
    if (fields[REQUIRE]) robot->require = robot_read_requirement(reader, fields[REQUIRE]);
    return !fields[REQUIRE] || robot->require;
}

static bool check_size(const RobotReader *reader, const RobotKeys *own, const GridAgent *agent) {
    const Node *at = own->fields[VARIABLES] ? own->fields[VARIABLES] - 1 : own->at;
    double valuations = 1, starts = (double)agent->initial.size;
    for (size_t i = 0; i < agent->robot.variable_count; i++) {
        const RobotVariable *variable = &agent->robot.variables[i];
        valuations *= (double)robot_variable_size(variable);
        starts *= (double)(variable->initial ? variable->initial_count : robot_variable_size(variable));
    }
    if (valuations > (double)((uint64_t)1 << LIMIT_ROBOT_VALUATIONS_LOG2))
        return document_error(reader->document, at,
                              "the variables have %.3g combinations of values, and the limit is 2^%d",
                              valuations, LIMIT_ROBOT_VALUATIONS_LOG2);
    return starts <= LIMIT_ROBOT_STARTS ||
           document_error(
               reader->document, at,
               "the initial cells times the initial values are more than the limit of %d; give the "
               "variables 'initial'",
               LIMIT_ROBOT_STARTS);
}

static bool check_start(const RobotReader *reader, const RobotKeys *own, GridAgent *agent, const char *name) {
    return !own->fields[REQUIRE] || grid_model_has_start(reader->model, agent) ||
           document_error(reader->document, own->fields[REQUIRE], "no initial state%s%s%s meets 'require'",
                          name ? " of the agent '" : "", name ? name : "", name ? "'" : "");
}

/* The model's keys may rest on names that only its agents have. It then has no runs of its own. */
static bool read_whole(RobotReader *reader, const RobotKeys *own, bool *is_complete) {
    GridAgent *whole = &reader->model->whole;
    if (reader->model->agents->len) {
        g_auto(Diagnostics) unheard = {0};
        Document quiet = *reader->document;
        quiet.diagnostics = &unheard;
        RobotReader trial = *reader;
        trial.document = &quiet;
        *is_complete = read_robot(&trial, own, NO_AGENT, &whole->robot) || !trial.lacks_name;
    }
    if (*is_complete)
        return read_robot(reader, own, NO_AGENT, &whole->robot) && check_size(reader, own, whole);
    whole->robot = (Robot){0};
    whole->initial = (CellSet){0};
    return true;
}

bool robots_read(const Document *document, GridModel *model, const GArray *all) {
    const RobotKeys *common = (const RobotKeys *)all->data;
    g_autoptr(GHashTable) images = g_hash_table_new(g_str_hash, g_str_equal);
    RobotReader reader = {.document = document, .model = model, .images = images};
    bool is_complete = true;
    if (!list_actions(&reader, all) || !read_whole(&reader, common, &is_complete)) return false;
    const guint from_scenario = model->agents->len - (all->len - 1);
    for (guint i = 0; i < model->agents->len; i++) {
        const RobotKeys *own = i < from_scenario ? common : common + 1 + i - from_scenario;
        GridAgent *agent = model->agents->pdata[i];
        agent->robot = model->whole.robot;
        if ((own->has_own || !is_complete) && !read_robot(&reader, own, (int)i, &agent->robot)) return false;
        if (!check_size(&reader, own, agent) ||
            !check_start(&reader, own, agent, model->agent_names->pdata[i]))
            return false;
    }
    return model->agents->len || check_start(&reader, common, &model->whole, NULL);
}
