/* Counted work, in ticks of about a tenth of a microsecond. */
#pragma once

#include "problem/result.h"

typedef uint64_t Ticks;
enum { TICKS_PER_EFFORT = 10 };

typedef struct Work {
    Budget *budget;
    Ticks spent;
    Ticks most; /* for the whole engine */
} Work;

static inline bool work_exhausted(const Work *work) {
    return work->spent >= work->most || budget_stopped(work->budget);
}

/* Whether something that may go on until `spent` reaches `limit` has to stop. */
static inline bool work_past(const Work *work, Ticks limit) {
    return work->spent >= limit || work_exhausted(work);
}

/* What a general engine makes of a side question within that much work. The caller frees it. */
Result *work_ask(Work *work, void (*engine)(const Problem *, Result *const *), const Problem *problem,
                 Ticks allowance);

typedef enum Outcome { OUTCOME_UNDECIDED, OUTCOME_SOLVED, OUTCOME_REFUTED } Outcome;
