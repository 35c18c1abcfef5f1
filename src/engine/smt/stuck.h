/* A run never ends: a state with no successor repeats. This finds those states of a symbolic system. */
#pragma once

#include "engine/smt/translate.h"

/* The condition, in frame 0 and in `pool`, under which a legal state has no successor: `false` for most
 * systems. NULL if Z3 cannot eliminate the quantifier within a fixed effort.
 *
 * The steps of runs are then `system->step`, or this with system_unchanged and `system->legal_input`. */
const Expr *system_stuck(const System *system, ExprPool *pool, Budget *budget);

ModelStart system_start(const System *system, Budget *budget);
