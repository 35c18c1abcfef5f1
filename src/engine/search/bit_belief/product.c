#include "engine/search/bit_belief/product.h"

#include "engine/progression/separation.h"
#include "engine/search/bit_belief/bit_belief.h"

typedef struct BeliefProduct {
    BeliefSpace space;
    Junction junction;
    size_t count;
    BeliefSpace *factors[EXACT_FRAMES];
    Interner tuples; /* a Belief for each factor -> BeliefFacts */
    Interner shapes;
} BeliefProduct;

/* The run of a swept trace is read from its factor, so all of those must be done. */
static bool separate(const Query *query, Junction *junction, Residual *factors) {
    const Block *inner = &query->blocks[1];
    for (*junction = JUNCTION_AND; *junction <= (query->sweeps ? JUNCTION_AND : JUNCTION_OR); ++*junction)
        if (residual_separate(query->solver->store, query->body, inner->frames, inner->count, *junction,
                              factors))
            return true;
    return false;
}

bool belief_product_applies(const Query *query) {
    Junction junction;
    Residual factors[EXACT_FRAMES];
    return solver_tuning(query->solver)->search_separation && inner_traces_fit_in_bits(query) &&
           separate(query, &junction, factors);
}

static const Belief *tuple_of(const BeliefProduct *product, Belief belief) {
    return product->tuples.sequences[belief]->words;
}

static bool is_open(Belief belief) { return belief > RESIDUAL_NOW; }

static BeliefFacts describe(BeliefProduct *product, const Belief *tuple) {
    BeliefFacts facts = {0};
    uint32_t shapes[EXACT_FRAMES];
    for (size_t i = 0; i < product->count; i++) {
        const BeliefFacts own = is_open(tuple[i])
                                    ? product->factors[i]->ops->facts(product->factors[i], tuple[i])
                                    : (BeliefFacts){.shape = UINT32_MAX - tuple[i]};
        facts.frames |= own.frames;
        facts.size += own.size;
        shapes[i] = own.shape;
    }
    facts.shape = interner_add(&product->shapes, shapes, product->count);
    return facts;
}

static Belief belief_of(BeliefProduct *product, const Belief *tuple) {
    size_t counts[RESIDUAL_NOW + 2] = {0}; /* of each settled belief, of NOW, and of the open ones */
    for (size_t i = 0; i < product->count; i++) counts[MIN(tuple[i], RESIDUAL_NOW + 1)]++;
    const bool needs_all = product->junction == JUNCTION_AND, any_is_open = counts[RESIDUAL_NOW + 1];
    const Belief decisive = needs_all ? RESIDUAL_FAILED : RESIDUAL_DONE;
    if (counts[decisive]) return decisive;
    if (counts[RESIDUAL_NOW] && !(needs_all && any_is_open)) return RESIDUAL_NOW;
    if (!any_is_open) return needs_all ? RESIDUAL_DONE : RESIDUAL_FAILED;
    const uint32_t known = product->tuples.count;
    const Belief belief = interner_add(&product->tuples, tuple, product->count);
    if (belief == known) *(BeliefFacts *)interner_value(&product->tuples, belief) = describe(product, tuple);
    return belief;
}

static Belief start(BeliefSpace *space) {
    BeliefProduct *product = (BeliefProduct *)space;
    Belief tuple[EXACT_FRAMES];
    for (size_t i = 0; i < product->count; i++) tuple[i] = belief_after_move(product->factors[i], NULL);
    return belief_of(product, tuple);
}

static Belief step(BeliefSpace *space, Belief belief) {
    BeliefProduct *product = (BeliefProduct *)space;
    const Belief *before = tuple_of(product, belief);
    Belief tuple[EXACT_FRAMES];
    for (size_t i = 0; i < product->count; i++)
        tuple[i] =
            residual_is_settled(before[i]) ? before[i] : belief_after_move(product->factors[i], &before[i]);
    return belief_of(product, tuple);
}

static LowerBound bound(BeliefSpace *space, Belief belief) {
    const BeliefProduct *product = (const BeliefProduct *)space;
    const Belief *tuple = tuple_of(product, belief);
    const bool needs_all = product->junction == JUNCTION_AND;
    LowerBound whole = {.steps = needs_all ? 0 : FOREVER};
    for (size_t i = 0; i < product->count; i++) {
        if (!is_open(tuple[i])) continue;
        const LowerBound own = product->factors[i]->ops->bound(product->factors[i], tuple[i]);
        whole = needs_all ? bound_of_both(whole, own) : bound_of_either(whole, own);
    }
    return whole;
}

static Residual untimed(BeliefSpace *space, Belief belief, const Untiming *how) {
    const BeliefProduct *product = (const BeliefProduct *)space;
    const Belief *tuple = tuple_of(product, belief);
    Residual whole = RESIDUAL_FAILED;
    for (size_t i = 0; i < product->count; i++) {
        if (!is_open(tuple[i])) continue;
        const Residual own = product->factors[i]->ops->untimed(product->factors[i], tuple[i], how);
        if (product->junction == JUNCTION_AND) return own;
        whole = untimed_either(how, whole, own);
    }
    return whole;
}

static BeliefFacts facts(const BeliefSpace *space, Belief belief) {
    return *(BeliefFacts *)interner_value(&((const BeliefProduct *)space)->tuples, belief);
}

static bool dominates(const BeliefSpace *space, Belief better, Belief worse) {
    const BeliefProduct *product = (const BeliefProduct *)space;
    const Belief *a = tuple_of(product, better), *b = tuple_of(product, worse);
    for (size_t i = 0; i < product->count; i++)
        if (a[i] != b[i] && !(is_open(a[i]) && is_open(b[i]) &&
                              product->factors[i]->ops->dominates(product->factors[i], a[i], b[i])))
            return false;
    return true;
}

static Belief meet(BeliefSpace *space, Belief first, Belief second) {
    BeliefProduct *product = (BeliefProduct *)space;
    const Belief *a = tuple_of(product, first), *b = tuple_of(product, second);
    Belief tuple[EXACT_FRAMES];
    for (size_t i = 0; i < product->count; i++) {
        tuple[i] = a[i];
        if (a[i] == b[i]) continue;
        if (!is_open(a[i]) || !is_open(b[i])) return RESIDUAL_FAILED;
        tuple[i] = product->factors[i]->ops->meet(product->factors[i], a[i], b[i]);
        if (tuple[i] == RESIDUAL_FAILED) return RESIDUAL_FAILED;
    }
    return belief_of(product, tuple);
}

/* Each swept trace has the part of the way until its own factor is done. */
static void conclude(BeliefSpace *space, const BeliefPath *path) {
    const BeliefProduct *product = (const BeliefProduct *)space;
    g_autofree Belief *beliefs = g_new(Belief, path->done + 1);
    for (size_t i = 0; space->query.sweeps && i < product->count; i++) {
        BeliefPath own = {path->end, -1, beliefs, path->moves};
        while (own.done < path->done && is_open(tuple_of(product, path->beliefs[own.done + 1])[i])) {
            own.done++;
            beliefs[own.done] = tuple_of(product, path->beliefs[own.done])[i];
        }
        product->factors[i]->ops->conclude(product->factors[i], &own);
    }
}

BeliefSpace *belief_product_new(Arena *arena, const Query *query) {
    static const BeliefOps ops = {.start = start,
                                  .step = step,
                                  .bound = bound,
                                  .facts = facts,
                                  .untimed = untimed,
                                  .dominates = dominates,
                                  .meet = meet,
                                  .conclude = conclude};
    BeliefProduct *product = ARENA_NEW(arena, BeliefProduct, 1);
    *product =
        (BeliefProduct){.space = belief_space(arena, &ops, query, NULL), .count = query->blocks[1].count};
    product->space.query.seeks_alibis = false;
    Residual bodies[EXACT_FRAMES];
    separate(query, &product->junction, bodies);
    for (size_t i = 0; i < product->count; i++) {
        const Block blocks[] = {query->blocks[0], {&query->blocks[1].frames[i], 1}};
        Query factor = product->space.query;
        factor.blocks = arena_copy(arena, blocks, sizeof blocks);
        factor.body = bodies[i];
        product->factors[i] = bit_beliefs_new(arena, &factor, product->space.move);
    }
    belief_table_init(arena, &product->tuples);
    interner_init_in(arena, &product->shapes, 0);
    return &product->space;
}
