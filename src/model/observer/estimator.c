#include "model/observer/estimator.h"

#include "model/atom_classes.h"
#include "model/image.h"
#include "model/joint_step.h"

enum { PART_NANOSECONDS = 40, WORD_NANOSECONDS = 3, STEP_NANOSECONDS = 64, STATE_NANOSECONDS = 24 };
#define NO_INTERVAL UINT32_MAX

/* Classes of states, each with a mask that is made when it is first needed. */
typedef struct Partition {
    AtomClasses classes;
    uint32_t *last;    /* by class: its last interval */
    uint32_t *earlier; /* by interval: the one before it in its class */
    Bits *masks;       /* by class */
} Partition;

/* The steps by one move of a terrain, or all steps if nothing reads the action. */
typedef struct StepFamily {
    size_t move;
    Partition partition; /* by the gesture and the letter */
    uint32_t *gestures;  /* by class */
    FactLetter *letters;
} StepFamily;

struct StateEstimator {
    Arena *arena;
    const Machine *world;
    FactMonitor *fact;
    ImageOperator *image;
    Partition looks;
    GPtrArray *read; /* the gesture's values, and then the fact's conditions */
    size_t gesture_width;
    bool reads_action;
    Interner gestures;
    StepFamily families[MOST_TERRAIN_MOVES];
    size_t family_count;
    const Budget *budget;
    uint64_t *nanoseconds;

    /* Scratch. */
    BitSet part, mask;
    Value *values;
    uint32_t *conditions;
    Step *moves;
};

/* An EvaluationMeter. */
static bool budget_lasts(void *context, size_t evaluations) {
    (void)evaluations;
    return !budget_stopped(((const StateEstimator *)context)->budget);
}

static void partition_init(StateEstimator *estimator, Partition *partition, const GPtrArray *exprs,
                           Symbol action) {
    Arena *arena = estimator->arena;
    AtomClasses *classes = &partition->classes;
    atom_classes_find(classes, estimator->world, (const Expr *const *)exprs->pdata, exprs->len, action,
                      SIZE_MAX, budget_lasts, estimator);
    /* If that was cut short, every state still needs some class. */
    classes->intervals.items[classes->intervals.count - 1].end = (State)estimator->world->state_count;
    arena_adopt(arena, classes, (GDestroyNotify)atom_classes_clear);
    const size_t count = classes->values.count;
    partition->last = memset(ARENA_NEW(arena, uint32_t, count), 0xFF, count * sizeof(uint32_t));
    partition->earlier = ARENA_NEW(arena, uint32_t, classes->intervals.count);
    partition->masks = ARENA_NEW(arena, Bits, count);
    for (uint32_t i = 0; i < classes->intervals.count; i++) {
        partition->earlier[i] = partition->last[classes->intervals.items[i].class];
        partition->last[classes->intervals.items[i].class] = i;
    }
    *estimator->nanoseconds += classes->intervals.count * STEP_NANOSECONDS;
}

static Bits partition_mask(StateEstimator *estimator, Partition *partition, uint32_t class) {
    Bits *mask = &partition->masks[class];
    if (mask->words) return *mask;
    for (uint32_t i = partition->last[class]; i != NO_INTERVAL; i = partition->earlier[i]) {
        const ClassInterval *interval = &partition->classes.intervals.items[i];
        const State first = class_interval_first(&partition->classes, interval);
        bitset_add_run(&estimator->mask, first, interval->end - first);
    }
    *mask = bitset_bits(&estimator->mask);
    mask->words = arena_copy(estimator->arena, mask->words, (mask->end - mask->first) * sizeof(BitWord));
    bitset_remove_all(&estimator->mask);
    return *mask;
}

/* These two take what was read from `estimator->values`. */
static uint32_t gesture_of_values(StateEstimator *estimator) {
    return interner_add(&estimator->gestures, (const void *)estimator->values,
                        estimator->gesture_width * sizeof(Value) / sizeof(uint32_t));
}

static FactLetter letter_of_values(StateEstimator *estimator) {
    for (size_t i = estimator->gesture_width; i < estimator->read->len; i++)
        estimator->conditions[i - estimator->gesture_width] = estimator->values[i] != 0;
    return fact_letter(estimator->fact, estimator->conditions);
}

static void read_step(StateEstimator *estimator, Step step, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        estimator->values[i] = machine_evaluate(estimator->world, estimator->read->pdata[i], step);
}

static void add_family(StateEstimator *estimator, size_t move, Symbol action) {
    const GPtrArray *read = estimator->read;
    StepFamily *family = &estimator->families[estimator->family_count++];
    family->move = move;
    partition_init(estimator, &family->partition, read, action);
    const AtomClasses *classes = &family->partition.classes;
    family->gestures = ARENA_NEW(estimator->arena, uint32_t, classes->values.count);
    family->letters = ARENA_NEW(estimator->arena, FactLetter, classes->values.count);
    for (uint32_t class = 0; class < classes->values.count; class ++) {
        for (size_t i = 0; i < read->len; i++) estimator->values[i] = atom_class_value(classes, class, i);
        family->gestures[class] = gesture_of_values(estimator);
        family->letters[class] = letter_of_values(estimator);
    }
}

static void add_families(StateEstimator *estimator) {
    const Terrain *terrain = estimator->world->terrain;
    if (!estimator->reads_action) add_family(estimator, ANY_MOVE, 0);
    for (size_t move = 0; estimator->reads_action && terrain && move < terrain->move_count; move++)
        add_family(estimator, move, terrain->moves[move].action);
}

StateEstimator *estimator_new(Arena *arena, const Machine *world, const Knowledge *knowledge,
                              FactMonitor *fact, const Budget *budget, uint64_t *nanoseconds) {
    size_t condition_count;
    const Expr *const *conditions = fact_conditions(fact, &condition_count);
    StateEstimator *estimator = ARENA_NEW(arena, StateEstimator, 1);
    *estimator = (StateEstimator){.arena = arena,
                                  .world = world,
                                  .fact = fact,
                                  .budget = budget,
                                  .nanoseconds = nanoseconds,
                                  .image = image_new(arena, world),
                                  .read = arena_pointers(arena),

                                  .values = ARENA_NEW(arena, Value, knowledge->view_count + condition_count),
                                  .conditions = ARENA_NEW(arena, uint32_t, condition_count),
                                  .moves = ARENA_NEW(arena, Step, world->most_moves)};
    bitset_init_in(arena, &estimator->part, world->state_count);
    bitset_init_in(arena, &estimator->mask, world->state_count);
    interner_init_in(arena, &estimator->gestures, 0);
    g_autoptr(GPtrArray) look = g_ptr_array_new();
    for (size_t i = 0; i < knowledge->view_count; i++)
        g_ptr_array_add(knowledge->view[i]->support->acting ? estimator->read : look,
                        (void *)knowledge->view[i]);
    estimator->gesture_width = estimator->read->len;
    estimator->reads_action = estimator->gesture_width;
    for (size_t i = 0; i < condition_count; i++) {
        g_ptr_array_add(estimator->read, (void *)conditions[i]);
        estimator->reads_action |= conditions[i]->support->acting != 0;
    }
    partition_init(estimator, &estimator->looks, look, 0);
    add_families(estimator);
    return estimator;
}

uint32_t estimator_look(const StateEstimator *estimator, State state) {
    return atom_class_of(&estimator->looks.classes, state);
}

Observation estimator_observe(StateEstimator *estimator, Step step) {
    read_step(estimator, step, 0, estimator->gesture_width);
    return (Observation){estimator_look(estimator, step.state),
                         estimator->gesture_width ? gesture_of_values(estimator) : 0};
}

FactLetter estimator_letter(StateEstimator *estimator, Step step) {
    const StepFamily *all = estimator->families;
    if (!estimator->reads_action) return all->letters[atom_class_of(&all->partition.classes, step.state)];
    read_step(estimator, step, estimator->gesture_width, estimator->read->len);
    return letter_of_values(estimator);
}

Bits estimator_states_with(StateEstimator *estimator, uint32_t look) {
    return partition_mask(estimator, &estimator->looks, look);
}

static void advance_class(StateEstimator *estimator, Bits from, StepFamily *family, uint32_t class,
                          StepSorter *sort, void *context) {
    bitset_remove_all(&estimator->part);
    bitset_unite_common(&estimator->part, from, partition_mask(estimator, &family->partition, class));
    if (family->move != ANY_MOVE)
        bitset_intersect(&estimator->part, image_domain(estimator->image, family->move));
    const Bits part = bitset_bits(&estimator->part);
    *estimator->nanoseconds += PART_NANOSECONDS + (part.end - part.first) * WORD_NANOSECONDS;
    BitSet *targets = part.end ? sort(context, family->letters[class], part) : NULL;
    if (!targets) return;
    if (!estimator->world->terrain) *estimator->nanoseconds += bits_count(part) * STATE_NANOSECONDS;
    if (family->move == ANY_MOVE)
        image_add(estimator->image, part, targets);
    else
        image_add_by(estimator->image, family->move, part, targets);
}

static void advance_state(StateEstimator *estimator, State state, uint32_t gesture, StepSorter *sort,
                          void *context) {
    BitWord word;
    const Bits source = bits_of_one(state, &word);
    const size_t count = machine_moves(estimator->world, state, estimator->moves);
    for (const Step *step = estimator->moves; step < estimator->moves + count; step++) {
        read_step(estimator, *step, 0, estimator->read->len);
        if (gesture_of_values(estimator) != gesture) continue;
        BitSet *targets = sort(context, letter_of_values(estimator), source);
        if (targets) bitset_add(targets, step->to);
    }
    *estimator->nanoseconds += count * STEP_NANOSECONDS;
}

void estimator_advance(StateEstimator *estimator, Bits from, uint32_t gesture, StepSorter *sort,
                       void *context) {
    for (StepFamily *family = estimator->families; family < estimator->families + estimator->family_count;
         family++)
        for (uint32_t class = 0; class < family->partition.classes.values.count; class ++)
            if (family->gestures[class] == gesture)
                advance_class(estimator, from, family, class, sort, context);
    if (!estimator->reads_action) return;
    /* No family has the steps of a graph, or of a cell from which no move can be taken. */
    bitset_remove_all(&estimator->part);
    bitset_unite(&estimator->part, from);
    bitset_subtract(&estimator->part, image_domain(estimator->image, ANY_MOVE));
    const Bits others = bitset_bits(&estimator->part);
    FOR_EACH_BIT(state, others) advance_state(estimator, state, gesture, sort, context);
}

void estimator_saturate(StateEstimator *estimator, BitSet *states, BitSet *through, LetterFilter *passes,
                        void *context) {
    if (estimator->reads_action || !estimator->world->terrain) return;
    StepFamily *all = estimator->families;
    for (uint32_t class = 0; class < all->partition.classes.values.count; class ++)
        if (!passes(context, all->letters[class]))
            bitset_subtract(through, partition_mask(estimator, &all->partition, class));
    *estimator->nanoseconds +=
        image_saturate(estimator->image, states, bitset_bits(through)) * STATE_NANOSECONDS;
}
