/* A table of text in aligned columns, indented by two spaces. */
#pragma once

#include <glib.h>
#include <stddef.h>

enum { LINE_WIDTH = 100 };

typedef struct Columns Columns;

Columns *columns_new(size_t count);
void columns_free(Columns *columns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Columns, columns_free)

/* Adds the next cell, row by row, and returns its text for the caller to extend. */
GString *columns_add(Columns *columns, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds an empty cell, likewise. */
GString *columns_next(Columns *columns);
size_t columns_width(const Columns *columns);
/* With more than `most_rows` rows after the first, the middle ones are left out. */
void columns_write(const Columns *columns, size_t most_rows, GString *out);

/* Appends the text, cut short with an ellipsis after `most` characters. */
void append_clipped(GString *out, const char *text, size_t most);
