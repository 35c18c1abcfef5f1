#include "logic/hyper/alibi_elimination.h"

typedef struct Elimination {
    Arena *arena;
    FormulaPool *pool;
    ExprPool *exprs;
    Frame alibi;
    FrameSet peers;
    const Frame *to_first; /* maps every frame to 0 */
    GArray *knowledge;
    bool may_be_blind; /* an observer with no view is wanted for now */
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
    const bool is_blind = job->may_be_blind && expr_is_bool(alike, true);
    const FrameSet real = is_blind ? job->peers : alike->support->set & ~frame_set_of(job->alibi);
    if ((!is_blind && alike->support->count != 2) || !(real & job->peers)) {
        job->has_failed = true;
        return expr_bool(job->exprs, false);
    }
    if (expr_is_constant(fact)) return fact;
    const size_t count = is_blind ? 0 : expr_conjunct_count(alike);
    const Expr **view = ARENA_NEW(job->arena, const Expr *, count + 1);
    for (size_t i = 0; i < count; i++) view[i] = in_first_frame(job, expr_conjunct(alike, i)->args[0]);
    const Knowledge knowledge = {.view = view, .view_count = count, .fact = in_first_frame(job, fact)};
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
static const Formula *eliminate_for_all(Elimination *job, const Formula *formula);

static Duties no_duties(const Elimination *job) {
    const Expr *yes = expr_bool(job->exprs, true);
    return (Duties){yes, yes, yes};
}

static const Formula *eliminate_under(Elimination *job, const Formula *formula, bool is_universal) {
    return is_universal ? eliminate_for_all(job, formula) : eliminate(job, formula, no_duties(job));
}

static bool has_negated_part(const Formula *formula) { return formula_negates(formula, formula->count - 1); }

/* Of `!`, `by` and `before`, with the alibi in one argument. A negation turns the quantifier round. */
static const Formula *eliminate_in_argument(Elimination *job, const Formula *formula, bool is_universal) {
    const Formula *args[2];
    for (size_t i = 0, reading = 0; i < formula->count; i++) {
        job->has_failed |= reads_alibi(job, formula->args[i]->support) && reading++;
        args[i] = eliminate_under(job, formula->args[i], is_universal != formula_negates(formula, i));
        job->has_failed |= args[i]->bound != formula->args[i]->bound;
    }
    return formula_rebuild(job->pool, formula, args);
}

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
    const bool is_free = !is_watched(&duties) && duties.at_start == yes;
    if (job->has_failed || (!is_read && is_free)) return formula;
    if (is_free && has_negated_part(formula)) return eliminate_in_argument(job, formula, false);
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

/* With the negation moved onto the atoms. */
static const Expr *negation_of(const Elimination *job, const Expr *state, bool negates) {
    if (state->op == EXPR_NOT) return negation_of(job, state->args[0], !negates);
    if (state->op != EXPR_AND && state->op != EXPR_OR) return negates ? expr_not(job->exprs, state) : state;
    const Expr **args = ARENA_NEW(job->arena, const Expr *, state->count);
    for (size_t i = 0; i < state->count; i++) args[i] = negation_of(job, state->args[i], negates);
    return expr_apply(job->exprs, (state->op == EXPR_AND) != negates ? EXPR_AND : EXPR_OR, args,
                      state->count);
}

/* A disjunction about a universal trace. An alibi is a run of it on which no disjunct is done. */
typedef struct Clause {
    GPtrArray *others;    /* the disjuncts that do not read it */
    GPtrArray *negations; /* of the rest */
    Duties duties;        /* by which it escapes those that are done as soon as it fails in one */
    Time window;          /* of those, or -1 */
    Time last;            /* the step at which the remaining ones are done if at all, or -1 */
} Clause;

static void require_same(Elimination *job, Time *known, Time step) {
    job->has_failed |= *known >= 0 && *known != step;
    *known = step;
}

static void add_disjunct(Elimination *job, Clause *clause, const Formula *formula) {
    FormulaPool *pool = job->pool;
    const bool is_window = formula->op == FORMULA_WITHIN && formula->args[0]->op == FORMULA_STATE;
    const Formula *negation = formula;
    if (formula->op == FORMULA_STATE) {
        const Expr *escape = negation_of(job, formula->state, true);
        const Expr *others = take_conjuncts(job, escape, &clause->duties.at_start, NULL);
        g_ptr_array_add(clause->others, (void *)formula_state(pool, negation_of(job, others, true)));
        negation = formula_state(pool, escape);
    } else if (is_window && formula->low == 0) {
        const Expr *escape = negation_of(job, formula->args[0]->state, true);
        const Expr *others = take_conjuncts(job, escape, &clause->duties.throughout, &clause->duties.alike);
        const Formula *rest = formula_state(pool, negation_of(job, others, true));
        if (!expr_is_bool(others, true))
            g_ptr_array_add(clause->others, (void *)formula_rebuild(pool, formula, &rest));
        require_same(job, &clause->window, formula->high);
        negation = formula_hold(pool, formula->high, formula_state(pool, escape));
    } else if (is_window && formula->low == formula->high) {
        const Formula *escape = formula_state(pool, negation_of(job, formula->args[0]->state, true));
        require_same(job, &clause->last, formula->high);
        negation = formula_rebuild(pool, formula, &escape);
    } else if (formula->op == FORMULA_NOT) {
        require_same(job, &clause->last, formula->bound);
        negation = formula->args[0];
    } else {
        job->has_failed = true;
    }
    g_ptr_array_add(clause->negations, (void *)negation);
}

static const Formula *joined(const Elimination *job, FormulaOp op, const GPtrArray *args) {
    return formula_apply(job->pool, op, (const Formula *const *)args->pdata, args->len);
}

/* It is done on every run as soon as no alibi is left. */
static const Formula *eliminate_in_clause(Elimination *job, const Formula *const *args, size_t count) {
    Clause clause = {arena_pointers(job->arena), arena_pointers(job->arena), no_duties(job), -1, -1};
    for (size_t i = 0; i < count; i++)
        if (reads_alibi(job, args[i]->support))
            add_disjunct(job, &clause, args[i]);
        else
            g_ptr_array_add(clause.others, (void *)args[i]);
    if (job->has_failed) return args[0];
    if (clause.last >= 0) {
        const Formula *escape = eliminate(job, joined(job, FORMULA_AND, clause.negations), no_duties(job));
        job->has_failed |= escape->bound != clause.last;
        g_ptr_array_add(clause.others, (void *)formula_not(job->pool, escape));
    }
    job->may_be_blind = clause.last >= 0;
    const Expr *exposed = expr_not(job->exprs, has_alibi(job, &clause.duties, expr_bool(job->exprs, true)));
    job->may_be_blind = false;
    g_ptr_array_add(clause.others, (void *)formula_within(job->pool, formula_state(job->pool, exposed), 0,
                                                          MAX(clause.window, 0)));
    return joined(job, FORMULA_OR, clause.others);
}

/* `f | (g & h)` is `(f | g) & (f | h)`. Only one conjunction is spread so, or the result could be vast. */
static const Formula *eliminate_in_disjunction(Elimination *job, const Formula *formula) {
    size_t spread = formula->count;
    for (size_t i = 0; i < formula->count; i++) {
        if (formula->args[i]->op != FORMULA_AND || !reads_alibi(job, formula->args[i]->support)) continue;
        job->has_failed |= spread < i;
        spread = i;
    }
    if (spread == formula->count) return eliminate_in_clause(job, formula->args, formula->count);
    const Formula *conjunction = formula->args[spread];
    const Formula **args = arena_copy(job->arena, formula->args, formula->count * sizeof *args);
    GPtrArray *clauses = arena_pointers(job->arena);
    for (size_t i = 0; i < conjunction->count; i++) {
        args[spread] = conjunction->args[i];
        g_ptr_array_add(clauses, (void *)eliminate_for_all(job, formula_rebuild(job->pool, formula, args)));
    }
    return joined(job, FORMULA_AND, clauses);
}

/* The formula starts at step 0. The result is done at the latest step at which any run of the trace does it.
 */
static const Formula *eliminate_for_all(Elimination *job, const Formula *formula) {
    if (job->has_failed || !reads_alibi(job, formula->support)) return formula;
    if (formula->op == FORMULA_OR) return eliminate_in_disjunction(job, formula);
    if (formula->op == FORMULA_BY || formula->op == FORMULA_BEFORE)
        return eliminate_in_argument(job, formula, true);
    if (formula->op != FORMULA_AND && formula->op != FORMULA_WHILE)
        return eliminate_in_clause(job, &formula, 1);
    job->has_failed = formula->state && reads_alibi(job, formula->state->support);
    const Formula **args = ARENA_NEW(job->arena, const Formula *, formula->count);
    for (size_t i = 0; i < formula->count; i++) args[i] = eliminate_for_all(job, formula->args[i]);
    return formula_rebuild(job->pool, formula, args);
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
    const Formula *body = eliminate_under(&job, spec->body, spec->binders[alibi].quantifier == FORALL);
    if (job.has_failed) return false;
    spec->body = body;
    spec->knowledge = (const Knowledge *)job.knowledge->data;
    spec->knowledge_count = job.knowledge->len;
    return true;
}
