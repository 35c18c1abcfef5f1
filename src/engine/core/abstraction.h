/* An easier body, in which some atoms have the value that helps it. On any runs it is done no later. */
#pragma once

#include "engine/progression/residual.h"

typedef bool AtomFilter(const void *context, const Atom *atom);

/* An atom stays if neither of its values is sure to help. */
const Formula *formula_abstract(FormulaPool *pool, const Formula *body, AtomFilter *is_dropped,
                                const void *context);
