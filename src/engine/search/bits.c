#include "engine/search/bits.h"

#include <string.h>

/* A canvas has a spare word at each end, for the halves of a shifted word and for an interned set's head. */
enum { MARGIN = 1 };

size_t bits_count(Bits bits) {
    size_t count = 0;
    for (size_t i = 0; i < bits.end - bits.first; i++) count += __builtin_popcountll(bits.words[i]);
    return count;
}

bool bits_within(Bits part, Bits whole) {
    if (part.first == part.end || part.words == whole.words) return true;
    if (part.first < whole.first || part.end > whole.end) return false;
    const BitWord *cover = whole.words + (part.first - whole.first);
    for (size_t i = 0; i < part.end - part.first; i++)
        if (part.words[i] & ~cover[i]) return false;
    return true;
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
    widen(canvas, first / 64, bits_words_for(end));
    for (size_t at = first; at < end; at = at / 64 * 64 + 64)
        canvas->words[at / 64] |= ~0ULL >> (64 - MIN(end - at, 64)) << at % 64;
}

void canvas_unite(Canvas *canvas, Bits bits) {
    widen(canvas, bits.first, bits.end);
    BitWord *to = canvas->words + bits.first;
    for (size_t i = 0; i < bits.end - bits.first; i++) to[i] |= bits.words[i];
}

void canvas_unite_shifted(Canvas *canvas, Bits bits, const BitWord *mask, bool inside, int64_t offset) {
    const BitWord flip = inside ? 0 : ~0ULL;
    const unsigned rise = offset & 63;
    size_t low = 0, high = bits.end - bits.first;
    mask += bits.first;
    while (low < high && !(bits.words[low] & (mask[low] ^ flip))) low++;
    while (low < high && !(bits.words[high - 1] & (mask[high - 1] ^ flip))) high--;
    if (low == high) return;
    const int64_t base = bits.first + (offset - rise) / 64;
    BitWord carry = 0;
    for (size_t i = low; i < high; i++) {
        const BitWord word = bits.words[i] & (mask[i] ^ flip);
        canvas->words[base + (int64_t)i] |= word << rise | carry;
        carry = word >> 1 >> (63 - rise);
    }
    canvas->words[base + (int64_t)high] |= carry;
    widen(canvas, MAX(base + (int64_t)low, 0), base + high + (carry != 0));
}

void canvas_intersect(Canvas *canvas, Bits bits) {
    for (size_t i = canvas->first; i < canvas->end; i++) canvas->words[i] &= bits_word(bits, i);
}

void canvas_subtract(Canvas *canvas, Bits bits) {
    const size_t end = MIN(canvas->end, bits.end);
    for (size_t i = MAX(canvas->first, bits.first); i < end; i++)
        canvas->words[i] &= ~bits.words[i - bits.first];
}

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
