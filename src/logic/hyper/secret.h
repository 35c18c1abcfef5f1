/* `forall run. always !knows(view, fact)` from a view and a fact that are given apart. Each is parsed alone,
 * so an error points into its own text, and no text can change the formula around it. */
#pragma once

#include "logic/hyper/spec.h"

typedef struct SecretText {
    const Source *fact;
    /* Each is a name of the model as it is, or a view with no trace suffix. The observer sees them all. */
    const Source *const *views;
    size_t view_count;
    bool is_clockless;
    const Source *range; /* what may follow `in`, or NULL for the whole model */
} SecretText;

/* As spec_parse. The first Knowledge of the result is that `knows`, and once(fact) is within the limits too.
 */
Spec *spec_of_secret(const SecretText *text, const Vocabulary *vocabulary, Diagnostics *diagnostics);
