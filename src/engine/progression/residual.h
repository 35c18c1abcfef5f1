/* Formula progression (Bacchus and Kabanza, 2000): a formula as a deterministic automaton that is built as it
 * is walked. A step rewrites the formula into what the remaining steps must satisfy, its residual.
 *
 * A residual is a small number in a store, countdowns included, so equal numbers have equal futures. Its own
 * clock starts at 0 with the next step that it reads.
 *
 *     Residual rest = residual_of(store, formula);
 *     for (Time step = 0; !residual_is_settled(rest); step++) rest = residual_step_on_values(store, rest,
 * read, …);
 *
 * If that ends with RESIDUAL_DONE, the formula is done at the last step read. */
#pragma once

#include "expr/evaluate.h"
#include "logic/hyper/formula.h"

typedef uint32_t Residual;
enum {
    RESIDUAL_FAILED, /* it is never done, whatever follows */
    RESIDUAL_DONE,   /* it was done at the step just read */
    RESIDUAL_NOW,    /* `true`: it is done at the next step read */
};

static inline bool residual_is_settled(Residual residual) { return residual <= RESIDUAL_DONE; }

/* A countdown that never runs out. */
enum { FOREVER = 1 << 29 };

/* A comparison or a proposition: a state formula with no connective on top. */
typedef struct Atom {
    const Expr *expr;
    uint32_t id; /* 0, 1, … in its store */
    FrameSet frames;
    FrameSet acting; /* the traces whose action it reads, or what is known of them */
    bool reads_knowledge;
} Atom;

typedef bool AtomFilter(const void *context, const Atom *atom);

typedef struct Residuals Residuals;

/* Cheap. One thread at a time may use a store. */
Residuals *residuals_new(void);
void residuals_free(Residuals *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Residuals, residuals_free)
/* One more than the largest residual. */
size_t residuals_size(const Residuals *store);
size_t residuals_atom_count(const Residuals *store);
const Atom *residuals_atom(const Residuals *store, uint32_t id);

/* Any formula or state formula of any pool. The store borrows it. */
Residual residual_of(Residuals *store, const Formula *formula);
Residual residual_of_state(Residuals *store, const Expr *state);
/* Done at that step whatever happens; RESIDUAL_FAILED for NEVER. */
Residual residual_clock(Residuals *store, Time step);
/* `residual`, if it is done by that step. */
Residual residual_by(Residuals *store, Residual residual, Time step);
/* Done once the failure of `residual` shows, which is by its latest step. For a state formula, `not`. */
Residual residual_fails(Residuals *store, Residual residual);

/* What is left after one more step. Only atoms that matter are asked for, perhaps twice, and the answer is
 * remembered. A settled residual stays as it is. */
typedef bool AtomTest(const void *context, const Atom *atom);
Residual residual_step(Residuals *store, Residual residual, AtomTest *test, const void *context);
/* The same, with the atoms evaluated on the values of variables. */
Residual residual_step_on_values(Residuals *store, Residual residual, VariableReader *read,
                                 const void *context);

/* The traces that it still speaks of. */
FrameSet residual_frames(const Residuals *store, Residual residual);
bool residual_may_read(const Residuals *store, Residual residual, const Atom *atom);
/* It is not done before the first, and is settled by the second, which may be FOREVER. */
Time residual_earliest(const Residuals *store, Residual residual);
Time residual_latest(const Residuals *store, Residual residual);

/* Equal for residuals that differ only in countdowns that can be compared. */
uint32_t residual_shape(const Residuals *store, Residual residual);
/* True only if, on any runs on which `worse` is done, `better` is done and no later. False unless both have
 * one shape. */
bool residual_dominates(const Residuals *store, Residual better, Residual worse);

/* The same up to step `last`, with every countdown that cannot run out by then made alike. */
Residual residual_clip(Residuals *store, Residual residual, Time last);
/* The same on all runs, without those countdowns above `longest` that outlast a window around them. */
Residual residual_open_inner_windows(Residuals *store, Residual residual, Time longest);
/* An easier residual, which is done no later on any runs, with as few countdowns above `longest` as can be.
 */
Residual residual_relax(Residuals *store, Residual residual, Time longest);
/* The same, but it keeps those that begin at step 0, since at any one step all runs agree on them. */
Residual residual_relax_restarts(Residuals *store, Residual residual, Time longest);
/* An easier residual that reads as little of those traces as can be; and likewise of what is known. */
Residual residual_abstract(Residuals *store, Residual residual, FrameSet hidden);
Residual residual_abstract_knowledge(Residuals *store, Residual residual);
/* A harder one, in which the atoms of those traces take the value that hinders. */
Residual residual_restrict(Residuals *store, Residual residual, FrameSet hidden);
/* The longest countdown in it that can run out. */
Time residual_longest_countdown(const Residuals *store, Residual residual);

/* State formulas on the next step: it fails unless the first is true, and is done if the second is. */
Residual residual_survives_if(Residuals *store, Residual residual);
Residual residual_done_if(Residuals *store, Residual residual);

/* A state formula as an expression. Without `actions`, the atoms that read one count as true. */
const Expr *residual_expr(const Residuals *store, ExprPool *pool, Residual state, bool actions);

typedef Truth AtomGuess(const void *context, const Atom *atom);
/* The value of a state formula when only some atoms are known. */
Truth residual_truth(const Residuals *store, Residual state, AtomGuess *guess, const void *context);
/* With constants for atoms that are known. Up to any step to which the runs keep those values, it is done
 * when the residual is. */
Residual residual_assume(Residuals *store, Residual residual, AtomGuess *guess, const void *context);
