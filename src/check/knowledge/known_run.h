/* The values of one `knows` along one run, worked out no further than they are asked for. */
#pragma once

#include "check/knowledge/automaton.h"

typedef struct KnownRun KnownRun;

/* It lives as long as the arena. `automaton` is of the same `knows` and allowance, or NULL to have one made.
 */
KnownRun *known_run_new(Arena *arena, const Machine *world, const Trace *trace, const Knowledge *knowledge,
                        KnowledgeAutomaton *automaton, Allowance *allowance);
/* For a new one. It starts from what `result` remembers of such a run, and leaves there what it has added
 * when its arena is freed. */
void known_run_share(KnownRun *run, const Result *result);
/* TRUTH_UNKNOWN if the allowance does not suffice. */
Truth known_run_value(KnownRun *run, size_t step);
