#include "engine/search/two_way/lasting_fact.h"

#include "engine/search/two_way/companions.h"

static size_t term_count(const Expr *fact) { return fact->op == EXPR_OR ? fact->count : 1; }
static const Expr *term_of(const Expr *fact, size_t index) {
    return fact->op == EXPR_OR ? fact->args[index] : fact;
}

bool knowledge_lasts(const Knowledge *knowledge) {
    for (size_t i = 0; i < term_count(knowledge->fact); i++) {
        const Expr *term = term_of(knowledge->fact, i);
        if (!expr_is_past(term) || fact_past_count(term) > 1 || term->support->acting) return false;
    }
    return companions_apply(knowledge);
}

static StateSet states_under(DistanceCache *sets, const Machine *world, const Expr *fact, ExprOp past) {
    StateSet states = SET_EMPTY;
    for (size_t i = 0; i < term_count(fact); i++)
        if (term_of(fact, i)->op == past)
            states = state_set_union(sets, states, state_set_where(sets, world, term_of(fact, i)->args[0]));
    return states;
}

LastingFact lasting_fact_on(Arena *arena, const Machine *world, const Expr *fact, Work *work) {
    DistanceCache *sets = distance_cache_new(arena, work);
    const StateSet secret = states_under(sets, world, fact, EXPR_ONCE);
    const Bits ruled_out = state_set_bits(sets, states_under(sets, world, fact, EXPR_INITIALLY));
    BitSet *first_alibis = ARENA_NEW(arena, BitSet, 1);
    bitset_init_in(arena, first_alibis, world->state_count);
    for (size_t i = 0; i < world->initial_count; i++)
        if (!bits_has(ruled_out, world->initial[i])) bitset_add(first_alibis, world->initial[i]);
    LastingFact lasting = {
        .secret = state_set_bits(sets, secret),
        .first_alibis = bitset_bits(first_alibis),
        .away = distance_map_compute(sets, distance_map(sets, world, TO_THE_SET, secret, SET_ALL))};
    for (State state = 0; state < world->state_count; state++)
        if (lasting.away[state] != FAR) lasting.widest = MAX(lasting.widest, lasting.away[state]);
    return lasting;
}
