#include "expr/signature.h"

#include "base/arena.h"
#include <string.h>

struct Signature {
    Arena *arena;
    GPtrArray *variables, *costs, *names;
    GHashTable *ids;
};

Signature *signature_new(void) {
    Signature *signature = g_new(Signature, 1);
    *signature = (Signature){arena_new(), g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
                             g_hash_table_new(g_str_hash, g_str_equal)};
    return signature;
}

void signature_free(Signature *signature) {
    if (!signature) return;
    g_hash_table_unref(signature->ids);
    g_ptr_array_unref(signature->names);
    g_ptr_array_unref(signature->costs);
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
    GPtrArray *list = variable.is_cost ? signature->costs : signature->variables;
    const VariableId id = (variable.is_cost ? FIRST_COST_VARIABLE : 0) + list->len;
    if (variable.name) variable.name = bind_name(signature, variable.name, id);
    variable.symbols = arena_copy(signature->arena, variable.symbols, variable.symbol_count * sizeof(Symbol));
    g_ptr_array_add(list, arena_copy(signature->arena, &variable, sizeof variable));
    return id;
}

void signature_add_symbols(Signature *signature, VariableId variable, const Symbol *symbols, size_t count) {
    Variable *changed = signature->variables->pdata[variable];
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Symbol));
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < changed->symbol_count + count; i++) {
        const Symbol symbol =
            i < changed->symbol_count ? changed->symbols[i] : symbols[i - changed->symbol_count];
        if (g_hash_table_add(known, GUINT_TO_POINTER(symbol))) g_array_append_val(all, symbol);
    }
    if (all->len == changed->symbol_count) return;
    changed->symbols = arena_copy(signature->arena, all->data, all->len * sizeof(Symbol));
    changed->symbol_count = all->len;
}

void signature_clear_symbols(Signature *signature, VariableId variable) {
    ((Variable *)signature->variables->pdata[variable])->symbol_count = 0;
}

void signature_widen(Signature *signature, VariableId variable, ValueRange range) {
    Variable *changed = (Variable *)signature_variable(signature, variable);
    if (changed->range)
        range = (ValueRange){MIN(range.least, changed->range->least), MAX(range.most, changed->range->most)};
    changed->range = arena_copy(signature->arena, &range, sizeof range);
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
    return variable_is_cost(variable) ? signature->costs->pdata[variable - FIRST_COST_VARIABLE]
                                      : signature->variables->pdata[variable];
}

size_t signature_size(const Signature *signature) { return signature->variables->len; }

size_t signature_cost_count(const Signature *signature) { return signature->costs->len; }

const char *const *signature_names(const Signature *signature, size_t *count) {
    *count = signature->names->len;
    return (const char *const *)signature->names->pdata;
}

Symbol variable_symbol_like(const Variable *variable, const char *word) {
    Symbol similar = 0;
    for (size_t i = 0; i < variable->symbol_count; i++) {
        const char *name = symbol_name(variable->symbols[i]);
        if (g_ascii_strcasecmp(name, word) != 0) continue;
        if (strcmp(name, word) == 0) return variable->symbols[i];
        similar = variable->symbols[i];
    }
    return similar;
}

/* What to compare with `other` in place of `side`. */
static const Expr *side_against(const Signature *signature, ExprPool *pool, const Expr *side,
                                const Expr *other) {
    if (side->op != EXPR_VAR || other->op != EXPR_CONST || other->sort.kind != SORT_SYMBOL) return side;
    const Variable *variable = signature_variable(signature, side->variable);
    for (size_t i = 0; i < variable->test_count; i++)
        if (variable->tests[i].symbol == other->value)
            return expr_var(pool, side->sort, variable->tests[i].variable, side->frame);
    return side;
}

const Expr *signature_equality(const Signature *signature, ExprPool *pool, const Expr *left,
                               const Expr *right) {
    return expr_binary(pool, EXPR_EQ, side_against(signature, pool, left, right),
                       side_against(signature, pool, right, left));
}
