/* Property-directed reachability by Z3's Spacer, with the system as three Horn clauses. */
#pragma once

#include "engine/invariant/safety.h"

/* Gives each goal that may hold a share of the effort, from scratch. A goal that fails is only marked as
 * doomed: Spacer's counterexamples need not be shortest. False if more effort would not help. */
bool pdr_attempt(Safety *safety, Effort effort);
