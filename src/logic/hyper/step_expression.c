#include "logic/hyper/step_expression.h"

#include "logic/hyper/lexer.h"
#include "logic/hyper/parse_file.h"
#include "logic/hyper/resolve_formula.h"
#include "logic/hyper/resolve_value.h"

static bool reads_one_step(const Syntax *node) {
    switch (node->kind) {
    case SYNTAX_NAME: return !node->count;
    case SYNTAX_NUMBER:
    case SYNTAX_TRUTH:
    case SYNTAX_SYMBOL:
    case SYNTAX_SUM:
    case SYNTAX_MINUS:
    case SYNTAX_PRODUCT:
    case SYNTAX_COMPARE:
    case SYNTAX_NOT:
    case SYNTAX_AND:
    case SYNTAX_OR:
    case SYNTAX_IMPLIES:
    case SYNTAX_IFF: return true;
    default: return false;
    }
}

static bool check_operators(const Syntax *root, Diagnostics *diagnostics) {
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_ptr_array_add(open, (void *)root);
    for (guint next = 0; next < open->len; next++) {
        const Syntax *node = open->pdata[next];
        if (!reads_one_step(node))
            return diag_error(diagnostics, node->at,
                              "a model's expression reads one step of one robot: it has no trace, no time "
                              "and no function");
        for (size_t i = 0; i < node->count; i++) g_ptr_array_add(open, (void *)node->args[i]);
    }
    return true;
}

/* A name such as front-door needs no quotes where it stands alone. A region may be named by a digit. */
static const Syntax *parse_text(const Source *source, const Signature *signature, bool is_condition,
                                Arena *arena, Diagnostics *diagnostics) {
    const char *text = source->text;
    if (!signature_find(signature, text, &(VariableId){0}) || lexer_is_truth(text) ||
        (!is_condition && g_ascii_isdigit(*text)))
        return syntax_parse_formula(source, arena, diagnostics);
    const Syntax name = {.kind = SYNTAX_NAME, .at = span_at(source, 0, source->length), .text = text};
    return arena_copy(arena, &name, sizeof name);
}

static const Expr *parse(const Source *source, const Vocabulary *vocabulary, bool is_condition,
                         ExprPool *pool, Diagnostics *diagnostics) {
    g_autoptr(Arena) arena = arena_new();
    const ScopedSyntax use = {parse_text(source, vocabulary->signature, is_condition, arena, diagnostics),
                              NULL};
    if (!use.node || !check_operators(use.node, diagnostics)) return NULL;
    Spec spec = {.pool = formula_pool_new(),
                 .binders = &(Binder){"run", FORALL, WHOLE_MODEL},
                 .binder_count = 1,
                 .spelling = spelling_new(vocabulary)};
    spec.spelling->vocabulary.defines = NULL;
    Resolver resolver = {.spec = &spec,
                         .spelling = spec.spelling,
                         .exprs = formula_pool_exprs(spec.pool),
                         .file = &(SyntaxFile){0},
                         .options = &(SpecOptions){0},
                         .arena = arena,
                         .diagnostics = diagnostics,
                         .context = {.place = IN_FACT},
                         .resolve_formula = resolve_formula};
    const Expr *expr = is_condition ? resolve_state(&resolver, use, "this") : resolve_value(&resolver, use);
    expr = diagnostics->error ? NULL : expr_copy(pool, expr);
    spelling_free(spec.spelling);
    formula_pool_free(spec.pool);
    return expr;
}

const Expr *step_condition_parse(const Source *source, const Vocabulary *vocabulary, ExprPool *pool,
                                 Diagnostics *diagnostics) {
    return parse(source, vocabulary, true, pool, diagnostics);
}

const Expr *step_value_parse(const Source *source, const Vocabulary *vocabulary, ExprPool *pool,
                             Diagnostics *diagnostics) {
    return parse(source, vocabulary, false, pool, diagnostics);
}
