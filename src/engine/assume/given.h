/* The assumptions that the user fixes: COMPONENT=FILE.tck or COMPONENT=LTL. */
#pragma once

#include "engine/assume/proof.h"

typedef struct Given {
    uint32_t component;
    Lts *automaton;     /* or else */
    TemporalSpec *spec; /* over the component's events */
} Given;

/* An array of Given that owns their contents, or NULL after an error. If the budget stops, some are left out.
 */
GArray *given_read(const Problem *problem, Diagnostics *diagnostics);
/* Adds them as lemmas, one for each conjunct of a formula. The proof takes the automata and borrows the rest.
 */
void given_add(GArray *given, Proof *proof);
