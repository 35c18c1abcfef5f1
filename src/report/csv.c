/* The traces as RFC 4180 CSV: a row for each trace and step. */
#include "model/plan.h"
#include "report/csv_writer.h"
#include "report/report.h"
#include "report/values.h"
#include <string.h>

static void add_value(GString *row, const Model *model, const Trace *trace, size_t step,
                      VariableId variable) {
    const size_t start = row->len;
    if (trace_has_value(model, trace, variable))
        append_variable(row, model, variable, trace_value(trace, step, variable));
    csv_end_field(row, start);
}

/* The names in the tables of all traces, which may be of different systems. */
static GPtrArray *table_columns(const Report *report) {
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < report->count; i++)
        for (size_t k = 0; k < report->results[i]->traces->len; k++) {
            const Table *table = result_trace(report->results[i], k)->table;
            for (size_t column = 0; table && column < table->column_count; column++)
                if (g_hash_table_add(seen, (char *)table->names[column]))
                    g_ptr_array_add(names, (char *)table->names[column]);
        }
    return names;
}

/* The headings that are not the model's: those before its values, and those after them. */
typedef struct OwnHeadings {
    GPtrArray *before, *after;
} OwnHeadings;

static void add_value_heading(GString *row, OwnHeadings own, const char *name) {
    const bool clashes = g_str_has_prefix(name, VALUE_HEADING_PREFIX) ||
                         g_ptr_array_find_with_equal_func(own.before, name, g_str_equal, NULL) ||
                         g_ptr_array_find_with_equal_func(own.after, name, g_str_equal, NULL);
    g_autofree char *heading = g_strconcat(clashes ? VALUE_HEADING_PREFIX : "", name, NULL);
    csv_add_text(row, heading);
}

static GPtrArray *headings_before_values(const Report *report, bool has_states) {
    const Grid *grid = report->model->grid;
    const bool has_world = grid && grid->cell_metres != 0;
    const struct {
        const char *heading;
        bool is_written;
    } all[] = {{"property", report->listed}, {"trace", true}, {"role", true}, {"step", true},
               {"state", has_states},        {"x", grid},     {"y", grid},    {"world_x", has_world},
               {"world_y", has_world},       {"action", true}};
    GPtrArray *headings = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i].is_written) g_ptr_array_add(headings, (char *)all[i].heading);
    return headings;
}

static void add_header(GString *row, const Report *report, const GPtrArray *columns,
                       const GPtrArray *beliefs) {
    g_autoptr(GPtrArray) before = headings_before_values(report, !columns->len);
    g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func(g_free);
    const size_t cost_count = report_cost_count(report);
    for (size_t i = 0; i < beliefs->len; i++) g_ptr_array_add(after, g_strdup(beliefs->pdata[i]));
    for (size_t i = 0; i < cost_count; i++) g_ptr_array_add(after, g_strdup_printf("objective_%zu", i + 1));
    if (cost_count) g_ptr_array_add(after, g_strdup("optimal"));
    const OwnHeadings own = {before, after};
    for (size_t i = 0; i < before->len; i++) csv_add_text(row, before->pdata[i]);
    for (size_t i = 0; i < columns->len; i++) add_value_heading(row, own, columns->pdata[i]);
    for (size_t i = 0; !columns->len && i < report->model->shown_count; i++)
        add_value_heading(row, own, report->model->shown[i].name);
    for (size_t i = 0; i < after->len; i++) csv_add_text(row, after->pdata[i]);
}

static void add_step(GString *row, const Model *model, const Trace *trace, size_t step) {
    add_value(row, model, trace, step, VAR_POS);
    if (model->grid) {
        add_value(row, model, trace, step, VAR_X);
        add_value(row, model, trace, step, VAR_Y);
    }
    if (model->grid && model->grid->cell_metres != 0) {
        double world[2];
        grid_world(model->grid, (Cell)trace_value(trace, step, VAR_POS), &world[0], &world[1]);
        for (size_t axis = 0; axis < 2; axis++) append_decimal(row, world[axis]), g_string_append_c(row, ',');
    }
    add_value(row, model, trace, step, VAR_ACTION);
    for (size_t i = 0; i < model->shown_count; i++)
        add_value(row, model, trace, step, model->shown[i].variable);
}

static void add_table_row(GString *row, const GPtrArray *columns, const Table *table, size_t step) {
    csv_add_text(row, table && table->events ? table->events[step] : NULL);
    for (size_t i = 0; i < columns->len; i++) {
        const char *cell = NULL;
        for (size_t tried = 0; table && tried < table->column_count && !cell; tried++) {
            const size_t column = (i + tried) % table->column_count;
            if (strcmp(table->names[column], columns->pdata[i]) == 0)
                cell = table->cells[step * table->column_count + column];
        }
        csv_add_text(row, cell);
    }
}

/* After the model's values: a column for the count of each view, and one for the truth of each `knows`. */
typedef struct BeliefColumns {
    GPtrArray *headings;
    GHashTable *places;           /* by heading: the column's index + 1 */
    const BeliefHistory **counts; /* by column: where the trace being written has its values, or NULL */
    const BeliefHistory **truths;
} BeliefColumns;

static void belief_columns_clear(BeliefColumns *columns) {
    g_hash_table_unref(columns->places);
    g_ptr_array_unref(columns->headings);
    g_free(columns->counts);
    g_free(columns->truths);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BeliefColumns, belief_columns_clear)

/* Adds the column if it is new. */
static size_t column_headed(const BeliefColumns *columns, const char *heading) {
    const size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(columns->places, heading));
    if (place) return place - 1;
    char *kept = g_strdup(heading);
    g_ptr_array_add(columns->headings, kept);
    g_hash_table_insert(columns->places, kept, GSIZE_TO_POINTER(columns->headings->len));
    return columns->headings->len - 1;
}

static size_t count_column(const BeliefColumns *columns, const BeliefHistory *belief) {
    g_autoptr(GString) heading = g_string_new("possible(");
    append_view(heading, &belief->about);
    return column_headed(columns, g_string_append_c(heading, ')')->str);
}

static size_t truth_column(const BeliefColumns *columns, const BeliefHistory *belief) {
    g_autoptr(GString) heading = g_string_new(NULL);
    append_knowledge(heading, &belief->about);
    return column_headed(columns, heading->str);
}

static BeliefColumns belief_columns(const Report *report) {
    BeliefColumns columns = {.headings = g_ptr_array_new_with_free_func(g_free),
                             .places = g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t i = 0; i < report->count; i++)
        for (size_t k = 0; k < report->results[i]->beliefs->len; k++) {
            count_column(&columns, result_belief(report->results[i], k));
            truth_column(&columns, result_belief(report->results[i], k));
        }
    columns.counts = g_new(const BeliefHistory *, columns.headings->len);
    columns.truths = g_new(const BeliefHistory *, columns.headings->len);
    return columns;
}

static void choose_beliefs(const BeliefColumns *columns, const Result *result, size_t trace) {
    for (size_t i = 0; i < columns->headings->len; i++) columns->counts[i] = columns->truths[i] = NULL;
    for (size_t i = 0; i < result->beliefs->len; i++) {
        const BeliefHistory *belief = result_belief(result, i);
        if (belief->trace != trace) continue;
        columns->counts[count_column(columns, belief)] = belief;
        columns->truths[truth_column(columns, belief)] = belief;
    }
}

static void add_belief_fields(GString *row, const BeliefColumns *columns, size_t step) {
    for (size_t i = 0; i < columns->headings->len; i++) {
        if (columns->counts[i]) append_number(row, columns->counts[i]->possible[step]);
        if (columns->truths[i]) g_string_append(row, columns->truths[i]->knows[step] ? "true" : "false");
        g_string_append_c(row, ',');
    }
}

/* Those of the whole plan, on each of its rows. */
static void add_cost_fields(GString *row, const Result *result, size_t columns) {
    for (size_t i = 0; i < columns; i++) {
        if (i < result->cost_count) append_number(row, result->costs[i]);
        g_string_append_c(row, ',');
    }
    if (columns) csv_add_text(row, !result->cost_count ? NULL : result->has_cost_bounds ? "false" : "true");
}

void report_csv(const Report *report, FILE *out) {
    g_autoptr(GPtrArray) columns = table_columns(report);
    g_autoptr(GString) row = g_string_new(NULL);
    g_auto(BeliefColumns) beliefs = belief_columns(report);
    add_header(row, report, columns, beliefs.headings);
    const size_t cost_count = report_cost_count(report);
    csv_end_row(row, out);
    for (size_t i = 0; i < report->count; i++) {
        const Result *result = report->results[i];
        for (size_t k = 0; k < result->traces->len; k++) {
            const Trace *trace = result_trace(result, k);
            choose_beliefs(&beliefs, result, k);
            for (size_t step = 0; step < trace->length; step++) {
                if (report->listed) csv_add_text(row, result->name);
                csv_add_text(row, trace->name);
                csv_add_text(row, role_name(trace->role));
                append_number(row, (int64_t)step);
                g_string_append_c(row, ',');
                if (columns->len || !trace->steps)
                    add_table_row(row, columns, trace->table, step);
                else
                    add_step(row, report->model, trace, step);
                add_belief_fields(row, &beliefs, step);
                add_cost_fields(row, result, cost_count);
                csv_end_row(row, out);
            }
        }
    }
}
