#include "report/text/columns.h"
#include "report/text/parts.h"
#include "report/values.h"
#include <string.h>

enum { FEW_TRACES = 4, MOST_ROWS = 40, MOST_AGENT_ROWS = 24, LONGEST_VALUE = 40, MOST_BELIEF_COLUMNS = 2 };

void text_place(GString *out, const Model *model, Value pos) {
    if (model->grid)
        g_string_append_printf(out, "(%d, %d)", grid_x(model->grid, (Cell)pos),
                               grid_y(model->grid, (Cell)pos));
    else
        append_place(out, model, pos);
}

static bool phase_ends(const Result *result, size_t step, GString *out) {
    bool ends = false;
    for (size_t i = 0; i < result->phases->len; i++) {
        if (g_array_index(result->phases, Phase, i).done != (Time)step) continue;
        if (out) g_string_append_printf(out, ends ? ", %zu" : "phase %zu", i + 1);
        ends = true;
    }
    return ends;
}

/* The phases are those of a counterexample, or else of an example, or else of the first traces. */
static bool meets_phases(const Group *group) {
    const Role first = result_trace(group->result, 0)->role;
    const bool of_example = first != ROLE_COUNTEREXAMPLE && result_shows(group->result, ROLE_EXAMPLE);
    return group->result->phases->len && group->traces[0]->role == (of_example ? ROLE_EXAMPLE : first);
}

/* On a grid: what observers see by zones, and the robot's variables, each under its own name. A row or a
 * column is plain from the cell. */
static bool is_listed(const Model *model, const Trace *trace, const ShownValue *shown) {
    const Variable *variable = signature_variable(model->vocabulary.signature, shown->variable);
    return model->grid && shown->variable > VAR_CRASHED && !variable->is_cost &&
           strcmp(variable->name, shown->name) == 0 && trace_has_value(model, trace, shown->variable);
}

static SortKind sort_of(const Model *model, const ShownValue *shown) {
    return signature_variable(model->vocabulary.signature, shown->variable)->sort.kind;
}

/* A number may run on within a row, at one rate. */
static bool view_changes(const Model *model, const Trace *trace, size_t step) {
    for (const ShownValue *shown = model->shown; shown < model->shown + model->shown_count; shown++) {
        if (!is_listed(model, trace, shown)) continue;
        const Value now = trace_value(trace, step, shown->variable);
        const Value change = now - trace_value(trace, step - 1, shown->variable);
        if (change !=
            (sort_of(model, shown) == SORT_INT ? trace_value(trace, step + 1, shown->variable) - now : 0))
            return true;
    }
    return false;
}

/* The first few beliefs about the group's traces. The caller frees the array. */
static GPtrArray *beliefs_beside(const Group *group) {
    const Result *result = group->result;
    GPtrArray *beliefs = g_ptr_array_new();
    for (size_t i = 0; i < result->beliefs->len && beliefs->len < MOST_BELIEF_COLUMNS; i++)
        for (size_t k = 0; k < group->count; k++)
            if (group->traces[k] == result_trace(result, result_belief(result, i)->trace))
                g_ptr_array_add(beliefs, (void *)result_belief(result, i));
    return beliefs;
}

static bool knowledge_changes(const Result *result, const GPtrArray *beliefs, size_t step) {
    for (guint i = 0; i < beliefs->len; i++) {
        const BeliefHistory *belief = beliefs->pdata[i];
        if (step < result_trace(result, belief->trace)->length &&
            belief->knows[step] != belief->knows[step - 1])
            return true;
    }
    return false;
}

static void head_belief(GString *cell, const Group *group, const BeliefHistory *belief) {
    g_autoptr(GString) knows = g_string_new(NULL);
    append_knowledge(knows, &belief->about);
    if (group->count > 1) g_string_printf(cell, "%s: ", result_trace(group->result, belief->trace)->name);
    append_clipped(cell, knows->str, LONGEST_VALUE);
}

/* Whether it knows, and the counts at the first and the last step of a row. */
static void describe_belief(GString *cell, const Result *result, const BeliefHistory *belief, size_t first,
                            size_t last) {
    if (first >= result_trace(result, belief->trace)->length) return;
    g_string_printf(cell, "%s, %u", belief->knows[first] ? "yes" : "no", belief->possible[first]);
    if (belief->possible[last] != belief->possible[first])
        g_string_append_printf(cell, " → %u", belief->possible[last]);
    g_string_append(cell, " possible");
}

/* A row stands for the steps in which every trace keeps its action, on a grid, or its state elsewhere. */
static bool starts_row(const Group *group, const GPtrArray *beliefs, size_t step) {
    if (knowledge_changes(group->result, beliefs, step)) return true;
    if (phase_ends(group->result, step, NULL) || phase_ends(group->result, step - 1, NULL)) return true;
    for (size_t i = 0; i < group->count; i++) {
        const Trace *trace = group->traces[i];
        if (step > trace->length) continue;
        if (step + 1 >= trace->length || (Time)step == trace->loop) return true;
        if (trace->steps[step].action != trace->steps[step - 1].action ||
            view_changes(group->model, trace, step))
            return true;
        const VariableId kept = group->model->grid ? VAR_CRASHED : VAR_POS;
        if (trace_value(trace, step, kept) != trace_value(trace, step - 1, kept)) return true;
    }
    return false;
}

static void describe_step(GString *cell, const Model *model, const Trace *trace, size_t step, size_t last) {
    if (step >= trace->length) return;
    text_place(cell, model, trace_value(trace, step, VAR_POS));
    const Step now = trace->steps[step];
    if (model->grid && trace_value(trace, step, VAR_CRASHED))
        g_string_append(cell, " crashed");
    else if (model->grid || now.action != machine_pos(trace->machine, now.to))
        g_string_append_printf(cell, model->grid ? " %s" : " (%s)", symbol_name(now.action));
    for (const ShownValue *shown = model->shown; shown < model->shown + model->shown_count; shown++) {
        if (!is_listed(model, trace, shown)) continue;
        const Value value = trace_value(trace, step, shown->variable);
        if (sort_of(model, shown) == SORT_BOOL) {
            if (value) g_string_append_printf(cell, ", %s", shown->name);
            continue;
        }
        g_string_append_printf(cell, ", %s ", shown->name);
        append_variable(cell, model, shown->variable, value);
        const Value reached = trace_value(trace, MIN(last, trace->length - 1), shown->variable);
        if (reached != value) append_variable(g_string_append(cell, " → "), model, shown->variable, reached);
    }
}

static void write_steps(const Group *group, GString *out) {
    const bool has_phases = meets_phases(group);
    g_autoptr(GPtrArray) beliefs = beliefs_beside(group);
    g_autoptr(Columns) columns = columns_new(group->count + beliefs->len + 2);
    size_t length = 0;
    columns_add(columns, "step");
    for (size_t i = 0; i < group->count; i++) {
        columns_add(columns, "%s", group->traces[i]->name);
        length = MAX(length, group->traces[i]->length);
    }
    for (guint i = 0; i < beliefs->len; i++) head_belief(columns_next(columns), group, beliefs->pdata[i]);
    columns_add(columns, "%s", has_phases ? "done" : "");
    for (size_t first = 0, next; first < length; first = next) {
        for (next = first + 1; next < length && !starts_row(group, beliefs, next);) next++;
        GString *steps = columns_add(columns, "%zu", first);
        if (next > first + 1) g_string_append_printf(steps, "-%zu", next - 1);
        for (size_t i = 0; i < group->count; i++)
            describe_step(columns_next(columns), group->model, group->traces[i], first, next - 1);
        for (guint i = 0; i < beliefs->len; i++)
            describe_belief(columns_next(columns), group->result, beliefs->pdata[i], first, next - 1);
        GString *done = columns_next(columns);
        if (has_phases) phase_ends(group->result, first, done);
    }
    columns_write(columns, MOST_ROWS, out);
}

static void write_summary(const Group *group, GString *out) {
    static const char *const headings[] = {"trace", "from", "to", "arrives", "moves", "waits"};
    g_autoptr(Columns) columns = columns_new(G_N_ELEMENTS(headings));
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) columns_add(columns, "%s", headings[i]);
    for (size_t i = 0; i < group->count; i++) {
        const Trace *trace = group->traces[i];
        size_t moves = 0, arrives = 0;
        for (size_t step = 1; step < trace->length; step++)
            if (trace_value(trace, step, VAR_POS) != trace_value(trace, step - 1, VAR_POS))
                moves++, arrives = step;
        size_t waits = arrives - moves;
        for (size_t step = 0; group->model->grid && step < arrives; step++) {
            const Deed deed = trace_deed(trace, step);
            waits -= deed == DEED_TURNS || deed == DEED_ACTS;
        }
        columns_add(columns, "%s", trace->name);
        text_place(columns_next(columns), group->model, trace_value(trace, 0, VAR_POS));
        text_place(columns_next(columns), group->model, trace_value(trace, arrives, VAR_POS));
        columns_add(columns, "%zu", arrives);
        columns_add(columns, "%zu", moves);
        columns_add(columns, "%zu", waits);
    }
    columns_write(columns, MOST_AGENT_ROWS, out);
}

/* The value, if it is new at that step. */
static const char *change(const Table *table, size_t step, size_t column) {
    const char *const *cell = &table->cells[step * table->column_count + column];
    return step && g_strcmp0(*cell, *(cell - table->column_count)) == 0 ? NULL : *cell;
}

/* A column for each variable. */
static Columns *wide_changes(const Trace *trace) {
    const Table *table = trace->table;
    Columns *columns = columns_new(table->column_count + 2);
    columns_add(columns, "step");
    for (size_t column = 0; column < table->column_count; column++)
        columns_add(columns, "%s", table->names[column]);
    columns_add(columns, "%s", table->events ? "then" : "");
    for (size_t step = 0; step < trace->length; step++) {
        columns_add(columns, "%zu", step);
        for (size_t column = 0; column < table->column_count; column++) {
            const char *value = change(table, step, column);
            append_clipped(columns_next(columns), value ? value : "·", LONGEST_VALUE);
        }
        columns_add(columns, "%s", table->events && table->events[step] ? table->events[step] : "");
    }
    return columns;
}

/* As many `name = value` as fit on each row. */
static Columns *listed_changes(const Trace *trace) {
    const Table *table = trace->table;
    Columns *columns = columns_new(2);
    columns_add(columns, "step");
    columns_add(columns, "what changes");
    for (size_t step = 0; step < trace->length; step++) {
        columns_add(columns, "%zu", step);
        GString *row = columns_next(columns);
        if (step && table->events && table->events[step - 1])
            g_string_printf(row, "after %s", table->events[step - 1]);
        for (size_t column = 0; column < table->column_count; column++) {
            const char *value = change(table, step, column), *name = table->names[column];
            if (!value) continue;
            if (row->len && row->len + strlen(name) + strlen(value) > LINE_WIDTH - 16)
                columns_next(columns), row = columns_next(columns);
            g_string_append_printf(row, "%s%s = ", row->len ? ", " : "", name);
            append_clipped(row, value, LONGEST_VALUE);
        }
    }
    return columns;
}

static void write_changes(const Trace *trace, GString *out) {
    g_autoptr(Columns) wide = wide_changes(trace);
    g_autoptr(Columns) listed = columns_width(wide) > LINE_WIDTH ? listed_changes(trace) : NULL;
    columns_write(listed ? listed : wide, listed ? 3 * MOST_ROWS : MOST_ROWS, out);
}

void text_traces(const Group *group, GString *out) {
    const Trace *first = group->traces[0];
    for (size_t i = 0; first->table && i < group->count; i++) {
        if (group->count > 1) g_string_append_printf(out, " %s\n", group->traces[i]->name);
        write_changes(group->traces[i], out);
    }
    if (!first->table) (group->count <= FEW_TRACES ? write_steps : write_summary)(group, out);
    if (first->loop != ABSENT)
        g_string_append_printf(out, "  and then again from step %d, for ever\n", first->loop);
}
