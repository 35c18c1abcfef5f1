/* Two observers read each trace: one with the fact, for what it knows, and one without, for the count. */
#include "analysis/belief.h"

#include "logic/hyper/lexer.h"
#include "logic/hyper/print.h"
#include "logic/hyper/spelling.h"
#include "model/joint_step.h"
#include "model/observer/observer.h"
#include "model/value_text.h"

/* One `knows` on the traces of one world. */
typedef struct Recorder {
    const Machine *world;
    const Knowledge *knowledge;
    KnowledgeText about; /* owned by the result */
    Budget *budget;
    Result *result;
    Arena *arena;               /* of the observers */
    Observer *knower, *counter; /* NULL until they are needed */
} Recorder;

static void recorder_clear(Recorder *recorder) {
    g_clear_pointer(&recorder->arena, arena_free);
    recorder->knower = recorder->counter = NULL;
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recorder, recorder_clear)

static Observer *restarted(Recorder *recorder, Observer **observer, const Expr *fact) {
    if (!recorder->arena) recorder->arena = arena_new();
    Knowledge knowledge = *recorder->knowledge;
    knowledge.fact = fact;
    if (!fact) knowledge.look_back = 0;
    if (!*observer) *observer = observer_new(recorder->arena, recorder->world, &knowledge);
    observer_restart(*observer);
    return *observer;
}

/* Another `knows` with the same view may have counted them. */
static const uint32_t *count_possible(Recorder *recorder, size_t index) {
    Result *result = recorder->result;
    for (size_t i = 0; i < result->beliefs->len; i++) {
        const BeliefHistory *other = result_belief(result, i);
        if (other->trace == index && views_are_equal(&other->about, &recorder->about)) return other->possible;
    }
    const Trace *trace = result_trace(result, index);
    Observer *counter = restarted(recorder, &recorder->counter, NULL);
    uint32_t *counts = ARENA_NEW(result->arena, uint32_t, trace->length);
    for (size_t step = 0; step < trace->length && !budget_stopped(recorder->budget); step++) {
        observer_read(counter, trace->machine, trace->steps[step]);
        counts[step] = (uint32_t)bits_count(observer_possible(counter));
    }
    return counts;
}

static Value value_seen(const Knowledge *knowledge, size_t index, const Trace *trace, Time step) {
    return machine_evaluate(trace->machine, knowledge->view[index], trace->steps[step]);
}

static bool view_differs(const Knowledge *knowledge, const Trace *trace, Time one, Time other) {
    for (size_t i = 0; i < knowledge->view_count; i++)
        if (value_seen(knowledge, i, trace, one) != value_seen(knowledge, i, trace, other)) return true;
    return false;
}

/* Without a clock `ago` counts changes, and this is the first step of that stretch. */
static Time step_ago(const Knowledge *knowledge, const Trace *trace, Time step, int32_t ago) {
    if (!knowledge->is_clockless) return step - ago;
    for (; step > 0; step--)
        if (view_differs(knowledge, trace, step - 1, step) && ago-- == 0) break;
    return step;
}

static const char *describe_view(const Recorder *recorder, const Trace *trace, Time step) {
    const Knowledge *knowledge = recorder->knowledge;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < knowledge->view_count; i++) {
        g_string_append_printf(text, "%s%s = ", i ? ", " : "", recorder->about.view[i]);
        append_value(text, trace->machine->grid, knowledge->view[i]->sort,
                     value_seen(knowledge, i, trace, step));
    }
    return result_text(recorder->result, "%s", text->str);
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
    Observer *knower = restarted(recorder, &recorder->knower, knowledge->fact);
    for (Time step = 0; (size_t)step < trace->length && !budget_stopped(recorder->budget); step++) {
        const int32_t ago = observer_read(knower, trace->machine, trace->steps[step]);
        knows[step] = ago != NOT_KNOWN;
        if (!knows[step] || belief.learns != ABSENT) continue;
        belief.learns = step;
        belief.observed = describe_view(recorder, trace, step);
        if (knowledge->look_back) belief.revealed = step_ago(knowledge, trace, step, ago);
    }
    if (!budget_stopped(recorder->budget)) g_array_append_val(result->beliefs, belief);
}

static KnowledgeText keep_text(Result *result, const KnowledgeText *about) {
    const char **view = ARENA_NEW(result->arena, const char *, about->view_count);
    for (size_t i = 0; i < about->view_count; i++) view[i] = result_text(result, "%s", about->view[i]);
    KnowledgeText copy = *about;
    copy.view = view;
    copy.fact = result_text(result, "%s", about->fact);
    return copy;
}

void add_beliefs_of(const Machine *world, const Knowledge *knowledge, const KnowledgeText *about,
                    size_t first, size_t count, Budget *budget, Result *result) {
    g_auto(Recorder) recorder = {.world = world,
                                 .knowledge = knowledge,
                                 .about = keep_text(result, about),
                                 .budget = budget,
                                 .result = result};
    for (size_t index = first; index < first + count && !budget_stopped(budget); index++)
        record(&recorder, index);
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

static void find_uses(const Uses *uses) {
    const Spec *spec = uses->spec;
    if (spec->body) {
        find_in_formula(uses, spec->body, true);
        return;
    }
    find_in_state(uses, spec->always.start, false);
    find_in_state(uses, spec->always.assumption, false);
    find_in_state(uses, spec->always.goal, true);
}

/* Without a trace, a name in quotes would read as a symbol. */
static bool needs_trace(const Spec *spec, const Expr *value) {
    g_autoptr(GPtrArray) parts = expr_parts(value);
    for (guint i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        if (part->op == EXPR_VAR && !lexer_is_bare_name(spelling_variable(spec->spelling, part->variable)))
            return true;
    }
    return false;
}

static const char *text_of_value(const Spec *spec, const Expr *value, Result *result) {
    if (value->op == EXPR_VAR) return spelling_variable(spec->spelling, value->variable);
    g_autoptr(GString) text = g_string_new(NULL);
    print_view(spec, &(Knowledge){.view = &value, .view_count = 1}, needs_trace(spec, value) ? "run" : NULL,
               text);
    return result_text(result, "(%s)", text->str);
}

static KnowledgeText text_of(const Spec *spec, const Knowledge *knowledge, Result *result) {
    g_autofree const char **view = g_new(const char *, knowledge->view_count);
    for (size_t i = 0; i < knowledge->view_count; i++)
        view[i] = text_of_value(spec, knowledge->view[i], result);
    g_autoptr(GString) fact = g_string_new(NULL);
    print_fact(spec, knowledge->fact, fact);
    return keep_text(result, &(KnowledgeText){.view = view,
                                              .view_count = knowledge->view_count,
                                              .is_clockless = knowledge->is_clockless,
                                              .fact = fact->str,
                                              .look_back = knowledge->look_back});
}

/* `flags` has the uses of this `knows`, by frame. */
static void record_uses(const Problem *problem, const Knowledge *knowledge, const uint8_t *flags,
                        Result *result) {
    g_auto(Recorder) recorder = {.knowledge = knowledge,
                                 .about = text_of(problem->spec, knowledge, result),
                                 .budget = problem->budget,
                                 .result = result};
    for (size_t index = 0; index < result->traces->len && !budget_stopped(problem->budget); index++) {
        const Trace *trace = result_trace(result, index);
        if (!flags[trace->frame] || !trace->steps || trace->role == ROLE_INDUCTION) continue;
        const Machine *world = problem_world(problem, trace->frame);
        if (!world) return;
        if (world != recorder.world) recorder_clear(&recorder);
        recorder.world = world;
        recorder.about.is_secret = flags[trace->frame] & IS_WANTED_FALSE;
        record(&recorder, index);
    }
}

void add_beliefs(const Problem *problem, Result *result) {
    const Spec *spec = problem->spec;
    if (!spec || !spec->knowledge_count || !result->traces->len) return;
    g_autofree uint8_t *flags = g_new0(uint8_t, spec->knowledge_count * spec->binder_count);
    find_uses(&(Uses){spec, flags});
    for (size_t i = 0; i < spec->knowledge_count; i++)
        record_uses(problem, &spec->knowledge[i], flags + i * spec->binder_count, result);
}
