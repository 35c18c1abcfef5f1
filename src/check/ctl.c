/* Evaluates the formula again as it was written, not in its normal form, and holds the verdict and the path
 * against that. */
#include "check/check.h"
#include "problem/labelling.h"

typedef enum Outcome { FAILS, HOLDS, OPEN } Outcome;

/* What a step settles of a path formula that was open before it. */
static Outcome settled_by(TemporalOp op, bool left, bool right) {
    switch (op) {
    case TEMPORAL_EVENTUALLY: return left ? HOLDS : OPEN;
    case TEMPORAL_ALWAYS: return left ? OPEN : FAILS;
    case TEMPORAL_RELEASE: return !right ? FAILS : left ? HOLDS : OPEN;
    default: return right ? HOLDS : left ? OPEN : FAILS;
    }
}

static Outcome along(Labelling *labelling, const Temporal *formula, const Trace *trace) {
    const StateWord *left = labelling_of(labelling, formula->left);
    const StateWord *right = formula->right ? labelling_of(labelling, formula->right) : left;
    if (formula->op == TEMPORAL_NEXT) return state_set_has(left, trace->steps[0].to) ? HOLDS : FAILS;
    for (const Step *step = trace->steps; step < trace->steps + trace->length; step++) {
        const Outcome outcome =
            settled_by(formula->op, state_set_has(left, step->state), state_set_has(right, step->state));
        if (outcome != OPEN) return outcome;
    }
    if (trace->loop == ABSENT) return OPEN;
    return formula->op == TEMPORAL_EVENTUALLY || formula->op == TEMPORAL_UNTIL ? FAILS : HOLDS;
}

/* One path can show only that some path has a property, or that not all have. */
static bool shows(Labelling *labelling, const Temporal *formula, bool holds, const Trace *trace) {
    if (state_set_has(labelling_of(labelling, formula), trace->steps[0].state) != holds) return false;
    for (; formula->op == TEMPORAL_NOT; formula = formula->left) holds = !holds;
    return formula->paths != (holds ? PATHS_SOME : PATHS_ALL) ||
           along(labelling, formula, trace) == (holds ? HOLDS : FAILS);
}

void check_ctl(const Problem *problem, Result *result) {
    g_auto(Labelling) labelling = labelling_start(problem);
    const Temporal *formula = temporal_root(problem->temporal);
    const StateWord *satisfying = labelling_of(&labelling, formula);
    if (!satisfying) return;
    const bool holds = result->verdict == VERDICT_HOLDS;
    State failing;
    if (labelling_find_failing(&labelling, satisfying, &failing) == holds)
        result->fault = "labelling the states gives the other verdict";
    else if (result->traces->len && !shows(&labelling, formula, holds, result_trace(result, 0)))
        result->fault = "the path does not show the verdict";
}
