/* The normal form of a problem, which is what the engines are given. It has the same verdict and the same
 * least deadline, and it keeps the traces, so its runs are runs of the given problem.
 *
 * - State formulas are in normal form (expr/normal.h).
 * - What is said of step 0, and is the same in every initial state, is a constant.
 * - A plan that needs a `knows` to be true must also visit its fact.
 * - A timing is gone if it allows no pause, or if the traces that are chosen with it can wait instead.
 * - An inner trace that has only one run, or is not read, takes the quantifier of the trace before it.
 * - Skolem substitution: a trace is replaced by an earlier one of the same machine wherever copying that
 * trace is provably its best choice. The body then no longer reads it.
 *
 * Only a bounded formula on a finite model changes. The checker and the reports see the given problem. */
#pragma once

#include "problem/result.h"

typedef struct NormalForm {
    Problem problem;
    Spec spec;
    const Spec *given;
    size_t shown; /* how many traces lead the given prefix */
    Binder *binders;
    Frame *copied; /* by frame: the trace that it copies, or itself; NULL if nothing changes */
} NormalForm;

/* It borrows what the problem does, and adds to the pool of its formulas. */
NormalForm *normal_form_new(const Problem *problem);
void normal_form_free(NormalForm *normal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NormalForm, normal_form_free)

/* Makes an answer to the normal form one to the given problem. */
void normal_form_restore(const NormalForm *normal, Result *result);
