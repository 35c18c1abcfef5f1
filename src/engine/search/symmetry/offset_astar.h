/* A* over (formation, cell), with a table of arrival times in place of a tree. A time in the table is the
 * least that is known, and cells are expanded in the order of their bounds, so it finds the earliest plan, or
 * refutes. */
#pragma once

#include "engine/search/query.h"

typedef struct OffsetAStar OffsetAStar;

/* NULL if formations do not suit the query. It borrows the query, and lives as long as the arena. */
OffsetAStar *offset_astar_new(Arena *arena, const Query *query);
/* Within a limited number of expansions, it also pauses as soon as the traces do not keep together. With
 * OUTCOME_FOUND, the runs of the first block are in the solver. */
Outcome offset_astar_run(OffsetAStar *search, Quota quota, Time *done);
/* Whether more turns would be wasted on it. */
bool offset_astar_is_hopeless(const OffsetAStar *search);
/* The rank that it has come to. */
Time offset_astar_rank(const OffsetAStar *search);
