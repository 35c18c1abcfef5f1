#include "model/read/rows.h"

#include <string.h>

/* The length of the text up to the first `stop` outside quotes. A quote opens only at the start of a field.
 */
static size_t length_until(Text text, char stop) {
    bool quoted = false;
    char before = ',';
    for (size_t i = 0; i < text.length; before = text.start[i++]) {
        if (text.start[i] == '"' && (quoted || strchr(",;|\t \"", before))) quoted = !quoted;
        if (text.start[i] == stop && !quoted) return i;
    }
    return text.length;
}

static Text take_until(Text *rest, char stop) {
    const Text taken = {rest->start, length_until(*rest, stop)};
    *rest = text_after(*rest, MIN(taken.length + 1, rest->length));
    return taken;
}

static bool is_blank(Text row) {
    for (size_t i = 0; i < row.length; i++)
        if (!strchr(",;|\t \"", row.start[i])) return false;
    return true;
}

bool row_is_comment(Text row) {
    const char *start = row.start + strspn(row.start, " \t");
    const size_t length = strspn(start, "#/!?0ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return *start == '#' && !(length > 3 && start[length] && strchr(",;\t", start[length]));
}

bool rows_next(Rows *rows) {
    while (rows->rest.length) {
        rows->text =
            row_is_comment(rows->rest) ? text_take_until(&rows->rest, '\n') : take_until(&rows->rest, '\n');
        rows->line = ++rows->lines_taken;
        for (size_t i = 0; i < rows->text.length; i++) rows->lines_taken += rows->text.start[i] == '\n';
        if (!is_blank(rows->text)) return true;
    }
    return false;
}

char row_separator(Text row) {
    row = text_trimmed(row);
    while (row.length && strchr(";,", row.start[row.length - 1])) row.length--;
    for (const char *separator = ";\t,|"; *separator; separator++)
        if (length_until(row, *separator) < row.length) return *separator;
    return ' ';
}

void row_split(Text row, char separator, GArray *fields) {
    g_array_set_size(fields, 0);
    while (row.length && strchr(";,\t ", row.start[row.length - 1])) row.length--;
    while (row.length) {
        Text field = text_trimmed(take_until(&row, separator));
        if (separator == ' ' && !field.length) continue;
        if (field.length >= 2 && *field.start == '"' && field.start[field.length - 1] == '"')
            field = (Text){field.start + 1, field.length - 2};
        g_array_append_val(fields, field);
    }
    while (fields->len && !g_array_index(fields, Text, fields->len - 1).length)
        g_array_set_size(fields, fields->len - 1);
}

bool field_to_number(Text field, double *value, bool *has_decimals) {
    static const char minus[] = "\u2212";
    char digits[NUMBER_FIELD_SIZE];
    field = text_trimmed(field);
    if (field.length >= sizeof digits) return false;
    const bool negative = field.length > strlen(minus) && memcmp(field.start, minus, strlen(minus)) == 0;
    if (negative) field = text_after(field, strlen(minus));
    for (size_t i = 0; i < field.length; i++) digits[i] = field.start[i] == ',' ? '.' : field.start[i];
    if (!text_to_real((Text){digits, field.length}, value)) return false;
    if (negative) *value = -*value;
    *has_decimals |= memchr(digits, '.', field.length) != NULL;
    return true;
}

char *field_to_name(Text field, Arena *arena) {
    char *name = arena_alloc(arena, field.length + 1), *to = name;
    for (size_t i = 0; i < field.length; i++) {
        *to++ = field.start[i];
        i += field.start[i] == '"' && field.start[i + 1] == '"';
    }
    size_t backslashes = 0;
    while (to - backslashes > name + 2 && *(to - backslashes - 1) == '\\') backslashes++;
    if (g_str_has_prefix(name, "'\\") && backslashes % 2 == 0) {
        g_autofree char *plain = g_strcompress(name + 2);
        return arena_text(arena, plain, strlen(plain));
    }
    const char after = name[strspn(name, "'")];
    return name + (*name == '\'' && after && strchr("=+-@", after));
}
