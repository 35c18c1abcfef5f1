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

StateSet fact_states_under(DistanceCache *sets, const Machine *world, const Expr *fact, ExprOp past) {
    StateSet states = SET_EMPTY;
    for (size_t i = 0; i < term_count(fact); i++)
        if (term_of(fact, i)->op == past)
            states = state_set_union(sets, states, state_set_where(sets, world, term_of(fact, i)->args[0]));
    return states;
}

void fact_add_first_alibis(DistanceCache *sets, const Machine *world, const Expr *fact, BitSet *alibis) {
    const Bits ruled_out = state_set_bits(sets, fact_states_under(sets, world, fact, EXPR_INITIALLY));
    for (size_t i = 0; i < world->initial_count; i++)
        if (!bits_has(ruled_out, world->initial[i])) bitset_add(alibis, world->initial[i]);
}
