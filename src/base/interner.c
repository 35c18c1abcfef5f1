#include "base/interner.h"

#include <stdbool.h>
#include <string.h>

enum { FIRST_SLOTS = 64 };

Interner interner_new(size_t value_size) {
    return (Interner){.arena = arena_new(),
                      .sequences = g_new(const Sequence *, FIRST_SLOTS / 2),
                      .slots = g_new0(uint64_t, FIRST_SLOTS),
                      .slot_count = FIRST_SLOTS,
                      .value_size =
                          (value_size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t)};
}

void interner_init_in(Arena *owner, Interner *interner, size_t value_size) {
    *interner = interner_new(value_size);
    arena_adopt(owner, interner, (GDestroyNotify)interner_clear);
}

void interner_clear(Interner *interner) {
    arena_free(interner->arena);
    g_free(interner->sequences);
    g_free(interner->slots);
}

void interner_remove_all(Interner *interner) {
    if (!interner->count) return;
    interner_clear(interner);
    *interner = interner_new(interner->value_size);
}

#define ODD 0x9E3779B97F4A7C15U

static inline uint64_t mix(uint64_t hash, uint64_t value) { return (hash ^ hash >> 29 ^ value) * ODD + 1; }
static inline uint64_t pair_at(const uint32_t *words) { return words[0] | (uint64_t)words[1] << 32; }

/* Long keys are bit sets. They go through several lanes, whose multiplications overlap. */
G_ALWAYS_INLINE static inline uint32_t hash_words(const uint32_t *words, size_t length) {
    enum { LANES = 4, LONG_KEY = 32 };
    uint64_t hash = length % 2 ? words[length - 1] * ODD : 0;
    size_t at = 0;
    if (length >= LONG_KEY) {
        uint64_t lanes[LANES] = {0};
        for (; at + 2 * LANES <= length; at += 2 * LANES)
            _Pragma("GCC unroll 4") for (size_t i = 0; i < LANES; i++) lanes[i] =
                mix(lanes[i], pair_at(words + at + 2 * i));
        for (size_t i = 0; i < LANES; i++) hash = mix(hash, lanes[i]);
    }
    for (; at + 1 < length; at += 2) hash = mix(hash, pair_at(words + at));
    return (hash ^ hash >> 32) * ODD >> 32;
}

/* Most keys are short and were just written word by word. memcmp's wide loads would wait for those stores. */
static inline bool same_words(const Sequence *sequence, const uint32_t *words, size_t length) {
    enum { SHORT_KEY = 8 };
    if (sequence->length != length) return false;
    if (length > SHORT_KEY) return memcmp(sequence->words, words, length * sizeof *words) == 0;
    for (size_t i = 0; i < length; i++)
        if (sequence->words[i] != words[i]) return false;
    return true;
}

static void grow(Interner *interner) {
    const size_t count = 2 * interner->slot_count;
    uint64_t *slots = g_new0(uint64_t, count);
    for (size_t i = 0; i < interner->slot_count; i++) {
        if (!interner->slots[i]) continue;
        size_t at = interner->slots[i] >> 32 & (count - 1);
        while (slots[at]) at = (at + 1) & (count - 1);
        slots[at] = interner->slots[i];
    }
    g_free(interner->slots);
    interner->slots = slots;
    interner->slot_count = count;
    interner->sequences = g_renew(const Sequence *, interner->sequences, count / 2);
}

/* The slot that has the sequence, or else the empty one in which it belongs. */
static inline size_t slot_of(const Interner *interner, uint64_t hash, const uint32_t *words, size_t length) {
    const size_t mask = interner->slot_count - 1;
    size_t at = hash & mask;
    for (; interner->slots[at]; at = (at + 1) & mask)
        if (interner->slots[at] >> 32 == hash &&
            same_words(interner->sequences[(uint32_t)interner->slots[at] - 1], words, length))
            break;
    return at;
}

bool interner_find(const Interner *interner, const uint32_t *words, size_t length, uint32_t *number) {
    const uint64_t slot = interner->slots[slot_of(interner, hash_words(words, length), words, length)];
    *number = (uint32_t)slot - 1;
    return slot;
}

uint32_t interner_add(Interner *interner, const uint32_t *words, size_t length) {
    if (interner->count == interner->slot_count / 2) grow(interner);
    const uint64_t hash = hash_words(words, length);
    const size_t at = slot_of(interner, hash, words, length);
    if (interner->slots[at]) return (uint32_t)interner->slots[at] - 1;
    char *value =
        arena_alloc(interner->arena, interner->value_size + sizeof(Sequence) + length * sizeof *words);
    Sequence *copy = (Sequence *)(value + interner->value_size);
    copy->length = length;
    if (length) memcpy(copy->words, words, length * sizeof *words);
    interner->sequences[interner->count] = copy;
    interner->slots[at] = hash << 32 | (interner->count + 1);
    return interner->count++;
}
