/* What follows from a formula by its structure alone, on any runs of any model. Each answer errs only towards
 * false. They find most where the state formulas are in normal form (expr/normal.h). */
#pragma once

#include "logic/hyper/formula.h"

/* Whether it is always done. */
bool formula_is_valid(FormulaPool *pool, const Formula *formula);
/* Whether the conclusion is done wherever the premise is, and no later. Both are from that pool. */
bool formula_entails(FormulaPool *pool, const Formula *premise, const Formula *conclusion);
