/* A* (Hart, Nilsson and Raphael, 1968) over the moves of a query's leading traces, and its variants: depth
 * first, novelty pruning and simulation. A node is their states and a belief, and its cost is the step. It
 * can be paused and taken up again. */
#pragma once

#include "engine/search/cartesian/corridor.h"
#include "engine/search/closed_list.h"

typedef struct AStar AStar;

/* For their first `guided` steps the leading traces follow the solver's runs. It copies the query, and lives
 * as long as the arena. */
AStar *astar_new(Arena *arena, const Query *query, Strategy strategy, Time guided);
/* From now on, only what is done by that step counts. */
void astar_limit(AStar *search, Time horizon);
/* Before it runs: it keeps to the corridor, and takes it that nothing is done before `least`. */
void astar_confine(AStar *search, const Corridor *corridor, Time least);
/* How many visits a beam search keeps at each step. It mostly prefers those whose furthest case is
 * nearest to its end. A serial one takes the cases one by one, the nearest first: that is slower to finish,
 * but cannot be torn between two. */
void astar_set_width(AStar *search, size_t width, bool is_serial);
/* The rank that it has come to. */
Time astar_rank(const AStar *search);
/* With OUTCOME_FOUND, the runs of the first block are in the solver. */
Outcome astar_run(AStar *search, Quota quota, Time *done);
