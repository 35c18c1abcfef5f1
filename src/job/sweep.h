/* The values of `-D NAME=N` and `-D NAME=A..B`, and every combination of them. */
#pragma once

#include "logic/hyper/spec.h"

typedef struct Sweep {
    GArray *ranges;
    GArray *values; /* NamedNumber: the current combination */
    size_t count;   /* of combinations */
    bool has_range;
} Sweep;

/* From a list that ends with NULL, or NULL. It starts at the first combination. Clear it after an error too.
 */
bool sweep_init(Sweep *sweep, const char *const *defines, Diagnostics *diagnostics);
/* Goes on to the next combination, in which the last name changes fastest. False after the last,
 * and it is then at the first again. */
bool sweep_next(Sweep *sweep);
/* "K=2, T=10": the names that have a range. The caller frees it. */
char *sweep_label(const Sweep *sweep);
void sweep_clear(Sweep *sweep);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, sweep_clear)
