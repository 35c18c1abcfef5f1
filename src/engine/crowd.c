#include "engine/crowd.h"

enum { FEW_TRACES = 3 };

static bool expr_keeps_apart(const Expr *expr, GHashTable *seen) {
    if (!g_hash_table_add(seen, (void *)expr)) return false;
    for (size_t i = 0; i < expr->count; i++)
        if (expr_keeps_apart(expr->args[i], seen)) return true;
    return expr->op == EXPR_APART;
}

static bool keeps_apart(const Formula *formula, GHashTable *seen) {
    if (!g_hash_table_add(seen, (void *)formula)) return false;
    for (size_t i = 0; i < formula->count; i++)
        if (keeps_apart(formula->args[i], seen)) return true;
    return formula->state && expr_keeps_apart(formula->state, seen);
}

bool problem_is_crowded(const Problem *problem) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return problem->spec->binder_count > FEW_TRACES || keeps_apart(problem->spec->body, seen);
}
