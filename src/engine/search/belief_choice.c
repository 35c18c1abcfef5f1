#include "engine/search/belief_choice.h"

#include "engine/search/bit_belief/bit_belief.h"
#include "engine/search/bit_belief/product.h"
#include "engine/search/subset_construction.h"
#include "model/waiting.h"

bool bit_beliefs_apply(const Query *query) {
    return inner_traces_fit_in_bits(query) && (query->blocks[1].count == 1 || belief_product_applies(query));
}

/* The inner trace needs no pauses, since it can wait. Steps are then counted on the leading trace's run, so
 * they do not tell which plan is the earliest. */
Query query_with_pauses(Arena *arena, Query query) {
    const Spec *spec = query.solver->problem->spec;
    if (!solver_tuning(query.solver)->search_pauses_in_bits || !spec->timing.present || query.earliest ||
        query.block_count != 2 || query.blocks[0].count != 1 || query.blocks[1].count != 2 ||
        spec->body->support->acting || !machine_can_always_wait(query_first_machine(&query, 1)))
        return query;
    const Block blocks[] = {query.blocks[0], {query.blocks[1].frames, 1}};
    Query paused = query;
    paused.blocks = arena_copy(arena, blocks, sizeof blocks);
    paused.pauses = spec->timing.drift;
    paused.seeks_alibis = false;
    return bit_beliefs_apply(&paused) ? paused : query;
}

BeliefSpace *best_beliefs_new(Arena *arena, const Query *query) {
    if (!bit_beliefs_apply(query)) return subsets_new(arena, query);
    return query->blocks[1].count == 1 ? bit_beliefs_new(arena, query, NULL)
                                       : belief_product_new(arena, query);
}
