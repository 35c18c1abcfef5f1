#include "analysis/pinned.h"

/* NULL for a value that no constant has, such as an irrational number. */
static const Expr *constant_in(ExprPool *exprs, Sort sort, const char *cell) {
    if (sort.kind == SORT_BOOL) return expr_bool(exprs, g_str_equal(cell, "true"));
    if (sort.kind == SORT_SYMBOL) return expr_const(exprs, sort, symbol_intern(cell));
    return expr_number(exprs, sort, cell);
}

static const Formula *row_formula(const Problem *problem, const Trace *trace, size_t step) {
    const Signature *signature = problem->model->vocabulary.signature;
    ExprPool *exprs = formula_pool_exprs(problem->spec->pool);
    const Table *table = trace->table;
    g_autoptr(GPtrArray) equal = g_ptr_array_new();
    for (size_t column = 0; column < table->column_count; column++) {
        VariableId id;
        if (!signature_find(signature, table->names[column], &id)) continue;
        const Sort sort = signature_variable(signature, id)->sort;
        const Expr *value = constant_in(exprs, sort, table->cells[step * table->column_count + column]);
        if (value)
            g_ptr_array_add(
                equal, (void *)expr_binary(exprs, EXPR_EQ, expr_var(exprs, sort, id, trace->frame), value));
    }
    return formula_state(problem->spec->pool, expr_join(exprs, EXPR_AND, equal));
}

static const Formula *table_formula(const Problem *problem, const Trace *trace) {
    g_autofree const Formula **rows = g_new(const Formula *, trace->length);
    for (size_t step = 0; step < trace->length; step++) rows[step] = row_formula(problem, trace, step);
    return formula_apply(problem->spec->pool, FORMULA_CONCAT, rows, trace->length);
}

Pinned pin_traces(const Problem *problem, const Result *answer, PlanEnding ending) {
    const Spec *spec = problem->spec;
    Pinned pinned = {.machines = g_memdup2(problem->machines, spec->binder_count * sizeof(Machine *)),
                     .followers = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free)};
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    for (size_t i = 0; i < answer->traces->len; i++) {
        const Trace *trace = result_trace(answer, i);
        if (spec->binders[trace->frame].quantifier != EXISTS) continue;
        if (trace->table) {
            /* A formula reads the re-timed traces, so under a timing it cannot say what a run is. */
            if (!spec->timing.present) g_ptr_array_add(tables, (void *)table_formula(problem, trace));
            continue;
        }
        Machine *follower = machine_following(trace->machine, trace->steps, trace->length, ending);
        g_ptr_array_add(pinned.followers, follower);
        pinned.machines[trace->frame] = follower;
    }
    pinned.follows = formula_apply(spec->pool, FORMULA_AND, (void *)tables->pdata, tables->len);
    return pinned;
}

void pinned_clear(Pinned *pinned) {
    g_free(pinned->machines);
    g_ptr_array_unref(pinned->followers);
}
