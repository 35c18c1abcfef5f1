#include "report/seen_value.h"

#include "logic/hyper/spec.h"
#include <string.h>

/* As the view of a formula without a prefix, whose one trace may be any agent's. */
static const Expr *parse_expression(ExprPool *pool, const Model *model, const char *text) {
    Vocabulary vocabulary = model->vocabulary;
    vocabulary.has_runs = NULL;
    vocabulary.defines = NULL;
    g_auto(Diagnostics) diagnostics = {0};
    g_autofree char *formula = g_strdup_printf("knows(%s, true)", text);
    g_autoptr(Source) source = source_new("view", formula, strlen(formula), &diagnostics);
    g_autoptr(Spec) spec =
        source ? spec_parse(source, &vocabulary, &(SpecOptions){.literal = true}, &diagnostics) : NULL;
    if (!spec || spec->knowledge_count != 1 || spec->knowledge->view_count != 1) return NULL;
    return expr_copy(pool, spec->knowledge->view[0]);
}

const Expr *seen_value_parse(Arena *arena, const Model *model, const char *text) {
    const Signature *signature = model->vocabulary.signature;
    ExprPool *pool = arena_adopt(arena, expr_pool_new(), (GDestroyNotify)expr_pool_free);
    VariableId variable = 0;
    if (!signature_find(signature, text, &variable)) return parse_expression(pool, model, text);
    return expr_var(pool, signature_variable(signature, variable)->sort, variable, 0);
}
