/* Typed expressions over one step: state formulas, guards and step relations.
 *
 * A variable is read in a frame. In a hyperproperty the frame is the index of a trace in the prefix; in a
 * step relation 0 is this state and 1 the next. A pool shares equal expressions, so `==` compares them. */
#pragma once

#include "base/symbol.h"
#include "expr/support.h"
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef int64_t Value; /* a Boolean (0, 1), an integer, a Symbol or a cell */
typedef uint32_t VariableId;

/* Of a condition whose variables are not all known. */
typedef enum Truth { TRUTH_FALSE, TRUTH_TRUE, TRUTH_UNKNOWN } Truth;

/* The first variables of every finite model; grids have all of them. */
enum {
    VAR_POS, /* SORT_CELL on a grid, else SORT_SYMBOL */
    VAR_ACTION,
    VAR_INITIAL,
    /* These three have no name. A robot on a graph's long edge is on its way between two nodes; anywhere else
     * both are its own place. Two steps collide head-on if they share a passage and differ in origin. */
    VAR_ORIGIN,
    VAR_DESTINATION,
    VAR_PASSAGE, /* equal for steps between the same two places, either way, and for diagonals that cross */
    VAR_X,
    VAR_Y,
    VAR_CRASHED,
    FIRST_COST_VARIABLE = 1 << 29, /* the cost of a step, which like the action is more than a state tells */
    FIRST_KNOWLEDGE_VARIABLE = 1 << 30, /* see knowledge.h */
};

typedef enum SortKind { SORT_BOOL, SORT_INT, SORT_REAL, SORT_BITS, SORT_SYMBOL, SORT_CELL } SortKind;

typedef struct Sort {
    SortKind kind;
    uint32_t width; /* of a bit-vector; a reader may tell its enumerations apart by it */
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

    /* Only in the fact of a `knows`. */
    EXPR_INITIALLY,
    EXPR_ONCE,

    /* Only symbolic systems have the rest, with the meaning that SMT-LIB gives them. On bit-vectors the
     * arithmetic wraps, and LT, LE, DIV and MOD are unsigned. */
    EXPR_NUMBER, /* `digits`: a constant that is a fraction, or too large for `value` */
    EXPR_ITE,
    EXPR_MUL, /* two or more arguments */
    EXPR_DIV, /* of reals or bit-vectors */
    EXPR_MOD, /* of integers or bit-vectors */
    EXPR_TO_REAL,
    EXPR_TO_INT, /* rounds down */
    EXPR_SIGNED_DIV,
    EXPR_SIGNED_REM,
    EXPR_SIGNED_MOD,
    EXPR_SIGNED_LT,
    EXPR_SIGNED_LE,
    EXPR_SHIFT_LEFT,
    EXPR_SHIFT_RIGHT,
    EXPR_SIGNED_SHIFT_RIGHT,
    EXPR_BIT_NOT,
    EXPR_BIT_AND, /* two arguments, like OR, XOR and CONCAT */
    EXPR_BIT_OR,
    EXPR_BIT_XOR,
    EXPR_CONCAT,
    EXPR_EXTRACT, /* `sort.width` bits, from bit `value` up */
} ExprOp;

typedef struct Expr Expr;
struct Expr {
    ExprOp op;
    Sort sort;
    uint32_t id;    /* 0, 1, … in its pool, and larger than those of its arguments */
    uint32_t depth; /* 0 without arguments */
    Value value;
    const char *digits; /* as "-3/4", in lowest terms */
    VariableId variable;
    Frame frame;
    uint32_t count;
    const Expr *const *args;
    const Support *support;
};

typedef struct ExprPool ExprPool;

ExprPool *expr_pool_new(void);
void expr_pool_free(ExprPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExprPool, expr_pool_free)
/* One more than the largest id. */
size_t expr_pool_size(const ExprPool *pool);
/* The number of its expressions and of all their arguments: what its memory grows with. */
size_t expr_pool_weight(const ExprPool *pool);

const Expr *expr_const(ExprPool *pool, Sort sort, Value value);
const Expr *expr_bool(ExprPool *pool, bool value);
/* An integer, a real or a bit-vector of any size, from "12", "-3/4", "1.25", "#b0101" or "#xff". NULL if the
 * text is none of these. */
const Expr *expr_number(ExprPool *pool, Sort sort, const char *text);
const Expr *expr_var(ExprPool *pool, Sort sort, VariableId variable, Frame frame);
/* The caller has checked the sorts. Folds constants and double negations, and flattens AND and OR, which
 * take any number of arguments here. An integer beside a real, or under DIV, becomes a real. */
const Expr *expr_apply(ExprPool *pool, ExprOp op, const Expr *const *args, size_t count);
const Expr *expr_not(ExprPool *pool, const Expr *operand);
const Expr *expr_binary(ExprPool *pool, ExprOp op, const Expr *left, const Expr *right);
const Expr *expr_ite(ExprPool *pool, const Expr *condition, const Expr *then, const Expr *otherwise);
const Expr *expr_extract(ExprPool *pool, const Expr *bits, uint32_t high, uint32_t low);
/* AND or OR of an array of expressions. */
const Expr *expr_join(ExprPool *pool, ExprOp op, const GPtrArray *args);

/* What takes the place of a subexpression, or NULL to go on into its arguments. */
typedef const Expr *ExprReplacer(void *context, const Expr *expr);
/* A copy in `pool` of an expression from any pool, with parts replaced and constants folded anew. */
const Expr *expr_replace(ExprPool *pool, const Expr *expr, ExprReplacer *replace, void *context);
/* A copy in `pool` of an expression from any pool. */
const Expr *expr_copy(ExprPool *pool, const Expr *expr);
/* A copy in `pool` of an expression from any pool, in which frame f has become `frames[f]`. */
const Expr *expr_reframe(ExprPool *pool, const Expr *expr, const Frame *frames);

/* Each subexpression once, itself included, after its arguments. The caller frees the array. */
GPtrArray *expr_parts(const Expr *expr);

static inline bool expr_is_constant(const Expr *expr) {
    return expr->op == EXPR_CONST || expr->op == EXPR_NUMBER;
}

/* An equivalence is none: it counts as an atom, so that it is seen to tie two traces. */
static inline bool expr_is_connective(const Expr *expr) {
    return expr->op == EXPR_NOT || expr->op == EXPR_AND || expr->op == EXPR_OR;
}

/* The arguments of an AND; anything else is its own only conjunct. */
static inline size_t expr_conjunct_count(const Expr *expr) { return expr->op == EXPR_AND ? expr->count : 1; }
static inline const Expr *expr_conjunct(const Expr *expr, size_t index) {
    return expr->op == EXPR_AND ? expr->args[index] : expr;
}

static inline bool sort_is_number(Sort sort) { return sort.kind == SORT_INT || sort.kind == SORT_REAL; }
static inline bool sort_equal(Sort a, Sort b) { return a.kind == b.kind && a.width == b.width; }

static inline bool expr_is_bool(const Expr *expr, bool value) {
    return expr->op == EXPR_CONST && expr->sort.kind == SORT_BOOL && expr->value == value;
}
