/* The body of a HyperTWTL formula, with lets expanded and names resolved. docs/language.md gives the
 * meaning. `->` and `<->` are rewritten, and a subformula with no hold, window or `*` is one STATE node. */
#pragma once

#include "expr/expr.h"

typedef int32_t Time;
#define NEVER INT32_MAX

typedef enum FormulaOp {
    FORMULA_STATE,  /* `state` */
    FORMULA_HOLD,   /* H^high args[0] */
    FORMULA_WITHIN, /* [args[0]]^[low,high] */
    FORMULA_CONCAT, /* two or more arguments, none of them the same operator */
    FORMULA_AND,    /* likewise */
    FORMULA_OR,     /* likewise */
    FORMULA_NOT,
    FORMULA_WHILE, /* args[0] while `state` */
    FORMULA_BY,    /* args[0] by args[1] */
    FORMULA_BEFORE,
} FormulaOp;

typedef struct Formula Formula;
struct Formula {
    FormulaOp op;
    uint32_t id; /* 0, 1, … in its pool, and larger than those of its arguments */
    Time bound;
    Time soonest; /* it is never done in fewer steps after its start; `bound` at most */
    Time low, high;
    bool has_fixed_length; /* it is done at its bound, if at all */
    const Support *support;
    const Expr *state; /* its frames are indices into the prefix */
    uint32_t count;
    const Formula *const *args;
};

/* Shares equal formulas, so `==` compares them. It owns a pool for their expressions. */
typedef struct FormulaPool FormulaPool;

FormulaPool *formula_pool_new(void);
void formula_pool_free(FormulaPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FormulaPool, formula_pool_free)
ExprPool *formula_pool_exprs(FormulaPool *pool);

/* The constructors keep the meaning and the bound exactly. H^0 and repeats are dropped, and the state
 * formulas among the arguments of an AND or an OR become one. The caller keeps bounds far below NEVER. */
const Formula *formula_state(FormulaPool *pool, const Expr *state);
const Formula *formula_hold(FormulaPool *pool, Time duration, const Formula *body);
const Formula *formula_within(FormulaPool *pool, const Formula *body, Time low, Time high);
const Formula *formula_not(FormulaPool *pool, const Formula *body);
const Formula *formula_while(FormulaPool *pool, const Formula *body, const Expr *state);
/* CONCAT, AND and OR of one or more; BY and BEFORE of two. */
const Formula *formula_apply(FormulaPool *pool, FormulaOp op, const Formula *const *args, size_t count);
const Formula *formula_binary(FormulaPool *pool, FormulaOp op, const Formula *left, const Formula *right);
/* `body`, if it is done by that step. */
const Formula *formula_by_step(FormulaPool *pool, const Formula *body, Time step);
/* The operator, window and state of `like` over other arguments, as many as it has. */
const Formula *formula_rebuild(FormulaPool *pool, const Formula *like, const Formula *const *args);
/* Every window of the formula, ending `steps` later; NULL if its bound would pass the limit. */
const Formula *formula_widen(FormulaPool *pool, const Formula *formula, Time steps);

typedef enum StatesReplaced {
    EVERY_STEP,
    FIRST_STEP_ONLY /* those that are read at step 0, and at no other */
} StatesReplaced;
typedef const Expr *StateReplacer(void *context, const Expr *state);
/* A copy in `pool` with other state formulas. Only with EVERY_STEP may the formula be from another pool. */
const Formula *formula_replace_states(FormulaPool *pool, const Formula *formula, StatesReplaced which,
                                      StateReplacer *replace, void *context);
/* The same formula with frame f read in `frames[f]`. */
const Formula *formula_reframe(FormulaPool *pool, const Formula *formula, const Frame *frames);

/* Whether the formula wants that argument false where it is itself wanted true. */
static inline bool formula_negates(const Formula *formula, size_t index) {
    return formula->op == FORMULA_NOT ||
           (index && (formula->op == FORMULA_BY || formula->op == FORMULA_BEFORE));
}
