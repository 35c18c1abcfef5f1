/* Reads what json.c writes, as far as a figure shows it. Other keys are passed over. */
#include "report/result_read.h"

#include "base/limits.h"
#include "model/read/saved_result.h"
#include "report/belief_read.h"
#include "report/report.h"
#include "report/trace_read.h"

/* NULL if the key is missing. */
static Value *take_places(ResultReader *reader, const Node *object, const char *key, size_t *count) {
    const Node *names = take_array(reader, object, key, TYPE_STRING);
    if (!names) return NULL;
    *count = node_length(names);
    Value *places = ARENA_NEW(reader->result->arena, Value, *count);
    for (size_t i = 0; i < *count; i++) places[i] = result_reader_place(reader, names, &names->items[i]);
    return places;
}

static void read_verdict(ResultReader *reader, const Node *object) {
    const char *names[VERDICT_VIOLATED + 1];
    for (Verdict verdict = VERDICT_UNKNOWN; verdict <= VERDICT_VIOLATED; verdict++)
        names[verdict] = verdict_name(verdict);
    if (!node_get(object, "verdict"))
        result_reader_fail(reader, object, "this is no result: it has no 'verdict'. Save one with --json");
    reader->result->verdict = (Verdict)take_choice(reader, object, "verdict", names, G_N_ELEMENTS(names));
}

static void read_quantified(ResultReader *reader, const Node *object) {
    Result *result = reader->result;
    const Node *names = take_array(reader, object, "quantified", TYPE_STRING);
    result->trace_name_count = node_length(names);
    result->trace_names = ARENA_NEW(result->arena, const char *, result->trace_name_count);
    for (size_t i = 0; i < result->trace_name_count; i++)
        result->trace_names[i] = result_reader_text(reader, &names->items[i]);
    if (result->trace_name_count > LIMIT_TRACES)
        result_reader_fail(reader, names, "a result has %d traces at most", LIMIT_TRACES);
}

static void read_phases(ResultReader *reader, const Node *object) {
    Result *result = reader->result;
    const Node *phases = take_array(reader, object, "phases", TYPE_OBJECT);
    for (size_t i = 0; i < node_length(phases); i++) {
        const Node *entry = &phases->items[i];
        Phase phase = {.formula =
                           result_reader_text(reader, take_required(reader, entry, "formula", TYPE_STRING))};
        phase.start = take_time(reader, entry, "start");
        phase.done = take_time(reader, entry, "done");
        phase.opens = take_time(reader, entry, "opens");
        phase.closes = take_time(reader, entry, "closes");
        phase.frame = take_choice(reader, entry, "trace", result->trace_names, result->trace_name_count);
        g_array_append_val(result->phases, phase);
    }
}

static void read_advances(ResultReader *reader, const Node *names, bool *advances) {
    const Result *result = reader->result;
    for (const Node *name = names->items; name < names->items + names->count; name++) {
        const char *text = node_has_type(name, TYPE_STRING) ? name->text : NULL;
        size_t frame = 0;
        while (frame < result->trace_name_count && g_strcmp0(text, result->trace_names[frame]) != 0) frame++;
        if (frame < result->trace_name_count)
            advances[frame] = true;
        else
            result_reader_fail(reader, names, "a timing lists names from 'quantified'");
    }
}

static void read_timing(ResultReader *reader, const Node *object) {
    Result *result = reader->result;
    const Node *timing = take_array(reader, object, "timing", TYPE_ARRAY);
    const size_t count = result->trace_name_count;
    if (!timing || count == 0) return;
    if (timing->count > LIMIT_BOUND + 1) {
        result_reader_fail(reader, timing, "a timing has %d steps at most", LIMIT_BOUND);
        return;
    }
    result_add_timing(result, timing->count, count);
    for (size_t step = 0; step < timing->count; step++)
        read_advances(reader, &timing->items[step], &result->advances[step * count]);
}

static void read_leak(ResultReader *reader, const Node *object) {
    const Node *entry = take_member(reader, object, "leak", TYPE_OBJECT);
    if (!entry || !take_required(reader, entry, "step", TYPE_INTEGER)) return;
    Leak *leak = ARENA_NEW(reader->result->arena, Leak, 1);
    reader->result->leak = leak;
    leak->step = take_time(reader, entry, "step");
    leak->observed = take_text(reader, entry, "observed");
    leak->possible = take_places(reader, entry, "possible", &leak->possible_count);
}

/* A figure needs only the names of the values. */
static void read_differences(ResultReader *reader, const Node *object) {
    const Node *differences = take_array(reader, object, "differences", TYPE_OBJECT);
    for (size_t i = 0; i < node_length(differences); i++) {
        const Node *value = take_required(reader, &differences->items[i], "value", TYPE_STRING);
        g_array_append_vals(reader->result->differences,
                            &(Difference){.value = result_reader_text(reader, value)}, 1);
    }
}

static void read_costs(ResultReader *reader, const Node *object) {
    Result *result = reader->result;
    const Node *costs = take_array(reader, object, "costs", TYPE_INTEGER);
    const Node *texts = take_array(reader, object, "minimize", TYPE_STRING);
    result->front = take_text(reader, object, "front");
    if (!costs) return;
    if (costs->count > LIMIT_OBJECTIVES || node_length(texts) != costs->count ||
        (result->front && costs->count != 2)) {
        result_reader_fail(reader, costs,
                           "there is a cost for each objective in 'minimize': two on a front, and %d at most",
                           LIMIT_OBJECTIVES);
        return;
    }
    result->cost_count = costs->count;
    result->has_cost_bounds = !take_flag(reader, object, "optimal");
    for (size_t i = 0; i < costs->count; i++) {
        result->objective_texts[i] = result_reader_text(reader, &texts->items[i]);
        if (!node_is_integer(&costs->items[i], &result->costs[i]) || result->costs[i] < 0 ||
            result->costs[i] > LIMIT_COST)
            result_reader_fail(reader, costs, "a cost is a whole number from 0 to 10^15");
    }
}

static Result *read_result(ResultReader *reader, const Node *object) {
    Result *result = result_new();
    reader->result = result;
    read_verdict(reader, object);
    result->name = take_text(reader, object, "name");
    result->formula = take_text(reader, object, "formula");
    result->diagram = take_text(reader, object, "diagram");
    result->vacuous = take_flag(reader, object, "vacuous");
    result->satisfying = take_places(reader, object, "satisfying", &result->satisfying_count);
    read_costs(reader, object);
    read_quantified(reader, object);
    read_phases(reader, object);
    read_timing(reader, object);
    read_leak(reader, object);
    read_differences(reader, object);
    const Node *traces = take_array(reader, object, "traces", TYPE_OBJECT);
    if (node_length(traces) > 2 * LIMIT_TRACES)
        result_reader_fail(reader, traces, "a result has %d traces at most", 2 * LIMIT_TRACES);
    for (size_t i = 0; i < node_length(traces) && !reader->failed; i++) trace_read(reader, &traces->items[i]);
    const Node *beliefs = take_array(reader, object, "beliefs", TYPE_OBJECT);
    for (size_t i = 0; i < node_length(beliefs) && !reader->failed; i++)
        belief_read(reader, &beliefs->items[i]);
    return result;
}

static void check_format(ResultReader *reader, const Node *root) {
    const Node *member = take_member(reader, root, "format", TYPE_INTEGER);
    int64_t format = 0;
    if (member && node_is_integer(member, &format) && format != RESULT_FORMAT)
        result_reader_fail(reader, root, "this version reads results of format %d only", RESULT_FORMAT);
    take_array(reader, root, "properties", TYPE_OBJECT);
}

GPtrArray *results_read(const Source *json, const Model *model, Budget *budget, Diagnostics *diagnostics) {
    g_autoptr(Document) document = document_parse_json(json, diagnostics);
    if (!document) return NULL;
    ResultReader reader = {.document = document, .model = model, .budget = budget};
    check_format(&reader, &document->root);
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    size_t count;
    const Node *objects = saved_results(document, &count);
    for (size_t i = 0; i < count && !reader.failed; i++)
        g_ptr_array_add(results, read_result(&reader, &objects[i]));
    return reader.failed ? NULL : g_steal_pointer(&results);
}
