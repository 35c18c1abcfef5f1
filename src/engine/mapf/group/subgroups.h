/* Decides a complete schedule for a few traces by their groups: each pair may refute it, and a group of them
 * all may also find the paths. */
#pragma once

#include "engine/mapf/planners/conflict_repair.h"

/* For the members of an agent that is not reserved. With OUTCOME_FOUND they have paths, which may conflict
 * with those of other agents. */
Outcome groups_plan_agent(ConflictRepair *repair, MetaAgent *agent);
/* Whether that can find paths, given enough work. */
bool agent_is_group(Team *team, const MetaAgent *agent);

/* For a small team of several agents, all reserved. With OUTCOME_FOUND their paths have no conflict. */
Outcome groups_plan_team(ConflictRepair *repair);

/* Where a group has refuted one finish after another, it tries whole windows of them, up to `latest`. Returns
 * the first finish from that one on that is not refuted. */
Time groups_leap(Team *team, Time finish, Time latest);

/* After some planning: whether the team needs groups, and they are likely to go on to the end. */
bool groups_are_promising(Team *team);
