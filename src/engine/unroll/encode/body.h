/* The body of a formula as an and-inverter graph over its atoms. The time of each event is order-encoded: a
 * literal for each step says whether it has happened by then. Every operator turns the time of its start into
 * that of its end, so a chain of phases is linear in the bound although no phase knows when it starts. Only
 * the body of a window or a hold is encoded once for each start, and those are shared.
 *
 * This is a reading of the semantics of its own: it shares nothing with progression or the checker. */
#pragma once

#include "engine/unroll/circuit/aig.h"

typedef struct BodyHorizon {
    Time deadline;
    Time last_read; /* no later than that. After it no atom is read, and the body counts as done if it may be
                     */
} BodyHorizon;

/* An atom is a Boolean expression that is no connective. */
typedef Lit AtomReader(void *context, const Expr *atom, Time step);

typedef struct BodyQuery {
    const Formula *body;
    BodyHorizon horizon;
    const Time *earliest; /* NULL, or by formula id: no run has it done before this step */
    AtomReader *read;     /* called once at most for each atom and step */
    void *context;
    Lit *done_by; /* NULL, or room for a literal for each step to the deadline, all of which must be read */
} BodyQuery;

typedef struct EncodedBody {
    Lit done;       /* by the deadline */
    Time surely_by; /* the first step at which that is a constant truth, or NEVER */
} EncodedBody;

EncodedBody body_encode(Aig *aig, const BodyQuery *query);
/* Of a connective or an equivalence, from the literals of its arguments. */
Lit connective_encode(Aig *aig, const Expr *expr, const Lit *parts);
