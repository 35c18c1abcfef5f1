/* `always` as a search for a plan: runs that start as it assumes and, keeping the assumption, come to a step
 * at which the goal is false. The window never closes, and the search ends as the states are finite. */
#pragma once

#include "engine/core/solver.h"

void always_solve_by(EngineSolver *planner, const Problem *problem, Result *result);
