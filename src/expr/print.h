/* Expressions of symbolic systems as text, in the syntax of .mcmt files. */
#pragma once

#include "expr/signature.h"

/* Appends an expression over frame 0. Shared parts are written out each time, so past a few megabytes the
 * text ends in "…". */
void expr_print(GString *out, const Expr *expr, const Signature *signature);
