/* Goes through the tuples of steps, one step for each trace, that meet a condition. */
#pragma once

#include "problem/problem.h"

/* What one trace may do. */
typedef struct Choices {
    const Step *steps;
    size_t count;
} Choices;

enum { JOIN_WORK_PER_EFFORT = 15 };

typedef struct Join Join;

/* Returns false to end the search. */
typedef bool JoinVisitor(void *context, const Step *steps);

/* Borrows the problem and the condition. */
Join *join_new(const Problem *problem, const Expr *condition);
void join_free(Join *join);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Join, join_free)

/* A conjunct is tested as soon as its traces have their steps. Long lists are indexed by the equalities among
 * the conjuncts, or by a bound on `dist`. Each step that is tried takes one from `*work`. False if the
 * visitor or the budget ended the search, or the work ran out. */
bool join_run(Join *join, const Choices *choices, JoinVisitor *visit, void *context, int64_t *work);

/* The value of an expression on a tuple. */
Value join_value(const Problem *problem, const Expr *expr, const Step *steps);

typedef struct Frames {
    int first, last; /* negative for a constant */
} Frames;

Frames join_frames(const Expr *expr);
/* Whether it looks at more of a step than its state. */
bool join_reads_moves(const Expr *expr);

typedef enum Offer {
    OFFER_INITIAL_STEPS,
    OFFER_REACHABLE_STEPS,
    OFFER_REACHABLE_STATES, /* one step from each */
} Offer;

/* The choices last as long as the result. At a limit the reachable ones are cut short. */
GPtrArray *join_offer_all(const Problem *problem, Offer offer, Choices *choices);
/* The problem's `always`, in a pool that may grow. */
Always join_copy_always(const Problem *problem, ExprPool *pool);
/* Joins that together find the tuples where `given` is true and `goal` is false. Both are in `pool`. */
GPtrArray *join_failures(const Problem *problem, ExprPool *pool, const Expr *goal, const Expr *given);
