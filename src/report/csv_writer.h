/* RFC 4180 CSV, a row at a time. Each field ends with a comma until the row ends. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Ends the field that began at `start`. */
void csv_end_field(GString *row, size_t start);
/* NULL gives an empty field. */
void csv_add_text(GString *row, const char *text);
/* Writes the row, and empties it. */
void csv_end_row(GString *row, FILE *out);
