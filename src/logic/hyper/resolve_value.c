#include "logic/hyper/resolve_value.h"

#include "base/limits.h"
#include "expr/exact.h"
#include "logic/hyper/lexer.h"
#include "logic/hyper/resolve_name.h"
#include <stdlib.h>
#include <string.h>

/* The constants of one sum stay below this together, so that no evaluation on a finite model overflows. */
#define LARGEST_SUM INT64_C(1000000000000000000)

typedef struct ResolvedTerm {
    const Expr *expr;
    int64_t magnitude; /* the sum of the absolute values of its constants */
} ResolvedTerm;

static ResolvedTerm resolve_term(Resolver *resolver, ScopedSyntax use);

static const Expr *integer(Resolver *resolver, Value value) {
    return expr_const(resolver->exprs, SORT(SORT_INT), value);
}

static const char *sort_name(Sort sort) {
    static const char *const names[] = {
        [SORT_BOOL] = "a proposition", [SORT_INT] = "a number",    [SORT_REAL] = "a number",
        [SORT_BITS] = "a bit-vector",  [SORT_SYMBOL] = "a symbol", [SORT_CELL] = "a position"};
    return names[sort.kind];
}

static bool is_arithmetic(Sort sort) { return sort_is_number(sort) || sort.kind == SORT_BITS; }

/* Without a model, a name has whatever type its place asks for. */
static const Expr *guess_sort(Resolver *resolver, const Expr *expr, Sort sort) {
    if (!resolver->spelling->guessed || expr->op != EXPR_VAR || expr_is_knowledge(expr)) return expr;
    return expr_var(resolver->exprs, sort, expr->variable, expr->frame);
}

static ResolvedTerm number(Resolver *resolver, const Syntax *node) {
    const bool decimal = strchr(node->text, '.');
    const Expr *expr = expr_number(resolver->exprs, SORT(decimal ? SORT_REAL : SORT_INT), node->text);
    if (resolver->spelling->vocabulary.is_symbolic || resolver->spelling->guessed)
        return (ResolvedTerm){expr, 0};
    if (decimal)
        diag_error(resolver->diagnostics, node->at, "this model has whole numbers only");
    else if (expr->op != EXPR_CONST || llabs(expr->value) > LARGEST_SUM)
        diag_error(resolver->diagnostics, node->at, "this number is larger than the limit of 10^18");
    return (ResolvedTerm){expr, llabs(expr->value)};
}

/* An integer constant becomes a bit-vector if `other` is one. */
static const Expr *coerce_to_bits(Resolver *resolver, const Expr *expr, const Expr *other, Span at) {
    if (other->sort.kind != SORT_BITS || expr->sort.kind != SORT_INT || !expr_is_constant(expr)) return expr;
    g_auto(Exact) exact = exact_evaluate(expr, NULL, NULL);
    if (mpq_sgn(exact.number) < 0 || mpz_sizeinbase(mpq_numref(exact.number), 2) > other->sort.width)
        diag_error(resolver->diagnostics, at, "a bit-vector of %u bits cannot have this value",
                   other->sort.width);
    g_autofree char *digits = exact_digits(exact.number);
    return expr_number(resolver->exprs, other->sort, digits);
}

/* Gives both sides of an operator one type; false, after an error, if they have none. */
static bool unify(Resolver *resolver, const Expr **left, const Expr **right, const Syntax *sign) {
    *left = coerce_to_bits(resolver, *left, *right, sign->at);
    *right = coerce_to_bits(resolver, *right, *left, sign->at);
    const Sort a = (*left)->sort, b = (*right)->sort;
    if (!sort_equal(a, b) && !(sort_is_number(a) && sort_is_number(b)))
        diag_error(resolver->diagnostics, sign->at, "type mismatch: %s and %s%s", sort_name(a), sort_name(b),
                   a.kind == b.kind ? " of another kind" : "");
    return !resolver_failed(resolver);
}

static const Expr *total(Resolver *resolver, const GPtrArray *terms, const Expr *like) {
    if (terms->len < 2) return terms->len ? terms->pdata[0] : expr_const(resolver->exprs, like->sort, 0);
    return expr_apply(resolver->exprs, EXPR_ADD, (void *)terms->pdata, terms->len);
}

/* Whether it is a text in quotes that can be read as a value of the model, such as "rear-cam". */
static bool is_quoted_name(const Resolver *resolver, const Syntax *node) {
    return node->kind == SYNTAX_SYMBOL && (resolver_model_has(resolver, node->text) ||
                                           (resolver->spelling->guessed && !lexer_is_bare_name(node->text)));
}

/* For a place where a symbol would make no sense. */
static ResolvedTerm resolve_name_or_term(Resolver *resolver, ScopedSyntax use) {
    return is_quoted_name(resolver, use.node) ? (ResolvedTerm){resolve_variable(resolver, use), 0}
                                              : resolve_term(resolver, use);
}

/* One EXPR_ADD of the added terms minus one of the subtracted terms, so that a long sum stays shallow. */
static ResolvedTerm sum(Resolver *resolver, ScopedSyntax use) {
    g_autoptr(GPtrArray) added = g_ptr_array_new(), subtracted = g_ptr_array_new();
    ResolvedTerm whole = {NULL, 0}; /* its `expr` is a term that sets the type */
    for (size_t i = 0; i < use.node->count && !resolver_failed(resolver); i++) {
        const bool minus = use.node->args[i]->kind == SYNTAX_MINUS;
        const ScopedSyntax operand = minus ? scoped_arg(scoped_arg(use, i), 0) : scoped_arg(use, i);
        const ResolvedTerm term = resolve_name_or_term(resolver, operand);
        const Expr *expr = guess_sort(resolver, term.expr, SORT(SORT_INT));
        if (!is_arithmetic(expr->sort))
            diag_error(resolver->diagnostics, operand.node->at, "'+' and '-' take numbers, and this is %s",
                       sort_name(expr->sort));
        if (!resolver_failed(resolver)) whole.magnitude += term.magnitude;
        if (whole.magnitude > LARGEST_SUM)
            diag_error(resolver->diagnostics, operand.node->at, "this sum is larger than the limit of 10^18");
        if (!whole.expr || expr->sort.kind == SORT_BITS) whole.expr = expr;
        g_ptr_array_add(minus ? subtracted : added, (void *)expr);
    }
    for (guint i = 0; i < added->len; i++)
        unify(resolver, (const Expr **)&added->pdata[i], &whole.expr, use.node);
    for (guint i = 0; i < subtracted->len; i++)
        unify(resolver, (const Expr **)&subtracted->pdata[i], &whole.expr, use.node);
    if (resolver_failed(resolver)) return (ResolvedTerm){integer(resolver, 0), 0};
    const Expr *plus = total(resolver, added, whole.expr);
    whole.expr = subtracted->len
                     ? expr_binary(resolver->exprs, EXPR_SUB, plus, total(resolver, subtracted, plus))
                     : plus;
    return whole;
}

static const Expr *same_state(Resolver *resolver, Frame a, Frame b, Span at) {
    const Signature *signature = resolver->spelling->vocabulary.signature;
    g_autoptr(GPtrArray) equal = g_ptr_array_new();
    resolver_count(resolver, signature_size(signature), at);
    for (VariableId id = 0; id < signature_size(signature); id++) {
        const Variable *variable = signature_variable(signature, id);
        if (variable->is_input || variable->definition) continue;
        g_ptr_array_add(equal, (void *)expr_binary(resolver->exprs, EXPR_EQ,
                                                   expr_var(resolver->exprs, variable->sort, id, a),
                                                   expr_var(resolver->exprs, variable->sort, id, b)));
    }
    return expr_join(resolver->exprs, EXPR_AND, equal);
}

static const Expr *relation(Resolver *resolver, const Syntax *sign, const Expr *left, const Expr *right) {
    ExprPool *exprs = resolver->exprs;
    if (*sign->text == '<') return expr_binary(exprs, sign->text[1] ? EXPR_LE : EXPR_LT, left, right);
    if (*sign->text == '>') return expr_binary(exprs, sign->text[1] ? EXPR_LE : EXPR_LT, right, left);
    const Expr *equal =
        left->sort.kind == SORT_CELL && resolver->spelling->vocabulary.is_symbolic
            ? same_state(resolver, left->frame, right->frame, sign->at)
            : signature_equality(resolver->spelling->vocabulary.signature, exprs, left, right);
    return *sign->text == '!' ? expr_not(exprs, equal) : equal;
}

/* HyperSYM's `H^d p_a = H^d q_b`: both are true, and the two traces are in the same place. */
static const Expr *hypersym_relation(Resolver *resolver, const Syntax *sign, const Expr *left,
                                     const Expr *right) {
    if (left->op != EXPR_VAR || right->op != EXPR_VAR) {
        diag_error(resolver->diagnostics, sign->at,
                   "in HyperSYM's notation each side of this comparison is one proposition");
        return left;
    }
    const Expr *place = relation(resolver, sign, resolve_position(resolver, left->frame),
                                 resolve_position(resolver, right->frame));
    return expr_apply(resolver->exprs, EXPR_AND, (const Expr *[]){left, right, place}, 3);
}

static void check_durations(Resolver *resolver, ScopedSyntax use) {
    const Time left = resolve_steps(resolver, scoped_arg(use, 2), "a duration");
    const Time right = resolve_steps(resolver, scoped_arg(use, 3), "a duration");
    if (left != right)
        diag_error(resolver->diagnostics, use.node->args[3]->at,
                   "both sides of '%s' need the same duration, not %d and %d", use.node->text, left, right);
}

/* As in `"rear-cam" = "east"`. A plain word beside a `let` stays a symbol: that compares two constants. */
static bool is_name_beside_symbol(const Resolver *resolver, const Syntax *comparison, size_t side) {
    const Syntax *node = comparison->args[side];
    return is_quoted_name(resolver, node) &&
           (comparison->args[!side]->kind == SYNTAX_SYMBOL || !lexer_is_bare_name(node->text));
}

/* A symbol takes its meaning from the other side, which is therefore resolved first. */
static void resolve_sides(Resolver *resolver, ScopedSyntax use, const Expr *sides[2]) {
    const ScopedSyntax uses[] = {resolver_unfold(resolver, scoped_arg(use, 0)),
                                 resolver_unfold(resolver, scoped_arg(use, 1))};
    const bool ordered = strchr("<>", *use.node->text);
    const size_t first =
        uses[0].node->kind == SYNTAX_SYMBOL &&
        (uses[1].node->kind != SYNTAX_SYMBOL || !is_name_beside_symbol(resolver, use.node, 0));
    const size_t second = !first;
    const bool is_name = is_name_beside_symbol(resolver, use.node, first);
    sides[first] =
        is_name ? resolve_variable(resolver, uses[first]) : resolve_term(resolver, uses[first]).expr;
    const bool is_quoted = uses[second].node->kind == SYNTAX_SYMBOL;
    if (is_quoted) sides[first] = guess_sort(resolver, sides[first], SORT(SORT_SYMBOL));
    const bool takes_symbol = sides[first]->sort.kind == SORT_SYMBOL || sides[first]->sort.kind == SORT_CELL;
    if (is_quoted && (takes_symbol || !is_quoted_name(resolver, uses[second].node))) {
        sides[second] = resolve_symbol(resolver, uses[second].node, sides[first]);
        return;
    }
    sides[second] = resolve_name_or_term(resolver, uses[second]).expr;
    for (size_t i = 0; i < 2; i++)
        sides[i] = guess_sort(resolver, sides[i], ordered ? SORT(SORT_INT) : sides[!i]->sort);
}

static const Expr *comparison(Resolver *resolver, ScopedSyntax use) {
    const Syntax *sign = use.node;
    const Expr *sides[2];
    resolve_sides(resolver, use, sides);
    if (sign->count > 2) check_durations(resolver, use);
    if (unify(resolver, &sides[0], &sides[1], sign) && strchr("<>", *sign->text) &&
        !is_arithmetic(sides[0]->sort))
        diag_error(resolver->diagnostics, sign->at, "'%s' compares numbers, and this is %s", sign->text,
                   sort_name(sides[0]->sort));
    if (resolver_failed(resolver)) return expr_bool(resolver->exprs, true);
    const bool is_hypersym_pair =
        sign->count > 2 && resolver->file->hypersym && sides[0]->sort.kind == SORT_BOOL;
    return (is_hypersym_pair ? hypersym_relation : relation)(resolver, sign, sides[0], sides[1]);
}

static const Expr *distance(Resolver *resolver, ScopedSyntax use) {
    if (!resolver->spelling->vocabulary.is_grid)
        diag_error(resolver->diagnostics, use.node->at, "'dist' needs a grid");
    if (use.node->count != 2)
        diag_error(resolver->diagnostics, use.node->at, "'dist' takes 2 traces, not %u", use.node->count);
    if (resolver_failed(resolver)) return integer(resolver, 0);
    const Frame a = resolve_trace(resolver, scoped_arg(use, 0)),
                b = resolve_trace(resolver, scoped_arg(use, 1));
    return expr_binary(resolver->exprs, EXPR_DIST, resolve_position(resolver, a),
                       resolve_position(resolver, b));
}

static const Expr *apart(Resolver *resolver, ScopedSyntax use) {
    const Span at = use.node->at;
    if (resolver->file->has_timing)
        diag_error(resolver->diagnostics, at, "'apart' has no meaning under a timing, where traces pause");
    if (resolver->spelling->vocabulary.is_symbolic)
        diag_error(resolver->diagnostics, at, "'apart' needs a model whose states are places");
    if (use.node->count == 1 && !syntax_is_agents(use.node->args[0]))
        diag_error(resolver->diagnostics, at, "'apart' takes two or more traces, or 'agents'");
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    g_autofree bool *named = g_new0(bool, resolver->spec->binder_count);
    bool twice = false;
    for (size_t i = 0; i < use.node->count && !resolver_failed(resolver); i++) {
        const bool team = syntax_is_agents(use.node->args[i]);
        const size_t count = team ? resolve_team(resolver, use.node->args[i]->at) : 1;
        resolver_count(resolver, count, at);
        for (size_t j = 0; j < count; j++) {
            const Frame frame =
                team ? resolver->spelling->team[j] : resolve_trace(resolver, scoped_arg(use, i));
            twice |= named[frame];
            named[frame] = true;
            g_ptr_array_add(places, (void *)resolve_position(resolver, frame));
        }
    }
    return twice ? expr_bool(resolver->exprs, false)
                 : expr_apply(resolver->exprs, EXPR_APART, (void *)places->pdata, places->len);
}

static Value plan_length(Resolver *resolver, ScopedSyntax use) {
    if (use.node->count != 1)
        diag_error(resolver->diagnostics, use.node->at, "'length' takes 1 trace, not %u", use.node->count);
    const char *name = resolver->spec->binders[resolve_trace(resolver, scoped_arg(use, 0))].name;
    for (size_t i = 0; i < resolver->options->length_count; i++)
        if (g_str_equal(resolver->options->lengths[i].name, name)) return resolver->options->lengths[i].value;
    diag_error(resolver->diagnostics, use.node->at, "'length' needs a plan for '%s': add --given %s=FILE",
               name, name);
    return 0;
}

static Value bound_of(Resolver *resolver, ScopedSyntax use) {
    const size_t temporals = resolver->temporals;
    const NameContext context = resolver->context;
    resolver->context.place = IN_BODY;
    const Time bound = resolver->resolve_formula(resolver, use)->bound;
    resolver->context = context;
    resolver->temporals = temporals;
    return bound;
}

static const Expr *leaf(Resolver *resolver, ScopedSyntax use) {
    if (resolver->context.place == IN_FACT &&
        (use.node->kind == SYNTAX_DIST || use.node->kind == SYNTAX_APART))
        diag_error(resolver->diagnostics, use.node->at,
                   "'%s' relates traces, and a fact speaks of the observed one alone", use.node->text);
    switch (use.node->kind) {
    case SYNTAX_TRUTH: return expr_bool(resolver->exprs, g_ascii_tolower(*use.node->text) == 't');
    case SYNTAX_SYMBOL: return resolve_symbol(resolver, use.node, NULL);
    case SYNTAX_NAME: return resolve_variable(resolver, use);
    case SYNTAX_BOUND: return integer(resolver, bound_of(resolver, scoped_arg(use, 0)));
    case SYNTAX_LENGTH: return integer(resolver, plan_length(resolver, use));
    case SYNTAX_DIST: return distance(resolver, use);
    case SYNTAX_APART: return apart(resolver, use);
    default: return comparison(resolver, use);
    }
}

/* Of whole constants. */
static ResolvedTerm product(Resolver *resolver, ScopedSyntax use) {
    Value value = 1;
    for (size_t i = 0; i < use.node->count && !resolver_failed(resolver); i++) {
        const Expr *factor = resolve_term(resolver, scoped_arg(use, i)).expr;
        const Span at = use.node->args[i]->at;
        if (!expr_is_constant(factor) || factor->sort.kind != SORT_INT)
            diag_error(resolver->diagnostics, at,
                       "after a number, '*' multiplies: each factor must be a whole number that does not "
                       "depend on the run");
        else if (factor->digits || __builtin_mul_overflow(value, factor->value, &value) ||
                 value > LARGEST_SUM || value < -LARGEST_SUM)
            diag_error(resolver->diagnostics, at, "this product is larger than the limit of 10^18");
    }
    if (resolver_failed(resolver)) value = 0;
    return (ResolvedTerm){integer(resolver, value),
                          resolver->spelling->vocabulary.is_symbolic ? 0 : llabs(value)};
}

static ResolvedTerm resolve_term(Resolver *resolver, ScopedSyntax use) {
    use = resolver_unfold(resolver, use);
    if (syntax_is_operator(use.node)) return (ResolvedTerm){resolve_state(resolver, use, "a value"), 0};
    if (!resolver_enter(resolver, use.node)) return (ResolvedTerm){expr_bool(resolver->exprs, true), 0};
    const ResolvedTerm term = use.node->kind == SYNTAX_NUMBER    ? number(resolver, use.node)
                              : use.node->kind == SYNTAX_SUM     ? sum(resolver, use)
                              : use.node->kind == SYNTAX_PRODUCT ? product(resolver, use)
                                                                 : (ResolvedTerm){leaf(resolver, use), 0};
    resolver->depth--;
    return term;
}

const Expr *resolve_value(Resolver *resolver, ScopedSyntax use) { return resolve_term(resolver, use).expr; }

const Expr *resolve_condition(Resolver *resolver, ScopedSyntax use) {
    const bool is_name = resolver->context.place == IN_FACT && use.node->kind == SYNTAX_SYMBOL;
    const Expr *value = is_name ? resolve_variable(resolver, use) : resolve_value(resolver, use);
    const Expr *expr = guess_sort(resolver, value, SORT(SORT_BOOL));
    if (expr->sort.kind != SORT_BOOL)
        diag_error(resolver->diagnostics, use.node->at,
                   "this is %s, and a formula is needed here; compare it with something",
                   sort_name(expr->sort));
    return resolver_failed(resolver) ? expr_bool(resolver->exprs, true) : expr;
}

const Expr *resolve_state(Resolver *resolver, ScopedSyntax use, const char *where) {
    const size_t temporals = resolver->temporals;
    const Formula *formula = resolver->resolve_formula(resolver, use);
    if (resolver->temporals > temporals)
        diag_error(resolver->diagnostics, use.node->at,
                   "%s must be a state formula: one with no hold, window or '*'", where);
    return resolver_failed(resolver) ? expr_bool(resolver->exprs, true) : formula->state;
}

/* A word without a trace in a count of steps is reported as an unknown constant, even if the model has it. */
static void check_constants(Resolver *resolver, const Syntax *node) {
    const SyntaxFile *file = resolver->file;
    if (node->kind == SYNTAX_NAME && !node->count && !strchr(node->text, '_'))
        diag_unknown(resolver->diagnostics, node->at, "constant", node->text, file->let_names,
                     file->let_count);
    const bool arithmetic =
        node->kind == SYNTAX_SUM || node->kind == SYNTAX_MINUS || node->kind == SYNTAX_PRODUCT;
    for (size_t i = 0; arithmetic && i < node->count; i++) check_constants(resolver, node->args[i]);
}

Time resolve_steps(Resolver *resolver, ScopedSyntax use, const char *what) {
    check_constants(resolver, use.node);
    const Expr *expr = resolve_term(resolver, use).expr;
    const Span at = use.node->at;
    if (!expr_is_constant(expr) || expr->sort.kind != SORT_INT)
        diag_error(resolver->diagnostics, at, "%s must be a whole number that does not depend on the run",
                   what);
    else if (expr->digits ? *expr->digits == '-' : expr->value < 0)
        diag_error(resolver->diagnostics, at, "%s cannot be negative", what);
    else if (expr->digits || expr->value > LIMIT_BOUND)
        diag_error(resolver->diagnostics, at, "%s cannot be more than the limit of %d steps", what,
                   LIMIT_BOUND);
    return resolver_failed(resolver) ? 0 : (Time)expr->value;
}
