#include "engine/search/bits.h"

#include <string.h>

/* A canvas has a spare word at each end, for the halves of a shifted word and for an interned set's head. */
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

State bits_next(Bits bits, State from) {
    for (size_t i = MAX(from / 64, bits.first); i < bits.end; i++) {
        const BitWord word = bits.words[i - bits.first] & (i == from / 64 ? ~0ULL << from % 64 : ~0ULL);
        if (word) return 64 * i + __builtin_ctzll(word);
    }
    return UINT32_MAX;
}

Canvas canvas_new(size_t state_count) {
    return (Canvas){.words = (BitWord *)g_new0(BitWord, bits_words_for(state_count) + 2 * MARGIN) + MARGIN};
}

void canvas_free(Canvas *canvas) {
    if (canvas->words) g_free(canvas->words - MARGIN);
}

Bits canvas_bits(Canvas *canvas) {
    while (canvas->first < canvas->end && !canvas->words[canvas->first]) canvas->first++;
    while (canvas->first < canvas->end && !canvas->words[canvas->end - 1]) canvas->end--;
    if (canvas->first == canvas->end) canvas->first = canvas->end = 0;
    return (Bits){canvas->words + canvas->first, canvas->first, canvas->end};
}

bool canvas_is_empty(Canvas *canvas) { return canvas_bits(canvas).end == 0; }

void canvas_wipe(Canvas *canvas) {
    memset(canvas->words + canvas->first, 0, (canvas->end - canvas->first) * sizeof(BitWord));
    canvas->first = canvas->end = 0;
}

static void widen(Canvas *canvas, uint32_t first, uint32_t end) {
    if (first == end) return;
    canvas->first = canvas->end ? MIN(canvas->first, first) : first;
    canvas->end = MAX(canvas->end, end);
}

void canvas_add(Canvas *canvas, State state) {
    widen(canvas, state / 64, state / 64 + 1);
    canvas->words[state / 64] |= 1ULL << state % 64;
}

void canvas_add_run(Canvas *canvas, State first, size_t length) {
    const size_t end = first + length;
    if (length) widen(canvas, first / 64, bits_words_for(end));
    for (size_t at = first; at < end; at = at / 64 * 64 + 64)
        canvas->words[at / 64] |= ~0ULL >> (64 - MIN(end - at, 64)) << at % 64;
}

void canvas_unite(Canvas *canvas, Bits bits) {
    widen(canvas, bits.first, bits.end);
    words_unite(canvas->words + bits.first, bits.words, bits.end - bits.first);
}

void canvas_unite_shifted(Canvas *canvas, Bits bits, const BitWord *mask, int64_t offset) {
    const unsigned rise = offset & 63;
    int64_t low = 0, high = bits.end - bits.first;
    mask += bits.first;
    while (low < high && !(bits.words[low] & mask[low])) low++;
    while (low < high && !(bits.words[high - 1] & mask[high - 1])) high--;
    if (low == high) return;
    const int64_t base = bits.first + (offset - rise) / 64;
    words_shift_in(canvas->words + base + low, bits.words + low, mask + low, high - low, rise);
    widen(canvas, MAX(base + low, 0), base + high + (canvas->words[base + high] != 0));
}

static void keep_in_overlap(Canvas *canvas, Bits bits, bool inside) {
    const size_t first = MAX(canvas->first, bits.first), end = MIN(canvas->end, bits.end);
    if (first < end)
        words_keep(canvas->words + first, bits.words + (first - bits.first), inside, end - first);
}

void canvas_intersect(Canvas *canvas, Bits bits) {
    keep_in_overlap(canvas, bits, true);
    while (canvas->first < MIN(canvas->end, bits.first)) canvas->words[canvas->first++] = 0;
    while (canvas->end > MAX(canvas->first, bits.end)) canvas->words[--canvas->end] = 0;
}

void canvas_subtract(Canvas *canvas, Bits bits) { keep_in_overlap(canvas, bits, false); }

/* The sequence is `first` and then the words, which its own length before it leaves aligned. */
uint32_t canvas_intern(Canvas *canvas, Interner *sets) {
    const Bits bits = canvas_bits(canvas);
    uint32_t *head = (uint32_t *)(canvas->words + bits.first) - 1;
    *head = bits.first;
    const uint32_t number = interner_add(sets, head, 1 + 2 * (size_t)(bits.end - bits.first));
    *head = 0;
    return number;
}

Bits bits_interned(const Interner *sets, uint32_t number) {
    const Sequence *set = sets->sequences[number];
    return (Bits){(const BitWord *)(set->words + 1), set->words[0], set->words[0] + set->length / 2};
}
