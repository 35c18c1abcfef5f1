/* The atoms of a formula as literals, on traces that are known or encoded. */
#pragma once

#include "engine/unroll/circuit/order_encoding.h"
#include "engine/unroll/encode/finite_composition.h"
#include "model/joint_step.h"

typedef struct AtomEncoder {
    const FiniteComposition *composition;
    Aig *aig;
    const TraceBinding *bindings;
    Retiming retiming;
    JointStep known;
    Interner variables; /* from a copy's frame, a variable and a step to its OrderInt */
} AtomEncoder;

/* It lives as long as the graph, to which the bindings' copies belong. It borrows the bindings. */
AtomEncoder *atoms_new(const FiniteComposition *composition, Aig *aig, const TraceBinding *bindings);
/* Whether nothing that the atom depends on is open. */
bool atoms_are_bound(const AtomEncoder *atoms, const Expr *atom);
/* An AtomReader on an AtomEncoder. An atom that is not bound is a fresh input. */
Lit atoms_read(void *context, const Expr *atom, Time step);
/* An integer, or a state formula as 0 or 1, on bound traces that move in step. */
OrderInt atoms_number(AtomEncoder *atoms, const Expr *expr, Time step);
/* The action of a trace that is not open, at a step of its own. */
OrderInt atoms_action(AtomEncoder *atoms, Frame frame, Time step);

/* A part of the body from step 0, on bindings without copies. Only a constant `done` means anything. */
EncodedBody partially_evaluate(const FiniteComposition *composition, const TraceBinding *bindings,
                               const Formula *formula, BodyHorizon horizon);
