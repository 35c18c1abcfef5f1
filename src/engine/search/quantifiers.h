/* From the problem's quantifiers to queries. A universal prefix is turned round: a counterexample is a plan
 * for the body to fail. */
#pragma once

#include "engine/search/context.h"

typedef struct Deadline {
    Time done;     /* NEVER if the body is violated */
    size_t length; /* how many steps of the leading runs show it */
    bool refutes;  /* they show that it is done no sooner, not that it is done */
} Deadline;

/* Of the problem's body. Leaves the runs of the leading traces in the solver. Void if the solver stopped, as
 * it does once a ranked plan is its anytime answer. */
Deadline decide_body(Solver *solver);
