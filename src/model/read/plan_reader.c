#include "model/read/plan_reader.h"

#include "base/limits.h"
#include <math.h>
#include <string.h>

Plan *plan_reader_add(PlanReader *reader, const char *label, bool is_named) {
    Plan *plan = g_new(Plan, 1);
    GArray *rows = g_array_new(false, false, sizeof(PlanStep));
    *plan = (Plan){.file = g_rc_box_acquire(reader->file),
                   .label = label ? arena_text(reader->file->arena, label, strlen(label)) : NULL,
                   .is_named = is_named,
                   .rows = rows,
                   .steps = g_array_ref(rows),
                   .notes = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(reader->plans, plan);
    return plan;
}

bool plan_reader_add_row(const PlanReader *reader, Plan *plan, PlanStep row) {
    if (!reader->file->has_times && plan->rows->len > LIMIT_BOUND)
        return diag_error(reader->diagnostics, plan_step_span(reader->file, &row),
                          "the plan is longer than the limit of %d steps", LIMIT_BOUND);
    g_array_append_val(plan->rows, row);
    if (row.coordinates == COORDINATES_EITHER)
        reader->file->has_fractions |= row.x != floor(row.x) || row.y != floor(row.y);
    return true;
}

bool plan_reader_has_action(const PlanReader *reader, const char *word) {
    const Model *model = reader->model;
    return model && model->grid &&
           variable_symbol_like(signature_variable(model->vocabulary.signature, VAR_ACTION), word);
}
