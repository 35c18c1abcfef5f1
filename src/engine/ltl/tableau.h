/* The automaton of LTL formulas, built one letter at a time as a search asks for it.
 *
 * A phase is the set of formulas that must hold from here on. A move leaves undone each until that it puts
 * off, so a run of the automaton is accepting when its cycle is fair in the sense of lasso.h. */
#pragma once

#include "engine/ltl/lasso.h"
#include "engine/ltl/nnf.h"

typedef struct TableauLetters {
    bool (*has_atom)(const void *context, uint32_t letter, uint32_t atom);
    /* NULL, or further duties that a letter leaves undone: a set of numbers from TABLEAU_OWN_DUTIES up. */
    uint32_t (*undone)(const void *context, uint32_t letter);
    const void *context;
} TableauLetters;

enum { TABLEAU_OWN_DUTIES = 1 << 30 };

typedef struct TableauMove {
    uint32_t next, undone;
} TableauMove;

/* The tableau owns them. */
typedef struct TableauMoves {
    const TableauMove *at;
    uint32_t count;
} TableauMoves;

typedef struct Tableau Tableau;

/* Borrows its arguments. The pool may go on growing. */
Tableau *tableau_new(const Interner *pool, Sets *sets, TableauLetters letters, Budget *budget);
void tableau_free(Tableau *tableau);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tableau, tableau_free)

uint32_t tableau_phase_of(Tableau *tableau, uint32_t formula);
uint32_t tableau_phase_count(const Tableau *tableau);
TableauMoves tableau_moves(Tableau *tableau, uint32_t phase, uint32_t letter);
/* Appends a LassoArc for each move, for a step of the system into `state`. */
void tableau_add_arcs(TableauMoves moves, uint32_t state, uint32_t label, GArray *arcs);
