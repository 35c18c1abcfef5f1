#include "expr/expr.h"

#include "base/arena.h"
#include "expr/evaluate.h"
#include <string.h>

struct ExprPool {
    Arena *arena;
    GHashTable *shared;
};

static guint hash_expr(const void *key) {
    const Expr *expr = key;
    guint hash = ((expr->op * 31U + expr->variable) * 8191U + expr->frame) * 31U + g_int64_hash(&expr->value);
    for (size_t i = 0; i < expr->count; i++) hash = hash * 1000003U + expr->args[i]->id;
    return hash;
}

static gboolean same_expr(const void *left, const void *right) {
    const Expr *a = left, *b = right;
    return a->op == b->op && a->sort.kind == b->sort.kind && a->sort.width == b->sort.width &&
           a->value == b->value && a->variable == b->variable && a->frame == b->frame &&
           a->count == b->count && (!a->count || memcmp(a->args, b->args, a->count * sizeof *a->args) == 0);
}

ExprPool *expr_pool_new(void) {
    ExprPool *pool = g_new(ExprPool, 1);
    *pool = (ExprPool){arena_new(), g_hash_table_new(hash_expr, same_expr)};
    return pool;
}

void expr_pool_free(ExprPool *pool) {
    if (!pool) return;
    g_hash_table_unref(pool->shared);
    arena_free(pool->arena);
    g_free(pool);
}

size_t expr_pool_size(const ExprPool *pool) { return g_hash_table_size(pool->shared); }

static const Expr *intern(ExprPool *pool, Expr expr) {
    Expr *found = g_hash_table_lookup(pool->shared, &expr);
    if (found) return found;
    expr.id = (uint32_t)expr_pool_size(pool);
    expr.args = expr.count ? arena_copy(pool->arena, expr.args, expr.count * sizeof *expr.args) : NULL;
    g_hash_table_add(pool->shared, found = arena_copy(pool->arena, &expr, sizeof expr));
    return found;
}

const Expr *expr_const(ExprPool *pool, Sort sort, Value value) {
    return intern(pool, (Expr){.op = EXPR_CONST, .sort = sort, .value = value});
}

const Expr *expr_bool(ExprPool *pool, bool value) { return expr_const(pool, SORT(SORT_BOOL), value); }

const Expr *expr_var(ExprPool *pool, Sort sort, VariableId variable, Frame frame) {
    return intern(pool, (Expr){.op = EXPR_VAR, .sort = sort, .variable = variable, .frame = frame});
}

static const Expr *junction(ExprPool *pool, ExprOp op, const Expr *const *args, size_t count) {
    const bool decisive = op == EXPR_OR;
    g_autoptr(GArray) flat = g_array_new(false, false, sizeof(Expr *));
    for (size_t i = 0; i < count; i++) {
        if (expr_is_bool(args[i], decisive)) return args[i];
        if (args[i]->op == op)
            g_array_append_vals(flat, args[i]->args, args[i]->count);
        else if (args[i]->op != EXPR_CONST)
            g_array_append_vals(flat, &args[i], 1);
    }
    if (flat->len < 2) return flat->len ? g_array_index(flat, const Expr *, 0) : expr_bool(pool, !decisive);
    return intern(pool,
                  (Expr){.op = op, .sort = SORT(SORT_BOOL), .count = flat->len, .args = (void *)flat->data});
}

const Expr *expr_apply(ExprPool *pool, ExprOp op, const Expr *const *args, size_t count) {
    if (op == EXPR_AND || op == EXPR_OR) return junction(pool, op, args, count);
    if (op == EXPR_NOT && args[0]->op == EXPR_NOT) return args[0]->args[0];
    if (op == EXPR_APART && count < 2) return expr_bool(pool, true);
    const Sort sort =
        op == EXPR_ADD || op == EXPR_SUB ? args[0]->sort : SORT(op == EXPR_DIST ? SORT_INT : SORT_BOOL);
    const Expr expr = {.op = op, .sort = sort, .count = (uint32_t)count, .args = args};
    for (size_t i = 0; i < count; i++)
        if (args[i]->op != EXPR_CONST) return intern(pool, expr);
    return expr_const(pool, sort, expr_evaluate(&expr, NULL, NULL));
}

const Expr *expr_not(ExprPool *pool, const Expr *operand) { return expr_apply(pool, EXPR_NOT, &operand, 1); }

const Expr *expr_binary(ExprPool *pool, ExprOp op, const Expr *left, const Expr *right) {
    return expr_apply(pool, op, (const Expr *[]){left, right}, 2);
}

static const Expr *reframe(ExprPool *pool, const Expr *expr, const Frame *frames, GHashTable *copies) {
    if (expr->op == EXPR_VAR) return expr_var(pool, expr->sort, expr->variable, frames[expr->frame]);
    const Expr *copy = g_hash_table_lookup(copies, expr);
    if (copy) return copy;
    g_autofree const Expr **args = g_new(const Expr *, expr->count);
    for (size_t i = 0; i < expr->count; i++) args[i] = reframe(pool, expr->args[i], frames, copies);
    Expr changed = *expr;
    changed.args = args;
    copy = intern(pool, changed);
    g_hash_table_insert(copies, (void *)expr, (void *)copy);
    return copy;
}

const Expr *expr_reframe(ExprPool *pool, const Expr *expr, const Frame *frames) {
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    return reframe(pool, expr, frames, copies);
}
