/* `knows(view, fact, look_back)`, apart from the trace that it speaks of. docs/opacity.md gives the meaning.
 *
 * In a formula it is a Boolean variable of that trace. No model has the variable: its value at a step depends
 * on all the steps so far, and comes from an observer (model/observer/). */
#pragma once

#include "expr/expr.h"

enum { EVER = INT32_MAX };

/* Its expressions read frame 0. */
typedef struct Knowledge {
    const Expr *const *view; /* the values that the observer sees */
    size_t view_count;
    bool is_clockless; /* it sees only their changes */
    const Expr *fact;  /* the only place for EXPR_INITIALLY and EXPR_ONCE; LIMIT_PAST_OPERATORS at most */
    int32_t look_back; /* K, 0 for the current step alone, or EVER */
} Knowledge;

/* A Spec lists its Knowledge, and each is the variable with this number. */
static inline VariableId knowledge_variable(size_t index) {
    return FIRST_KNOWLEDGE_VARIABLE + (VariableId)index;
}
static inline size_t knowledge_index(VariableId variable) { return variable - FIRST_KNOWLEDGE_VARIABLE; }
static inline bool variable_is_knowledge(VariableId variable) { return variable >= FIRST_KNOWLEDGE_VARIABLE; }
static inline bool expr_is_knowledge(const Expr *expr) {
    return expr->op == EXPR_VAR && variable_is_knowledge(expr->variable);
}
static inline bool expr_is_past(const Expr *expr) {
    return expr->op == EXPR_INITIALLY || expr->op == EXPR_ONCE;
}
bool expr_reads_knowledge(const Expr *expr);
/* How many `initially` and `once` it has. With none, one step gives its value. */
size_t fact_past_count(const Expr *fact);
