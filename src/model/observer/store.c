#include "model/observer/store.h"

#include <stdlib.h>

enum { WORD_NANOSECONDS = 2, STATE_NANOSECONDS = 48, ENTRY_BYTES = 64 };

static void count_work(ObserverAutomaton *automaton) {
    *automaton->nanoseconds += automaton->sets.words_read * WORD_NANOSECONDS;
    automaton->sets.words_read = 0;
}

uint32_t store_add_set(ObserverAutomaton *automaton, BitSet *states) {
    const size_t words = states->end - states->first;
    const uint32_t known = automaton->sets.sets.count, set = set_table_take(&automaton->sets, states);
    if (set == known) automaton->bytes += words * sizeof(BitWord) + ENTRY_BYTES;
    count_work(automaton);
    return set;
}

bool store_set_within(ObserverAutomaton *automaton, uint32_t part, uint32_t whole) {
    const bool is_within = set_table_within(&automaton->sets, part, whole);
    count_work(automaton);
    return is_within;
}

static int compare_tagged(const void *left, const void *right) {
    const TaggedSet *a = left, *b = right;
    if (a->tag != b->tag) return a->tag < b->tag ? -1 : 1;
    return (a->states > b->states) - (a->states < b->states);
}

/* Whether another doubt is empty whenever that one is, and lasts as long. Of equal ones, the first stays. */
static bool doubt_is_covered(ObserverAutomaton *automaton, const TaggedSet *doubt) {
    VECTOR_EACH(const TaggedSet, other, &automaton->list) {
        if (other->tag > doubt->tag) break;
        if (!tag_is_doubt(other->tag) || (other >= doubt && other->states == doubt->states)) continue;
        if (store_set_within(automaton, other->states, doubt->states)) return true;
    }
    return false;
}

static bool is_needless(ObserverAutomaton *automaton, const TaggedSet *set) {
    if (tag_is_doubt(set->tag)) return doubt_is_covered(automaton, set);
    return set->states == EMPTY_SET && set->tag != TAG_ALIBI;
}

ObserverState store_add_state(ObserverAutomaton *automaton, int32_t lag, Observation last) {
    enum {
        HEAD_WORDS = sizeof(ObserverMemory) / sizeof(uint32_t),
        SET_WORDS = sizeof(TaggedSet) / sizeof(uint32_t)
    };
    if (automaton->list.count > 1)
        qsort(automaton->list.items, automaton->list.count, sizeof(TaggedSet), compare_tagged);
    automaton->words.count = 0;
    ObserverMemory *memory =
        (ObserverMemory *)VECTOR_EXTEND(&automaton->words, HEAD_WORDS + SET_WORDS * automaton->list.count);
    *memory = (ObserverMemory){.lag = lag, .last = last};
    VECTOR_EACH(const TaggedSet, set, &automaton->list) {
        /* With no layer it knows the fact at every step, as it does with an empty doubt that never expires.
         */
        if (set->tag == TAG_DOUBT && set->states == EMPTY_SET && automaton->knowledge.look_back == EVER) {
            memory->count = 0;
            break;
        }
        if (!is_needless(automaton, set)) memory->sets[memory->count++] = *set;
    }
    automaton->list.count = 0;
    automaton->bytes += ENTRY_BYTES + memory->count * sizeof(TaggedSet);
    *automaton->nanoseconds += STATE_NANOSECONDS;
    return interner_add(&automaton->memories, automaton->words.items, HEAD_WORDS + SET_WORDS * memory->count);
}

BitSet *pending_set(ObserverAutomaton *automaton, PendingSets *pending, SetTag tag) {
    for (size_t i = 0; i < pending->count; i++)
        if (pending_at(pending, i)->tag == tag) return &pending_at(pending, i)->states;
    if (pending->count == pending->sets->len) {
        PendingSet *added = ARENA_NEW(automaton->arena, PendingSet, 1);
        bitset_init_in(automaton->arena, &added->states, automaton->world->state_count);
        g_ptr_array_add(pending->sets, added);
    }
    PendingSet *set = pending_at(pending, pending->count++);
    set->tag = tag;
    return &set->states;
}

void pending_remove_all(PendingSets *pending) {
    while (pending->count) bitset_remove_all(&pending_at(pending, --pending->count)->states);
}
