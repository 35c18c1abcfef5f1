/* Sets of small numbers as bits, of which only the words from the first member to the last are stored or
 * touched. `Bits` is a view of one, and `BitSet` one that can change. */
#pragma once

#include "base/interner.h"

#define NO_BIT UINT32_MAX

typedef uint64_t __attribute__((may_alias)) BitWord;

/* Runs `statement` for each `i` below `count`, mostly in loops of a fixed length, which get vectorised. The
 * passes must not depend on each other. */
#define FOR_EACH_WORD(i, count, statement)                                                                   \
    do {                                                                                                     \
        size_t block = 0;                                                                                    \
        for (; block + WORD_BLOCK <= (count); block += WORD_BLOCK)                                           \
            _Pragma("GCC unroll 4") for (size_t lane = 0; lane < WORD_BLOCK; lane++) {                       \
                const size_t i = block + lane;                                                               \
                statement;                                                                                   \
            }                                                                                                \
        for (size_t i = block; i < (count); i++) statement;                                                  \
    } while (0)
enum { WORD_BLOCK = 16 };

/* `words[0]` is word `first` of the set. */
typedef struct Bits {
    const BitWord *words;
    uint32_t first, end;
} Bits;

static inline BitWord bits_word(Bits bits, size_t index) {
    return index >= bits.first && index < bits.end ? bits.words[index - bits.first] : 0;
}
static inline bool bits_has(Bits bits, uint32_t member) {
    return bits_word(bits, member / 64) >> member % 64 & 1;
}
/* It lies in `word`. */
static inline Bits bits_of_one(uint32_t member, BitWord *word) {
    *word = (BitWord)1 << member % 64;
    return (Bits){word, member / 64, member / 64 + 1};
}
static inline size_t bits_words_for(size_t capacity) { return (capacity + 63) / 64; }

/* The bits that `count` words have outside their cover, folded into one word. */
BitWord words_outside(const BitWord *words, const BitWord *cover, size_t count);
/* Keeps the bits that are inside the mask, or those that are not. */
void words_keep(BitWord *restrict words, const BitWord *restrict mask, bool inside, size_t count);

size_t bits_count(Bits bits);
bool bits_within(Bits part, Bits whole);
/* A word that has all the bits of that of any subset. */
BitWord bits_signature(Bits bits);
bool bits_meet(Bits a, Bits b); /* whether they share a member */
/* The least member from `from` on, or NO_BIT. */
uint32_t bits_next(Bits bits, uint32_t from);

static inline uint32_t bits_last(Bits bits) {
    return bits.end ? 64 * bits.end - 1 - __builtin_clzll(bits_word(bits, bits.end - 1)) : NO_BIT;
}

#define FOR_EACH_BIT(member, bits)                                                                           \
    for (uint32_t member = bits_next(bits, 0); member != NO_BIT; member = bits_next(bits, member + 1))

/* It has room for the numbers below its capacity. Words outside `first` to `end` are 0. */
typedef struct BitSet {
    BitWord *words;
    uint32_t first, end;
} BitSet;

BitSet bitset_new(size_t capacity);
/* The same for one that lies in `owner`, which will clear it. */
void bitset_init_in(Arena *owner, BitSet *set, size_t capacity);
void bitset_clear(BitSet *set); /* frees it */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BitSet, bitset_clear)

/* Valid until the set changes. Its first and last words are not 0. */
Bits bitset_bits(BitSet *set);
bool bitset_is_empty(BitSet *set);
static inline bool bitset_has(const BitSet *set, uint32_t member) {
    return set->words[member / 64] >> member % 64 & 1;
}
static inline void bitset_remove(BitSet *set, uint32_t member) {
    set->words[member / 64] &= ~((BitWord)1 << member % 64);
}
void bitset_remove_all(BitSet *set);
void bitset_add(BitSet *set, uint32_t member);
void bitset_add_run(BitSet *set, uint32_t first, size_t length);
void bitset_unite(BitSet *set, Bits bits);
/* Adds `member + offset` for each member of both. Each such sum must be a member. */
void bitset_unite_shifted(BitSet *set, Bits bits, Bits mask, int64_t offset);
void bitset_unite_common(BitSet *set, Bits a, Bits b); /* adds the members of both */
void bitset_intersect(BitSet *set, Bits bits);
void bitset_subtract(BitSet *set, Bits bits);

/* Equal sets get equal numbers, and last as long as the interner. */
uint32_t bitset_intern(BitSet *set, Interner *sets);
Bits bits_interned(const Interner *sets, uint32_t number);
