#include "input.h"

#include <string.h>

static const char divider[] = "\n=====\n";
static const char *at, *end;

void input_start(const uint8_t *bytes, size_t size) {
    at = (const char *)bytes;
    end = at + size;
}

bool input_has_more(void) { return at < end; }

static const char *take(size_t *length) {
    const char *start = at, *stop = memmem(at, (size_t)(end - at), divider, strlen(divider));
    *length = (size_t)((stop ? stop : end) - start);
    at = stop ? stop + strlen(divider) : end;
    return start;
}

Source *input_next(const char *name, Diagnostics *diagnostics) {
    size_t length;
    const char *text = take(&length);
    return source_new(name, text, length, diagnostics);
}

/* The linker's --wrap sends the readers' calls here. */
Source *__wrap_source_load(const char *path, Span named_at, Diagnostics *diagnostics);
GBytes *__wrap_source_load_bytes(const char *path, Span named_at, Diagnostics *diagnostics);

Source *__wrap_source_load(const char *path, G_GNUC_UNUSED Span named_at, Diagnostics *diagnostics) {
    return input_next(path, diagnostics);
}

GBytes *__wrap_source_load_bytes(G_GNUC_UNUSED const char *path, G_GNUC_UNUSED Span named_at,
                                 G_GNUC_UNUSED Diagnostics *diagnostics) {
    size_t length;
    const char *bytes = take(&length);
    return g_bytes_new(bytes, length);
}
