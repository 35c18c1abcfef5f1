/* CTL by labelling: each subformula's set of states, found by walking the edges backwards once. */
#pragma once

#include "engine/ctl/state_set.h"
#include "model/edges.h"
#include "problem/problem.h"

typedef struct Labelling {
    const Machine *machine;
    Budget *budget;
    State *states; /* the reachable ones, in rising order. What a set says of others means nothing */
    size_t state_count;
    Edges successors;   /* of those */
    Edges predecessors; /* made when first needed */
    GPtrArray *sets;    /* by the id of a subformula; NULL until it is known */
    Effort effort;
} Labelling;

/* For a QUESTION_CTL, with no set known yet. */
Labelling labelling_start(const Problem *problem);
void labelling_clear(Labelling *labelling);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Labelling, labelling_clear)

/* The states that satisfy the formula, which the labelling keeps. NULL if the budget stops. */
const StateWord *labelling_of(Labelling *labelling, const Temporal *formula);
/* The first initial state that is not in the set. False if there is none. */
bool labelling_find_failing(const Labelling *labelling, const StateWord *set, State *state);
