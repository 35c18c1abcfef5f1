/* The command line. */
#pragma once

#include "base/diagnostics.h"
#include "hypertwtl.h"

typedef enum Verb { VERB_SOLVE, VERB_PLOT, VERB_EXPLAIN, VERB_DEMO, VERB_HELP, VERB_VERSION } Verb;

typedef struct Options {
    Verb verb;
    HypertwtlRequest request;
    const char *operand; /* the result for `plot`, or NULL; the folder for `demo` */
    bool json;
    const char *const *plots;
    const char *csv, *smt2, *product;
    GOptionContext *context;
    struct Words *words; /* owns the strings */
} Options;

/* Clear the options after an error too. */
bool options_parse(Options *options, char **arguments, Diagnostics *diagnostics);
char *options_help(const Options *options);
void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)
