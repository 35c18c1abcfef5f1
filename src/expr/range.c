#include "expr/range.h"

static bool is_unlimited(ValueRange range) {
    return range.least <= -NO_VALUE_LIMIT || range.most >= NO_VALUE_LIMIT;
}

static ValueRange leaf_range(const Vocabulary *vocabulary, const Expr *expr) {
    const MapSize map = vocabulary->map;
    if (expr->op == EXPR_CONST) return (ValueRange){expr->value, expr->value};
    if (expr->sort.kind == SORT_BOOL) return (ValueRange){0, 1};
    if (expr->op == EXPR_DIST) return (ValueRange){0, map.width + map.height - 2};
    if (expr->op != EXPR_VAR) return ALL_VALUES;
    if (vocabulary->is_grid && expr->variable == VAR_X) return (ValueRange){0, map.width - 1};
    if (vocabulary->is_grid && expr->variable == VAR_Y) return (ValueRange){0, map.height - 1};
    const ValueRange *range = signature_variable(vocabulary->signature, expr->variable)->range;
    return range ? *range : ALL_VALUES;
}

ValueRange expr_range(const Vocabulary *vocabulary, const Expr *expr) {
    const bool is_sum = expr->op == EXPR_ADD || expr->op == EXPR_SUB;
    ValueRange range = is_sum ? (ValueRange){0, 0} : leaf_range(vocabulary, expr);
    for (size_t i = 0; is_sum && i < expr->count && !is_unlimited(range); i++) {
        ValueRange part = expr_range(vocabulary, expr->args[i]);
        if (is_unlimited(part)) return ALL_VALUES;
        if (expr->op == EXPR_SUB && i) part = (ValueRange){-part.most, -part.least};
        range = (ValueRange){range.least + part.least, range.most + part.most};
    }
    return is_unlimited(range) ? ALL_VALUES : range;
}
