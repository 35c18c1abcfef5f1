/* From syntax to a Spec: lets are expanded, names looked up in the model, and types checked. After the first
 * error every function returns a harmless value at once, so callers need not check for it. */
#pragma once

#include "base/diagnostics.h"
#include "base/interner.h"
#include "logic/hyper/spelling.h"
#include "logic/hyper/syntax.h"

typedef struct TraceAlias {
    const char *name;
    Frame frame;
} TraceAlias;

/* The parameters of a `let`, or the name that `all` or `any` binds. */
typedef struct TraceScope {
    const TraceAlias *aliases; /* in the order of their names */
    size_t count;
    const struct TraceScope *outer;
} TraceScope;

/* A piece of syntax, with the scope in which its traces are looked up. */
typedef struct ScopedSyntax {
    const Syntax *node;
    const TraceScope *scope;
} ScopedSyntax;

static inline ScopedSyntax scoped_arg(ScopedSyntax use, size_t index) {
    return (ScopedSyntax){use.node->args[index], use.scope};
}

/* Where a name stands. In the fact of a `knows` it has no suffix, and is read in frame 0. */
typedef struct NameContext {
    enum { IN_BODY, IN_VIEW, IN_FACT } place;
    Frame observed; /* in a fact, the trace of the view */
} NameContext;

typedef struct Resolver Resolver;
struct Resolver {
    Spec *spec;
    Spelling *spelling;
    ExprPool *exprs;
    const SyntaxFile *file;
    const SpecOptions *options;
    Arena *arena; /* of the syntax */
    Diagnostics *diagnostics;
    size_t nodes;             /* made so far, with every let expanded */
    size_t temporals;         /* holds, windows and `*` among them */
    GHashTable *windows;      /* a FORMULA_WITHIN that opens late -> the last Syntax that gave it */
    GArray *knowledge;        /* Knowledge, for the spec */
    Interner *knowledge_keys; /* numbered alike */
    NameContext context;
    int depth, warnings;
    /* A value may hold a formula, as `bound(f)` and `(p & q) = r` do. This closes that recursion. */
    const Formula *(*resolve_formula)(Resolver *resolver, ScopedSyntax use);
};

static inline bool resolver_failed(const Resolver *resolver) { return resolver->diagnostics->error; }

/* Scopes and limits. */
void resolver_count(Resolver *resolver, size_t nodes, Span at);
/* Counts a node and steps into it; false after an error. On true, end with `resolver->depth--`. */
bool resolver_enter(Resolver *resolver, const Syntax *node);
/* What a use of a `let` stands for; any other syntax as it is. */
ScopedSyntax resolver_unfold(Resolver *resolver, ScopedSyntax use);
bool resolver_find_trace(const Resolver *resolver, const TraceScope *scope, const char *name, Frame *frame);
void resolver_unknown_trace(Resolver *resolver, const TraceScope *scope, const char *name, Span at);
Frame resolve_trace(Resolver *resolver, ScopedSyntax name);
/* The number of traces in `spelling->team`, which it fills when first asked. */
size_t resolve_team(Resolver *resolver, Span at);
