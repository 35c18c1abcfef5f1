#include "engine/search/bit_belief/bit_belief.h"

#include "engine/search/bit_belief/backtrace.h"
#include "engine/search/bit_belief/step.h"

enum { STATE_NANOSECONDS = 2 };

typedef struct SweptLayer {
    BitBeliefs *bits;
    BeliefLayer layer;
} SweptLayer;

/* For the swept trace, the least over its states. */
static Distance swept_distance(const void *context, const Landmark *landmark) {
    const SweptLayer *swept = context;
    BitBeliefs *bits = swept->bits;
    const DistanceMap *map = landmark->map;
    if (landmark->frame != bits->frame)
        return map->steps[joint_move_positions(bits->space.move)[landmark->frame].to];
    Distance *nearest;
    if (interner_recall(&bits->nearest, WORDS(swept->layer.states, map->ends, map->allowed), &nearest))
        return *nearest;
    work_spend(&bits->space.query.solver->work,
               (Nanoseconds)layer_size(bits, swept->layer) * STATE_NANOSECONDS);
    return *nearest = distance_map_least_at(map, layer_states(bits, swept->layer));
}

/* Each universal case must be done, so any of them gives a bound. The last may be in another mode than the
 * first. */
static LowerBound sampled_bound(BitBeliefs *bits, const Estimate *estimate, Bits states) {
    Step *steps = bits->space.move->tried.steps;
    steps[bits->frame].to = bits_last(states);
    LowerBound bound = estimate_after(estimate, joint_move_positions(bits->space.move), 0);
    size_t left = estimate_count_landmarks(estimate, bits->frame)
                      ? solver_tuning(bits->space.query.solver)->sampled_states
                      : 0;
    for (State state = bits_next(states, 0); left && state != NO_BIT;
         state = bits_next(states, state + 1), left--) {
        steps[bits->frame].to = state;
        bound = bound_of_both(bound, estimate_after(estimate, joint_move_positions(bits->space.move), 0));
    }
    return bound;
}

static LowerBound bound(BeliefSpace *space, Belief belief) {
    BitBeliefs *bits = (BitBeliefs *)space;
    LowerBound whole = {.steps = space->query.sweeps ? FOREVER : 0};
    size_t count;
    for (const BeliefLayer *layer = layers_of(bits, belief, &count); count; count--, layer++) {
        const Estimate *estimate = heuristic_estimate(space->heuristic, layer->residual);
        if (space->query.sweeps)
            whole =
                bound_of_either(whole, estimate_with(estimate, swept_distance, &(SweptLayer){bits, *layer}));
        else
            whole = bound_of_both(whole, sampled_bound(bits, estimate, layer_states(bits, *layer)));
    }
    return whole;
}

static BeliefFacts facts(const BeliefSpace *space, Belief belief) {
    return *(BeliefFacts *)interner_value(&((const BitBeliefs *)space)->beliefs, belief);
}

static Residual untimed(BeliefSpace *space, Belief belief, const Untiming *how) {
    size_t count;
    const BeliefLayer *layers = layers_of((const BitBeliefs *)space, belief, &count);
    Residual whole = residual_untimed(how, layers[0].residual);
    for (size_t i = 1; space->query.sweeps && i < count; i++)
        whole = untimed_either(how, whole, residual_untimed(how, layers[i].residual));
    return whole;
}

bool inner_traces_fit_in_bits(const Query *query) {
    const Solver *solver = query->solver;
    if (!solver_tuning(solver)->search_bit_beliefs || query->block_count != 2 || query_has_timing(query) ||
        query_observes_block(query, 1) || solver->trace_count > EXACT_FRAMES)
        return false;
    for (size_t i = 0; i < query->blocks[1].count; i++)
        if (solver_machine(solver, query->blocks[1].frames[i])->abstraction) return false;
    return true;
}

BeliefSpace *bit_beliefs_new(Arena *arena, const Query *query, JointMove *shared) {
    static const BeliefOps ops = {.start = layers_start,
                                  .step = layers_step,
                                  .bound = bound,
                                  .facts = facts,
                                  .untimed = untimed,
                                  .dominates = layers_dominate,
                                  .meet = layers_meet,
                                  .conclude = layers_conclude};
    const Machine *machine = query_first_machine(query, 1);
    BitBeliefs *bits = ARENA_NEW(arena, BitBeliefs, 1);
    *bits = (BitBeliefs){.space = belief_space(arena, &ops, query, shared),
                         .arena = arena,
                         .frame = query->blocks[1].frames[0],
                         .machine = machine,
                         .image = image_new(arena, machine),
                         .sizes = arena_array(arena, sizeof(uint32_t)),
                         .decisive = query->sweeps ? RESIDUAL_DONE : RESIDUAL_FAILED,
                         .needless = query->sweeps ? RESIDUAL_FAILED : RESIDUAL_NOW,
                         .pending = arena_array(arena, sizeof(PendingLayer)),
                         .key = arena_array(arena, sizeof(Value)),
                         .moves = ARENA_NEW(arena, Step, machine->most_moves),
                         .spares = arena_pointers(arena)};
    bits->masks = masks_new(arena, bits->space.move, bits->frame);
    belief_table_init(arena, &bits->beliefs);
    interner_init_in(arena, &bits->sets, 0);
    interner_init_in(arena, &bits->shapes, 0);
    interner_init_in(arena, &bits->steps, sizeof(Belief));
    interner_init_in(arena, &bits->nearest, sizeof(Distance));
    return &bits->space;
}
