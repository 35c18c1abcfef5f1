/* The values of one `knows` along one run, worked out no further than they are asked for. */
#pragma once

#include "check/allowance.h"

typedef struct KnownRun KnownRun;

/* It lives as long as the arena. It starts from what `result` remembers of such a run, and leaves there what
 * it has added when the arena is freed. */
KnownRun *known_run_new(Arena *arena, const Problem *problem, const Result *result, const Trace *trace,
                        const Knowledge *knowledge, Allowance *allowance);
/* TRUTH_UNKNOWN if the allowance does not suffice. */
Truth known_run_value(KnownRun *run, size_t step);
