/* JSON written as it is made: a tree of a large team's steps would take longer to build than to solve.
 * Jansson escapes the strings. A `key` is NULL inside an array. */
#pragma once

#include "expr/expr.h"
#include <stdio.h>

typedef struct JsonWriter {
    FILE *out;
    GString *text; /* not yet written */
    bool follows;  /* the next value needs a comma */
    bool breaks;   /* it starts a line */
    int depth;
} JsonWriter;

JsonWriter json_writer_start(FILE *out);
void json_writer_finish(JsonWriter *writer);

/* Puts the next value on a line of its own. */
static inline void put_break(JsonWriter *writer) { writer->breaks = true; }
/* Starts a value that the caller appends to the returned text. */
GString *put_raw(JsonWriter *writer, const char *key);
void put_open(JsonWriter *writer, const char *key, char bracket);
void put_close(JsonWriter *writer, char bracket);
/* A NULL string is left out. */
void put_string(JsonWriter *writer, const char *key, const char *text);
void put_integer(JsonWriter *writer, const char *key, int64_t number);
void put_boolean(JsonWriter *writer, const char *key, bool value);
/* put_string and put_open, on a line of their own. */
void put_line(JsonWriter *writer, const char *key, const char *text);
void open_line(JsonWriter *writer, const char *key, char bracket);
