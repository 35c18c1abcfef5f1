#include "model/resource.h"

#include "model/robot_machine.h"

size_t machine_resource_count(const Machine *machine) {
    const RobotMachine *self = robot_machine_of(machine);
    return self ? self->resources->count : 0;
}

static const RobotResource *resource_at(const Machine *machine, size_t index) {
    return &((const RobotMachine *)machine)->resources->items[index];
}

MachineResource machine_resource(const Machine *machine, size_t index) {
    return resource_at(machine, index)->facts;
}

uint32_t resource_level(const Machine *machine, size_t index, State state) {
    const RobotMachine *self = (const RobotMachine *)machine;
    const RobotResource *resource = resource_at(machine, index);
    return resource_flip(resource,
                         rules_digit(self->rules, robot_state_of(self, state).values, resource->variable));
}

static RobotState at_level(const Rules *rules, const RobotResource *resource, RobotState state,
                           uint32_t level) {
    state.values = rules_with_digit(rules, state.values, resource->variable, resource_flip(resource, level));
    return state;
}

State resource_with_level(const Machine *machine, size_t index, State state, uint32_t level) {
    const RobotMachine *self = (const RobotMachine *)machine;
    return robot_state_number(
        self, at_level(self->rules, resource_at(machine, index), robot_state_of(self, state), level));
}

static size_t row_of_state(const Rules *rules, RobotState state) {
    return state.values * rules->cells.count + cell_partition_class(&rules->cells, state.cell);
}

/* For a move that is not blocked. The states are those of the abstraction. */
static uint32_t needed_to_pass(const RobotMachine *self, const RobotResource *resource, RobotState from,
                               size_t move, RobotState to, uint32_t level_after) {
    const Rules *rules = self->rules;
    if (move == rules->move_count || to.has_crashed) return NO_LEVEL;
    const size_t entry = row_of_state(rules, from) * rules->move_count + move;
    if (self->resources->kept_after[entry] != to.values ||
        robot_move_keeps_cell(&rules->moves[move]) != (to.cell == from.cell))
        return NO_LEVEL;
    const uint32_t least = MAX(level_after, resource->least_admitted[row_of_state(rules, to)]);
    return least == NO_LEVEL ? NO_LEVEL : resource->least_before[entry * resource->facts.level_count + least];
}

/* Whether the action changes no variable there, as its move is blocked or as there is no move at all. */
static bool is_held_up(const RobotMachine *self, RobotState state, size_t move) {
    if (self->site->terrain->blocked != BLOCKED_FORBID && move < self->rules->move_count)
        return !robot_machine_take(self, &state, move);
    for (move = 0; move < self->rules->move_count; move++)
        if (robot_machine_take(self, &state, move)) return false;
    return true;
}

uint32_t resource_needed(const Machine *machine, size_t index, Step step, uint32_t level_after) {
    const RobotMachine *self = (const RobotMachine *)machine,
                       *abstraction = (const RobotMachine *)machine->abstraction;
    const RobotResource *resource = resource_at(machine, index);
    const Rules *rules = self->rules;
    if (level_after >= resource->facts.level_count) return NO_LEVEL;
    const RobotState from = robot_state_of(abstraction, step.state),
                     to = robot_state_of(abstraction, step.to);
    if (from.has_crashed) return level_after;
    const size_t move = rules_move_of(rules, step.action);
    const uint32_t needed = needed_to_pass(self, resource, from, move, to, level_after);
    if (needed <= level_after || to.cell != from.cell || to.values != from.values) return needed;
    const Blocked blocked = self->site->terrain->blocked;
    const bool may_be_held_up = blocked == BLOCKED_FORBID || !rules->move_count
                                    ? step.action == rules->stay
                                    : to.has_crashed == (blocked == BLOCKED_CRASH);
    if (!may_be_held_up) return needed;
    const uint32_t least = MAX(level_after, resource->least_admitted[row_of_state(rules, from)]);
    if (least >= needed) return needed;
    /* A move that is blocked at some level is blocked at every worse one. */
    const bool is_only_one_dropped =
        rules->valuation_count == (Valuation)rules->kept_count * resource->facts.level_count;
    return !is_only_one_dropped || is_held_up(self, at_level(rules, resource, from, least), move) ? least
                                                                                                  : needed;
}

bool machine_reads(const Machine *machine, const Expr *expr, VariableId variable) {
    while (machine->base) machine = machine->base;
    const RobotMachine *self = robot_machine_of(machine);
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    g_ptr_array_add(roots, (void *)expr);
    uint64_t costs_listed = 0;
    for (guint root = 0; root < roots->len; root++) {
        g_autoptr(GPtrArray) parts = expr_parts(roots->pdata[root]);
        for (guint i = 0; i < parts->len; i++) {
            const Expr *part = parts->pdata[i];
            if (part->op != EXPR_VAR) continue;
            if (part->variable == variable) return true;
            if (!self || !variable_is_cost(part->variable)) continue;
            const uint64_t cost = 1ULL << robot_cost_index(self->rules->robot, part->variable);
            robot_list_cost_exprs(self->rules->robot, cost & ~costs_listed, roots);
            costs_listed |= cost;
        }
    }
    return false;
}
