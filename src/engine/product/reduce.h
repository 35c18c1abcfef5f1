/* Smaller transition systems with the same traces.
 *
 * A `view` maps each action to the one that is shown for it, or to LTS_TAU to hide it. A system
 * has finitely many edges at each state, so equal finite traces mean equal infinite ones too. */
#pragma once

#include "model/network/lts.h"

/* The view that shows the actions in `shown` and hides the rest. The caller frees it. */
uint32_t *reduce_view(const bool *shown, uint32_t action_count);

/* The smallest deterministic system with the traces of `lts` under `view`. NULL if the subset
 * construction would look at more than `effort` edges, or the budget ran out. */
Lts *reduce_to_dfa(Lts *lts, const uint32_t *view, uint64_t effort, Budget *budget);

/* reduce_to_dfa(), or the quotient by bisimulation where that is smaller or the other costly. NULL if `lts`
 * has more than `limit` states, or the budget ran out. */
Lts *reduce_system(Lts *lts, const uint32_t *view, uint32_t limit, Budget *budget);

/* The subset construction alone, on demand: state 0 is initial, and there is no hidden step.
 * Borrows `lts` and `view`. */
Lts *reduce_determinise(Lts *lts, const uint32_t *view, Budget *budget);
/* The edges that the subset construction has looked at so far. */
uint64_t reduce_effort(const Lts *determinised);

/* The quotient of an explored system by strong bisimulation, after `view` if it is not NULL. */
Lts *reduce_quotient(Lts *lts, const uint32_t *view, Budget *budget);
