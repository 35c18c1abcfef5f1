#include "engine/search/always.h"

#include "engine/progression/residual.h"

static const Formula *violation_of(const Spec *spec) {
    FormulaPool *pool = spec->pool;
    const Formula *failure = formula_state(pool, expr_not(formula_pool_exprs(pool), spec->always.goal));
    return formula_binary(
        pool, FORMULA_AND, formula_state(pool, spec->always.start),
        formula_while(pool, formula_within(pool, failure, 0, FOREVER), spec->always.assumption));
}

void always_solve_by(EngineSolver *planner, const Problem *problem, Result *result) {
    Spec spec = *problem->spec;
    g_autofree Binder *binders = spec_binders_all(&spec, EXISTS);
    spec.binders = binders;
    spec.body = violation_of(&spec);
    Problem planning = *problem;
    planning.question = QUESTION_HYPER;
    planning.spec = &spec;
    planning.earliest = false;
    planning.incumbent = NULL;
    planner(&planning, &result);
    result->done = ABSENT;
    if (result->verdict == VERDICT_UNKNOWN) return;
    result->verdict = result->verdict == VERDICT_HOLDS ? VERDICT_VIOLATED : VERDICT_HOLDS;
    for (size_t i = 0; i < result->traces->len; i++) result_trace(result, i)->role = ROLE_COUNTEREXAMPLE;
}
