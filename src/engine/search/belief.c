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

BeliefSpace belief_space(Arena *arena, const BeliefOps *ops, const Query *query, JointMove *shared) {
    return (BeliefSpace){.ops = ops,
                         .query = *query,
                         .move = shared ? shared : joint_move_new(arena, query),
                         .heuristic = query_heuristic_new(arena, query)};
}

void belief_table_init(Arena *arena, Interner *beliefs) {
    interner_init_in(arena, beliefs, sizeof(BeliefFacts));
    for (uint32_t taken = 0; taken <= RESIDUAL_NOW; taken++) interner_add(beliefs, &taken, 1);
}

void belief_space_each_move(BeliefSpace *space, const State *states, Belief belief, MoveVisitor *visit,
                            void *context) {
    const Query *query = &space->query;
    /* Filtering pays only where it spares the moves of several more traces, or many starts. */
    const bool joins = query->block_count == 1 && query->blocks[0].count > (states ? 2 : 1);
    const Residual wanted = joins ? residual_survives_if(query->solver->store, belief) : RESIDUAL_NOW;
    joint_move_each(space->move, &query->blocks[0], states, wanted, visit, context);
}

uint32_t belief_space_count_moving(const BeliefSpace *space) {
    uint32_t count = 0;
    for (size_t i = 0; i < space->query.blocks[0].count; i++) {
        const Frame frame = space->query.blocks[0].frames[i];
        Step step = space->move->tried.steps[frame];
        if (query_observes(&space->query, frame)) step = step_unobserved(space->query.machines[frame], step);
        count += (step.to != step.state) + (step.action != space->query.solver->stay);
    }
    return count;
}

CostHeuristic *query_cost_heuristic_new(Arena *arena, const Query *query, Ranking ranking) {
    Solver *solver = query->solver;
    return cost_heuristic_new(
        arena, solver->problem, ranking, query->blocks[0],
        projection_new(arena, solver->store, solver->distances, solver->problem->machines), query->body,
        &solver->work);
}
