#include "model/image.h"

#include "base/vector.h"
#include "model/edges.h"

/* The states of `from`, which are of one mode, have a step to the state whose number is `offset` higher. */
typedef struct Shift {
    int64_t offset;
    Bits from;
    struct Shift *next;
} Shift;

typedef struct Relation {
    Shift **shifts;  /* by mode */
    BitWord *domain; /* NULL until it is first needed */
} Relation;

struct ImageOperator {
    Arena *arena;
    const Machine *machine;
    const Terrain *terrain;
    size_t words; /* of a set of states */
    Relation relations[ANY_MOVE + 1];
    Step *steps;
    /* Each is made when it is first needed. */
    Bits open;            /* the free cells */
    VECTOR(CellRun) runs; /* of cells in one class */
    Shift **backwards;
    BitWord *waiting; /* all 0 between calls */
    Edges sources;    /* off a terrain */
};

ImageOperator *image_new(Arena *arena, const Machine *machine) {
    ImageOperator *image = ARENA_NEW(arena, ImageOperator, 1);
    *image = (ImageOperator){.arena = arena,
                             .machine = machine,
                             .terrain = machine->terrain,
                             .words = bits_words_for(machine->state_count),
                             .steps = ARENA_NEW(arena, Step, machine->most_moves)};
    return image;
}

static Bits free_cells(Arena *arena, const Terrain *terrain) {
    const size_t cells = terrain->grid->cell_count;
    BitSet *open = ARENA_NEW(arena, BitSet, 1);
    bitset_init_in(arena, open, cells);
    for (size_t at = 0; at < cells;) {
        const uint8_t *wall = memchr(terrain->open + at, 0, cells - at);
        const size_t length = wall - (terrain->open + at); /* the last cell is a wall */
        if (length) bitset_add_run(open, at, length);
        at += length + 1;
    }
    return bitset_bits(open);
}

static void survey_cells(ImageOperator *image) {
    const Terrain *terrain = image->terrain;
    image->open = free_cells(image->arena, terrain);
    arena_adopt(image->arena, &image->runs, vector_clear);
    for (Cell cell = 0; terrain->classes && cell < terrain->grid->cell_count; cell++) {
        if (!cell || terrain->classes[cell] != terrain->classes[cell - 1])
            *VECTOR_PUSH(&image->runs) = (CellRun){cell, 0};
        image->runs.items[image->runs.count - 1].length++;
    }
}

/* The free cells of the classes whose byte is set. They may lie in `room`. */
static Bits cells_of_classes(const ImageOperator *image, const uint8_t *chosen, BitSet *room) {
    if (!memchr(chosen, false, image->terrain->class_count)) return image->open;
    bitset_remove_all(room);
    VECTOR_EACH(const CellRun, run, &image->runs) {
        if (chosen[image->terrain->classes[run->first]]) bitset_add_run(room, run->first, run->length);
    }
    bitset_intersect(room, image->open);
    return bitset_bits(room);
}

/* The word of the states `state` for which `state + offset` is a member. */
static BitWord word_towards(Bits bits, size_t index, int64_t offset) {
    const unsigned drop = offset & 63;
    const size_t at = index + (offset - drop) / 64;
    return bits_word(bits, at) >> drop | bits_word(bits, at + 1) << 1 << (63 - drop);
}

/* Adds the states of the mode in those cells to its shift by that offset, and to `domain` if there is one. */
static void add_shift(ImageOperator *image, Shift **shifts, GridMode mode, Bits cells, int64_t offset,
                      BitWord *domain) {
    if (!cells.end) return;
    const int64_t base = terrain_state(image->terrain, 0, mode);
    Shift *shift = shifts[mode];
    while (shift && shift->offset != offset) shift = shift->next;
    if (!shift) {
        const uint32_t first = base / 64, end = bits_words_for(base + image->machine->grid->cell_count);
        const Shift added = {
            offset, {ARENA_NEW(image->arena, BitWord, end - first), first, end}, shifts[mode]};
        shift = shifts[mode] = arena_copy(image->arena, &added, sizeof added);
    }
    const size_t end = MIN(bits_words_for(base + 64 * (size_t)cells.end), shift->from.end);
    for (size_t i = base / 64 + cells.first; i < end; i++) {
        const BitWord states = word_towards(cells, i, -base);
        ((BitWord *)shift->from.words)[i - shift->from.first] |= states;
        if (domain) domain[i] |= states;
    }
}

static void add_transition(ImageOperator *image, Relation *relation, GridMode mode, Bits from,
                           const Transition *transition, Bits admitted) {
    const int64_t cells = image->machine->grid->cell_count;
    const GridMove *move = &transition->move;
    g_autofree BitWord *words = g_new(BitWord, from.end - from.first);
    BitWord any = 0;
    for (size_t i = from.first; i < from.end; i++)
        any |= words[i - from.first] = bits_word(from, i) & word_towards(admitted, i, move->offset) &
                                       word_towards(image->open, i, move->dx) &
                                       word_towards(image->open, i, move->offset - move->dx);
    const Bits some = {words, from.first, from.end};
    if (any)
        add_shift(image, relation->shifts, mode, some,
                  ((int64_t)transition->to - mode) * cells + move->offset, relation->domain);
    if (transition->if_blocked == NO_MODE) return;
    for (size_t i = from.first; i < from.end; i++) words[i - from.first] ^= bits_word(from, i);
    add_shift(image, relation->shifts, mode, some, ((int64_t)transition->if_blocked - mode) * cells,
              relation->domain);
}

/* The classes in which it does the same are taken together. */
static void add_move(ImageOperator *image, Relation *relation, GridMode mode, size_t move) {
    const Terrain *terrain = image->terrain;
    const size_t count = terrain->class_count;
    g_autofree uint8_t *is_done = g_malloc0(count), *is_alike = g_malloc(count);
    g_auto(BitSet) sources = bitset_new(terrain->grid->cell_count),
                   targets = bitset_new(terrain->grid->cell_count);
    for (uint32_t first = 0; first < count; first++) {
        if (is_done[first]) continue;
        const Transition *transition = &terrain_row(terrain, mode, first)[move];
        for (uint32_t class = 0; class < count; class ++) {
            is_alike[class] =
                memcmp(&terrain_row(terrain, mode, class)[move], transition, sizeof *transition) == 0;
            is_done[class] |= is_alike[class];
        }
        const Bits admitted =
            transition->to == NO_MODE ? (Bits){0}
            : terrain->admits ? cells_of_classes(image, terrain->admits + transition->to * count, &targets)
                              : image->open;
        add_transition(image, relation, mode, cells_of_classes(image, is_alike, &sources), transition,
                       admitted);
    }
}

static const Relation *relation_of(ImageOperator *image, size_t move) {
    Relation *relation = &image->relations[move];
    if (relation->domain) return relation;
    relation->domain = ARENA_NEW(image->arena, BitWord, image->words);
    const Terrain *terrain = image->terrain;
    if (!terrain) return relation;
    if (!image->open.words) survey_cells(image);
    relation->shifts = ARENA_NEW(image->arena, Shift *, terrain->mode_count);
    for (GridMode mode = 0; mode < terrain->mode_count; mode++)
        for (size_t m = 0; m < terrain->move_count; m++)
            if (move == ANY_MOVE || move == m) add_move(image, relation, mode, m);
    return relation;
}

Bits image_domain(ImageOperator *image, size_t move) {
    return (Bits){relation_of(image, move)->domain, 0, image->words};
}

/* The modes that have states in those words are from `first` to `last`. */
typedef struct ModeSpan {
    GridMode first, last;
} ModeSpan;

static ModeSpan modes_in(const ImageOperator *image, size_t first_word, size_t end_word) {
    return (ModeSpan){terrain_mode(image->terrain, 64 * first_word),
                      terrain_mode(image->terrain, MIN(64 * end_word, image->machine->state_count) - 1)};
}

static void add_shifted(const ImageOperator *image, Shift *const *shifts, Bits from, BitSet *to) {
    if (!shifts || from.first == from.end) return;
    const ModeSpan span = modes_in(image, from.first, from.end);
    for (GridMode mode = span.first; mode <= span.last; mode++)
        for (const Shift *shift = shifts[mode]; shift; shift = shift->next)
            bitset_unite_shifted(to, from, shift->from, shift->offset);
}

void image_add_by(ImageOperator *image, size_t move, Bits from, BitSet *to) {
    add_shifted(image, relation_of(image, move)->shifts, from, to);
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

static Shift **backward_shifts(ImageOperator *image) {
    const Terrain *terrain = image->terrain;
    Shift **backwards = ARENA_NEW(image->arena, Shift *, terrain->mode_count);
    const size_t words = bits_words_for(terrain->grid->cell_count);
    g_autofree BitWord *cells = g_new(BitWord, words);
    for (GridMode mode = 0; mode < terrain->mode_count; mode++)
        for (const Shift *shift = relation_of(image, ANY_MOVE)->shifts[mode]; shift; shift = shift->next) {
            const State sample = bits_next(shift->from, 0);
            if (sample == NO_BIT) continue;
            /* Neighbours are less than half a map apart, so all its steps end in this mode. */
            const GridMode target = terrain_mode(terrain, (State)(sample + shift->offset));
            const int64_t base = terrain_state(terrain, 0, target);
            for (size_t i = 0; i < words; i++) cells[i] = word_towards(shift->from, i, base - shift->offset);
            add_shift(image, backwards, target, (Bits){cells, 0, words}, -shift->offset, NULL);
        }
    return backwards;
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
    add_shifted(image, image->backwards, to, from);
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
static size_t flood_word(Flood *flood, Shift *const *shifts, ModeSpan span, size_t index) {
    size_t rounds = 0;
    for (BitWord sources; (sources = flood->waiting[index]); rounds++) {
        for (GridMode mode = span.first; mode <= span.last; mode++)
            for (const Shift *shift = shifts[mode]; shift; shift = shift->next) {
                const unsigned rise = shift->offset & 63;
                const size_t low = index + (shift->offset - rise) / 64;
                const BitWord moving = sources & shift->from.words[index - shift->from.first];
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
    Shift *const *shifts = relation_of(image, ANY_MOVE)->shifts;
    size_t words = 0;
    for (size_t at = 0; at < flood.queue.count; at++) {
        const size_t index = flood.queue.items[at];
        words += flood_word(&flood, shifts, modes_in(image, index, index + 1), index);
    }
    vector_clear(&flood.queue);
    return words;
}
