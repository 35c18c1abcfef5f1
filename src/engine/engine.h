/* The one interface of all engines, and the choice among them. */
#pragma once

#include "problem/result.h"

/* NULL if the engine takes the problem; else why not, to follow "the NAME engine …": "needs a finite model".
 * It is cheap, and does not look at `problem->machines`, which may not exist yet. */
typedef const char *EngineRefusal(const Problem *problem);

/* Fills the engine's fields of one fresh result for each property of the problem.
 *
 * For a bounded formula that holds and leads with `exists`: a ROLE_WITNESS for each leading binder, with
 * steps 0..done. For one that is violated and leads with `forall`: a ROLE_COUNTEREXAMPLE for each, of one
 * length, ending as soon as failure is certain. Under a timing the steps are those of the traces themselves,
 * not re-timed; `advances` is set when every binder is shown and the timing's quantifier is theirs.
 *
 * An engine that cannot tell leaves VERDICT_UNKNOWN: the budget stopped, `most_effort` is spent, or `reason`
 * says why more effort would not help. It always reports its `effort`. */
typedef void EngineSolver(const Problem *problem, Result *const *results);

/* The part that an engine plays in `auto`, which goes through those that take the problem in table order. */
typedef enum Turn {
    TURN_NONE,   /* only when asked for by name */
    TURN_WHOLE,  /* a specialist: it may spend all the effort */
    TURN_SHARED, /* it takes turns of growing effort with the others */
} Turn;

typedef struct Engine {
    const char *name, *help;
    Turn turn;
    EngineRefusal *refuses;
    EngineSolver *solve;
    bool (*suits)(const Problem *problem); /* whether `auto` should try it; NULL: always */
} Engine;

/* Each is defined in its own folder. `prove` runs bmc, kind and pdr side by side. */
EngineRefusal team_refuses, search_refuses, unroll_refuses, prove_refuses, bmc_refuses, kind_refuses,
    pdr_refuses, ctl_refuses, product_refuses, assume_refuses, ltl_refuses;
EngineSolver team_solve, search_solve, unroll_solve, prove_solve, bmc_solve, kind_solve, pdr_solve,
    product_solve, assume_solve, ltl_solve;

/* For --smt2: the unrolled problem as SMT-LIB. False if the budget stopped it. */
bool unroll_write_smt2(const Problem *problem, GString *out);
/* For --assume: whether `problem->assumptions` can be read and fit the network. */
bool assume_check_input(const Problem *problem, Diagnostics *diagnostics);

/* Every engine, `auto` first. */
const Engine *engine_list(size_t *count);
const Engine *engine_named(const char *name); /* or NULL */
/* Solves a problem with one property by `auto`, within its `most_effort`, and leaves no note in the budget.
 * The caller frees the result. */
Result *engine_ask(const Problem *problem);
