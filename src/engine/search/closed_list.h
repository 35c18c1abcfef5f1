/* The closed list of A*, with dominance pruning: the tree that a search has grown, and whether a further
 * visit would add anything to it. The visits that are kept at one place form an antichain. */
#pragma once

#include "engine/search/observer_states.h"
#include "engine/search/resource_states.h"

/* The order in which astar.c expands visits, and which of them the closed list keeps. */
typedef enum Strategy {
    /* These two are complete. The first goes by the step plus the heuristic, so it finds the earliest plan.
     */
    STRATEGY_ASTAR,
    STRATEGY_DEPTH_FIRST,
    /* Novelty pruning (Lipovetzky and Geffner, 2012): it goes only where some trace has not been, with the
     * first and smallest belief. It finds plans, and its OUTCOME_NONE_EXISTS proves nothing. */
    STRATEGY_NOVELTY,
    /* See simulation.h. Its OUTCOME_FOUND proves nothing, and comes with no runs. */
    STRATEGY_SIMULATION,
    /* The first trace follows the solver's run, and the visits in which the others are nearest to it come
     * first. Its OUTCOME_NONE_EXISTS proves nothing. */
    STRATEGY_ESCORT,
    /* Beam search: step by step, it keeps only the visits that seem nearest to the end. Its plan may not be
     * the earliest, and its OUTCOME_NONE_EXISTS proves nothing. */
    STRATEGY_BEAM,
} Strategy;

typedef uint32_t VisitId; /* from 1 */

/* A node of the search. */
typedef struct Visit {
    VisitId parent;
    VisitId older;   /* at the same place */
    VisitId waiting; /* the next in its queue */
    uint32_t place;  /* its number in `places` */
    Belief belief;
    ObservedTuple observed; /* 0 without observers */
    Time time : 31;
    bool superseded : 1;
    uint32_t signature; /* its belief's */
} Visit;

typedef struct ClosedList {
    BeliefSpace *space;
    Strategy strategy;
    ObserverStates *observers; /* or NULL */
    ResourceStates *resources; /* likewise */
    Tallies *tallies;          /* likewise */
    size_t width;              /* the number of leading traces */
    VECTOR(Visit) visits;      /* by id */
    VECTOR(Step) moves;        /* for each id, the `width` steps that led to it */
    VECTOR(Cost) counts;       /* for each id, its tally */
    Interner places;  /* the states of the leading traces and the shape of the belief -> the newest VisitId */
    Interner crowded; /* a place with too many visits to compare with, and a belief -> the latest VisitId */
    Interner novelties; /* a trace, its state and a shape */
    uint32_t *key;
    State *states;
} ClosedList;

/* With tallies, visits are compared by those before their steps. It lives as long as the arena. */
ClosedList *closed_list_new(Arena *arena, BeliefSpace *space, Strategy strategy, Tallies *tallies);

static inline Visit *visit_at(const ClosedList *list, VisitId id) { return &list->visits.items[id]; }

static inline const Cost *visit_tally(const ClosedList *list, VisitId id) {
    return list->counts.items + id * list->tallies->width;
}

/* Of the leading traces. Valid until the next call. */
const State *visit_states(const ClosedList *list, VisitId id);

/* How many cases and states it holds open against the leading traces. A smaller one tends to be better. */
size_t visit_size(const ClosedList *list, const Visit *visit);

/* Records the joint move from `parent`, unless an earlier visit is as good: then it returns 0. The belief has
 * not failed, and `tally` is NULL without tallies. */
VisitId closed_list_add(ClosedList *list, VisitId parent, Belief belief, Time time, const Cost *tally);
/* Makes the joint move the one that led to that visit. */
void closed_list_restage(const ClosedList *list, VisitId id);
/* Gives the solver the runs that lead to `last`, and then the joint move, which settles the belief as `end`.
 */
void closed_list_write_runs(const ClosedList *list, VisitId last, Residual end);
