/* Breadth-first search over zones, for systems that only compare differences of variables with constants:
 * clocks, timeouts and counters. It reaches depths that unrolling cannot.
 *
 * Bounds that no guard can tell apart are dropped, which makes the search finite. Z3 turns a path of zones
 * into a counterexample, or shows that too much was dropped, and it checks the union of the zones as an
 * invariant. */
#pragma once

#include "engine/invariant/safety.h"

typedef struct Zones Zones;

/* NULL if the system or a goal is of another kind. It borrows nothing. */
Zones *zones_new(const Safety *safety);
void zones_free(Zones *zones);

/* Goes on, for the same question or a copy of it. False if more effort would not help. */
bool zones_advance(Zones *zones, Safety *safety, Effort effort);
