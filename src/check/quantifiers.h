/* Decides a quantifier prefix on a finite model, with some runs fixed, by a nested subset construction. */
#pragma once

#include "check/running_costs.h"

typedef enum Decision { DECISION_OPEN, DECISION_DONE, DECISION_NOT_DONE } Decision;

/* Is the body done by the deadline? */
typedef struct DeadlineQuery {
    const Problem *problem;
    Time deadline;
    bool expects_done; /* it only steers the work */
    /* NULL, or a result whose traces the leading ones follow, and whose timing is followed if it has one. */
    const Result *shown;
    /* What they do after their last step. They wait, as far as they can; or they go on in every way, under
     * the opposite of their quantifier. */
    bool goes_on_freely;
    const ScoreLimit *limit; /* NULL, or only the plans that are within it count */
} DeadlineQuery;

/* DECISION_OPEN once the allowance is spent. Else `*last` is the last step that it had to read. */
Decision quantifiers_decide(const DeadlineQuery *query, Allowance *allowance, Time *last);
