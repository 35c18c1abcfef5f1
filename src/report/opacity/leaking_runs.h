/* The runs that the tables without a plan point to, each once, as leak1, leak2, and so on. */
#pragma once

#include "problem/opacity.h"

typedef struct LeakingRuns {
    GPtrArray *originals;
    Result *named; /* has a copy of each */
} LeakingRuns;

LeakingRuns leaking_runs_of(const OpacityAnswer *answer);
void leaking_runs_clear(LeakingRuns *runs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LeakingRuns, leaking_runs_clear)

/* NULL for the run of a plan. */
const char *leaking_run_name(const LeakingRuns *runs, const Trace *run);
