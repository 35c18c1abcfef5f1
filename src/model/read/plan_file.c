#include "base/limits.h"
#include "model/read/plan_formats.h"
#include "model/read/text.h"

bool plan_add_step(Plan *plan, PlanStep step, Diagnostics *diagnostics) {
    if (plan->steps->len > LIMIT_BOUND)
        return diag_error(diagnostics, span_at_line(plan->source, step.line, step.column),
                          "the plan is longer than the limit of %d steps", LIMIT_BOUND);
    g_array_append_val(plan->steps, step);
    return true;
}

Plan *plan_parse(Source *source, const char *trace, Diagnostics *diagnostics) {
    g_autoptr(Plan) plan = g_new(Plan, 1);
    *plan =
        (Plan){.source = source, .arena = arena_new(), .steps = g_array_new(false, false, sizeof(PlanStep))};
    const bool is_json =
        *text_trimmed(text_of(source)).start == '{' || path_has_extension(source->name, "json");
    if (!(is_json ? plan_read_result : plan_read_table)(plan, trace, diagnostics)) return NULL;
    if (plan->steps->len) return g_steal_pointer(&plan);
    diag_error(diagnostics, span_at(source, 0, 0), "the plan has no steps");
    return NULL;
}

Plan *plan_read(const char *path, const char *trace, Diagnostics *diagnostics) {
    Source *source = source_load(path, NO_SPAN, diagnostics);
    return source ? plan_parse(source, trace, diagnostics) : NULL;
}

size_t plan_length(const Plan *plan) { return plan->steps->len; }

void plan_free(Plan *plan) {
    if (!plan) return;
    source_free(plan->source);
    arena_free(plan->arena);
    g_array_unref(plan->steps);
    g_free(plan);
}
