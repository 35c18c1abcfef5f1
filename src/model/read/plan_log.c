#include "model/read/plan_log.h"

#include "model/read/plan_layout.h"
#include "model/read/plan_runs.h"
#include "model/read/plan_table.h"
#include <string.h>

/* `x,y`, perhaps in brackets; a state's name; or, if the first line is one, an action. */
static bool add_line(LogTable *table, Plan *plan) {
    bool *has_decimals = &table->reader->file->has_decimals;
    PlanStep step = {.line = table->rows.line, .column = 1};
    Text line = text_trimmed(table->rows.text);
    while (line.length && strchr(",;", line.start[line.length - 1])) line.length--;
    const Text name = table->fields->len == 1 ? table_padded_field_at(table, 1) : line;
    if (name.length > 2 && strchr("([", *name.start) && strchr(")]", name.start[name.length - 1])) {
        const Text inner = {name.start + 1, name.length - 2};
        row_split(inner, row_separator(inner), table->fields);
    }
    const bool numbers = field_to_number(table_field_at(table, 1), &step.x, has_decimals) &&
                         field_to_number(table_field_at(table, 2), &step.y, has_decimals);
    if (numbers && table->fields->len > 2)
        return table_error(table, table_field_at(table, 3),
                           "with more than two columns, a header must name 'x' and 'y'");
    step.coordinates = numbers ? COORDINATES_EITHER : COORDINATES_NONE;
    step.state = name.length ? field_to_name(name, table->reader->file->arena) : "";
    PlanFile *file = table->reader->file;
    if (!plan->rows->len)
        file->has_only_actions = !numbers && plan_reader_has_action(table->reader, step.state);
    if (file->has_only_actions) step = (PlanStep){.line = step.line, .column = 1, .action = step.state};
    return plan_reader_add_row(table->reader, plan, step);
}

bool plans_read_log(PlanReader *reader) {
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(Text));
    LogTable table = {.reader = reader, .rows.rest = text_of(reader->file->source), .fields = fields};
    if (!table_read_layout(&table)) return false;
    if (table.header.known_count) return table_read_runs(&table);
    Plan *plan = plan_reader_add(reader, NULL, false);
    while (table_next_row(&table))
        if (!add_line(&table, plan)) return false;
    return true;
}
