/* The model's variables and symbols, by the names that a formula gives them. */
#pragma once

#include "logic/hyper/resolver.h"

bool resolver_model_has(const Resolver *resolver, const char *name);
/* A SYNTAX_NAME or a name in quotes, as the model's variable on a trace. */
const Expr *resolve_variable(Resolver *resolver, ScopedSyntax use);
const Expr *resolve_position(Resolver *resolver, Frame frame);
/* A symbol in quotes, as a value that `other` can have. */
const Expr *resolve_symbol(Resolver *resolver, const Syntax *symbol, const Expr *other);
