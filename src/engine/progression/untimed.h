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
    bool keeps_waits;  /* a window then still opens when it did, and never closes */
    Interner *known;   /* a residual -> Residual */
} Untiming;

Residual residual_untimed(const Untiming *how, Residual residual);
/* Of one that is untimed, with or without its waits: splits off what must be done before all the rest. False
 * if there is no such part. */
bool untimed_split(Residuals *store, Residual untimed, Residual *first, Residual *rest);
/* Done when either is. */
Residual untimed_either(const Untiming *how, Residual a, Residual b);
