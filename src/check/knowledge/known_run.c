#include "check/knowledge/known_run.h"

#include "check/knowledge/past_formula.h"

enum { MOST_BYTES = 4 << 20 }; /* of the automaton's earlier states */

/* What a result remembers: the values on the first steps of a run. */
typedef struct KnownPrefix {
    const Knowledge *knowledge;
    const Machine *world;
    const Step *steps;
    const bool *values;
    size_t length;
    bool is_cut_short; /* the allowance did not suffice for the next step */
} KnownPrefix;

struct KnownRun {
    Arena *arena;
    const Result *result;
    Allowance *allowance;
    KnownPrefix prefix; /* with all the run's steps, and room for their values */
    size_t length;      /* of the run */
    bool *values;
    bool *may_know;                /* by step; false where the real run is an alibi for the whole look-back */
    KnowledgeAutomaton *automaton; /* made when first needed */
    KnowledgeState state;
    size_t steps_read;
    bool has_news;
};

static void mark_where_it_may_know(KnownRun *run) {
    const Knowledge *knowledge = run->prefix.knowledge;
    const PastFormula *fact = past_formula_new(run->arena, knowledge->fact);
    /* A change may take any number of steps. */
    const size_t reach =
        knowledge->is_clockless && knowledge->look_back ? EVER : (size_t)knowledge->look_back;
    FactReading reading = {.past = BEFORE_THE_START};
    for (size_t step = 0, end = 0; step < run->length; step++) {
        reading = past_formula_read(fact, run->prefix.world, run->prefix.steps[step], reading.past);
        if (reading.is_true) end = step + 1 + reach;
        run->may_know[step] = step < end;
    }
}

static void recall_values(KnownRun *run) {
    KnownPrefix *own = &run->prefix;
    for (guint i = 0; i < run->result->known_prefixes->len; i++) {
        const KnownPrefix *old = run->result->known_prefixes->pdata[i];
        if (old->knowledge != own->knowledge || old->world != own->world) continue;
        size_t shared = 0;
        while (shared < MIN(run->length, old->length) &&
               memcmp(&old->steps[shared], &own->steps[shared], sizeof(Step)) == 0)
            shared++;
        if (shared < own->length) continue;
        memcpy(run->values, old->values, shared * sizeof(bool));
        own->length = shared;
        own->is_cut_short = old->is_cut_short && shared == old->length && shared > 0;
    }
}

static void remember_values(void *context) {
    const KnownRun *run = context;
    if (!run->has_news) return;
    Arena *arena = run->result->arena;
    KnownPrefix *kept = arena_copy(arena, &run->prefix, sizeof *kept);
    kept->steps = arena_copy(arena, kept->steps, kept->length * sizeof(Step));
    kept->values = arena_copy(arena, run->values, kept->length * sizeof(bool));
    g_ptr_array_add(run->result->known_prefixes, kept);
}

KnownRun *known_run_new(Arena *arena, const Machine *world, const Trace *trace, const Knowledge *knowledge,
                        KnowledgeAutomaton *automaton, Allowance *allowance) {
    Step *steps = ARENA_NEW(arena, Step, trace->length);
    for (size_t i = 0; i < trace->length; i++)
        steps[i] = machine_step_in(trace->machine, trace->steps[i], world);
    KnownRun *run = ARENA_NEW(arena, KnownRun, 1);
    *run = (KnownRun){.arena = arena,
                      .length = trace->length,
                      .automaton = automaton,
                      .allowance = allowance,
                      .prefix = {.knowledge = knowledge, .world = world, .steps = steps},
                      .values = ARENA_NEW(arena, bool, trace->length),
                      .may_know = ARENA_NEW(arena, bool, trace->length),
                      .state = KNOWLEDGE_START};
    mark_where_it_may_know(run);
    return run;
}

void known_run_share(KnownRun *run, const Result *result) {
    run->result = result;
    recall_values(run);
    arena_adopt(run->arena, run, remember_values);
}

static void read_next_step(KnownRun *run) {
    KnownPrefix *prefix = &run->prefix;
    run->has_news = true;
    if (!run->automaton)
        run->automaton =
            knowledge_automaton_new(run->arena, prefix->world, prefix->knowledge, run->allowance);
    if (knowledge_automaton_bytes(run->automaton) > MOST_BYTES)
        run->state = knowledge_automaton_keep_only(run->automaton, run->state);
    run->state = knowledge_automaton_step(run->automaton, run->state, prefix->steps[run->steps_read]);
    prefix->is_cut_short = allowance_spent(run->allowance);
    if (prefix->is_cut_short) return;
    run->values[run->steps_read++] = knowledge_automaton_accepts(run->automaton, run->state);
    prefix->length = MAX(prefix->length, run->steps_read);
}

Truth known_run_value(KnownRun *run, size_t step) {
    if (!run->may_know[step]) return TRUTH_FALSE;
    while (run->prefix.length <= step && !run->prefix.is_cut_short && !allowance_spent(run->allowance))
        read_next_step(run);
    if (run->prefix.length <= step) return TRUTH_UNKNOWN;
    return run->values[step] ? TRUTH_TRUE : TRUTH_FALSE;
}
