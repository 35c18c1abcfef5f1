#include "engine/unroll/encode/objectives.h"

enum { GATE_NANOSECONDS = 60 };

/* A step from 0 to `count - 1`, which is i or later if `reached[i]`. */
static OrderInt step_number(Aig *aig, const Lit *reached, Time count) {
    OrderValue *values = ARENA_NEW(aig->arena, OrderValue, count);
    for (Time step = 0; step < count; step++)
        values[step] = (OrderValue){.value = step, .at_least = reached[step]};
    return order_from_thresholds(aig, values, count);
}

static OrderInt settling_step(AtomEncoder *atoms, const Expr *state, Time last) {
    g_autofree Lit *fails_since = g_new0(Lit, last + 3); /* [i]: at step i - 1 or later */
    for (Time step = last; step >= 0; step--)
        fails_since[step + 1] =
            OR(atoms->aig, fails_since[step + 2], lit_not(atoms_read(atoms, state, step)));
    return step_number(atoms->aig, fails_since, last + 2);
}

static OrderInt finishing_step(AtomEncoder *atoms, const Formula *formula, Time last) {
    g_autofree Lit *lits = g_new0(Lit, last + 2);
    body_encode(atoms->aig, &(BodyQuery){formula, {last, last}, NULL, atoms_read, atoms, lits + 1});
    for (Time step = 1; step <= last; step++) lits[step] = lit_not(lits[step]);
    return step_number(atoms->aig, lits, last + 1);
}

static OrderInt capped_sum(Aig *aig, OrderInt sum, OrderInt part, Cost most) {
    part = order_capped(part, most);
    if (!work_charge(aig->work, sum.count * part.count * GATE_NANOSECONDS)) return sum;
    return order_capped(order_sum(aig, sum, part), most);
}

static OrderInt objective_encode(AtomEncoder *atoms, const Objective *objective, Time last, Cost most) {
    Aig *aig = atoms->aig;
    const ObjectiveTerm *terms = objective->terms, *end = terms + objective->term_count;
    OrderInt sum = order_constant(0);
    for (const ObjectiveTerm *term = terms; term < end && !work_exhausted(aig->work); term++) {
        if (term->kind == TERM_DONE) sum = capped_sum(aig, sum, order_constant(last), most);
        if (term->kind == TERM_SETTLED)
            sum = capped_sum(aig, sum, settling_step(atoms, term->expr, last), most);
        if (term->kind == TERM_FINISH)
            sum = capped_sum(aig, sum, finishing_step(atoms, term->formula, last), most);
    }
    for (Time step = 0; step < last && !work_exhausted(aig->work); step++)
        for (const ObjectiveTerm *term = terms; term < end; term++)
            if (term->kind == TERM_TOTAL)
                sum = capped_sum(aig, sum, atoms_number(atoms, term->expr, step), most);
    return sum;
}

/* That the objectives from that one on are at most the limit's, in lexicographic order. */
static Lit at_most_from(AtomEncoder *atoms, const CostLimit *limit, size_t index, Time last) {
    const Spec *spec = atoms->composition->spec;
    if (index == spec->objective_count || limit->most[index] == NO_COST_LIMIT) return LIT_TRUE;
    Aig *aig = atoms->aig;
    const Cost most = limit->most[index];
    const OrderInt value = objective_encode(atoms, &spec->objectives[index], last, most);
    const Lit within = order_at_most(aig, value, order_constant(most));
    const Lit below = order_at_most(aig, value, order_constant(most - 1));
    if (within == LIT_FALSE || below == LIT_TRUE) return within;
    return AND(aig, within, OR(aig, below, at_most_from(atoms, limit, index + 1, last)));
}

Lit cost_limit_encode(AtomEncoder *atoms, const CostLimit *limit, Time last) {
    const Lit ordered = at_most_from(atoms, limit, 0, last);
    if (limit->ceiling == NO_COST_LIMIT) return ordered;
    const OrderInt second =
        objective_encode(atoms, &atoms->composition->spec->objectives[1], last, limit->ceiling);
    return AND(atoms->aig, ordered, order_at_most(atoms->aig, second, order_constant(limit->ceiling)));
}

void objectives_evaluate(const FiniteComposition *composition, const TraceBinding *bindings, Time last,
                         Cost *costs) {
    g_autoptr(Aig) scratch = aig_new(composition->work);
    AtomEncoder *atoms = atoms_new(composition, scratch, bindings);
    for (size_t i = 0; i < composition->spec->objective_count; i++)
        costs[i] =
            order_value(objective_encode(atoms, &composition->spec->objectives[i], last, NO_COST_LIMIT), 0)
                .value;
}
