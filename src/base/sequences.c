/* An open-addressed table over one array that holds all sequences end to end. */
#include "base/sequences.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

typedef struct {
    uint32_t hash;
    uint32_t id_after; /* the number plus one; 0 marks a free slot */
} Slot;

struct Sequences {
    uint32_t *words;
    size_t word_capacity;
    size_t *starts; /* count + 1 offsets into `words` */
    Slot *slots;
    size_t slot_count; /* a power of two, more than twice `count` */
    uint32_t count;
};

Sequences *sequences_new(void) {
    Sequences *sequences = g_new0(Sequences, 1);
    sequences->word_capacity = sequences->slot_count = FIRST_CAPACITY;
    sequences->words = g_new(uint32_t, FIRST_CAPACITY);
    sequences->starts = g_new0(size_t, FIRST_CAPACITY / 2 + 1);
    sequences->slots = g_new0(Slot, FIRST_CAPACITY);
    return sequences;
}

void sequences_free(Sequences *sequences) {
    if (!sequences) return;
    g_free(sequences->words);
    g_free(sequences->starts);
    g_free(sequences->slots);
    g_free(sequences);
}

static uint32_t hash_words(const uint32_t *words, uint32_t length) {
    uint64_t hash = length;
    for (uint32_t i = 0; i < length; i++) {
        hash = (hash + words[i] + 1) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return (uint32_t)hash;
}

static void grow_table(Sequences *sequences) {
    size_t count = sequences->slot_count * 2;
    Slot *slots = g_new0(Slot, count);
    for (size_t i = 0; i < sequences->slot_count; i++) {
        if (!sequences->slots[i].id_after) continue;
        size_t at = sequences->slots[i].hash & (count - 1);
        while (slots[at].id_after) at = (at + 1) & (count - 1);
        slots[at] = sequences->slots[i];
    }
    g_free(sequences->slots);
    sequences->slots = slots;
    sequences->slot_count = count;
    sequences->starts = g_renew(size_t, sequences->starts, count / 2 + 1);
}

static void store(Sequences *sequences, const uint32_t *words, uint32_t length) {
    size_t start = sequences->starts[sequences->count];
    if (start + length > sequences->word_capacity) {
        sequences->word_capacity = 2 * (start + length);
        sequences->words = g_renew(uint32_t, sequences->words, sequences->word_capacity);
    }
    for (uint32_t i = 0; i < length; i++) sequences->words[start + i] = words[i];
    sequences->starts[++sequences->count] = start + length;
    if (sequences->count >= sequences->slot_count / 2) grow_table(sequences);
}

uint32_t sequences_intern(Sequences *sequences, const uint32_t *words, uint32_t length) {
    uint32_t hash = hash_words(words, length);
    size_t at = hash & (sequences->slot_count - 1);
    for (; sequences->slots[at].id_after; at = (at + 1) & (sequences->slot_count - 1)) {
        if (sequences->slots[at].hash != hash) continue;
        uint32_t id = sequences->slots[at].id_after - 1;
        Sequence known = sequences_get(sequences, id);
        if (known.length == length && (length == 0 || memcmp(known.at, words, length * sizeof *words) == 0))
            return id;
    }
    sequences->slots[at] = (Slot){hash, sequences->count + 1};
    store(sequences, words, length);
    return sequences->count - 1;
}

Sequence sequences_get(const Sequences *sequences, uint32_t id) {
    size_t start = sequences->starts[id];
    return (Sequence){sequences->words + start, (uint32_t)(sequences->starts[id + 1] - start)};
}

uint32_t sequences_count(const Sequences *sequences) { return sequences->count; }

static int compare_words(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

uint32_t sequences_sort_set(uint32_t *words, uint32_t length) {
    if (length < 2) return length;
    qsort(words, length, sizeof *words, compare_words);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < length; i++)
        if (words[i] != words[kept - 1]) words[kept++] = words[i];
    return kept;
}
