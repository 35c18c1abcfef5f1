/* Which explanations a verdict calls for, and how much they may cost. */
#include "analysis/analysis.h"

#include "analysis/parts.h"

/* They may take as much effort as the verdict did, and a little more: a blink where the model is small enough
 * to read its runs, and on a large one no more than twice the verdict again, since there speed is the point.
 */
enum { SMALL_MODEL_STATES = 2048, BLINK = 150000, LEAST_EXTRA = 15000 };

static int64_t allowance(const Problem *problem, const Result *result) {
    size_t states = 0;
    for (size_t frame = 0; problem->machines && frame < problem->spec->binder_count; frame++)
        states = MAX(states, problem->machines[frame]->state_count);
    const int64_t effort = (int64_t)result->effort;
    return effort + (states <= SMALL_MODEL_STATES ? BLINK : CLAMP(2 * effort, LEAST_EXTRA, BLINK));
}

static void explain_success(Inquiry *inquiry) {
    const Spec *spec = inquiry->problem->spec;
    const bool has_witness = spec->binders[0].quantifier == EXISTS;
    add_vacuity(inquiry);
    if (inquiry->result->vacuous ? has_witness : !has_witness && spec_has(spec, EXISTS))
        add_example(inquiry, spec->premise ? spec->conclusion : spec->body, spec->premise);
    if (inquiry->problem->machines) add_differences(inquiry->problem, inquiry->result);
}

/* Returns the body that the traces shown are about. */
static const Formula *explain_failure(Inquiry *inquiry, bool relax) {
    const Spec *spec = inquiry->problem->spec;
    const bool has_counterexample = spec->binders[0].quantifier == FORALL;
    if (has_counterexample) add_leak(inquiry);
    const Formula *relaxed = relax ? add_relaxation(inquiry) : NULL;
    if (!spec_has(spec, FORALL))
        add_shortfall(inquiry, spec->body);
    else if (!relaxed && (!has_counterexample || inquiry->problem->earliest))
        add_attempt(inquiry);
    return relaxed && !has_counterexample ? relaxed : spec->body;
}

void analysis_run(const Problem *problem, bool relax, Result *result) {
    Inquiry inquiry = {problem, result, allowance(problem, result),
                       result->verdict == VERDICT_HOLDS ? ROLE_WITNESS : ROLE_COUNTEREXAMPLE};
    const Formula *shown = problem->spec->body;
    if (result->verdict == VERDICT_HOLDS)
        explain_success(&inquiry);
    else
        shown = explain_failure(&inquiry, relax);
    if (problem->machines) add_phases(&inquiry, shown);
}
