#include "engine/invariant/difference.h"

#include "expr/exact.h"

enum {
    MOST_NUMBERS = 40,
    LARGEST_SCALE = 1000000,
    CONSTANT_BITS = 36,
    MOST_CONDITIONS = 100000,
    DEEPEST = 200
};

typedef struct Compiler {
    Differences *out;
    ExprPool *pool;
    GHashTable *done[2]; /* Expr -> Condition, for its negation and for itself */
    int depth;
} Compiler;

/* plus - minus + constant, where an index of 0 is no variable. */
typedef struct Sum {
    uint32_t plus, minus;
    int64_t constant;
    int terms;
} Sum;

static int64_t symbol_number(const Differences *out, Symbol symbol) {
    for (size_t i = 0; i < out->symbols->len; i++)
        if (g_array_index(out->symbols, Symbol, i) == symbol) return (int64_t)i;
    return g_array_append_val(out->symbols, symbol)->len - 1;
}

static bool add_constant(const Differences *out, const Expr *expr, int sign, Sum *sum) {
    g_auto(Exact) exact = exact_evaluate(expr, NULL, NULL);
    mpz_ptr number = mpq_numref(exact.number);
    if (expr->sort.kind == SORT_SYMBOL) mpz_set_si(number, symbol_number(out, expr->value));
    mpz_mul_si(number, number, sign * out->scale);
    mpz_divexact(number, number, mpq_denref(exact.number));
    if (mpz_sizeinbase(number, 2) > CONSTANT_BITS) return false;
    sum->constant += mpz_get_si(number);
    return true;
}

static bool add_variable(const Differences *out, const Expr *expr, int sign, Sum *sum) {
    const uint32_t index = out->places[expr->variable] + expr->frame * (out->numbers - 1);
    uint32_t *own = sign > 0 ? &sum->plus : &sum->minus, *opposite = sign > 0 ? &sum->minus : &sum->plus;
    if (*opposite == index)
        *opposite = 0;
    else if (*own)
        return false;
    else
        *own = index;
    return true;
}

static bool add_term(const Differences *out, const Expr *expr, int sign, Sum *sum) {
    if (++sum->terms > DEEPEST) return false;
    switch (expr->op) {
    case EXPR_CONST:
    case EXPR_NUMBER: return add_constant(out, expr, sign, sum);
    case EXPR_VAR: return add_variable(out, expr, sign, sum);
    case EXPR_ADD:
    case EXPR_SUB:
        for (size_t i = 0; i < expr->count; i++)
            if (!add_term(out, expr->args[i], expr->op == EXPR_SUB && i ? -sign : sign, sum)) return false;
        return true;
    case EXPR_MUL:
        return expr->count == 2 && expr->args[0]->op == EXPR_CONST && ABS(expr->args[0]->value) == 1 &&
               add_term(out, expr->args[1], sign * (int)expr->args[0]->value, sum);
    default: return false;
    }
}

static const Condition *make(const Compiler *compiler, Condition condition) {
    return arena_copy(compiler->out->arena, &condition, sizeof condition);
}

static const Condition *constant(const Compiler *compiler, bool value) {
    return make(compiler, (Condition){.kind = value ? CONDITION_ALL : CONDITION_ANY});
}

/* left < right, or left <= right */
static const Condition *comparison(const Compiler *compiler, const Expr *left, const Expr *right,
                                   bool strict) {
    Sum sum = {0};
    if (!add_term(compiler->out, left, 1, &sum) || !add_term(compiler->out, right, -1, &sum)) return NULL;
    const bool whole = left->sort.kind != SORT_REAL;
    const Bound bound = whole && strict ? bound_of(-sum.constant - compiler->out->scale, false)
                                        : bound_of(-sum.constant, strict);
    if (sum.plus == sum.minus) return constant(compiler, bound >= bound_of(0, false));
    return make(compiler, (Condition){CONDITION_BOUND, .i = sum.plus, .j = sum.minus, .bound = bound});
}

static const Condition *compile(Compiler *compiler, const Expr *expr, bool wanted);

static const Condition *junction(Compiler *compiler, const Expr *expr, bool wanted) {
    const Condition **parts = ARENA_NEW(compiler->out->arena, const Condition *, expr->count);
    for (size_t i = 0; i < expr->count; i++)
        if (!(parts[i] = compile(compiler, expr->args[i], wanted))) return NULL;
    return make(compiler, (Condition){(expr->op == EXPR_AND) == wanted ? CONDITION_ALL : CONDITION_ANY,
                                      expr->count, .parts = parts});
}

static const Condition *cases(Compiler *compiler, const Expr *test, const Expr *then, const Expr *otherwise,
                              bool wanted) {
    ExprPool *pool = compiler->pool;
    const Expr *first = expr_binary(pool, EXPR_AND, test, wanted ? then : expr_not(pool, then));
    const Expr *second =
        expr_binary(pool, EXPR_AND, expr_not(pool, test), wanted ? otherwise : expr_not(pool, otherwise));
    return compile(compiler, expr_binary(pool, EXPR_OR, first, second), true);
}

static const Expr *swap_part(void *pair, const Expr *expr) {
    return expr == ((const Expr **)pair)[0] ? ((const Expr **)pair)[1] : NULL;
}

static const Condition *atom(Compiler *compiler, const Expr *expr, bool wanted) {
    ExprPool *pool = compiler->pool;
    g_autoptr(GPtrArray) parts = expr_parts(expr);
    for (size_t i = parts->len; i-- > 0;) {
        const Expr *choice = parts->pdata[i];
        if (choice->op != EXPR_ITE) continue;
        return cases(compiler, choice->args[0],
                     expr_replace(pool, expr, swap_part, (const Expr *[]){choice, choice->args[1]}),
                     expr_replace(pool, expr, swap_part, (const Expr *[]){choice, choice->args[2]}), wanted);
    }
    const Expr *left = expr->args[0], *right = expr->args[1];
    if (expr->op != EXPR_EQ)
        return wanted ? comparison(compiler, left, right, expr->op == EXPR_LT)
                      : comparison(compiler, right, left, expr->op == EXPR_LE);
    const Condition *both[] = {comparison(compiler, left, right, !wanted),
                               comparison(compiler, right, left, !wanted)};
    if (!both[0] || !both[1]) return NULL;
    return make(compiler, (Condition){wanted ? CONDITION_ALL : CONDITION_ANY, 2,
                                      .parts = arena_copy(compiler->out->arena, both, sizeof both)});
}

static const Condition *compile_anew(Compiler *compiler, const Expr *expr, bool wanted) {
    const Differences *out = compiler->out;
    switch (expr->op) {
    case EXPR_CONST: return constant(compiler, expr->value == wanted);
    case EXPR_VAR:
        return make(compiler,
                    (Condition){CONDITION_BOOLEAN,
                                .i = out->places[expr->variable] + expr->frame * out->booleans, .j = wanted});
    case EXPR_NOT: return compile(compiler, expr->args[0], !wanted);
    case EXPR_AND:
    case EXPR_OR: return junction(compiler, expr, wanted);
    case EXPR_ITE: return cases(compiler, expr->args[0], expr->args[1], expr->args[2], wanted);
    default:
        if (expr->args[0]->sort.kind != SORT_BOOL) return atom(compiler, expr, wanted);
        return cases(compiler, expr->args[0], expr->args[1], expr_not(compiler->pool, expr->args[1]), wanted);
    }
}

static const Condition *compile(Compiler *compiler, const Expr *expr, bool wanted) {
    const Condition *condition = g_hash_table_lookup(compiler->done[wanted], expr);
    if (condition || compiler->depth > DEEPEST || g_hash_table_size(compiler->done[wanted]) > MOST_CONDITIONS)
        return condition;
    compiler->depth++;
    condition = compile_anew(compiler, expr, wanted);
    compiler->depth--;
    g_hash_table_insert(compiler->done[wanted], (void *)expr, (void *)condition);
    return condition;
}

/* Takes the denominators of an expression into the scale. False at a bit-vector, or if the scale gets too
 * large. */
static bool widen_scale(Differences *out, const Expr *expr) {
    g_autoptr(GPtrArray) parts = expr_parts(expr);
    for (size_t i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        if (part->sort.kind == SORT_BITS) return false;
        if (part->op != EXPR_NUMBER) continue;
        g_auto(Exact) exact = exact_parse(part->digits);
        mpz_lcm_ui(mpq_denref(exact.number), mpq_denref(exact.number), out->scale);
        if (mpz_cmp_ui(mpq_denref(exact.number), LARGEST_SCALE) > 0) return false;
        out->scale = mpz_get_si(mpq_denref(exact.number));
    }
    return true;
}

static bool reads_next(const Expr *expr, bool *read, bool mark) {
    g_autoptr(GPtrArray) parts = expr_parts(expr);
    bool found = false;
    for (size_t i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        if (part->op == EXPR_VAR && part->frame) found |= read[part->variable] |= mark;
    }
    return found;
}

/* A variable that only has to be legal is as good as an input. The next step demands that again, so it can
 * stay free here, and one zone stands for all its values. */
static const Expr *looser_step(const Safety *safety) {
    const Expr *step = safety->system->step;
    const Expr *legal = expr_reframe(safety->pool, safety->system->legal_state, &(Frame){1});
    g_autoptr(GHashTable) demands = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < expr_conjunct_count(legal); i++)
        g_hash_table_add(demands, (void *)expr_conjunct(legal, i));
    g_autofree bool *read = g_new0(bool, safety->system->variable_count);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < expr_conjunct_count(step); i++) {
            const Expr *conjunct = expr_conjunct(step, i);
            if (g_hash_table_contains(demands, conjunct) == pass &&
                (reads_next(conjunct, read, !pass) || !pass))
                g_ptr_array_add(kept, (void *)conjunct);
        }
    return expr_join(safety->pool, EXPR_AND, kept);
}

static bool compile_safety(Differences *out, const Safety *safety) {
    const System *system = safety->system;
    bool fits =
        out->numbers <= MOST_NUMBERS && widen_scale(out, system->initial) && widen_scale(out, system->step);
    for (size_t i = 0; fits && i < safety->count; i++) fits = widen_scale(out, safety->findings[i].goal);
    g_autoptr(GHashTable) negative = g_hash_table_new(NULL, NULL), positive = g_hash_table_new(NULL, NULL);
    Compiler compiler = {out, safety->pool, {negative, positive}, 0};
    fits = fits && (out->initial = compile(&compiler, system->initial, true)) &&
           (out->step = compile(&compiler, looser_step(safety), true));
    for (size_t i = 0; fits && i < safety->count; i++)
        fits = (out->failures[i] = compile(&compiler,
                                           expr_binary(safety->pool, EXPR_AND, system->legal_state,
                                                       expr_not(safety->pool, safety->findings[i].goal)),
                                           true));
    return fits;
}

Differences *differences_new(const Safety *safety) {
    const System *system = safety->system;
    Arena *arena = arena_new();
    Differences *out = ARENA_NEW(arena, Differences, 1);
    *out = (Differences){arena,
                         ARENA_NEW(arena, uint32_t, system->variable_count),
                         .numbers = 1,
                         .scale = 1,
                         .symbols = g_array_new(false, false, sizeof(Symbol)),
                         .failures = ARENA_NEW(arena, const Condition *, safety->count)};
    for (VariableId id = 0; id < system->variable_count; id++)
        out->places[id] =
            system_variable(system, id)->sort.kind == SORT_BOOL ? out->booleans++ : out->numbers++;
    if (!compile_safety(out, safety)) g_clear_pointer(&out, differences_free);
    return out;
}

void differences_free(Differences *differences) {
    if (!differences) return;
    g_array_unref(differences->symbols);
    arena_free(differences->arena);
}

static const Expr *unscaled(const Differences *differences, ExprPool *pool, Sort sort, Bound bound) {
    const int64_t constant = bound_constant(bound), scale = differences->scale;
    if (sort.kind == SORT_SYMBOL)
        return expr_const(pool, sort, g_array_index(differences->symbols, Symbol, constant / scale));
    if (constant % scale == 0) return expr_const(pool, sort, constant / scale);
    return expr_binary(pool, EXPR_DIV, expr_const(pool, sort, constant), expr_const(pool, sort, scale));
}

/* Whether the bound on i - j follows from two others that are still kept. */
static bool is_implied(const Box *box, const bool *dropped, size_t i, size_t j) {
    for (size_t via = 0; via < box->numbers; via++)
        if (via != i && via != j && !dropped[i * box->numbers + via] && !dropped[via * box->numbers + j] &&
            bound_sum(*box_bound(box, i, via), *box_bound(box, via, j)) == *box_bound(box, i, j))
            return true;
    return false;
}

static void describe_bounds(const Differences *differences, ExprPool *pool, const Box *box,
                            const Expr *const *numbers, GPtrArray *parts) {
    const size_t size = box->numbers;
    g_autofree bool *dropped = g_new(bool, size *size);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            dropped[i * size + j] = i == j || *box_bound(box, i, j) == UNBOUNDED || (i && !numbers[i]) ||
                                    (j && !numbers[j]) || box_goes_by_zero(box, i, j);
    for (size_t at = 0; at < size * size; at++) {
        const size_t i = at / size, j = at % size;
        if (dropped[at] || (dropped[at] = is_implied(box, dropped, i, j))) continue;
        const Sort sort = numbers[i ? i : j]->sort;
        const Bound bound = *box_bound(box, i, j);
        const ExprOp op = bound_is_strict(bound) ? EXPR_LT : EXPR_LE;
        const Expr *left = i && j ? expr_binary(pool, EXPR_SUB, numbers[i], numbers[j]) : numbers[i];
        g_ptr_array_add(parts,
                        (void *)(i ? expr_binary(pool, op, left, unscaled(differences, pool, sort, bound))
                                   : expr_binary(pool, op,
                                                 unscaled(differences, pool, sort,
                                                          bound_of(-bound_constant(bound), false)),
                                                 numbers[j])));
    }
}

const Expr *differences_describe(const Differences *differences, const Safety *safety, const Box *box) {
    ExprPool *pool = safety->pool;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autofree const Expr **numbers = g_new0(const Expr *, box->numbers); /* those that are not fixed */
    for (VariableId id = 0; id < safety->system->variable_count; id++) {
        const Sort sort = system_variable(safety->system, id)->sort;
        const Expr *variable = expr_var(pool, sort, id, 0);
        const size_t place = differences->places[id];
        if (sort.kind == SORT_BOOL) {
            const Setting setting = box_settings(box)[place];
            if (setting != SET_FREE)
                g_ptr_array_add(parts, (void *)(setting == SET_TRUE ? variable : expr_not(pool, variable)));
        } else if (box_fixes(box, place)) {
            g_ptr_array_add(
                parts, (void *)expr_binary(pool, EXPR_EQ, variable,
                                           unscaled(differences, pool, sort, *box_bound(box, place, 0))));
        } else if (sort.kind != SORT_SYMBOL) {
            numbers[place] = variable;
        }
    }
    describe_bounds(differences, pool, box, numbers, parts);
    return expr_join(pool, EXPR_AND, parts);
}
