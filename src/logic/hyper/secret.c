#include "logic/hyper/secret.h"

#include "logic/hyper/parse_file.h"
#include <string.h>

typedef struct SecretBuilder {
    Arena *arena;
    const Vocabulary *vocabulary;
    Diagnostics *diagnostics;
    const Syntax *trace;
} SecretBuilder;

static Span all_of(const Source *source) { return span_at(source, 0, source->length); }

static Syntax *make_node(const SecretBuilder *builder, SyntaxKind kind, Span at, const Syntax *const *args,
                         size_t count) {
    Syntax *node = ARENA_NEW(builder->arena, Syntax, 1);
    *node = (Syntax){.kind = kind, .count = (uint32_t)count, .at = at, .text = ""};
    if (count) node->args = arena_copy(builder->arena, args, count * sizeof *args);
    return node;
}

static const Syntax *wrap(const SecretBuilder *builder, SyntaxKind kind, const Syntax *operand) {
    return make_node(builder, kind, operand->at, &operand, 1);
}

static const Syntax *pair(const SecretBuilder *builder, SyntaxKind kind, const Syntax *left,
                          const Syntax *right) {
    return make_node(builder, kind, left->at, (const Syntax *[]){left, right}, 2);
}

/* `argument` may be NULL. */
static const Syntax *make_name(const SecretBuilder *builder, const char *text, Span at,
                               const Syntax *argument) {
    Syntax *name = make_node(builder, SYNTAX_NAME, at, &argument, argument != NULL);
    name->text = text;
    return name;
}

static bool is_model_name(const SecretBuilder *builder, const char *text) {
    return signature_find(builder->vocabulary->signature, text, &(VariableId){0});
}

/* A name such as front-cam needs no quotes where it stands alone. */
static const Syntax *parse_text(const SecretBuilder *builder, const Source *source) {
    if (is_model_name(builder, source->text)) return make_name(builder, source->text, all_of(source), NULL);
    return syntax_parse_formula(source, builder->arena, builder->diagnostics);
}

/* The same with every name read on the trace. Outside a comparison, so is a name in quotes. */
static const Syntax *on_trace(const SecretBuilder *builder, const Syntax *node, bool is_compared) {
    if (node->kind == SYNTAX_NAME || (node->kind == SYNTAX_SYMBOL && !is_compared))
        return node->count ? node : make_name(builder, node->text, node->at, builder->trace);
    if (node->kind == SYNTAX_DIST || node->kind == SYNTAX_APART || node->kind == SYNTAX_KNOWS) return node;
    const Syntax **args = ARENA_NEW(builder->arena, const Syntax *, node->count);
    for (size_t i = 0; i < node->count; i++)
        args[i] = on_trace(builder, node->args[i], node->kind == SYNTAX_COMPARE);
    Syntax *copy = arena_copy(builder->arena, node, sizeof *node);
    copy->args = args;
    return copy;
}

static const Syntax *read_view(const SecretBuilder *builder, const SecretText *text) {
    const Syntax **parts = ARENA_NEW(builder->arena, const Syntax *, text->view_count);
    for (size_t i = 0; i < text->view_count; i++) {
        const Syntax *written = parse_text(builder, text->views[i]);
        if (!written) return NULL;
        parts[i] = on_trace(builder, written, false);
    }
    const Syntax *view = text->view_count == 1
                             ? parts[0]
                             : make_node(builder, SYNTAX_AND, parts[0]->at, parts, text->view_count);
    return text->is_clockless && view->kind != SYNTAX_CHANGES ? wrap(builder, SYNTAX_CHANGES, view) : view;
}

/* NAME [ "(" NAME ")" ], where a name is any text. */
static const Syntax *read_range(const SecretBuilder *builder, const Source *source) {
    const char *text = source->text, *open = strchr(text, '(');
    bool is_plain = !open || !g_str_has_suffix(text, ")");
    for (size_t i = 0; i < builder->vocabulary->agent_count; i++)
        is_plain |= g_str_equal(text, builder->vocabulary->agents[i]);
    if (is_plain) return make_name(builder, text, all_of(source), NULL);
    const size_t outer = (size_t)(open - text), inner = source->length - outer - 2;
    const Syntax *agent = make_name(builder, arena_text(builder->arena, open + 1, inner),
                                    span_at(source, outer + 1, inner), NULL);
    return make_name(builder, arena_text(builder->arena, text, outer), span_at(source, 0, outer), agent);
}

Spec *spec_of_secret(const SecretText *text, const Vocabulary *vocabulary, Diagnostics *diagnostics) {
    g_autoptr(Arena) arena = arena_new();
    SecretBuilder builder = {arena, vocabulary, diagnostics, NULL};
    builder.trace = make_name(&builder, "run", text->range ? all_of(text->range) : NO_SPAN, NULL);
    const Syntax *fact = parse_text(&builder, text->fact);
    const Syntax *view = fact ? read_view(&builder, text) : NULL;
    if (!view) return NULL;
    const Syntax *knows = pair(&builder, SYNTAX_OR, pair(&builder, SYNTAX_KNOWS, view, fact),
                               pair(&builder, SYNTAX_KNOWS, view, wrap(&builder, SYNTAX_ONCE, fact)));
    const WrittenBinder binder = {FORALL, builder.trace,
                                  text->range ? read_range(&builder, text->range) : NULL};
    const SyntaxFile file = {.binders = &binder,
                             .binder_count = 1,
                             .body = wrap(&builder, SYNTAX_ALWAYS, wrap(&builder, SYNTAX_NOT, knows))};
    return spec_resolve(&file, vocabulary, &(SpecOptions){.literal = true, .is_secret = true}, diagnostics);
}
