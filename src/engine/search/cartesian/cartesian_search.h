/* A search by Cartesian abstraction. The box graph of an easier body gives a lower bound, and A* looks for a
 * plan at that bound inside the corridor. If there is none, it tries corridors that end later and later. It
 * is complete, and quick where each trace can take its own way between the places at which the formula ties
 * them. */
#pragma once

#include "engine/search/query.h"

typedef struct CartesianSearch CartesianSearch;

bool boxes_apply(const Query *query);
/* Whether they leave out a robot's variables or a tie by actions, so that their corridor may say little. */
bool boxes_are_coarse(const Query *query);

/* It copies the query, and lives as long as the arena. */
CartesianSearch *cartesian_search_new(Arena *arena, const Query *query);
/* `*least` is a step before which the body is not done, and it raises that. With OUTCOME_FOUND, the body is
 * done at that step and the runs are in the solver. */
Outcome cartesian_search_run(CartesianSearch *search, Quota quota, Time *least);
/* Whether its graph has outgrown the memory that it may take. */
bool cartesian_search_is_stuck(const CartesianSearch *search);
/* Whether all that is left to it is a full search of a corridor. */
bool cartesian_search_lags(const CartesianSearch *search);
