/* A path that shows why a state satisfies a CTL formula, or why it does not. */
#pragma once

#include "engine/ctl/labelling.h"
#include "problem/result.h"

/* Adds a counterexample from the first initial state that fails, or a witness if none does and a path can
 * show any of it. `formula` is in existential normal form, and the set of each subformula is known. */
void ctl_add_evidence(const Problem *problem, const Labelling *labelling, const Temporal *formula,
                      Result *result);
