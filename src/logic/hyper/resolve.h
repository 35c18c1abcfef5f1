/* From syntax to a Spec: lets are expanded, names looked up in the model, and types checked. After the first
 * error every function returns a harmless value at once, so callers need not check for it. */
#pragma once

#include "logic/hyper/spelling.h"
#include "logic/hyper/syntax.h"

typedef struct Alias {
    const char *name;
    Frame frame;
} Alias;

/* The parameters of a `let`, or the name that `all` or `any` binds. */
typedef struct Scope {
    const Alias *aliases; /* in the order of their names */
    size_t count;
    const struct Scope *outer;
} Scope;

/* A piece of syntax where it is used. */
typedef struct Use {
    const Syntax *node;
    const Scope *scope;
} Use;

static inline Use use_arg(Use use, size_t index) { return (Use){use.node->args[index], use.scope}; }

typedef struct Resolver {
    Spec *spec;
    Spelling *spelling;
    ExprPool *exprs;
    const SyntaxFile *file;
    const SpecOptions *options;
    Arena *arena; /* of the syntax */
    Diagnostics *diagnostics;
    size_t nodes;        /* made so far, with every let expanded */
    size_t temporals;    /* holds, windows and `*` among them */
    GHashTable *windows; /* a FORMULA_WITHIN that opens late -> the last Syntax that gave it */
    int depth, warnings;
} Resolver;

static inline bool resolver_failed(const Resolver *resolver) { return resolver->diagnostics->error; }

/* Scopes and limits. */
void resolver_count(Resolver *resolver, size_t nodes, Span at);
/* Counts a node and steps into it; false after an error. On true, end with `resolver->depth--`. */
bool resolver_enter(Resolver *resolver, const Syntax *node);
/* What a use of a `let` stands for; any other syntax as it is. */
Use resolver_unfold(Resolver *resolver, Use use);
bool resolver_find_trace(const Resolver *resolver, const Scope *scope, const char *name, Frame *frame);
void resolver_unknown_trace(Resolver *resolver, const Scope *scope, const char *name, Span at);
Frame resolve_trace(Resolver *resolver, Use name);
/* The number of traces in `spelling->team`, which it fills when first asked. */
size_t resolve_team(Resolver *resolver, Span at);

/* Fills the binders and the timing. */
void resolve_prefix(Resolver *resolver);
/* A SYNTAX_NAME, as the model's variable on a trace. */
const Expr *resolve_variable(Resolver *resolver, Use use);
const Expr *resolve_position(Resolver *resolver, Frame frame);
/* A symbol in quotes, as a value that `other` can have. */
const Expr *resolve_symbol(Resolver *resolver, const Syntax *symbol, const Expr *other);
/* Syntax that is no operator on formulas, as a Boolean. */
const Expr *resolve_condition(Resolver *resolver, Use use);
typedef const Expr *ValueResolver(Resolver *resolver, Use use);
/* The value of a SYNTAX_PRODUCT, which is 10^18 at most either way. */
Value resolve_product(Resolver *resolver, Use use, ValueResolver *resolve_factor);
/* A constant from 0 to LIMIT_BOUND; `what` is "a duration", for messages. */
Time resolve_steps(Resolver *resolver, Use use, const char *what);

const Formula *resolve_formula(Resolver *resolver, Use use);
/* A formula with no hold, window or `*`; `where` is "the right side of 'while'", for messages. */
const Expr *resolve_state(Resolver *resolver, Use use, const char *where);
/* Fills the body, with its premise and conclusion, or else `always`. */
void resolve_body(Resolver *resolver);
/* If the file is one of HyperSYM's three objectives, puts what it means in the place of what it says. */
void resolve_objective(Resolver *resolver);
