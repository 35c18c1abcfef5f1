#include "expr/knowledge.h"

size_t fact_past_count(const Expr *fact) {
    g_autoptr(GPtrArray) parts = expr_parts(fact);
    size_t count = 0;
    for (guint i = 0; i < parts->len; i++) count += expr_is_past(parts->pdata[i]);
    return count;
}

bool expr_reads_knowledge(const Expr *expr) {
    if (!expr->support->acting) return false;
    g_autoptr(GPtrArray) parts = expr_parts(expr);
    for (guint i = 0; i < parts->len; i++)
        if (expr_is_knowledge(parts->pdata[i])) return true;
    return false;
}
