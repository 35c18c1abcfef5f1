/* An alibi for step j is a run that has looked like the real one so far, and on which the fact was false at
 * j. The observer knows if some step within the look-back has no alibi left. So a state has all the runs that
 * look like the real one, and the alibis of each step that may yet lose them all. Without a clock, a stretch
 * of equal observations takes the place of a step. */
#include "check/knowledge/automaton.h"

#include "check/knowledge/alibi_sets.h"

enum { STEP_NANOSECONDS = 100, STATE_BYTES = 64 };
#define NO_OBSERVATION UINT32_MAX

/* A state is a Head and then its Suspicions, the latest first. */
typedef struct Head {
    Observation seen; /* kept only without a clock */
    PastValues past;  /* of the real run */
    AlibiSet look_alikes;
    uint32_t knows;
} Head;

typedef struct Suspicion {
    AlibiSet alibis;
    uint32_t steps_left; /* for which it stays within the look-back, or EVER */
} Suspicion;

enum { HEAD_WORDS = sizeof(Head) / sizeof(uint32_t), SUSPICION_WORDS = sizeof(Suspicion) / sizeof(uint32_t) };

struct KnowledgeAutomaton {
    const Machine *world;
    const Knowledge *knowledge;
    Allowance *allowance;
    const PastFormula *fact;
    AlibiImage *image;
    AlibiSets *sets;
    Interner states;
    VECTOR(uint32_t) words; /* the state being made */
};

static Head head_of(const KnowledgeAutomaton *automaton, KnowledgeState state) {
    return *(const Head *)automaton->states.sequences[state]->words;
}

static Head *begin_state(KnowledgeAutomaton *automaton, Head head) {
    automaton->words.count = 0;
    return memcpy(VECTOR_EXTEND(&automaton->words, HEAD_WORDS), &head, sizeof head);
}

static Head *copy_state(KnowledgeAutomaton *automaton, KnowledgeState state) {
    const Sequence *old = automaton->states.sequences[state];
    automaton->words.count = 0;
    return memcpy(VECTOR_EXTEND(&automaton->words, old->length), old->words, old->length * sizeof(uint32_t));
}

static KnowledgeState end_state(KnowledgeAutomaton *automaton) {
    return interner_add(&automaton->states, automaton->words.items, automaton->words.count);
}

static void add_start(KnowledgeAutomaton *automaton, AlibiSet every_run) {
    interner_add(&automaton->states, WORDS(NO_OBSERVATION, BEFORE_THE_START, every_run, false));
}

KnowledgeAutomaton *knowledge_automaton_new(Arena *arena, const Machine *world, const Knowledge *knowledge,
                                            Allowance *allowance) {
    KnowledgeAutomaton *automaton = ARENA_NEW(arena, KnowledgeAutomaton, 1);
    *automaton = (KnowledgeAutomaton){.world = world,
                                      .knowledge = knowledge,
                                      .allowance = allowance,
                                      .fact = past_formula_new(arena, knowledge->fact)};
    automaton->image = alibi_image_new(arena, world, knowledge, automaton->fact, allowance);
    automaton->sets = alibi_sets_new(arena, world, automaton->image, allowance);
    interner_init_in(arena, &automaton->states, 0);
    arena_adopt(arena, &automaton->words, vector_clear);
    add_start(automaton, alibis_at_start(automaton->sets));
    return automaton;
}

static AlibiSet advance(KnowledgeAutomaton *automaton, AlibiSet set, Observation seen, FactFilter filter) {
    return (automaton->knowledge->is_clockless ? alibis_after_stretch : alibis_after_step)(automaton->sets,
                                                                                           set, seen, filter);
}

/* Adds it to the state being made, unless it can never be the only one to lose its alibis. `real` is where
 * the real run has come to. */
static void add_suspicion(KnowledgeAutomaton *automaton, Suspicion suspicion, State real) {
    Head *head = (Head *)automaton->words.items;
    head->knows |= suspicion.alibis == NO_ALIBIS;
    if (!suspicion.steps_left) return;
    /* An alibi that has met the real run can go on as that does. */
    if (alibis_include(automaton->sets, suspicion.alibis, head->past, real)) return;
    if (automaton->words.count > HEAD_WORDS) {
        Suspicion *later = (Suspicion *)(automaton->words.items + automaton->words.count) - 1;
        if (alibis_within(automaton->sets, later->alibis, suspicion.alibis)) return;
        if (suspicion.steps_left == EVER && alibis_within(automaton->sets, suspicion.alibis, later->alibis)) {
            *later = suspicion;
            return;
        }
    }
    memcpy(VECTOR_EXTEND(&automaton->words, SUSPICION_WORDS), &suspicion, sizeof suspicion);
}

KnowledgeState knowledge_automaton_step(KnowledgeAutomaton *automaton, KnowledgeState state, Step step) {
    const Knowledge *knowledge = automaton->knowledge;
    const Head before = head_of(automaton, state);
    if (!allowance_take(automaton->allowance, STEP_NANOSECONDS)) return state;
    if (before.knows && knowledge->look_back == EVER) return state;
    const Observation seen = alibi_image_observe(automaton->image, step);
    const FactReading real = past_formula_read(automaton->fact, automaton->world, step, before.past);
    if (seen == before.seen) {
        copy_state(automaton, state)->past = real.past;
        return end_state(automaton);
    }
    begin_state(automaton, (Head){.seen = knowledge->is_clockless ? seen : NO_OBSERVATION,
                                  .past = real.past,
                                  .look_alikes = advance(automaton, before.look_alikes, seen, ANY_FACT)});
    if (real.is_true) { /* else the real run is an alibi for ever */
        const AlibiSet alibis = advance(automaton, before.look_alikes, seen, FALSE_FACT);
        add_suspicion(automaton, (Suspicion){alibis, (uint32_t)knowledge->look_back}, step.to);
    }
    const Sequence *old = automaton->states.sequences[state];
    for (size_t at = HEAD_WORDS; at < old->length; at += SUSPICION_WORDS) {
        Suspicion suspicion = *(const Suspicion *)(old->words + at);
        suspicion.alibis = advance(automaton, suspicion.alibis, seen, ANY_FACT);
        if (suspicion.steps_left != EVER) suspicion.steps_left--;
        add_suspicion(automaton, suspicion, step.to);
    }
    if (((const Head *)automaton->words.items)->knows && knowledge->look_back == EVER)
        begin_state(automaton, (Head){.knows = true});
    return end_state(automaton);
}

bool knowledge_automaton_accepts(const KnowledgeAutomaton *automaton, KnowledgeState state) {
    return head_of(automaton, state).knows;
}

size_t knowledge_automaton_bytes(const KnowledgeAutomaton *automaton) {
    return alibi_sets_bytes(automaton->sets) + (size_t)automaton->states.count * STATE_BYTES;
}

KnowledgeState knowledge_automaton_keep_only(KnowledgeAutomaton *automaton, KnowledgeState state) {
    AlibiSet every_run = head_of(automaton, KNOWLEDGE_START).look_alikes;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    g_ptr_array_add(kept, &every_run);
    g_ptr_array_add(kept, &copy_state(automaton, state)->look_alikes);
    for (size_t at = HEAD_WORDS; at < automaton->words.count; at += SUSPICION_WORDS)
        g_ptr_array_add(kept, &((Suspicion *)(automaton->words.items + at))->alibis);
    alibi_sets_keep_only(automaton->sets, (AlibiSet *const *)kept->pdata, kept->len);
    interner_remove_all(&automaton->states);
    add_start(automaton, every_run);
    return end_state(automaton);
}
