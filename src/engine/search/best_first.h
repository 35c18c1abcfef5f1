/* The search over the moves of a query's leading traces. It can be put down and taken up again. */
#pragma once

#include "engine/search/query.h"

typedef enum Strategy {
    /* These two are complete. */
    STRATEGY_EARLIEST, /* by the least step at which it may be done, and so finds the earliest */
    STRATEGY_DEEPEST,  /* depth first */
    /* Goes only where some trace has not been, with the first and smallest rest. STATUS_NONE proves nothing.
     */
    STRATEGY_NARROW,
    /* Keeps at each place only the cases that all visits share, smallest first, and ignores time.
     * STATUS_FOUND proves nothing, and comes with no runs. It needs `rows_apply`. */
    STRATEGY_MERGING,
} Strategy;

typedef struct BestFirst BestFirst;

/* For their first `guided` steps the leading traces follow the solver's runs. Copies the query. */
BestFirst *best_first_new(const Query *query, Strategy strategy, Time guided);
void best_first_free(BestFirst *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BestFirst, best_first_free)

/* From now on, only what is done by that step counts. */
void best_first_limit(BestFirst *search, Time horizon);
Status best_first_run(BestFirst *search, Quota quota, Time *done);
