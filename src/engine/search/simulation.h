/* A simulation of the leading traces by the inner one (Milner, 1971), computed forwards. This is what proves
 * opacity on large maps, where the beliefs would be too many to list.
 *
 * It is A* with one change. Where two visits to a place have cases in common, the place keeps only those, and
 * time is ignored. The kept belief is then a subset of the true one, however the place was reached. Fewer
 * cases only help the leading traces, so if even then they have no plan, they have none: it refutes the
 * query, and so proves a formula that leads with `forall … exists`. A plan that it finds proves nothing.
 *
 * A kept belief only shrinks, so it takes polynomial time as long as the visits to each place have cases in
 * common. Beliefs that have none are kept side by side. */
#pragma once

#include "engine/search/belief.h"

bool simulation_applies(const Query *query);
/* For the variant that `keeps_near`: it also drops the cases that are far from the first trace. */
bool near_simulation_applies(const Query *query);

/* What a place keeps of a new belief, given one that it has. */
Belief simulation_merge(BeliefSpace *space, Belief fresh, Belief known);
/* Small beliefs are expanded first, since they are the likeliest to last. */
Time simulation_rank(size_t size);
