#include "logic/hyper/entailment.h"

enum { MOST_COMPARISONS = 20000 }; /* the rules branch, so a long search is given up */

/* When the conclusion must be done. `f * g` starts g when f is done, so its left side may not be done sooner.
 */
typedef enum Punctuality { NO_LATER, SAME_STEP } Punctuality;

typedef struct Prover {
    FormulaPool *pool;
    int comparisons_left;
} Prover;

static bool implies(Prover *prover, const Expr *a, const Expr *b) {
    if (a == b || expr_is_bool(a, false) || expr_is_bool(b, true)) return true;
    if (prover->comparisons_left-- <= 0) return false;
    if (b->op == EXPR_AND || a->op == EXPR_OR) {
        const bool splits_b = b->op == EXPR_AND;
        for (size_t i = 0; i < (splits_b ? b : a)->count; i++)
            if (!implies(prover, splits_b ? a : a->args[i], splits_b ? b->args[i] : b)) return false;
        return true;
    }
    for (size_t i = 0; a->op == EXPR_AND && i < a->count; i++)
        if (implies(prover, a->args[i], b)) return true;
    for (size_t i = 0; b->op == EXPR_OR && i < b->count; i++)
        if (implies(prover, a, b->args[i])) return true;
    return false;
}

static bool entails(Prover *prover, const Formula *a, const Formula *b, Punctuality when);

static bool is_valid(Prover *prover, const Formula *formula) {
    if (formula->op == FORMULA_STATE) return expr_is_bool(formula->state, true);
    if (prover->comparisons_left-- <= 0) return false;
    size_t valid = 0;
    for (size_t i = 0; i < formula->count; i++) {
        const Formula *arg = formula->args[i];
        const bool is_premise = formula->op == FORMULA_OR && arg->op == FORMULA_NOT;
        for (size_t j = 0; is_premise && j < formula->count; j++)
            if (entails(prover, arg->args[0], formula->args[j], NO_LATER)) return true;
        valid += is_valid(prover, arg);
    }
    switch (formula->op) {
    case FORMULA_HOLD:
    case FORMULA_CONCAT:
    case FORMULA_AND: return valid == formula->count;
    case FORMULA_OR: return valid > 0;
    case FORMULA_WITHIN: return valid && formula->low + formula->args[0]->bound <= formula->high;
    default: return false;
    }
}

/* For two formulas with the same operator and window. */
static bool parts_entail(Prover *prover, const Formula *a, const Formula *b, Punctuality when) {
    switch (a->op) {
    case FORMULA_STATE: return implies(prover, a->state, b->state);
    case FORMULA_HOLD: return entails(prover, a->args[0], b->args[0], when);
    case FORMULA_WITHIN: return when == NO_LATER && entails(prover, a->args[0], b->args[0], NO_LATER);
    case FORMULA_NOT: return a->bound == b->bound && entails(prover, b->args[0], a->args[0], NO_LATER);
    case FORMULA_WHILE:
        return implies(prover, a->state, b->state) && entails(prover, a->args[0], b->args[0], when);
    case FORMULA_BY:
    case FORMULA_BEFORE:
        return entails(prover, a->args[0], b->args[0], when) &&
               entails(prover, b->args[1], a->args[1], NO_LATER);
    case FORMULA_CONCAT:
        for (size_t i = 0; a->count == b->count && i + 1 < a->count; i++)
            if (!entails(prover, a->args[i], b->args[i], SAME_STEP)) return false;
        return a->count == b->count && entails(prover, a->args[a->count - 1], b->args[b->count - 1], when);
    default: return false;
    }
}

/* `H^k (s & t)` is `H^k s & H^k t`. */
static bool entails_each_held(Prover *prover, const Formula *a, const Formula *hold, Punctuality when) {
    const Expr *state = hold->args[0]->state;
    for (size_t i = 0; i < state->count; i++) {
        const Formula *held =
            formula_hold(prover->pool, hold->high, formula_state(prover->pool, state->args[i]));
        if (!entails(prover, a, held, when)) return false;
    }
    return true;
}

static bool entails(Prover *prover, const Formula *a, const Formula *b, Punctuality when) {
    if (a == b) return true;
    if (prover->comparisons_left-- <= 0) return false;
    if (b->op == FORMULA_AND || a->op == FORMULA_OR) {
        const bool splits_b = b->op == FORMULA_AND;
        for (size_t i = 0; i < (splits_b ? b : a)->count; i++)
            if (!entails(prover, splits_b ? a : a->args[i], splits_b ? b->args[i] : b, when)) return false;
        return true;
    }
    if (a->op == b->op && a->low == b->low && a->high == b->high && parts_entail(prover, a, b, when))
        return true;
    if (a->op == FORMULA_WHILE && entails(prover, a->args[0], b, when)) return true;
    if (when == SAME_STEP) return false;
    if (b->bound <= a->soonest && is_valid(prover, b)) return true;
    if (a->op == FORMULA_AND && b->op == FORMULA_HOLD && b->args[0]->op == FORMULA_STATE &&
        b->args[0]->state->op == EXPR_AND)
        return entails_each_held(prover, a, b, when);
    for (size_t i = 0; a->op == FORMULA_AND && i < a->count; i++)
        if (entails(prover, a->args[i], b, when)) return true;
    for (size_t i = 0; b->op == FORMULA_OR && i < b->count; i++)
        if (entails(prover, a, b->args[i], when)) return true;
    return false;
}

bool formula_entails(FormulaPool *pool, const Formula *premise, const Formula *conclusion) {
    return entails(&(Prover){pool, MOST_COMPARISONS}, premise, conclusion, NO_LATER);
}

bool formula_is_valid(FormulaPool *pool, const Formula *formula) {
    return is_valid(&(Prover){pool, MOST_COMPARISONS}, formula);
}
