#include "engine/invariant/certify.h"

/* Whether the assertions imply the expression at that step. */
static Z3_lbool implies(const Safety *safety, Query *query, const Expr *expr, size_t step) {
    g_autoptr(GPtrArray) pieces = safety_split(safety, expr);
    for (size_t i = 0; i < pieces->len; i++) {
        const Z3_lbool refuted = query_refute(query, pieces->pdata[i], step);
        if (refuted != Z3_L_FALSE) return -refuted;
        query_assert(query, pieces->pdata[i], step);
    }
    return Z3_L_TRUE;
}

static Z3_lbool base_holds(Safety *safety, Timeline *timeline, Proof proof) {
    g_autoptr(Query) query = query_new(timeline);
    query_assert(query, safety->system->initial, 0);
    Z3_lbool holds = Z3_L_TRUE;
    for (size_t step = 0; step < proof.depth && holds == Z3_L_TRUE; step++) {
        if (step) query_assert(query, safety->system->step, step - 1);
        query_assert(query, safety->facts, step);
        holds = implies(safety, query, proof.invariant, step);
        if (!step) safety->has_no_start |= query_check(query, NULL, 0) == Z3_L_FALSE;
    }
    return holds;
}

static Z3_lbool step_holds(const Safety *safety, Timeline *timeline, Proof proof) {
    g_autoptr(Query) query = query_new(timeline);
    for (size_t step = 0; step < proof.depth; step++) {
        query_assert(query, proof.invariant, step);
        query_assert(query, safety->facts, step);
        query_assert(query, safety->system->step, step);
    }
    query_assert(query, safety->facts, proof.depth);
    return implies(safety, query, proof.invariant, proof.depth);
}

Z3_lbool certify_invariant(Safety *safety, Timeline *timeline, Proof proof) {
    const Z3_lbool base = base_holds(safety, timeline, proof);
    return base == Z3_L_TRUE ? step_holds(safety, timeline, proof) : base;
}

static Z3_lbool goals_follow(const Safety *safety, Timeline *timeline, const Expr *invariant,
                             const Expr *goals) {
    if (goals == invariant) return Z3_L_TRUE;
    g_autoptr(Query) query = query_new(timeline);
    query_assert(query, safety->system->legal_state, 0);
    query_assert(query, safety->facts, 0);
    query_assert(query, invariant, 0);
    return implies(safety, query, goals, 0);
}

bool certify(Safety *safety, Timeline *timeline, Proof proof, const GPtrArray *proved) {
    g_autoptr(GPtrArray) each = g_ptr_array_new();
    for (size_t i = 0; i < proved->len; i++)
        g_ptr_array_add(each, (void *)((Finding *)proved->pdata[i])->goal);
    const Expr *goals = expr_join(safety->pool, EXPR_AND, each);
    Z3_lbool holds = certify_invariant(safety, timeline, proof);
    if (holds == Z3_L_TRUE) holds = goals_follow(safety, timeline, proof.invariant, goals);
    if (holds == Z3_L_UNDEF) return false;
    for (size_t i = 0; i < proved->len; i++) {
        Finding *finding = proved->pdata[i];
        finding->method = proof.method;
        if (holds == Z3_L_FALSE) {
            finding->fault = "a proof did not pass its second check";
            continue;
        }
        finding->verdict = VERDICT_HOLDS;
        finding->invariant = proof.invariant;
        finding->lemmas = safety->facts;
        finding->depth = proof.depth;
    }
    if (holds == Z3_L_TRUE) safety->facts = expr_binary(safety->pool, EXPR_AND, safety->facts, goals);
    return true;
}
