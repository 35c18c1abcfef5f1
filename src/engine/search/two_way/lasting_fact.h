/* A fact that stays true once it is: `once(s)`, `initially(s)` or a disjunction of such. Its alibis are the
 * paths that start in some states and keep out of others. */
#pragma once

#include "engine/core/distance_cache.h"
#include "expr/knowledge.h"

/* Whether the fact is such, and the observer has companions. */
bool knowledge_lasts(const Knowledge *knowledge);
/* Where what it asks under EXPR_ONCE, or under EXPR_INITIALLY, is true. */
StateSet fact_states_under(DistanceCache *sets, const Machine *world, const Expr *fact, ExprOp past);
/* Adds the initial states that no `initially` of the fact is true of. */
void fact_add_first_alibis(DistanceCache *sets, const Machine *world, const Expr *fact, BitSet *alibis);
