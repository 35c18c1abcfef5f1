/* Typed expressions over one step: state formulas, guards and step relations.
 *
 * A variable is read in a frame. In a hyperproperty the frame is the index of a trace in the prefix; in a
 * step relation 0 is this state and 1 the next. A pool shares equal expressions, so `==` compares them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef int64_t Value; /* a Boolean (0, 1), an integer, a Symbol or a cell */
typedef GQuark Symbol; /* an interned name; never order results by its number */
typedef uint32_t VariableId;
typedef uint32_t Frame;

/* The first variables of every finite model; grids have all of them. */
enum {
    VAR_POS, /* SORT_CELL on a grid, else SORT_SYMBOL */
    VAR_ACTION,
    VAR_INITIAL,
    VAR_PASSAGE, /* has no name; equal for two steps that swap places or cross diagonally */
    VAR_X,
    VAR_Y,
    VAR_CRASHED,
};

typedef enum SortKind { SORT_BOOL, SORT_INT, SORT_REAL, SORT_BITS, SORT_SYMBOL, SORT_CELL } SortKind;

typedef struct Sort {
    SortKind kind;
    uint32_t width; /* of a bit-vector */
} Sort;

#define SORT(kind) ((Sort){kind, 0})

/* HyperTWTL formulas are built from the operators down to EXPR_APART, and from a model's definitions. */
typedef enum ExprOp {
    EXPR_CONST, /* `value` */
    EXPR_VAR,   /* `variable` in `frame` */
    EXPR_NOT,
    EXPR_AND, /* two or more arguments, none of them a constant or the same operator */
    EXPR_OR,
    EXPR_EQ, /* two arguments of one sort, Booleans too */
    EXPR_LT,
    EXPR_LE,
    EXPR_ADD,   /* two or more arguments */
    EXPR_SUB,   /* two */
    EXPR_DIST,  /* the VAR_POS of two frames */
    EXPR_APART, /* the VAR_POS of two or more frames */
} ExprOp;

typedef struct Expr Expr;
struct Expr {
    ExprOp op;
    Sort sort;
    uint32_t id; /* 0, 1, … in its pool, and larger than those of its arguments */
    Value value;
    VariableId variable;
    Frame frame;
    uint32_t count;
    const Expr *const *args;
};

typedef struct ExprPool ExprPool;

ExprPool *expr_pool_new(void);
void expr_pool_free(ExprPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExprPool, expr_pool_free)
/* One more than the largest id. */
size_t expr_pool_size(const ExprPool *pool);

const Expr *expr_const(ExprPool *pool, Sort sort, Value value);
const Expr *expr_bool(ExprPool *pool, bool value);
const Expr *expr_var(ExprPool *pool, Sort sort, VariableId variable, Frame frame);
/* The caller has checked the sorts. Folds constants and double negations, and flattens AND and OR, which
 * take any number of arguments here. */
const Expr *expr_apply(ExprPool *pool, ExprOp op, const Expr *const *args, size_t count);
const Expr *expr_not(ExprPool *pool, const Expr *operand);
const Expr *expr_binary(ExprPool *pool, ExprOp op, const Expr *left, const Expr *right);
/* A copy in `pool` of an expression from any pool, in which frame f has become `frames[f]`. */
const Expr *expr_reframe(ExprPool *pool, const Expr *expr, const Frame *frames);

static inline bool expr_is_bool(const Expr *expr, bool value) {
    return expr->op == EXPR_CONST && expr->sort.kind == SORT_BOOL && expr->value == value;
}
