/* A CSV or a log, as it is read row by row. plan_layout.c finds what its columns mean, plan_unread.c doubts
 * the others, plan_table.c reads a row, and plan_runs.c gives each row to its run. */
#pragma once

#include "model/read/plan_formats.h"
#include "model/read/plan_header.h"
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
    Nanoseconds time_unit;
    Text first_date;
    size_t doubtful_ids[MOST_DOUBTFUL_IDS]; /* their places, and then zeros */
} LogTable;

#define table_error(table, text, ...)                                                                        \
    diag_error((table)->reader->diagnostics, text_span((table)->reader->file->source, text), __VA_ARGS__)

/* Moves to the next row that is no comment and no header. */
bool table_next_row(LogTable *table);
/* The field at a place from 1, without spaces around it; empty if there is none. */
Text table_field_at(const LogTable *table, size_t place);

static inline Text table_field(const LogTable *table, Meaning meaning) {
    return table_field_at(table, table->header.columns[meaning].place);
}

void table_split_header(Text row, GArray *headings);
/* Moves past the header, or stays at the start of a file without one, whose `header` is then empty unless it
 * is a TUM trajectory. False after an error. */
bool table_read_layout(LogTable *table);
/* Refuses a column without a meaning that behaves as a clock, or as the name of one robot among several, and
 * lists those that only the model can judge. */
bool table_check_unread(LogTable *table);
/* What tells this row's run from others. */
void table_write_key(const LogTable *table, GString *key);
/* The row's step, without its time. */
bool table_read_step(const LogTable *table, PlanStep *step);
bool table_read_time(const LogTable *table, Nanoseconds *time);
/* Reads every row into the plan of its run. */
bool table_read_runs(LogTable *table);
