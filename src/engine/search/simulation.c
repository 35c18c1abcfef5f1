#include "engine/search/simulation.h"

#include "engine/search/belief_choice.h"

enum { LARGEST_RANK = 4096 }; /* larger beliefs share a queue */

bool simulation_applies(const Query *query) {
    const bool has_only_observers = query->block_count == 1 && query_observes_block(query, 0);
    return solver_tuning(query->solver)->search_simulation &&
           (has_only_observers || bit_beliefs_apply(query));
}

bool near_simulation_applies(const Query *query) {
    return solver_tuning(query->solver)->search_near_simulation && bit_beliefs_apply(query) &&
           machine_roams(query_first_machine(query, 0)) && query_first_machine(query, 1)->terrain;
}

Belief simulation_merge(BeliefSpace *space, Belief fresh, Belief known) {
    const Belief shared =
        fresh == RESIDUAL_NOW || !space->ops->meet ? fresh : space->ops->meet(space, fresh, known);
    return shared == RESIDUAL_FAILED ? fresh : shared;
}

Time simulation_rank(size_t size) { return (Time)MIN(size, LARGEST_RANK); }
