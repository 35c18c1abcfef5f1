/* Deadlines rounded to multiples of a grain. A window that starts again and again, as on a patrol, then has a
 * few countdowns at each step and not hundreds. Rounded down they serve to find plans, and rounded up to rule
 * them out. */
#pragma once

#include "engine/progression/residual.h"

typedef struct Rounding Rounding;

typedef struct Grain {
    Time steps;     /* 0 for none */
    bool rounds_up; /* the residual is then done no later on any runs */
} Grain;

/* The length of the shortest window above `longest` that can start after step 0, or 0 if there is none. */
Time rounding_widest_grain(const Residuals *store, Residual body, Time longest);
/* It lives as long as the arena. */
Rounding *rounding_new(Arena *arena, Residuals *store, Residual body, Grain grain);
/* Of a residual that is about to read that step. */
Residual rounding_apply(Rounding *rounding, Residual residual, Time step);
