#include "logic/hyper/spelling.h"

#include <string.h>

static Signature *grid_signature(void) {
    static const Variable common[] = {
        [VAR_POS] = {.name = "pos", .sort = {SORT_SYMBOL, 0}},
        [VAR_ACTION] = {.name = "action", .sort = {SORT_SYMBOL, 0}},
        [VAR_INITIAL] = {.name = "initial", .sort = {SORT_BOOL, 0}},
        [VAR_PASSAGE] = {.sort = {SORT_INT, 0}},
        [VAR_X] = {.name = "x", .sort = {SORT_INT, 0}},
        [VAR_Y] = {.name = "y", .sort = {SORT_INT, 0}},
        [VAR_CRASHED] = {.name = "crashed", .sort = {SORT_BOOL, 0}},
    };
    Signature *signature = signature_new();
    for (size_t i = 0; i < G_N_ELEMENTS(common); i++) signature_add(signature, common[i]);
    signature_alias(signature, "A", VAR_ACTION);
    signature_alias(signature, "O", VAR_Y);
    signature_alias(signature, "I", VAR_INITIAL);
    return signature;
}

Spelling *spelling_new(const Vocabulary *vocabulary) {
    Signature *guessed = vocabulary ? NULL : grid_signature();
    Spelling *spelling = g_new(Spelling, 1);
    *spelling = (Spelling){
        .arena = arena_new(),
        .vocabulary = vocabulary ? *vocabulary : (Vocabulary){.signature = guessed, .is_grid = true},
        .guessed = guessed,
        .frames = g_hash_table_new(g_str_hash, g_str_equal),
        .variables = g_hash_table_new(NULL, NULL),
        .cells = g_hash_table_new(NULL, NULL),
    };
    return spelling;
}

void spelling_free(Spelling *spelling) {
    g_hash_table_unref(spelling->cells);
    g_hash_table_unref(spelling->variables);
    g_hash_table_unref(spelling->frames);
    signature_free(spelling->guessed);
    arena_free(spelling->arena);
    g_free(spelling);
}

const char *spelling_keep(Spelling *spelling, const char *text) {
    return arena_text(spelling->arena, text, strlen(text));
}

bool spelling_find_trace(const Spelling *spelling, const char *name, Frame *frame) {
    const guint found = GPOINTER_TO_UINT(g_hash_table_lookup(spelling->frames, name));
    if (found) *frame = found - 1;
    return found;
}

const char *spelling_variable(const Spelling *spelling, VariableId variable) {
    const char *used = g_hash_table_lookup(spelling->variables, GUINT_TO_POINTER(variable));
    return used ? used : signature_variable(spelling->vocabulary.signature, variable)->name;
}
