#include "logic/hyper/resolve_objectives.h"

#include "base/limits.h"
#include "expr/range.h"
#include "logic/hyper/parse_objectives.h"
#include "logic/hyper/resolve_value.h"
#include <inttypes.h>

typedef struct ObjectiveBuilder {
    Resolver *resolver;
    GArray *terms;
    Value most; /* that they can add up to */
} ObjectiveBuilder;

/* `2*e` is parsed as a product, and `e*2` as a concatenation. */
static void refuse_weights(Resolver *resolver, ScopedSyntax use) {
    const SyntaxKind kind = use.node->kind;
    for (size_t i = 0; i < use.node->count && !resolver_failed(resolver); i++) {
        const ScopedSyntax part = scoped_arg(use, i);
        if (kind == SYNTAX_SUM) refuse_weights(resolver, part);
        if ((kind == SYNTAX_CONCAT && part.node->is_constant) ||
            (kind == SYNTAX_PRODUCT && !expr_is_constant(resolve_value(resolver, part))))
            diag_error(resolver->diagnostics, part.node->at, NO_WEIGHTS);
    }
}

static const Expr *resolve_summand(Resolver *resolver, ScopedSyntax use) {
    refuse_weights(resolver, use);
    const Expr *expr = syntax_is_operator(resolver_unfold(resolver, use).node)
                           ? resolve_state(resolver, use, "what 'total' adds up")
                           : resolve_value(resolver, use);
    if (expr->sort.kind != SORT_BOOL && expr->sort.kind != SORT_INT)
        diag_error(resolver->diagnostics, use.node->at,
                   "'total' adds up a whole number or counts a state formula, and this is neither");
    return expr;
}

static void check_reads(Resolver *resolver, const Support *support, Span at) {
    const Spec *spec = resolver->spec;
    Frame leading = 1;
    while (leading < spec->binder_count && spec->binders[leading].quantifier == spec->binders[0].quantifier)
        leading++;
    if (support->count && support->frames[support->count - 1] >= leading)
        diag_error(resolver->diagnostics, at,
                   "an objective reads only the plan, which is the traces of the leading 'exists'; '%s' is "
                   "not one of them",
                   spec->binders[support->frames[support->count - 1]].name);
}

/* The most that the term can come to. Without a model nothing is known of its values. */
static Value check_range(Resolver *resolver, const ObjectiveTerm *term, Span at) {
    const Time bound = resolver->spec->body->bound;
    if (term->kind != TERM_TOTAL || resolver->spelling->guessed) return bound + 1;
    const ValueRange range = expr_range(&resolver->spelling->vocabulary, term->expr);
    if (range.most > LIMIT_COST / MAX(bound, 1)) return LIMIT_COST + 1;
    if (range.least < 0)
        diag_error(
            resolver->diagnostics, at,
            "what 'total' adds up must not be negative, and by the ranges of its values this may be %" PRId64,
            range.least);
    return MAX(range.most, 0) * bound;
}

static ObjectiveTerm resolve_objective_term(Resolver *resolver, ScopedSyntax use) {
    if (!use.node->count) return (ObjectiveTerm){.kind = TERM_DONE};
    const ScopedSyntax argument = scoped_arg(use, 0);
    if (g_str_equal(use.node->text, "total"))
        return (ObjectiveTerm){TERM_TOTAL, resolve_summand(resolver, argument), NULL};
    if (g_str_equal(use.node->text, "settled"))
        return (ObjectiveTerm){TERM_SETTLED, resolve_state(resolver, argument, "the argument of 'settled'"),
                               NULL};
    return (ObjectiveTerm){TERM_FINISH, NULL, resolver->resolve_formula(resolver, argument)};
}

static void add_term(ObjectiveBuilder *builder, ScopedSyntax use) {
    Resolver *resolver = builder->resolver;
    const Span at = use.node->at;
    const ObjectiveTerm term = resolve_objective_term(resolver, use);
    if (resolver_failed(resolver)) return;
    if (term.kind != TERM_DONE) check_reads(resolver, objective_term_support(&term), at);
    builder->most += check_range(resolver, &term, at);
    if (builder->most > LIMIT_COST)
        diag_error(resolver->diagnostics, at,
                   "within the time bound, this objective may come to more than the limit of 10^15");
    g_array_append_val(builder->terms, term);
}

static void add_terms(ObjectiveBuilder *builder, ScopedSyntax use) {
    Resolver *resolver = builder->resolver;
    const Syntax *node = use.node;
    if (!resolver_enter(resolver, node)) return;
    if (node->kind == SYNTAX_TERM) add_term(builder, use);
    for (size_t i = 0; node->kind == SYNTAX_SUM && i < node->count; i++)
        add_terms(builder, scoped_arg(use, i));
    const size_t agents = node->kind == SYNTAX_TEAM_SUM ? resolve_team(resolver, node->at) : 0;
    for (size_t i = 0; i < agents; i++) {
        const TraceScope agent = {&(TraceAlias){node->text, resolver->spelling->team[i]}, 1, use.scope};
        add_terms(builder, (ScopedSyntax){node->args[0], &agent});
    }
    resolver->depth--;
}

static const char *why_no_plan(const Resolver *resolver) {
    const Spec *spec = resolver->spec;
    if (!spec->body) return "a formula with a time bound, and 'always' has none";
    if (resolver->file->binder_count && spec->binders[0].quantifier != EXISTS)
        return "a plan to choose: the prefix must start with 'exists'";
    if (spec->timing.present) return "traces that move in step, and so takes no timing";
    return resolver->spelling->vocabulary.is_symbolic ? "a finite model: a grid, a graph or a network" : NULL;
}

void resolve_objectives(Resolver *resolver) {
    Spec *spec = resolver->spec;
    const Syntax *written = resolver->file->objectives;
    if (!written) return;
    const char *need = why_no_plan(resolver);
    if (need) diag_error(resolver->diagnostics, written->at, "'minimize' needs %s", need);
    Arena *arena = resolver->spelling->arena;
    Objective *objectives = ARENA_NEW(arena, Objective, written->count);
    for (size_t i = 0; i < written->count; i++) {
        g_autoptr(GArray) terms = g_array_new(false, false, sizeof(ObjectiveTerm));
        add_terms(&(ObjectiveBuilder){resolver, terms, 0}, (ScopedSyntax){written->args[i], NULL});
        objectives[i] =
            (Objective){arena_copy(arena, terms->data, terms->len * sizeof(ObjectiveTerm)), terms->len};
    }
    /* `verify` reads a formula without a prefix as one about all runs. */
    if (spec->binders[0].quantifier != EXISTS) return;
    spec->objectives = objectives;
    spec->objective_count = written->count;
}
