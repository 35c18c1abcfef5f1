/* Rows of fields, as spreadsheets and loggers write them. */
#pragma once

#include "base/arena.h"
#include "model/read/text.h"

enum { NUMBER_FIELD_SIZE = 64 }; /* a number is shorter */

typedef struct Rows {
    Text rest;
    Text text;     /* of this row */
    uint32_t line; /* where it starts, from 1 */
    uint32_t lines_taken;
} Rows;

/* Moves to the next row that has more than separators. A quoted field may span lines. */
bool rows_next(Rows *rows);
/* Whether it starts with `#`, but not with a spreadsheet's error such as `#N/A,`. */
bool row_is_comment(Text row);
/* A semicolon if the row has one outside quotes, else a tab, a comma or a bar; else a space. */
char row_separator(Text row);
/* Replaces `fields` by the row's, as Text: trimmed, then without their outer quotes, and without empty ones
 * at the end. With a space for separator, several count as one. */
void row_split(Text row, char separator, GArray *fields);
/* A number that may have a decimal comma. `has_decimals` is raised if it has decimals of either kind. */
bool field_to_number(Text field, double *value, bool *has_decimals);
/* Undoes doubled quotes, and the two marks of report/csv.c: an apostrophe before what a spreadsheet would
 * run, and an apostrophe and a backslash before C's escapes. */
char *field_to_name(Text field, Arena *arena);
