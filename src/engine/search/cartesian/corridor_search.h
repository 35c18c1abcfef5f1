/* The search for a plan that is done by one step, inside a box graph's corridor. A short A* comes first.
 * Where the corridor has combinations of states that lead nowhere, that is soon lost, and short searches of
 * labelled corridors follow: one for each trace that can be labelled first. The last search is complete. */
#pragma once

#include "engine/search/cartesian/box_graph.h"

typedef struct CorridorSearch CorridorSearch;

/* Nothing is done before `least`. It borrows the query and the graph, and lives as long as the arena. */
CorridorSearch *corridor_search_new(Arena *arena, const Query *query, BoxGraph *graph, Time least, Time last);
/* It also pauses between its searches. With OUTCOME_FOUND, the runs are in the solver. */
Outcome corridor_search_run(CorridorSearch *search, Quota *quota, Time *done);

/* Why the short searches have failed, as far as it can tell. */
typedef enum Obstacle {
    OBSTACLE_NONE,      /* they are not over */
    OBSTACLE_BOXES,     /* it has found no runs that do even the graph's body */
    OBSTACLE_DEADLINES, /* it has, so the real body asks for more */
} Obstacle;
Obstacle corridor_search_obstacle(const CorridorSearch *search);
