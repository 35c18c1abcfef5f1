#include "expr/signature.h"

#include "base/arena.h"
#include <string.h>

struct Signature {
    Arena *arena;
    GPtrArray *variables, *names;
    GHashTable *ids;
};

Signature *signature_new(void) {
    Signature *signature = g_new(Signature, 1);
    *signature = (Signature){arena_new(), g_ptr_array_new(), g_ptr_array_new(),
                             g_hash_table_new(g_str_hash, g_str_equal)};
    return signature;
}

void signature_free(Signature *signature) {
    if (!signature) return;
    g_hash_table_unref(signature->ids);
    g_ptr_array_unref(signature->names);
    g_ptr_array_unref(signature->variables);
    arena_free(signature->arena);
    g_free(signature);
}

static const char *bind_name(Signature *signature, const char *name, VariableId variable) {
    char *copy = arena_text(signature->arena, name, strlen(name));
    if (g_hash_table_insert(signature->ids, copy, GUINT_TO_POINTER(variable)))
        g_ptr_array_add(signature->names, copy);
    return copy;
}

VariableId signature_add(Signature *signature, Variable variable) {
    const VariableId id = signature->variables->len;
    if (variable.name) variable.name = bind_name(signature, variable.name, id);
    variable.symbols = arena_copy(signature->arena, variable.symbols, variable.symbol_count * sizeof(Symbol));
    g_ptr_array_add(signature->variables, arena_copy(signature->arena, &variable, sizeof variable));
    return id;
}

void signature_alias(Signature *signature, const char *name, VariableId variable) {
    bind_name(signature, name, variable);
}

bool signature_find(const Signature *signature, const char *name, VariableId *variable) {
    void *id;
    if (!g_hash_table_lookup_extended(signature->ids, name, NULL, &id)) return false;
    *variable = GPOINTER_TO_UINT(id);
    return true;
}

const Variable *signature_variable(const Signature *signature, VariableId variable) {
    return signature->variables->pdata[variable];
}

size_t signature_size(const Signature *signature) { return signature->variables->len; }

const char *const *signature_names(const Signature *signature, size_t *count) {
    *count = signature->names->len;
    return (const char *const *)signature->names->pdata;
}

/* What to compare with `other` in place of `side`. */
static const Expr *side_against(const Signature *signature, ExprPool *pool, const Expr *side,
                                const Expr *other) {
    if (side->op != EXPR_VAR || other->op != EXPR_CONST || other->sort.kind != SORT_SYMBOL) return side;
    const Variable *variable = signature_variable(signature, side->variable);
    for (const MemberTest *test = variable->tests; test < variable->tests + variable->test_count; test++)
        if (test->symbol == other->value) return expr_var(pool, side->sort, test->variable, side->frame);
    return side;
}

const Expr *signature_equality(const Signature *signature, ExprPool *pool, const Expr *left,
                               const Expr *right) {
    return expr_binary(pool, EXPR_EQ, side_against(signature, pool, left, right),
                       side_against(signature, pool, right, left));
}
