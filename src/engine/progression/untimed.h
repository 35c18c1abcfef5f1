/* A residual without its windows' limits, and without the atoms that are of no interest. It has few futures,
 * and on any runs on which the residual is done, it is done no later.
 *
 * Unlike a relaxed residual, it lets the right side of `*` start at any step after the left is done. That is
 * what allows the left side to be done sooner. */
#pragma once

#include "base/interner.h"
#include "engine/progression/residual.h"

typedef struct Untiming {
    Residuals *store;
    AtomFilter *keeps;
    const void *context;
    Time longest_hold; /* longer ones are cut to this */
    Interner *known;   /* a residual -> Residual */
} Untiming;

Residual residual_untimed(const Untiming *how, Residual residual);
/* Done when either is. */
Residual untimed_either(const Untiming *how, Residual a, Residual b);
