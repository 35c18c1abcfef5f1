/* Sets of states as bits, of which only the stretch from the first to the last is stored or touched. */
#pragma once

#include "base/interner.h"
#include "model/machine.h"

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
static inline bool bits_has(Bits bits, State state) { return bits_word(bits, state / 64) >> state % 64 & 1; }
static inline size_t bits_words_for(size_t state_count) { return (state_count + 63) / 64; }

/* The bits that `count` words have outside their cover, folded into one word. */
BitWord words_outside(const BitWord *words, const BitWord *cover, size_t count);
/* Keeps the bits that are inside the mask, or those that are not. */
void words_keep(BitWord *restrict words, const BitWord *restrict mask, bool inside, size_t count);

size_t bits_count(Bits bits);
bool bits_within(Bits part, Bits whole);
/* The least member from `from` on, or UINT32_MAX. */
State bits_next(Bits bits, State from);

static inline State bits_last(Bits bits) {
    return bits.end ? 64 * bits.end - 1 - __builtin_clzll(bits_word(bits, bits.end - 1)) : UINT32_MAX;
}

#define FOR_EACH_BIT(state, bits)                                                                            \
    for (State state = bits_next(bits, 0); state != UINT32_MAX; state = bits_next(bits, state + 1))

/* A set under construction, with room for every state. Words outside `first` to `end` are 0. */
typedef struct Canvas {
    BitWord *words;
    uint32_t first, end;
} Canvas;

Canvas canvas_new(size_t state_count);
void canvas_free(Canvas *canvas);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Canvas, canvas_free)

/* Valid until the canvas changes. Its first and last words are not 0. */
Bits canvas_bits(Canvas *canvas);
bool canvas_is_empty(Canvas *canvas);
void canvas_wipe(Canvas *canvas);
void canvas_add(Canvas *canvas, State state);
void canvas_add_run(Canvas *canvas, State first, size_t length);
void canvas_unite(Canvas *canvas, Bits bits);
/* Adds `state + offset` for each state of `bits` that is in `mask`, which has a word for every word of
 * states. Each such sum must be a state. */
void canvas_unite_shifted(Canvas *canvas, Bits bits, const BitWord *mask, int64_t offset);
void canvas_intersect(Canvas *canvas, Bits bits);
void canvas_subtract(Canvas *canvas, Bits bits);

/* Equal sets get equal numbers, and last as long as the interner. */
uint32_t canvas_intern(Canvas *canvas, Interner *sets);
Bits bits_interned(const Interner *sets, uint32_t number);
