/* If a component cannot follow a counterexample, its lemma is strengthened to reject it. Or else the lemma
 * that failed was too strong, and is weakened to accept it. */
#include "engine/assume/learner.h"

#include "engine/assume/ltl_learning.h"
#include "engine/assume/rpni.h"
#include "engine/product/minimise.h"
#include "logic/temporal/lasso_value.h"

/* What is known about one component. */
typedef struct LearnedComponent {
    Lts *component;
    bool is_given;
    Lts *projection;       /* the component on the alphabet of its lemmas, determinised on demand */
    uint32_t exact_states; /* of that, minimised; LTS_NONE if they are many. Set at the first guess */
    GPtrArray *accepted, *rejected, *lassos; /* samples, of Execution; the lassos are for formulas */
    Lemma *automaton;
    uint32_t guesses, formulas;
} LearnedComponent;

struct Learner {
    CircularProof *proof;
    const Network *network;
    Budget *budget;
    const Tuning *tuning;
    uint32_t count, action_count;
    LearnedComponent *known; /* by component */
    bool prefers_exact;
    Work smt_work; /* has a limit of its own, and is charged at the end */
    Smt *smt;      /* made when first needed */
};

static void set_alphabet(const Learner *learner, LearnedComponent *k, const bool *alphabet) {
    lts_free(k->projection);
    k->projection = subset_projection(k->component, alphabet, learner->budget);
    k->guesses = 0;
}

static void clear_learner(void *data) {
    Learner *learner = data;
    for (uint32_t c = 0; c < learner->count; c++) lts_free(learner->known[c].projection);
    work_spend(learner->proof->composition->work, learner->smt_work.spent);
    smt_free(learner->smt);
}

static GPtrArray *executions_in(Arena *arena) {
    return arena_adopt(arena, g_ptr_array_new_with_free_func((GDestroyNotify)execution_free),
                       (GDestroyNotify)g_ptr_array_unref);
}

Learner *learner_new(CircularProof *proof) {
    const Composition *composition = proof->composition;
    Arena *arena = composition->arena;
    Learner *learner = ARENA_NEW(arena, Learner, 1);
    *learner = (Learner){.proof = proof,
                         .network = composition->network,
                         .budget = composition->work->budget,
                         .tuning = composition->work->tuning,
                         .count = composition->minimised->len,
                         .action_count = composition->action_count,
                         .known = ARENA_NEW(arena, LearnedComponent, composition->minimised->len),
                         .smt_work = work_unlimited(composition->work->budget)};
    work_allow(&learner->smt_work, learner->tuning->formula_learning_work);
    for (uint32_t c = 0; c < learner->count; c++) {
        LearnedComponent *k = &learner->known[c];
        *k = (LearnedComponent){composition->minimised->pdata[c], .accepted = executions_in(arena),
                                .rejected = executions_in(arena), .lassos = executions_in(arena)};
        set_alphabet(learner, k, composition->named);
    }
    for (guint i = 0; i < proof->lemmas->len; i++) {
        const Lemma *lemma = proof->lemmas->pdata[i];
        if (lemma->is_given) learner->known[lemma->component].is_given = true;
    }
    return arena_adopt(arena, learner, clear_learner);
}

static Lts *exact_behaviour(const Learner *learner, const LearnedComponent *k, uint64_t most_edges) {
    Lts *subsets = subset_projection(k->component, k->projection->alphabet, learner->budget);
    return minimal_dfa(subsets, most_edges, learner->budget);
}

/* NULL where the component's exact behaviour is the better lemma. */
static Lts *guess_automaton(const Learner *learner, LearnedComponent *k) {
    const Tuning *tuning = learner->tuning;
    if (k->guesses++ == 0) {
        g_autoptr(Lts) exact = exact_behaviour(learner, k, tuning->exact_behaviour_edges);
        k->exact_states = exact ? lts_state_count(exact) : LTS_NONE;
    }
    const uint32_t most_states = MIN(k->exact_states - 1, tuning->most_guessed_states);
    if ((learner->prefers_exact && k->exact_states <= tuning->most_guessed_states) ||
        k->guesses > tuning->guesses_per_state * most_states)
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *accepted = executions_in(arena), *rejected = executions_in(arena);
    for (guint i = 0; i < k->accepted->len; i++)
        g_ptr_array_add(accepted, execution_project(k->accepted->pdata[i], k->projection->alphabet));
    for (guint i = 0; i < k->rejected->len; i++) {
        g_autoptr(Execution) prefix = execution_new();
        if (rejected_length(k->rejected->pdata[i], k->projection, learner->budget, prefix))
            g_ptr_array_add(rejected, g_steal_pointer(&prefix));
    }
    const RpniSamples samples = {k->projection->alphabet, learner->action_count, accepted, rejected};
    return rpni_learn(&samples, most_states, learner->budget);
}

static void renew_automaton(Learner *learner, uint32_t component) {
    LearnedComponent *k = &learner->known[component];
    Lts *automaton = guess_automaton(learner, k);
    const bool is_exact = automaton == NULL;
    if (is_exact) automaton = exact_behaviour(learner, k, UINT64_MAX);
    if (!automaton) return;
    if (k->automaton)
        proof_replace_automaton(learner->proof, k->automaton, automaton);
    else
        k->automaton = proof_add_automaton(learner->proof, component, automaton);
    if (is_exact) g_ptr_array_set_size(k->automaton->relies, 0);
}

static void add_sample(Learner *learner, uint32_t component, const Execution *run, bool accepted) {
    LearnedComponent *k = &learner->known[component];
    g_ptr_array_add(accepted ? k->accepted : k->rejected, execution_project(run, k->component->alphabet));
    if (k->guesses > 0) k->guesses += execution_length(run) / learner->tuning->actions_per_guess;
    renew_automaton(learner, component);
}

void learner_prefer_exact(Learner *learner) {
    learner->prefers_exact = true;
    learner->proof->states_left = UNLIMITED;
    for (uint32_t c = 0; c < learner->count; c++)
        if (learner->known[c].automaton) renew_automaton(learner, c);
}

/* The run as a component's formulas read it. */
static Execution *own_positions(const Learner *learner, uint32_t component, const Execution *run) {
    g_autoptr(Execution) own = execution_project(run, learner->known[component].component->alphabet);
    return execution_project(own, learner->proof->environment->alphabet);
}

static bool is_sample(const Learner *learner, const Execution *run) {
    return run->loop != LTS_NONE && execution_length(run) <= learner->tuning->longest_formula_sample;
}

static GArray *nameable_events(const Learner *learner, const LearnedComponent *k) {
    GArray *events = g_array_new(false, false, sizeof(Symbol));
    for (uint32_t a = 0; a < learner->action_count; a++) {
        const NetAction *action = network_action(learner->network, a);
        for (size_t e = 0; k->projection->alphabet[a] && e < action->event_count; e++)
            if (symbol_name(action->events[e])[0] != '_') g_array_append_val(events, action->events[e]);
    }
    return events;
}

static bool guess_formula(Learner *learner, uint32_t component, const Execution *rejected, uint32_t within,
                          uint32_t shape) {
    const LearnedComponent *k = &learner->known[component];
    g_autoptr(Execution) own = own_positions(learner, component, rejected);
    g_autoptr(GArray) events = nameable_events(learner, k);
    if (!is_sample(learner, own) || events->len == 0) return false;
    if (!learner->smt) learner->smt = smt_new(&learner->smt_work);
    g_autofree char *text =
        ltl_learn(learner->smt, &(LtlSamples){learner->network, events, k->lassos, own, within}, &shape);
    if (!text) return false;
    g_auto(Diagnostics) diagnostics = {0};
    g_autoptr(Source) source = source_new("assumption", text, strlen(text), &diagnostics);
    TemporalSpec *spec = temporal_parse(span_at(source, 0, source->length), LOGIC_LTL,
                                        &learner->network->model.vocabulary, true, &diagnostics);
    Lemma *lemma = proof_add_formula(learner->proof, component, proof_keep_formula(learner->proof, spec));
    Execution *kept = execution_project(rejected, k->component->alphabet);
    lemma->rejected = arena_adopt(learner->proof->composition->arena, kept, (GDestroyNotify)execution_free);
    lemma->within = within;
    lemma->shape = shape;
    return true;
}

static void weaken_formula(Learner *learner, Lemma *lemma, const Execution *run) {
    g_autoptr(Execution) own = own_positions(learner, lemma->component, run);
    const bool usable = is_sample(learner, own);
    if (usable) g_ptr_array_add(learner->known[lemma->component].lassos, g_steal_pointer(&own));
    if (!usable || !guess_formula(learner, lemma->component, lemma->rejected, lemma->within, lemma->shape))
        add_sample(learner, lemma->component, lemma->rejected, false);
    proof_remove(learner->proof, lemma);
}

typedef struct EventWord {
    const Network *network;
    const Execution *run;
} EventWord;

static bool has_event(const void *context, const Temporal *atom, size_t position) {
    const EventWord *own = context;
    return network_fires(network_action(own->network, execution_action(own->run, (uint32_t)position)),
                         atom->event);
}

/* How many positions of `helper` come before the one at which the `always` lemma first fails. */
static uint32_t positions_before_failure(const Learner *learner, const Lemma *lemma, const Execution *run,
                                         uint32_t helper) {
    g_autoptr(Execution) own = own_positions(learner, lemma->component, run);
    if (own->loop == LTS_NONE) return 0;
    const LassoWord word = {execution_length(own), own->loop, has_event, &(EventWord){learner->network, own}};
    g_autofree bool *holds = temporal_on_lasso(lemma->formula->left, &word);
    uint32_t count = 0;
    for (uint32_t i = 0, position = 0; i < execution_length(run); i++) {
        const uint32_t action = execution_action(run, i);
        if (!learner->proof->environment->alphabet[action]) continue;
        if (learner->known[lemma->component].component->alphabet[action] && !holds[position++]) break;
        count += learner->known[helper].component->alphabet[action];
    }
    return count;
}

static void strengthen(Learner *learner, const Lemma *lemma, const Execution *past, uint32_t component) {
    const bool takes_formulas = lemma->kind >= LEMMA_ALWAYS && past->loop != LTS_NONE;
    LearnedComponent *k = &learner->known[component];
    if (takes_formulas && !k->automaton && k->formulas++ < learner->tuning->most_guessed_formulas) {
        const uint32_t within = lemma->kind == LEMMA_ALWAYS
                                    ? positions_before_failure(learner, lemma, past, component)
                                    : UINT32_MAX;
        if (guess_formula(learner, component, past, within, 0)) return;
    }
    add_sample(learner, component, past, false);
}

static bool rejects_on(const LearnedComponent *k, const bool *alphabet, const Execution *run,
                       Budget *budget) {
    g_autoptr(Lts) projection = subset_projection(k->component, alphabet, budget);
    return rejected_length(run, projection, budget, NULL) > 0;
}

uint32_t learner_first_rejecting(const Learner *learner, const Execution *run) {
    for (const LearnedComponent *k = learner->known; k < learner->known + learner->count; k++)
        if (rejects_on(k, k->component->alphabet, run, learner->budget)) return k - learner->known;
    return LTS_NONE;
}

/* The component that rejects the run soonest on its present alphabet. */
static uint32_t soonest_to_reject(const Learner *learner, const Execution *run) {
    uint32_t best = LTS_NONE, soonest = UINT32_MAX;
    for (uint32_t c = 0; c < learner->count; c++) {
        const LearnedComponent *k = &learner->known[c];
        const uint32_t length = k->is_given ? 0 : rejected_length(run, k->projection, learner->budget, NULL);
        if (length == 0 || length >= soonest) continue;
        best = c;
        soonest = length;
    }
    return best;
}

/* A wider alphabet on which the component rejects the run, and from which no new action can be dropped.
 * `*cost` counts those, and is far higher for a component with no part in the proof so far. */
static bool *refined_alphabet(const Learner *learner, const LearnedComponent *k, const Execution *run,
                              uint32_t *cost) {
    if (k->is_given || !rejects_on(k, k->component->alphabet, run, learner->budget)) return NULL;
    bool *alphabet = g_memdup2(k->component->alphabet, learner->action_count);
    *cost = memchr(k->projection->alphabet, true, learner->action_count) ? 0 : learner->action_count;
    for (uint32_t a = learner->action_count; a-- > 0;) {
        if (!alphabet[a] || k->projection->alphabet[a]) continue;
        alphabet[a] = false;
        alphabet[a] = !rejects_on(k, alphabet, run, learner->budget);
        *cost += alphabet[a];
    }
    return alphabet;
}

static uint32_t refine_alphabets(const Learner *learner, const Execution *run) {
    uint32_t best = LTS_NONE, least = UINT32_MAX, cost = 0;
    g_autofree bool *chosen = NULL;
    for (uint32_t c = 0; c < learner->count && least > 1; c++) {
        g_autofree bool *alphabet = refined_alphabet(learner, &learner->known[c], run, &cost);
        if (!alphabet || cost >= least) continue;
        g_free(chosen);
        chosen = g_steal_pointer(&alphabet);
        best = c;
        least = cost;
    }
    if (chosen) set_alphabet(learner, &learner->known[best], chosen);
    return best;
}

bool learner_refine(Learner *learner, Lemma *lemma, const Execution *run) {
    if (lemma->rejected) {
        weaken_formula(learner, lemma, run);
        return true;
    }
    const bool can_weaken = lemma->automaton && !lemma->is_given;
    g_autoptr(Execution) past = lemma_past(lemma, run);
    uint32_t rejecting = soonest_to_reject(learner, past);
    if (rejecting == LTS_NONE && !can_weaken) rejecting = refine_alphabets(learner, past);
    if (rejecting != LTS_NONE)
        strengthen(learner, lemma, past, rejecting);
    else if (can_weaken)
        add_sample(learner, lemma->component, run, true);
    return rejecting != LTS_NONE || can_weaken;
}
