/* A radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990): the priority queue of Dijkstra's algorithm, in
 * which no key is ever less than the last one taken. */
#pragma once

#include "base/vector.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct HeapItem {
    uint64_t key, value;
} HeapItem;

/* All zeros is an empty one. Keys are below 2^63. */
typedef struct RadixHeap {
    uint64_t least;               /* no key is less */
    uint64_t used;                /* a bit for each bucket that has items */
    VECTOR(HeapItem) buckets[64]; /* by the number of bits up to the highest that differs from `least` */
} RadixHeap;

static inline void radix_heap_add(RadixHeap *heap, HeapItem item) {
    const unsigned bucket = 63 - __builtin_clzll((item.key ^ heap->least) << 1 | 1);
    *VECTOR_PUSH(&heap->buckets[bucket]) = item;
    heap->used |= (uint64_t)1 << bucket;
}

/* Makes `least` the least key. False if it is empty. */
static inline bool radix_heap_settle(RadixHeap *heap) {
    if (!heap->used || heap->used & 1) return heap->used;
    const unsigned bucket = __builtin_ctzll(heap->used);
    const HeapItem *items = heap->buckets[bucket].items;
    const size_t count = heap->buckets[bucket].count;
    heap->least = items[0].key;
    for (size_t i = 1; i < count; i++) heap->least = MIN(heap->least, items[i].key);
    heap->buckets[bucket].count = 0;
    heap->used &= heap->used - 1;
    for (size_t i = 0; i < count; i++) radix_heap_add(heap, items[i]);
    return true;
}

/* Takes an item with the least key. False if it is empty. */
static inline bool radix_heap_take(RadixHeap *heap, HeapItem *item) {
    if (!radix_heap_settle(heap)) return false;
    *item = heap->buckets[0].items[--heap->buckets[0].count];
    heap->used -= !heap->buckets[0].count;
    return true;
}

static inline void radix_heap_clear(RadixHeap *heap) {
    for (size_t i = 0; i < G_N_ELEMENTS(heap->buckets); i++) vector_clear(&heap->buckets[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RadixHeap, radix_heap_clear)
