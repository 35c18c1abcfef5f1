/* The results of a job as text, JSON and CSV. The caller looks at the stream's error flag afterwards. */
#pragma once

#include "problem/result.h"
#include <stdio.h>

enum { RESULT_FORMAT = 1 };

typedef struct Report {
    const Model *model; /* NULL if a limit came before it was read */
    Result *const *results;
    size_t count;
    bool listed; /* as named properties, even if there is only one */
    bool swept;  /* they are one formula with different constants */
    bool stats, colour;
    const Message *error; /* for JSON: why an output could not be written; or NULL */
} Report;

/* Violated goes before unknown, and unknown before holds. */
Verdict report_verdict(const Report *report);

/* The most objectives that any result has. */
size_t report_cost_count(const Report *report);

void report_text(const Report *report, FILE *out);
void report_json(const Report *report, FILE *out);
/* In place of a result. */
void report_json_error(const Message *error, FILE *out);
void report_csv(const Report *report, FILE *out);
