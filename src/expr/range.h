/* Bounds on an expression of a finite model, by interval arithmetic. */
#pragma once

#include "expr/vocabulary.h"

/* Of an integer, or of a state formula as 0 or 1. ALL_VALUES if any part of it may lie beyond those. */
ValueRange expr_range(const Vocabulary *vocabulary, const Expr *expr);
