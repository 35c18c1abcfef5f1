/* Steps that name their states are followed on the model's machine. Steps with values alone are a table. */
#include "report/trace_read.h"

#include "model/robot_machine.h"
#include "model/value_text.h"
#include <string.h>

/* What a step says of its state. */
typedef struct Place {
    Value pos;
    bool crashed;
    const Node *values; /* or NULL */
} Place;

static Place place_of(ResultReader *reader, const Node *step) {
    return (Place){result_reader_place(reader, step, take_required(reader, step, "state", TYPE_STRING)),
                   take_flag(reader, step, "crashed"), node_get(step, "values")};
}

/* Whether the robot has the values that the step gives. */
static bool has_values(const Machine *machine, State state, const Node *values) {
    const Robot *robot = values ? machine_robot(machine) : NULL;
    for (size_t i = 0; robot && i < robot->variable_count; i++) {
        const VariableId id = robot->variables[i].id;
        const Variable *variable = signature_variable(machine->signature, id);
        const char *stated = node_get_text(values, variable->name);
        g_autoptr(GString) own = g_string_new(NULL);
        append_value(own, NULL, variable->sort, machine_value(machine, id, (Step){.state = state}));
        if (stated && strcmp(stated, own->str) != 0) return false;
    }
    return true;
}

static bool is_at(const Machine *machine, State state, Place place) {
    return machine_pos(machine, state) == place.pos &&
           (machine->grid && machine_value(machine, VAR_CRASHED, (Step){.state = state})) == place.crashed &&
           has_values(machine, state, place.values);
}

/* The states that break an induction step need not begin at an initial one. */
static bool find_start(const Trace *trace, Place place, State *state) {
    const Machine *machine = trace->machine;
    const bool anywhere = trace->role == ROLE_INDUCTION && machine_can_list_states(machine);
    for (size_t i = 0; i < (anywhere ? machine->state_count : machine->initial_count); i++) {
        *state = anywhere ? (State)i : machine->initial[i];
        if (is_at(machine, *state, place)) return true;
    }
    return false;
}

static bool find_move(ResultReader *reader, const Trace *trace, const Node *steps, size_t index,
                      Step *moves) {
    const Node *step = &steps->items[index];
    const Time next = index + 1 < trace->length ? (Time)index + 1 : trace->loop;
    const Node *action = take_required(reader, step, "action", TYPE_STRING);
    const Place wanted = next == ABSENT ? (Place){0} : place_of(reader, &steps->items[next]);
    if (reader->failed) return false;
    const size_t count = machine_moves(trace->machine, trace->steps[index].state, moves);
    for (size_t i = 0; i < count; i++)
        if (strcmp(symbol_name(moves[i].action), action->text) == 0 &&
            (next == ABSENT || is_at(trace->machine, moves[i].to, wanted))) {
            trace->steps[index] = moves[i];
            return true;
        }
    return result_reader_fail(
        reader, step, "the model has no such move as step %zu of '%s'; is the result from another model?",
        index, trace->name);
}

static void read_run(ResultReader *reader, Trace *trace, const Node *steps) {
    const Vocabulary *vocabulary = &reader->model->vocabulary;
    const Node *first = &steps->items[0];
    if (vocabulary->is_symbolic ||
        (vocabulary->has_runs && !vocabulary->has_runs(vocabulary->context, trace->range))) {
        result_reader_fail(reader, first,
                           "the model has no run such as '%s'; is the result from another model?",
                           trace->name);
        return;
    }
    trace->machine = model_machine(reader->model, trace->range, reader->budget);
    if (!trace->machine) {
        result_reader_fail(reader, first, "the states of the model could not be found within the limits");
        return;
    }
    State state = 0;
    if (!find_start(trace, place_of(reader, first), &state))
        result_reader_fail(reader, first,
                           "'%s' does not start in an initial state; is the result from another model?",
                           trace->name);
    g_autofree Step *moves = g_new(Step, trace->machine->most_moves);
    trace->steps = ARENA_NEW(reader->result->arena, Step, trace->length);
    for (size_t i = 0; i < trace->length && !reader->failed; i++) {
        trace->steps[i].state = state;
        if (find_move(reader, trace, steps, i, moves)) state = trace->steps[i].to;
    }
}

static const char *cell_text(ResultReader *reader, const Node *values, const Node *value, SortKind *sort) {
    if (node_has_type(value, TYPE_BOOLEAN)) {
        *sort = SORT_BOOL;
    } else if (node_has_type(value, TYPE_INTEGER)) {
        *sort = SORT_INT;
    } else if (node_has_type(value, TYPE_STRING)) {
        *sort = SORT_SYMBOL;
    } else {
        result_reader_fail(reader, values, "a value must be true, false, an integer or a string");
        return NULL;
    }
    return result_reader_text(reader, value);
}

/* The row with the most values names the columns, since a value that a step lacks is left out. NULL after an
 * error. */
static const Node *fullest_row(ResultReader *reader, const Node *steps) {
    const Node *fullest = NULL;
    for (size_t i = 0; i < steps->count; i++) {
        const Node *values = take_required(reader, &steps->items[i], "values", TYPE_OBJECT);
        if (!values) return NULL;
        if (!fullest || values->count > fullest->count) fullest = values;
    }
    return fullest;
}

/* `columns` maps a name to its entry in the table's `names`. */
static void read_row(ResultReader *reader, Table *table, GHashTable *columns, size_t row, const Node *step) {
    const Node *values = node_get(step, "values");
    table->events[row] = take_text(reader, step, "action");
    for (size_t i = 0; i < values->count; i++) {
        const char **name = g_hash_table_lookup(columns, node_key(values, i)->text);
        if (!name) continue;
        const size_t column = (size_t)(name - table->names);
        table->cells[row * table->column_count + column] =
            cell_text(reader, values, node_value(values, i), &table->sorts[column]);
    }
}

static void read_table(ResultReader *reader, Trace *trace, const Node *steps) {
    const Node *fullest = fullest_row(reader, steps);
    if (!fullest) return;
    /* A table with more cells than the file has bytes is nearly empty, and might not fit in memory. */
    if (fullest->count * trace->length > reader->document->source->length) {
        result_reader_fail(reader, steps, "the steps of '%s' do not have the same values", trace->name);
        return;
    }
    Table *table = result_add_table(reader->result, trace, fullest->count);
    g_autoptr(GHashTable) columns = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t column = 0; column < fullest->count; column++) {
        table->names[column] = result_reader_text(reader, node_key(fullest, column));
        g_hash_table_insert(columns, (char *)table->names[column], &table->names[column]);
    }
    table->events = ARENA_NEW(reader->result->arena, const char *, trace->length);
    for (size_t row = 0; row < trace->length; row++)
        read_row(reader, table, columns, row, &steps->items[row]);
}

static Range range_of(ResultReader *reader, const Node *object) {
    static const char *const variants[] = {"crash", "bump"};
    const Vocabulary *vocabulary = &reader->model->vocabulary;
    const int agent = take_choice(reader, object, "agent", vocabulary->agents, vocabulary->agent_count);
    const int variant =
        take_choice(reader, object, "variant", variants, vocabulary->is_grid ? G_N_ELEMENTS(variants) : 0);
    return (Range){agent == ABSENT ? NO_AGENT : agent,
                   variant == ABSENT ? VARIANT_PLAIN : (Variant)(VARIANT_CRASH + variant)};
}

static Role role_of(ResultReader *reader, const Node *object) {
    const char *names[ROLE_INDUCTION + 1];
    for (Role role = ROLE_WITNESS; role <= ROLE_INDUCTION; role++) names[role] = role_name(role);
    const int role = take_choice(reader, object, "role", names, G_N_ELEMENTS(names));
    return role == ABSENT ? ROLE_WITNESS : (Role)role;
}

void trace_read(ResultReader *reader, const Node *object) {
    Result *result = reader->result;
    const Node *steps = take_array(reader, object, "steps", TYPE_OBJECT);
    Trace *trace = ARENA_NEW(result->arena, Trace, 1);
    trace->name = result_reader_text(reader, take_required(reader, object, "name", TYPE_STRING));
    trace->role = role_of(reader, object);
    trace->range = range_of(reader, object);
    trace->loop = take_time(reader, object, "loop");
    trace->length = node_length(steps);
    if (result->trace_name_count > 0)
        trace->frame =
            (Frame)take_choice(reader, object, "name", result->trace_names, result->trace_name_count);
    if (trace->length == 0) result_reader_fail(reader, object, "a trace needs 'steps'");
    if (trace->loop >= (Time)trace->length)
        result_reader_fail(reader, object, "'loop' must be one of the trace's steps");
    if (reader->failed) return;

    const bool has_states =
        reader->model->grid || reader->model->kind == MODEL_GRAPH || node_get(&steps->items[0], "state");
    const bool first_has_states = result->traces->len > 0 ? !result_trace(result, 0)->table : has_states;
    if (has_states != first_has_states)
        result_reader_fail(reader, object, "either all traces name their states, or none does");
    if (has_states)
        read_run(reader, trace, steps);
    else
        read_table(reader, trace, steps);
    g_ptr_array_add(result->traces, trace);
}
