/* Reads what json.c writes, as far as a figure shows it. Other keys are passed over. */
#include "report/result_read.h"

#include "base/limits.h"
#include "report/report.h"
#include "report/trace_read.h"
#include <string.h>

static const char *take_text(ResultReader *reader, const json_t *object, const char *key) {
    return result_reader_text(reader, take_member(&reader->json, object, key, JSON_STRING));
}

/* NULL if the key is missing. */
static Value *take_places(ResultReader *reader, const json_t *object, const char *key, size_t *count) {
    const json_t *names = take_array(&reader->json, object, key, JSON_STRING);
    if (!names) return NULL;
    *count = json_array_size(names);
    Value *places = ARENA_NEW(reader->result->arena, Value, *count);
    for (size_t i = 0; i < *count; i++)
        places[i] = result_reader_place(reader, names, json_array_get(names, i));
    return places;
}

static void read_verdict(ResultReader *reader, const json_t *object) {
    const char *names[VERDICT_VIOLATED + 1];
    for (Verdict verdict = VERDICT_UNKNOWN; verdict <= VERDICT_VIOLATED; verdict++)
        names[verdict] = verdict_name(verdict);
    if (!json_object_get(object, "verdict"))
        json_reader_fail(&reader->json, object,
                         "this is no result: it has no 'verdict'. Save one with --json");
    reader->result->verdict =
        (Verdict)take_choice(&reader->json, object, "verdict", names, G_N_ELEMENTS(names));
}

static void read_quantified(ResultReader *reader, const json_t *object) {
    Result *result = reader->result;
    const json_t *names = take_array(&reader->json, object, "quantified", JSON_STRING);
    result->trace_name_count = json_array_size(names);
    result->trace_names = ARENA_NEW(result->arena, const char *, result->trace_name_count);
    for (size_t i = 0; i < result->trace_name_count; i++)
        result->trace_names[i] = result_reader_text(reader, json_array_get(names, i));
    if (result->trace_name_count > LIMIT_TRACES)
        json_reader_fail(&reader->json, names, "a result has %d traces at most", LIMIT_TRACES);
}

static void read_phases(ResultReader *reader, const json_t *object) {
    JsonReader *json = &reader->json;
    Result *result = reader->result;
    const json_t *phases = take_array(json, object, "phases", JSON_OBJECT);
    for (size_t i = 0; i < json_array_size(phases); i++) {
        const json_t *entry = json_array_get(phases, i);
        Phase phase = {.formula =
                           result_reader_text(reader, take_required(json, entry, "formula", JSON_STRING))};
        phase.start = take_time(json, entry, "start");
        phase.done = take_time(json, entry, "done");
        phase.opens = take_time(json, entry, "opens");
        phase.closes = take_time(json, entry, "closes");
        phase.frame = take_choice(json, entry, "trace", result->trace_names, result->trace_name_count);
        g_array_append_val(result->phases, phase);
    }
}

static void read_timing(ResultReader *reader, const json_t *object) {
    Result *result = reader->result;
    const json_t *timing = take_array(&reader->json, object, "timing", JSON_ARRAY);
    const size_t count = result->trace_name_count;
    if (!timing || count == 0) return;
    if (json_array_size(timing) > LIMIT_BOUND + 1)
        json_reader_fail(&reader->json, timing, "a timing has %d steps at most", LIMIT_BOUND);
    result->advance_steps = reader->json.failed ? 0 : json_array_size(timing);
    result->advances = ARENA_NEW(result->arena, bool, result->advance_steps *count);
    for (size_t step = 0; step < result->advance_steps; step++) {
        const json_t *names = json_array_get(timing, step);
        for (size_t i = 0; i < json_array_size(names); i++) {
            size_t frame = 0;
            while (frame < count &&
                   g_strcmp0(json_string_value(json_array_get(names, i)), result->trace_names[frame]) != 0)
                frame++;
            if (frame < count)
                result->advances[step * count + frame] = true;
            else
                json_reader_fail(&reader->json, names, "a timing lists names from 'quantified'");
        }
    }
}

static void read_leak(ResultReader *reader, const json_t *object) {
    const json_t *entry = take_member(&reader->json, object, "leak", JSON_OBJECT);
    if (!entry || !take_required(&reader->json, entry, "step", JSON_INTEGER)) return;
    Leak *leak = reader->result->leak = ARENA_NEW(reader->result->arena, Leak, 1);
    leak->step = take_time(&reader->json, entry, "step");
    leak->observed = take_text(reader, entry, "observed");
    leak->possible = take_places(reader, entry, "possible", &leak->possible_count);
}

/* A figure needs only the names of the values. */
static void read_differences(ResultReader *reader, const json_t *object) {
    const json_t *differences = take_array(&reader->json, object, "differences", JSON_OBJECT);
    for (size_t i = 0; i < json_array_size(differences); i++) {
        const json_t *value =
            take_required(&reader->json, json_array_get(differences, i), "value", JSON_STRING);
        g_array_append_vals(reader->result->differences,
                            &(Difference){.value = result_reader_text(reader, value)}, 1);
    }
}

static Result *read_result(ResultReader *reader, const json_t *object) {
    Result *result = reader->result = result_new();
    read_verdict(reader, object);
    result->name = take_text(reader, object, "name");
    result->formula = take_text(reader, object, "formula");
    result->diagram = take_text(reader, object, "diagram");
    result->vacuous = json_is_true(take_member(&reader->json, object, "vacuous", JSON_TRUE));
    result->satisfying = take_places(reader, object, "satisfying", &result->satisfying_count);
    read_quantified(reader, object);
    read_phases(reader, object);
    read_timing(reader, object);
    read_leak(reader, object);
    read_differences(reader, object);
    const json_t *traces = take_array(&reader->json, object, "traces", JSON_OBJECT);
    if (json_array_size(traces) > 2 * LIMIT_TRACES)
        json_reader_fail(&reader->json, traces, "a result has %d traces at most", 2 * LIMIT_TRACES);
    for (size_t i = 0; i < json_array_size(traces) && !reader->json.failed; i++)
        trace_read(reader, json_array_get(traces, i));
    return result;
}

GPtrArray *results_read(const Source *json, const Model *model, Budget *budget, Diagnostics *diagnostics) {
    ResultReader reader = {json_reader_start(json, diagnostics), model, budget, NULL};
    g_autoptr(json_t) root = reader.json.root;
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    const json_t *format = take_member(&reader.json, root, "format", JSON_INTEGER);
    if (format && json_integer_value(format) != RESULT_FORMAT)
        json_reader_fail(&reader.json, root, "this version reads results of format %d only", RESULT_FORMAT);
    const json_t *properties = take_array(&reader.json, root, "properties", JSON_OBJECT);
    for (size_t i = 0; i < (properties ? json_array_size(properties) : 1) && !reader.json.failed; i++)
        g_ptr_array_add(results, read_result(&reader, properties ? json_array_get(properties, i) : root));
    return reader.json.failed ? NULL : g_steal_pointer(&results);
}
