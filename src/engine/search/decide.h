/* The deadline of a residual under the problem's quantifiers. */
#pragma once

#include "engine/search/query.h"

typedef struct Request {
    Residual body;
    bool opposed; /* each quantifier stands for its opposite */
    bool exact;   /* the least deadline is needed, and runs that attain it */
    bool whole;   /* it is the user's question, whose progress is worth a note */
} Request;

typedef struct Answer {
    Time done;     /* NEVER if it is violated */
    size_t length; /* how many steps of the leading runs show it */
    bool refutes;  /* they show that it is done no sooner, not that it is done */
} Answer;

/* Leaves the runs of the leading traces in the solver. Void if the solver stopped. */
Answer decide(Solver *solver, Request request);
/* The same, after solving the parts that share no trace with the rest one by one. */
Answer decide_in_parts(Solver *solver, Request request);
