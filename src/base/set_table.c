#include "base/set_table.h"

enum { SHORT_SET_WORDS = 32, CACHE_BITS = 16 };

/* All zeros says that the empty set is not within itself, which is never looked up. */
struct Inclusion {
    uint32_t part, whole;
    bool holds;
};

SetTable set_table_new(void) {
    SetTable table = {.sets = interner_new(sizeof(uint32_t))};
    g_auto(BitSet) empty = bitset_new(0);
    set_table_take(&table, &empty);
    return table;
}

void set_table_init_in(Arena *owner, SetTable *table) {
    *table = set_table_new();
    arena_adopt(owner, table, (GDestroyNotify)set_table_clear);
}

void set_table_clear(SetTable *table) {
    interner_clear(&table->sets);
    g_free(table->inclusions);
}

uint32_t set_table_take(SetTable *table, BitSet *set) {
    const uint32_t number = bitset_intern(set, &table->sets);
    table->words_read += set->end - set->first;
    bitset_remove_all(set);
    return number;
}

uint32_t set_table_size(SetTable *table, uint32_t set) {
    uint32_t *size = interner_value(&table->sets, set);
    if (*size) return *size;
    const Bits bits = set_table_bits(table, set);
    table->words_read += bits.end - bits.first;
    return *size = (uint32_t)bits_count(bits);
}

bool set_table_within(SetTable *table, uint32_t part, uint32_t whole) {
    if (part == whole) return true;
    const Bits bits = set_table_bits(table, part);
    if (bits.end - bits.first <= SHORT_SET_WORDS) return bits_within(bits, set_table_bits(table, whole));
    if (set_table_size(table, part) >= set_table_size(table, whole)) return false;
    if (!table->inclusions) table->inclusions = g_new0(struct Inclusion, 1 << CACHE_BITS);
    struct Inclusion *known =
        &table->inclusions[((uint64_t)part << 32 | whole) * 0x9E3779B97F4A7C15U >> (64 - CACHE_BITS)];
    if (known->part == part && known->whole == whole) return known->holds;
    *known = (struct Inclusion){part, whole, bits_within(bits, set_table_bits(table, whole))};
    table->words_read += (bits.end - bits.first) / 4;
    return known->holds;
}
