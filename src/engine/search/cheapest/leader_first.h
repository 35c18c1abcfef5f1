/* Prioritized planning for a trace and its decoys. The *leader* is planned as if each atom about the others
 * had the value that helps, which gives a lower bound. The others are then sought along that plan, nearest to
 * it first. If they are found, the plan is the best.
 *
 * It stands in for a sweep where the others have too many states to be bits, as with a battery, or are tied
 * to each other. */
#pragma once

#include "engine/search/cheapest/cheapest_first.h"

typedef struct LeaderFirst LeaderFirst;

/* NULL where it does not apply. It copies the query, lives as long as the arena, and borrows the rest. */
LeaderFirst *leader_first_new(Arena *arena, const Query *query, Tallies *tallies, CostHeuristic *heuristic);
/* As cheapest_first_run. */
Outcome leader_first_run(LeaderFirst *search, Quota quota, Wanted wanted, Score *score);
/* The others cannot follow the leader's plan, and it tries no second one. */
bool leader_first_is_stuck(const LeaderFirst *search);
