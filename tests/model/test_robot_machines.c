/* The machines of seeded robots, in every form, against evaluating the rules at each step. */
#include "model/atom_classes.h"
#include "model/joint_step.h"
#include "model/loading.h"
#include "model/random_models.h"
#include "model/resource.h"
#include "model/robot_forms.h"
#include "model/robot_machine.h"
#include "support/setting.h"

typedef struct Sample {
    const Machine *machine;
    const RobotMachine *robot;
    GArray *states; /* all in free cells, reachable or not */
} Sample;

typedef struct Steps {
    Step items[MOST_TERRAIN_MOVES];
    size_t count;
} Steps;

#define FOR_EACH_STATE(state, sample)                                                                        \
    for (const State *state = (State *)(sample)->states->data;                                               \
         state < (State *)(sample)->states->data + (sample)->states->len; state++)

static Steps steps_from(const Machine *machine, State state) {
    Steps steps;
    steps.count = machine_moves(machine, state, steps.items);
    assert_in_range(steps.count, 1, machine->most_moves);
    return steps;
}

static const Step *step_by(const Steps *steps, Symbol action) {
    for (size_t i = 0; i < steps->count; i++)
        if (steps->items[i].action == action) return &steps->items[i];
    return NULL;
}

static Sample sample_of(Arena *arena, const Machine *machine) {
    const Sample sample = {machine, robot_machine_of(machine), arena_array(arena, sizeof(State))};
    const Terrain *site = sample.robot->site->terrain;
    for (State place = 0; place < sample.robot->site->state_count; place++) {
        RobotState state = {terrain_cell(site, place), terrain_has_crashed(site, place), 0};
        for (; site->open[state.cell] && state.values < sample.robot->valuation_count; state.values++)
            g_array_append_vals(sample.states, &(State){robot_state_number(sample.robot, state)}, 1);
    }
    return sample;
}

/* Each call returns how many things it has compared. */
static void try_robots(size_t (*check)(const Sample *sample), size_t least) {
    size_t compared = 0;
    for (guint32 seed = 0; seed < test_setting("HYPERTWTL_CASES", 200); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = random_robot_grid_yaml(random);
        g_autoptr(Model) model = load_model("m.yaml", text);
        g_autoptr(Arena) arena = arena_new();
        if (seed % 4) model_draw_robot_form(model, random, false);
        const Sample sample = sample_of(arena, machine_of(model, NULL, VARIANT_PLAIN));
        compared += check(&sample);
    }
    assert_true(compared >= least);
}

static Situation situation_of(const Sample *sample, State state) {
    const RobotState now = robot_state_of(sample->robot, state);
    Situation situation;
    rules_situation(sample->robot->rules, now.values,
                    terrain_state(sample->robot->site->terrain, now.cell, now.has_crashed), &situation);
    return situation;
}

/* NO_STATE if it is blocked. */
static State evaluated_target(const Sample *sample, State state, const RobotMove *move) {
    const Robot *robot = sample->robot->robot;
    Situation now = situation_of(sample, state), after = now;
    const Heading heading =
        robot->heading ? robot_variable_index(robot->heading, situation_read(&now, robot->heading->id)) : 0;
    const GridMove shift = robot_move_shift(move, sample->machine->grid, heading);
    after.step.state += (Cell)shift.offset;
    if (!terrain_passes(sample->robot->site->terrain, now.step.state, &shift) ||
        situation_apply(&now, move, after.values) != RULES_APPLIED || !situation_meets_requirement(&after))
        return NO_STATE;
    return robot_state_number(
        sample->robot,
        (RobotState){after.step.state, false, rules_valuation(sample->robot->rules, after.values)});
}

static Steps evaluated_steps(const Sample *sample, State state) {
    const Rules *rules = sample->robot->rules;
    const Blocked blocked = sample->robot->site->terrain->blocked;
    RobotState held = robot_state_of(sample->robot, state);
    const bool has_crashed = held.has_crashed;
    held.has_crashed = blocked == BLOCKED_CRASH;
    Steps steps = {.count = 0};
    for (const RobotMove *move = rules->moves; move < rules->moves + rules->move_count; move++) {
        State to = has_crashed ? state : evaluated_target(sample, state, move);
        if (to == NO_STATE && blocked != BLOCKED_FORBID) to = robot_state_number(sample->robot, held);
        if (to != NO_STATE) steps.items[steps.count++] = (Step){state, move->shift.action, to};
    }
    if (!steps.count) steps.items[steps.count++] = (Step){state, rules->stay, state};
    return steps;
}

static size_t check_steps(const Sample *sample) {
    const Machine *machine = sample->machine;
    FOR_EACH_STATE(state, sample) {
        const Steps steps = steps_from(machine, *state), expected = evaluated_steps(sample, *state);
        assert_int_equal(steps.count, expected.count);
        assert_memory_equal(steps.items, expected.items, steps.count * sizeof(Step));
        for (const Step *step = steps.items; step < steps.items + steps.count; step++) {
            Situation now = situation_of(sample, *state);
            now.step.action = step->action;
            assert_int_equal(machine_value(machine, FIRST_COST_VARIABLE, *step),
                             situation_read(&now, FIRST_COST_VARIABLE));
        }
    }
    return sample->states->len;
}

static void steps_and_costs_are_what_the_rules_say(G_GNUC_UNUSED void **state) {
    try_robots(check_steps, 10000);
}

static bool is_admitted(const Sample *sample, State state) {
    Situation now = situation_of(sample, state);
    return robot_state_of(sample->robot, state).has_crashed || situation_meets_requirement(&now);
}

static Step image_of(const Machine *machine, Step step) {
    return (Step){machine_abstract_state(machine, step.state), step.action,
                  machine_abstract_state(machine, step.to)};
}

static bool has_step(const Machine *machine, Step step) {
    const Steps steps = steps_from(machine, step.state);
    for (size_t i = 0; i < steps.count; i++)
        if (memcmp(&steps.items[i], &step, sizeof step) == 0) return true;
    return false;
}

static const Expr *variable_of(ExprPool *pool, const Machine *machine, VariableId variable) {
    return expr_var(pool, signature_variable(machine->signature, variable)->sort, variable, 0);
}

static size_t check_abstraction(const Sample *sample) {
    const Machine *machine = sample->machine, *abstraction = machine->abstraction;
    if (!abstraction) return 0;
    g_autoptr(ExprPool) pool = expr_pool_new();
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (VariableId id = 0; id <= signature_size(machine->signature); id++) {
        const Expr *read =
            variable_of(pool, machine, id < signature_size(machine->signature) ? id : FIRST_COST_VARIABLE);
        if (machine_abstraction_keeps(machine, read)) g_ptr_array_add(kept, (void *)read);
    }
    assert_true(kept->len > VAR_CRASHED + 2);
    FOR_EACH_STATE(state, sample) {
        const Steps steps = steps_from(machine, *state);
        for (size_t i = 0; is_admitted(sample, *state) && i < steps.count; i++) {
            const Step image = image_of(machine, steps.items[i]);
            assert_true(has_step(abstraction, image));
            for (guint k = 0; k < kept->len; k++)
                assert_int_equal(machine_evaluate(machine, kept->pdata[k], steps.items[i]),
                                 machine_evaluate(abstraction, kept->pdata[k], image));
        }
    }
    return 1;
}

static void an_abstraction_has_the_image_of_every_step(G_GNUC_UNUSED void **state) {
    try_robots(check_abstraction, 100);
}

static size_t check_steps_into(const Sample *sample) {
    const Machine *machine = sample->machine->abstraction ? sample->machine->abstraction : sample->machine;
    const Terrain *terrain = machine->terrain;
    g_autofree StepInto *into = g_new(StepInto, terrain->most_steps_into);
    size_t forwards = 0, backwards = 0;
    for (State state = 0; state < machine->state_count; state++) {
        if (!machine_has_state(machine, state)) continue;
        forwards += steps_from(machine, state).count;
        const size_t count = terrain_steps_into(terrain, state, into);
        for (size_t i = 0; i < count; i++, backwards++) {
            const Symbol action = into[i].move < terrain->move_count ? terrain->moves[into[i].move].action
                                                                     : symbol_intern("stay");
            assert_true(machine_has_state(machine, into[i].source) &&
                        has_step(machine, (Step){into[i].source, action, state}));
            for (size_t k = 0; k < i; k++) assert_memory_not_equal(&into[k], &into[i], sizeof *into);
        }
    }
    assert_int_equal(forwards, backwards);
    return forwards;
}

static void steps_into_a_state_are_exact(G_GNUC_UNUSED void **state) { try_robots(check_steps_into, 10000); }

static size_t check_resources(const Sample *sample) {
    const Machine *machine = sample->machine;
    if (!machine_resource_count(machine)) return 0;
    FOR_EACH_STATE(state, sample) {
        const uint32_t level = resource_level(machine, 0, *state);
        if (level + 1 == machine_resource(machine, 0).level_count || !is_admitted(sample, *state)) continue;
        const Steps worse = steps_from(machine, *state),
                    better = steps_from(machine, resource_with_level(machine, 0, *state, level + 1));
        for (const Step *step = worse.items; step < worse.items + worse.count; step++) {
            const Step *answer = step_by(&better, step->action);
            assert_non_null(answer);
            const uint32_t left = resource_level(machine, 0, step->to);
            assert_true(resource_level(machine, 0, answer->to) >= left);
            assert_int_equal(resource_with_level(machine, 0, answer->to, left), step->to);
        }
    }
    return 1;
}

static void a_better_level_simulates_a_worse_one(G_GNUC_UNUSED void **state) {
    try_robots(check_resources, 20);
}

/* Over the states with that image. */
static uint32_t least_level_for(const Sample *sample, Step image, uint32_t level_after) {
    const Machine *machine = sample->machine;
    RobotState state = robot_state_of(robot_machine_of(machine->abstraction), image.state);
    uint32_t least = NO_LEVEL;
    for (; state.values < sample->robot->valuation_count; state.values += sample->robot->rules->kept_count) {
        const Steps steps = steps_from(machine, robot_state_number(sample->robot, state));
        const Step *step = step_by(&steps, image.action);
        if (step && is_admitted(sample, step->state) && image_of(machine, *step).to == image.to &&
            resource_level(machine, 0, step->to) >= level_after)
            least = MIN(least, resource_level(machine, 0, step->state));
    }
    return least;
}

static size_t check_needs(const Sample *sample) {
    const Machine *machine = sample->machine, *abstraction = machine->abstraction;
    if (!machine_resource_count(machine) || !machine_resource(machine, 0).is_dropped) return 0;
    const uint32_t levels = machine_resource(machine, 0).level_count;
    const bool is_exact = sample->robot->valuation_count == sample->robot->rules->kept_count * levels;
    for (State state = 0; state < abstraction->state_count; state++) {
        const Steps steps = steps_from(abstraction, state);
        for (size_t i = 0; machine_has_state(abstraction, state) && i < steps.count; i++)
            for (uint32_t after = 0; after <= levels; after++) {
                const uint32_t needed = resource_needed(machine, 0, steps.items[i], after),
                               least = least_level_for(sample, steps.items[i], after);
                assert_in_range(needed, is_exact ? least : 0, least);
            }
    }
    return is_exact;
}

static void the_level_needed_is_a_lower_bound_and_exact_if_alone(G_GNUC_UNUSED void **state) {
    try_robots(check_needs, 3);
}

static size_t check_changes(const Sample *sample) {
    const Machine *machine = sample->machine;
    if (!machine_can_list_states(machine)) return 0;
    g_autoptr(ExprPool) pool = expr_pool_new();
    g_autoptr(GPtrArray) exprs = g_ptr_array_new();
    for (VariableId id = VAR_X; id < signature_size(machine->signature); id++)
        g_ptr_array_add(exprs, (void *)variable_of(pool, machine, id));
    g_ptr_array_add(exprs, (void *)variable_of(pool, machine, FIRST_COST_VARIABLE));
    for (Value bound = -2; bound < 7; bound++) {
        const Expr *axis = variable_of(pool, machine, bound % 2 ? VAR_X : VAR_Y),
                   *number = expr_const(pool, SORT(SORT_INT), bound);
        g_ptr_array_add(exprs, (void *)expr_binary(pool, EXPR_EQ, axis, number));
        g_ptr_array_add(exprs, (void *)expr_binary(pool, EXPR_LT, number, axis));
    }
    const Symbol action = symbol_intern("use");
    for (guint i = 0; i < exprs->len; i++) {
        g_auto(AtomClasses) classes;
        atom_classes_find(&classes, machine, (const Expr **)&exprs->pdata[i], 1, action, SIZE_MAX, NULL,
                          NULL);
        FOR_EACH_STATE(state, sample)
        assert_int_equal(atom_class_value(&classes, atom_class_of(&classes, *state), 0),
                         machine_evaluate(machine, exprs->pdata[i], (Step){*state, action, *state}));
    }
    return 1;
}

static void values_change_only_where_they_are_said_to(G_GNUC_UNUSED void **state) {
    try_robots(check_changes, 100);
}

#define BATTERY(range, rules) "variables: {battery: {range: " range ", initial: 5}}\nrules: [" rules "]\n"
#define DRAIN "{when: 'action != \"stay\"', set: {battery: battery - 1}}"

static void resources_are_found_by_their_meaning(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *keys, *better;
    } cases[] = {
        {BATTERY("[0, 9]", DRAIN ", {when: x = 1, set: {battery: 9}}"), "more"},
        {BATTERY("[0, 9]", "{set: {battery: battery - 1}}"), "more"},
        {BATTERY("[0, 9]", DRAIN
                 ", {when: 'action = \"stay\" & battery < 9', set: {battery: battery + 1}}") "require: "
                                                                                             "battery >= x\n",
         "more"},
        {BATTERY("[0, 9]", "{when: 'action != \"stay\"', set: {battery: 2 + battery - 1}}"), "less"},
        {BATTERY("[0, 9]", DRAIN) "blocked: stay\n", "neither"},
        {BATTERY("[0, 9]", DRAIN ", {when: x = 1, set: {battery: battery + 2}}"), "neither"},
        {BATTERY("[0, 9]", DRAIN ", {when: battery = 3, set: {battery: 9}}"), "neither"},
        {BATTERY("[0, 9]", DRAIN) "moves: [left, right]\n", "neither"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("size: [3, 3]\ninitial: [0, 0]\n", cases[i].keys, NULL);
        g_autoptr(Model) model = load_model("m.yaml", text);
        const Machine *machine = machine_of(model, NULL, VARIANT_PLAIN);
        assert_string_equal(!machine_resource_count(machine)              ? "neither"
                            : machine_resource(machine, 0).more_is_better ? "more"
                                                                          : "less",
                            cases[i].better);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(steps_and_costs_are_what_the_rules_say),
                                       cmocka_unit_test(an_abstraction_has_the_image_of_every_step),
                                       cmocka_unit_test(steps_into_a_state_are_exact),
                                       cmocka_unit_test(a_better_level_simulates_a_worse_one),
                                       cmocka_unit_test(the_level_needed_is_a_lower_bound_and_exact_if_alone),
                                       cmocka_unit_test(values_change_only_where_they_are_said_to),
                                       cmocka_unit_test(resources_are_found_by_their_meaning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
