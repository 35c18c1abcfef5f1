/* A queue of nodes that gives those with small sets first, since these are the likeliest to make others
 * needless. Sizes that differ by less than a sixteenth may count as one, and equals keep their order. */
#pragma once

#include "base/vector.h"
#include <stdint.h>

enum { SIZE_DIGITS = 4, SIZE_BUCKETS = 32 << SIZE_DIGITS };

/* All zeros is an empty one. */
typedef struct SizeQueue {
    VECTOR(uint32_t) buckets[SIZE_BUCKETS];
    uint32_t taken[SIZE_BUCKETS];
    size_t lowest, end; /* the other buckets are empty */
} SizeQueue;

static inline void size_queue_add(SizeQueue *queue, uint32_t node, uint32_t size) {
    const unsigned dropped = g_bit_storage(size >> SIZE_DIGITS) - 1;
    const size_t bucket = (dropped << SIZE_DIGITS) + (size >> dropped);
    *VECTOR_PUSH(&queue->buckets[bucket]) = node;
    queue->lowest = MIN(queue->lowest, bucket);
    queue->end = MAX(queue->end, bucket + 1);
}

/* 0 if it is empty. */
static inline uint32_t size_queue_take(SizeQueue *queue) {
    for (size_t at = queue->lowest; at < queue->end; queue->lowest = ++at) {
        if (queue->taken[at] < queue->buckets[at].count) return queue->buckets[at].items[queue->taken[at]++];
        queue->buckets[at].count = queue->taken[at] = 0;
    }
    return 0;
}

static inline void size_queue_remove_all(SizeQueue *queue) {
    for (size_t at = queue->lowest; at < queue->end; at++) queue->buckets[at].count = queue->taken[at] = 0;
    queue->lowest = queue->end = 0;
}

/* It fits arena_adopt. */
static inline void size_queue_clear(void *queue) {
    for (size_t at = 0; at < SIZE_BUCKETS; at++) vector_clear(&((SizeQueue *)queue)->buckets[at]);
}
