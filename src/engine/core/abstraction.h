/* An easier body, in which some atoms have the value that helps it. On any runs it is done no later. */
#pragma once

#include "engine/progression/residual.h"

/* An atom stays if neither of its values is sure to help. */
const Formula *formula_abstract(FormulaPool *pool, const Formula *body, AtomFilter *is_dropped,
                                const void *context);
/* With as little of the other traces as can be. Whole parts that do not read this one go too. */
const Formula *formula_abstract_others(FormulaPool *pool, const Formula *body, Frame frame);
