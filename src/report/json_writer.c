#include "report/json_writer.h"

#include "report/values.h"
#include <jansson.h>

enum { FLUSH_BYTES = 1 << 16, DEL = 0x7F };

JsonWriter json_writer_start(FILE *out) {
    return (JsonWriter){.out = out, .text = g_string_sized_new(2 * FLUSH_BYTES)};
}

static void flush(JsonWriter *writer) {
    fwrite(writer->text->str, 1, writer->text->len, writer->out);
    g_string_truncate(writer->text, 0);
}

void json_writer_finish(JsonWriter *writer) {
    g_string_append_c(writer->text, '\n');
    flush(writer);
    g_string_free(writer->text, true);
}

/* JSON may hold a DEL as it is, but the reader of plans takes only its escape. */
static int append_bytes(const char *bytes, size_t length, void *text) {
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == DEL)
            g_string_append(text, "\\u007F");
        else
            g_string_append_c(text, bytes[i]);
    }
    return 0;
}

/* Nearly every string is a short plain name, which is copied as it is checked. */
static void append_quoted(GString *out, const char *text) {
    const size_t start = out->len;
    const char *at = text;
    g_string_append_c(out, '"');
    for (; (signed char)*at >= ' ' && *at != DEL && *at != '"' && *at != '\\'; at++)
        g_string_append_c(out, *at);
    g_string_append_c(out, '"');
    if (!*at) return;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_t *string = json_string(valid);
    json_dump_callback(string, append_bytes, g_string_truncate(out, start),
                       JSON_ENCODE_ANY | (text_needs_escapes(valid) ? JSON_ENSURE_ASCII : 0));
    json_decref(string);
}

GString *put_raw(JsonWriter *writer, const char *key) {
    GString *text = writer->text;
    if (text->len >= FLUSH_BYTES) flush(writer);
    if (writer->follows) g_string_append_c(text, ',');
    if (writer->breaks) g_string_append_c(text, '\n');
    for (int i = writer->breaks ? writer->depth : writer->follows; i > 0; i--) g_string_append_c(text, ' ');
    if (key) {
        append_quoted(text, key);
        g_string_append_c(text, ':');
        g_string_append_c(text, ' ');
    }
    writer->follows = true;
    writer->breaks = false;
    return text;
}

void put_open(JsonWriter *writer, const char *key, char bracket) {
    g_string_append_c(put_raw(writer, key), bracket);
    writer->follows = false;
    writer->depth++;
}

void put_close(JsonWriter *writer, char bracket) {
    g_string_append_c(writer->text, bracket);
    writer->follows = true;
    writer->depth--;
}

void put_string(JsonWriter *writer, const char *key, const char *text) {
    if (text) append_quoted(put_raw(writer, key), text);
}

void put_integer(JsonWriter *writer, const char *key, int64_t number) {
    append_number(put_raw(writer, key), number);
}

void put_boolean(JsonWriter *writer, const char *key, bool value) {
    g_string_append(put_raw(writer, key), value ? "true" : "false");
}

void put_line(JsonWriter *writer, const char *key, const char *text) {
    if (text) put_break(writer);
    put_string(writer, key, text);
}

void open_line(JsonWriter *writer, const char *key, char bracket) {
    put_break(writer);
    put_open(writer, key, bracket);
}
