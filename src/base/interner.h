/* Numbers sequences of words in their order of arrival: equal sequences get equal numbers. Searches spend
 * much of their time here, which is why it is not a GHashTable. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct Sequence {
    uint32_t length;
    uint32_t words[];
} Sequence;

typedef struct Interner {
    Arena *arena;
    const Sequence **sequences; /* by number; each lasts as long as the interner */
    uint32_t count;             /* also the number that the next new sequence gets */
    uint64_t *slots;            /* a hash above a number + 1 */
    size_t slot_count, value_size;
} Interner;

/* With a `value_size` it is also a map: each sequence has a value, zeroed at first, which never moves. */
Interner interner_new(size_t value_size);
/* The same for one that lies in `owner`, which will clear it. */
void interner_init_in(Arena *owner, Interner *interner, size_t value_size);
void interner_clear(Interner *interner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Interner, interner_clear)

/* Numbers start from 0 again, and the old sequences and values are gone. */
void interner_remove_all(Interner *interner);

uint32_t interner_add(Interner *interner, const uint32_t *words, size_t length);
/* False if it has no such sequence. */
bool interner_find(const Interner *interner, const uint32_t *words, size_t length, uint32_t *number);

static inline void *interner_value(const Interner *interner, uint32_t number) {
    return (char *)interner->sequences[number] - interner->value_size;
}

/* For memoising: adds the sequence, and points `*value` at its value. True if it was there before. */
static inline bool interner_recall(Interner *interner, const uint32_t *words, size_t length, void *value) {
    const uint32_t count = interner->count, number = interner_add(interner, words, length);
    const void *found = interner_value(interner, number);
    memcpy(value, &found, sizeof found);
    return number < count;
}

/* A key written out: `interner_add(&visited, WORDS(state, time))`. */
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
/* A pointer as two words of a key. */
#define ADDRESS(pointer) (uint32_t)(uintptr_t)(pointer), (uint32_t)((uint64_t)(uintptr_t)(pointer) >> 32)
