/* The lemmas of a proof, and the premise of each. */
#include "engine/assume/proof.h"

enum { POLISH = 1 << 13, FEW_LEMMAS = 3, SMALL_PROOF = 12, ALLOWANCE = 1 << 20 };

static void free_lemma(void *data) {
    Lemma *lemma = data;
    g_ptr_array_unref(lemma->relies);
    lts_free(lemma->automaton);
    temporal_free(lemma->spec);
    schedule_free(lemma->excluded);
    g_free(lemma);
}

static Lemma *add_lemma(Proof *proof, Lemma lemma) {
    lemma.relies = g_ptr_array_new();
    Lemma *added = g_memdup2(&lemma, sizeof lemma);
    g_ptr_array_add(proof->lemmas, added);
    return added;
}

Proof *proof_new(Inquiry *inquiry) {
    Proof *proof = g_new(Proof, 1);
    *proof = (Proof){inquiry, events_new(inquiry->network, inquiry->budget), lts_new(inquiry->action_count),
                     .lemmas = g_ptr_array_new_with_free_func(free_lemma), .allowance = ALLOWANCE};
    for (uint32_t action = 0; action < inquiry->action_count; action++) {
        proof->others->alphabet[action] =
            inquiry->formula ? network_action(inquiry->network, action)->visible : inquiry->named[action];
        if (proof->others->alphabet[action]) lts_add_edge(proof->others, action, 0);
    }
    lts_end_row(proof->others);
    lts_add_initial(proof->others, 0);
    proof->goal = add_lemma(proof, (Lemma){LEMMA_GOAL, .component = LTS_NONE});
    if (inquiry->formula) proof->goal->claim = events_translate(proof->logic, inquiry->formula, NNF_ANYTHING);
    return proof;
}

void proof_free(Proof *proof) {
    g_ptr_array_unref(proof->lemmas);
    lts_free(proof->others);
    events_free(proof->logic);
    g_free(proof);
}

Lemma *proof_add_automaton(Proof *proof, uint32_t component, Lts *automaton) {
    return add_lemma(proof, (Lemma){LEMMA_AUTOMATON, component, .automaton = automaton});
}

Lemma *proof_add_formula(Proof *proof, uint32_t component, const Temporal *formula) {
    Interner *pool = &proof->logic->pool;
    const bool always = formula->op == TEMPORAL_ALWAYS;
    const Nnf own = events_scope(proof->logic, component);
    const Nnf body = events_translate(proof->logic, always ? formula->left : formula, own);
    const Nnf fails = nnf_and(pool, own, nnf_not(body));
    return add_lemma(proof, (Lemma){always ? LEMMA_ALWAYS : LEMMA_INITIALLY, component, .formula = formula,
                                    .claim = nnf_not(always ? fails : nnf_until(pool, nnf_not(own), fails))});
}

void proof_replace_automaton(Proof *proof, Lemma *lemma, Lts *automaton) {
    lts_free(lemma->automaton);
    lemma->automaton = automaton;
    for (guint i = 0; i < proof->lemmas->len; i++) {
        Lemma *other = proof->lemmas->pdata[i];
        if (other == lemma || g_ptr_array_find(other->relies, lemma, NULL)) other->is_proved = false;
    }
}

void proof_remove(Proof *proof, Lemma *lemma) {
    for (guint i = 0; i < proof->lemmas->len; i++) {
        Lemma *other = proof->lemmas->pdata[i];
        if (g_ptr_array_remove(other->relies, lemma)) other->is_proved = false;
    }
    g_ptr_array_remove(proof->lemmas, lemma);
}

static bool may_rely(const Lemma *lemma, const Lemma *on) {
    return on != lemma &&
           (on->kind < lemma->kind || (on->kind == lemma->kind && on->kind != LEMMA_INITIALLY));
}

/* The runs on which the lemma's formula fails although the formulas among `assumed` do their part. */
static uint32_t breach(const Proof *proof, const Lemma *lemma, void *const *assumed, size_t count) {
    Interner *pool = &proof->logic->pool;
    Nnf initially = NNF_ANYTHING, always = NNF_ANYTHING;
    for (size_t i = 0; i < count; i++) {
        const Lemma *other = assumed[i];
        if (other->kind == LEMMA_INITIALLY) initially = nnf_and(pool, initially, other->claim);
        if (other->kind == LEMMA_ALWAYS) always = nnf_and(pool, always, other->claim);
    }
    const Nnf fails = lemma->kind == LEMMA_ALWAYS
                          ? nnf_until(pool, always, nnf_not(lemma->claim))
                          : nnf_and(pool, nnf_always(pool, always), nnf_not(lemma->claim));
    return nnf_and(pool, initially, fails).holds;
}

typedef struct Watch {
    Lts *component, *automaton; /* the first two parts of the product */
    uint64_t most_states;
} Watch;

static bool oversteps(const void *context, Lts *product, uint32_t state, uint32_t *last) {
    const Watch *watch = context;
    const uint32_t *states = lts_state(product, state)->words;
    const LtsRow offered = lts_row(watch->component, states[0]),
                 allowed = lts_row(watch->automaton, states[1]);
    for (size_t e = 0; e < offered.count && *last == LTS_TAU; e++) {
        const uint32_t action = offered.at[e].action;
        if (watch->automaton->alphabet[action] && !lts_row_on(allowed, action).count) *last = action;
    }
    return *last != LTS_TAU || lts_state_count(product) > watch->most_states;
}

static Schedule *check_automaton(Proof *proof, const Lemma *lemma, const GPtrArray *parts, Lts *product) {
    const bool is_charged = proof->allowance != PROOF_UNLIMITED && !lemma->is_given && lemma->relies->len > 0;
    const Watch watch = {parts->pdata[0], lemma->automaton,
                         is_charged ? proof->allowance / parts->len : UINT64_MAX};
    Schedule *broken = schedule_reach(product, oversteps, &watch, proof->inquiry->budget);
    if (is_charged)
        proof->allowance -= MIN(proof->allowance, (uint64_t)lts_state_count(product) * parts->len);
    return broken;
}

static Schedule *check_premise(Proof *proof, const Lemma *lemma, const GPtrArray *components,
                               uint32_t polish) {
    Inquiry *inquiry = proof->inquiry;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    if (lemma->kind != LEMMA_GOAL) g_ptr_array_add(parts, components->pdata[lemma->component]);
    g_ptr_array_add(parts, lemma->automaton ? lemma->automaton : proof->others);
    for (guint i = 0; i < lemma->relies->len; i++) {
        const Lemma *other = lemma->relies->pdata[i];
        if (other->automaton) g_ptr_array_add(parts, other->automaton);
    }
    g_autoptr(Lts) product = inquiry_compose(inquiry, parts);
    Schedule *broken;
    if (lemma->automaton)
        broken = check_automaton(proof, lemma, parts, product);
    else if (inquiry->formula)
        broken = events_find_run(proof->logic, product,
                                 breach(proof, lemma, lemma->relies->pdata, lemma->relies->len), polish);
    else
        broken = schedule_reach_action(product, inquiry->named, inquiry->budget);
    proof->largest = MAX(proof->largest, lts_state_count(product));
    inquiry_charge(inquiry, product, parts->len);
    return broken;
}

Schedule *proof_refusal(Lts *automaton, const Schedule *schedule, Budget *budget) {
    g_autoptr(Schedule) read = schedule_new();
    g_autoptr(GHashTable) at_loop = g_hash_table_new(NULL, NULL);
    uint32_t state = 0;
    for (uint32_t i = 0; i < schedule_length(schedule) && !budget_stopped(budget);
         i = schedule_next(schedule, i)) {
        if (i == schedule->loop && !g_hash_table_add(at_loop, GUINT_TO_POINTER(state))) break;
        const uint32_t action = schedule_action(schedule, i);
        if (!automaton->alphabet[action]) continue;
        schedule_add(read, action);
        const LtsRow next = lts_row_on(lts_row(automaton, state), action);
        if (!next.count) return g_steal_pointer(&read);
        state = next.at->target;
    }
    return NULL;
}

Schedule *proof_past(const Lemma *lemma, const Schedule *broken) {
    Schedule *past = schedule_new();
    past->loop = broken->loop;
    g_array_append_vals(past->actions, broken->actions->data,
                        schedule_length(broken) - (lemma->automaton != NULL));
    return past;
}

static Lts *only_run(const Schedule *schedule, uint32_t action_count) {
    Lts *lts = lts_new(action_count);
    lts_add_initial(lts, 0);
    for (uint32_t i = 0; i < schedule_length(schedule); i++) {
        lts_add_edge(lts, schedule_action(schedule, i), schedule_next(schedule, i));
        lts_end_row(lts);
    }
    return lts;
}

static bool rules_out(const Proof *proof, const Lemma *lemma, Lemma *other, const Schedule *past) {
    if (other->automaton) {
        g_autoptr(Schedule) refused = proof_refusal(other->automaton, past, proof->inquiry->budget);
        return refused != NULL;
    }
    g_autoptr(Lts) run = only_run(past, proof->inquiry->action_count);
    g_autoptr(Schedule) remains =
        events_find_run(proof->logic, run, breach(proof, lemma, (void *[]){other}, 1), 0);
    return remains == NULL;
}

static void rely(Lemma *lemma, Lemma *on) {
    if (may_rely(lemma, on) && !g_ptr_array_find(lemma->relies, on, NULL)) g_ptr_array_add(lemma->relies, on);
}

/* Past a few it takes all automata: part of a protocol, with its ends left open, has far more states than the
 * whole. */
static bool rely_on_more(const Proof *proof, Lemma *lemma, const Schedule *broken) {
    g_autoptr(Schedule) past = proof_past(lemma, broken);
    const guint before = lemma->relies->len;
    for (guint i = proof->lemmas->len; i-- > 0 && lemma->relies->len == before;) {
        Lemma *other = proof->lemmas->pdata[i];
        if (may_rely(lemma, other) && rules_out(proof, lemma, other, past)) rely(lemma, other);
    }
    for (guint i = 0; lemma->relies->len > MAX(before, FEW_LEMMAS) && i < proof->lemmas->len; i++)
        if (((const Lemma *)proof->lemmas->pdata[i])->automaton) rely(lemma, proof->lemmas->pdata[i]);
    return lemma->relies->len > before;
}

Schedule *proof_attempt(Proof *proof, Lemma *lemma) {
    for (;;) {
        g_autoptr(Schedule) broken = check_premise(proof, lemma, proof->inquiry->reduced, POLISH);
        if (proof->allowance == 0) return NULL;
        lemma->is_proved = !broken;
        if (!broken || !rely_on_more(proof, lemma, broken)) return g_steal_pointer(&broken);
    }
}

static void trim(Proof *proof, Lemma *lemma) {
    for (guint i = lemma->relies->len; i-- > 0;) {
        if (((const Lemma *)lemma->relies->pdata[i])->automaton && proof->lemmas->len > SMALL_PROOF) continue;
        void *dropped = g_ptr_array_steal_index(lemma->relies, i);
        g_autoptr(Schedule) broken = check_premise(proof, lemma, proof->inquiry->reduced, 0);
        if (broken) g_ptr_array_insert(lemma->relies, (gint)i, dropped);
    }
}

void proof_trim(Proof *proof) {
    proof->allowance = PROOF_UNLIMITED;
    for (guint i = 0; i < proof->lemmas->len; i++) trim(proof, proof->lemmas->pdata[i]);
}

GPtrArray *proof_needed(const Proof *proof) {
    GPtrArray *needed = g_ptr_array_new();
    for (guint i = 0; i < proof->lemmas->len; i++) {
        Lemma *lemma = proof->lemmas->pdata[i];
        if (lemma == proof->goal || lemma->is_given) g_ptr_array_add(needed, lemma);
    }
    for (guint i = 0; i < needed->len; i++) {
        const GPtrArray *relies = ((const Lemma *)needed->pdata[i])->relies;
        for (guint r = 0; r < relies->len; r++)
            if (!g_ptr_array_find(needed, relies->pdata[r], NULL)) g_ptr_array_add(needed, relies->pdata[r]);
    }
    return needed;
}

/* Without this the rule is unsound: a lemma may constrain only its own component's actions. */
static bool is_well_formed(const Proof *proof, const Lemma *lemma) {
    for (guint r = 0; r < lemma->relies->len; r++)
        if (!may_rely(lemma, lemma->relies->pdata[r])) return false;
    const Lts *component = lemma->automaton ? proof->inquiry->components->pdata[lemma->component] : NULL;
    for (uint32_t action = 0; component && action < component->action_count; action++)
        if (lemma->automaton->alphabet[action] && !component->alphabet[action]) return false;
    return true;
}

bool proof_confirm(Proof *proof, const GPtrArray *lemmas) {
    for (guint i = 0; i < lemmas->len; i++) {
        g_autoptr(Schedule) broken = check_premise(proof, lemmas->pdata[i], proof->inquiry->components, 0);
        if (broken || !is_well_formed(proof, lemmas->pdata[i])) return false;
    }
    return true;
}
