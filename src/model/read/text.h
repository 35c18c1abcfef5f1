/* Pieces of a source, for the readers of formats that are made of lines and words. */
#pragma once

#include "base/source.h"
#include <string.h>

typedef struct Text {
    const char *start;
    size_t length;
} Text;

/* For "%.*s". */
#define TEXT_SHOWN(text) (int)MIN((text).length, 60), (text).start

static inline Text text_of(const Source *source) { return (Text){source->text, source->length}; }
static inline Span text_span(const Source *source, Text text) {
    return span_at(source, (size_t)(text.start - source->text), text.length);
}
static inline Text text_after(Text text, size_t count) {
    return (Text){text.start + count, text.length - count};
}
static inline bool text_equal(Text a, Text b) {
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

Text text_trimmed(Text text);
/* Takes what comes before `separator` off the front of `rest`, and the separator too. */
Text text_take_until(Text *rest, char separator);
/* Takes the next line that is not blank, trimmed. It is empty at the end. */
Text text_take_line(Text *rest);
/* Takes the next run of characters that are no white space. It is empty at the end. */
Text text_take_word(Text *rest);

/* Whatever the letter case. */
bool text_is(Text text, const char *word);
static inline bool text_is_like(Text a, Text b) {
    return a.length == b.length && (!a.length || g_ascii_strncasecmp(a.start, b.start, a.length) == 0);
}
/* `true`, `yes`, `on` or `1`, and their opposites. */
bool text_to_truth(Text text, bool *value);
/* The whole text, in decimal; false past 18 digits. */
bool text_to_integer(Text text, int64_t *value);
/* The whole text, as a finite decimal number. */
bool text_to_real(Text text, double *value);

/* The path of a file that `source` names, from its own folder. The caller frees it. */
char *path_beside(const Source *source, const char *name);
bool path_has_extension(const char *path, const char *extension);
