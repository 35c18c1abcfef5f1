/* A run never ends: a state with no successor repeats. This finds those states of a symbolic system. */
#pragma once

#include "engine/smt/translate.h"

/* The condition, in frame 0 and in `pool`, under which a legal state has no successor: `false` for most
 * systems. NULL if Z3 cannot eliminate the quantifier within a fixed effort.
 *
 * The steps of runs are then `system->step`, or this with system_unchanged and `system->legal_input`. */
const Expr *system_stuck(const System *system, ExprPool *pool, Budget *budget);

/* False only if Z3 shows that the system has no initial state. */
bool system_has_runs(const Model *model, Budget *budget);
