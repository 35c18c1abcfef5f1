/* `knows`, and the words that have a place only inside it. */
#pragma once

#include "logic/hyper/resolver.h"

/* A SYNTAX_KNOWS, as a variable of the trace that its view speaks of. */
const Expr *resolve_knows(Resolver *resolver, ScopedSyntax use);
/* A SYNTAX_INITIALLY or SYNTAX_ONCE. */
const Expr *resolve_past(Resolver *resolver, ScopedSyntax use);
