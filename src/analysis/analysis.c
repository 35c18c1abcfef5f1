/* Which explanations a verdict calls for, and how much they may cost. */
#include "analysis/analysis.h"

#include "analysis/belief.h"
#include "analysis/parts.h"

/* They may take as much effort as the verdict did, and a little more: a blink where the model is small enough
 * to read its runs, and less on a large one, where speed is the point. */
enum {
    SMALL_MODEL_STATES = 2048,
    SMALL_MODEL_EXTRA = 150000,
    LARGE_MODEL_EXTRA = 30000,
    LARGE_MODEL_ALIBI = 8000
};

static bool is_small(const Problem *problem) {
    for (size_t frame = 0; problem->machines && problem->spec && frame < problem->spec->binder_count; frame++)
        if (problem->machines[frame]->state_count > SMALL_MODEL_STATES) return false;
    return true;
}

static void explain_success(Inquiry *inquiry) {
    const Spec *spec = inquiry->problem->spec;
    const Result *result = inquiry->result;
    const bool has_witness = spec->binders[0].quantifier == EXISTS;
    add_vacuity(inquiry);
    const bool wants_alibi =
        !has_witness && !result->vacuous && spec_has(spec, EXISTS) && !result->traces->len;
    /* It only illustrates good news, and can be as hard to find as the verdict was. */
    if (wants_alibi && !is_small(inquiry->problem)) inquiry->left = MIN(inquiry->left, LARGE_MODEL_ALIBI);
    if (wants_alibi || (has_witness && result->vacuous))
        add_example(inquiry, spec->premise ? spec->conclusion : spec->body, spec->premise);
    if (!inquiry->problem->machines) return;
    if (!spec_has(spec, EXISTS)) add_given_example(inquiry);
    add_differences(inquiry->problem, inquiry->result);
    if (!result->vacuous) add_foresight_note(inquiry->problem, inquiry->result);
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

void analysis_run(const Problem *problem, bool relax, ObserverCache *observers, Result *result) {
    Inquiry inquiry = {problem, result,
                       (int64_t)result->effort + (is_small(problem) ? SMALL_MODEL_EXTRA : LARGE_MODEL_EXTRA),
                       result->verdict == VERDICT_HOLDS ? ROLE_WITNESS : ROLE_COUNTEREXAMPLE};
    const bool holds = result->verdict == VERDICT_HOLDS;
    if (holds && problem->question == QUESTION_ALWAYS) {
        add_always_vacuity(&inquiry);
        add_given_example(&inquiry);
    }
    if (holds && problem->question == QUESTION_LTL && problem->model->kind == MODEL_NETWORK)
        add_fairness_vacuity(&inquiry);
    if (problem->question == QUESTION_ALWAYS) add_beliefs(problem, observers, result);
    if (problem->question != QUESTION_HYPER) return;
    const Formula *shown = problem->spec->body;
    if (holds)
        explain_success(&inquiry);
    else
        shown = explain_failure(&inquiry, relax);
    if (problem->machines) add_phases(&inquiry, shown);
    add_shares(problem, result);
    add_beliefs(problem, observers, result);
}
