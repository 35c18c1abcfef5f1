/* The earliest plan that does a mission and gives a lasting fact away (lasting_fact.h). It is A* over the
 * mission's graph and the sets of alibis, with antichains.
 *
 * An alibi that is where the real robot is can copy it until that next meets the secret, so the bound of such
 * a visit goes by way of the secret. Beyond some radius of the secret, the copy is the only alibi that is
 * kept, which leaves one visit at each node. Fewer alibis only help, so no plan is earlier than the one it
 * finds. If that plan has an alibi after all, the radius grows. */
#pragma once

#include "engine/search/two_way/mission_graph.h"
#include "expr/knowledge.h"

typedef struct EarliestLeak EarliestLeak;

/* It sets the waypoints of its copy of the mission, and lives as long as the arena. */
EarliestLeak *earliest_leak_new(Arena *arena, const Mission *mission, const Knowledge *knowledge, Work *work);
/* With OUTCOME_FOUND, `run` has the Steps of such a plan up to the one at which the fact is known. If the
 * work is not exhausted, OUTCOME_UNDECIDED is final. Otherwise another call goes on. */
Outcome earliest_leak_run(EarliestLeak *search, Time horizon, GArray *run);
/* No plan has done both before this step. The one that is found has, at this step. */
Time earliest_leak_bound(const EarliestLeak *search);
