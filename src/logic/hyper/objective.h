/* What `minimize` asks for. A plan ends at its deadline, and no term gets smaller as a plan gets longer. */
#pragma once

#include "logic/hyper/formula.h"

typedef enum TermKind {
    TERM_DONE,    /* the deadline */
    TERM_TOTAL,   /* `expr`, added up over the steps before the deadline. It is never negative */
    TERM_SETTLED, /* the first step from which `expr` stays true; the deadline plus 1 if it is false there */
    TERM_FINISH,  /* the step at which `formula` is done, or the deadline if that is sooner */
} TermKind;

/* It reads leading traces only. */
typedef struct ObjectiveTerm {
    TermKind kind;
    const Expr *expr; /* a state formula, which counts 1 where it is true; for a total also an integer */
    const Formula *formula;
} ObjectiveTerm;

/* Of any but TERM_DONE. */
static inline const Support *objective_term_support(const ObjectiveTerm *term) {
    return term->formula ? term->formula->support : term->expr->support;
}

/* The sum of its terms. */
typedef struct Objective {
    const ObjectiveTerm *terms;
    size_t term_count;
} Objective;
