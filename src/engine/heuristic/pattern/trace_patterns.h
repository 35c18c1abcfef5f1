/* The pattern databases of one trace: what its own part of a residual will cost it at least, whatever the
 * other traces do and however long the windows are. Each is made when it is first asked for. */
#pragma once

#include "engine/heuristic/pattern/cheapest_ways.h"
#include "engine/heuristic/projection.h"
#include "engine/progression/untimed.h"
#include "problem/score.h"

/* A part of an objective that reads this trace alone, and is never negative. */
typedef struct OwnCost {
    size_t objective;
    const Expr *expr;
} OwnCost;

/* Which objectives a database adds up, in their order of rank. */
typedef struct Weighting {
    size_t first, count;
    Cost per_step[LIMIT_OBJECTIVES]; /* by objective: is added to each step, and leaves none negative */
} Weighting;

typedef struct TraceBound {
    Cost costs[LIMIT_OBJECTIVES]; /* by objective. Each holds where those before it are no more than given */
    size_t count;                 /* how many objectives of the weighting have one */
    Time steps;                   /* likewise; FOREVER if it cannot be done */
    bool misses_windows;          /* no way that costs so little fits them */
    bool is_provisional;          /* see trace_patterns_sharpen */
    PatternPhase *whole;          /* or NULL */
    PatternNode node;
} TraceBound;

/* False if it costs more than the bound to go on for that many steps. */
static inline bool trace_bound_may_last(const TraceBound *bound, Time steps) {
    if (bound->misses_windows) return false;
    return steps <= bound->steps || !bound->whole ||
           pattern_phase_times(bound->whole, bound->node).longest >= steps;
}

typedef struct TracePatterns TracePatterns;

typedef struct PatternTrace {
    Projection *projection;
    Work *work;
    const Machine *machine;
    Frame frame;
    Residual body; /* all residuals are what is left of it */
    const OwnCost *costs;
    size_t cost_count;
} PatternTrace;

/* Whether the trace has a heading, a key or the like, of which distances between regions know too little. */
bool trace_needs_patterns(const Machine *machine);

/* NULL if it is too large. It lives as long as the arena. */
TracePatterns *trace_patterns_new(Arena *arena, const PatternTrace *trace);
/* What a residual must be untimed with. */
const Untiming *trace_patterns_untiming(const TracePatterns *patterns);
/* The least that a step adds to the objective. */
Cost trace_patterns_least_step(const TracePatterns *patterns, size_t objective);
/* Returns its number, by which trace_patterns_bound knows it. */
size_t trace_patterns_add_weighting(TracePatterns *patterns, const Weighting *weighting);

/* From a state of the trace's machine, which the untimed residual is about to read. */
TraceBound trace_patterns_bound(TracePatterns *patterns, size_t weighting, Residual untimed, State state);
/* Does some more work on the bounds that were provisional, which may raise them. */
void trace_patterns_sharpen(TracePatterns *patterns);
