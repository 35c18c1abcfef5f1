/* The earliest plan under observers, without telling apart the ways to a place. It is breadth first, within a
 * deadline that it raises until the body is done. All visits to a place at one step are merged into one,
 * whose observers are as good as any of theirs: where ignorance is wanted, they hold possible all that any
 * visit's do. So it takes polynomial time, and no plan is done sooner than it finds.
 *
 * Then it looks for real runs from the end backwards. At each step it takes a way in after which the rest of
 * the runs still does the body. Where one alibi serves throughout, as for `initially` and `once`, there is
 * always one. Otherwise it may be left with the bound alone. */
#pragma once

#include "engine/search/query.h"

typedef struct MergedSearch MergedSearch;

bool merged_search_applies(const Query *query);
/* It lives as long as the arena, and borrows the query, whose horizon may come down. */
MergedSearch *merged_search_new(Arena *arena, const Query *query);
/* No plan is done before `*least`, which it raises. With OUTCOME_FOUND one is done at that step, and its runs
 * are in the solver. */
Outcome merged_search_run(MergedSearch *search, Quota quota, Time *least);
/* Whether it has its bound, and found no runs for it. */
bool merged_search_is_stuck(const MergedSearch *search);
