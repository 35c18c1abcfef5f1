#include "base/diagnostics.h"

#include "base/edit_distance.h"
#include <string.h>

enum {
    CONTEXT = 60,             /* characters shown on each side of the caret */
    LONGEST_MESSAGE = 1000,   /* characters, since a message may quote a name of any length */
    FEW_NAMES = 12,           /* so few are listed when none is near */
    WARNING_BYTES = 16 << 10, /* further warnings are dropped */
};

/* Control characters in the input must not reach a terminal. */
static void append_printable(GString *out, const char *from, const char *to) {
    for (; from < to; from++) g_string_append_c(out, g_ascii_iscntrl(*from) && *from != '\n' ? ' ' : *from);
}

static void append_excerpt(GString *out, const char *line, const char *at) {
    const char *from = at, *to = at;
    for (int i = 0; i < CONTEXT && from > line; i++) from = g_utf8_prev_char(from);
    for (int i = 0; i < CONTEXT && *to && *to != '\n'; i++) to = g_utf8_next_char(to);
    g_string_append(out, from > line ? "  …" : "  ");
    append_printable(out, from, to);
    g_string_append(out, *to && *to != '\n' ? "…\n" : "\n");
    int indent = from > line ? 3 : 2;
    for (; from < at; from = g_utf8_next_char(from)) indent += 1 + g_unichar_iswide(g_utf8_get_char(from));
    g_string_append_printf(out, "%*s^\n", indent, "");
}

G_GNUC_PRINTF(3, 0)
static void append_message(GString *out, const char *severity, const char *format, va_list arguments) {
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    const glong length = g_utf8_strlen(text, -1);
    g_string_append_printf(out, "%s: ", severity);
    append_printable(out, text, g_utf8_offset_to_pointer(text, MIN(length, LONGEST_MESSAGE)));
    g_string_append(out, length > LONGEST_MESSAGE ? "…\n" : "\n");
}

G_GNUC_PRINTF(4, 0)
static void append_diagnostic(GString *out, const char *severity, Span span, const char *format,
                              va_list arguments) {
    if (!span.source) {
        g_string_append(out, "hypertwtl: ");
        append_message(out, severity, format, arguments);
        return;
    }
    const char *line = span.source->text, *at = line + MIN(span.offset, span.source->length);
    while ((*at & 0xC0) == 0x80) at--;
    size_t number = 1;
    for (const char *end; (end = memchr(line, '\n', (size_t)(at - line))); number++) line = end + 1;
    g_string_append_printf(out, "%s:%zu:%ld: ", span.source->name, number,
                           g_utf8_strlen(line, at - line) + 1);
    append_message(out, severity, format, arguments);
    append_excerpt(out, line, at);
}

bool diag_error(Diagnostics *diagnostics, Span at, const char *format, ...) {
    if (diagnostics->error) return false;
    GString *out = g_string_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    append_diagnostic(out, "error", at, format, arguments);
    va_end(arguments);
    diagnostics->error = g_string_free(out, false);
    return false;
}

void diag_warning(Diagnostics *diagnostics, Span at, const char *format, ...) {
    if (!diagnostics->warnings) diagnostics->warnings = g_string_new(NULL);
    if (diagnostics->warnings->len > WARNING_BYTES) return;
    g_autoptr(GString) warning = g_string_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    append_diagnostic(warning, "warning", at, format, arguments);
    va_end(arguments);
    if (!strstr(diagnostics->warnings->str, warning->str))
        g_string_append(diagnostics->warnings, warning->str);
}

bool diag_unknown(Diagnostics *diagnostics, Span at, const char *kind, const char *name,
                  const char *const *known, size_t count) {
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        const size_t distance = edit_distance(name, known[i]);
        if (distance < least) least = distance, nearest = known[i];
    }
    g_autoptr(GString) hint = g_string_new(NULL);
    if (least <= (strlen(name) + 1) / 2 || count > FEW_NAMES)
        g_string_printf(hint, "; did you mean '%s'?", nearest);
    else
        for (size_t i = 0; i < count; i++)
            g_string_append_printf(hint, "%s%s", i ? ", " : "; known: ", known[i]);
    return diag_error(diagnostics, at, "unknown %s '%s'%s", kind, name, hint->str);
}

void diag_clear(Diagnostics *diagnostics) {
    g_free(diagnostics->error);
    if (diagnostics->warnings) g_string_free(diagnostics->warnings, true);
    if (diagnostics->inputs) g_ptr_array_unref(diagnostics->inputs);
    *diagnostics = (Diagnostics){0};
}
