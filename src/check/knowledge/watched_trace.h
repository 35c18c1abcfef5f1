/* A quantified trace in product with the automaton of each `knows` that the formula reads of it. The product
 * is built as far as it is read, and has its own numbers for states. */
#pragma once

#include "check/allowance.h"

typedef struct WatchedTrace WatchedTrace;

/* `uses` are the formula's knowledge variables. NULL if none is of that frame. It lives as long as the arena.
 * Once the allowance is spent, every answer is void. */
WatchedTrace *watched_trace_new(Arena *arena, const Problem *problem, Frame frame, const GPtrArray *uses,
                                Allowance *allowance);
/* From an initial state of the trace's machine. */
State watched_trace_start(WatchedTrace *trace, State initial);
State watched_trace_machine_state(const WatchedTrace *trace, State state);
/* The product's step from `state` by that step of the machine. */
Step watched_trace_step(WatchedTrace *trace, State state, Step move);
/* Of any variable, at a step that has been taken. A knowledge variable does not look at `step.to`. */
Value watched_trace_value(WatchedTrace *trace, VariableId variable, Step step);
