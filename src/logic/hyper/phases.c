#include "logic/hyper/phases.h"

static void collect(const Formula *formula, AlternativeChooser *choose, const void *context, GArray *phases) {
    while (formula_is_guarded(formula)) formula = formula->args[0];
    const Formula *chosen = formula->op == FORMULA_OR && choose ? choose(context, formula) : NULL;
    if (formula->op == FORMULA_HOLD || formula->op == FORMULA_WITHIN)
        g_array_append_vals(phases, &(PhasePlace){formula, false}, 1);
    for (size_t i = 0; i < formula->count; i++) {
        const Formula *arg = formula->args[i];
        if (formula->op == FORMULA_CONCAT)
            g_array_append_vals(phases, &(PhasePlace){arg, i > 0}, 1);
        else if (formula->op == FORMULA_AND || (formula->op == FORMULA_OR && (!chosen || arg == chosen)))
            collect(arg, choose, context, phases);
    }
}

GArray *formula_phases(const Formula *body, AlternativeChooser *choose, const void *context) {
    GArray *phases = g_array_new(false, false, sizeof(PhasePlace));
    collect(body, choose, context, phases);
    return phases;
}

const Formula *phase_window(const Formula *phase) {
    while (formula_is_guarded(phase)) phase = phase->args[0];
    return phase->op == FORMULA_WITHIN ? phase : NULL;
}
