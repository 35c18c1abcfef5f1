/* Numbers for sequences of words: equal sequences get the same number, counted from 0 in order of
 * arrival. This is the visited set of every search over a network, and so a hot loop. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Sequences Sequences;

/* A view of a stored sequence, valid until the next one is added. */
typedef struct {
    const uint32_t *at;
    uint32_t length;
} Sequence;

Sequences *sequences_new(void);
void sequences_free(Sequences *sequences);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sequences, sequences_free)

/* `words` must not point into `sequences`. The sequence is new if the result is the former count. */
uint32_t sequences_intern(Sequences *sequences, const uint32_t *words, uint32_t length);
Sequence sequences_get(const Sequences *sequences, uint32_t id);
uint32_t sequences_count(const Sequences *sequences);

/* Sorts `words` and drops repeats, so that equal sets are equal sequences. Returns the length. */
uint32_t sequences_sort_set(uint32_t *words, uint32_t length);
