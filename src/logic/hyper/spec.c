/* Text to syntax, syntax to a Spec, and the Spec back to text. */
#include "logic/hyper/spec.h"

#include "logic/hyper/hypersym_compat.h"
#include "logic/hyper/parse_file.h"
#include "logic/hyper/print.h"
#include "logic/hyper/resolve_formula.h"
#include "logic/hyper/resolve_objectives.h"
#include "logic/hyper/resolve_prefix.h"
#include "logic/hyper/timetable.h"

static const Expr *definition_of(void *context, const Expr *expr) {
    const Spec *spec = context;
    if (expr->op != EXPR_VAR) return NULL;
    const Expr *definition =
        signature_variable(spec->spelling->vocabulary.signature, expr->variable)->definition;
    return definition ? expr_reframe(formula_pool_exprs(spec->pool), definition, &expr->frame) : NULL;
}

static const Expr *expand_state(Spec *spec, const Expr *state) {
    return state ? expr_replace(formula_pool_exprs(spec->pool), state, definition_of, spec) : NULL;
}

static const Formula *expand(Spec *spec, const Formula *formula) {
    if (!formula) return NULL;
    g_autofree const Formula **args = g_new(const Formula *, formula->count);
    for (size_t i = 0; i < formula->count; i++) args[i] = expand(spec, formula->args[i]);
    Formula like = *formula;
    like.state = expand_state(spec, like.state);
    return formula_rebuild(spec->pool, &like, args);
}

/* Puts what each named predicate of a symbolic model stands for in the place of its name. */
static void expand_definitions(Spec *spec) {
    spec->written = arena_copy(spec->spelling->arena, spec, sizeof *spec);
    spec->body = expand(spec, spec->body);
    spec->premise = expand(spec, spec->premise);
    spec->conclusion = expand(spec, spec->conclusion);
    spec->always =
        (Always){expand_state(spec, spec->always.start), expand_state(spec, spec->always.assumption),
                 expand_state(spec, spec->always.goal)};
}

static void warn_of_timetable(const Resolver *resolver) {
    const Formula *window = resolver->spec->body ? timetable_window(resolver->spec->body) : NULL;
    if (!window) return;
    const Syntax *written = g_hash_table_lookup(resolver->windows, window);
    g_autofree char *advice = timetable_advice(window);
    diag_warning(resolver->diagnostics, written ? written->at : resolver->file->start, "this window %s",
                 advice);
}

Spec *spec_parse(const Source *source, const Vocabulary *vocabulary, const SpecOptions *options,
                 Diagnostics *diagnostics) {
    g_autoptr(Arena) arena = arena_new();
    const SyntaxFile *file = syntax_parse(source, options, arena, diagnostics);
    return file ? spec_resolve(file, vocabulary, options, diagnostics) : NULL;
}

Spec *spec_resolve(const SyntaxFile *file, const Vocabulary *vocabulary, const SpecOptions *options,
                   Diagnostics *diagnostics) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Spec) spec = g_new(Spec, 1);
    *spec = (Spec){.pool = formula_pool_new(), .spelling = spelling_new(vocabulary)};
    g_autoptr(GHashTable) windows = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) knowledge = g_array_new(false, false, sizeof(Knowledge));
    g_auto(Interner) knowledge_keys = interner_new(0);
    Resolver resolver = {.spec = spec,
                         .spelling = spec->spelling,
                         .exprs = formula_pool_exprs(spec->pool),
                         .file = file,
                         .options = options,
                         .arena = arena,
                         .windows = windows,
                         .knowledge = knowledge,
                         .knowledge_keys = &knowledge_keys,
                         .diagnostics = diagnostics,
                         .resolve_formula = resolve_formula};
    resolve_prefix(&resolver);
    if (!diagnostics->error) resolve_body(&resolver);
    if (!diagnostics->error) resolve_objectives(&resolver);
    if (!diagnostics->error) warn_of_timetable(&resolver);
    if (!diagnostics->error && !options->literal) hypersym_rewrite(&resolver);
    if (diagnostics->error) return NULL;
    spec->knowledge = arena_copy(spec->spelling->arena, knowledge->data, knowledge->len * sizeof(Knowledge));
    spec->knowledge_count = knowledge->len;
    g_autoptr(GString) text = g_string_new(NULL);
    print_spec(spec, text);
    spec->text = spelling_keep(spec->spelling, text->str);
    if (vocabulary && vocabulary->is_symbolic) expand_definitions(spec);
    return g_steal_pointer(&spec);
}

void spec_free(Spec *spec) {
    if (!spec) return;
    spelling_free(spec->spelling);
    formula_pool_free(spec->pool);
    g_free(spec);
}
