#include "model/read/plan_table.h"

#include "model/read/plan_time.h"
#include <string.h>

Text table_padded_field_at(const LogTable *table, size_t place) {
    return place && place <= table->fields->len ? g_array_index(table->fields, Text, place - 1)
                                                : text_after(table->rows.text, table->rows.text.length);
}

Text table_field_at(const LogTable *table, size_t place) {
    return text_trimmed(table_padded_field_at(table, place));
}

bool table_refuse_twin(const LogTable *table, Text first, Text second) {
    return table_error(
        table, second, "this column stands for the same as the earlier '%.*s'; %s", TEXT_SHOWN(first),
        table->header.is_ros ? "a log has one pose in each row" : "leave one out, or rename it");
}

bool table_next_row(LogTable *table) {
    while (rows_next(&table->rows)) {
        const Text row = table->rows.text;
        if (table->header_row.length && text_equal(text_trimmed(row), text_trimmed(table->header_row))) {
            table->header_count++;
        } else if (!row_is_comment(row) &&
                   (table->separator || g_ascii_strncasecmp(row.start, "sep=", 4) != 0)) {
            row_split(row, table->separator ? table->separator : row_separator(row), table->fields);
            return true;
        }
    }
    return false;
}

bool field_is_measurement(Text field) {
    bool has_decimals = false;
    field_to_number(field, &(double){0}, &has_decimals);
    return has_decimals;
}

void table_write_key(const LogTable *table, GString *key) {
    g_string_truncate(key, 0);
    for (size_t i = 0; i < table->header.key_count; i++) {
        const Text text = table_field_at(table, table->header.keys[i].place);
        g_string_append_c(g_string_append_len(key, text.start, (gssize)text.length), '\r');
    }
}

static const char *keep_name(const LogTable *table, Text text) {
    return text.length ? field_to_name(text, table->reader->file->arena) : NULL;
}

static const char *name_in(const LogTable *table, Meaning meaning) {
    return keep_name(table, table_padded_field_at(table, table->header.columns[meaning].place));
}

static bool expected(const LogTable *table, Meaning meaning, const char *what) {
    return table_error(table, table_field(table, meaning), "expected %s in the column '%.*s'", what,
                       TEXT_SHOWN(table->header.columns[meaning].heading));
}

static bool read_coordinate(const LogTable *table, size_t axis, double *value) {
    if (!field_to_number(table_field(table, table->x + axis), value, &table->reader->file->has_decimals))
        return expected(table, table->x + axis, "a number");
    *value *= table->scales[axis];
    return true;
}

/* A row as --csv writes it. Its `x` and `y` may be a graph's own values, which need not be numbers. */
static void read_own_cell(const LogTable *table, PlanStep *step) {
    bool has_decimals = false;
    if (field_to_number(table_field(table, COLUMN_X), &step->x, &has_decimals) &&
        field_to_number(table_field(table, COLUMN_Y), &step->y, &has_decimals))
        step->coordinates = COORDINATES_RESULT;
}

bool table_read_step(const LogTable *table, PlanStep *step) {
    *step = (PlanStep){.line = table->rows.line,
                       .column = 1,
                       .state = name_in(table, COLUMN_STATE),
                       .action = name_in(table, COLUMN_ACTION),
                       .coordinates = table->coordinates};
    if (table->header.is_ros && table->fields->len > table->header.field_count)
        return table_error(table, table_field_at(table, table->header.field_count + 1),
                           "this row has more fields than the header; a log has one pose in each row");
    if (table->reader->file->has_only_actions) return true;
    if (step->coordinates) return read_coordinate(table, 0, &step->x) && read_coordinate(table, 1, &step->y);
    read_own_cell(table, step);
    return step->state || step->coordinates || expected(table, COLUMN_STATE, "a name");
}

/* A date in another form than ISO 8601 is harmless while it stays the same. */
static bool add_date(const LogTable *table, LogTime *time) {
    const Text date = table_field(table, COLUMN_DATE);
    g_autofree char *midnight = g_strdup_printf("%.*sT00:00:00", TEXT_SHOWN(date));
    LogTime start;
    if (!field_to_time((Text){midnight, strlen(midnight)}, SECOND, &start) ||
        __builtin_add_overflow(*time, start, time))
        return text_equal(date, table->first_date) ||
               expected(table, COLUMN_DATE, "a date such as 2024-05-01");
    return true;
}

bool table_read_time(const LogTable *table, LogTime *time) {
    if (!field_to_time(table_field(table, table->clock), table->time_unit, time))
        return expected(table, table->clock, "a time, such as 12.5 or 2024-05-01T09:30:00,");
    if (table->first_date.length) return add_date(table, time);
    if (!header_has(&table->header, COLUMN_NANOSECONDS)) return true;
    int64_t fraction;
    if (!text_to_integer(table_field(table, COLUMN_NANOSECONDS), &fraction) || fraction < 0 ||
        fraction >= SECOND)
        return expected(table, COLUMN_NANOSECONDS, "the nanoseconds within a second");
    *time += fraction;
    return true;
}
