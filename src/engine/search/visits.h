/* The tree that a search has grown, and whether a further visit would add anything to it. */
#pragma once

#include "engine/search/best_first.h"
#include "engine/search/inner.h"

typedef uint32_t VisitId; /* from 1 */

typedef struct Visit {
    VisitId parent;
    VisitId older;   /* at the same place */
    VisitId waiting; /* the next in its queue */
    uint32_t place;  /* the states of the leading traces, and the shape of the rest */
    Rest rest;
    Time time;
    bool superseded;
} Visit;

typedef struct Visits {
    Inner *inner;
    Strategy strategy;
    size_t width;   /* the number of leading traces */
    GArray *visits; /* by id */
    GArray *moves;  /* for each id, the `width` Steps that led to it */
    Interner places;
    GArray *newest;   /* by place */
    Interner crowded; /* (place, rest), where a place has too many visits to compare with */
    GArray *crowded_times;
    Interner novelties; /* (trace, state, shape), for a narrow search */
    uint32_t *key;
} Visits;

void visits_init(Visits *visits, Inner *inner, Strategy strategy);
void visits_clear(Visits *visits);

static inline Visit *visit_at(const Visits *visits, VisitId id) {
    return &g_array_index(visits->visits, Visit, id);
}

static inline const State *visit_states(const Visits *visits, const Visit *visit) {
    return visits->places.sequences[visit->place]->words;
}

/* Records the scene's move from `parent`, unless an earlier visit is as good: then it returns 0. */
VisitId visits_add(Visits *visits, VisitId parent, Rest rest, Time time);
/* Gives the solver the runs that lead to `last`, and then the scene's move, which settles the rest as `end`.
 */
void visits_write_runs(const Visits *visits, VisitId last, Residual end);
