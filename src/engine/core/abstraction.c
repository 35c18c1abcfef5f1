#include "engine/core/abstraction.h"

#include "engine/progression/dominance.h"

typedef struct Abstraction {
    ExprPool *pool;
    AtomFilter *is_dropped;
    const void *context;
    GHashTable *replacements; /* an atom's expression -> a constant, or itself */
} Abstraction;

/* A PolarityVisitor. */
static void note_helpful_value(void *context, const Atom *atom, Truth better) {
    const Abstraction *job = context;
    const bool is_dropped = better != TRUTH_UNKNOWN && job->is_dropped(job->context, atom);
    const Expr *value = is_dropped ? expr_bool(job->pool, better == TRUTH_TRUE) : atom->expr;
    const Expr *earlier = g_hash_table_lookup(job->replacements, atom->expr);
    g_hash_table_insert(job->replacements, (void *)atom->expr,
                        (void *)(earlier && earlier != value ? atom->expr : value));
}

/* An ExprReplacer, and a StateReplacer. */
static const Expr *helpful_value(void *context, const Expr *expr) {
    const Abstraction *job = context;
    if (expr_is_connective(expr)) return NULL;
    const Expr *value = g_hash_table_lookup(job->replacements, expr);
    return value ? value : expr;
}

static const Expr *easier_state(void *context, const Expr *state) {
    return expr_replace(((const Abstraction *)context)->pool, state, helpful_value, context);
}

const Formula *formula_abstract(FormulaPool *pool, const Formula *body, AtomFilter *is_dropped,
                                const void *context) {
    g_autoptr(Residuals) store = residuals_new();
    g_autoptr(GHashTable) replacements = g_hash_table_new(NULL, NULL);
    Abstraction job = {formula_pool_exprs(pool), is_dropped, context, replacements};
    residual_each_polarity(store, residual_of(store, body), note_helpful_value, &job);
    return formula_replace_states(pool, body, EVERY_STEP, easier_state, &job);
}

/* Whether the whole is done no later if that argument is. */
static bool may_end_sooner(const Formula *formula, size_t arg) {
    if (formula->op == FORMULA_CONCAT) return arg + 1 == formula->count;
    if (formula->op == FORMULA_BY || formula->op == FORMULA_BEFORE) return arg == 0;
    return formula->op != FORMULA_NOT;
}

static const Formula *without_unread_parts(FormulaPool *pool, const Formula *formula, Frame frame) {
    if (!support_has(formula->support, frame))
        return formula_state(pool, expr_bool(formula_pool_exprs(pool), true));
    g_autofree const Formula **args = g_new(const Formula *, formula->count);
    for (size_t i = 0; i < formula->count; i++)
        args[i] = may_end_sooner(formula, i) ? without_unread_parts(pool, formula->args[i], frame)
                                             : formula->args[i];
    return formula_rebuild(pool, formula, args);
}

/* An AtomFilter. */
static bool reads_another_trace(const void *frame, const Atom *atom) {
    return !support_is_only(atom->expr->support, *(const Frame *)frame);
}

const Formula *formula_abstract_others(FormulaPool *pool, const Formula *body, Frame frame) {
    return formula_abstract(pool, without_unread_parts(pool, body, frame), reads_another_trace, &frame);
}
