/* The searches that are at work on one query: their turns, and the bound and the plan that they share.
 * query_portfolio.c decides which of them join. */
#pragma once

#include "engine/core/portfolio.h"
#include "engine/search/astar.h"
#include "engine/search/cartesian/cartesian_search.h"
#include "engine/search/cheapest/leader_first.h"
#include "engine/search/merged_search.h"
#include "engine/search/symmetry/offset_astar.h"

enum { MOST_ATTEMPTS = 19 };

typedef struct Portfolio Portfolio;

/* One search, of one of these kinds. */
typedef struct Attempt {
    Portfolio *portfolio;
    Arena *arena; /* NULL once it has nothing more to give */
    Residual body;
    Strategy strategy;
    uint64_t share;
    size_t head_start;   /* expansions that are left of it, if it has that in turns with others */
    Nanoseconds overrun; /* of its last turn */
    Time rank;           /* that it has come to, if it is an A*; else 0 */
    size_t width;        /* of a beam */
    bool is_serial;
    bool has_failed; /* with its last width */
    AStar *astar;
    OffsetAStar *offsets;
    MergedSearch *merged;
    CartesianSearch *cartesian;
    CheapestFirst *cheapest;
    LeaderFirst *leader_first;
} Attempt;

struct Portfolio {
    Solver *solver;
    Arena *arena;
    Query query;
    Query relaxed;           /* without long countdowns */
    Query abstracted;        /* nor fixed traces, nor `knows` */
    CostHeuristic *patterns; /* or NULL */
    Tallies *tallies;        /* with those */
    Attempt attempts[MOST_ATTEMPTS];
    size_t count;
    bool formations_serve; /* their search has answered for the abstracted body, or is still at it */
    Outcome outcome;
    Time done;
    Time least; /* an easier body is done no sooner */
    /* The runs that the solver is left with if nothing (better) is found; those of a plan, unless NEVER. */
    GArray **fallback;
    Time fallback_done;
};

/* It lives as long as the arena. */
Portfolio *attempts_begin(Arena *arena, const Query *query);
/* Leaves the best runs in the solver, and returns the step at which they are done, or NEVER. */
Time attempts_end(Portfolio *portfolio);

/* One for the caller to give a search, on the query or on an easier one. NULL if the query is answered. */
Attempt *attempt_add(Portfolio *portfolio, const Query *query, Strategy strategy, uint64_t share);
/* For one that has nothing more to give, or that got no search. */
static inline void attempt_retire(Attempt *attempt) { g_clear_pointer(&attempt->arena, arena_free); }
/* Gives it a beam search, twice as wide as its last. */
void attempt_widen_beam(Attempt *attempt);
/* In a turn, or out of turn for a head start. */
TurnEnd attempt_run(Attempt *attempt, Quota quota);

/* Until all have used their `head_start`. */
void attempts_share_head_starts(Portfolio *portfolio);
/* Until the query is answered, or the rounds have grown to `last_round`. */
void attempts_take_turns(Portfolio *portfolio, Nanoseconds last_round);
