/* The guards and statements inside a TChecker file's attributes. */
#pragma once

#include "model/network/network.h"

typedef struct TckScope {
    Network *network;
    GHashTable *variables; /* name -> NetVariable, of this file */
    NetProcess *process;   /* which is told what it uses */
    Diagnostics *diagnostics;
} TckScope;

/* Adds the guard in `text` to `*guard` as a conjunct, and raises the limits of the clocks in it. */
bool tck_parse_guard(const TckScope *scope, Span text, const Code **guard);
/* Appends the statements in `text` to the list `*statements`. */
bool tck_parse_statements(const TckScope *scope, Span text, Code **statements);

bool tck_is_name_char(char c);
/* Whether a variable cannot have that name. */
bool tck_is_keyword(const char *name);
/* Reports an unknown name with the nearest key of `table`, and returns false. */
bool tck_unknown(Diagnostics *diagnostics, Span at, const char *kind, const char *name, GHashTable *table);
