#include "check/allowance.h"

enum { NANOSECONDS_PER_EFFORT = 1000, PROOF_EFFORT = 30000, SEARCH_EFFORT = 1000, MOST_SEARCH_EXTRA = 4000 };
enum { KNOWLEDGE_EFFORT = 200000 };

/* The fixed part outlasts the budget, so that a plan found at a limit is still checked. */
static Allowance allowance_of(const Problem *problem, Effort proportional, Effort fixed) {
    return (Allowance){.nanoseconds = (int64_t)(proportional + fixed) * NANOSECONDS_PER_EFFORT,
                       .floor = (int64_t)proportional * NANOSECONDS_PER_EFFORT,
                       .budget = problem->budget};
}

Allowance allowance_for_proof(const Problem *problem, const Result *result) {
    return allowance_of(problem, 2 * result->effort, PROOF_EFFORT);
}

Allowance allowance_for_knowledge(const Problem *problem, const Result *result) {
    return allowance_of(problem, 2 * result->effort + KNOWLEDGE_EFFORT - PROOF_EFFORT, PROOF_EFFORT);
}

Allowance allowance_for_search(const Problem *problem, const Result *result) {
    return allowance_of(problem, MIN(result->effort / 32, MOST_SEARCH_EXTRA), SEARCH_EFFORT);
}
