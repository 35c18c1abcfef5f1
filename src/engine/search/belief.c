#include "engine/search/belief.h"

Heuristic *query_heuristic_new(Arena *arena, const Query *query) {
    Solver *solver = query->solver;
    Projection *projection =
        projection_new(arena, solver->store, solver->distances, solver->problem->machines);
    const bool is_timed = solver->problem->spec->timing.present;
    if (query->block_count > 1 && !query->sweeps && !is_timed)
        projection_assume_copying(projection, query->blocks[0], query->blocks[1]);
    return heuristic_new(arena, projection, is_timed, &solver->work);
}

BeliefSpace belief_space(Arena *arena, const BeliefOps *ops, const Query *query) {
    return (BeliefSpace){.ops = ops,
                         .query = *query,
                         .move = joint_move_new(arena, query),
                         .heuristic = query_heuristic_new(arena, query)};
}

void belief_table_init(Arena *arena, Interner *beliefs) {
    interner_init_in(arena, beliefs, sizeof(BeliefFacts));
    for (uint32_t taken = 0; taken <= RESIDUAL_NOW; taken++) interner_add(beliefs, &taken, 1);
}
