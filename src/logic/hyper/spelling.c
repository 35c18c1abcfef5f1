#include "logic/hyper/spelling.h"

#include "expr/grid_signature.h"
#include <string.h>

Spelling *spelling_new(const Vocabulary *vocabulary) {
    Signature *guessed = vocabulary ? NULL : grid_signature_new(NULL, 0);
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
