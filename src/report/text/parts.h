/* The parts of the text report. */
#pragma once

#include "problem/result.h"

/* The consecutive traces of a result that have one role. */
typedef struct Group {
    const Model *model;
    const Result *result;
    Trace *const *traces;
    size_t count;
} Group;

/* A cell as `(x, y)`, any other place by its name. */
void text_place(GString *out, const Model *model, Value pos);
/* The steps of a few traces, a summary of many, or the changes in a table of values. */
void text_traces(const Group *group, GString *out);
/* A map for each trace, if they are few and the grid is small. */
void text_maps(const Group *group, GString *out);
/* Vacuity, the leak, the beliefs, the shortfall, the relaxation, the differences and the evidence. */
void text_reasons(const Model *model, const Result *result, GString *out);
