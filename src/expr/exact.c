#include "expr/exact.h"

#include <string.h>

#define DECIMAL_DIGITS "0123456789"

static Exact unknown(void) {
    Exact exact = {0};
    mpq_init(exact.number);
    return exact;
}

static Exact integer(Value value) {
    Exact exact = unknown();
    exact.known = true;
    mpq_set_si(exact.number, value, 1);
    return exact;
}

void exact_clear(Exact *exact) { mpq_clear(exact->number); }

static bool parse_decimal(mpq_t number, const char *text) {
    const size_t sign = *text == '-', point = sign + strspn(text + sign, DECIMAL_DIGITS);
    const char *rest = text + point + (text[point] != '\0');
    if (point == sign || rest[strspn(rest, DECIMAL_DIGITS)]) return false;
    if (text[point] == '.') {
        g_autoptr(GString) digits = g_string_erase(g_string_new(text), (gssize)point, 1);
        mpz_set_str(mpq_numref(number), digits->str, 10);
        mpz_ui_pow_ui(mpq_denref(number), 10, strlen(rest));
    } else if (mpq_set_str(number, text, 10) != 0 || g_ascii_isspace(text[point]) ||
               !mpz_sgn(mpq_denref(number))) {
        return false;
    }
    mpq_canonicalize(number);
    return true;
}

Exact exact_parse(const char *text) {
    Exact exact = unknown();
    if (text[0] == '#' && (text[1] == 'b' || text[1] == 'x'))
        exact.known = g_ascii_isxdigit(text[2]) &&
                      mpz_set_str(mpq_numref(exact.number), text + 2, text[1] == 'b' ? 2 : 16) == 0;
    else
        exact.known = parse_decimal(exact.number, text);
    return exact;
}

char *exact_digits(const mpq_t number) {
    const size_t size = mpz_sizeinbase(mpq_numref(number), 10) + mpz_sizeinbase(mpq_denref(number), 10) + 3;
    return mpq_get_str(g_malloc(size), 10, number);
}

char *exact_text(Sort sort, const mpq_t number) {
    if (sort.kind == SORT_BOOL) return g_strdup(mpq_sgn(number) ? "true" : "false");
    if (sort.kind == SORT_SYMBOL) return g_strdup(symbol_name(mpz_get_ui(mpq_numref(number))));
    if (sort.kind != SORT_BITS) return exact_digits(number);
    GString *text = g_string_new("#b");
    for (uint32_t bit = sort.width; bit-- > 0;)
        g_string_append_c(text, '0' + mpz_tstbit(mpq_numref(number), bit));
    return g_string_free(text, false);
}

static Exact read_cell(Sort sort, const char *cell) {
    if (sort.kind == SORT_BOOL) return integer(strcmp(cell, "true") == 0);
    return sort.kind == SORT_SYMBOL ? integer(symbol_find(cell)) : exact_parse(cell);
}

/* The number that the bits stand for in two's complement. */
static void make_signed(mpz_t bits, uint32_t width) {
    if (mpz_tstbit(bits, width - 1)) mpz_cdiv_r_2exp(bits, bits, width);
}

static bool is_signed(ExprOp op) { return op >= EXPR_SIGNED_DIV && op <= EXPR_SIGNED_LE; }

static void divide_bits(ExprOp op, mpz_t a, const mpz_t b) {
    const bool quotient = op == EXPR_DIV || op == EXPR_SIGNED_DIV;
    if (!mpz_sgn(b)) {
        if (quotient) mpz_set_si(a, mpz_sgn(a) < 0 ? 1 : -1);
    } else if (quotient) {
        mpz_tdiv_q(a, a, b);
    } else {
        (op == EXPR_SIGNED_MOD ? mpz_fdiv_r : mpz_tdiv_r)(a, a, b);
    }
}

/* a = a op b, before wrapping; b is spoilt. */
static void combine_bits(const Expr *expr, mpz_t a, mpz_t b) {
    const uint32_t width = expr->args[0]->sort.width;
    const mp_bitcnt_t shift = mpz_cmp_ui(b, width) > 0 ? width : mpz_get_ui(b);
    if (is_signed(expr->op) || expr->op == EXPR_SIGNED_SHIFT_RIGHT) make_signed(a, width);
    if (is_signed(expr->op)) make_signed(b, width);
    switch (expr->op) {
    case EXPR_SIGNED_LT: mpz_set_ui(a, mpz_cmp(a, b) < 0); break;
    case EXPR_SIGNED_LE: mpz_set_ui(a, mpz_cmp(a, b) <= 0); break;
    case EXPR_SHIFT_LEFT: mpz_mul_2exp(a, a, shift); break;
    case EXPR_SHIFT_RIGHT:
    case EXPR_SIGNED_SHIFT_RIGHT: mpz_fdiv_q_2exp(a, a, shift); break;
    case EXPR_BIT_AND: mpz_and(a, a, b); break;
    case EXPR_BIT_OR: mpz_ior(a, a, b); break;
    case EXPR_BIT_XOR: mpz_xor(a, a, b); break;
    case EXPR_CONCAT:
        mpz_mul_2exp(a, a, expr->args[1]->sort.width);
        mpz_ior(a, a, b);
        break;
    default: divide_bits(expr->op, a, b);
    }
}

/* a = a op b, for two known values. False where that is left open. */
static bool combine(const Expr *expr, mpq_t a, mpq_t b) {
    switch (expr->op) {
    case EXPR_EQ: mpq_set_ui(a, mpq_equal(a, b) != 0, 1); break;
    case EXPR_LT: mpq_set_ui(a, mpq_cmp(a, b) < 0, 1); break;
    case EXPR_LE: mpq_set_ui(a, mpq_cmp(a, b) <= 0, 1); break;
    case EXPR_ADD: mpq_add(a, a, b); break;
    case EXPR_SUB: mpq_sub(a, a, b); break;
    case EXPR_MUL: mpq_mul(a, a, b); break;
    default:
        if (expr->args[0]->sort.kind == SORT_BITS)
            combine_bits(expr, mpq_numref(a), mpq_numref(b));
        else if (!mpq_sgn(b))
            return false;
        else if (expr->op == EXPR_DIV)
            mpq_div(a, a, b);
        else
            mpz_mod(mpq_numref(a), mpq_numref(a), mpq_numref(b));
    }
    return true;
}

/* Applies an operator of one argument, and wraps a bit-vector. */
static void finish(const Expr *expr, mpq_t number) {
    mpz_ptr top = mpq_numref(number);
    if (expr->op == EXPR_NOT) mpz_set_ui(top, !mpz_sgn(top));
    if (expr->op == EXPR_BIT_NOT) mpz_com(top, top);
    if (expr->op == EXPR_EXTRACT) mpz_fdiv_q_2exp(top, top, (mp_bitcnt_t)expr->value);
    if (expr->op == EXPR_TO_INT) {
        mpz_fdiv_q(top, top, mpq_denref(number));
        mpz_set_ui(mpq_denref(number), 1);
    }
    if (expr->sort.kind == SORT_BITS) mpz_fdiv_r_2exp(top, top, expr->sort.width);
}

typedef struct Evaluation {
    CellReader *read;
    const void *context;
    GHashTable *values; /* Expr -> Exact */
} Evaluation;

static const Exact *value_of(const Evaluation *job, const Expr *expr);

static Exact copy_of(const Exact *exact) {
    Exact copy = unknown();
    copy.known = exact->known;
    if (exact->known) mpq_set(copy.number, exact->number);
    return copy;
}

static Exact junction(const Evaluation *job, const Expr *expr) {
    const bool decisive = expr->op == EXPR_OR;
    bool known = true;
    for (size_t i = 0; i < expr->count; i++) {
        const Exact *arg = value_of(job, expr->args[i]);
        if (arg->known && mpq_sgn(arg->number) == decisive) return integer(decisive);
        known &= arg->known;
    }
    return known ? integer(!decisive) : unknown();
}

static Exact compute(const Evaluation *job, const Expr *expr) {
    if (expr->op == EXPR_CONST) return integer(expr->value);
    if (expr->op == EXPR_NUMBER) return exact_parse(expr->digits);
    if (expr->op == EXPR_VAR)
        return read_cell(expr->sort, job->read(job->context, expr->variable, expr->frame));
    if (expr->op == EXPR_AND || expr->op == EXPR_OR) return junction(job, expr);
    const Exact *first = value_of(job, expr->args[0]);
    if (!first->known) return unknown();
    if (expr->op == EXPR_ITE) return copy_of(value_of(job, expr->args[mpq_sgn(first->number) ? 1 : 2]));
    Exact exact = copy_of(first);
    for (size_t i = 1; i < expr->count && exact.known; i++) {
        g_auto(Exact) next = copy_of(value_of(job, expr->args[i]));
        exact.known = next.known && combine(expr, exact.number, next.number);
    }
    finish(expr, exact.number);
    return exact;
}

static const Exact *value_of(const Evaluation *job, const Expr *expr) {
    Exact *exact = g_hash_table_lookup(job->values, expr);
    if (exact) return exact;
    exact = g_new(Exact, 1);
    *exact = compute(job, expr);
    g_hash_table_insert(job->values, (void *)expr, exact);
    return exact;
}

static void free_exact(void *exact) {
    exact_clear(exact);
    g_free(exact);
}

Exact exact_evaluate(const Expr *expr, CellReader *read, const void *context) {
    g_autoptr(GHashTable) values = g_hash_table_new_full(NULL, NULL, NULL, free_exact);
    return compute(&(Evaluation){read, context, values}, expr);
}

Truth exact_truth(const Expr *condition, CellReader *read, const void *context) {
    g_auto(Exact) exact = exact_evaluate(condition, read, context);
    return !exact.known ? TRUTH_UNKNOWN : mpq_sgn(exact.number) ? TRUTH_TRUE : TRUTH_FALSE;
}
