/* The inside of an ObserverAutomaton: its states as lists of interned sets. */
#pragma once

#include "base/set_table.h"
#include "base/vector.h"
#include "model/observer/estimator.h"
#include "model/observer/observer_state.h"

/* What a set is: a Past for a layer, TAG_ALIBI, or TAG_DOUBT plus the age of a doubt. With a look-back of
 * EVER, ages do not matter and are all 0. */
typedef uint32_t SetTag;
#define TAG_ALIBI                                                                                            \
    (BEFORE_THE_RUN + 1U) /* in place of all layers: the fact is in doubt at every later step                \
                           */
#define TAG_DOUBT (1U << 31)

typedef struct TaggedSet {
    SetTag tag;
    uint32_t states;
} TaggedSet;

/* With a clock, its sets have only states that look like the real one. */
typedef struct ObserverMemory {
    int32_t lag;
    Observation last; /* only without a clock */
    uint32_t count;
    TaggedSet sets[]; /* in rising order, so the layers come first and the oldest doubt last */
} ObserverMemory;

typedef struct PendingSet {
    SetTag tag;
    BitSet states;
} PendingSet;

/* Sets that are being made. Those beyond `count` are empty, and wait to be used again. */
typedef struct PendingSets {
    GPtrArray *sets;
    size_t count;
} PendingSets;

struct ObserverAutomaton {
    Arena *arena;
    const Machine *world;
    Knowledge knowledge;
    bool has_fact;
    FactMonitor *fact;
    StateEstimator *estimator;
    SetTable sets;
    Interner memories; /* numbered by ObserverState */
    Interner steps;    /* an ObserverState and what it reads -> the next */
    size_t bytes;      /* about as many as those three take */
    size_t kept_bytes; /* twice what the last collection kept */
    uint64_t *nanoseconds;

    /* Scratch. */
    PendingSets reached, frontier, fresh;
    BitSet spare;
    VECTOR(TaggedSet) list;
    VECTOR(uint32_t) words;
};

static inline bool tag_is_doubt(SetTag tag) { return tag >= TAG_DOUBT; }

static inline const ObserverMemory *memory_of(const ObserverAutomaton *automaton, ObserverState state) {
    return (const ObserverMemory *)automaton->memories.sequences[state]->words;
}

static inline Bits store_bits(const ObserverAutomaton *automaton, uint32_t set) {
    return set_table_bits(&automaton->sets, set);
}

static inline const TaggedSet *memory_end(const ObserverMemory *memory) {
    return memory->sets + memory->count;
}

/* Where its layers end and its doubts begin. */
static inline const TaggedSet *memory_doubts(const ObserverMemory *memory) {
    const TaggedSet *set = memory->sets;
    while (set < memory_end(memory) && !tag_is_doubt(set->tag)) set++;
    return set;
}

static inline bool memory_has_alibi(const ObserverMemory *memory) {
    return memory->count && memory->sets[0].tag == TAG_ALIBI;
}

/* Leaves the BitSet empty. */
uint32_t store_add_set(ObserverAutomaton *automaton, BitSet *states);
bool store_set_within(ObserverAutomaton *automaton, uint32_t part, uint32_t whole);
/* The state with the sets of `automaton->list`, less those that add nothing. Leaves the list empty. */
ObserverState store_add_state(ObserverAutomaton *automaton, int32_t lag, Observation last);

/* The set with that tag, which is added if it is new. It does not move. */
BitSet *pending_set(ObserverAutomaton *automaton, PendingSets *pending, SetTag tag);
static inline PendingSet *pending_at(const PendingSets *pending, size_t index) {
    return pending->sets->pdata[index];
}
void pending_remove_all(PendingSets *pending);
