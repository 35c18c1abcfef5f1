/* Whether a property without a time bound holds only because no run is left to break it. Every engine's
 * answer gets the same side question. */
#include "analysis/parts.h"
#include "engine/engine.h"

void add_always_vacuity(Inquiry *inquiry) {
    const Spec *spec = inquiry->problem->spec;
    const Expr *premise =
        expr_binary(formula_pool_exprs(spec->pool), EXPR_AND, spec->always.start, spec->always.assumption);
    if (expr_is_bool(premise, true)) return;
    const SideQuestion question = {EXISTS, .body = formula_state(spec->pool, premise)};
    inquiry->result->vacuous = inquire_verdict(inquiry, question) == VERDICT_VIOLATED;
}

/* `false` holds of every fair run just when there is none. */
void add_fairness_vacuity(Inquiry *inquiry) {
    g_autoptr(TemporalSpec) falsity = temporal_false();
    Problem problem = *inquiry->problem;
    problem.temporal = falsity;
    problem.assumptions = NULL;
    problem.most_effort = (Effort)inquiry->left;
    g_autoptr(Result) answer = engine_ask(&problem);
    if (answer->verdict != VERDICT_HOLDS || answer->fault) return;
    inquiry->result->vacuous = true;
    result_add_evidence(inquiry->result, "vacuous", "the network has no infinite fair run");
}
