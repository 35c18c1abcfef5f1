/* The phases of a formula: the parts of its chains of `*`, and the holds and windows that stand alone. They
 * are looked for under `&`, under `|`, and on the left of `while`, `by` and `before`. */
#pragma once

#include "logic/hyper/formula.h"

typedef struct PhasePlace {
    const Formula *formula;
    bool follows; /* it starts one step after the phase before it is done; else at step 0 */
} PhasePlace;

/* The one alternative of an OR to look into, or NULL for all of them. */
typedef const Formula *AlternativeChooser(const void *context, const Formula *choice);

/* An array of PhasePlace in the order of the text, for the caller to free. `choose` may be NULL. */
GArray *formula_phases(const Formula *body, AlternativeChooser *choose, const void *context);
/* The window that a phase is, apart from any `while`, `by` or `before`; or NULL. */
const Formula *phase_window(const Formula *phase);

/* Whether it is done where its first argument is, if at all. */
static inline bool formula_is_guarded(const Formula *formula) {
    return formula->op == FORMULA_WHILE || formula->op == FORMULA_BY || formula->op == FORMULA_BEFORE;
}
