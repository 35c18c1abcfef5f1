/* Side questions to the engines, paid for out of one allowance of counted effort. */
#pragma once

#include "problem/result.h"

typedef struct Inquiry {
    const Problem *problem;
    Result *result;
    int64_t left;    /* of the allowance, in units of Effort */
    Role timed_role; /* whose timing `result->advances` is */
} Inquiry;

/* The problem's traces over another body, all under one quantifier. */
typedef struct SideQuestion {
    Quantifier quantifier;
    const Formula *body;
    bool in_step;                   /* leave the timing out; else it takes that quantifier too */
    bool earliest;                  /* find the least deadline */
    bool shown;                     /* the plan is going to be shown, so make it tidy */
    const Machine *const *machines; /* or NULL: the problem's own */
} SideQuestion;

/* VERDICT_UNKNOWN once the allowance is spent. The caller frees the result. */
Result *inquire(Inquiry *inquiry, SideQuestion question);
Verdict inquire_verdict(Inquiry *inquiry, SideQuestion question);

/* Copies a trace of an answer into the result. It must be a run of the problem's own machine. */
void inquiry_show(Inquiry *inquiry, const Trace *trace, Role role);
/* The same for all its traces, and for its timing unless the result has one. */
void inquiry_show_all(Inquiry *inquiry, const Result *answer, Role role);
void inquiry_show_timing(Inquiry *inquiry, const Result *answer, Role role);
/* A formula as text that lives as long as the result. */
const char *inquiry_text(const Inquiry *inquiry, const Formula *formula);

static inline bool spec_has(const Spec *spec, Quantifier quantifier) {
    for (size_t frame = 0; frame < spec->binder_count; frame++)
        if (spec->binders[frame].quantifier == quantifier) return true;
    return false;
}
