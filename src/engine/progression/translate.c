/* The residual of a formula before any step, and the way back from a state formula to an expression. */
#include "engine/progression/delays.h"
#include "expr/knowledge.h"

enum { LONGEST_SPINE = 16 }; /* a longer chain of `*` is halved, to keep recursion shallow */

static Residual literal(Residuals *store, const Expr *expr) {
    Atom *atom = ARENA_NEW(store->keys.arena, Atom, 1);
    *atom = (Atom){expr, store->atoms->len, expr->support->set, expr->support->acting,
                   expr_reads_knowledge(expr)};
    g_ptr_array_add(store->atoms, atom);
    return node_literal(store, atom, false);
}

static Residual translate_state(Residuals *store, const Expr *state) {
    if (state->op == EXPR_CONST) return state->value ? RESIDUAL_NOW : RESIDUAL_FAILED;
    if (state->op == EXPR_NOT) return residual_fails(store, residual_of_state(store, state->args[0]));
    if (state->op != EXPR_AND && state->op != EXPR_OR) return literal(store, state);
    PARTS_BUFFER(parts, state->count);
    for (size_t i = 0; i < state->count; i++) parts[i] = residual_of_state(store, state->args[i]);
    return node_make(store, state->op == EXPR_AND ? NODE_AND : NODE_OR, 0, 0, parts, state->count);
}

static Residual chain(Residuals *store, const Residual *parts, size_t count) {
    if (count == 1) return parts[0];
    const size_t cut = count > LONGEST_SPINE ? count / 2 : 1;
    const Residual head = chain(store, parts, cut);
    return node_pair(store, NODE_CONCAT, head, chain(store, parts + cut, count - cut));
}

static Residual translate(Residuals *store, const Formula *formula) {
    if (formula->op == FORMULA_STATE) return residual_of_state(store, formula->state);
    PARTS_BUFFER(parts, formula->count);
    for (size_t i = 0; i < formula->count; i++) parts[i] = residual_of(store, formula->args[i]);
    switch (formula->op) {
    case FORMULA_HOLD: return delays_repeat(store, NODE_HOLD, parts[0], 0, formula->high);
    case FORMULA_WITHIN: return delays_repeat(store, NODE_WINDOW, parts[0], formula->low, formula->high);
    case FORMULA_CONCAT: return chain(store, parts, formula->count);
    case FORMULA_AND: return node_make(store, NODE_AND, 0, 0, parts, formula->count);
    case FORMULA_OR: return node_make(store, NODE_OR, 0, 0, parts, formula->count);
    case FORMULA_NOT:
        parts[0] = residual_fails(store, parts[0]);
        return node_pair(store, NODE_AND, parts[0], residual_clock(store, formula->args[0]->bound));
    case FORMULA_WHILE:
        return node_pair(store, NODE_WHILE, parts[0], residual_of_state(store, formula->state));
    default: return node_make(store, formula->op == FORMULA_BY ? NODE_BY : NODE_BEFORE, 0, 0, parts, 2);
    }
}

static bool recall(const Residuals *store, const void *source, Residual *residual) {
    const guint found = GPOINTER_TO_UINT(g_hash_table_lookup(store->translated, source));
    *residual = found - 1;
    return found;
}

static Residual remember(Residuals *store, const void *source, Residual residual) {
    g_hash_table_insert(store->translated, (void *)source, GUINT_TO_POINTER(residual + 1));
    return residual;
}

Residual residual_of_state(Residuals *store, const Expr *state) {
    Residual known;
    return recall(store, state, &known) ? known : remember(store, state, translate_state(store, state));
}

Residual residual_of(Residuals *store, const Formula *formula) {
    Residual known;
    return recall(store, formula, &known) ? known : remember(store, formula, translate(store, formula));
}

const Expr *residual_expr(const Residuals *store, ExprPool *pool, Residual state, bool actions) {
    const ResidualNode *node = residual_node(store, state);
    g_assert(node->is_state);
    if (node->atom && node->atom->acting && !actions) return expr_bool(pool, true);
    if (node->atom) return node->negated ? expr_not(pool, node->atom->expr) : node->atom->expr;
    if (!node->count) return expr_bool(pool, state != RESIDUAL_FAILED);
    g_autofree const Expr **parts = g_new(const Expr *, node->count);
    for (size_t i = 0; i < node->count; i++) parts[i] = residual_expr(store, pool, node->parts[i], actions);
    return expr_apply(pool, node->kind == NODE_AND ? EXPR_AND : EXPR_OR, parts, node->count);
}
