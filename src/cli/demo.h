/* `hypertwtl demo DIR`: the examples of models/ and formulas/, which are built into the program. */
#pragma once

#include "base/diagnostics.h"

typedef struct Example {
    const char *path, *start, *end;
} Example;

/* Made by mk/embed-examples; the last has no path. */
extern const Example examples[];

/* Leaves a file that is already there as it is. Appends what it did, and what to try, to `out`. */
bool demo_write(const char *folder, GString *out, Diagnostics *diagnostics);
