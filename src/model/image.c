#include "model/image.h"

#include "base/vector.h"
#include "model/edges.h"

/* The states of `from` have a step to the state whose number is `offset` higher. */
typedef struct Shift {
    int64_t offset;
    BitWord *from;
    struct Shift *next;
} Shift;

typedef struct Relation {
    Shift *shifts;
    BitWord *domain; /* NULL until it is first needed */
} Relation;

struct ImageOperator {
    Arena *arena;
    const Machine *machine;
    size_t words; /* of each mask */
    Relation relations[ANY_MOVE + 1];
    Step *steps;
    /* Each is made when it is first needed. */
    const Shift *backwards;
    BitWord *waiting; /* all 0 between calls */
    Edges sources;    /* off a terrain */
};

ImageOperator *image_new(Arena *arena, const Machine *machine) {
    ImageOperator *image = ARENA_NEW(arena, ImageOperator, 1);
    *image = (ImageOperator){.arena = arena,
                             .machine = machine,
                             .words = bits_words_for(machine->state_count),
                             .steps = ARENA_NEW(arena, Step, machine->most_moves)};
    return image;
}

static void add_free_states(const Terrain *terrain, GridMode mode, BitSet *states) {
    const size_t cells = terrain->grid->cell_count;
    for (size_t at = 0; at < cells;) {
        const uint8_t *wall = memchr(terrain->open + at, 0, cells - at);
        const size_t length = wall - (terrain->open + at); /* the last cell is a wall */
        if (length) bitset_add_run(states, terrain_state(terrain, at, mode), length);
        at += length + 1;
    }
}

/* The word of the states `state` for which `state + offset` is a member. */
static BitWord word_towards(Bits bits, size_t index, int64_t offset) {
    const unsigned drop = offset & 63;
    const size_t at = index + (offset - drop) / 64;
    return bits_word(bits, at) >> drop | bits_word(bits, at + 1) << 1 << (63 - drop);
}

/* Steps with one offset share a mask. */
static BitWord *mask_of_shift(ImageOperator *image, Relation *relation, int64_t offset) {
    for (const Shift *shift = relation->shifts; shift; shift = shift->next)
        if (shift->offset == offset) return shift->from;
    const Shift added = {offset, ARENA_NEW(image->arena, BitWord, image->words), relation->shifts};
    relation->shifts = arena_copy(image->arena, &added, sizeof added);
    return added.from;
}

static void add_transition(ImageOperator *image, Relation *relation, Bits open, GridMode mode,
                           const Transition *transition) {
    const int64_t cells = image->machine->grid->cell_count;
    const GridMove *move = &transition->move;
    BitWord *passing =
        mask_of_shift(image, relation, ((int64_t)transition->to - mode) * cells + move->offset);
    BitWord *blocked = transition->if_blocked == NO_MODE
                           ? NULL
                           : mask_of_shift(image, relation, ((int64_t)transition->if_blocked - mode) * cells);
    for (size_t i = open.first; i < open.end; i++) {
        const BitWord here = bits_word(open, i);
        const BitWord passes = here & word_towards(open, i, move->offset) & word_towards(open, i, move->dx) &
                               word_towards(open, i, move->offset - move->dx);
        passing[i] |= passes;
        if (blocked) blocked[i] |= here & ~passes;
        relation->domain[i] |= blocked ? here : passes;
    }
}

static const Relation *relation_of(ImageOperator *image, size_t move) {
    Relation *relation = &image->relations[move];
    if (relation->domain) return relation;
    relation->domain = ARENA_NEW(image->arena, BitWord, image->words);
    const Terrain *terrain = image->machine->terrain;
    for (GridMode mode = 0; terrain && mode < terrain->mode_count; mode++) {
        g_auto(BitSet) open = bitset_new(image->machine->state_count);
        add_free_states(terrain, mode, &open);
        for (size_t m = 0; m < terrain->move_count; m++)
            if (move == ANY_MOVE || move == m)
                add_transition(image, relation, bitset_bits(&open), mode, &terrain_row(terrain, mode, 0)[m]);
    }
    return relation;
}

Bits image_domain(ImageOperator *image, size_t move) {
    return (Bits){relation_of(image, move)->domain, 0, image->words};
}

void image_add_by(ImageOperator *image, size_t move, Bits from, BitSet *to) {
    for (const Shift *shift = relation_of(image, move)->shifts; shift; shift = shift->next)
        bitset_unite_shifted(to, from, shift->from, shift->offset);
}

void image_add(ImageOperator *image, Bits from, BitSet *to) {
    image_add_by(image, ANY_MOVE, from, to);
    const BitWord *shifted = image_domain(image, ANY_MOVE).words;
    if (!words_outside(from.words, shifted + from.first, from.end - from.first)) return;
    for (size_t i = from.first; i < from.end; i++)
        for (BitWord others = bits_word(from, i) & ~shifted[i]; others; others &= others - 1) {
            const size_t count =
                machine_moves(image->machine, 64 * i + __builtin_ctzll(others), image->steps);
            for (size_t k = 0; k < count; k++) bitset_add(to, image->steps[k].to);
        }
}

static const Shift *backward_shifts(ImageOperator *image) {
    Relation backwards = {0};
    for (const Shift *shift = relation_of(image, ANY_MOVE)->shifts; shift; shift = shift->next) {
        BitWord *targets = mask_of_shift(image, &backwards, -shift->offset);
        for (size_t i = 0; i < image->words; i++)
            targets[i] = word_towards((Bits){shift->from, 0, image->words}, i, -shift->offset);
    }
    return backwards.shifts;
}

static void add_listed_sources(ImageOperator *image, Bits to, BitSet *from) {
    Edges *sources = &image->sources;
    if (!sources->first) {
        g_auto(Edges) edges = edges_of(image->machine, NULL);
        *sources = edges_reversed(&edges);
        arena_adopt(image->arena, sources, (GDestroyNotify)edges_clear);
    }
    FOR_EACH_BIT(state, to) {
        for (uint32_t at = sources->first[state]; at < sources->first[state + 1]; at++)
            bitset_add(from, sources->neighbours[at]);
    }
}

void image_add_sources(ImageOperator *image, Bits to, BitSet *from) {
    if (!image->machine->terrain) {
        add_listed_sources(image, to, from);
        return;
    }
    if (!image->backwards) image->backwards = backward_shifts(image);
    for (const Shift *shift = image->backwards; shift; shift = shift->next)
        bitset_unite_shifted(from, to, shift->from, shift->offset);
    /* A state that can take no move repeats. */
    const BitWord *moving = image_domain(image, ANY_MOVE).words;
    for (size_t i = to.first; i < to.end; i++)
        for (BitWord stuck = bits_word(to, i) & ~moving[i]; stuck; stuck &= stuck - 1)
            bitset_add(from, 64 * i + __builtin_ctzll(stuck));
}

/* Words that have members whose steps are yet to be taken. */
typedef struct Flood {
    BitSet *states;
    Bits through;
    BitWord *waiting; /* those members, by word */
    VECTOR(uint32_t) queue;
} Flood;

static void flood_add(Flood *flood, size_t index, BitWord members) {
    if (!members) return; /* and then the word may not exist */
    const BitWord added = members & ~flood->states->words[index];
    if (!added) return;
    bitset_unite(flood->states, (Bits){&added, (uint32_t)index, (uint32_t)index + 1});
    const BitWord sources = added & bits_word(flood->through, index);
    if (sources && !flood->waiting[index]) *VECTOR_PUSH(&flood->queue) = (uint32_t)index;
    flood->waiting[index] |= sources;
}

/* A word is done with before its neighbours, so that they get whole rows at once. */
static size_t flood_word(Flood *flood, const Shift *shifts, size_t index) {
    size_t rounds = 0;
    for (BitWord sources; (sources = flood->waiting[index]); rounds++) {
        for (const Shift *shift = shifts; shift; shift = shift->next) {
            const unsigned rise = shift->offset & 63;
            const size_t low = index + (shift->offset - rise) / 64;
            const BitWord moving = sources & shift->from[index];
            flood_add(flood, low, moving << rise);
            flood_add(flood, low + 1, moving >> 1 >> (63 - rise));
        }
        flood->waiting[index] &= ~sources;
    }
    return rounds;
}

size_t image_saturate(ImageOperator *image, BitSet *states, Bits through) {
    if (!image->waiting) image->waiting = ARENA_NEW(image->arena, BitWord, image->words);
    Flood flood = {states, through, image->waiting, {0}};
    for (uint32_t i = states->first; i < states->end; i++) {
        flood.waiting[i] = states->words[i] & bits_word(through, i);
        if (flood.waiting[i]) *VECTOR_PUSH(&flood.queue) = i;
    }
    const Shift *shifts = relation_of(image, ANY_MOVE)->shifts;
    size_t words = 0;
    for (size_t at = 0; at < flood.queue.count; at++)
        words += flood_word(&flood, shifts, flood.queue.items[at]);
    vector_clear(&flood.queue);
    return words;
}
