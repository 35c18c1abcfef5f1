/* States are sorted, when they are first met, by what the view and the fact say there. A step is then a mask
 * and an image for each class. Steps that the model's table of moves does not cover are taken one by one. */
#include "check/knowledge/alibi_image.h"

#include "model/image.h"
#include "model/joint_step.h"

enum {
    OPERATOR_NANOSECONDS = 12,
    MOVE_NANOSECONDS = 8,
    STATES_PER_NANOSECOND = 24,
    FLOODED_WORD_NANOSECONDS = 24
};
enum { MOST_MASK_BYTES = 32 << 20 }; /* past this, the states are sorted anew */

/* The states that show the observation, and at which the fact reads so. */
typedef struct StateClass {
    FactReading reading;
    BitWord *members;
    struct StateClass *next;
} StateClass;

/* For one observation, past and move. */
typedef struct Partition {
    BitWord *sorted;
    StateClass *classes;
} Partition;

/* What is asked of a step. */
typedef struct StepTest {
    Observation seen;
    PastValues past;
    FactFilter filter;
} StepTest;

struct AlibiImage {
    Arena *arena;
    const Machine *world;
    const Knowledge *knowledge;
    const PastFormula *fact;
    Allowance *allowance;
    ImageOperator *moves;
    bool reads_action;
    size_t reading_nanoseconds; /* of the view and the fact at one step */
    BitSet changes;             /* the states at which they may read otherwise than at the one before */
    Interner observations;
    Value *values;       /* of the view */
    Interner partitions; /* its arena has their masks */
    size_t mask_bytes;
    BitSet chosen;
    Step *steps;
};

static void free_bit_words(void *words) { bitset_clear(&(BitSet){.words = words}); }

static BitSet new_state_set(const AlibiImage *image) {
    allowance_take(image->allowance, image->world->state_count / STATES_PER_NANOSECOND);
    const BitSet set = bitset_new(image->world->state_count + 1);
    arena_adopt(image->arena, set.words, free_bit_words);
    return set;
}

static void note_expression(AlibiImage *image, const Expr *expr) {
    g_autoptr(GPtrArray) parts = expr_parts(expr);
    image->reads_action |= expr->support->acting != 0;
    for (guint i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        image->reading_nanoseconds += (1 + part->count) * OPERATOR_NANOSECONDS;
        if (part->op == EXPR_VAR) machine_mark_changes(image->world, part->variable, &image->changes);
    }
}

AlibiImage *alibi_image_new(Arena *arena, const Machine *world, const Knowledge *knowledge,
                            const PastFormula *fact, Allowance *allowance) {
    AlibiImage *image = ARENA_NEW(arena, AlibiImage, 1);
    *image = (AlibiImage){.arena = arena,
                          .world = world,
                          .knowledge = knowledge,
                          .fact = fact,
                          .allowance = allowance,
                          .moves = image_new(arena, world),
                          .values = ARENA_NEW(arena, Value, knowledge->view_count),
                          .steps = ARENA_NEW(arena, Step, world->most_moves)};
    image->changes = new_state_set(image);
    image->chosen = new_state_set(image);
    interner_init_in(arena, &image->observations, 0);
    interner_init_in(arena, &image->partitions, sizeof(Partition));
    for (size_t i = 0; i < knowledge->view_count; i++) note_expression(image, knowledge->view[i]);
    note_expression(image, knowledge->fact);
    allowance_take(allowance, world->state_count / 2); /* for the masks of the moves */
    return image;
}

/* Leaves the values in `image->values`, and returns their size. */
static size_t read_view(AlibiImage *image, Step step) {
    const Knowledge *knowledge = image->knowledge;
    allowance_take(image->allowance, image->reading_nanoseconds);
    for (size_t i = 0; i < knowledge->view_count; i++)
        image->values[i] = machine_evaluate(image->world, knowledge->view[i], step);
    return knowledge->view_count * sizeof(Value);
}

Observation alibi_image_observe(AlibiImage *image, Step step) {
    const size_t size = read_view(image, step);
    g_autofree uint32_t *words = g_memdup2(image->values, size);
    return interner_add(&image->observations, words, size / sizeof *words);
}

static bool shows(AlibiImage *image, Step step, Observation seen) {
    return memcmp(image->values, image->observations.sequences[seen]->words, read_view(image, step)) == 0;
}

BitSet *alibi_image_group(AlibiImage *image, AlibiGroups *groups, PastValues past) {
    allowance_take(image->allowance, groups->count);
    VECTOR_EACH(AlibiGroup, group, groups) if (group->past == past) return &group->states;
    AlibiGroup *added = VECTOR_PUSH(groups);
    *added = (AlibiGroup){past, new_state_set(image)};
    return &added->states;
}

static BitWord *new_mask(AlibiImage *image) {
    const size_t words = bits_words_for(image->world->state_count);
    allowance_take(image->allowance, image->world->state_count / STATES_PER_NANOSECOND);
    image->mask_bytes += words * sizeof(BitWord);
    return ARENA_NEW(image->partitions.arena, BitWord, words);
}

static StateClass *class_with(AlibiImage *image, Partition *partition, FactReading reading) {
    for (StateClass *class = partition->classes; class; class = class->next)
        if (class->reading.is_true == reading.is_true && class->reading.past == reading.past) return class;
    const StateClass added = {reading, new_mask(image), partition->classes};
    return partition->classes = arena_copy(image->partitions.arena, &added, sizeof added);
}

/* The bits from `bit` up to the next change. */
static BitWord bits_until_change(BitWord changes, unsigned bit) {
    const BitWord above = ~1ULL << bit, later = changes & above;
    return (above | 1ULL << bit) & ((later & -later) - 1);
}

static void sort_states(AlibiImage *image, Partition *partition, Bits states, StepTest test, Symbol action) {
    if (!words_outside(states.words, partition->sorted + states.first, states.end - states.first)) return;
    for (size_t i = states.first; i < states.end && !allowance_spent(image->allowance); i++)
        for (BitWord left; (left = bits_word(states, i) & ~partition->sorted[i]);) {
            const unsigned bit = (unsigned)__builtin_ctzll(left);
            const State state = (State)(64 * i + bit);
            const Step step = {state, action, state};
            const BitWord alike = bits_until_change(image->changes.words[i], bit);
            partition->sorted[i] |= alike;
            if (!shows(image, step, test.seen)) continue;
            const FactReading reading = past_formula_read(image->fact, image->world, step, test.past);
            class_with(image, partition, reading)->members[i] |= alike;
        }
}

static Partition *partition_for(AlibiImage *image, StepTest test, size_t move) {
    if (image->mask_bytes > MOST_MASK_BYTES) {
        interner_remove_all(&image->partitions);
        image->mask_bytes = 0;
    }
    Partition *partition;
    if (!interner_recall(&image->partitions, WORDS(test.seen, test.past, (uint32_t)move), &partition))
        partition->sorted = new_mask(image);
    return partition;
}

static bool passes(StepTest test, FactReading reading) { return test.filter == ANY_FACT || !reading.is_true; }

static void add_by_move(AlibiImage *image, Bits from, StepTest test, size_t move, AlibiGroups *to) {
    const Machine *world = image->world;
    Partition *partition = partition_for(image, test, move);
    sort_states(image, partition, from, test, move == ANY_MOVE ? 0 : world->terrain->moves[move].action);
    for (const StateClass *class = partition->classes; class; class = class->next) {
        if (!passes(test, class->reading) || !allowance_take_passes(image->allowance, from, 3)) continue;
        bitset_remove_all(&image->chosen);
        bitset_unite(&image->chosen, from);
        bitset_intersect(&image->chosen, (Bits){class->members, 0, bits_words_for(world->state_count)});
        const Bits chosen = bitset_bits(&image->chosen);
        if (!chosen.end) continue;
        BitSet *target = alibi_image_group(image, to, class->reading.past);
        if (!world->terrain)
            allowance_take(image->allowance, bits_count(chosen) * (2 + world->most_moves) * MOVE_NANOSECONDS);
        allowance_take_passes(image->allowance, chosen,
                              move == ANY_MOVE && world->terrain ? 2 * world->most_moves : 2);
        if (move == ANY_MOVE)
            image_add(image->moves, chosen, target);
        else
            image_add_by(image->moves, move, chosen, target);
    }
}

static void add_one_by_one(AlibiImage *image, Bits from, StepTest test, AlibiGroups *to) {
    FOR_EACH_BIT(state, from) {
        const size_t count = machine_moves(image->world, state, image->steps);
        if (!allowance_take(image->allowance, count * MOVE_NANOSECONDS)) return;
        for (const Step *step = image->steps; step < image->steps + count; step++) {
            if (!shows(image, *step, test.seen)) continue;
            const FactReading reading = past_formula_read(image->fact, image->world, *step, test.past);
            if (passes(test, reading)) bitset_add(alibi_image_group(image, to, reading.past), step->to);
        }
    }
}

void alibi_image_add(AlibiImage *image, PastValues past, Bits from, Observation seen, FactFilter filter,
                     AlibiGroups *to) {
    if (!from.end || !allowance_take_passes(image->allowance, from, 1)) return;
    const StepTest test = {seen, past, filter};
    if (!image->reads_action) {
        add_by_move(image, from, test, ANY_MOVE, to);
        return;
    }
    const Terrain *terrain = image->world->terrain;
    for (size_t move = 0; terrain && move < terrain->move_count; move++)
        add_by_move(image, from, test, move, to);
    bitset_remove_all(&image->chosen);
    bitset_unite(&image->chosen, from);
    bitset_subtract(&image->chosen, image_domain(image->moves, ANY_MOVE));
    add_one_by_one(image, bitset_bits(&image->chosen), test, to);
}

void alibi_image_saturate(AlibiImage *image, AlibiGroup *group, Observation seen, Bits done) {
    if (image->reads_action || !image->world->terrain || bitset_is_empty(&group->states)) return;
    const Bits moving = image_domain(image->moves, ANY_MOVE);
    if (!allowance_take_passes(image->allowance, moving, 4)) return;
    const StepTest test = {seen, group->past, ANY_FACT};
    Partition *partition = partition_for(image, test, ANY_MOVE);
    sort_states(image, partition, moving, test, 0);
    bitset_remove_all(&image->chosen);
    for (const StateClass *class = partition->classes; class; class = class->next)
        if (class->reading.past == group->past)
            bitset_unite_common(&image->chosen, moving, (Bits){class->members, 0, moving.end});
    bitset_subtract(&image->chosen, done);
    const size_t words = image_saturate(image->moves, &group->states, bitset_bits(&image->chosen));
    allowance_take(image->allowance, words * FLOODED_WORD_NANOSECONDS);
}
