/* What every test includes: cmocka, scratch files, and the program as a user runs it. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A path in a folder that is removed at exit. It lasts until then. */
const char *scratch_path(const char *name);
/* The same, with the file written. */
const char *scratch_file(const char *name, const char *text);

typedef struct Run {
    int status;
    char *out, *err;
    json_t *json; /* `out`, if it is JSON */
} Run;

/* Runs the program with these arguments, split and quoted as by a shell. */
Run run_program(const char *format, ...) G_GNUC_PRINTF(1, 2);
void run_clear(Run *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* The part of a JSON value at a path such as "traces/0/name", or NULL. */
json_t *json_at(json_t *value, const char *path);

/* Fails unless that part of the run's JSON, written compactly, is `expected`; or is missing, for NULL. */
void assert_json(const Run *run, const char *path, const char *expected);
/* Fails unless the schema describes every key of the JSON, but for the names of values. */
void assert_json_described(json_t *value, const char *schema_path);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);
