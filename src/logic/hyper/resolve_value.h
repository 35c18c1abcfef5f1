/* Values and their types: numbers, sums, products and comparisons. */
#pragma once

#include "logic/hyper/resolver.h"

/* A value of any type. */
const Expr *resolve_value(Resolver *resolver, ScopedSyntax use);
/* Syntax that is no operator on formulas, as a Boolean. */
const Expr *resolve_condition(Resolver *resolver, ScopedSyntax use);
/* A constant from 0 to LIMIT_BOUND; `what` is "a duration", for messages. */
Time resolve_steps(Resolver *resolver, ScopedSyntax use, const char *what);
/* A formula with no hold, window or `*`; `where` is "the right side of 'while'", for messages. */
const Expr *resolve_state(Resolver *resolver, ScopedSyntax use, const char *where);
