/* A bit belief is a sorted list of layers. A layer has the inner trace's states that share a residual. */
#pragma once

#include "engine/search/belief.h"
#include "engine/search/bit_belief/atom_masks.h"
#include "model/image.h"

typedef struct BeliefLayer {
    Residual residual;
    uint32_t states; /* an interned set; empty where the residual does not mention the inner trace */
    Time pauses;     /* that the leading trace has made */
} BeliefLayer;

/* A layer of the belief being made. */
typedef struct PendingLayer {
    Residual residual;
    Time pauses;
    BitSet states;
} PendingLayer;

enum { LAYER_WORDS = sizeof(BeliefLayer) / sizeof(uint32_t) };

/* The states with a step that leaves a residual, or with one that leaves any other. */
typedef struct Preimage {
    Residual residual;
    bool leaves;
    BitSet *states;
} Preimage;

typedef struct InnerCase {
    Residual residual;
    State state; /* NO_STATE for any */
} InnerCase;

typedef struct BitBeliefs {
    BeliefSpace space;
    Arena *arena;
    Frame frame; /* of the inner trace */
    const Machine *machine;
    AtomMasks *masks;
    ImageOperator *image;
    Interner sets, beliefs, shapes;
    GArray *sizes;     /* by set */
    Residual decisive; /* one case with it settles all: RESIDUAL_DONE in a sweep, else RESIDUAL_FAILED */
    Residual needless; /* the residual of a pending layer that is dropped */
    Interner steps;    /* a belief, with what it reads from the leading traces -> the next Belief */
    Interner nearest;  /* a set and a distance map -> Distance */

    /* During a step: */
    GArray *pending; /* the first `pending_count` are in use */
    size_t pending_count;
    Time pauses;              /* of the cases that are being stepped */
    bool decided;             /* the belief being made has a decisive case */
    InnerCase decider;        /* the last such case */
    const Preimage *preimage; /* if set, the step only fills this */
    GArray *key;
    Step *moves;
    GPtrArray *spares; /* empty BitSets */
} BitBeliefs;

static inline const BeliefLayer *layers_of(const BitBeliefs *bits, Belief belief, size_t *count) {
    *count = bits->beliefs.sequences[belief]->length / LAYER_WORDS;
    return (const BeliefLayer *)bits->beliefs.sequences[belief]->words;
}

static inline Bits layer_states(const BitBeliefs *bits, BeliefLayer layer) {
    return bits_interned(&bits->sets, layer.states);
}
static inline uint32_t layer_size(const BitBeliefs *bits, BeliefLayer layer) {
    return g_array_index(bits->sizes, uint32_t, layer.states);
}

/* An empty set that lives as long as the space. */
BitSet layers_new_set(BitBeliefs *bits);
/* Makes the belief from the pending layers, and leaves them empty. */
Belief layers_gather(BitBeliefs *bits);
bool layers_dominate(const BeliefSpace *space, Belief better, Belief worse);
Belief layers_meet(BeliefSpace *space, Belief a, Belief b);
