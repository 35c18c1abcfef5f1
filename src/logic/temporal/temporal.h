/* CTL and LTL formulas. docs/ltl.md has the grammar. */
#pragma once

#include "base/diagnostics.h"
#include "expr/vocabulary.h"

typedef enum TemporalLogic { LOGIC_CTL, LOGIC_LTL } TemporalLogic;

typedef enum TemporalOp {
    TEMPORAL_ATOM,  /* `atom`, which may be a constant, and may read VAR_ACTION */
    TEMPORAL_EVENT, /* `event`; only with `over_events` */
    TEMPORAL_NOT,   /* from here to TEMPORAL_ALWAYS: `left` alone */
    TEMPORAL_NEXT,
    TEMPORAL_EVENTUALLY,
    TEMPORAL_ALWAYS,
    TEMPORAL_AND, /* from here on: `left` and `right` */
    TEMPORAL_OR,
    TEMPORAL_IMPLIES,
    TEMPORAL_IFF,
    TEMPORAL_UNTIL,
    TEMPORAL_RELEASE,        /* !(!left U !right) */
    TEMPORAL_WEAK_UNTIL,     /* left U right, or left for ever */
    TEMPORAL_STRONG_RELEASE, /* right U (left & right); only in LTL */
} TemporalOp;

/* In CTL every temporal operator has a path quantifier; nothing else has one. */
typedef enum Paths { PATHS_NONE, PATHS_ALL, PATHS_SOME } Paths;

/* No formula is deeper than a few times LIMIT_NESTING. */
typedef struct Temporal Temporal;
struct Temporal {
    TemporalOp op;
    Paths paths;
    uint32_t id; /* below temporal_size(), and larger than those of its operands */
    const Temporal *left, *right;
    const Expr *atom; /* Boolean, in frame 0; equal atoms are one pointer. NULL without a vocabulary */
    Symbol event;
    const char *text; /* of an atom or event */
};

typedef struct TemporalSpec TemporalSpec;

/* Parses the text of `span`. NULL after an error. Without a vocabulary any name is accepted. With
 * `over_events`, as for LTL on a network, names are the vocabulary's events. */
TemporalSpec *temporal_parse(Span span, TemporalLogic logic, const Vocabulary *vocabulary, bool over_events,
                             Diagnostics *diagnostics);
/* The LTL formula `false`. */
TemporalSpec *temporal_false(void);
/* Makes an LTL formula its own negation. Its text stays. */
void temporal_negate(TemporalSpec *spec);
void temporal_free(TemporalSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TemporalSpec, temporal_free)

/* The formula as it was written: a tree. */
const Temporal *temporal_root(const TemporalSpec *spec);
/* For CTL, the same with atoms, !, &, |, <->, EX, EG and E U alone. It shares operands: remember results by
 * `id`. NULL for LTL. */
const Temporal *temporal_existential(const TemporalSpec *spec);
size_t temporal_size(const TemporalSpec *spec);

/* The formula in a form that parses again. */
const char *temporal_text(const TemporalSpec *spec);
/* The same for a part of it. */
void temporal_print(const Temporal *formula, GString *out);
/* Appends a name, in quotes if it could be read as something else. */
void temporal_print_name(const char *name, GString *out);
/* What `explain` prints: the grouping and, for CTL, the existential normal form. */
void temporal_explain(const TemporalSpec *spec, GString *out);
