/* What a formula says about two traces together, read from its meaning. Engines ask here which of their
 * methods fit. Each answer errs only towards "nothing is known". */
#pragma once

#include "expr/linear.h"
#include "logic/hyper/formula.h"
#include "model/machine.h"

#define NO_REACH INT32_MAX

typedef struct Tie {
    Frame first, second;
    bool equates; /* it says exactly that both have the same value of `variable` */
    VariableId variable;
    bool separates; /* it says exactly that they are in different places */
    int32_t reach;  /* it is true only within this Manhattan distance, or NO_REACH */
} Tie;

/* Of a state formula. It knows nothing unless that reads exactly two traces. */
Tie tie_of(const Expr *state);

static inline bool tie_equates(const Expr *state, VariableId variable) {
    const Tie tie = tie_of(state);
    return tie.equates && tie.variable == variable;
}

/* The distances at which an atom of two traces on a grid does not have its `usual` value. */
typedef struct Ring {
    ValueRange distances;
    bool usual;
    bool is_exact; /* if not, it may have either value there */
} Ring;

/* False if it knows of none. */
bool ring_of(const Expr *atom, Ring *ring);

/* The ways in which a formula ties traces after step 0. */
typedef struct Coupling {
    bool in_time;  /* a state formula speaks of several, so they must be somewhere at the same step */
    bool by_place; /* it keeps some apart, or has two meet */
    bool by_value; /* it compares them otherwise */
} Coupling;

/* Among those traces. */
Coupling coupling_of(const Formula *formula, FrameSet among);

/* Whether moving all traces by one offset leaves the expression as it is, provided that it also leaves each
 * of the `local` ones, which this appends: parts that read the state of one trace, such as its region. */
bool is_translation_invariant(const Expr *expr, GPtrArray *local);

/* Whether, in every state, the follower has whatever action the leader may take. */
bool can_copy_actions(const Machine *follower, const Machine *leader);

/* Appends the operands of a state formula that is read as an EXPR_AND or an EXPR_OR, through negations. */
void state_operands(ExprPool *pool, const Expr *state, ExprOp op, GPtrArray *operands);
