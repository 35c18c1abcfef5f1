/* The admissible heuristic for `minimize`: a lower bound on what the totals and `done` will add to the score.
 *
 * Each leading trace has pattern databases (pattern/) for its own parts of the totals, and their bounds add
 * up. They ignore the windows, so these rules bring back the steps that are known to be left:
 *
 * - If a trace cannot fill those steps by any of its cheapest ways, it pays more.
 * - If every step costs something, that is paid for all those steps, and a database counts only the excess.
 */
#pragma once

#include "engine/core/successors.h"
#include "engine/heuristic/pattern/trace_patterns.h"

typedef struct CostHeuristic CostHeuristic;

/* What is left of the body, untimed. */
typedef Residual UntimedReader(void *context, const Untiming *how);

/* Where a search is. */
typedef struct Outlook {
    const Step *states; /* by frame, in `to` */
    FrameSet frames;    /* those that have one */
    Time steps;         /* the body is done no sooner */
    UntimedReader *untimed;
    void *context;
} Outlook;

typedef struct CostBound {
    Score score;         /* with the steps in the place of the deadline, FOREVER if it cannot be done */
    Cost second;         /* under RANKING_PARETO: for the second objective, whatever the first comes to */
    Time distance;       /* the steps of the traces' cheapest ways, added up, to break ties */
    bool is_provisional; /* cost_heuristic_sharpen may raise it */
} CostBound;

/* For the `leading` traces. Without a ranking it bounds the steps alone. It lives as long as the arena. */
CostHeuristic *cost_heuristic_new(Arena *arena, const Problem *problem, Ranking ranking, Block leading,
                                  Projection *projection, Residual body, Work *work);
CostBound cost_heuristic_bound(CostHeuristic *heuristic, const Outlook *outlook);
void cost_heuristic_sharpen(CostHeuristic *heuristic);
