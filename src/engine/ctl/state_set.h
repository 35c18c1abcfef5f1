/* A set of a machine's states, a bit for each. It is freed with g_free. */
#pragma once

#include "model/machine.h"

typedef uint64_t StateWord;

static inline size_t state_set_words(size_t state_count) { return (state_count + 63) / 64; }
static inline StateWord *state_set_new(size_t state_count) {
    return g_new0(StateWord, state_set_words(state_count));
}
static inline bool state_set_has(const StateWord *set, State state) {
    return set[state / 64] >> state % 64 & 1;
}
static inline void state_set_put(StateWord *set, State state, bool member) {
    set[state / 64] |= (StateWord)member << state % 64;
}
