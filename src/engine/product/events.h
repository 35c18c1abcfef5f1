/* LTL over the events of a network. A position is a visible action. A run is fair if each file takes part in
 * infinitely many. */
#pragma once

#include "engine/ltl/tableau.h"
#include "engine/product/schedule.h"
#include "model/network/network.h"

typedef struct EventLogic {
    const Network *network;
    Budget *budget;
    Interner pool;
    Sets *sets;
    Tableau *tableau;
    uint64_t visited; /* by all its searches */
} EventLogic;

EventLogic *events_new(const Network *network, Budget *budget);
void events_free(EventLogic *logic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EventLogic, events_free)

/* True at the positions in which the component takes part. */
Nnf events_scope(EventLogic *logic, uint32_t component);
/* The formula as it reads on the positions in `scope`, from one of them. */
Nnf events_translate(EventLogic *logic, const Temporal *formula, Nnf scope);
/* Sets `marks` for the actions that fire an event of the formula. */
void events_mark(const Network *network, const Temporal *formula, bool *marks);

/* A fair run of `lts` that satisfies `formula`. NULL if there is none or the budget stopped. */
Schedule *events_find_run(EventLogic *logic, Lts *lts, uint32_t formula, uint32_t polish);
