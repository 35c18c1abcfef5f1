#include "expr/print.h"

#include "expr/exact.h"
#include <string.h>

enum { LONGEST_TEXT = 4 << 20 };

static const struct {
    const char *plain, *on_bits;
} names[] = {
    [EXPR_NOT] = {"not", NULL},
    [EXPR_AND] = {"and", NULL},
    [EXPR_OR] = {"or", NULL},
    [EXPR_EQ] = {"=", "="},
    [EXPR_LT] = {"<", "bvult"},
    [EXPR_LE] = {"<=", "bvule"},
    [EXPR_ADD] = {"+", "bvadd"},
    [EXPR_SUB] = {"-", "bvsub"},
    [EXPR_ITE] = {"ite", NULL},
    [EXPR_MUL] = {"*", "bvmul"},
    [EXPR_DIV] = {"/", "bvudiv"},
    [EXPR_MOD] = {"mod", "bvurem"},
    [EXPR_TO_REAL] = {"to_real", NULL},
    [EXPR_TO_INT] = {"to_int", NULL},
    [EXPR_SIGNED_DIV] = {NULL, "bvsdiv"},
    [EXPR_SIGNED_REM] = {NULL, "bvsrem"},
    [EXPR_SIGNED_MOD] = {NULL, "bvsmod"},
    [EXPR_SIGNED_LT] = {NULL, "bvslt"},
    [EXPR_SIGNED_LE] = {NULL, "bvsle"},
    [EXPR_SHIFT_LEFT] = {NULL, "bvshl"},
    [EXPR_SHIFT_RIGHT] = {NULL, "bvlshr"},
    [EXPR_SIGNED_SHIFT_RIGHT] = {NULL, "bvashr"},
    [EXPR_BIT_NOT] = {NULL, "bvnot"},
    [EXPR_BIT_AND] = {NULL, "bvand"},
    [EXPR_BIT_OR] = {NULL, "bvor"},
    [EXPR_BIT_XOR] = {NULL, "bvxor"},
    [EXPR_CONCAT] = {NULL, "concat"},
};

static void print_name(GString *out, const char *name) {
    const bool plain = g_ascii_isalpha(*name) && !name[strcspn(name, " \t\n();'")];
    g_string_append_printf(out, plain ? "%s" : "|%s|", name);
}

static void print_constant(GString *out, const Expr *expr) {
    g_auto(Exact) exact = exact_evaluate(expr, NULL, NULL);
    g_autofree char *text = exact_text(expr->sort, exact.number);
    if (expr->sort.kind == SORT_SYMBOL) {
        print_name(out, text);
        return;
    }
    const bool negative = *text == '-', fraction = strchr(text, '/');
    g_string_append_printf(out, "%s%s%s%s%s", negative ? "(- " : "", fraction ? "(/ " : "",
                           g_strdelimit(text + negative, "/", ' '), fraction ? ")" : "", negative ? ")" : "");
}

static void print(GString *out, const Expr *expr, const Signature *signature) {
    if (expr->op == EXPR_VAR)
        print_name(out, signature_variable(signature, expr->variable)->name);
    else if (!expr->count)
        print_constant(out, expr);
    else if (expr->op == EXPR_EXTRACT)
        g_string_append_printf(out, "((_ extract %u %u)", (uint32_t)expr->value + expr->sort.width - 1,
                               (uint32_t)expr->value);
    else
        g_string_append_printf(out, "(%s",
                               expr->args[0]->sort.kind == SORT_BITS ? names[expr->op].on_bits
                                                                     : names[expr->op].plain);
    for (size_t i = 0; i < expr->count && out->len < LONGEST_TEXT; i++)
        print(g_string_append_c(out, ' '), expr->args[i], signature);
    if (expr->count && out->len < LONGEST_TEXT) g_string_append_c(out, ')');
}

void expr_print(GString *out, const Expr *expr, const Signature *signature) {
    print(out, expr, signature);
    if (out->len >= LONGEST_TEXT) g_string_append(out, " …");
}
