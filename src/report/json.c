/* The result's JSON, as schema/result.schema.json describes it. */
#include "base/digits.h"
#include "report/json_parts.h"
#include "report/report.h"
#include "report/values.h"
#include <string.h>

enum { EXACT_DIGITS = 15 }; /* a longer integer is a string, which no reader rounds */

static void put_time(JsonWriter *json, const char *key, Time time) {
    if (time != ABSENT) put_integer(json, key, time);
}

static void put_place(JsonWriter *json, const char *key, const Model *model, Value pos) {
    if (!model->grid) {
        put_string(json, key, symbol_name((Symbol)pos));
        return;
    }
    GString *text = put_raw(json, key);
    g_string_append_c(text, '"');
    append_place(text, model, pos);
    g_string_append_c(text, '"');
}

static void put_places(JsonWriter *json, const char *key, const Model *model, const Value *places,
                       size_t count) {
    open_line(json, key, '[');
    for (size_t i = 0; i < count; i++) put_place(json, NULL, model, places[i]);
    put_close(json, ']');
}

/* Nearly all of a large result, so it is spelt in one go. A grid's actions need no escapes. */
static void put_grid_step(JsonWriter *json, const Grid *grid, Cell cell, const char *action) {
    const int x = grid_x(grid, cell), y = grid_y(grid, cell);
    char text[128], name[CELL_NAME_SIZE];
    char *end = stpcpy(stpcpy(text, "\"state\": \""), grid_cell_name(grid, cell, name));
    end = spell_number(stpcpy(end, "\", \"x\": "), x);
    end = spell_number(stpcpy(end, ", \"y\": "), y);
    end = stpcpy(stpcpy(stpcpy(end, ", \"action\": \""), action), "\"");
    g_string_append_len(put_raw(json, NULL), text, end - text);
    if (grid->cell_metres == 0) return;
    double world_x, world_y;
    grid_world(grid, cell, &world_x, &world_y);
    append_decimal(put_raw(json, "world_x"), world_x);
    append_decimal(put_raw(json, "world_y"), world_y);
}

static void put_step(JsonWriter *json, const Model *model, const Trace *trace, size_t step,
                     const char *action) {
    const Value pos = trace_value(trace, step, VAR_POS);
    if (model->grid) {
        put_grid_step(json, model->grid, (Cell)pos, action);
        if (trace_value(trace, step, VAR_CRASHED)) put_boolean(json, "crashed", true);
    } else {
        put_place(json, "state", model, pos);
        put_string(json, "action", action);
    }
    if (!model->shown_count) return;
    put_open(json, "values", '{');
    for (const ShownValue *shown = model->shown; shown < model->shown + model->shown_count; shown++) {
        if (!trace_has_value(model, trace, shown->variable)) continue;
        const Value value = trace_value(trace, step, shown->variable);
        if (signature_variable(model->vocabulary.signature, shown->variable)->sort.kind == SORT_SYMBOL)
            put_string(json, shown->name, symbol_name((Symbol)value));
        else
            append_variable(put_raw(json, shown->name), model, shown->variable, value);
    }
    put_close(json, '}');
}

static void put_row(JsonWriter *json, const Table *table, size_t row) {
    if (table->events) put_string(json, "action", table->events[row]);
    put_open(json, "values", '{');
    for (size_t column = 0; column < table->column_count; column++) {
        const char *cell = table->cells[row * table->column_count + column];
        const SortKind sort = table->sorts[column];
        if (cell && (sort == SORT_BOOL || (sort == SORT_INT && strlen(cell) <= EXACT_DIGITS)))
            g_string_append(put_raw(json, table->names[column]), cell);
        else
            put_string(json, table->names[column], cell);
    }
    put_close(json, '}');
}

void put_trace(JsonWriter *json, const Model *model, const Trace *trace) {
    static const char *const variants[] = {[VARIANT_CRASH] = "crash", [VARIANT_BUMP] = "bump"};
    open_line(json, NULL, '{');
    put_string(json, "name", trace->name);
    put_string(json, "role", role_name(trace->role));
    if (trace->range.agent != NO_AGENT)
        put_string(json, "agent", model->vocabulary.agents[trace->range.agent]);
    put_string(json, "variant", variants[trace->range.variant]);
    put_time(json, "loop", trace->loop);
    put_open(json, "steps", '[');
    for (size_t step = 0; step < trace->length; step++) {
        open_line(json, NULL, '{');
        if (trace->table)
            put_row(json, trace->table, step);
        else
            put_step(json, model, trace, step, symbol_name(trace->steps[step].action));
        put_close(json, '}');
    }
    put_close(json, ']');
    put_close(json, '}');
}

static void put_cost_list(JsonWriter *json, const char *key, const Cost *costs, size_t count) {
    put_open(json, key, '[');
    for (size_t i = 0; i < count; i++) {
        if (costs[i] == ABSENT)
            g_string_append(put_raw(json, NULL), "null");
        else
            put_integer(json, NULL, costs[i]);
    }
    put_close(json, ']');
}

static void put_phases(JsonWriter *json, const Result *result) {
    open_line(json, "phases", '[');
    for (size_t i = 0; i < result->phases->len; i++) {
        const Phase *phase = &g_array_index(result->phases, Phase, i);
        open_line(json, NULL, '{');
        put_string(json, "formula", phase->formula);
        put_time(json, "start", phase->start);
        put_time(json, "done", phase->done);
        put_time(json, "opens", phase->opens);
        put_time(json, "closes", phase->closes);
        if (phase->frame != ABSENT) put_string(json, "trace", result->trace_names[phase->frame]);
        if (phase->shares) put_cost_list(json, "shares", phase->shares, result->cost_count);
        put_close(json, '}');
    }
    put_close(json, ']');
}

static void put_timing(JsonWriter *json, const Result *result) {
    open_line(json, "timing", '[');
    for (size_t step = 0; step < result->advance_steps; step++) {
        put_open(json, NULL, '[');
        for (size_t frame = 0; frame < result->trace_name_count; frame++)
            if (result->advances[step * result->trace_name_count + frame])
                put_string(json, NULL, result->trace_names[frame]);
        put_close(json, ']');
    }
    put_close(json, ']');
}

static void put_differences(JsonWriter *json, const GArray *differences) {
    open_line(json, "differences", '[');
    for (size_t i = 0; i < differences->len; i++) {
        const Difference *difference = &g_array_index(differences, Difference, i);
        open_line(json, NULL, '{');
        put_string(json, "value", difference->value);
        put_open(json, "traces", '[');
        put_string(json, NULL, difference->first);
        put_string(json, NULL, difference->second);
        put_close(json, ']');
        put_open(json, "steps", '[');
        for (size_t k = 0; k < difference->step_count; k++) put_integer(json, NULL, difference->steps[k]);
        put_close(json, ']');
        put_close(json, '}');
    }
    put_close(json, ']');
}

static void put_knowledge(JsonWriter *json, const KnowledgeText *about) {
    put_open(json, "view", '[');
    for (size_t i = 0; i < about->view_count; i++) put_string(json, NULL, about->view[i]);
    put_close(json, ']');
    if (about->is_clockless) put_boolean(json, "changes", true);
    put_string(json, "fact", about->fact);
    if (about->look_back == EVER)
        put_string(json, "look_back", "ever");
    else if (about->look_back)
        put_integer(json, "look_back", about->look_back);
    put_boolean(json, "secret", about->is_secret);
}

static void put_belief(JsonWriter *json, const BeliefHistory *belief, const Trace *trace) {
    open_line(json, NULL, '{');
    put_string(json, "trace", trace->name);
    put_integer(json, "trace_index", (int64_t)belief->trace);
    put_knowledge(json, &belief->about);
    put_time(json, "learns", belief->learns);
    put_string(json, "observed", belief->observed);
    put_time(json, "revealed", belief->revealed);
    open_line(json, "known", '[');
    for (size_t step = 0; step < trace->length; step++)
        if (belief->knows[step]) put_integer(json, NULL, (int64_t)step);
    put_close(json, ']');
    open_line(json, "possible", '[');
    for (size_t step = 0; step < trace->length; step++) put_integer(json, NULL, belief->possible[step]);
    put_close(json, ']');
    put_close(json, '}');
}

static void put_beliefs(JsonWriter *json, const Result *result) {
    open_line(json, "beliefs", '[');
    for (size_t i = 0; i < result->beliefs->len; i++) {
        const BeliefHistory *belief = result_belief(result, i);
        put_belief(json, belief, result_trace(result, belief->trace));
    }
    put_close(json, ']');
}

static void put_reasons(JsonWriter *json, const Model *model, const Result *result) {
    if (result->leak) {
        open_line(json, "leak", '{');
        put_integer(json, "step", result->leak->step);
        put_string(json, "observed", result->leak->observed);
        put_places(json, "possible", model, result->leak->possible, result->leak->possible_count);
        put_close(json, '}');
    }
    if (result->beliefs->len) put_beliefs(json, result);
    if (result->shortfall) {
        open_line(json, "shortfall", '{');
        put_string(json, "phase", result->shortfall->phase);
        put_time(json, "earliest", result->shortfall->earliest);
        put_close(json, '}');
    }
    if (result->differences->len) put_differences(json, result->differences);
    if (result->satisfying)
        put_places(json, "satisfying", model, result->satisfying, result->satisfying_count);
    if (result->evidence->len) {
        open_line(json, "evidence", '{');
        for (size_t i = 0; i < result->evidence->len; i++)
            put_line(json, g_array_index(result->evidence, Evidence, i).name,
                     g_array_index(result->evidence, Evidence, i).text);
        put_close(json, '}');
    }
    put_line(json, "diagram", result->diagram);
}

static void put_stats(JsonWriter *json, const Result *result) {
    open_line(json, "stats", '{');
    put_string(json, "engine", result->engine);
    for (size_t i = 0; i < result->statistics->len; i++) {
        const Statistic *statistic = &g_array_index(result->statistics, Statistic, i);
        append_decimal(put_raw(json, statistic->name), statistic->value);
    }
    put_close(json, '}');
}

static void put_costs(JsonWriter *json, const Result *result) {
    open_line(json, "minimize", '[');
    for (size_t i = 0; i < result->cost_count; i++) put_string(json, NULL, result->objective_texts[i]);
    put_close(json, ']');
    put_cost_list(json, "costs", result->costs, result->cost_count);
    put_boolean(json, "optimal", !result->has_cost_bounds);
    if (result->has_cost_bounds)
        put_cost_list(json, "cost_bounds", result->cost_bounds, result->cost_count);
    else
        put_boolean(json, "optimal_checked", result->optimal_checked);
}

static void put_result(JsonWriter *json, const Report *report, const Result *result) {
    put_string(json, "name", result->name);
    put_string(json, "front", result->front);
    put_string(json, "verdict", verdict_name(result->verdict));
    if (result->verdict != VERDICT_UNKNOWN) put_string(json, "checked", checked_name(result->checked));
    put_time(json, "bound", result->bound);
    put_time(json, "done", result->done);
    if (result->done != ABSENT) put_boolean(json, "earliest", result->earliest);
    if (result->earliest) put_boolean(json, "earliest_checked", result->earliest_checked);
    put_time(json, "lower_bound", result->lower_bound);
    if (result->vacuous) put_boolean(json, "vacuous", true);
    put_time(json, "relaxation", result->relaxation);
    if (result->cost_count) put_costs(json, result);
    put_line(json, "formula", result->formula);
    put_line(json, "objective", result->objective);
    put_line(json, "reason", result->reason);
    put_line(json, "known", result->known);
    if (result->notes->len) {
        open_line(json, "notes", '[');
        for (size_t i = 0; i < result->notes->len; i++) put_string(json, NULL, result->notes->pdata[i]);
        put_close(json, ']');
    }
    if (result->trace_name_count) {
        open_line(json, "quantified", '[');
        for (size_t i = 0; i < result->trace_name_count; i++) put_string(json, NULL, result->trace_names[i]);
        put_close(json, ']');
    }
    put_phases(json, result);
    put_reasons(json, report->model, result);
    if (result->advances) put_timing(json, result);
    if (report->stats) put_stats(json, result);
    open_line(json, "traces", '[');
    for (size_t i = 0; i < result->traces->len; i++) put_trace(json, report->model, result_trace(result, i));
    put_close(json, ']');
}

void put_error(JsonWriter *json, const Message *error) {
    put_open(json, "error", '{');
    put_string(json, "message", error->text);
    if (error->file) {
        put_string(json, "file", error->file);
        put_integer(json, "line", (int64_t)error->line);
        put_integer(json, "column", (int64_t)error->column);
    }
    put_close(json, '}');
}

void report_json_error(const Message *error, FILE *out) {
    JsonWriter json = json_writer_start(out);
    put_open(&json, NULL, '{');
    put_integer(&json, "format", RESULT_FORMAT);
    put_error(&json, error);
    put_close(&json, '}');
    json_writer_finish(&json);
}

void report_json(const Report *report, FILE *out) {
    JsonWriter json = json_writer_start(out);
    put_open(&json, NULL, '{');
    put_integer(&json, "format", RESULT_FORMAT);
    if (report->error) put_error(&json, report->error);
    if (report->listed) {
        put_string(&json, "verdict", verdict_name(report_verdict(report)));
        put_open(&json, "properties", '[');
        for (size_t i = 0; i < report->count; i++) {
            open_line(&json, NULL, '{');
            put_result(&json, report, report->results[i]);
            put_close(&json, '}');
        }
        put_close(&json, ']');
    } else {
        put_result(&json, report, report->results[0]);
    }
    put_close(&json, '}');
    json_writer_finish(&json);
}
