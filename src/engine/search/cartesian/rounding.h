/* Deadlines rounded down to multiples of a grain. A window that starts again and again, as on a patrol, then
 * has a few countdowns at each step and not hundreds. The body gets harder, so this serves only to find
 * plans. */
#pragma once

#include "engine/progression/residual.h"

typedef struct Rounding Rounding;

/* The length of the shortest window above `longest` that can start after step 0, or 0 if there is none. */
Time rounding_widest_grain(const Residuals *store, Residual body, Time longest);
/* It lives as long as the arena. */
Rounding *rounding_new(Arena *arena, Residuals *store, Residual body, Time grain);
/* Of a residual that is about to read that step. */
Residual rounding_apply(Rounding *rounding, Residual residual, Time step);
