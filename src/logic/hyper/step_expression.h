/* A state formula or a value over one step of one run, with no trace suffix, as a model's file has them. */
#pragma once

#include "base/diagnostics.h"
#include "expr/vocabulary.h"

/* An expression over frame 0, made in `pool`; NULL after an error. It may name all of the signature. */
const Expr *step_condition_parse(const Source *source, const Vocabulary *vocabulary, ExprPool *pool,
                                 Diagnostics *diagnostics);
/* The same for a value of any sort. */
const Expr *step_value_parse(const Source *source, const Vocabulary *vocabulary, ExprPool *pool,
                             Diagnostics *diagnostics);
