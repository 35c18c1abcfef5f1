/* The fact of a `knows` as a monitor along a run. Its conditions are its largest parts that read only the
 * present step. Its memory is a Past: the value of each `initially` and `once` so far. */
#pragma once

#include "base/interner.h"
#include "expr/knowledge.h"

typedef uint32_t Past; /* a bit for each of those operators */
enum { BEFORE_THE_RUN = 1 << 30 };

/* The values of all the conditions at a step, numbered. */
typedef uint32_t FactLetter;

typedef struct FactMonitor FactMonitor;

/* It lives as long as the arena, and borrows the fact. */
FactMonitor *fact_monitor_new(Arena *arena, const Expr *fact);
/* They read frame 0. */
const Expr *const *fact_conditions(const FactMonitor *monitor, size_t *count);
FactLetter fact_letter(FactMonitor *monitor, const uint32_t *values);
/* BEFORE_THE_RUN, or 0 if the fact has no memory. */
Past fact_first_past(const FactMonitor *monitor);

typedef struct FactStep {
    bool is_true;
    Past past;
    Truth outlook; /* the fact's value at every later step, if the past decides that */
} FactStep;

FactStep fact_step(FactMonitor *monitor, Past past, FactLetter letter);
