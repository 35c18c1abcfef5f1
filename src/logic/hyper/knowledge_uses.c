#include "logic/hyper/knowledge_uses.h"

static void collect_in_state(const Expr *state, GHashTable *seen, GPtrArray *uses) {
    if (!state->support->acting || !g_hash_table_add(seen, (void *)state)) return;
    if (expr_is_knowledge(state)) g_ptr_array_add(uses, (void *)state);
    for (size_t i = 0; i < state->count; i++) collect_in_state(state->args[i], seen, uses);
}

static void collect_in_formula(const Formula *formula, GHashTable *seen, GPtrArray *uses) {
    if (!formula->support->acting || !g_hash_table_add(seen, (void *)formula)) return;
    for (size_t i = 0; i < formula->count; i++) collect_in_formula(formula->args[i], seen, uses);
    if (formula->state) collect_in_state(formula->state, seen, uses);
}

GPtrArray *formula_knowledge_uses(const Formula *formula) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *uses = g_ptr_array_new();
    collect_in_formula(formula, seen, uses);
    return uses;
}

GPtrArray *spec_knowledge_uses(const Spec *spec) {
    if (!spec->knowledge_count) return g_ptr_array_new();
    if (spec->body) return formula_knowledge_uses(spec->body);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *uses = g_ptr_array_new();
    collect_in_state(spec->always.start, seen, uses);
    collect_in_state(spec->always.assumption, seen, uses);
    collect_in_state(spec->always.goal, seen, uses);
    return uses;
}
