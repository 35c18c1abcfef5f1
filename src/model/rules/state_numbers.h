/* Numbers 64-bit keys in the order in which they are met. Threads may share it. */
#pragma once

#include "base/interner.h"
#include "model/step.h"

enum { NUMBERS_CHUNK = 1 << 16 };
#define MOST_STATE_NUMBERS ((size_t)1 << 31)

typedef struct StateNumbers {
    GMutex lock;
    Interner numbers;
    uint64_t *keys[MOST_STATE_NUMBERS / NUMBERS_CHUNK]; /* they never move, so reading takes no lock */
} StateNumbers;

StateNumbers *state_numbers_new(void);
void state_numbers_free(StateNumbers *numbers);

State state_numbers_add(StateNumbers *numbers, uint64_t key);

static inline uint64_t state_numbers_key(const StateNumbers *numbers, State state) {
    return numbers->keys[state / NUMBERS_CHUNK][state % NUMBERS_CHUNK];
}
