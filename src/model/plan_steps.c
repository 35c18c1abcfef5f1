/* A plan, and the sampling of a log with times into steps: in whole nanoseconds, so that nothing is rounded.
 */
#include "model/plan_steps.h"

#include "base/limits.h"

const char *plan_name(const Plan *plan) { return plan->name; }

size_t plan_length(const Plan *plan) { return plan->steps->len; }

const GPtrArray *plan_notes(const Plan *plan) { return plan->notes; }

void plan_add_note(Plan *plan, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(plan->notes, note, g_str_equal, NULL))
        g_ptr_array_add(plan->notes, g_steal_pointer(&note));
}

static const PlanStep *row_at(const Plan *plan, size_t index) {
    return &g_array_index(plan->rows, PlanStep, index);
}

/* Unsigned, since two times may be further apart than the largest. */
static uint64_t first_step_showing(const Plan *plan, size_t index, LogTime step_length) {
    const uint64_t time = (uint64_t)row_at(plan, index)->time - (uint64_t)plan->origin;
    return time / (uint64_t)step_length + (time % (uint64_t)step_length != 0);
}

GArray *plan_sample(const Plan *plan, LogTime step_length) {
    const uint64_t first = first_step_showing(plan, 0, step_length),
                   last = first_step_showing(plan, plan->rows->len - 1, step_length);
    if (last > LIMIT_BOUND) return NULL;
    GArray *steps = g_array_sized_new(false, false, sizeof(PlanStep), (guint)last + 1);
    for (size_t time = 0, row = 0; time <= last; time++) {
        const size_t before = row;
        while (row + 1 < plan->rows->len && first_step_showing(plan, row + 1, step_length) <= time) row++;
        if (time && row != before + 1) g_array_index(steps, PlanStep, time - 1).action_is_hint = true;
        PlanStep step = *row_at(plan, row);
        step.is_repeat = time > first && row == before;
        step.action_is_hint = step.is_repeat;
        step.is_stale = step.is_repeat || time < first;
        if (time < first) step.action = NULL;
        g_array_append_val(steps, step);
    }
    return steps;
}

bool plan_time_span(const Plan *plan, TimeSpan *span) {
    *span = (TimeSpan){row_at(plan, 0)->time, row_at(plan, plan->rows->len - 1)->time, plan->origin};
    return plan->file->has_times;
}

bool plan_count_from(Plan *plan, int64_t origin, Diagnostics *diagnostics) {
    plan->origin = origin;
    GArray *steps = plan_sample(plan, plan->step_length);
    const PlanStep *last = row_at(plan, plan->rows->len - 1);
    if (!steps)
        return diag_error(diagnostics, plan_step_span(plan->file, last),
                          "in steps of %g s, the plan is longer than the limit of %d steps",
                          in_seconds(plan->step_length), LIMIT_BOUND);
    g_array_unref(plan->steps);
    plan->steps = steps;
    return true;
}
