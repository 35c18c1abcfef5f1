/* A CSV or a log as a cursor over its rows. A copy reads ahead without moving the original, but shares its
 * `fields`. */
#pragma once

#include "model/read/plan_header.h"
#include "model/read/plan_reader.h"
#include "model/read/rows.h"

typedef struct LogTable {
    PlanReader *reader;
    Rows rows;
    GArray *fields; /* of this row */
    char separator; /* or 0, where each row has its own */

    Header header;
    Text header_row;     /* empty if there is none */
    size_t header_count; /* how often it has come again */
    Coordinates coordinates;
    Meaning x;        /* or COLUMN_WORLD_X; the next meaning is its y */
    double scales[2]; /* of x and y */
    Meaning clock;    /* if the file has times */
    LogTime time_unit;
    Text first_date;
    size_t heading;                         /* its index among the file's variables, or their number */
    double radians;                         /* in the unit of the yaw */
    size_t doubtful_ids[MOST_DOUBTFUL_IDS]; /* their places, and then zeros */
} LogTable;

#define table_error(table, text, ...)                                                                        \
    diag_error((table)->reader->diagnostics, text_span((table)->reader->file->source, text), __VA_ARGS__)

/* Reports two headings that mean the same. Returns false. */
bool table_refuse_twin(const LogTable *table, Text first, Text second);

/* Moves to the next row that is no comment and no header. */
bool table_next_row(LogTable *table);
/* The field at a place from 1, without spaces around it; empty if there is none. */
Text table_field_at(const LogTable *table, size_t place);
/* The same, with the spaces. */
Text table_padded_field_at(const LogTable *table, size_t place);

static inline Text table_field(const LogTable *table, Meaning meaning) {
    return table_field_at(table, table->header.columns[meaning].place);
}

/* A number with decimals, which is taken not to name anything. */
bool field_is_measurement(Text field);
/* What tells this row's run from others. */
void table_write_key(const LogTable *table, GString *key);
/* The row's step, without its time. */
bool table_read_step(const LogTable *table, PlanStep *step);
bool table_read_time(const LogTable *table, LogTime *time);
