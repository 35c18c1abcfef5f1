/* A fact that stays true once it is: `once(s)`, `initially(s)` or a disjunction of such. Its alibis are the
 * paths that start in some states and keep out of others. */
#pragma once

#include "engine/core/distance_cache.h"
#include "expr/knowledge.h"

/* Whether the fact is such, and the observer has companions. */
bool knowledge_lasts(const Knowledge *knowledge);

typedef struct LastingFact {
    Bits secret;          /* the states that a `once` asks about */
    Bits first_alibis;    /* the initial states that no `initially` is true of */
    const Distance *away; /* by state: from the secret */
    Distance widest;      /* of those that are not FAR */
} LastingFact;

/* What it points to lives as long as the arena. */
LastingFact lasting_fact_on(Arena *arena, const Machine *world, const Expr *fact, Work *work);
