#include "check/allowance.h"

enum { NANOSECONDS_PER_EFFORT = 1000, PROOF_EFFORT = 30000, SEARCH_EFFORT = 1000, MOST_SEARCH_EXTRA = 4000 };
enum { KNOWLEDGE_EFFORT = 200000, OPAQUE_EFFORT = 8000, STATES_PER_EFFORT = 8000, STEPS_PER_EFFORT = 16 };
enum { OPTIMUM_EFFORT = 15000, FEW_STATES = 2048 };

/* The fixed part outlasts the budget, so that a plan found at a limit is still checked. */
static Allowance allowance_of(const Budget *budget, Effort proportional, Effort fixed) {
    return (Allowance){.nanoseconds = (int64_t)(proportional + fixed) * NANOSECONDS_PER_EFFORT,
                       .floor = (int64_t)proportional * NANOSECONDS_PER_EFFORT,
                       .budget = budget};
}

Allowance allowance_for_proof(const Problem *problem, const Result *result) {
    return allowance_of(problem->budget, 2 * result->effort, PROOF_EFFORT);
}

Allowance allowance_for_knowledge(const Problem *problem, const Result *result) {
    return allowance_of(problem->budget, 2 * result->effort + KNOWLEDGE_EFFORT - PROOF_EFFORT, PROOF_EFFORT);
}

Allowance allowance_for_search(const Problem *problem, const Result *result) {
    return allowance_of(problem->budget, MIN(result->effort / 32, MOST_SEARCH_EXTRA), SEARCH_EFFORT);
}

Allowance allowance_for_optimum(const Problem *problem, const Result *result) {
    size_t states = 1;
    for (size_t frame = problem_leading_count(problem); frame-- > 0 && states <= FEW_STATES;)
        if (!machine_has_one_run(problem->machines[frame])) states *= problem->machines[frame]->state_count;
    Allowance allowance = allowance_for_search(problem, result);
    const int64_t more = states <= FEW_STATES ? (int64_t)OPTIMUM_EFFORT * NANOSECONDS_PER_EFFORT : 0;
    allowance.nanoseconds += more;
    allowance.floor += more;
    return allowance;
}

Allowance allowance_for_leaks(const Budget *budget, size_t step_count, size_t state_count) {
    const Effort passes = step_count * (1 + state_count / STATES_PER_EFFORT);
    return allowance_of(budget, passes + KNOWLEDGE_EFFORT - PROOF_EFFORT, PROOF_EFFORT);
}

Allowance allowance_for_opaque_plans(const Budget *budget, size_t step_count) {
    return allowance_of(budget, step_count / STEPS_PER_EFFORT, OPAQUE_EFFORT);
}
