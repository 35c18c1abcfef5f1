#include "logic/hyper/resolve_formula.h"

#include "base/limits.h"
#include "logic/hyper/resolve_knowledge.h"
#include "logic/hyper/resolve_value.h"

enum {
    MOST_WARNINGS = 20,
    OPERANDS_PER_NODE = 8, /* so many copied operands count as one node */
};

static const char always_shape[] = "'always' is allowed only as 'forall traces. start & always s1 -> always "
                                   "s2', where the part before '->' is optional; bracket what it applies to";

static const Formula *truth(Resolver *resolver) {
    return formula_state(resolver->spec->pool, expr_bool(resolver->exprs, true));
}

static bool within_limit(Resolver *resolver, int64_t bound, Span at) {
    if (bound > LIMIT_BOUND)
        diag_error(resolver->diagnostics, at, "the time bound is more than the limit of %d steps",
                   LIMIT_BOUND);
    return !resolver_failed(resolver);
}

static const Formula *hold(Resolver *resolver, ScopedSyntax use) {
    const Time duration = resolve_steps(resolver, scoped_arg(use, 1), "a duration");
    const Formula *body = resolve_formula(resolver, scoped_arg(use, 0));
    if (!within_limit(resolver, (int64_t)duration + body->bound, use.node->at)) return body;
    return formula_hold(resolver->spec->pool, duration, body);
}

static const Formula *window(Resolver *resolver, ScopedSyntax use) {
    const Formula *body = resolve_formula(resolver, scoped_arg(use, 0));
    const Time low = resolve_steps(resolver, scoped_arg(use, 1), "the start of a window");
    const Time high = resolve_steps(resolver, scoped_arg(use, 2), "the end of a window");
    if (low > high)
        diag_error(resolver->diagnostics, use.node->at, "the window [%d,%d] ends before it starts", low,
                   high);
    if (resolver_failed(resolver)) return body;
    if (body->soonest > high - low && resolver->warnings++ < MOST_WARNINGS)
        diag_warning(resolver->diagnostics, use.node->at,
                     "this can never be done: it needs %d steps or more, and the window [%d,%d] has %d",
                     body->soonest + 1, low, high, high - low + 1);
    const Formula *within = formula_within(resolver->spec->pool, body, low, high);
    if (low) g_hash_table_insert(resolver->windows, (void *)within, (void *)use.node);
    return within;
}

/* The operands of `*`, `&` or `|`; for `all` and `any`, the one operand as each agent. */
static const Formula *chain(Resolver *resolver, ScopedSyntax use, FormulaOp op) {
    const bool over_agents = use.node->kind == SYNTAX_ALL || use.node->kind == SYNTAX_ANY;
    const size_t count = over_agents ? resolve_team(resolver, use.node->at) : use.node->count;
    g_autofree const Formula **args = g_new(const Formula *, count);
    int64_t bound = -1;
    for (size_t i = 0; i < count && !resolver_failed(resolver); i++) {
        const TraceScope agent = {
            &(TraceAlias){use.node->text, over_agents ? resolver->spelling->team[i] : 0}, 1, use.scope};
        args[i] = resolve_formula(resolver, over_agents ? (ScopedSyntax){use.node->args[0], &agent}
                                                        : scoped_arg(use, i));
        bound += op == FORMULA_CONCAT ? args[i]->bound + 1 : 0;
        /* Flattening copies the operands of an inner chain, which counts towards the limit on size. */
        const size_t copied = args[i]->op == FORMULA_STATE ? args[i]->state->count : args[i]->count;
        resolver_count(resolver, copied / OPERANDS_PER_NODE, use.node->at);
    }
    if (!within_limit(resolver, bound, use.node->at)) return truth(resolver);
    return formula_apply(resolver->spec->pool, op, args, count);
}

static const Formula *implies(FormulaPool *pool, const Formula *premise, const Formula *conclusion) {
    return formula_binary(pool, FORMULA_OR, formula_not(pool, premise), conclusion);
}

static const Formula *equivalent(Resolver *resolver, const Formula *left, const Formula *right) {
    FormulaPool *pool = resolver->spec->pool;
    if (left->op == FORMULA_STATE && right->op == FORMULA_STATE)
        return formula_state(pool, expr_binary(resolver->exprs, EXPR_EQ, left->state, right->state));
    return formula_binary(
        pool, FORMULA_OR, formula_binary(pool, FORMULA_AND, left, right),
        formula_binary(pool, FORMULA_AND, formula_not(pool, left), formula_not(pool, right)));
}

static const Formula *binary(Resolver *resolver, ScopedSyntax use) {
    FormulaPool *pool = resolver->spec->pool;
    const SyntaxKind kind = use.node->kind;
    const size_t nodes = resolver->nodes;
    const Formula *left = resolve_formula(resolver, scoped_arg(use, 0));
    if (kind == SYNTAX_WHILE)
        return formula_while(pool, left,
                             resolve_state(resolver, scoped_arg(use, 1), "the right side of 'while'"));
    const Formula *right = resolve_formula(resolver, scoped_arg(use, 1));
    if (resolver_failed(resolver)) return left;
    if (kind == SYNTAX_IMPLIES) return implies(pool, left, right);
    if (kind != SYNTAX_IFF)
        return formula_binary(pool, kind == SYNTAX_BY ? FORMULA_BY : FORMULA_BEFORE, left, right);
    if (left->op != FORMULA_STATE || right->op != FORMULA_STATE) /* each side now stands twice */
        resolver_count(resolver, resolver->nodes - nodes, use.node->at);
    return equivalent(resolver, left, right);
}

static const Formula *operation(Resolver *resolver, ScopedSyntax use) {
    const SyntaxKind kind = use.node->kind;
    resolver->temporals += kind == SYNTAX_HOLD || kind == SYNTAX_WITHIN || kind == SYNTAX_CONCAT;
    switch (kind) {
    case SYNTAX_NOT: return formula_not(resolver->spec->pool, resolve_formula(resolver, scoped_arg(use, 0)));
    case SYNTAX_HOLD: return hold(resolver, use);
    case SYNTAX_WITHIN: return window(resolver, use);
    case SYNTAX_CONCAT: return chain(resolver, use, FORMULA_CONCAT);
    case SYNTAX_AND:
    case SYNTAX_ALL: return chain(resolver, use, FORMULA_AND);
    case SYNTAX_OR:
    case SYNTAX_ANY: return chain(resolver, use, FORMULA_OR);
    case SYNTAX_KNOWS: return formula_state(resolver->spec->pool, resolve_knows(resolver, use));
    case SYNTAX_INITIALLY:
    case SYNTAX_ONCE: return formula_state(resolver->spec->pool, resolve_past(resolver, use));
    case SYNTAX_CHANGES:
        diag_error(
            resolver->diagnostics, use.node->at,
            "'changes' goes around the whole view of a 'knows', as in knows(changes(cam_a & mic_a), vault)");
        return truth(resolver);
    case SYNTAX_ALWAYS:
        diag_error(resolver->diagnostics, use.node->at, "%s", always_shape);
        return truth(resolver);
    default: return binary(resolver, use);
    }
}

const Formula *resolve_formula(Resolver *resolver, ScopedSyntax use) {
    use = resolver_unfold(resolver, use);
    if (!syntax_is_operator(use.node))
        return formula_state(resolver->spec->pool, resolve_condition(resolver, use));
    if (!resolver_enter(resolver, use.node)) return truth(resolver);
    const Formula *formula = operation(resolver, use);
    resolver->depth--;
    return formula;
}

/* Splits the conjuncts into those under `always` and the others. */
static void split_conjuncts(Resolver *resolver, ScopedSyntax use, GPtrArray *invariants, GPtrArray *others) {
    use = resolver_unfold(resolver, use);
    if (!resolver_enter(resolver, use.node)) return;
    if (use.node->kind == SYNTAX_AND)
        for (size_t i = 0; i < use.node->count; i++)
            split_conjuncts(resolver, scoped_arg(use, i), invariants, others);
    else if (use.node->kind == SYNTAX_ALWAYS)
        g_ptr_array_add(invariants,
                        (void *)resolve_state(resolver, scoped_arg(use, 0), "what follows 'always'"));
    else if (others)
        g_ptr_array_add(others, (void *)resolve_state(resolver, use, "the start of an 'always' formula"));
    else
        diag_error(resolver->diagnostics, use.node->at, "%s", always_shape);
    resolver->depth--;
}

static void resolve_always(Resolver *resolver, const ScopedSyntax *premise, ScopedSyntax goal) {
    Spec *spec = resolver->spec;
    for (size_t i = 0; i < spec->binder_count; i++)
        if (spec->binders[i].quantifier == EXISTS)
            diag_error(resolver->diagnostics, resolver->file->start,
                       "'always' needs 'forall' for every trace, and '%s' is existential",
                       spec->binders[i].name);
    if (spec->timing.present)
        diag_error(resolver->diagnostics, resolver->file->start, "'always' takes no timing quantifier");
    g_autoptr(GPtrArray) start = g_ptr_array_new(), assumptions = g_ptr_array_new(),
                         goals = g_ptr_array_new();
    if (premise) split_conjuncts(resolver, *premise, assumptions, start);
    split_conjuncts(resolver, goal, goals, NULL);
    spec->always = (Always){expr_join(resolver->exprs, EXPR_AND, start),
                            expr_join(resolver->exprs, EXPR_AND, assumptions),
                            expr_join(resolver->exprs, EXPR_AND, goals)};
}

static bool starts_with_always(Resolver *resolver, ScopedSyntax use) {
    for (use = resolver_unfold(resolver, use); use.node->kind == SYNTAX_AND;)
        use = resolver_unfold(resolver, scoped_arg(use, 0));
    return use.node->kind == SYNTAX_ALWAYS;
}

void resolve_body(Resolver *resolver) {
    Spec *spec = resolver->spec;
    const ScopedSyntax body = resolver_unfold(resolver, (ScopedSyntax){resolver->file->body, NULL});
    const bool implication = body.node->kind == SYNTAX_IMPLIES;
    const ScopedSyntax premise = implication ? scoped_arg(body, 0) : body,
                       conclusion = implication ? scoped_arg(body, 1) : body;
    if (starts_with_always(resolver, conclusion)) {
        resolve_always(resolver, implication ? &premise : NULL, conclusion);
    } else if (implication) {
        spec->premise = resolve_formula(resolver, premise);
        spec->conclusion = resolve_formula(resolver, conclusion);
        spec->body = implies(spec->pool, spec->premise, spec->conclusion);
    } else {
        spec->body = resolve_formula(resolver, body);
    }
}
