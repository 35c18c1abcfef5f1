#include "logic/hyper/alibi_elimination.h"

typedef struct Elimination {
    Arena *arena;
    FormulaPool *pool;
    ExprPool *exprs;
    Frame alibi;
    FrameSet peers;
    const Frame *to_first; /* maps every frame to 0 */
    GArray *knowledge;
    bool has_failed;
} Elimination;

/* What is asked of the alibi until some formula is done. All three are state formulas, and may be `true`. */
typedef struct Duties {
    const Expr *at_start, *throughout; /* of the alibi alone */
    const Expr *alike;                 /* equalities with another trace, throughout */
} Duties;

static bool reads_alibi(const Elimination *job, const Support *support) {
    return support_has(support, job->alibi);
}

static const Expr *both(const Elimination *job, const Expr *a, const Expr *b) {
    return expr_binary(job->exprs, EXPR_AND, a, b);
}

static const Expr *in_first_frame(const Elimination *job, const Expr *expr) {
    return expr_reframe(job->exprs, expr, job->to_first);
}

static bool is_likeness(const Elimination *job, const Expr *state) {
    return state->op == EXPR_EQ && state->support->count == 2 && state->args[0]->support->count == 1 &&
           state->args[1]->support->count == 1 &&
           in_first_frame(job, state->args[0]) == in_first_frame(job, state->args[1]);
}

/* Adds the conjuncts about the alibi to `*own`, or to `*alike` unless that is NULL. Returns the others. */
static const Expr *take_conjuncts(Elimination *job, const Expr *state, const Expr **own, const Expr **alike) {
    const Expr *others = expr_bool(job->exprs, true);
    for (size_t i = 0; i < expr_conjunct_count(state); i++) {
        const Expr *part = expr_conjunct(state, i);
        const Expr **kind = !reads_alibi(job, part->support) ? &others
                            : expr_reads_knowledge(part)     ? NULL
                            : part->support->count == 1      ? own
                            : is_likeness(job, part)         ? alike
                                                             : NULL;
        if (kind) *kind = both(job, *kind, part);
        job->has_failed |= !kind;
    }
    return others;
}

static bool is_same(const Knowledge *a, const Knowledge *b) {
    return a->fact == b->fact && a->look_back == b->look_back && a->is_clockless == b->is_clockless &&
           a->view_count == b->view_count && memcmp(a->view, b->view, a->view_count * sizeof *a->view) == 0;
}

static const Expr *knows(Elimination *job, const Expr *alike, const Expr *fact) {
    const FrameSet real = alike->support->set & ~frame_set_of(job->alibi);
    if (alike->support->count != 2 || !(real & job->peers)) {
        job->has_failed = true;
        return expr_bool(job->exprs, false);
    }
    if (expr_is_constant(fact)) return fact;
    const Expr **view = ARENA_NEW(job->arena, const Expr *, expr_conjunct_count(alike));
    for (size_t i = 0; i < expr_conjunct_count(alike); i++)
        view[i] = in_first_frame(job, expr_conjunct(alike, i)->args[0]);
    const Knowledge knowledge = {
        .view = view, .view_count = expr_conjunct_count(alike), .fact = in_first_frame(job, fact)};
    guint index = 0;
    while (index < job->knowledge->len &&
           !is_same(&g_array_index(job->knowledge, Knowledge, index), &knowledge))
        index++;
    if (index == job->knowledge->len) g_array_append_val(job->knowledge, knowledge);
    return expr_var(job->exprs, SORT(SORT_BOOL), knowledge_variable(index), frame_set_first(real));
}

static const Expr *breach_of(const Elimination *job, ExprOp past, const Expr *duty) {
    const Expr *breach = expr_not(job->exprs, duty);
    return expr_is_constant(breach) ? breach : expr_apply(job->exprs, past, &breach, 1);
}

/* Some alibi has done its duties so far, and `now` is true of it. */
static const Expr *has_alibi(Elimination *job, const Duties *duties, const Expr *now) {
    const Expr *breaches[] = {breach_of(job, EXPR_INITIALLY, duties->at_start),
                              breach_of(job, EXPR_ONCE, duties->throughout), expr_not(job->exprs, now)};
    const Expr *fact = expr_apply(job->exprs, EXPR_OR, breaches, G_N_ELEMENTS(breaches));
    return expr_not(job->exprs, knows(job, duties->alike, fact));
}

/* Whether the formula is done only when that argument is, and at the same step. */
static bool ends_with(const Formula *formula, size_t index) {
    for (size_t i = 0; formula->op == FORMULA_AND && i < formula->count; i++)
        if (i != index && (formula->args[i]->bound > formula->args[index]->soonest)) return false;
    switch (formula->op) {
    case FORMULA_AND:
    case FORMULA_OR:
    case FORMULA_WITHIN:
    case FORMULA_WHILE: return true;
    case FORMULA_CONCAT: return index + 1 == formula->count;
    default: return false;
    }
}

/* For a formula that reads the alibi only at the step at which it is done, and in one place on each way
 * there. */
static const Formula *eliminate_at_end(Elimination *job, const Formula *formula, const Duties *duties) {
    if (job->has_failed || !reads_alibi(job, formula->support)) return formula;
    if (formula->op == FORMULA_STATE) {
        const Expr *now = expr_bool(job->exprs, true);
        const Expr *others = take_conjuncts(job, formula->state, &now, NULL);
        return formula_state(job->pool, both(job, others, has_alibi(job, duties, now)));
    }
    job->has_failed = formula->state && reads_alibi(job, formula->state->support);
    const Formula **args = ARENA_NEW(job->arena, const Formula *, formula->count);
    for (size_t i = 0, reading = 0; i < formula->count; i++) {
        if (reads_alibi(job, formula->args[i]->support))
            job->has_failed |= !ends_with(formula, i) || (reading++ && formula->op != FORMULA_OR);
        args[i] = eliminate_at_end(job, formula->args[i], duties);
    }
    return formula_rebuild(job->pool, formula, args);
}

static bool is_watched(const Duties *duties) {
    return !expr_is_bool(duties->alike, true) || !expr_is_bool(duties->throughout, true);
}

static const Formula *eliminate(Elimination *job, const Formula *formula, Duties duties);

/* Takes what the conjuncts ask at step 0, and throughout where a hold outlasts the others. Of the rest, those
 * that may outlast the watch on the alibi stay outside it. */
static const Formula *eliminate_in_conjunction(Elimination *job, const Formula *const *args, size_t count,
                                               Duties duties) {
    const bool was_watched = is_watched(&duties);
    Time bound = 0;
    for (size_t i = 0; i < count; i++)
        if (was_watched || reads_alibi(job, args[i]->support)) bound = MAX(bound, args[i]->bound);
    GPtrArray *inside = arena_pointers(job->arena), *outside = arena_pointers(job->arena);
    for (size_t i = 0; i < count; i++) {
        const Formula *arg = args[i];
        const bool is_kept = was_watched || reads_alibi(job, arg->support);
        if (arg->op == FORMULA_STATE) {
            arg = formula_state(job->pool, take_conjuncts(job, arg->state, &duties.at_start, NULL));
        } else if (arg->op == FORMULA_HOLD && arg->args[0]->op == FORMULA_STATE && arg->high == bound) {
            const Expr *others = take_conjuncts(job, arg->args[0]->state, &duties.throughout, &duties.alike);
            arg = formula_hold(job->pool, bound, formula_state(job->pool, others));
        }
        g_ptr_array_add(is_kept && arg->op != FORMULA_STATE ? inside : outside, (void *)arg);
    }
    const Formula *rest = inside->len ? formula_apply(job->pool, FORMULA_AND,
                                                      (const Formula *const *)inside->pdata, inside->len)
                                      : formula_state(job->pool, expr_bool(job->exprs, true));
    if (inside->len == 1 && reads_alibi(job, rest->support) && rest->op != FORMULA_HOLD)
        rest = eliminate(job, rest, duties);
    else
        rest = formula_while(job->pool, eliminate_at_end(job, rest, &duties),
                             has_alibi(job, &duties, expr_bool(job->exprs, true)));
    g_ptr_array_add(outside, (void *)rest);
    return formula_apply(job->pool, FORMULA_AND, (const Formula *const *)outside->pdata, outside->len);
}

/* The formula starts at step 0, and the duties last until it is done. */
static const Formula *eliminate(Elimination *job, const Formula *formula, Duties duties) {
    const Expr *yes = expr_bool(job->exprs, true);
    const bool is_read = reads_alibi(job, formula->support);
    if (job->has_failed || (!is_read && !is_watched(&duties) && duties.at_start == yes)) return formula;
    if (is_read && formula->op == FORMULA_WHILE) {
        const Expr *others = take_conjuncts(job, formula->state, &duties.throughout, &duties.alike);
        return formula_while(job->pool, eliminate(job, formula->args[0], duties), others);
    }
    if (is_read && formula->op == FORMULA_OR) {
        const Formula **args = ARENA_NEW(job->arena, const Formula *, formula->count);
        for (size_t i = 0; i < formula->count; i++) args[i] = eliminate(job, formula->args[i], duties);
        return formula_rebuild(job->pool, formula, args);
    }
    if (is_read && formula->op == FORMULA_AND)
        return eliminate_in_conjunction(job, formula->args, formula->count, duties);
    if (is_read && formula->op == FORMULA_HOLD) return eliminate_in_conjunction(job, &formula, 1, duties);
    return formula_while(job->pool, eliminate_at_end(job, formula, &duties), has_alibi(job, &duties, yes));
}

bool spec_eliminate_alibi(Arena *arena, Spec *spec, Frame alibi, FrameSet peers) {
    Elimination job = {.arena = arena,
                       .pool = spec->pool,
                       .exprs = formula_pool_exprs(spec->pool),
                       .alibi = alibi,
                       .peers = peers,
                       .to_first = ARENA_NEW(arena, Frame, spec->binder_count),
                       .knowledge = arena_array(arena, sizeof(Knowledge))};
    g_array_append_vals(job.knowledge, spec->knowledge, (guint)spec->knowledge_count);
    const Expr *yes = expr_bool(job.exprs, true);
    const Formula *body = eliminate(&job, spec->body, (Duties){yes, yes, yes});
    if (job.has_failed) return false;
    spec->body = body;
    spec->knowledge = (const Knowledge *)job.knowledge->data;
    spec->knowledge_count = job.knowledge->len;
    return true;
}
