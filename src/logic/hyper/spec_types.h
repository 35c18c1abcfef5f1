/* A HyperTWTL formula as a whole: its prefix and its body. */
#pragma once

#include "expr/knowledge.h"
#include "expr/vocabulary.h"
#include "logic/hyper/objective.h"

typedef enum Quantifier { EXISTS, FORALL } Quantifier;

typedef struct Binder {
    const char *name;
    Quantifier quantifier;
    Range range;
} Binder;

typedef struct Timing {
    bool present;
    Quantifier quantifier; /* innermost */
    Time drift;
} Timing;

/* forall traces. start & always assumption -> always goal. A part that was left out is `true`. */
typedef struct Always {
    const Expr *start, *assumption, *goal;
} Always;

typedef struct Spelling Spelling;

/* A copy with another prefix or body, made in the same pool, states a side question; it is not freed. */
typedef struct Spec {
    FormulaPool *pool;
    const Binder *binders; /* outermost first; an index here is a Frame */
    size_t binder_count;
    Timing timing;
    const Formula *body; /* NULL for `always` */
    Always always;
    const Objective *objectives; /* of `minimize`, the most important first */
    size_t objective_count;
    const Knowledge *knowledge; /* each different `knows` once, whichever traces it speaks of */
    size_t knowledge_count;
    const Formula *premise, *conclusion; /* where the body was written as an implication, else NULL */
    Spelling *spelling;                  /* the names that the printer uses */
    /* On a symbolic model: the same before its named predicates were replaced, which alone can be printed. */
    const struct Spec *written;
    const char *text;             /* what is solved, in a form that parses again */
    const char *hypersym_pattern; /* the name of the formula of HyperSYM that was rewritten, or NULL */
} Spec;

/* Its binders, all with that quantifier. The caller frees them. */
static inline Binder *spec_binders_all(const Spec *spec, Quantifier quantifier) {
    Binder *binders = g_memdup2(spec->binders, spec->binder_count * sizeof *binders);
    for (size_t frame = 0; frame < spec->binder_count; frame++) binders[frame].quantifier = quantifier;
    return binders;
}

/* A name and its number: a `-D`, or the last step of the plan given for a trace. */
typedef struct NamedNumber {
    const char *name;
    int64_t value;
} NamedNumber;

typedef struct SpecOptions {
    const NamedNumber *defines; /* each must name a `let` constant, or a number that the formula uses */
    size_t define_count;
    const NamedNumber *lengths;
    size_t length_count;
    Quantifier implicit; /* of the trace `run`, where the formula has no prefix */
    bool literal;        /* do not rewrite HyperSYM's three formulas */
    bool is_secret;      /* it was put together from options, so advice must not name a trace */
    bool may_plan;       /* `minimize` makes the trace `run` existential */
} SpecOptions;
