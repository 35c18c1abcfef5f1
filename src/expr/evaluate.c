#include "expr/evaluate.h"

#include <stdlib.h>

/* Whether no two of the traces collide in that variable. Those that share a passage may follow each other. */
static bool none_collide(const Expr *apart, VariableId variable, VariableReader *read, const void *context) {
    const unsigned bits = g_bit_storage(apart->count) + 1;
    const size_t mask = ((size_t)1 << bits) - 1;
    uint64_t *seen = g_newa0(uint64_t, mask + 1); /* open addressing on value + 1; a few thousand at most */
    Frame *first = g_newa(Frame, mask + 1);
    for (size_t i = 0; i < apart->count; i++) {
        const Frame frame = apart->args[i]->frame;
        const uint64_t key = (uint64_t)read(context, variable, frame) + 1;
        size_t slot = key * 0x9E3779B97F4A7C15U >> (64 - bits);
        while (seen[slot] && seen[slot] != key) slot = (slot + 1) & mask;
        if (seen[slot] && (variable == VAR_POS ||
                           read(context, VAR_ORIGIN, frame) != read(context, VAR_ORIGIN, first[slot])))
            return false;
        seen[slot] = key;
        first[slot] = frame;
    }
    return true;
}

static Value separation(const Expr *dist, VariableId axis, VariableReader *read, const void *context) {
    return llabs(read(context, axis, dist->args[0]->frame) - read(context, axis, dist->args[1]->frame));
}

Value expr_evaluate(const Expr *expr, VariableReader *read, const void *context) {
#define ARG(i) expr_evaluate(expr->args[i], read, context)
    Value sum = 0;
    switch (expr->op) {
    case EXPR_CONST: return expr->value;
    case EXPR_VAR: return read(context, expr->variable, expr->frame);
    case EXPR_NOT: return !ARG(0);
    case EXPR_AND:
    case EXPR_OR:
        for (size_t i = 0; i < expr->count; i++)
            if (ARG(i) == (expr->op == EXPR_OR)) return expr->op == EXPR_OR;
        return expr->op == EXPR_AND;
    case EXPR_EQ: return ARG(0) == ARG(1);
    case EXPR_LT: return ARG(0) < ARG(1);
    case EXPR_LE: return ARG(0) <= ARG(1);
    case EXPR_ADD:
        for (size_t i = 0; i < expr->count; i++) sum += ARG(i);
        return sum;
    case EXPR_SUB: return ARG(0) - ARG(1);
    case EXPR_DIST: return separation(expr, VAR_X, read, context) + separation(expr, VAR_Y, read, context);
    case EXPR_APART:
        return none_collide(expr, VAR_POS, read, context) && none_collide(expr, VAR_PASSAGE, read, context);
    default: g_assert_not_reached(); /* expr/exact.h evaluates the operators of symbolic systems */
    }
#undef ARG
}
