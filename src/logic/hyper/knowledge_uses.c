#include "logic/hyper/knowledge_uses.h"

static void collect_in_state(const Expr *state, GHashTable *seen, GPtrArray *uses) {
    if (!state->support->acting || !g_hash_table_add(seen, (void *)state)) return;
    if (expr_is_knowledge(state)) g_ptr_array_add(uses, (void *)state);
    for (size_t i = 0; i < state->count; i++) collect_in_state(state->args[i], seen, uses);
}

static void collect_in_formula(const Formula *formula, GHashTable *seen, GPtrArray *uses) {
    if (!formula->support->acting || !g_hash_table_add(seen, (void *)formula)) return;
    for (size_t i = 0; i < formula->count; i++) collect_in_formula(formula->args[i], seen, uses);
    if (formula->state) collect_in_state(formula->state, seen, uses);
}

static void collect_in_objective(const Objective *objective, GHashTable *seen, GPtrArray *uses) {
    for (const ObjectiveTerm *term = objective->terms; term < objective->terms + objective->term_count;
         term++) {
        if (term->expr) collect_in_state(term->expr, seen, uses);
        if (term->formula) collect_in_formula(term->formula, seen, uses);
    }
}

bool objectives_read_knowledge(const Spec *spec) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    for (size_t i = 0; i < spec->objective_count; i++) collect_in_objective(&spec->objectives[i], seen, uses);
    return uses->len;
}

GPtrArray *formula_knowledge_uses(const Formula *formula) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *uses = g_ptr_array_new();
    collect_in_formula(formula, seen, uses);
    return uses;
}

GPtrArray *spec_knowledge_uses(const Spec *spec) {
    if (!spec->knowledge_count) return g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *uses = g_ptr_array_new();
    if (spec->body) {
        collect_in_formula(spec->body, seen, uses);
        for (size_t i = 0; i < spec->objective_count; i++)
            collect_in_objective(&spec->objectives[i], seen, uses);
        return uses;
    }
    collect_in_state(spec->always.start, seen, uses);
    collect_in_state(spec->always.assumption, seen, uses);
    collect_in_state(spec->always.goal, seen, uses);
    return uses;
}

typedef struct Falsifying {
    ExprPool *pool;
    const Expr *variable;
} Falsifying;

/* An ExprReplacer, and a StateReplacer. */
static const Expr *false_variable(void *context, const Expr *expr) {
    const Falsifying *job = context;
    return expr == job->variable ? expr_bool(job->pool, false) : NULL;
}

static const Expr *state_with_false(void *context, const Expr *state) {
    return expr_replace(((const Falsifying *)context)->pool, state, false_variable, context);
}

const Formula *formula_with_false(FormulaPool *pool, const Formula *formula, const Expr *variable) {
    return formula_replace_states(pool, formula, EVERY_STEP, state_with_false,
                                  &(Falsifying){formula_pool_exprs(pool), variable});
}

const Expr *knowledge_condition(const Knowledge *knowledge) {
    const Expr *condition = knowledge->fact->op == EXPR_ONCE ? knowledge->fact->args[0] : knowledge->fact;
    return fact_past_count(condition) ? NULL : condition;
}
