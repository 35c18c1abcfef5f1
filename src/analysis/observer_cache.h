/* The observers that were made last. An observer remembers the steps that it has worked out, so many plans,
 * or many values of a constant, cost little more than one. */
#pragma once

#include "model/observer/observer.h"

typedef struct ObserverCache ObserverCache;

ObserverCache *observer_cache_new(const Budget *budget);
void observer_cache_free(ObserverCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ObserverCache, observer_cache_free)

/* One that is about to read step 0, valid until the next call. It borrows `world`, and nothing of the
 * Knowledge, whose expressions may be of any pool. */
Observer *observer_cache_get(ObserverCache *cache, const Machine *world, const Knowledge *knowledge);
