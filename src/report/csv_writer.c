#include "report/csv_writer.h"

#include "report/values.h"
#include <string.h>

/* Text that a spreadsheet would run as a formula gets an apostrophe, and so does such text with apostrophes
 * before it. field_to_name undoes both marks. */
static void mark_field(GString *row, size_t start) {
    const char *field = row->str + start, after = field[strspn(field, "'")];
    if (text_needs_escapes(field) || g_str_has_prefix(field, "'\\")) {
        g_autofree char *escaped = g_strescape(field, "\"");
        g_string_append(g_string_append(g_string_truncate(row, start), "'\\"), escaped);
    } else if (after && strchr("=+-@", after) && field[strspn(field, "-0123456789./e")]) {
        g_string_insert_c(row, (gssize)start, '\'');
    }
}

void csv_end_field(GString *row, size_t start) {
    mark_field(row, start);
    const char *field = row->str + start;
    if (*field && (strpbrk(field, ",;|\t\"\n") || strchr(" #", *field) || row->str[row->len - 1] == ' ')) {
        for (size_t at = row->len; at-- > start;)
            if (row->str[at] == '"') g_string_insert_c(row, (gssize)at, '"');
        g_string_append_c(g_string_insert_c(row, (gssize)start, '"'), '"');
    }
    g_string_append_c(row, ',');
}

void csv_add_text(GString *row, const char *text) {
    const size_t start = row->len;
    csv_end_field(g_string_append(row, text ? text : ""), start);
}

void csv_end_row(GString *row, FILE *out) {
    row->str[row->len - 1] = '\n';
    fwrite(row->str, 1, row->len, out);
    g_string_truncate(row, 0);
}
