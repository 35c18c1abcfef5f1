/* That the counts are the model's is left to the figure, which runs the observer along one trace only. */
#include "report/belief_read.h"

#include "report/seen_value.h"

/* NULL after an error. */
static const Trace *read_trace(ResultReader *reader, const Node *object, BeliefHistory *belief) {
    const Result *result = reader->result;
    int64_t index = ABSENT;
    const Node *member = take_required(reader, object, "trace_index", TYPE_INTEGER);
    if (member && node_is_integer(member, &index) && index >= 0 && index < result->traces->len &&
        result_trace(result, (size_t)index)->steps) {
        belief->trace = (size_t)index;
        return result_trace(result, belief->trace);
    }
    result_reader_fail(reader, object, "'trace_index' must be that of a run in 'traces', from 0");
    return NULL;
}

static void read_view(ResultReader *reader, const Node *object, KnowledgeText *about) {
    const Node *names = take_array(reader, object, "view", TYPE_STRING);
    about->view_count = node_length(names);
    if (!about->view_count) result_reader_fail(reader, object, "a belief needs a 'view'");
    g_autoptr(Arena) scratch = arena_new();
    const char **view = ARENA_NEW(reader->result->arena, const char *, about->view_count);
    for (size_t i = 0; i < about->view_count; i++) {
        view[i] = result_reader_text(reader, &names->items[i]);
        if (!seen_value_parse(scratch, reader->model, view[i]))
            result_reader_fail(reader, names,
                               "the model has no value '%s'; is the result from another model?", view[i]);
    }
    about->view = view;
    about->is_clockless = take_flag(reader, object, "changes");
}

static int32_t read_look_back(ResultReader *reader, const Node *object) {
    const Node *member = node_get(object, "look_back");
    if (member && node_has_type(member, TYPE_STRING) && g_str_equal(member->text, "ever")) return EVER;
    const Time steps = take_time(reader, object, "look_back");
    return steps == ABSENT ? 0 : steps;
}

static const uint32_t *read_counts(ResultReader *reader, const Node *object, const Trace *trace) {
    const Node *entries = take_array(reader, object, "possible", TYPE_INTEGER);
    if (node_length(entries) != trace->length)
        result_reader_fail(reader, object, "'possible' must have a count for each step of '%s'", trace->name);
    uint32_t *counts = ARENA_NEW(reader->result->arena, uint32_t, trace->length);
    for (size_t step = 0; step < trace->length && !reader->failed; step++) {
        int64_t count = 0;
        if (!node_is_integer(&entries->items[step], &count) || count < 1 ||
            (uint64_t)count > trace->machine->state_count)
            result_reader_fail(reader, entries,
                               "each entry of 'possible' must be a number of the model's states; is the "
                               "result from another model?");
        counts[step] = (uint32_t)count;
    }
    return counts;
}

static void read_known(ResultReader *reader, const Node *object, const Trace *trace, BeliefHistory *belief) {
    const Node *steps = take_array(reader, object, "known", TYPE_INTEGER);
    bool *knows = ARENA_NEW(reader->result->arena, bool, trace->length);
    belief->knows = knows;
    belief->learns = ABSENT;
    for (size_t i = 0; i < node_length(steps); i++) {
        int64_t step = ABSENT;
        if (!node_is_integer(&steps->items[i], &step) || step < 0 || (uint64_t)step >= trace->length) {
            result_reader_fail(reader, steps, "each entry of 'known' must be a step of '%s'", trace->name);
            return;
        }
        knows[step] = true;
        if (belief->learns == ABSENT || step < belief->learns) belief->learns = (Time)step;
    }
}

void belief_read(ResultReader *reader, const Node *object) {
    BeliefHistory belief = {0};
    const Trace *trace = read_trace(reader, object, &belief);
    if (!trace) return;
    read_view(reader, object, &belief.about);
    belief.about.fact = result_reader_text(reader, take_required(reader, object, "fact", TYPE_STRING));
    belief.about.look_back = read_look_back(reader, object);
    belief.about.is_secret = take_flag(reader, object, "secret");
    belief.possible = read_counts(reader, object, trace);
    read_known(reader, object, trace, &belief);
    belief.observed = take_text(reader, object, "observed");
    belief.revealed = take_time(reader, object, "revealed");
    if (!reader->failed) g_array_append_val(reader->result->beliefs, belief);
}
