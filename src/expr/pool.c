/* The constructors of expr/expr.h: hash-consing, and constant folding by expr/exact.h. */
#include "expr/expr.h"

#include "base/arena.h"
#include "expr/exact.h"
#include <string.h>

enum {
    FEW_ARGUMENTS = 16,   /* among so few, a scan finds repeats faster than a table */
    LONGEST_FOLDED = 400, /* digits; a chain of squares would double them at each link */
    VALUE_BITS = 62,
};

struct ExprPool {
    Arena *arena;
    GHashTable *shared;
    size_t weight;
};

static guint hash_expr(const void *key) {
    const Expr *expr = key;
    guint hash = ((expr->op * 31U + expr->variable) * 8191U + expr->frame) * 31U + g_int64_hash(&expr->value);
    for (size_t i = 0; i < expr->count; i++) hash = hash * 1000003U + expr->args[i]->id;
    return expr->digits ? hash + g_str_hash(expr->digits) : hash;
}

static gboolean same_expr(const void *left, const void *right) {
    const Expr *a = left, *b = right;
    return a->op == b->op && sort_equal(a->sort, b->sort) && g_strcmp0(a->digits, b->digits) == 0 &&
           a->value == b->value && a->variable == b->variable && a->frame == b->frame &&
           a->count == b->count && (!a->count || memcmp(a->args, b->args, a->count * sizeof *a->args) == 0);
}

ExprPool *expr_pool_new(void) {
    ExprPool *pool = g_new(ExprPool, 1);
    *pool = (ExprPool){arena_new(), g_hash_table_new(hash_expr, same_expr), 0};
    return pool;
}

void expr_pool_free(ExprPool *pool) {
    if (!pool) return;
    g_hash_table_unref(pool->shared);
    arena_free(pool->arena);
    g_free(pool);
}

size_t expr_pool_size(const ExprPool *pool) { return g_hash_table_size(pool->shared); }

size_t expr_pool_weight(const ExprPool *pool) { return pool->weight; }

static const Support *support_of(Arena *arena, const Expr *expr) {
    if (expr->op == EXPR_VAR)
        return support_of_frame(arena, expr->frame,
                                expr->variable == VAR_ACTION || expr->variable == VAR_PASSAGE ||
                                    expr->variable >= FIRST_COST_VARIABLE);
    g_auto(SupportUnion) parts = {0};
    for (size_t i = 0; i < expr->count; i++) support_union_add(&parts, expr->args[i]->support);
    return support_union_finish(&parts, arena, expr->op == EXPR_APART);
}

static const Expr *intern(ExprPool *pool, Expr expr) {
    Expr *found = g_hash_table_lookup(pool->shared, &expr);
    if (found) return found;
    expr.id = (uint32_t)expr_pool_size(pool);
    expr.args = expr.count ? arena_copy(pool->arena, expr.args, expr.count * sizeof *expr.args) : NULL;
    if (expr.digits) expr.digits = arena_text(pool->arena, expr.digits, strlen(expr.digits));
    for (size_t i = 0; i < expr.count; i++) expr.depth = MAX(expr.depth, expr.args[i]->depth + 1);
    expr.support = support_of(pool->arena, &expr);
    pool->weight += 1 + expr.count;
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

static const Expr *constant(ExprPool *pool, Sort sort, const mpq_t number) {
    if (mpz_cmp_ui(mpq_denref(number), 1) == 0 && mpz_sizeinbase(mpq_numref(number), 2) <= VALUE_BITS)
        return expr_const(pool, sort, mpz_get_si(mpq_numref(number)));
    g_autofree char *digits = exact_digits(number);
    return intern(pool, (Expr){.op = EXPR_NUMBER, .sort = sort, .digits = digits});
}

const Expr *expr_number(ExprPool *pool, Sort sort, const char *text) {
    g_auto(Exact) exact = exact_parse(text);
    return exact.known ? constant(pool, sort, exact.number) : NULL;
}

static void add_once(GPtrArray *flat, GHashTable **seen, const Expr *expr) {
    if (!*seen && flat->len == FEW_ARGUMENTS) {
        *seen = g_hash_table_new(NULL, NULL);
        for (size_t i = 0; i < flat->len; i++) g_hash_table_add(*seen, flat->pdata[i]);
    }
    if (*seen ? g_hash_table_add(*seen, (void *)expr) : !g_ptr_array_find(flat, expr, NULL))
        g_ptr_array_add(flat, (void *)expr);
}

static const Expr *junction(ExprPool *pool, ExprOp op, const Expr *const *args, size_t count) {
    const bool decisive = op == EXPR_OR;
    g_autoptr(GPtrArray) flat = g_ptr_array_new();
    g_autoptr(GHashTable) seen = NULL;
    for (size_t i = 0; i < count; i++) {
        if (expr_is_bool(args[i], decisive)) return args[i];
        if (args[i]->op == op)
            for (size_t j = 0; j < args[i]->count; j++) add_once(flat, &seen, args[i]->args[j]);
        else if (args[i]->op != EXPR_CONST)
            add_once(flat, &seen, args[i]);
    }
    if (flat->len < 2) return flat->len ? flat->pdata[0] : expr_bool(pool, !decisive);
    return intern(pool,
                  (Expr){.op = op, .sort = SORT(SORT_BOOL), .count = flat->len, .args = (void *)flat->pdata});
}

static const Expr *folded(ExprPool *pool, Expr expr) {
    size_t digits = 0;
    for (size_t i = 0; i < expr.count; i++) {
        if (!expr_is_constant(expr.args[i])) return intern(pool, expr);
        digits += expr.args[i]->digits ? strlen(expr.args[i]->digits) : expr.op == EXPR_MUL;
    }
    if (digits > LONGEST_FOLDED) return intern(pool, expr);
    g_auto(Exact) exact = exact_evaluate(&expr, NULL, NULL);
    return exact.known ? constant(pool, expr.sort, exact.number) : intern(pool, expr);
}

static Sort sort_of(ExprOp op, const Expr *const *args) {
    switch (op) {
    case EXPR_NOT:
    case EXPR_EQ:
    case EXPR_LT:
    case EXPR_LE:
    case EXPR_APART:
    case EXPR_SIGNED_LT:
    case EXPR_SIGNED_LE: return SORT(SORT_BOOL);
    case EXPR_DIST:
    case EXPR_TO_INT: return SORT(SORT_INT);
    case EXPR_TO_REAL: return SORT(SORT_REAL);
    case EXPR_ITE: return args[1]->sort;
    case EXPR_CONCAT: return (Sort){SORT_BITS, args[0]->sort.width + args[1]->sort.width};
    default: return args[0]->sort;
    }
}

/* NULL, or a copy of the arguments in which the integers have become reals. */
static const Expr **promoted(ExprPool *pool, ExprOp op, const Expr *const *args, size_t count) {
    bool has_real = op == EXPR_DIV, has_integer = false;
    for (size_t i = 0; i < count; i++) {
        has_real |= args[i]->sort.kind == SORT_REAL;
        has_integer |= args[i]->sort.kind == SORT_INT;
    }
    if (!has_real || !has_integer) return NULL;
    const Expr **reals = g_new(const Expr *, count);
    for (size_t i = 0; i < count; i++)
        reals[i] = args[i]->sort.kind == SORT_INT ? expr_apply(pool, EXPR_TO_REAL, &args[i], 1) : args[i];
    return reals;
}

const Expr *expr_apply(ExprPool *pool, ExprOp op, const Expr *const *args, size_t count) {
    if (op == EXPR_AND || op == EXPR_OR) return junction(pool, op, args, count);
    if (op == EXPR_NOT && args[0]->op == EXPR_NOT) return args[0]->args[0];
    if ((op == EXPR_INITIALLY || op == EXPR_ONCE) && args[0]->op == EXPR_CONST) return args[0];
    if (op == EXPR_APART && count < 2) return expr_bool(pool, true);
    if ((op == EXPR_TO_REAL || op == EXPR_TO_INT) && args[0]->sort.kind == sort_of(op, args).kind)
        return args[0];
    g_autofree const Expr **reals = promoted(pool, op, args, count);
    if (reals) args = reals;
    if (op == EXPR_ITE && (args[0]->op == EXPR_CONST || args[1] == args[2]))
        return args[args[0]->value ? 1 : 2];
    return folded(pool, (Expr){.op = op, .sort = sort_of(op, args), .count = (uint32_t)count, .args = args});
}

const Expr *expr_not(ExprPool *pool, const Expr *operand) { return expr_apply(pool, EXPR_NOT, &operand, 1); }

const Expr *expr_binary(ExprPool *pool, ExprOp op, const Expr *left, const Expr *right) {
    return expr_apply(pool, op, (const Expr *[]){left, right}, 2);
}

const Expr *expr_ite(ExprPool *pool, const Expr *condition, const Expr *then, const Expr *otherwise) {
    return expr_apply(pool, EXPR_ITE, (const Expr *[]){condition, then, otherwise}, 3);
}

const Expr *expr_extract(ExprPool *pool, const Expr *bits, uint32_t high, uint32_t low) {
    const Sort sort = {SORT_BITS, high - low + 1};
    return folded(pool, (Expr){.op = EXPR_EXTRACT, .sort = sort, .value = low, .count = 1, .args = &bits});
}

const Expr *expr_join(ExprPool *pool, ExprOp op, const GPtrArray *args) {
    return junction(pool, op, (const Expr *const *)args->pdata, args->len);
}

typedef struct Replacement {
    ExprPool *pool;
    ExprReplacer *replace;
    void *context;
    GHashTable *copies;
} Replacement;

static const Expr *replaced(const Replacement *job, const Expr *expr) {
    const Expr *copy = g_hash_table_lookup(job->copies, expr);
    if (copy) return copy;
    copy = job->replace(job->context, expr);
    if (!copy && !expr->count) copy = intern(job->pool, *expr);
    if (!copy) {
        g_autofree const Expr **args = g_new(const Expr *, expr->count);
        for (size_t i = 0; i < expr->count; i++) args[i] = replaced(job, expr->args[i]);
        copy = expr->op == EXPR_EXTRACT
                   ? expr_extract(job->pool, args[0], expr->value + expr->sort.width - 1, expr->value)
                   : expr_apply(job->pool, expr->op, args, expr->count);
    }
    g_hash_table_insert(job->copies, (void *)expr, (void *)copy);
    return copy;
}

const Expr *expr_replace(ExprPool *pool, const Expr *expr, ExprReplacer *replace, void *context) {
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    return replaced(&(Replacement){pool, replace, context, copies}, expr);
}

static const Expr *replace_nothing(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const Expr *expr) {
    return NULL;
}

const Expr *expr_copy(ExprPool *pool, const Expr *expr) {
    return expr_replace(pool, expr, replace_nothing, NULL);
}

typedef struct Reframing {
    ExprPool *pool;
    const Frame *frames;
} Reframing;

static const Expr *reframe_variable(void *context, const Expr *expr) {
    const Reframing *job = context;
    return expr->op == EXPR_VAR ? expr_var(job->pool, expr->sort, expr->variable, job->frames[expr->frame])
                                : NULL;
}

const Expr *expr_reframe(ExprPool *pool, const Expr *expr, const Frame *frames) {
    return expr_replace(pool, expr, reframe_variable, &(Reframing){pool, frames});
}

static void collect_parts(const Expr *expr, GHashTable *seen, GPtrArray *parts) {
    if (!g_hash_table_add(seen, (void *)expr)) return;
    for (size_t i = 0; i < expr->count; i++) collect_parts(expr->args[i], seen, parts);
    g_ptr_array_add(parts, (void *)expr);
}

GPtrArray *expr_parts(const Expr *expr) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *parts = g_ptr_array_new();
    collect_parts(expr, seen, parts);
    return parts;
}
