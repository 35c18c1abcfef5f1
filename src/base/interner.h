/* Numbers sequences of words in their order of arrival: equal sequences get equal numbers. Searches spend
 * much of their time here, which is why it is not a GHashTable. */
#pragma once

#include "base/arena.h"
#include <stdint.h>

typedef struct Sequence {
    uint32_t length;
    uint32_t words[];
} Sequence;

typedef struct Interner {
    Arena *arena;
    const Sequence **sequences; /* by number; each lasts as long as the interner */
    uint32_t count;             /* also the number that the next new sequence gets */
    uint64_t *slots;            /* a hash above a number + 1 */
    size_t slot_count;
} Interner;

void interner_init(Interner *interner);
void interner_clear(Interner *interner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Interner, interner_clear)

uint32_t interner_add(Interner *interner, const uint32_t *words, size_t length);
