/* Jansson keeps no positions. But a container's number in the tree is that of its bracket in the text. */
#include "report/json_reader.h"

#include <string.h>

JsonReader json_reader_start(const Source *source, Diagnostics *diagnostics) {
    json_error_t error;
    JsonReader reader = {source, json_loadb(source->text, source->length, JSON_REJECT_DUPLICATES, &error),
                         diagnostics, false};
    if (!reader.root)
        reader.failed = !diag_error(diagnostics, span_at(source, (size_t)MAX(error.position - 1, 0), 1),
                                    "this is not JSON: %s", error.text);
    return reader;
}

/* Counts the containers that open before `wanted`. Jansson bounds the depth. */
static bool count_before(json_t *value, const json_t *wanted, size_t *count) {
    const char *key = NULL;
    json_t *member = NULL;
    if (value == wanted) return true;
    *count += json_is_object(value) || json_is_array(value);
    json_object_foreach(value, key, member) if (count_before(member, wanted, count)) return true;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (count_before(json_array_get(value, i), wanted, count)) return true;
    return false;
}

Span json_reader_span(const JsonReader *reader, const json_t *container) {
    size_t before = 0;
    bool quoted = false;
    const char *at = reader->source->text;
    count_before(reader->root, container, &before);
    for (; *at; at++) {
        if (!quoted && (*at == '{' || *at == '[') && before-- == 0) break;
        quoted ^= *at == '"';
        at += *at == '\\';
    }
    return span_at(reader->source, (size_t)(at - reader->source->text), 1);
}

bool json_reader_fail(JsonReader *reader, const json_t *container, const char *format, ...) {
    if (reader->failed) return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    reader->failed = true;
    return diag_error(reader->diagnostics, json_reader_span(reader, container), "%s", message);
}

static const char *type_name(json_type type) {
    static const char *const names[] = {[JSON_OBJECT] = "an object",
                                        [JSON_ARRAY] = "an array",
                                        [JSON_STRING] = "a string",
                                        [JSON_INTEGER] = "an integer",
                                        [JSON_TRUE] = "true or false"};
    return names[type];
}

static bool has_type(const json_t *value, json_type type) {
    return type == JSON_TRUE ? json_is_boolean(value) : json_typeof(value) == type;
}

json_t *take_member(JsonReader *reader, const json_t *object, const char *key, json_type type) {
    json_t *member = json_object_get(object, key);
    if (member && !has_type(member, type))
        json_reader_fail(reader, object, "'%s' must be %s", key, type_name(type));
    return reader->failed ? NULL : member;
}

json_t *take_required(JsonReader *reader, const json_t *object, const char *key, json_type type) {
    if (!json_object_get(object, key)) json_reader_fail(reader, object, "'%s' is missing", key);
    return take_member(reader, object, key, type);
}

json_t *take_array(JsonReader *reader, const json_t *object, const char *key, json_type type) {
    json_t *array = take_member(reader, object, key, JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!has_type(json_array_get(array, i), type))
            json_reader_fail(reader, array, "each entry of '%s' must be %s", key, type_name(type));
    return reader->failed ? NULL : array;
}

Time take_time(JsonReader *reader, const json_t *object, const char *key) {
    const json_t *member = take_member(reader, object, key, JSON_INTEGER);
    const json_int_t time = json_integer_value(member);
    if (time < 0 || time > INT32_MAX / 2)
        json_reader_fail(reader, object, "'%s' must be a step, from 0 to %d", key, INT32_MAX / 2);
    return member && !reader->failed ? (Time)time : ABSENT;
}

int take_choice(JsonReader *reader, const json_t *object, const char *key, const char *const *names,
                size_t count) {
    const char *name = json_string_value(take_member(reader, object, key, JSON_STRING));
    if (!name) return ABSENT;
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0) return (int)i;
    reader->failed =
        !diag_unknown(reader->diagnostics, json_reader_span(reader, object), key, name, names, count);
    return ABSENT;
}
