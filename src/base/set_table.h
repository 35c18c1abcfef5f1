/* Interned bit sets, with their sizes and the inclusions between them. A search over sets of states asks
 * about the same few pairs at many places, so the latest answers for long sets are remembered. */
#pragma once

#include "base/bitset.h"

enum { EMPTY_SET = 0 };

typedef struct SetTable {
    Interner sets;
    struct Inclusion *inclusions; /* a direct-mapped cache; NULL until it is needed */
    size_t words_read;            /* a measure of its work, which the owner may reset */
} SetTable;

SetTable set_table_new(void);
/* The same for one that lies in `owner`, which will clear it. */
void set_table_init_in(Arena *owner, SetTable *table);
void set_table_clear(SetTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SetTable, set_table_clear)

/* Equal sets get equal numbers. It leaves the BitSet empty. */
uint32_t set_table_take(SetTable *table, BitSet *set);
static inline Bits set_table_bits(const SetTable *table, uint32_t set) {
    return bits_interned(&table->sets, set);
}
uint32_t set_table_size(SetTable *table, uint32_t set);
bool set_table_within(SetTable *table, uint32_t part, uint32_t whole);
