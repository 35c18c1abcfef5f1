#include "model/observer/order.h"

#include "model/observer/store.h"

static const TaggedSet *layer_with(const ObserverMemory *memory, SetTag tag) {
    for (const TaggedSet *set = memory->sets; set < memory_doubts(memory); set++)
        if (set->tag == tag) return set;
    return NULL;
}

static bool are_comparable(const ObserverMemory *a, const ObserverMemory *b) {
    return observations_equal(a->last, b->last);
}

/* Whether the memory has a doubt that is empty whenever that one is, and lasts as long. */
static bool covers_doubt(ObserverAutomaton *automaton, const ObserverMemory *memory, const TaggedSet *doubt) {
    for (const TaggedSet *own = memory_doubts(memory); own < memory_end(memory) && own->tag <= doubt->tag;
         own++)
        if (store_set_within(automaton, own->states, doubt->states)) return true;
    return false;
}

bool automaton_knows_no_more(ObserverAutomaton *automaton, ObserverState state, ObserverState other) {
    const ObserverMemory *less = memory_of(automaton, state), *more = memory_of(automaton, other);
    if (!are_comparable(less, more)) return false;
    /* Without a clock, what is known stays so until the next change. */
    if (automaton->knowledge.is_clockless && less->lag != NOT_KNOWN && more->lag == NOT_KNOWN) return false;
    if (memory_doubts(more) == more->sets) return true;
    for (const TaggedSet *set = more->sets; set < memory_doubts(more) && !memory_has_alibi(less); set++) {
        const TaggedSet *cover = layer_with(less, set->tag);
        if (!cover || !store_set_within(automaton, set->states, cover->states)) return false;
    }
    for (const TaggedSet *doubt = memory_doubts(less); doubt < memory_end(less); doubt++)
        if (!covers_doubt(automaton, more, doubt)) return false;
    return true;
}

static void list_all(ObserverAutomaton *automaton, const TaggedSet *set, const TaggedSet *end) {
    for (; set < end; set++) *VECTOR_PUSH(&automaton->list) = *set;
}

static void list_spare(ObserverAutomaton *automaton, SetTag tag) {
    const uint32_t states = store_add_set(automaton, &automaton->spare);
    if (states != EMPTY_SET) *VECTOR_PUSH(&automaton->list) = (TaggedSet){tag, states};
}

static void list_common_layers(ObserverAutomaton *automaton, const ObserverMemory *a,
                               const ObserverMemory *b) {
    for (const TaggedSet *set = a->sets; set < memory_doubts(a); set++) {
        const TaggedSet *other = layer_with(b, set->tag);
        if (!other) continue;
        bitset_unite_common(&automaton->spare, store_bits(automaton, set->states),
                            store_bits(automaton, other->states));
        list_spare(automaton, set->tag);
    }
}

ObserverState automaton_meet(ObserverAutomaton *automaton, ObserverState a, ObserverState b) {
    const ObserverMemory *left = memory_of(automaton, a), *right = memory_of(automaton, b);
    if (!are_comparable(left, right)) return NO_OBSERVER_STATE;
    if (memory_has_alibi(left))
        list_all(automaton, right->sets, memory_doubts(right));
    else if (memory_has_alibi(right))
        list_all(automaton, left->sets, memory_doubts(left));
    else
        list_common_layers(automaton, left, right);
    if (!automaton->list.count) return NO_OBSERVER_STATE;
    list_all(automaton, memory_doubts(left), memory_end(left));
    list_all(automaton, memory_doubts(right), memory_end(right));
    return store_add_state(automaton, MAX(left->lag, right->lag), left->last);
}

static void list_all_layers(ObserverAutomaton *automaton, const ObserverMemory *a, const ObserverMemory *b) {
    for (const TaggedSet *set = a->sets; set < memory_doubts(a); set++) {
        const TaggedSet *other = layer_with(b, set->tag);
        bitset_unite(&automaton->spare, store_bits(automaton, set->states));
        if (other) bitset_unite(&automaton->spare, store_bits(automaton, other->states));
        list_spare(automaton, set->tag);
    }
    for (const TaggedSet *set = b->sets; set < memory_doubts(b); set++)
        if (!layer_with(a, set->tag)) *VECTOR_PUSH(&automaton->list) = *set;
}

ObserverState automaton_join(ObserverAutomaton *automaton, ObserverState a, ObserverState b) {
    const ObserverMemory *left = memory_of(automaton, a), *right = memory_of(automaton, b);
    if (!are_comparable(left, right)) return NO_OBSERVER_STATE;
    if (memory_has_alibi(left) || memory_has_alibi(right))
        *VECTOR_PUSH(&automaton->list) = (TaggedSet){TAG_ALIBI, EMPTY_SET};
    else
        list_all_layers(automaton, left, right);
    for (const TaggedSet *doubt = memory_doubts(left); doubt < memory_end(left); doubt++)
        if (covers_doubt(automaton, right, doubt)) *VECTOR_PUSH(&automaton->list) = *doubt;
    for (const TaggedSet *doubt = memory_doubts(right); doubt < memory_end(right); doubt++)
        if (covers_doubt(automaton, left, doubt)) *VECTOR_PUSH(&automaton->list) = *doubt;
    return store_add_state(automaton, MIN(left->lag, right->lag), left->last);
}

size_t automaton_size(ObserverAutomaton *automaton, ObserverState state) {
    const ObserverMemory *memory = memory_of(automaton, state);
    if (memory_has_alibi(memory)) return automaton->world->state_count + 1;
    size_t size = 0;
    for (const TaggedSet *set = memory->sets; set < memory_doubts(memory); set++)
        size += set_table_size(&automaton->sets, set->states);
    return size;
}
