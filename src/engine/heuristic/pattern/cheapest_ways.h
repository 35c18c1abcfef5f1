/* How the cheapest ways of a pattern database can be timed. Among them, a window that opens late asks for one
 * that can take long enough to get there, and then favours the one with the least left to do.
 *
 * A *phase* ends at some states, and its sequel follows. Only the nodes on the cheapest ways from those that
 * are asked about are ever looked at. */
#pragma once

#include "engine/heuristic/pattern/pattern_database.h"

typedef struct PatternPhase PatternPhase;

typedef struct PhaseEnd {
    Bits states;
    Stage stage;        /* of the sequel, or NO_STAGE if that is not known */
    PatternPhase *next; /* the first phase of the sequel */
    Time wait;          /* `next` ends no sooner than so many steps after this one */
} PhaseEnd;

/* Of all the cheapest ways from a node. */
typedef struct PhaseTimes {
    Time longest; /* none takes more steps to end the phase. FOREVER if one can wait; -1 if none ends it */
    Time after;   /* none takes fewer from there until it is done */
    Time total;   /* nor fewer in all */
} PhaseTimes;

/* If the phase cannot end before that step. */
static inline Time phase_times_least(PhaseTimes times, Time earliest) {
    return MAX(times.total, earliest + times.after);
}

/* With no `end` it is the last phase, which ends when a way is done, or any number of free steps later. It
 * lives as long as the arena. */
PatternPhase *pattern_phase_new(Arena *arena, const PatternDatabase *to_ends, const PhaseEnd *end,
                                Work *work);
/* The node has a way to an end. */
PhaseTimes pattern_phase_times(PatternPhase *phase, PatternNode node);
