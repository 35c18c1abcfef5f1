/* Formula progression, straight from the table in docs/language.md. It is the checker's own, and simplifies
 * almost nothing; engine/progression does the same job for the engines.
 *
 * An obligation is what is left of a formula after some steps. Equal numbers have equal futures. */
#pragma once

#include "check/allowance.h"

typedef uint32_t Obligation;
enum {
    OBLIGATION_FAILED, /* it is never done, whatever follows */
    OBLIGATION_DONE,   /* it was done at the step just read */
    FIRST_OPEN_OBLIGATION,
};

static inline bool obligation_is_open(Obligation obligation) { return obligation >= FIRST_OPEN_OBLIGATION; }

/* A bit for each trace. The last stands for all traces from there on. */
typedef uint64_t TraceSet;

static inline TraceSet trace_set_of(Frame frame) { return (TraceSet)1 << MIN(frame, 63); }

typedef struct Reads {
    TraceSet ever;    /* the traces that are read, now or later */
    TraceSet actions; /* those of which more is read than the next step's state: its move, or a `knows` */
} Reads;

typedef struct Progression Progression;

/* It charges its work to the allowance. */
Progression *progression_new(Allowance *allowance);
void progression_free(Progression *progression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progression, progression_free)

/* Before the first step. */
Obligation progression_begin(Progression *progression, const Formula *formula);
/* After one more step, at which `holds` tells the truth of state formulas. The obligation is open. */
typedef bool StateTest(const void *context, const Expr *state);
Obligation progression_step(Progression *progression, Obligation obligation, StateTest *holds,
                            const void *context);

/* An open obligation is done within so many more steps whatever happens, or NEVER if that is not plain. */
Time progression_sure_within(const Progression *progression, Obligation obligation);
Reads progression_reads(const Progression *progression, Obligation obligation);
Reads progression_state_reads(Progression *progression, const Expr *state);
TraceSet progression_formula_reads(Progression *progression, const Formula *formula);

/* A subformula that starts with the whole, under `&`, `|`, `!`, `while`, `by` or `before`. */
typedef struct Part {
    const Formula *formula;
    bool negative; /* the whole is easier if it is never done */
    bool may_tie;  /* it is the right side of `by`, so being done at the last step changes nothing */
} Part;

typedef enum Pruning { PRUNE_NOTHING, PRUNE_PART, PRUNE_WITHIN } Pruning;
typedef Pruning Pruner(void *context, Part part);

/* As progression_begin, with the parts that the pruner picks taken as never done. */
Obligation progression_begin_pruned(Progression *progression, Part whole, Pruner *pruner, void *context);
