/* Seeded random symbolic systems with a few dozen states, and those states written out as a graph. */
#pragma once

#include "model/system/system.h"

enum { SMALL_STATES = 24, SMALL_INPUTS = 2, SMALL_QUERIES = 3 };

/* The text of a .mcmt file with the state variables n, flag and z, and the input go. `differences` keeps to
 * difference logic. The caller frees it. */
char *small_system_text(GRand *random, bool differences);

typedef struct SmallSystem {
    const System *system;
    uint32_t initial;                                /* a bit for each state */
    uint32_t successors[SMALL_STATES][SMALL_INPUTS]; /* likewise */
} SmallSystem;

SmallSystem small_system_expand(const System *system);
/* The truth of a condition in which frame f has the state `states[f]` and the input `inputs[f]`. */
bool small_system_holds(const SmallSystem *small, const Expr *condition, const int *states,
                        const int *inputs);
/* The first step at which the goal can be false, or -1. */
int small_system_first_failure(const SmallSystem *small, const Expr *goal);
