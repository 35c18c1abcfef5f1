/* Arc consistency (Mackworth, 1977) for the atoms that tie two traces: a state leaves a box if no state of
 * the other trace gives the atom its value. An atom about the distance is worked out on whole sets of cells,
 * and any other on the classes of states that it cannot tell apart. One that has too many of those removes
 * nothing. */
#pragma once

#include "engine/search/cartesian/box.h"

typedef struct Literal {
    const Atom *atom;
    bool value;
} Literal;

/* The states of one trace that an atom cannot tell apart. */
typedef struct Side {
    Frame frame;
    size_t count;
    Bits *members; /* by class */
} Side;

typedef struct Arcs Arcs;

/* It lives as long as the arena. */
Arcs *arcs_new(Arena *arena, Solver *solver);

/* Whether the atom reads the states of two traces and no move, or keeps traces apart. */
static inline bool atom_is_arc(const Atom *atom) {
    return atom->expr->op == EXPR_APART || (atom->expr->support->count == 2 && !atom->acting);
}

/* The classes of an arc's first trace, or NULL if it is not worked out on classes. */
const Side *arcs_first_side(Arcs *arcs, const Atom *atom);

/* Narrows the box to where all the literals can be true, which are arcs. False if that is nowhere. */
bool arcs_revise(Arcs *arcs, const Literal *literals, size_t count, Box *box);
/* The same, class by class, so that it sees more of what the literals rule out together. It costs more. */
bool arcs_revise_by_class(Arcs *arcs, const Literal *literals, size_t count, Box *box);
