/* For a predicate on sets that stays true as a set grows: a smallest set of which it is true, and a smallest
 * set without which it is false. */
#pragma once

#include "problem/opacity.h"

typedef struct MonotonePredicate {
    size_t count; /* a set has a flag for each number below this */
    /* TRUTH_UNKNOWN ends the search. */
    Truth (*test)(void *context, const bool *set);
    /* Quicker, and may be false where `test` is true: whether the evidence of the last true test also shows
     * this set to be true. */
    Truth (*retest)(void *context, const bool *set);
    /* Called whenever a bound may have moved. The members last as long as the search's arena. */
    void (*report)(void *context, const LeastSet *sufficient, const LeastSet *cut);
    void *context;
} MonotonePredicate;

void monotone_minimise(const MonotonePredicate *predicate, Arena *arena, Budget *budget);
