/* The command line. */
#pragma once

#include "job/job.h"

typedef enum Verb {
    VERB_SOLVE,
    VERB_OPACITY,
    VERB_PLOT,
    VERB_EXPLAIN,
    VERB_DEMO,
    VERB_HELP,
    VERB_VERSION
} Verb;

typedef struct Options {
    Verb verb;
    HypertwtlRequest request;
    const char *operand; /* the result for `plot`, or NULL; the folder for `demo` */
    bool json;
    const char *const *plots;
    const char *csv, *smt2, *product;
    GOptionContext *context;
    struct RawOptions *raw; /* owns the strings */
} Options;

/* After an error too, `json` is set, and the options must be cleared. */
bool options_parse(Options *options, char **arguments, Diagnostics *diagnostics);
/* Once the job has read its input: refuses an option that would have no effect on it. */
bool options_check_needs(const Options *options, Job *job);
char *options_help(const Options *options);
void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)
