/* How much work a check may do. It is counted, never timed, so the same input is checked just as far. */
#pragma once

#include "problem/result.h"

typedef struct Allowance {
    int64_t nanoseconds; /* left, by the estimates that each check gives for its steps */
    int64_t floor;       /* once the budget has stopped, the check ends when no more than this is left */
    const Budget *budget;
} Allowance;

/* For a claim about runs that are shown or given: twice the effort of the solving, and 30 ms. */
Allowance allowance_for_proof(const Problem *problem, const Result *result);
/* For the values of `knows` along the runs that are shown: twice the effort of the solving, and 200 ms. */
Allowance allowance_for_knowledge(const Problem *problem, const Result *result);
/* For a claim that the checker must decide from nothing: 1 to 5 ms, since it mostly fails. */
Allowance allowance_for_search(const Problem *problem, const Result *result);
/* For the claim that no plan is better: the same, and 15 ms more if the plan's machines are small. */
Allowance allowance_for_optimum(const Problem *problem, const Result *result);
/* For the leaks of `opacity`, which take so many steps in all: a few passes over the states for each step,
 * and 200 ms. */
Allowance allowance_for_leaks(const Budget *budget, size_t step_count, size_t state_count);
/* For its plans that are opaque, where all plans have so many steps: 8 ms, and a little for each step. */
Allowance allowance_for_opaque_plans(const Budget *budget, size_t step_count);

/* Once this is true, whatever was computed since it was last false is void. */
static inline bool allowance_spent(const Allowance *allowance) {
    return allowance->nanoseconds < 0 ||
           (allowance->nanoseconds < allowance->floor && budget_stopped(allowance->budget));
}

static inline void allowance_give_up(Allowance *allowance) { allowance->nanoseconds = -1; }

/* False once it is spent. */
static inline bool allowance_take(Allowance *allowance, size_t nanoseconds) {
    allowance->nanoseconds -= (int64_t)nanoseconds;
    return !allowance_spent(allowance);
}
