#include "expr/knowledge.h"

size_t fact_past_count(const Expr *fact) {
    g_autoptr(GPtrArray) parts = expr_parts(fact);
    size_t count = 0;
    for (guint i = 0; i < parts->len; i++) count += expr_is_past(parts->pdata[i]);
    return count;
}
