/* The value of an expression on finite models, where every value fits in 64 bits. */
#pragma once

#include "expr/expr.h"

typedef Value VariableReader(const void *context, VariableId variable, Frame frame);

Value expr_evaluate(const Expr *expr, VariableReader *read, const void *context);
