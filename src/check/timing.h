/* A timing as a transition system beside the traces. Its state is the backlog of each trace: the steps that
 * the trace has taken and the formula has yet to read, one for each pause so far. */
#pragma once

#include "check/allowance.h"

typedef struct Timings Timings;

/* If `shown` is a result with a timing, that is followed; after it every trace advances, unless it goes on
 * freely. */
Timings *timings_new(const Spec *spec, const Result *shown, bool goes_on_freely, Allowance *allowance);
void timings_free(Timings *timings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timings, timings_free)

/* Returns the steps that the formula reads at that time, when the traces take `steps`; both are by frame.
 * `*count` is how many states may follow. */
const Step *timings_step(Timings *timings, uint32_t state, const Step *steps, Time time, size_t *count);
/* One of those states. Before any step there is one: the initial state. */
uint32_t timings_successor(const Timings *timings, size_t index);
