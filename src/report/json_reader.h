/* Typed access to a JSON file. The first mistake is reported at the object or array that has it; after that,
 * every function gives an empty value, so a reader need only look at `failed` now and then. */
#pragma once

#include "problem/result.h"
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct JsonReader {
    const Source *source;
    json_t *root; /* the caller's to decref */
    Diagnostics *diagnostics;
    bool failed;
} JsonReader;

JsonReader json_reader_start(const Source *source, Diagnostics *diagnostics);
/* Where an object or array opens. */
Span json_reader_span(const JsonReader *reader, const json_t *container);
/* Returns false. */
bool json_reader_fail(JsonReader *reader, const json_t *container, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* A member, or NULL if it is missing. JSON_TRUE stands for either truth value. */
json_t *take_member(JsonReader *reader, const json_t *object, const char *key, json_type type);
json_t *take_required(JsonReader *reader, const json_t *object, const char *key, json_type type);
/* A member that is an array of values of one type. */
json_t *take_array(JsonReader *reader, const json_t *object, const char *key, json_type type);
/* ABSENT if it is missing. */
Time take_time(JsonReader *reader, const json_t *object, const char *key);
/* The index in `names` of a member's text, or ABSENT if it is missing. */
int take_choice(JsonReader *reader, const json_t *object, const char *key, const char *const *names,
                size_t count);
