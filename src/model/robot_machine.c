#include "model/robot_machine.h"

#include "base/compare.h"
#include "model/rules/modes.h"

static State place_of(const RobotMachine *self, RobotState state) {
    return terrain_state(self->site->terrain, state.cell, state.has_crashed);
}

bool robot_machine_take(const RobotMachine *self, RobotState *state, size_t move) {
    const GridMove shift = rules_shift(self->rules, state->values, move);
    if (!terrain_passes(self->site->terrain, state->cell, &shift)) return false;
    const Valuation next = rules_next(self->rules, state->values, state->cell, move);
    const Cell target = state->cell + (Cell)shift.offset;
    if (next == NO_VALUATION || !rules_admit(self->rules, next, target)) return false;
    *state = (RobotState){.cell = target, .values = next};
    return true;
}

static size_t steps_by_rules(const RobotMachine *self, State state, Step *out) {
    const RobotState from = robot_state_of(self, state);
    const Terrain *site = self->site->terrain;
    size_t count = 0;
    for (size_t move = 0; move < self->rules->move_count && site->open[from.cell]; move++) {
        RobotState to = from;
        if (!from.has_crashed && !robot_machine_take(self, &to, move)) {
            if (site->blocked == BLOCKED_FORBID) continue;
            to.has_crashed = site->blocked == BLOCKED_CRASH;
        }
        const bool stays =
            to.cell == from.cell && to.values == from.values && to.has_crashed == from.has_crashed;
        out[count++] = (Step){state, self->rules->moves[move].shift.action,
                              stays ? state : robot_state_number(self, to)};
    }
    return count;
}

static size_t robot_moves(const Machine *machine, State state, Step *out) {
    const RobotMachine *self = (const RobotMachine *)machine;
    size_t count =
        machine->terrain ? terrain_steps(&self->terrain, state, out) : steps_by_rules(self, state, out);
    if (!count) out[count++] = (Step){state, self->rules->stay, state};
    return count;
}

static Value robot_value(const Machine *machine, VariableId variable, Step step) {
    const RobotMachine *self = (const RobotMachine *)machine;
    const Robot *robot = self->rules->robot;
    if (variable == VAR_ACTION) return step.action;
    const RobotState now = robot_state_of(self, step.state);
    if (variable == VAR_POS) return now.cell;
    if (variable_is_cost(variable))
        return rules_cost(self->rules, variable, now.values, place_of(self, now), step.action);
    const RobotVariable *own = variable > VAR_CRASHED ? robot_find_variable(robot, variable) : NULL;
    if (own)
        return robot_variable_value(own,
                                    rules_digit(self->rules, now.values, (size_t)(own - robot->variables)));
    const State next = variable == VAR_PASSAGE ? place_of(self, robot_state_of(self, step.to)) : 0;
    return machine_value(self->site, variable, (Step){place_of(self, now), step.action, next});
}

static const CellSet *robot_region(const Machine *machine, VariableId variable) {
    const RobotMachine *self = (const RobotMachine *)machine;
    return robot_defines(self->rules->robot, variable) ? NULL : machine_region(self->site, variable);
}

static void mark_cost_changes(const RobotMachine *self, BitSet *places) {
    const uint32_t *classes = self->rules->cost_cells.classes;
    for (State place = 1; classes && place < self->site->state_count; place++)
        if (classes[place] != classes[place - 1]) bitset_add(places, place);
}

static bool robot_mark_changes(const Machine *machine, VariableId variable, BitSet *starts) {
    const RobotMachine *self = (const RobotMachine *)machine;
    const Machine *site = self->site;
    g_auto(BitSet) places = bitset_new(site->state_count + 1);
    for (State place = 0; place < site->state_count; place += machine->grid->cell_count)
        bitset_add(&places, place);
    if (variable_is_cost(variable))
        mark_cost_changes(self, &places);
    else if (!site->ops->mark_changes(site, variable, &places))
        return false;
    const Bits marked = bitset_bits(&places);
    FOR_EACH_BIT(place, marked) {
        if (place == site->state_count) break;
        RobotState state = {terrain_cell(site->terrain, place), terrain_has_crashed(site->terrain, place), 0};
        for (; state.values < self->valuation_count; state.values++)
            bitset_add(starts, robot_state_number(self, state));
    }
    return true;
}

static State robot_abstract_state(const Machine *machine, State state) {
    const RobotMachine *self = (const RobotMachine *)machine;
    RobotState image = robot_state_of(self, state);
    image.values %= self->rules->kept_count;
    return robot_state_number((const RobotMachine *)machine->abstraction, image);
}

static bool robot_keeps(const Machine *machine, VariableId variable) {
    const Rules *rules = ((const RobotMachine *)machine)->rules;
    RobotReads reads = {0};
    robot_note_variable(rules->robot, variable, &reads);
    return variable < FIRST_KNOWLEDGE_VARIABLE && !(reads.variables & ~rules->kept);
}

static void robot_machine_free(Machine *machine) {
    RobotMachine *self = (RobotMachine *)machine;
    machine_free((Machine *)machine->abstraction);
    state_numbers_free(self->numbers);
    terrain_clear_table(&self->terrain);
    g_free((State *)machine->initial);
    g_free(self);
}

static const MachineOps ROBOT_OPS = {.moves = robot_moves,
                                     .value = robot_value,
                                     .region = robot_region,
                                     .mark_changes = robot_mark_changes,
                                     .abstract_state = robot_abstract_state,
                                     .keeps = robot_keeps,
                                     .free = robot_machine_free};

const RobotMachine *robot_machine_of(const Machine *machine) {
    return machine->ops == &ROBOT_OPS ? (const RobotMachine *)machine : NULL;
}

const Robot *machine_robot(const Machine *machine) {
    while (machine->base) machine = machine->base;
    const RobotMachine *self = robot_machine_of(machine);
    return self ? self->robot : NULL;
}

static RobotMachine *start_machine(const Rules *rules, const Machine *site, Valuation valuation_count) {
    static const Resources none = {0};
    RobotMachine *self = g_new(RobotMachine, 1);
    *self = (RobotMachine){.machine = {.ops = &ROBOT_OPS,
                                       .signature = site->signature,
                                       .state_count = site->state_count * valuation_count,
                                       .most_moves = MAX(rules->move_count, 1),
                                       .grid = site->grid},
                           .robot = rules->robot,
                           .rules = rules,
                           .site = site,
                           .valuation_count = valuation_count,
                           .resources = &none};
    return self;
}

static RobotMachine *start_on_terrain(const Rules *rules, const Machine *site) {
    RobotMachine *self = start_machine(rules, site, rules->kept_count);
    self->terrain = rules_terrain(rules, site->terrain);
    self->machine.terrain = &self->terrain;
    self->machine.most_moves = MAX(self->terrain.move_count, 1);
    return self;
}

typedef struct Starts {
    const RobotMachine *machine;
    GArray *states;
} Starts;

static bool add_start(void *context, const Situation *start) {
    const Starts *starts = context;
    const Valuation values = rules_valuation(starts->machine->rules, start->values);
    const State state = robot_state_number(starts->machine, (RobotState){start->step.state, false, values});
    g_array_append_val(starts->states, state);
    return true;
}

/* Takes the array, and drops what it has twice. */
static void set_initial(Machine *machine, GArray *states) {
    g_array_sort(states, compare_uint32);
    State *initial = (State *)states->data;
    for (guint i = 0; i < states->len; i++)
        if (!i || initial[i] != initial[i - 1]) initial[machine->initial_count++] = initial[i];
    machine->initial = (State *)g_array_free(states, false);
}

static void add_abstraction(RobotMachine *self) {
    Machine *machine = &self->machine, *abstraction = &start_on_terrain(self->rules, self->site)->machine;
    machine->abstraction = abstraction;
    GArray *images = g_array_new(false, false, sizeof(State));
    for (size_t i = 0; i < machine->initial_count; i++)
        g_array_append_vals(images, &(State){robot_abstract_state(machine, machine->initial[i])}, 1);
    set_initial(abstraction, images);
}

Machine *robot_machine_new(const Robot *robot, Rules *rules, const Machine *site) {
    const bool fits = rules_fit_terrain(rules);
    RobotMachine *self =
        fits ? start_on_terrain(rules, site) : start_machine(rules, site, rules->valuation_count);
    if (!fits && self->machine.state_count > rules->sizes.most_dense_states) {
        self->numbers = state_numbers_new();
        self->machine.state_count = MOST_STATE_NUMBERS;
    }
    self->robot = robot;
    Starts starts = {self, g_array_new(false, false, sizeof(State))};
    robot_visit_starts(robot, site, add_start, &starts);
    set_initial(&self->machine, starts.states);
    if (!fits) add_abstraction(self);
    self->resources = rules_resources(rules, site->terrain->blocked);
    return &self->machine;
}

static char *describe_excess(const Machine *machine, const Robot *robot, const Value *after) {
    size_t i = 0;
    while (robot_variable_has(&robot->variables[i], after[i])) i++;
    const RobotVariable *variable = &robot->variables[i];
    const char *name = signature_variable(machine->signature, variable->id)->name;
    if (variable->symbols)
        return g_strdup_printf("'%s' would be %s, which is not among its values", name,
                               symbol_name((Symbol)after[i]));
    return g_strdup_printf("'%s' would be %" G_GINT64_FORMAT ", which is out of its range", name, after[i]);
}

char *robot_describe_refusal(const Machine *machine, State state, Symbol action) {
    const RobotMachine *self = robot_machine_of(machine);
    if (!self) return NULL;
    const Rules *rules = self->rules;
    const RobotState from = robot_state_of(self, state);
    const size_t move = rules_move_of(rules, action);
    if (move == rules->move_count || from.has_crashed) return NULL;
    const GridMove shift = rules_shift(rules, from.values, move);
    if (!terrain_passes(self->site->terrain, from.cell, &shift)) return NULL;
    Situation now;
    Value after[LIMIT_ROBOT_VARIABLES];
    rules_situation(rules, from.values, from.cell, &now);
    const RuleOutcome outcome = situation_apply(&now, &rules->moves[move], after);
    if (outcome == RULES_NOT_HERE) return g_strdup_printf("'%s' cannot be taken there", symbol_name(action));
    if (outcome == RULES_OUT_OF_RANGE) return describe_excess(machine, rules->robot, after);
    return rules_admit(rules, rules_valuation(rules, after), from.cell + (Cell)shift.offset)
               ? NULL
               : g_strdup("'require' would be false");
}
