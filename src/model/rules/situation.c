#include "model/rules/situation.h"

#include "expr/evaluate.h"

size_t robot_list_moves(const Robot *robot, const Terrain *terrain, RobotMove moves[MOST_ROBOT_MOVES]) {
    static const RobotMove turning[TURNING_MOVES] = {
        {.is_forward = true}, {.quarter_turns = HEADING_COUNT - 1}, {.quarter_turns = 1}};
    size_t count = robot->heading ? TURNING_MOVES : terrain->move_count;
    for (size_t i = 0; i < count; i++) {
        moves[i] = robot->heading ? turning[i] : (RobotMove){.shift = terrain->moves[i]};
        if (robot->heading) moves[i].shift.action = symbol_intern(robot_turning_names[i]);
    }
    for (const RobotAction *action = robot->actions; action < robot->actions + robot->action_count; action++)
        moves[count++] = (RobotMove){.shift.action = action->name, .where = action->where};
    return count;
}

GridMove robot_move_shift(const RobotMove *move, const Grid *grid, Heading heading) {
    static const int right[HEADING_COUNT] = {0, 1, 0, -1}, up[HEADING_COUNT] = {1, 0, -1, 0};
    return move->is_forward ? grid_move_by(grid, move->shift.action, right[heading], up[heading])
                            : move->shift;
}

uint32_t robot_variable_index(const RobotVariable *variable, Value value) {
    if (!variable->symbols) return (uint32_t)(value - variable->range.least);
    uint32_t index = 0;
    while (variable->symbols[index] != value) index++;
    return index;
}

size_t robot_cost_index(const Robot *robot, VariableId id) {
    size_t index = 0;
    while (index < robot->cost_count && robot->costs[index].id != id) index++;
    return index;
}

static Value cost_of(Situation *now, size_t index) {
    if (now->costs_known >> index & 1) return now->costs[index];
    const RobotCost *cost = &now->robot->costs[index];
    const Cell cell = terrain_cell(now->site->terrain, now->step.state);
    Value sum = 0;
    for (const CostPart *part = cost->parts; part < cost->parts + cost->part_count; part++)
        if (situation_evaluate(now, part->when)) sum += part->by_cell ? part->by_cell[cell] : part->add;
    now->costs_known |= 1ULL << index;
    return now->costs[index] = sum;
}

Value situation_read(Situation *now, VariableId variable) {
    const Robot *robot = now->robot;
    if (variable == VAR_ACTION) return now->step.action;
    if (variable_is_cost(variable)) {
        const size_t index = robot_cost_index(robot, variable);
        return index < robot->cost_count ? cost_of(now, index) : 0;
    }
    const RobotVariable *own = robot_find_variable(robot, variable);
    return own ? now->values[own - robot->variables] : machine_value(now->site, variable, now->step);
}

static Value read_variable(const void *context, VariableId variable, G_GNUC_UNUSED Frame frame) {
    return situation_read((Situation *)context, variable);
}

Value situation_evaluate(Situation *now, const Expr *expr) { return expr_evaluate(expr, read_variable, now); }

bool situation_meets_requirement(Situation *now) {
    return !now->robot->require || situation_evaluate(now, now->robot->require);
}

RuleOutcome situation_apply(Situation *now, const RobotMove *move, Value *after) {
    const Robot *robot = now->robot;
    now->step.action = move->shift.action;
    now->costs_known = 0;
    if (move->where && !situation_evaluate(now, move->where)) return RULES_NOT_HERE;
    memcpy(after, now->values, robot->variable_count * sizeof *after);
    if (move->quarter_turns) {
        Value *heading = &after[robot->heading - robot->variables];
        const uint32_t turned =
            robot_variable_index(robot->heading, *heading) + (uint32_t)move->quarter_turns;
        *heading = robot_variable_value(robot->heading, turned % HEADING_COUNT);
    }
    for (const RobotUpdate *update = robot->updates; update < robot->updates + robot->update_count; update++)
        if (situation_evaluate(now, update->when))
            after[update->variable] = situation_evaluate(now, update->value);
    for (size_t i = 0; i < robot->variable_count; i++)
        if (!robot_variable_has(&robot->variables[i], after[i])) return RULES_OUT_OF_RANGE;
    return RULES_APPLIED;
}

void robot_note_variable(const Robot *robot, VariableId variable, RobotReads *reads) {
    const RobotVariable *own = robot_find_variable(robot, variable);
    const size_t index = robot_cost_index(robot, variable);
    if (own) {
        reads->variables |= 1ULL << (own - robot->variables);
    } else if (index == robot->cost_count) {
        reads->cell |= variable != VAR_ACTION;
    } else if (!(reads->costs >> index & 1)) {
        const RobotCost *cost = &robot->costs[index];
        reads->costs |= 1ULL << index;
        for (const CostPart *part = cost->parts; part < cost->parts + cost->part_count; part++) {
            robot_note_reads(robot, part->when, reads);
            reads->cell |= part->by_cell != NULL;
        }
    }
}

void robot_note_reads(const Robot *robot, const Expr *expr, RobotReads *reads) {
    if (expr->op == EXPR_VAR) robot_note_variable(robot, expr->variable, reads);
    for (size_t i = 0; i < expr->count; i++) robot_note_reads(robot, expr->args[i], reads);
}

void robot_list_rule_exprs(const Robot *robot, GPtrArray *exprs) {
    for (size_t i = 0; i < robot->action_count; i++) g_ptr_array_add(exprs, (void *)robot->actions[i].where);
    for (size_t i = 0; i < robot->update_count; i++) {
        g_ptr_array_add(exprs, (void *)robot->updates[i].when);
        g_ptr_array_add(exprs, (void *)robot->updates[i].value);
    }
    if (robot->require) g_ptr_array_add(exprs, (void *)robot->require);
}

void robot_list_cost_exprs(const Robot *robot, uint64_t costs, GPtrArray *exprs) {
    for (size_t i = 0; i < robot->cost_count; i++)
        for (size_t k = 0; costs >> i & 1 && k < robot->costs[i].part_count; k++)
            g_ptr_array_add(exprs, (void *)robot->costs[i].parts[k].when);
}

/* The variables before `index` have their values. */
static bool visit_starts_from(Situation *start, size_t index, StartVisitor *visit, void *context) {
    if (index == start->robot->variable_count) {
        for (size_t i = 0; i < start->site->initial_count; i++) {
            start->step.state = start->site->initial[i];
            if (situation_meets_requirement(start) && !visit(context, start)) return false;
        }
        return true;
    }
    const RobotVariable *variable = &start->robot->variables[index];
    const size_t count = variable->initial ? variable->initial_count : robot_variable_size(variable);
    for (uint32_t i = 0; i < count; i++) {
        start->values[index] = variable->initial ? variable->initial[i] : robot_variable_value(variable, i);
        if (!visit_starts_from(start, index + 1, visit, context)) return false;
    }
    return true;
}

bool robot_visit_starts(const Robot *robot, const Machine *site, StartVisitor *visit, void *context) {
    return !site->initial_count ||
           visit_starts_from(&(Situation){.robot = robot, .site = site}, 0, visit, context);
}
