/* The search for a fair cycle in a graph that is unfolded as the search goes.
 *
 * Each arc names the duties that it leaves undone. A cycle is fair if no duty is left undone by
 * all of its arcs. */
#pragma once

#include "base/budget.h"
#include "engine/ltl/sets.h"

#include <glib.h>

/* A state of a system with a state of an observer. Both are small, dense numbers. */
typedef struct {
    uint32_t state;
    uint32_t phase;
} LassoNode;

/* What an arc leaves undone if it does nothing at all. */
#define LASSO_IDLE UINT32_MAX

typedef struct {
    LassoNode to;
    uint32_t undone; /* a set in the graph's `sets`, or LASSO_IDLE */
    uint32_t label;  /* the caller's */
} LassoArc;

typedef struct {
    const GArray *initial; /* of LassoNode */
    /* Appends the LassoArcs of `node` to `out`, the same each time. */
    void (*arcs)(void *context, LassoNode node, GArray *out);
    void *context;
    Sets *sets;
    /* Arcs that may be spent, after the first fair cycle, on looking for a nearer one. */
    uint32_t polish;
    bool is_small; /* the way to the cycle may be looked for in the whole graph */
} LassoGraph;

typedef struct {
    LassoNode from;
    uint32_t label, undone;
} LassoStep;

typedef struct {
    GArray *steps;  /* of LassoStep; NULL if there is no fair cycle or the budget ran out */
    uint32_t loop;  /* the last step leads to this one */
    uint32_t nodes; /* how many the search visited */
} Lasso;

/* The caller owns `steps`. Check the budget before reading NULL as a proof. */
Lasso lasso_find(const LassoGraph *graph, Budget *budget);
