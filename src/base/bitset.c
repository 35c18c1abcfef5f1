#include "base/bitset.h"

#include <string.h>

/* A set has a spare word at each end, for the halves of a shifted word and for an interned set's head. */
enum { MARGIN = 1 };

/* The builtin is a call, unless the compiler may assume an instruction that older machines lack. */
static inline BitWord count_in_word(BitWord word) {
    word -= word >> 1 & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
    word = (word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FU;
    word += word >> 8;
    word += word >> 16;
    return (word + (word >> 32)) & 0x7F;
}

size_t bits_count(Bits bits) {
    size_t count = 0;
    FOR_EACH_WORD(i, bits.end - bits.first, count += count_in_word(bits.words[i]));
    return count;
}

BitWord words_outside(const BitWord *words, const BitWord *cover, size_t count) {
    BitWord outside = 0;
    FOR_EACH_WORD(i, count, outside |= words[i] & ~cover[i]);
    return outside;
}

bool bits_within(Bits part, Bits whole) {
    enum { STRIDE = 4 * WORD_BLOCK };
    if (part.first == part.end) return true;
    if (part.first < whole.first || part.end > whole.end) return false;
    const BitWord *cover = whole.words + (part.first - whole.first);
    for (size_t i = 0, count = part.end - part.first; i < count; i += STRIDE)
        if (words_outside(part.words + i, cover + i, MIN(count - i, STRIDE))) return false;
    return true;
}

/* Each word is turned by its place, so that the rows of a map do not fall on each other. */
BitWord bits_signature(Bits bits) {
    enum { TURN = 23 };
    BitWord signature = 0;
    for (uint32_t i = bits.first; i < bits.end; i++) {
        const BitWord word = bits.words[i - bits.first];
        signature |= word << (TURN * i & 63) | word >> (-(TURN * i) & 63);
    }
    return signature;
}

bool bits_meet(Bits a, Bits b) {
    for (size_t i = MAX(a.first, b.first); i < MIN(a.end, b.end); i++)
        if (a.words[i - a.first] & b.words[i - b.first]) return true;
    return false;
}

static void words_unite(BitWord *restrict to, const BitWord *restrict from, size_t count) {
    FOR_EACH_WORD(i, count, to[i] |= from[i]);
}

void words_keep(BitWord *restrict words, const BitWord *restrict mask, bool inside, size_t count) {
    const BitWord flip = inside ? 0 : ~0ULL;
    FOR_EACH_WORD(i, count, words[i] &= mask[i] ^ flip);
}

/* Writes one word more than it reads. */
static void words_shift_in(BitWord *restrict to, const BitWord *restrict from, const BitWord *restrict mask,
                           size_t count, unsigned rise) {
    if (rise == 0) {
        FOR_EACH_WORD(i, count, to[i] |= from[i] & mask[i]);
        return;
    }
    to[0] |= (from[0] & mask[0]) << rise;
    FOR_EACH_WORD(i, count - 1,
                  to[i + 1] |= (from[i + 1] & mask[i + 1]) << rise | (from[i] & mask[i]) >> (64 - rise));
    to[count] |= (from[count - 1] & mask[count - 1]) >> (64 - rise);
}

uint32_t bits_next(Bits bits, uint32_t from) {
    for (size_t i = MAX(from / 64, bits.first); i < bits.end; i++) {
        const BitWord word = bits.words[i - bits.first] & (i == from / 64 ? ~0ULL << from % 64 : ~0ULL);
        if (word) return 64 * i + __builtin_ctzll(word);
    }
    return NO_BIT;
}

BitSet bitset_new(size_t capacity) {
    return (BitSet){.words = (BitWord *)g_new0(BitWord, bits_words_for(capacity) + 2 * MARGIN) + MARGIN};
}

void bitset_init_in(Arena *owner, BitSet *set, size_t capacity) {
    *set = bitset_new(capacity);
    arena_adopt(owner, set, (GDestroyNotify)bitset_clear);
}

void bitset_clear(BitSet *set) {
    if (set->words) g_free(set->words - MARGIN);
}

Bits bitset_bits(BitSet *set) {
    while (set->first < set->end && !set->words[set->first]) set->first++;
    while (set->first < set->end && !set->words[set->end - 1]) set->end--;
    if (set->first == set->end) set->first = set->end = 0;
    return (Bits){set->words + set->first, set->first, set->end};
}

bool bitset_is_empty(BitSet *set) { return bitset_bits(set).end == 0; }

void bitset_remove_all(BitSet *set) {
    memset(set->words + set->first, 0, (set->end - set->first) * sizeof(BitWord));
    set->first = set->end = 0;
}

static void widen(BitSet *set, uint32_t first, uint32_t end) {
    if (first == end) return;
    set->first = set->end ? MIN(set->first, first) : first;
    set->end = MAX(set->end, end);
}

void bitset_add(BitSet *set, uint32_t member) {
    widen(set, member / 64, member / 64 + 1);
    set->words[member / 64] |= 1ULL << member % 64;
}

void bitset_add_run(BitSet *set, uint32_t first, size_t length) {
    const size_t end = first + length;
    if (length) widen(set, first / 64, bits_words_for(end));
    for (size_t at = first; at < end; at = at / 64 * 64 + 64)
        set->words[at / 64] |= ~0ULL >> (64 - MIN(end - at, 64)) << at % 64;
}

void bitset_unite(BitSet *set, Bits bits) {
    widen(set, bits.first, bits.end);
    words_unite(set->words + bits.first, bits.words, bits.end - bits.first);
}

static void words_unite_common(BitWord *restrict to, const BitWord *restrict a, const BitWord *restrict b,
                               size_t count) {
    FOR_EACH_WORD(i, count, to[i] |= a[i] & b[i]);
}

void bitset_unite_common(BitSet *set, Bits a, Bits b) {
    const uint32_t first = MAX(a.first, b.first), end = MIN(a.end, b.end);
    if (first >= end) return;
    widen(set, first, end);
    words_unite_common(set->words + first, a.words + (first - a.first), b.words + (first - b.first),
                       end - first);
}

void bitset_unite_shifted(BitSet *set, Bits bits, Bits mask, int64_t offset) {
    const unsigned rise = offset & 63;
    int64_t low = MAX(bits.first, mask.first), high = MIN(bits.end, mask.end);
    while (low < high && !(bits.words[low - bits.first] & mask.words[low - mask.first])) low++;
    while (low < high && !(bits.words[high - 1 - bits.first] & mask.words[high - 1 - mask.first])) high--;
    if (low >= high) return;
    const int64_t base = (offset - rise) / 64;
    words_shift_in(set->words + (base + low), bits.words + (low - bits.first),
                   mask.words + (low - mask.first), high - low, rise);
    widen(set, MAX(base + low, 0), base + high + (set->words[base + high] != 0));
}

static void keep_in_overlap(BitSet *set, Bits bits, bool inside) {
    const size_t first = MAX(set->first, bits.first), end = MIN(set->end, bits.end);
    if (first < end) words_keep(set->words + first, bits.words + (first - bits.first), inside, end - first);
}

void bitset_intersect(BitSet *set, Bits bits) {
    keep_in_overlap(set, bits, true);
    while (set->first < MIN(set->end, bits.first)) set->words[set->first++] = 0;
    while (set->end > MAX(set->first, bits.end)) set->words[--set->end] = 0;
}

void bitset_subtract(BitSet *set, Bits bits) { keep_in_overlap(set, bits, false); }

/* The sequence is `first` and then the words, which its own length before it leaves aligned. */
uint32_t bitset_intern(BitSet *set, Interner *sets) {
    const Bits bits = bitset_bits(set);
    uint32_t *head = (uint32_t *)(set->words + bits.first) - 1;
    *head = bits.first;
    const uint32_t number = interner_add(sets, head, 1 + 2 * (size_t)(bits.end - bits.first));
    *head = 0;
    return number;
}

Bits bits_interned(const Interner *sets, uint32_t number) {
    const Sequence *set = sets->sequences[number];
    return (Bits){(const BitWord *)(set->words + 1), set->words[0], set->words[0] + set->length / 2};
}
