/* Parses formulas against small made-up models, so that the language is tested apart from the readers. */
#pragma once

#include "logic/hyper/spec.h"
#include "support/support.h"

typedef enum Setting {
    ON_GRID,     /* regions p, q, pick_up, pick, G, P1, "odd name"; cam; agents red and blue, with `home` */
    ON_GRAPH,    /* the same names, without geometry or agents */
    ON_SYSTEM,   /* n (integer), level (real), byte (8 bits), the input go, and the predicate low: n < 3 */
    ON_NO_MODEL, /* as `explain` without one */
} Setting;

typedef struct Parsed {
    Spec *spec; /* or NULL */
    Source *source;
    Signature *signature;
    Diagnostics diagnostics;
} Parsed;

Parsed parse_with(Setting setting, const SpecOptions *options, const char *text);
Parsed parse_on(Setting setting, const char *text);
void parsed_clear(Parsed *parsed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parsed, parsed_clear)
