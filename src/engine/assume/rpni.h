/* Passive learning of a prefix-closed automaton, by merging the states of the samples' prefix tree (RPNI). */
#pragma once

#include "engine/product/schedule.h"

typedef struct Samples {
    const bool *alphabet;
    uint32_t action_count;
    const GPtrArray *accepted; /* finite Schedules over the alphabet */
    const GPtrArray *refused;  /* the same; each is accepted but for its last action */
} Samples;

/* A deterministic system that agrees with the samples, and ignores an action wherever they allow that. NULL
 * if it would have more than `most_states`, or the budget stopped. */
Lts *rpni_learn(const Samples *samples, uint32_t most_states, Budget *budget);
