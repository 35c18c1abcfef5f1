/* Errors and warnings about the user's input, as `file:line:column: error: …`, the line and a caret.
 * They are written out at once, so their source need not outlive them. Start from `{0}`. */
#pragma once

#include "base/source.h"

/* The parts of a diagnostic. */
typedef struct Message {
    char *text;
    char *file; /* NULL if it has no position */
    size_t line, column;
} Message;

struct Diagnostics {
    char *error;       /* the first one, or NULL; ends in a newline */
    Message parts;     /* of `error`, while there is one */
    GString *warnings; /* or NULL */
    GPtrArray *inputs; /* the path of every file that was read, which no output may replace; or NULL */
};

/* Returns false, so that a reader can `return diag_error(…)`. */
bool diag_error(Diagnostics *diagnostics, Span at, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* "unknown KIND 'NAME'; did you mean 'NEAREST'?", from the `count` names in `known`. If none is near, it
 * lists them where they are few. Returns false. */
bool diag_unknown(Diagnostics *diagnostics, Span at, const char *kind, const char *name,
                  const char *const *known, size_t count);
void diag_warning(Diagnostics *diagnostics, Span at, const char *format, ...) G_GNUC_PRINTF(3, 4);
void diag_clear(Diagnostics *diagnostics);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diagnostics, diag_clear)
