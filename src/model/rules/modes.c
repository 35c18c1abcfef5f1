/* What is dropped is read as the interval of its values. Where that leaves open whether a move is blocked, a
 * twin of the move has the other outcome. */
#include "model/rules/modes.h"

typedef struct Unsure {
    const Rules *rules;
    Situation now; /* with 0 for the digits that are dropped */
} Unsure;

static const ValueRange EITHER = {false, true};

static ValueRange only(Value value) { return (ValueRange){value, value}; }

static bool is_known(const Rules *rules, VariableId variable) {
    RobotReads reads = {0};
    robot_note_variable(rules->robot, variable, &reads);
    return !(reads.variables & ~rules->kept) && (rules->keeps_classes || !reads.cell);
}

static ValueRange range_of(Unsure *unsure, const Expr *expr) {
    if (expr->op == EXPR_CONST) return only(expr->value);
    if (expr->op == EXPR_VAR) {
        if (is_known(unsure->rules, expr->variable))
            return only(situation_read(&unsure->now, expr->variable));
        const RobotVariable *own = robot_find_variable(unsure->rules->robot, expr->variable);
        if (own && !own->symbols) return own->range;
        return expr->sort.kind == SORT_BOOL ? EITHER : (ValueRange){-INT32_MAX, UINT32_MAX};
    }
    ValueRange a = range_of(unsure, expr->args[0]);
    for (size_t i = 1; i < expr->count; i++) {
        const ValueRange b = range_of(unsure, expr->args[i]);
        switch (expr->op) {
        case EXPR_AND: a = (ValueRange){a.least && b.least, a.most && b.most}; break;
        case EXPR_OR: a = (ValueRange){a.least || b.least, a.most || b.most}; break;
        case EXPR_EQ:
            return (ValueRange){a.least == b.most && a.most == b.least,
                                a.least <= b.most && b.least <= a.most};
        case EXPR_LT: return (ValueRange){a.most < b.least, a.least < b.most};
        case EXPR_LE: return (ValueRange){a.most <= b.least, a.least <= b.most};
        case EXPR_ADD: a = (ValueRange){a.least + b.least, a.most + b.most}; break;
        case EXPR_SUB: return (ValueRange){a.least - b.most, a.most - b.least};
        default: return only(0); /* of one trace with itself */
        }
    }
    return expr->op == EXPR_NOT ? (ValueRange){!a.most, !a.least} : a;
}

/* Whether the value is one that the variable can have. */
static ValueRange fits(const RobotVariable *variable, ValueRange value) {
    if (value.least == value.most) return only(robot_variable_has(variable, value.least));
    if (variable->symbols) return EITHER;
    const ValueRange common = value_range_meet(value, variable->range);
    return (ValueRange){common.least == value.least && common.most == value.most,
                        common.least <= common.most};
}

/* Whether the rules let the move be taken. Where they may, it writes the mode after it. */
static ValueRange can_take(Unsure *unsure, const RobotMove *move, GridMode *to) {
    const Rules *rules = unsure->rules;
    const Robot *robot = rules->robot;
    RobotMove anywhere = *move;
    anywhere.where = NULL;
    Value after[LIMIT_ROBOT_VARIABLES];
    situation_apply(&unsure->now, &anywhere, after);
    ValueRange in_range[LIMIT_ROBOT_VARIABLES];
    for (size_t i = 0; i < robot->variable_count; i++) in_range[i] = only(true);
    for (const RobotUpdate *update = robot->updates; update < robot->updates + robot->update_count;
         update++) {
        const ValueRange fires = range_of(unsure, update->when);
        if (!fires.most) continue;
        const ValueRange now = fits(&robot->variables[update->variable], range_of(unsure, update->value));
        ValueRange *before = &in_range[update->variable];
        *before = fires.least ? now : (ValueRange){before->least && now.least, before->most || now.most};
    }
    ValueRange can = move->where ? range_of(unsure, move->where) : only(true);
    for (size_t i = 0; i < robot->variable_count; i++) {
        can = (ValueRange){can.least && in_range[i].least, can.most && in_range[i].most};
        if (!(rules->kept >> i & 1)) after[i] = unsure->now.values[i];
    }
    *to = can.most ? (GridMode)rules_valuation(rules, after) : NO_MODE;
    return can;
}

/* What is found before the table is laid out. A row is a mode and a class. */
typedef struct Draft {
    const Rules *rules;
    size_t class_count, row_count;
    GridMode *to;    /* by row and move */
    bool *in_doubt;  /* likewise: what is dropped may block it or not */
    uint8_t *admits; /* by row, and with room for the rows after a crash */
} Draft;

static void draft_rows(Draft *draft) {
    const Rules *rules = draft->rules;
    const Expr *require = rules->robot->require;
    g_autofree bool *entry_in_doubt = g_new0(bool, rules->kept_count);
    for (size_t row = 0, at = 0; row < draft->row_count; row++) {
        const GridMode mode = (GridMode)(row / draft->class_count);
        Unsure unsure = {.rules = rules};
        rules_situation(rules, mode, rules->cells.samples[row % draft->class_count], &unsure.now);
        const ValueRange admits = require ? range_of(&unsure, require) : only(true);
        draft->admits[row] = (uint8_t)admits.most;
        entry_in_doubt[mode] |= admits.least != admits.most;
        for (size_t move = 0; move < rules->move_count; move++, at++) {
            const ValueRange can = can_take(&unsure, &rules->moves[move], &draft->to[at]);
            draft->in_doubt[at] = can.least != can.most;
        }
    }
    for (size_t at = 0; at < draft->row_count * rules->move_count; at++)
        draft->in_doubt[at] |= draft->to[at] != NO_MODE && entry_in_doubt[draft->to[at]];
}

/* Whether the robot may be stuck where the moves of the row neither wait nor leave it stuck. */
static bool needs_waiting_twin(const Draft *draft, size_t row) {
    const Rules *rules = draft->rules;
    const GridMode mode = (GridMode)(row / draft->class_count);
    bool has_doubt = rules->robot->heading && !is_known(rules, rules->robot->heading->id);
    for (size_t move = 0; move < rules->move_count; move++) {
        const size_t at = row * rules->move_count + move;
        const RobotMove *taken = &rules->moves[move];
        const GridMode to = draft->to[at];
        if (taken->shift.action == rules->stay && to == mode) return false;
        if (robot_move_keeps_cell(taken) && to != NO_MODE && !draft->in_doubt[at] &&
            draft->admits[to * draft->class_count + row % draft->class_count])
            return false;
        has_doubt |= draft->in_doubt[at];
    }
    return has_doubt;
}

typedef enum ColumnKind { COLUMN_TAKEN, COLUMN_BLOCKED, COLUMN_STUCK } ColumnKind;

/* A move of the terrain. */
typedef struct Column {
    ColumnKind kind;
    size_t move;
    Heading heading; /* for `forward`, if the heading is dropped; else HEADING_COUNT */
} Column;

static bool column_applies(const Draft *draft, Column column, size_t row) {
    return column.kind == COLUMN_STUCK
               ? needs_waiting_twin(draft, row)
               : column.kind == COLUMN_TAKEN || draft->in_doubt[row * draft->rules->move_count + column.move];
}

static size_t add_twin(const Draft *draft, Column twin, Column *columns, size_t count) {
    size_t row = 0;
    while (row < draft->row_count && !column_applies(draft, twin, row)) row++;
    if (row < draft->row_count) columns[count++] = twin;
    return count;
}

static size_t list_columns(const Draft *draft, Blocked blocked, Column *columns) {
    const Rules *rules = draft->rules;
    size_t count = 0;
    for (size_t move = 0; move < rules->move_count; move++) {
        const bool is_any_way = rules->moves[move].is_forward && !is_known(rules, rules->robot->heading->id);
        for (Heading heading = is_any_way ? 0 : HEADING_COUNT;
             heading < (Heading)(HEADING_COUNT + !is_any_way); heading++)
            columns[count++] = (Column){COLUMN_TAKEN, move, heading};
    }
    if (blocked == BLOCKED_FORBID) return add_twin(draft, (Column){.kind = COLUMN_STUCK}, columns, count);
    for (size_t move = 0; move < rules->move_count; move++)
        count = add_twin(draft, (Column){.kind = COLUMN_BLOCKED, .move = move}, columns, count);
    return count;
}

static GridMove shift_of(const Rules *rules, Column column, GridMode mode) {
    const RobotMove *move = &rules->moves[column.move];
    if (column.kind != COLUMN_TAKEN)
        return (GridMove){.action = column.kind == COLUMN_STUCK ? rules->stay : move->shift.action};
    return column.heading < HEADING_COUNT ? robot_move_shift(move, rules->site->grid, column.heading)
                                          : rules_shift(rules, mode, column.move);
}

static void fill_transition(const Draft *draft, Column column, size_t row, Transition *transition) {
    const GridMode mode = (GridMode)(row / draft->class_count);
    transition->move = shift_of(draft->rules, column, mode);
    transition->to =
        column.kind == COLUMN_TAKEN ? draft->to[row * draft->rules->move_count + column.move] : NO_MODE;
    if (column.kind == COLUMN_STUCK) transition->if_blocked = mode;
    if (!column_applies(draft, column, row)) transition->if_blocked = NO_MODE;
}

Terrain rules_terrain(const Rules *rules, const Terrain *site) {
    Terrain terrain = {.grid = site->grid,
                       .open = site->open,
                       .blocked = site->blocked,
                       .class_count = rules->keeps_classes ? rules->cells.count : 1,
                       .classes = rules->keeps_classes ? rules->cells.classes : NULL};
    const size_t rows = rules->kept_count * terrain.class_count;
    g_autofree GridMode *to = g_new(GridMode, rows * rules->move_count);
    g_autofree bool *in_doubt = g_new(bool, rows * rules->move_count);
    g_autofree uint8_t *admits = memset(g_malloc(2 * rows), true, 2 * rows);
    Draft draft = {rules, terrain.class_count, rows, to, in_doubt, admits};
    draft_rows(&draft);
    Column columns[MOST_TERRAIN_MOVES];
    terrain.move_count = list_columns(&draft, site->blocked, columns);
    for (size_t i = 0; i < terrain.move_count; i++) terrain.moves[i] = shift_of(rules, columns[i], 0);
    terrain_start_table(&terrain, rules->kept_count);
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < terrain.move_count; i++)
            fill_transition(&draft, columns[i], row, &terrain.transitions[row * terrain.move_count + i]);
    if (memchr(admits, false, rows)) terrain.admits = g_steal_pointer(&admits);
    terrain_finish_table(&terrain);
    return terrain;
}
