#include "engine/unroll/encode/body.h"

enum { LIT_NANOSECONDS = 150 };

/* False before `first`, and unchanged after `last`. It is empty if the event never happens. */
typedef struct EventTime {
    Time first, last;
    Lit *by;
} EventTime;

typedef struct BodyEncoder {
    const BodyQuery *query;
    Aig *aig;
    Arena *arena;
    Interner intervals; /* from an expression and two steps to the Lit that it is true throughout */
    Interner ends;      /* from a formula and its start to the EventTime of its end */
    LitVector unread;   /* the inputs that stand for state formulas after the last step that is read */
} BodyEncoder;

static const EventTime never = {.first = 1, .last = 0};

Lit connective_encode(Aig *aig, const Expr *expr, const Lit *parts) {
    if (expr->op == EXPR_NOT) return lit_not(parts[0]);
    if (expr->op == EXPR_EQ) return aig_iff(aig, parts[0], parts[1]);
    return (expr->op == EXPR_AND ? aig_and : aig_or)(aig, parts, expr->count);
}

static Lit throughout(BodyEncoder *encoder, const Expr *expr, Time from, Time to);

static Lit at_step(BodyEncoder *encoder, const Expr *expr, Time step) {
    if (step > encoder->query->horizon.last_read) {
        const Lit unread = aig_input(encoder->aig);
        lits_add(&encoder->unread, unread);
        return unread;
    }
    if (!expr_is_connective(expr)) return encoder->query->read(encoder->query->context, expr, step);
    g_autofree Lit *parts = g_new0(Lit, expr->count);
    for (size_t i = 0; i < expr->count; i++) {
        parts[i] = throughout(encoder, expr->args[i], step, step);
        if (expr->op == EXPR_AND && parts[i] == LIT_FALSE) return LIT_FALSE;
        if (expr->op == EXPR_OR && parts[i] == LIT_TRUE) return LIT_TRUE;
    }
    return connective_encode(encoder->aig, expr, parts);
}

/* Intervals are cut at round binary numbers, so that those which overlap share their parts. */
static Lit throughout(BodyEncoder *encoder, const Expr *expr, Time from, Time to) {
    if (expr->op == EXPR_CONST) return lit_of_bool(expr->value);
    Lit *lit;
    if (interner_recall(&encoder->intervals, WORDS(ADDRESS(expr), from, to), &lit)) return *lit;
    if (!work_charge(encoder->aig->work, LIT_NANOSECONDS)) return LIT_FALSE;
    if (from == to) return *lit = at_step(encoder, expr, from);
    const Time cut = to & -(1 << (g_bit_storage(from ^ to) - 1));
    *lit = throughout(encoder, expr, from, cut - 1);
    if (*lit != LIT_FALSE) *lit = AND(encoder->aig, *lit, throughout(encoder, expr, cut, to));
    return *lit;
}

static bool is_never(const EventTime *event) { return event->first > event->last; }
static bool is_certain(const EventTime *event) {
    return event->first == event->last && event->by[0] == LIT_TRUE;
}
static Lit *slot(EventTime *event, Time step) { return &event->by[step - event->first]; }

static Lit by(const EventTime *event, Time step) {
    return step < event->first || is_never(event) ? LIT_FALSE
                                                  : event->by[MIN(step, event->last) - event->first];
}

/* All false, and cut off at the deadline. */
static EventTime event_new(BodyEncoder *encoder, Time first, Time last) {
    last = MIN(last, encoder->query->horizon.deadline);
    const size_t length = first <= last ? last - first + 1 : 0;
    work_spend(encoder->aig->work, length * LIT_NANOSECONDS);
    return (EventTime){first, last, ARENA_NEW(encoder->arena, Lit, length)};
}

/* Drops the steps before `earliest`, and those at either end that say nothing. */
static const EventTime *trimmed(BodyEncoder *encoder, EventTime event, Time earliest) {
    Time first = MAX(event.first, earliest);
    while (first <= event.last && by(&event, first) == LIT_FALSE) first++;
    if (first > event.last) return &never;
    while (event.last > first && by(&event, event.last) == by(&event, event.last - 1)) event.last--;
    return arena_copy(encoder->arena, &(EventTime){first, event.last, slot(&event, first)}, sizeof event);
}

static const EventTime *done_from(BodyEncoder *encoder, const Formula *formula, const EventTime *start);

static const EventTime *done_from_step(BodyEncoder *encoder, const Formula *formula, Time step) {
    return done_from(encoder, formula, &(EventTime){step, step, &(Lit){LIT_TRUE}});
}

static EventTime hold(BodyEncoder *encoder, const Formula *body, Time duration, const EventTime *start) {
    Aig *aig = encoder->aig;
    EventTime end = event_new(encoder, start->first + duration, start->last + duration + body->bound);
    if (is_never(&end)) return end;
    if (is_certain(start) && body->op == FORMULA_STATE) {
        end.by[0] = throughout(encoder, body->state, start->first, end.first);
        return end;
    }
    /* What an attempt demands once it has ended is the same for all later steps, and is chained. */
    g_autofree Lit *failed = g_new0(Lit, end.last - end.first + 1);
    for (Time step = end.first; step <= end.last; step++) *slot(&end, step) = by(start, step - duration);
    for (Time from = start->first; from <= MIN(start->last + duration, end.last); from++) {
        const Lit outside = OR(aig, lit_not(by(start, from)), by(start, from - duration - 1));
        if (outside == LIT_TRUE) continue;
        const EventTime *attempt = done_from_step(encoder, body, from);
        Time step = MAX(from, end.first);
        if (!work_charge(aig->work, MAX(attempt->last - step, 0) * LIT_NANOSECONDS)) break;
        for (; step < MIN(attempt->last, end.last); step++)
            *slot(&end, step) = AND(aig, *slot(&end, step), OR(aig, outside, by(attempt, step)));
        Lit *here = &failed[step - end.first];
        *here = OR(aig, *here, lit_not(OR(aig, outside, by(attempt, step))));
    }
    Lit broken = LIT_FALSE;
    for (Time step = end.first; step <= end.last; step++) {
        broken = OR(aig, broken, failed[step - end.first]);
        *slot(&end, step) = AND(aig, *slot(&end, step), lit_not(broken));
    }
    return end;
}

static EventTime within(BodyEncoder *encoder, const Formula *window, const EventTime *start) {
    Aig *aig = encoder->aig;
    EventTime end = event_new(encoder, start->first + window->low, start->last + window->high);
    for (Time from = end.first; from <= end.last; from++) {
        const EventTime *attempt = done_from_step(encoder, window->args[0], from);
        if (!work_charge(aig->work, (attempt->last - attempt->first + 1) * LIT_NANOSECONDS)) break;
        const Lit open = by(start, from - window->low);
        for (Time step = attempt->first; step <= MIN(attempt->last, end.last); step++)
            *slot(&end, step) = OR(aig, *slot(&end, step), AND(aig, open, by(attempt, step)));
        const Lit in_time = AND(aig, *slot(&end, from), lit_not(by(start, from - window->high - 1)));
        *slot(&end, from) = OR(aig, by(&end, from - 1), in_time);
        if (*slot(&end, from) == LIT_TRUE) end.last = from;
    }
    return end;
}

static EventTime concat(BodyEncoder *encoder, const Formula *chain, const EventTime *start) {
    const EventTime *done = done_from(encoder, chain->args[0], start);
    for (size_t i = 1; i < chain->count; i++) {
        const EventTime next = {done->first + 1, MIN(done->last + 1, encoder->query->horizon.deadline),
                                done->by};
        done = done_from(encoder, chain->args[i], trimmed(encoder, next, 0));
    }
    return *done;
}

static EventTime junction(BodyEncoder *encoder, const Formula *formula, const EventTime *start) {
    const bool all = formula->op == FORMULA_AND;
    g_autofree const EventTime **parts = g_new(const EventTime *, formula->count);
    Time first = NEVER, last = 0;
    for (size_t i = 0; i < formula->count; i++) {
        parts[i] = done_from(encoder, formula->args[i], start);
        if (is_never(parts[i]) && all) return never;
        if (is_never(parts[i])) continue;
        first = MIN(first, parts[i]->first);
        last = MAX(last, parts[i]->last);
    }
    EventTime end = event_new(encoder, first, last);
    g_autofree Lit *lits = g_new(Lit, formula->count);
    for (Time step = end.first; step <= end.last && !work_exhausted(encoder->aig->work); step++) {
        for (size_t i = 0; i < formula->count; i++) lits[i] = by(parts[i], step);
        *slot(&end, step) = (all ? aig_and : aig_or)(encoder->aig, lits, formula->count);
    }
    return end;
}

static EventTime negation(BodyEncoder *encoder, const Formula *body, const EventTime *start) {
    EventTime end = event_new(encoder, start->first + body->bound, start->last + body->bound);
    const EventTime *done = is_never(&end) ? &never : done_from(encoder, body, start);
    for (Time step = end.first; step <= end.last; step++) {
        const Lit missed = AND(encoder->aig, by(start, step - body->bound), lit_not(by(done, step)));
        *slot(&end, step) = OR(encoder->aig, by(&end, step - 1), missed);
    }
    return end;
}

/* `while`, `by` and `before`: a condition on each step until the left side is done. */
static EventTime guarded(BodyEncoder *encoder, const Formula *formula, const EventTime *start) {
    Aig *aig = encoder->aig;
    const EventTime *left = done_from(encoder, formula->args[0], start);
    if (is_never(left)) return never;
    const EventTime *right =
        formula->op == FORMULA_WHILE ? NULL : done_from(encoder, formula->args[1], start);
    EventTime end = event_new(encoder, left->first, left->last);
    Lit so_far = LIT_TRUE;
    for (Time step = start->first; step <= end.last && so_far != LIT_FALSE; step++) {
        const Lit now =
            right ? lit_not(by(right, formula->op == FORMULA_BY ? step - 1 : step))
                  : OR(aig, lit_not(by(start, step)), throughout(encoder, formula->state, step, step));
        so_far = AND(aig, so_far, OR(aig, by(left, step - 1), now));
        if (step >= end.first) *slot(&end, step) = AND(aig, by(left, step), so_far);
    }
    return end;
}

static EventTime apply(BodyEncoder *encoder, const Formula *formula, const EventTime *start) {
    switch (formula->op) {
    case FORMULA_STATE: return hold(encoder, formula, 0, start);
    case FORMULA_HOLD: return hold(encoder, formula->args[0], formula->high, start);
    case FORMULA_WITHIN: return within(encoder, formula, start);
    case FORMULA_CONCAT: return concat(encoder, formula, start);
    case FORMULA_AND:
    case FORMULA_OR: return junction(encoder, formula, start);
    case FORMULA_NOT: return negation(encoder, formula->args[0], start);
    case FORMULA_WHILE:
    case FORMULA_BY:
    case FORMULA_BEFORE: return guarded(encoder, formula, start);
    }
    g_assert_not_reached();
}

static const EventTime *done_from(BodyEncoder *encoder, const Formula *formula, const EventTime *start) {
    const Time earliest = encoder->query->earliest ? encoder->query->earliest[formula->id] : 0;
    const Time latest = MIN(start->last + formula->bound, encoder->query->horizon.deadline);
    if (is_never(start) || earliest > latest || work_exhausted(encoder->aig->work)) return &never;
    const EventTime *uncertain = is_certain(start) ? NULL : start, **end;
    if (interner_recall(&encoder->ends, WORDS(formula->id, start->first, ADDRESS(uncertain)), &end))
        return *end;
    work_spend(encoder->aig->work, LIT_NANOSECONDS);
    return *end = trimmed(encoder, apply(encoder, formula, start), earliest);
}

EncodedBody body_encode(Aig *aig, const BodyQuery *query) {
    g_assert(query->horizon.last_read <= query->horizon.deadline);
    BodyEncoder encoder = {.query = query, .aig = aig};
    g_autoptr(Arena) arena = encoder.arena = arena_new();
    interner_init_in(arena, &encoder.intervals, sizeof(Lit));
    interner_init_in(arena, &encoder.ends, sizeof(EventTime *));
    arena_adopt(arena, &encoder.unread, vector_clear);
    const EventTime *end = done_from_step(&encoder, query->body, 0);
    for (Time step = 0; query->done_by && step <= query->horizon.deadline; step++)
        query->done_by[step] = by(end, step);
    const Lit done = by(end, query->horizon.deadline);
    return (EncodedBody){aig_may_be_true(aig, done, &encoder.unread), done == LIT_TRUE ? end->last : NEVER};
}
