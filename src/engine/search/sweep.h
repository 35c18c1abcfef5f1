/* A sweep: an existential trace is kept as the set of the states that it may be in, and not tried move by
 * move. Its run is read backwards at the end (bit_belief/backtrace.h). */
#pragma once

#include "engine/search/query.h"

/* The query with as many of its traces swept as separate, none of them one of `kept`. False if there is none
 * to sweep. The blocks lie in the arena. */
bool query_as_sweep(Arena *arena, const Query *query, FrameSet kept, Query *sweep);
