/* A tuple is a number in mixed radix. The set is a hash table of 64 neighbouring numbers to a slot, which
 * suits a thin diagonal of a product as well as the whole of it. */
#include "engine/invariant/tuples.h"

enum { FIRST_SLOT_BITS = 10, MOST_BYTES = 600 << 20 };

typedef struct Slot {
    uint64_t block, members;
} Slot;

struct Tuples {
    const Machine *const *machines;
    size_t width;
    GArray *codes, *parents;
    Slot *slots;
    unsigned slot_bits;
    size_t slots_used;
};

Tuples *tuples_new(const Machine *const *machines, size_t width) {
    uint64_t size = 1;
    for (size_t i = 0; i < width; i++)
        if (!g_uint64_checked_mul(&size, size, machines[i]->state_count)) return NULL;
    Tuples *tuples = g_new(Tuples, 1);
    *tuples = (Tuples){machines,
                       width,
                       g_array_new(false, false, sizeof(uint64_t)),
                       g_array_new(false, false, sizeof(uint32_t)),
                       g_new0(Slot, 1 << FIRST_SLOT_BITS),
                       FIRST_SLOT_BITS,
                       0};
    return tuples;
}

void tuples_free(Tuples *tuples) {
    if (!tuples) return;
    g_array_unref(tuples->codes);
    g_array_unref(tuples->parents);
    g_free(tuples->slots);
    g_free(tuples);
}

static Slot *slot_of(const Tuples *tuples, uint64_t block) {
    const size_t mask = ((size_t)1 << tuples->slot_bits) - 1;
    size_t at = block * 0x9E3779B97F4A7C15U >> (64 - tuples->slot_bits);
    while (tuples->slots[at].members && tuples->slots[at].block != block) at = (at + 1) & mask;
    return &tuples->slots[at];
}

static size_t bytes_used(const Tuples *tuples) {
    return tuples->codes->len * (sizeof(uint64_t) + sizeof(uint32_t)) + (sizeof(Slot) << tuples->slot_bits);
}

static bool grow(Tuples *tuples, Budget *budget) {
    const size_t count = (size_t)1 << tuples->slot_bits, bytes = 2 * count * sizeof(Slot);
    if (bytes_used(tuples) + bytes > MOST_BYTES || !budget_allows(budget, bytes)) return false;
    g_autofree Slot *old = tuples->slots;
    tuples->slots = g_malloc0(bytes);
    tuples->slot_bits++;
    for (size_t i = 0; i < count; i++)
        if (old[i].members) *slot_of(tuples, old[i].block) = old[i];
    return true;
}

bool tuples_add(Tuples *tuples, const Step *steps, uint32_t parent, Budget *budget) {
    uint64_t code = 0;
    for (size_t i = 0; i < tuples->width; i++) code = code * tuples->machines[i]->state_count + steps[i].to;
    Slot *slot = slot_of(tuples, code / 64);
    const uint64_t bit = (uint64_t)1 << code % 64;
    if (slot->members & bit) return true;
    tuples->slots_used += !slot->members;
    *slot = (Slot){code / 64, slot->members | bit};
    g_array_append_val(tuples->codes, code);
    g_array_append_val(tuples->parents, parent);
    return bytes_used(tuples) <= MOST_BYTES &&
           (tuples->slots_used * 2 <= (size_t)1 << tuples->slot_bits || grow(tuples, budget));
}

size_t tuples_count(const Tuples *tuples) { return tuples->codes->len; }

void tuples_get(const Tuples *tuples, uint32_t index, State *states) {
    uint64_t code = g_array_index(tuples->codes, uint64_t, index);
    for (size_t i = tuples->width; i-- > 0; code /= tuples->machines[i]->state_count)
        states[i] = code % tuples->machines[i]->state_count;
}

uint32_t tuples_parent(const Tuples *tuples, uint32_t index) {
    return g_array_index(tuples->parents, uint32_t, index);
}
