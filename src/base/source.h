/* The text of an input, mended once for every reader, and positions in it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Diagnostics Diagnostics;

/* `text` is valid UTF-8 and ends in its only NUL. It has no byte-order mark, its lines end in '\n' alone,
 * and no-break and other fixed-width spaces have become ' ', as have Markdown fences around the whole. */
typedef struct Source {
    char *name;
    char *text;
    size_t length;
} Source;

/* Bytes of a source, which must outlive the span. Without a source it is no position at all. */
typedef struct Span {
    const Source *source;
    uint32_t offset, length;
} Span;

#define NO_SPAN ((Span){0})

/* NULL after an error. `named_at` is where another file names this one, or NO_SPAN. */
Source *source_load(const char *path, Span named_at, Diagnostics *diagnostics);
/* The same for `length` bytes in memory, which are copied. */
Source *source_new(const char *name, const char *bytes, size_t length, Diagnostics *diagnostics);
/* A file as it is, for images. NULL after an error. */
GBytes *source_load_bytes(const char *path, Span named_at, Diagnostics *diagnostics);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

static inline Span span_at(const Source *source, size_t offset, size_t length) {
    return (Span){source, (uint32_t)offset, (uint32_t)length};
}
/* From a line and a column in characters, both counted from 1. It scans the text: use it for errors. */
Span span_at_line(const Source *source, size_t line, size_t column);
