/* What the parts of the reader of Sally's MCMT share: mcmt.c has the commands, mcmt_term.c the names and
 * special forms, and mcmt_operator.c the operators. */
#pragma once

#include "model/read/sexpr.h"
#include "model/system/system.h"

enum { MCMT_WIDEST = 4096 };

typedef struct StateType {
    Signature *signature;
    GHashTable *predicates, *transitions; /* name -> Expr */
    GPtrArray *predicate_names;           /* in the order of the file */
    const Expr *legal_state, *legal_input;
} StateType;

typedef enum McmtPlace { IN_CONSTANT, IN_STATE_FORMULA, IN_INPUT_FORMULA, IN_TRANSITION } McmtPlace;

/* In a transition Sally writes `state.x` and `input.i`, and a bare name is a constant's. One of its options
 * makes the state's names bare, and another the inputs'; they then hide constants. The files show which they
 * need. */
typedef struct BareNames {
    bool needed;  /* something in the files has no meaning without the option */
    bool matters; /* a name has another meaning with it */
} BareNames;

typedef struct McmtDialect {
    BareNames states, inputs;
} McmtDialect;

/* What a term may name. */
typedef struct McmtScope {
    SystemModel *model;
    Diagnostics *diagnostics;
    GHashTable *constants; /* name -> Expr; also the lets that are open */
    McmtDialect *dialect;
    McmtPlace place;
    const StateType *type; /* NULL for IN_CONSTANT */
} McmtScope;

/* Each returns NULL, or false, after an error. */
const Expr *mcmt_term(const McmtScope *scope, const Sexpr *term);
const Expr *mcmt_condition(const McmtScope *scope, const Sexpr *term);
/* The list `term` as an operator and its arguments, which have been read. */
const Expr *mcmt_apply(const McmtScope *scope, const Sexpr *term, const Expr **args);
/* Whether the two could be compared, or be the branches of a choice; the error points at `second_term`. */
bool mcmt_compatible(const McmtScope *scope, const Expr *first, const Expr *second, const Sexpr *second_term);
/* A decimal numeral within least..most. */
bool mcmt_index(Diagnostics *diagnostics, const Sexpr *term, uint32_t least, uint32_t most, uint32_t *index);
/* Whether the term is fit to be declared as a name. */
bool mcmt_is_name(Diagnostics *diagnostics, const Sexpr *term);
/* Reports a name that is not among the keys of a table. Returns false. */
bool mcmt_unknown(Diagnostics *diagnostics, const Sexpr *name, const char *kind, GHashTable *known);
