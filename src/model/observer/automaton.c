#include "model/observer/automaton.h"

#include "model/observer/store.h"

enum { LOOKUP_NANOSECONDS = 64, MOST_KEPT_BYTES = 8 << 20 };

static const Observation NOTHING_SEEN = {UINT32_MAX, UINT32_MAX};

ObserverAutomaton *automaton_new(Arena *arena, const Machine *world, const Knowledge *knowledge,
                                 const Budget *budget, uint64_t *nanoseconds) {
    ObserverAutomaton *automaton = ARENA_NEW(arena, ObserverAutomaton, 1);
    *automaton = (ObserverAutomaton){.arena = arena,
                                     .world = world,
                                     .nanoseconds = nanoseconds,
                                     .knowledge = *knowledge,
                                     .has_fact = knowledge->fact,
                                     .reached.sets = arena_pointers(arena),
                                     .frontier.sets = arena_pointers(arena),
                                     .fresh.sets = arena_pointers(arena)};
    if (!automaton->has_fact) {
        automaton->knowledge.fact =
            expr_bool(arena_adopt(arena, expr_pool_new(), (GDestroyNotify)expr_pool_free), false);
        automaton->knowledge.look_back = 0;
    }
    automaton->fact = fact_monitor_new(arena, automaton->knowledge.fact);
    automaton->estimator = estimator_new(arena, world, knowledge, automaton->fact, budget, nanoseconds);
    bitset_init_in(arena, &automaton->spare, world->state_count);
    arena_adopt(arena, &automaton->list, vector_clear);
    arena_adopt(arena, &automaton->words, vector_clear);
    set_table_init_in(arena, &automaton->sets);
    interner_init_in(arena, &automaton->memories, 0);
    interner_init_in(arena, &automaton->steps, sizeof(ObserverState));

    return automaton;
}

/* With a clock, the observer is about to see the look of the real state, and may as well see it now. */
static void list_set(ObserverAutomaton *automaton, SetTag tag, BitSet *states, uint32_t next_look) {
    if (!automaton->knowledge.is_clockless)
        bitset_intersect(states, estimator_states_with(automaton->estimator, next_look));
    const uint32_t set = store_add_set(automaton, states);
    *VECTOR_PUSH(&automaton->list) = (TaggedSet){tag, set};
}

ObserverState automaton_start(ObserverAutomaton *automaton, State real) {
    const uint32_t look = estimator_look(automaton->estimator, real);
    ObserverState *state;
    if (interner_recall(&automaton->steps, &look, 1, &state)) return *state;
    const Machine *world = automaton->world;
    for (size_t i = 0; i < world->initial_count; i++) bitset_add(&automaton->spare, world->initial[i]);
    list_set(automaton, fact_first_past(automaton->fact), &automaton->spare, look);
    return *state = store_add_state(automaton, NOT_KNOWN, NOTHING_SEEN);
}

/* One step of the automaton. While it is made, each old doubt has its place in the old state as its age,
 * counted from 1, so that doubts of one age stay apart. */
typedef struct Update {
    ObserverAutomaton *automaton;
    Observation seen;
    bool makes_doubt; /* about this step */
    bool is_in_doubt; /* the fact is false on some run that it holds possible */
    SetTag tag;       /* of the set that is being moved */
    PendingSets *targets;
} Update;

/* These three are StepSorters. */
static BitSet *to_next_layer(void *context, FactLetter letter, G_GNUC_UNUSED Bits sources) {
    Update *update = context;
    const FactStep step = fact_step(update->automaton->fact, update->tag, letter);
    update->is_in_doubt |= !step.is_true;
    return step.outlook == TRUTH_TRUE ? NULL : pending_set(update->automaton, update->targets, step.past);
}

static BitSet *to_new_doubt(void *context, FactLetter letter, G_GNUC_UNUSED Bits sources) {
    Update *update = context;
    const bool is_true = fact_step(update->automaton->fact, update->tag, letter).is_true;
    return is_true ? NULL : pending_set(update->automaton, update->targets, TAG_DOUBT);
}

static BitSet *to_same_doubt(void *context, G_GNUC_UNUSED FactLetter letter, G_GNUC_UNUSED Bits sources) {
    Update *update = context;
    return pending_set(update->automaton, update->targets, update->tag);
}

static void move_set(Update *update, SetTag tag, Bits states) {
    StateEstimator *estimator = update->automaton->estimator;
    const uint32_t gesture = update->seen.gesture;
    update->tag = tag;
    estimator_advance(estimator, states, gesture, tag_is_doubt(tag) ? to_same_doubt : to_next_layer, update);
    if (!tag_is_doubt(tag) && update->makes_doubt)
        estimator_advance(estimator, states, gesture, to_new_doubt, update);
}

/* A LetterFilter. */
static bool keeps_tag(void *context, FactLetter letter) {
    const Update *update = context;
    return tag_is_doubt(update->tag) ||
           fact_step(update->automaton->fact, update->tag, letter).past == update->tag;
}

/* Spares `linger` most of its rounds, as a set mostly spreads without changing its tag. */
static void spread(Update *update, PendingSet *set, Bits alike) {
    ObserverAutomaton *automaton = update->automaton;
    BitSet *through = &automaton->spare;
    bitset_unite(through, alike);
    bitset_subtract(through, bitset_bits(pending_set(automaton, &automaton->reached, set->tag)));
    bitset_unite_common(through, alike, bitset_bits(&set->states));
    update->tag = set->tag;
    estimator_saturate(automaton->estimator, &set->states, through, keeps_tag, update);
    bitset_remove_all(through);
}

/* Without a clock: from the frontier, any number of steps that look the same, and one at least. */
static void linger(Update *update) {
    ObserverAutomaton *automaton = update->automaton;
    const Bits alike = estimator_states_with(automaton->estimator, update->seen.look);
    update->targets = &automaton->fresh;
    while (automaton->frontier.count) {
        for (size_t i = 0; i < automaton->frontier.count; i++) {
            PendingSet *set = pending_at(&automaton->frontier, i);
            spread(update, set, alike);
            bitset_intersect(&set->states, alike);
            move_set(update, set->tag, bitset_bits(&set->states));
        }
        pending_remove_all(&automaton->frontier);
        for (size_t i = 0; i < automaton->fresh.count; i++) {
            PendingSet *set = pending_at(&automaton->fresh, i);
            BitSet *reached = pending_set(automaton, &automaton->reached, set->tag);
            bitset_subtract(&set->states, bitset_bits(reached));
            bitset_unite(reached, bitset_bits(&set->states));
        }
        const PendingSets fresh = automaton->fresh;
        automaton->fresh = automaton->frontier;
        automaton->frontier = fresh;
    }
}

/* Leaves the targets in `automaton->reached`. */
static void move_sets(Update *update, const ObserverMemory *memory) {
    ObserverAutomaton *automaton = update->automaton;
    update->targets = &automaton->reached;
    if (update->makes_doubt) pending_set(automaton, &automaton->reached, TAG_DOUBT);
    for (uint32_t i = memory_has_alibi(memory); i < memory->count; i++) {
        const SetTag tag = tag_is_doubt(memory->sets[i].tag) ? TAG_DOUBT + 1 + i : memory->sets[i].tag;
        const Bits states = store_bits(automaton, memory->sets[i].states);
        if (tag_is_doubt(tag)) pending_set(automaton, &automaton->reached, tag);
        if (automaton->knowledge.is_clockless)
            bitset_unite(pending_set(automaton, &automaton->frontier, tag), states);
        else
            move_set(update, tag, states);
    }
    if (automaton->knowledge.is_clockless) linger(update);
}

static ObserverState updated(Update *update, const ObserverMemory *memory, uint32_t next_look) {
    ObserverAutomaton *automaton = update->automaton;
    const int32_t look_back = automaton->knowledge.look_back;
    move_sets(update, memory);
    int32_t lag = update->is_in_doubt ? NOT_KNOWN : 0;
    if (memory_has_alibi(memory)) *VECTOR_PUSH(&automaton->list) = memory->sets[0];
    for (size_t i = 0; i < automaton->reached.count; i++) {
        PendingSet *set = pending_at(&automaton->reached, i);
        SetTag tag = set->tag;
        if (tag > TAG_DOUBT) {
            const int32_t age = (int32_t)(memory->sets[tag - TAG_DOUBT - 1].tag - TAG_DOUBT) + 1;
            if (bitset_is_empty(&set->states) && (lag == NOT_KNOWN || age < lag)) lag = age;
            if (age == look_back) continue;
            tag = look_back == EVER ? TAG_DOUBT : TAG_DOUBT + (SetTag)age;
        }
        list_set(automaton, tag, &set->states, next_look);
    }
    pending_remove_all(&automaton->reached);
    return store_add_state(automaton, lag, automaton->knowledge.is_clockless ? update->seen : NOTHING_SEEN);
}

/* What the real step does in the layers that have its state. */
typedef struct Shadow {
    bool is_in_doubt; /* the fact is false there */
    bool lasts;       /* and will be at every later step */
} Shadow;

static Shadow shadow_of(ObserverAutomaton *automaton, const ObserverMemory *memory, Step real) {
    Shadow shadow = {.is_in_doubt = memory_has_alibi(memory)};
    if (shadow.is_in_doubt || !automaton->has_fact) return shadow;
    const FactLetter letter = estimator_letter(automaton->estimator, real);
    for (const TaggedSet *set = memory->sets; set < memory_doubts(memory); set++) {
        if (!bits_has(store_bits(automaton, set->states), real.state)) continue;
        const FactStep step = fact_step(automaton->fact, set->tag, letter);
        shadow.is_in_doubt |= !step.is_true;
        shadow.lasts |= !step.is_true && step.outlook == TRUTH_FALSE;
    }
    return shadow;
}

static bool doubt_has(const ObserverAutomaton *automaton, const TaggedSet *set, State real) {
    return tag_is_doubt(set->tag) && bits_has(store_bits(automaton, set->states), real);
}

/* Without the doubts that have the real state; and with TAG_ALIBI for its layers, if that is asked for. */
static ObserverState discharged(ObserverAutomaton *automaton, ObserverState state, State real,
                                bool has_alibi) {
    const ObserverMemory *memory = memory_of(automaton, state);
    if (!has_alibi && memory_doubts(memory) == memory_end(memory)) return state;
    if (has_alibi) *VECTOR_PUSH(&automaton->list) = (TaggedSet){TAG_ALIBI, EMPTY_SET};
    for (const TaggedSet *set = memory->sets; set < memory_end(memory); set++)
        if (tag_is_doubt(set->tag) ? !doubt_has(automaton, set, real) : !has_alibi)
            *VECTOR_PUSH(&automaton->list) = *set;
    if (has_alibi || automaton->list.count < memory->count)
        return store_add_state(automaton, memory->lag, memory->last);
    automaton->list.count = 0;
    return state;
}

ObserverState automaton_step(ObserverAutomaton *automaton, ObserverState state, Step real) {
    const Observation seen = estimator_observe(automaton->estimator, real);
    const ObserverMemory *memory = memory_of(automaton, state);
    *automaton->nanoseconds += LOOKUP_NANOSECONDS;
    if (observations_equal(memory->last, seen)) return discharged(automaton, state, real.to, false);
    const Shadow shadow = shadow_of(automaton, memory, real);
    if (shadow.lasts) {
        state = discharged(automaton, state, real.state, true);
        memory = memory_of(automaton, state);
    }
    const bool is_clockless = automaton->knowledge.is_clockless;
    const uint32_t next_look = is_clockless ? 0 : estimator_look(automaton->estimator, real.to);
    ObserverState *next;
    if (!interner_recall(&automaton->steps,
                         WORDS(state, seen.look, seen.gesture, next_look, shadow.is_in_doubt), &next)) {
        Update update = {.automaton = automaton,
                         .seen = seen,
                         .makes_doubt = automaton->knowledge.look_back > 0 && !shadow.is_in_doubt,
                         .is_in_doubt = shadow.is_in_doubt};
        *next = updated(&update, memory, next_look);
    }
    return discharged(automaton, *next, real.to, false);
}

int32_t automaton_lag(const ObserverAutomaton *automaton, ObserverState state) {
    return memory_of(automaton, state)->lag;
}

bool automaton_notices(ObserverAutomaton *automaton, ObserverState state, Step real) {
    return !observations_equal(memory_of(automaton, state)->last,
                               estimator_observe(automaton->estimator, real));
}

/* A StepSorter. */
static BitSet *add_sources(void *possible, G_GNUC_UNUSED FactLetter letter, Bits sources) {
    bitset_unite(possible, sources);
    return NULL;
}

void automaton_add_possible(ObserverAutomaton *automaton, ObserverState before, Step real,
                            ObserverState after, BitSet *possible) {
    g_assert(!automaton->has_fact);
    const Observation seen = estimator_observe(automaton->estimator, real);
    const Bits alike = estimator_states_with(automaton->estimator, seen.look);
    const ObserverState states[] = {before, automaton->knowledge.is_clockless ? after : before};
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        bitset_unite_common(&automaton->spare,
                            store_bits(automaton, memory_of(automaton, states[i])->sets[0].states), alike);
    estimator_advance(automaton->estimator, bitset_bits(&automaton->spare), seen.gesture, add_sources,
                      possible);
    bitset_remove_all(&automaton->spare);
}

ObserverState automaton_collect(ObserverAutomaton *automaton, ObserverState state) {
    if (automaton->bytes < MOST_KEPT_BYTES + automaton->kept_bytes) return state;
    g_auto(SetTable) sets = automaton->sets;
    g_auto(Interner) memories = automaton->memories;
    automaton->sets = set_table_new();
    automaton->memories = interner_new(0);
    interner_remove_all(&automaton->steps);
    automaton->bytes = 0;
    const ObserverMemory *memory = (const ObserverMemory *)memories.sequences[state]->words;
    for (const TaggedSet *set = memory->sets; set < memory_end(memory); set++) {
        bitset_unite(&automaton->spare, set_table_bits(&sets, set->states));
        const uint32_t states = store_add_set(automaton, &automaton->spare);
        *VECTOR_PUSH(&automaton->list) = (TaggedSet){set->tag, states};
    }
    automaton->kept_bytes = 2 * automaton->bytes;
    return store_add_state(automaton, memory->lag, memory->last);
}
