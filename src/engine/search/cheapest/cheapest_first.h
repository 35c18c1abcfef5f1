/* A* by score: the search of astar.h where a step has a cost apart from its time. A visit has a tally, and
 * the closed list keeps those that no other beats in tally, time left and resources (Mandow and Pérez de la
 * Cruz, 2010).
 *
 * Without objectives the score is the deadline, and it differs from astar.h only in its heuristic. */
#pragma once

#include "engine/heuristic/cost_heuristic.h"
#include "engine/search/cheapest/tally.h"

typedef struct CheapestFirst CheapestFirst;

/* With `greed`, it counts what is yet to be paid that many percent higher, and proves nothing about costs. It
 * copies the query, lives as long as the arena, and borrows the rest. */
CheapestFirst *cheapest_first_new(Arena *arena, const Query *query, Tallies *tallies,
                                  CostHeuristic *heuristic, uint64_t greed);

/* Once it has run: no plan is done before this step, whatever it costs. */
Time cheapest_first_soonest(const CheapestFirst *search);

typedef struct Wanted {
    const Score *below; /* a plan must have a lower score; may be NULL */
    Cost ceiling;       /* and no more of the second objective. It never rises from one run to the next */
} Wanted;

/* With OUTCOME_FOUND, the runs of the first block are in the solver, with that score; it can go on to the
 * next plan. With OUTCOME_UNDECIDED, the score is a lower bound. */
Outcome cheapest_first_run(CheapestFirst *search, Quota quota, Wanted wanted, Score *score);
