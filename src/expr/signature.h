/* The values of a model that formulas may name. */
#pragma once

#include "expr/linear.h"

/* For a value that is a set of symbols and equals each of them: the variable to compare with that symbol. */
typedef struct MemberTest {
    Symbol symbol;
    VariableId variable;
} MemberTest;

typedef struct Variable {
    const char *name; /* NULL for those that only `apart` reads */
    Sort sort;
    const Symbol *symbols; /* the values of a SORT_SYMBOL */
    size_t symbol_count;
    const ValueRange *range; /* borrowed; of a SORT_INT whose values are known to lie in it, else NULL */
    bool is_cost;
    bool is_robot_variable;  /* one of a grid's `variables` */
    bool is_input;           /* chosen afresh at each step of a symbolic system */
    const Expr *definition;  /* a named predicate: the name stands for this expression in frame 0 */
    const MemberTest *tests; /* borrowed */
    size_t test_count;
} Variable;

typedef struct Signature Signature;

Signature *signature_new(void);
void signature_free(Signature *signature);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Signature, signature_free)

/* Copies the name and the symbols. Ids count from 0, and those of costs from FIRST_COST_VARIABLE. A name that
 * is in use passes to the new variable. */
VariableId signature_add(Signature *signature, Variable variable);
/* Gives a SORT_SYMBOL those of these values that it lacks; or takes all away. */
void signature_add_symbols(Signature *signature, VariableId variable, const Symbol *symbols, size_t count);
void signature_clear_symbols(Signature *signature, VariableId variable);
/* Widens the range of a SORT_INT to hold this one too; or gives it this one, if it has none. */
void signature_widen(Signature *signature, VariableId variable, ValueRange range);
/* Another name for a variable, as `A` is for `action`. */
void signature_alias(Signature *signature, const char *name, VariableId variable);
bool signature_find(const Signature *signature, const char *name, VariableId *variable);
const Variable *signature_variable(const Signature *signature, VariableId variable);
/* How many variables it has apart from the costs, and how many costs. */
size_t signature_size(const Signature *signature);
size_t signature_cost_count(const Signature *signature);
static inline bool variable_is_cost(VariableId variable) {
    return variable >= FIRST_COST_VARIABLE && variable < FIRST_KNOWLEDGE_VARIABLE;
}
/* Every name, aliases too, in the order of their arrival. */
const char *const *signature_names(const Signature *signature, size_t *count);

/* The variable's symbol that is spelt so or, failing that, so in other letter case; or 0. */
Symbol variable_symbol_like(const Variable *variable, const char *word);

/* What `left = right` means in a formula, where a side may be a variable with member tests. */
const Expr *signature_equality(const Signature *signature, ExprPool *pool, const Expr *left,
                               const Expr *right);
