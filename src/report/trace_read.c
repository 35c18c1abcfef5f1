/* Steps that name their states are followed on the model's machine. Steps with values alone are a table. */
#include "report/trace_read.h"

#include <string.h>

const char *result_reader_text(const ResultReader *reader, const json_t *string) {
    return string ? arena_text(reader->result->arena, json_string_value(string), json_string_length(string))
                  : NULL;
}

Value result_reader_place(ResultReader *reader, const json_t *container, const json_t *name) {
    const Vocabulary *vocabulary = &reader->model->vocabulary;
    const char *text = json_string_value(name);
    Value cell = 0;
    if (!text) return 0;
    if (!reader->model->grid) return symbol_intern(text);
    if (!vocabulary->cell_named(vocabulary->context, text, &cell))
        json_reader_fail(&reader->json, container,
                         "'%s' is no cell of this map; is the result from another model?", text);
    return cell;
}

/* What a step says of its state. */
typedef struct Place {
    Value pos;
    bool crashed;
} Place;

static Place place_of(ResultReader *reader, const json_t *step) {
    return (Place){
        result_reader_place(reader, step, take_required(&reader->json, step, "state", JSON_STRING)),
        json_is_true(take_member(&reader->json, step, "crashed", JSON_TRUE))};
}

static bool is_at(const Machine *machine, State state, Place place) {
    return machine_pos(machine, state) == place.pos &&
           (machine->grid && machine_value(machine, VAR_CRASHED, (Step){.state = state})) == place.crashed;
}

/* The states that break an induction step need not begin at an initial one. */
static bool find_start(const Trace *trace, Place place, State *state) {
    const Machine *machine = trace->machine;
    const bool anywhere = trace->role == ROLE_INDUCTION;
    for (size_t i = 0; i < (anywhere ? machine->state_count : machine->initial_count); i++) {
        *state = anywhere ? (State)i : machine->initial[i];
        if (is_at(machine, *state, place)) return true;
    }
    return false;
}

static bool find_move(ResultReader *reader, const Trace *trace, const json_t *steps, size_t index,
                      Step *moves) {
    const json_t *step = json_array_get(steps, index);
    const json_t *next = json_array_get(steps, index + 1 < trace->length ? index + 1 : (size_t)trace->loop);
    const char *action = json_string_value(take_required(&reader->json, step, "action", JSON_STRING));
    const Place wanted = next ? place_of(reader, next) : (Place){0};
    const size_t count = machine_moves(trace->machine, trace->steps[index].state, moves);
    for (size_t i = 0; i < count && !reader->json.failed; i++)
        if (strcmp(symbol_name(moves[i].action), action) == 0 &&
            (!next || is_at(trace->machine, moves[i].to, wanted))) {
            trace->steps[index] = moves[i];
            return true;
        }
    return json_reader_fail(
        &reader->json, step,
        "the model has no such move as step %zu of '%s'; is the result from another model?", index,
        trace->name);
}

static void read_run(ResultReader *reader, Trace *trace, const json_t *steps) {
    const Vocabulary *vocabulary = &reader->model->vocabulary;
    const json_t *first = json_array_get(steps, 0);
    if (vocabulary->is_symbolic ||
        (vocabulary->has_runs && !vocabulary->has_runs(vocabulary->context, trace->range))) {
        json_reader_fail(&reader->json, first,
                         "the model has no run such as '%s'; is the result from another model?", trace->name);
        return;
    }
    trace->machine = model_machine(reader->model, trace->range, reader->budget);
    if (!trace->machine) {
        json_reader_fail(&reader->json, first,
                         "the states of the model could not be found within the limits");
        return;
    }
    State state = 0;
    if (!find_start(trace, place_of(reader, first), &state))
        json_reader_fail(&reader->json, first,
                         "'%s' does not start in an initial state; is the result from another model?",
                         trace->name);
    g_autofree Step *moves = g_new(Step, trace->machine->most_moves);
    trace->steps = ARENA_NEW(reader->result->arena, Step, trace->length);
    for (size_t i = 0; i < trace->length && !reader->json.failed; i++) {
        trace->steps[i].state = state;
        if (find_move(reader, trace, steps, i, moves)) state = trace->steps[i].to;
    }
}

static const char *cell_text(ResultReader *reader, const json_t *values, const json_t *value,
                             SortKind *sort) {
    *sort = json_is_boolean(value) ? SORT_BOOL : json_is_integer(value) ? SORT_INT : SORT_SYMBOL;
    if (*sort == SORT_BOOL) return json_is_true(value) ? "true" : "false";
    if (*sort == SORT_INT)
        return result_text(reader->result, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_string(value)) return result_reader_text(reader, value);
    json_reader_fail(&reader->json, values, "a value must be true, false, an integer or a string");
    return NULL;
}

/* The row with the most values names the columns, since a value that a step lacks is left out. */
static json_t *fullest_row(ResultReader *reader, const json_t *steps) {
    json_t *fullest = NULL;
    for (size_t i = 0; i < json_array_size(steps); i++) {
        json_t *values = take_required(&reader->json, json_array_get(steps, i), "values", JSON_OBJECT);
        if (json_object_size(values) > json_object_size(fullest)) fullest = values;
    }
    return fullest;
}

static void read_table(ResultReader *reader, Trace *trace, const json_t *steps) {
    json_t *fullest = fullest_row(reader, steps);
    if (json_object_size(fullest) * trace->length > reader->json.source->length)
        json_reader_fail(&reader->json, steps, "the steps of '%s' do not have the same values", trace->name);
    if (reader->json.failed) return;
    Table *table = result_add_table(reader->result, trace, json_object_size(fullest));
    const char **name = table->names;
    for (void *member = json_object_iter(fullest); member; member = json_object_iter_next(fullest, member))
        *name++ = result_text(reader->result, "%s", json_object_iter_key(member));
    table->events = ARENA_NEW(reader->result->arena, const char *, trace->length);
    for (size_t row = 0; row < trace->length; row++) {
        const json_t *step = json_array_get(steps, row);
        const json_t *values = json_object_get(step, "values");
        table->events[row] =
            result_reader_text(reader, take_member(&reader->json, step, "action", JSON_STRING));
        for (size_t column = 0; column < table->column_count; column++) {
            const json_t *value = json_object_get(values, table->names[column]);
            if (value)
                table->cells[row * table->column_count + column] =
                    cell_text(reader, values, value, &table->sorts[column]);
        }
    }
}

static Range range_of(ResultReader *reader, const json_t *object) {
    static const char *const variants[] = {"crash", "bump"};
    const Vocabulary *vocabulary = &reader->model->vocabulary;
    const int agent =
        take_choice(&reader->json, object, "agent", vocabulary->agents, vocabulary->agent_count);
    const int variant = take_choice(&reader->json, object, "variant", variants,
                                    vocabulary->is_grid ? G_N_ELEMENTS(variants) : 0);
    return (Range){agent == ABSENT ? NO_AGENT : agent,
                   variant == ABSENT ? VARIANT_PLAIN : (Variant)(VARIANT_CRASH + variant)};
}

static Role role_of(JsonReader *json, const json_t *object) {
    const char *names[ROLE_INDUCTION + 1];
    for (Role role = ROLE_WITNESS; role <= ROLE_INDUCTION; role++) names[role] = role_name(role);
    const int role = take_choice(json, object, "role", names, G_N_ELEMENTS(names));
    return role == ABSENT ? ROLE_WITNESS : (Role)role;
}

void trace_read(ResultReader *reader, const json_t *object) {
    JsonReader *json = &reader->json;
    Result *result = reader->result;
    const json_t *steps = take_array(json, object, "steps", JSON_OBJECT);
    Trace *trace = ARENA_NEW(result->arena, Trace, 1);
    trace->name = result_reader_text(reader, take_required(json, object, "name", JSON_STRING));
    trace->role = role_of(json, object);
    trace->range = range_of(reader, object);
    trace->loop = take_time(json, object, "loop");
    trace->length = json_array_size(steps);
    if (result->trace_name_count > 0)
        trace->frame =
            (Frame)take_choice(json, object, "name", result->trace_names, result->trace_name_count);
    if (trace->length == 0) json_reader_fail(json, object, "a trace needs 'steps'");
    if (trace->loop >= (Time)trace->length)
        json_reader_fail(json, object, "'loop' must be one of the trace's steps");
    if (json->failed) return;

    const bool has_states = reader->model->grid || reader->model->kind == MODEL_GRAPH ||
                            json_object_get(json_array_get(steps, 0), "state");
    if (result->traces->len > 0 && has_states == !!result_trace(result, 0)->table)
        json_reader_fail(json, object, "either all traces name their states, or none does");
    (has_states ? read_run : read_table)(reader, trace, steps);
    g_ptr_array_add(result->traces, trace);
}
