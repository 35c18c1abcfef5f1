/* An observed machine: the product of a machine with the observers of some `knows`. It has the runs of its
 * base, and answers their variables too.
 *
 * It is built as it is walked, so unlike other machines it is for one thread, and its `state_count` says
 * nothing. A variable of knowledge reads `step.to`. */
#pragma once

#include "base/budget.h"
#include "model/observer/automaton.h"

typedef struct Observers {
    const Machine *world;       /* the base, or the machine that the base follows */
    const Knowledge *knowledge; /* of the Spec */
    const VariableId *variables;
    size_t count;
    size_t horizon; /* no later step will be read */
    const Budget *budget;
    uint64_t *nanoseconds; /* it adds its work here */
} Observers;

/* It copies `observers` with its variables, and lives as long as the arena. */
const Machine *observed_machine_new(Arena *arena, const Machine *base, const Observers *observers);
bool machine_is_observed(const Machine *machine);
const Observers *observed_by(const Machine *machine);

/* The initial state, and the step from `state`, that lie over those of the base. */
State observed_start(const Machine *machine, State base);
Step observed_step(const Machine *machine, State state, Step base);

/* Which way a variable should go for a run to do better. Either of the two middle ones is a bit. */
typedef enum Preference { PREFERS_NEITHER, PREFERS_TRUE, PREFERS_FALSE, PREFERS_BOTH } Preference;

/* These take two states over one state of the base, and a Preference for each of its variables. */
bool observed_is_as_good(const Machine *machine, State state, State other, const Preference *preferences);
/* A state that is as good as both, or NO_STATE. */
State observed_merge(const Machine *machine, State a, State b, const Preference *preferences);
/* It is smaller for a state that is better. */
size_t observed_rank(const Machine *machine, State state, const Preference *preferences);
