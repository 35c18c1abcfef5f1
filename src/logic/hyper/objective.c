/* HyperSYM recognises three objectives by their shape, and spells them in a way that is false or vacuous
 * wherever the robot has a choice. Here the same shapes become what they are meant to say. */
#include "logic/hyper/resolve.h"

enum { X, Y }; /* the frames of `E_x F_y` */

/* The hold of one value on one trace, in a window if `high` is not negative. */
typedef struct Leg {
    const Expr *value;
    Time duration, low, high;
} Leg;

typedef struct Matcher {
    Resolver *resolver;
    GPtrArray *missions[2]; /* the legs of M(x) and of M(y) */
} Matcher;

static Use unfolded_arg(const Matcher *matcher, Use use, size_t index) {
    return resolver_unfold(matcher->resolver, use_arg(use, index));
}

static bool is(Use use, SyntaxKind kind, size_t count) {
    return use.node->kind == kind && use.node->count == count;
}

/* Each peels one operator off, if it is there, and notes it in the leg. */
static Use peel_window(const Matcher *matcher, Use use, Leg *leg) {
    if (use.node->kind != SYNTAX_WITHIN) return use;
    leg->low = resolve_steps(matcher->resolver, use_arg(use, 1), "a window");
    leg->high = resolve_steps(matcher->resolver, use_arg(use, 2), "a window");
    return unfolded_arg(matcher, use, 0);
}

static Use peel_hold(const Matcher *matcher, Use use, Leg *leg) {
    if (use.node->kind != SYNTAX_HOLD) return use;
    leg->duration = resolve_steps(matcher->resolver, use_arg(use, 1), "a duration");
    return unfolded_arg(matcher, use, 0);
}

static bool match_value(const Matcher *matcher, Use use, Leg *leg) {
    leg->value = use.node->kind == SYNTAX_NAME ? resolve_variable(matcher->resolver, use) : NULL;
    return leg->value && leg->value->op == EXPR_VAR;
}

/* [H^d v_t]^[a,b] */
static bool match_single(const Matcher *matcher, Use use, Frame frame, Leg *leg) {
    *leg = (Leg){.high = -1};
    return match_value(matcher, peel_hold(matcher, peel_window(matcher, use, leg), leg), leg) &&
           leg->value->frame == frame;
}

/* [H^d v_x SIGN H^d v_y]^[a,b], with the traces in either order. SIGN is "&", "=" or "!=". */
static bool match_pair(const Matcher *matcher, Use use, const char *sign, Leg legs[2]) {
    Leg common = {.high = -1};
    use = peel_hold(matcher, peel_window(matcher, use, &common), &common);
    const bool joined = is(use, SYNTAX_AND, 2);
    if (!(joined || use.node->kind == SYNTAX_COMPARE) || !g_str_equal(use.node->text, sign)) return false;
    bool seen[2] = {false, false};
    for (size_t i = 0; i < 2; i++) {
        Leg leg = common;
        Use side = unfolded_arg(matcher, use, i);
        if (joined && !common.duration) side = peel_hold(matcher, side, &leg);
        if (!match_value(matcher, side, &leg)) return false;
        legs[leg.value->frame] = leg;
        seen[leg.value->frame] = true;
    }
    return seen[X] && seen[Y] && legs[X].value->variable == legs[Y].value->variable;
}

/* False unless both legs are propositions in windows. */
static bool add_legs(const Matcher *matcher, const Leg legs[2]) {
    FormulaPool *pool = matcher->resolver->spec->pool;
    for (Frame frame = X; frame <= Y; frame++) {
        const Leg *leg = &legs[frame];
        if (leg->high < 0 || leg->value->sort.kind != SORT_BOOL) return false;
        const Formula *held = formula_hold(pool, leg->duration, formula_state(pool, leg->value));
        g_ptr_array_add(matcher->missions[frame], (void *)formula_within(pool, held, leg->low, leg->high));
    }
    return true;
}

static bool is_called(const Matcher *matcher, const Expr *value, const char *letter, VariableId common) {
    VariableId named;
    return value->variable == common ||
           (signature_find(matcher->resolver->spelling->vocabulary.signature, letter, &named) &&
            value->variable == named);
}

/* [I SIGN I] * [P & P] * …, but for the last `rest` parts of the chain. */
static bool match_chain(const Matcher *matcher, Use chain, const char *sign, size_t rest) {
    if (chain.node->kind != SYNTAX_CONCAT) return false;
    for (size_t i = 0; i + rest < chain.node->count; i++) {
        Leg legs[2];
        if (!match_pair(matcher, unfolded_arg(matcher, chain, i), i ? "&" : sign, legs) ||
            (!i && !is_called(matcher, legs[X].value, "I", VAR_INITIAL)) || !add_legs(matcher, legs))
            return false;
    }
    return true;
}

/* [A SIGN A]; gives `A_y != A_x`, or NULL. */
static const Formula *match_actions(const Matcher *matcher, Use use, const char *sign) {
    Leg legs[2];
    if (!match_pair(matcher, use, sign, legs) || legs[X].value->variable != VAR_ACTION) return NULL;
    ExprPool *exprs = matcher->resolver->exprs;
    return formula_state(matcher->resolver->spec->pool,
                         expr_not(exprs, expr_binary(exprs, EXPR_EQ, legs[Y].value, legs[X].value)));
}

static const Formula *mission(const Matcher *matcher, Frame frame) {
    const GPtrArray *legs = matcher->missions[frame];
    return formula_apply(matcher->resolver->spec->pool, FORMULA_CONCAT, (void *)legs->pdata, legs->len);
}

/* [I = I] * stops * ([G_x] & [G_x] -> [G_y]) */
static const Formula *shortest_path(const Matcher *matcher, Use body) {
    if (!match_chain(matcher, body, "=", 1)) return NULL;
    const Use last = unfolded_arg(matcher, body, body.node->count - 1);
    if (last.node->kind != SYNTAX_IMPLIES) return NULL;
    const Use premise = unfolded_arg(matcher, last, 0);
    Leg goals[2], again;
    if (!is(premise, SYNTAX_AND, 2) ||
        !match_single(matcher, unfolded_arg(matcher, premise, 0), X, &goals[X]) ||
        !match_single(matcher, unfolded_arg(matcher, premise, 1), X, &again) ||
        !match_single(matcher, unfolded_arg(matcher, last, 1), Y, &goals[Y]) ||
        again.value != goals[X].value || again.value->variable != goals[Y].value->variable ||
        !add_legs(matcher, goals))
        return NULL;
    return formula_binary(matcher->resolver->spec->pool, FORMULA_BY, mission(matcher, X),
                          mission(matcher, Y));
}

/* [I != I] * stops * [G & G] & [A != A], or with [A = A] */
static const Formula *robust_start(const Matcher *matcher, Use body) {
    if (!is(body, SYNTAX_AND, 2) || !match_chain(matcher, unfolded_arg(matcher, body, 0), "!=", 0))
        return NULL;
    const Use actions = unfolded_arg(matcher, body, 1);
    const Formula *slip = match_actions(matcher, actions, "!=");
    if (!slip) slip = match_actions(matcher, actions, "=");
    if (!slip) return NULL;
    FormulaPool *pool = matcher->resolver->spec->pool;
    const Formula *task = mission(matcher, Y);
    return formula_binary(pool, FORMULA_OR, formula_within(pool, slip, 0, task->bound), task);
}

/* ([I & I] * stops * [G & G]) & [A != A] -> [A = A] */
static const Formula *robust_action(const Matcher *matcher, Use body) {
    if (body.node->kind != SYNTAX_IMPLIES) return NULL;
    const Use premise = unfolded_arg(matcher, body, 0);
    if (!is(premise, SYNTAX_AND, 2) || !match_chain(matcher, unfolded_arg(matcher, premise, 0), "&", 0) ||
        !match_actions(matcher, unfolded_arg(matcher, body, 1), "="))
        return NULL;
    const Formula *slip = match_actions(matcher, unfolded_arg(matcher, premise, 1), "!=");
    if (!slip) return NULL;
    Resolver *resolver = matcher->resolver;
    FormulaPool *pool = resolver->spec->pool;
    const Formula *task = mission(matcher, Y);
    const Formula *two_slips =
        formula_binary(pool, FORMULA_CONCAT, slip, formula_within(pool, slip, 0, task->bound));
    const Expr *same_start =
        expr_binary(resolver->exprs, EXPR_EQ, resolve_position(resolver, X), resolve_position(resolver, Y));
    const Formula *excuses[] = {formula_state(pool, expr_not(resolver->exprs, same_start)),
                                formula_within(pool, two_slips, 0, task->bound), task};
    return formula_apply(pool, FORMULA_OR, excuses, G_N_ELEMENTS(excuses));
}

typedef struct Objective {
    const char *name;
    const Formula *(*match)(const Matcher *matcher, Use body);
    Variant variants[2];
} Objective;

static const Objective objectives[] = {
    {"shortest path", shortest_path, {VARIANT_PLAIN, VARIANT_PLAIN}},
    {"robust to the start", robust_start, {VARIANT_PLAIN, VARIANT_CRASH}},
    {"robust to one wrong action", robust_action, {VARIANT_BUMP, VARIANT_BUMP}},
};

static void adopt(Resolver *resolver, const Objective *objective, const Formula *body) {
    Spec *spec = resolver->spec;
    if (objective->variants[Y] != VARIANT_PLAIN && !resolver->spelling->vocabulary.is_grid)
        diag_error(resolver->diagnostics, resolver->file->start,
                   "this is HyperSYM's objective '%s', which needs a grid; --literal reads it as it stands",
                   objective->name);
    Binder *binders = arena_copy(resolver->spelling->arena, spec->binders, 2 * sizeof(Binder));
    for (Frame frame = X; frame <= Y; frame++) binders[frame].range.variant = objective->variants[frame];
    spec->binders = binders;
    spec->body = body;
    spec->premise = spec->conclusion = NULL;
    spec->objective = objective->name;
}

void resolve_objective(Resolver *resolver) {
    const Spec *spec = resolver->spec;
    if (!resolver->file->hypersym || spec->timing.present || spec->binder_count != 2 ||
        spec->binders[X].quantifier != EXISTS || spec->binders[Y].quantifier != FORALL ||
        resolver->spelling->vocabulary.is_symbolic)
        return;
    resolver->nodes = 0; /* it reads again what was counted */
    const Use body = resolver_unfold(resolver, (Use){resolver->file->body, NULL});
    for (size_t i = 0; i < G_N_ELEMENTS(objectives) && !spec->objective; i++) {
        g_autoptr(GPtrArray) x_legs = g_ptr_array_new(), y_legs = g_ptr_array_new();
        const Formula *meant = objectives[i].match(&(Matcher){resolver, {x_legs, y_legs}}, body);
        if (meant) adopt(resolver, &objectives[i], meant);
    }
}
