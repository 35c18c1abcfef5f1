/* Two observers read each trace: one with the fact, for what it knows, and one without, for the count. */
#include "analysis/belief.h"

#include "analysis/observation.h"

/* One `knows` on the traces of one world. */
typedef struct Recorder {
    const Machine *world;
    const Knowledge *knowledge;
    KnowledgeText about; /* owned by the result */
    Budget *budget;
    Result *result;
    ObserverCache *observers;
} Recorder;

/* Another `knows` with the same view may have counted them. */
static const uint32_t *count_possible(Recorder *recorder, size_t index) {
    Result *result = recorder->result;
    for (size_t i = 0; i < result->beliefs->len; i++) {
        const BeliefHistory *other = result_belief(result, i);
        if (other->trace == index && views_are_equal(&other->about, &recorder->about)) return other->possible;
    }
    const Trace *trace = result_trace(result, index);
    Knowledge view = *recorder->knowledge;
    view.fact = NULL;
    view.look_back = 0;
    Observer *counter = observer_cache_get(recorder->observers, recorder->world, &view);
    uint32_t *counts = ARENA_NEW(result->arena, uint32_t, trace->length);
    for (size_t step = 0; step < trace->length && !budget_stopped(recorder->budget); step++) {
        observer_read(counter, trace->machine, trace->steps[step]);
        counts[step] = (uint32_t)bits_count(observer_possible(counter));
    }
    return counts;
}

static void record(Recorder *recorder, size_t index) {
    Result *result = recorder->result;
    const Knowledge *knowledge = recorder->knowledge;
    const Trace *trace = result_trace(result, index);
    bool *knows = ARENA_NEW(result->arena, bool, trace->length);
    BeliefHistory belief = {.trace = index,
                            .about = recorder->about,
                            .possible = count_possible(recorder, index),
                            .knows = knows,
                            .learns = ABSENT,
                            .revealed = ABSENT};
    Observer *knower = observer_cache_get(recorder->observers, recorder->world, knowledge);
    for (Time step = 0; (size_t)step < trace->length && !budget_stopped(recorder->budget); step++) {
        const int32_t ago = observer_read(knower, trace->machine, trace->steps[step]);
        knows[step] = ago != NOT_KNOWN;
        if (!knows[step] || belief.learns != ABSENT) continue;
        belief.learns = step;
        belief.observed = observation_text(knowledge, &recorder->about, trace, step, result);
        if (knowledge->look_back) belief.revealed = step_before_lag(knowledge, trace, step, ago);
    }
    if (!budget_stopped(recorder->budget)) g_array_append_val(result->beliefs, belief);
}

/* How a formula reads one `knows` of one trace. */
enum { IS_READ = 1, IS_WANTED_FALSE = 2 };

typedef struct Uses {
    const Spec *spec;
    uint8_t *flags; /* [knowledge * binder_count + frame] */
} Uses;

static void find_in_state(const Uses *uses, const Expr *state, bool wanted) {
    if (expr_is_knowledge(state))
        uses->flags[knowledge_index(state->variable) * uses->spec->binder_count + state->frame] |=
            wanted ? IS_READ : IS_READ | IS_WANTED_FALSE;
    /* Under an equivalence it is wanted neither way. */
    for (size_t i = 0; state->support->acting && i < state->count; i++)
        find_in_state(uses, state->args[i], !expr_is_connective(state) || wanted != (state->op == EXPR_NOT));
}

static void find_in_formula(const Uses *uses, const Formula *formula, bool wanted) {
    if (formula->state) find_in_state(uses, formula->state, wanted);
    for (size_t i = 0; i < formula->count; i++)
        find_in_formula(uses, formula->args[i], wanted != formula_negates(formula, i));
}

static void find_in_objective(const Uses *uses, const Objective *objective) {
    for (const ObjectiveTerm *term = objective->terms; term < objective->terms + objective->term_count;
         term++) {
        if (term->expr) find_in_state(uses, term->expr, term->kind == TERM_SETTLED);
        if (term->formula) find_in_formula(uses, term->formula, true);
    }
}

static void find_uses(const Uses *uses) {
    const Spec *spec = uses->spec;
    if (spec->body) {
        find_in_formula(uses, spec->body, true);
        for (size_t i = 0; i < spec->objective_count; i++) find_in_objective(uses, &spec->objectives[i]);
        return;
    }
    find_in_state(uses, spec->always.start, false);
    find_in_state(uses, spec->always.assumption, false);
    find_in_state(uses, spec->always.goal, true);
}

/* `flags` has the uses of this `knows`, by frame. */
static void record_uses(const Problem *problem, const Knowledge *knowledge, const uint8_t *flags,
                        ObserverCache *observers, Result *result) {
    Recorder recorder = {.observers = observers,
                         .knowledge = knowledge,
                         .about = knowledge_text(problem->spec, knowledge, result),
                         .budget = problem->budget,
                         .result = result};
    for (size_t index = 0; index < result->traces->len && !budget_stopped(problem->budget); index++) {
        const Trace *trace = result_trace(result, index);
        if (!flags[trace->frame] || !trace->steps || trace->role == ROLE_INDUCTION) continue;
        recorder.world = problem_world(problem, trace->frame);
        if (!recorder.world) return;
        recorder.about.is_secret = flags[trace->frame] & IS_WANTED_FALSE;
        record(&recorder, index);
    }
}

void add_beliefs(const Problem *problem, ObserverCache *observers, Result *result) {
    const Spec *spec = problem->spec;
    if (!spec || !spec->knowledge_count || !result->traces->len) return;
    g_autofree uint8_t *flags = g_new0(uint8_t, spec->knowledge_count * spec->binder_count);
    find_uses(&(Uses){spec, flags});
    for (size_t i = 0; i < spec->knowledge_count; i++)
        record_uses(problem, &spec->knowledge[i], flags + i * spec->binder_count, observers, result);
}
