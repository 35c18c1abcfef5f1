/* A team whose formula reads `knows`, by abstraction and refinement. The team is planned as if each `knows`
 * had the value that helps, which gives a lower bound. If the plan will not do, each robot that spoils it is
 * planned alone with its observers, by `search`, which gives another bound. It then keeps that run, and the
 * others are planned round it. This finds plans and refutes, but may do neither. */
#pragma once

#include "engine/mapf/fixed_makespan.h"

/* Leaves its best plan and its bound in the planner. Returns NULL, or why more work would not help. */
const char *observed_team_plan(TeamPlanner *planner, EngineSolver *team);
