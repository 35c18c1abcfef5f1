/* From one file to the plans that it gives for a trace. */
#include "model/read/plan_log.h"
#include "model/read/plan_result.h"
#include "model/read/plan_values.h"
#include <math.h>

static void clear_file(void *data) {
    PlanFile *file = data;
    source_free(file->source);
    arena_free(file->arena);
}

void plan_free(Plan *plan) {
    if (!plan) return;
    g_array_unref(plan->rows);
    g_array_unref(plan->steps);
    g_ptr_array_unref(plan->notes);
    g_rc_box_release_full(plan->file, clear_file);
    g_free(plan);
}

static bool has_named_plan(const PlanReader *reader) {
    for (size_t i = 0; i < reader->plans->len; i++)
        if (((const Plan *)reader->plans->pdata[i])->is_named) return true;
    return false;
}

static bool refuse_name(const PlanReader *reader) {
    const Plan *first = reader->plans->pdata[0];
    return diag_error(reader->diagnostics, span_at(reader->file->source, 0, 0),
                      "no run here is named '%s'%s%s", reader->trace, first->label ? "; the first is " : "",
                      first->label ? first->label : "");
}

/* Frees the other plans. */
static void keep_chosen_plans(PlanReader *reader) {
    const bool any_named = reader->choice != RUNS_ALL && has_named_plan(reader);
    const bool takes_one = reader->choice == RUNS_OF_TRACE && reader->file->is_ours;
    gsize count;
    g_autofree Plan **all = (Plan **)g_ptr_array_steal(reader->plans, &count);
    for (size_t i = 0; i < count; i++) {
        if ((all[i]->is_named || !any_named) && !(takes_one && reader->plans->len))
            g_ptr_array_add(reader->plans, all[i]);
        else
            plan_free(all[i]);
    }
    const bool chose = reader->plans->len < count || (takes_one && !any_named);
    const char *path = reader->file->source->name;
    for (size_t i = 0; i < reader->plans->len; i++) {
        Plan *plan = reader->plans->pdata[i];
        const bool has_label = count > 1 && plan->label;
        plan->name = has_label ? arena_format(reader->file->arena, "%s, %s", path, plan->label) : path;
        if (chose)
            plan_add_note(plan, "The plan for '%s' is taken from %s: %s%s.", reader->trace, path, plan->label,
                          count > 1 ? "; the file has other traces too" : "");
    }
}

static bool check_seconds_apart(const PlanReader *reader, const GArray *rows) {
    for (size_t i = 1; i < rows->len; i++) {
        const PlanStep *row = &g_array_index(rows, PlanStep, i);
        const uint64_t gap = (uint64_t)row->time - (uint64_t)row[-1].time;
        if (gap != SECOND)
            return diag_error(reader->diagnostics, plan_step_span(reader->file, row),
                              "this row comes %.10g s after the one before, not 1 s; say how long a step of "
                              "the model takes, with --step SECONDS or the model's key 'step'",
                              (double)gap / (double)SECOND);
    }
    return true;
}

static bool resample(const PlanReader *reader, Plan *plan, double seconds) {
    const double length = seconds == 0 ? (double)SECOND : round(seconds * (double)SECOND);
    if (!(length >= 1 && length <= (double)(SECOND * SECOND)))
        return diag_error(reader->diagnostics, NO_SPAN, "a step takes from 1e-9 to 1e9 seconds, not %g",
                          seconds);
    if (seconds == 0 && !check_seconds_apart(reader, plan->rows)) return false;
    plan->step_length = (LogTime)length;
    return plan_count_from(plan, g_array_index(plan->rows, PlanStep, 0).time, reader->diagnostics);
}

/* A plan of actions alone ends where its last action leads. */
static bool add_arrival(const PlanReader *reader, Plan *plan) {
    const PlanStep last = g_array_index(plan->rows, PlanStep, plan->rows->len - 1);
    return !last.action || plan_reader_add_row(reader, plan, (PlanStep){.line = last.line, .column = 1});
}

static bool read_plans(PlanReader *reader, double step_seconds) {
    const Source *source = reader->file->source;
    const bool is_json =
        *text_trimmed(text_of(source)).start == '{' || path_has_extension(source->name, "json");
    plan_reader_list_variables(reader);
    const bool read = is_json ? plans_read_result(reader) : plans_read_log(reader);
    if (!read) return false;
    if (!reader->plans->len) plan_reader_add(reader, NULL, true);
    if (reader->choice == RUNS_NAMED && !has_named_plan(reader)) return refuse_name(reader);
    keep_chosen_plans(reader);
    for (size_t i = 0; i < reader->plans->len; i++) {
        Plan *plan = reader->plans->pdata[i];
        if (!plan->rows->len)
            return diag_error(reader->diagnostics, span_at(source, 0, 0), "the plan has no steps%s%s",
                              plan->label ? " in " : "", plan->label ? plan->label : "");
        if (reader->file->note) plan_add_note(plan, "%s", reader->file->note);
        if (reader->file->has_only_actions && !add_arrival(reader, plan)) return false;
        if (reader->file->has_times && !resample(reader, plan, step_seconds)) return false;
    }
    return true;
}

GPtrArray *plans_parse(Source *source, const PlanOptions *options, Diagnostics *diagnostics) {
    g_autoptr(GPtrArray) plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free);
    PlanFile *file = g_rc_box_new(PlanFile);
    *file = (PlanFile){.source = source, .arena = arena_new()};
    const bool read =
        read_plans(&(PlanReader){file, options->trace, plans, diagnostics, options->model, options->choice},
                   options->step_seconds);
    g_rc_box_release_full(file, clear_file);
    return read ? g_steal_pointer(&plans) : NULL;
}
