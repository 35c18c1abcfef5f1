#include "check/knowledge/alibi_sets.h"

#include "base/compare.h"
#include <stdlib.h>

enum { LOOKUP_NANOSECONDS = 40, STORING_PASSES = 6, ENTRY_BYTES = 48 };
/* Saturation looks at every state, so it is not worth it in a small zone. */
enum { ROUNDS_BEFORE_SATURATION = 24 };

/* A set is a Sequence of these, in the order of their pasts. */
typedef struct StoredGroup {
    PastValues past;
    uint32_t states; /* a number in `state_sets` */
} StoredGroup;

enum { GROUP_WORDS = sizeof(StoredGroup) / sizeof(uint32_t) };

struct AlibiSets {
    const Machine *world;
    AlibiImage *image;
    Allowance *allowance;
    Interner state_sets, sets;
    Interner successors; /* a set, an observation, a filter, and whether it is a stretch -> AlibiSet */
    size_t bytes;
    AlibiGroups made, frontier, beyond; /* empty between calls */
};

static size_t group_count(const Interner *sets, AlibiSet set) {
    return sets->sequences[set]->length / GROUP_WORDS;
}

static StoredGroup group_at(const Interner *sets, AlibiSet set, size_t index) {
    const uint32_t *words = sets->sequences[set]->words + index * GROUP_WORDS;
    return (StoredGroup){words[0], words[1]};
}

static Bits states_with_past(const AlibiSets *sets, AlibiSet set, PastValues past) {
    const Sequence *groups = sets->sets.sequences[set];
    const StoredGroup *group =
        bsearch(&past, groups->words, groups->length / GROUP_WORDS, sizeof(StoredGroup), compare_uint32);
    return group ? bits_interned(&sets->state_sets, group->states) : (Bits){0};
}

/* Numbers the set in `sets->made`, and empties that. */
static AlibiSet store_made(AlibiSets *sets) {
    g_autofree StoredGroup *stored = g_new(StoredGroup, sets->made.count + 1);
    size_t count = 0;
    VECTOR_EACH(AlibiGroup, group, &sets->made) {
        const Bits states = bitset_bits(&group->states);
        if (!states.end) continue;
        allowance_take_passes(sets->allowance, states, STORING_PASSES);
        const uint32_t known = sets->state_sets.count;
        stored[count] = (StoredGroup){group->past, bitset_intern(&group->states, &sets->state_sets)};
        if (stored[count++].states == known) sets->bytes += (states.end - states.first) * sizeof(BitWord);
        bitset_remove_all(&group->states);
    }
    qsort(stored, count, sizeof *stored, compare_uint32);
    sets->bytes += (1 + count) * ENTRY_BYTES;
    return interner_add(&sets->sets, (const uint32_t *)stored, count * GROUP_WORDS);
}

AlibiSets *alibi_sets_new(Arena *arena, const Machine *world, AlibiImage *image, Allowance *allowance) {
    AlibiSets *sets = ARENA_NEW(arena, AlibiSets, 1);
    *sets = (AlibiSets){.world = world, .image = image, .allowance = allowance};
    interner_init_in(arena, &sets->state_sets, 0);
    interner_init_in(arena, &sets->sets, 0);
    interner_init_in(arena, &sets->successors, sizeof(AlibiSet));
    arena_adopt(arena, &sets->made, vector_clear);
    arena_adopt(arena, &sets->frontier, vector_clear);
    arena_adopt(arena, &sets->beyond, vector_clear);
    store_made(sets); /* NO_ALIBIS */
    return sets;
}

AlibiSet alibis_at_start(AlibiSets *sets) {
    BitSet *states = alibi_image_group(sets->image, &sets->made, BEFORE_THE_START);
    allowance_take(sets->allowance, 2 * sets->world->initial_count);
    for (size_t i = 0; i < sets->world->initial_count; i++) bitset_add(states, sets->world->initial[i]);
    return store_made(sets);
}

static void add_successors(AlibiSets *sets, AlibiSet set, Observation seen, FactFilter filter,
                           AlibiGroups *to) {
    for (size_t i = 0; i < group_count(&sets->sets, set); i++) {
        const StoredGroup group = group_at(&sets->sets, set, i);
        alibi_image_add(sets->image, group.past, bits_interned(&sets->state_sets, group.states), seen, filter,
                        to);
    }
}

/* Moves the frontier into `made`, with all that it leads to by steps that show `seen`. */
static void flood(AlibiSets *sets, Observation seen) {
    bool grew = true;
    for (size_t round = 0; grew; round++) {
        grew = false;
        VECTOR_EACH(AlibiGroup, group, &sets->frontier) {
            BitSet *reached = alibi_image_group(sets->image, &sets->made, group->past);
            if (round >= ROUNDS_BEFORE_SATURATION)
                alibi_image_saturate(sets->image, group, seen, bitset_bits(reached));
            bitset_subtract(&group->states, bitset_bits(reached));
            const Bits fresh = bitset_bits(&group->states);
            allowance_take_passes(sets->allowance, fresh, 3);
            grew |= fresh.end != 0;
            bitset_unite(reached, fresh);
            alibi_image_add(sets->image, group->past, fresh, seen, ANY_FACT, &sets->beyond);
            bitset_remove_all(&group->states);
        }
        const AlibiGroups emptied = sets->frontier;
        sets->frontier = sets->beyond;
        sets->beyond = emptied;
    }
}

static bool recall(AlibiSets *sets, const uint32_t *key, size_t length, AlibiSet **successor) {
    allowance_take(sets->allowance, LOOKUP_NANOSECONDS);
    return interner_recall(&sets->successors, key, length, successor);
}

AlibiSet alibis_after_step(AlibiSets *sets, AlibiSet set, Observation seen, FactFilter filter) {
    AlibiSet *successor;
    if (recall(sets, WORDS(set, seen, filter, false), &successor)) return *successor;
    add_successors(sets, set, seen, filter, &sets->made);
    return *successor = store_made(sets);
}

AlibiSet alibis_after_stretch(AlibiSets *sets, AlibiSet set, Observation seen, FactFilter filter) {
    AlibiSet *successor;
    if (recall(sets, WORDS(set, seen, filter, true), &successor)) return *successor;
    if (filter != ANY_FACT) { /* the step that passes need not be the first */
        const AlibiSet begun = alibis_after_stretch(sets, set, seen, ANY_FACT);
        add_successors(sets, begun, seen, filter, &sets->frontier);
    }
    add_successors(sets, set, seen, filter, &sets->frontier);
    flood(sets, seen);
    return *successor = store_made(sets);
}

bool alibis_include(const AlibiSets *sets, AlibiSet set, PastValues past, State state) {
    return bits_has(states_with_past(sets, set, past), state);
}

bool alibis_within(const AlibiSets *sets, AlibiSet part, AlibiSet whole) {
    for (size_t i = 0; part != whole && i < group_count(&sets->sets, part); i++) {
        const StoredGroup group = group_at(&sets->sets, part, i);
        const Bits states = bits_interned(&sets->state_sets, group.states);
        allowance_take_passes(sets->allowance, states, 1);
        if (!bits_within(states, states_with_past(sets, whole, group.past))) return false;
    }
    return true;
}

size_t alibi_sets_bytes(const AlibiSets *sets) { return sets->bytes; }

void alibi_sets_keep_only(AlibiSets *sets, AlibiSet *const *kept, size_t count) {
    g_auto(Interner) old_states = sets->state_sets, old_sets = sets->sets;
    sets->state_sets = interner_new(0);
    sets->sets = interner_new(0);
    interner_remove_all(&sets->successors);
    store_made(sets); /* NO_ALIBIS */
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < group_count(&old_sets, *kept[k]); i++) {
            const StoredGroup group = group_at(&old_sets, *kept[k], i);
            bitset_unite(alibi_image_group(sets->image, &sets->made, group.past),
                         bits_interned(&old_states, group.states));
        }
        *kept[k] = store_made(sets);
    }
    sets->bytes = 0;
}
