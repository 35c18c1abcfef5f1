#include "logic/hyper/resolve_knowledge.h"

#include "base/compare.h"
#include "base/limits.h"
#include "logic/hyper/resolve_value.h"
#include <stdlib.h>

typedef struct View {
    GPtrArray *values; /* in frame 0, each once */
    GHashTable *seen;
    Frame frame;
} View;

static const Expr *in_frame_zero(void *exprs, const Expr *expr) {
    return expr->op == EXPR_VAR ? expr_var(exprs, expr->sort, expr->variable, 0) : NULL;
}

static void add_value(Resolver *resolver, View *view, const Expr *value, Span at) {
    const Support *traces = value->support;
    if (!traces->count && resolver->options->is_secret)
        diag_error(resolver->diagnostics, at, "an observer sees values of the model, and this is a constant");
    else if (!traces->count)
        diag_error(resolver->diagnostics, at,
                   "a view lists values of one trace, such as pos_%s, and this is a constant",
                   resolver->spec->binders[0].name);
    if (resolver_failed(resolver)) return;
    if (!view->values->len) view->frame = traces->frames[0];
    if (!support_is_only(traces, view->frame)) {
        const Frame other = traces->frames[traces->frames[0] == view->frame];
        diag_error(resolver->diagnostics, at, "a view is of one trace, and this one reads both '%s' and '%s'",
                   resolver->spec->binders[view->frame].name, resolver->spec->binders[other].name);
    }
    if (value->op == EXPR_AND) /* as in `!!(p & q)`: printed bare, it would read as two values */
        value = expr_binary(resolver->exprs, EXPR_EQ, value, expr_bool(resolver->exprs, true));
    value = expr_replace(resolver->exprs, value, in_frame_zero, resolver->exprs);
    if (g_hash_table_add(view->seen, (void *)value)) g_ptr_array_add(view->values, (void *)value);
}

/* value { "&" value } */
static void add_values(Resolver *resolver, View *view, ScopedSyntax written) {
    const ScopedSyntax use = resolver_unfold(resolver, written);
    if (use.node->kind != SYNTAX_AND) {
        add_value(resolver, view, resolve_value(resolver, use), written.node->at);
    } else if (resolver_enter(resolver, use.node)) {
        for (size_t i = 0; i < use.node->count; i++) add_values(resolver, view, scoped_arg(use, i));
        resolver->depth--;
    }
}

static const Expr *resolve_fact(Resolver *resolver, ScopedSyntax use, Frame frame) {
    resolver->context = (NameContext){IN_FACT, frame};
    const Expr *fact = resolve_state(resolver, use, "the fact of 'knows'");
    if (fact_past_count(fact) > LIMIT_PAST_OPERATORS)
        diag_error(resolver->diagnostics, use.node->at,
                   "this fact has more 'once' and 'initially' than the limit of %d",
                   LIMIT_PAST_OPERATORS - resolver->options->is_secret); /* a notion adds one to a secret */
    return fact;
}

static int32_t resolve_look_back(Resolver *resolver, ScopedSyntax knows) {
    if (knows.node->count < 3) return 0;
    if (knows.node->args[2]->kind == SYNTAX_EVER) return EVER;
    return resolve_steps(resolver, scoped_arg(knows, 2), "the look-back of 'knows'");
}

/* Its place in the spec's list, to which it is added if it is new. The order of a view does not matter. */
static size_t index_of(Resolver *resolver, Knowledge knowledge) {
    enum { HEAD = 3 };
    g_autofree uint32_t *key = g_new(uint32_t, HEAD + knowledge.view_count);
    key[0] = knowledge.fact->id;
    key[1] = (uint32_t)knowledge.look_back;
    key[2] = knowledge.is_clockless;
    for (size_t i = 0; i < knowledge.view_count; i++) key[HEAD + i] = knowledge.view[i]->id;
    qsort(key + HEAD, knowledge.view_count, sizeof *key, compare_uint32);
    const size_t index = interner_add(resolver->knowledge_keys, key, HEAD + knowledge.view_count);
    if (index == resolver->knowledge->len) {
        knowledge.view = arena_copy(resolver->spelling->arena, knowledge.view,
                                    knowledge.view_count * sizeof *knowledge.view);
        g_array_append_val(resolver->knowledge, knowledge);
    }
    return index;
}

const Expr *resolve_knows(Resolver *resolver, ScopedSyntax use) {
    const NameContext outside = resolver->context;
    if (resolver->spelling->vocabulary.is_symbolic)
        diag_error(resolver->diagnostics, use.node->at,
                   "'knows' needs a finite model, and this one is symbolic");
    if (outside.place != IN_BODY)
        diag_error(resolver->diagnostics, use.node->at, "'knows' cannot stand in the %s of another 'knows'",
                   outside.place == IN_VIEW ? "view" : "fact");
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    View view = {values, seen, 0};
    const ScopedSyntax written = resolver_unfold(resolver, scoped_arg(use, 0));
    const bool is_clockless = written.node->kind == SYNTAX_CHANGES;
    resolver->context.place = IN_VIEW;
    add_values(resolver, &view, scoped_arg(is_clockless ? written : use, 0));
    const Expr *fact = resolve_fact(resolver, scoped_arg(use, 1), view.frame);
    resolver->context = outside;
    const int32_t look_back = resolve_look_back(resolver, use);
    if (resolver_failed(resolver)) return expr_bool(resolver->exprs, true);
    const Knowledge knowledge = {.view = (const Expr *const *)values->pdata,
                                 .view_count = values->len,
                                 .is_clockless = is_clockless,
                                 .fact = fact,
                                 .look_back = look_back};
    return expr_var(resolver->exprs, SORT(SORT_BOOL), knowledge_variable(index_of(resolver, knowledge)),
                    view.frame);
}

const Expr *resolve_past(Resolver *resolver, ScopedSyntax use) {
    const bool is_once = use.node->kind == SYNTAX_ONCE;
    if (resolver->context.place != IN_FACT)
        diag_error(resolver->diagnostics, use.node->at,
                   "'%s' belongs in the fact of a 'knows', as in knows(cam_a, %s(vault))", use.node->text,
                   use.node->text);
    const Expr *operand =
        resolve_state(resolver, scoped_arg(use, 0), is_once ? "what 'once' takes" : "what 'initially' takes");
    return expr_apply(resolver->exprs, is_once ? EXPR_ONCE : EXPR_INITIALLY, &operand, 1);
}
