#include "engine/search/bit_belief/layers.h"

#include <stdlib.h>

enum { WORDS_PER_NANOSECOND = 2 };

BitSet layers_new_set(BitBeliefs *bits) {
    const BitSet set = bitset_new(bits->machine->state_count);
    arena_adopt(bits->arena, arena_copy(bits->arena, &set, sizeof set), (GDestroyNotify)bitset_clear);
    return set;
}

static int compare_pending(const void *left, const void *right, void *store) {
    const Residual a = ((const PendingLayer *)left)->residual, b = ((const PendingLayer *)right)->residual;
    const Time more_pauses = ((const PendingLayer *)left)->pauses - ((const PendingLayer *)right)->pauses;
    if (more_pauses) return more_pauses;
    if (residual_shape(store, a) != residual_shape(store, b))
        return residual_shape(store, a) < residual_shape(store, b) ? -1 : 1;
    if (residual_latest(store, a) != residual_latest(store, b))
        return residual_latest(store, a) - residual_latest(store, b);
    return (a > b) - (a < b);
}

/* Whether a case with the first residual adds nothing to one with the second. */
static bool is_covered(const BitBeliefs *bits, Residual residual, Residual other) {
    const Query *query = &bits->space.query;
    return residual_dominates(query->solver->store, query->sweeps ? other : residual,
                              query->sweeps ? residual : other);
}

static void prune_pending(const BitBeliefs *bits, PendingLayer *pending, size_t at) {
    const Tuning *tuning = solver_tuning(bits->space.query.solver);
    const size_t reach = tuning->search_dominance ? tuning->compared_layers : 0;
    PendingLayer *layer = &pending[at];
    for (size_t i = at - MIN(at, reach); i < MIN(at + reach + 1, bits->pending_count); i++) {
        if (i == at || layer->residual == bits->needless || pending[i].residual == bits->needless) continue;
        if (layer->pauses != pending[i].pauses || !is_covered(bits, layer->residual, pending[i].residual))
            continue;
        bitset_subtract(&layer->states, bitset_bits(&pending[i].states));
        if (bitset_is_empty(&layer->states)) layer->residual = bits->needless;
    }
}

static Belief intern_belief(BitBeliefs *bits, const BeliefLayer *list, size_t count) {
    const Residuals *store = bits->space.query.solver->store;
    const uint32_t known = bits->beliefs.count;
    const Belief belief = interner_add(&bits->beliefs, (const uint32_t *)list, LAYER_WORDS * count);
    if (belief < known) return belief;
    g_autofree uint32_t *shapes = g_new(uint32_t, count);
    BeliefFacts facts = {0};
    size_t shape_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t shape = residual_shape(store, list[i].residual);
        if (!shape_count || shapes[shape_count - 1] != shape) shapes[shape_count++] = shape;
        facts.frames |= residual_frames(store, list[i].residual);
        facts.size += layer_size(bits, list[i]);
        const BitWord signature = bits->space.query.sweeps ? 0 : bits_signature(layer_states(bits, list[i]));
        facts.signature |= (uint32_t)(signature | signature >> 32);
    }
    facts.shape = interner_add(&bits->shapes, shapes, shape_count);
    *(BeliefFacts *)interner_value(&bits->beliefs, belief) = facts;
    return belief;
}

static uint32_t intern_states(BitBeliefs *bits, BitSet *states) {
    const uint32_t number = bitset_intern(states, &bits->sets);
    if (number == bits->sizes->len)
        g_array_append_val(bits->sizes, (uint32_t){bits_count(bitset_bits(states))});
    return number;
}

Belief layers_gather(BitBeliefs *bits) {
    PendingLayer *pending = (PendingLayer *)bits->pending->data;
    const size_t count = bits->pending_count;
    g_autofree BeliefLayer *list = g_new(BeliefLayer, count);
    size_t kept = 0;
    if (count > 1) qsort_r(pending, count, sizeof *pending, compare_pending, bits->space.query.solver->store);
    for (size_t i = 0; i < count && !bits->decided; i++) {
        prune_pending(bits, pending, i);
        if (pending[i].residual != bits->needless)
            list[kept++] = (BeliefLayer){pending[i].residual, intern_states(bits, &pending[i].states),
                                         pending[i].pauses};
    }
    for (size_t i = 0; i < count; i++) bitset_remove_all(&pending[i].states);
    Belief settled = count || bits->space.query.sweeps ? bits->needless : RESIDUAL_DONE;
    if (bits->decided) settled = bits->decisive;
    bits->pending_count = 0;
    bits->decided = false;
    return kept ? intern_belief(bits, list, kept) : settled;
}

static bool layer_is_covered(const BitBeliefs *bits, BeliefLayer layer, BeliefLayer other) {
    if (layer.states != other.states && layer_size(bits, layer) >= layer_size(bits, other)) return false;
    if (layer.pauses < other.pauses || !is_covered(bits, layer.residual, other.residual)) return false;
    if (layer.states == other.states) return true;
    const Bits part = layer_states(bits, layer);
    work_spend(&bits->space.query.solver->work, (part.end - part.first) / WORDS_PER_NANOSECOND);
    return bits_within(part, layer_states(bits, other));
}

bool layers_dominate(const BeliefSpace *space, Belief better, Belief worse) {
    const BitBeliefs *bits = (const BitBeliefs *)space;
    if (!solver_tuning(space->query.solver)->search_dominance) return better == worse;
    size_t count, cover_count;
    const BeliefLayer *layer = layers_of(bits, space->query.sweeps ? worse : better, &count);
    const BeliefLayer *cover = layers_of(bits, space->query.sweeps ? better : worse, &cover_count);
    for (; count; count--, layer++) {
        size_t i = 0;
        while (i < cover_count && !layer_is_covered(bits, *layer, cover[i])) i++;
        if (i == cover_count) return false;
    }
    return true;
}

Belief layers_meet(BeliefSpace *space, Belief a, Belief b) {
    BitBeliefs *bits = (BitBeliefs *)space;
    size_t count, other_count;
    const BeliefLayer *left = layers_of(bits, a, &count), *right = layers_of(bits, b, &other_count);
    if (count != other_count) return RESIDUAL_FAILED;
    g_autofree BeliefLayer *list = g_new(BeliefLayer, count);
    BitSet *shared = &g_array_index(bits->pending, PendingLayer, 0).states;
    for (size_t i = 0; i < count; i++) {
        if (left[i].residual != right[i].residual || left[i].pauses != right[i].pauses)
            return RESIDUAL_FAILED;
        list[i] = left[i];
        if (left[i].states == right[i].states) continue;
        bitset_unite(shared, layer_states(bits, left[i]));
        bitset_intersect(shared, layer_states(bits, right[i]));
        if (bitset_is_empty(shared)) return RESIDUAL_FAILED;
        list[i].states = intern_states(bits, shared);
        bitset_remove_all(shared);
    }
    return intern_belief(bits, list, count);
}
