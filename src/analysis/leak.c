/* Where a `forall … exists` formula fails. An alibi is a choice of states for the existential traces, with
 * what is left of the formula. They are all walked along the counterexample until the last one dies. */
#include "analysis/parts.h"
#include "base/compare.h"
#include "base/interner.h"
#include "engine/core/observed.h"
#include "engine/core/successors.h"
#include "engine/progression/residual.h"
#include "logic/hyper/spelling.h"
#include "model/value_text.h"
#include "model/waiting.h"

typedef struct AlibiWalk {
    Work work;
    size_t leading; /* the number of universal traces */
    Block inner;
    Residuals *store;
    JointStep now;
    Successors *successors;
    Residual left;     /* of the alibi whose moves are being tried */
    bool is_alive;     /* one of those has kept it so */
    uint32_t *alibi;   /* scratch: the residual, then a state for each existential trace */
    Interner *next;    /* the alibis after this step */
    GArray *survivors; /* the states that the first existential trace may be in at this step */
} AlibiWalk;

static void keep_alibi(AlibiWalk *walk, Residual left) {
    walk->alibi[0] = left;
    for (size_t i = 0; i < walk->inner.count; i++)
        walk->alibi[1 + i] = walk->now.steps[walk->inner.frames[i]].to;
    interner_add(walk->next, walk->alibi, 1 + walk->inner.count);
}

static bool start_alibi(void *context) {
    AlibiWalk *walk = context;
    keep_alibi(walk, walk->left);
    return true;
}

static bool advance_alibi(void *context) {
    AlibiWalk *walk = context;
    const Residual left = residual_step_on_values(walk->store, walk->left, joint_step_read, &walk->now);
    if (left == RESIDUAL_FAILED) return true;
    keep_alibi(walk, left);
    walk->is_alive = true;
    return true;
}

static void advance_alibis(AlibiWalk *walk) {
    g_auto(Interner) alibis = *walk->next;
    *walk->next = interner_new(0);
    for (uint32_t i = 0; i < alibis.count && !work_exhausted(&walk->work); i++) {
        const uint32_t *alibi = alibis.sequences[i]->words;
        walk->left = alibi[0];
        walk->is_alive = false;
        successors_from(walk->successors, alibi + 1,
                        &(SuccessorVisitor){.visit = advance_alibi, .context = walk});
        const State state = state_unobserved(walk->now.machines[walk->leading], alibi[1]);
        if (walk->is_alive) g_array_append_val(walk->survivors, state);
    }
}

/* One step past its end, a counterexample is in a known state, and waits there if it can. */
static Step step_of(const Trace *trace, size_t step) {
    if (step < trace->length) return trace->steps[step];
    return machine_idle_step(trace->machine, trace->steps[trace->length - 1].to, symbol_intern("stay"));
}

static Step *steps_and_one_more(Arena *arena, const Trace *trace) {
    Step *steps = ARENA_NEW(arena, Step, trace->length + 1);
    for (size_t step = 0; step <= trace->length; step++) steps[step] = step_of(trace, step);
    return steps;
}

static void follow(Arena *arena, AlibiWalk *walk, const Problem *problem, Result *result) {
    const Step **runs = ARENA_NEW(arena, const Step *, walk->leading);
    for (size_t frame = 0; frame < walk->leading; frame++) {
        const Trace *trace = result_trace(result, frame);
        runs[frame] = run_observed(arena, walk->now.machines[frame], steps_and_one_more(arena, trace),
                                   trace->length + 1);
    }
    successors_at_start(walk->successors, &(SuccessorVisitor){.visit = start_alibi, .context = walk});
    g_autoptr(GArray) earlier = g_array_new(false, false, sizeof(State));
    for (size_t step = 0; step <= result_trace(result, 0)->length; step++) {
        for (size_t frame = 0; frame < walk->leading; frame++) walk->now.steps[frame] = runs[frame][step];
        g_array_append_vals(g_array_set_size(earlier, 0), walk->survivors->data, walk->survivors->len);
        g_array_set_size(walk->survivors, 0);
        advance_alibis(walk);
        if (work_exhausted(&walk->work)) return;
        if (walk->next->count) continue;
        g_array_sort(earlier, compare_uint32);
        result_add_leak(result, (Time)step, problem->machines[walk->leading], earlier);
        return;
    }
}

static void find_leak(Inquiry *inquiry, size_t leading) {
    const Problem *problem = inquiry->problem;
    const size_t count = problem->spec->binder_count;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Residuals) store = residuals_new();
    g_auto(Interner) alibis = interner_new(0);
    Frame *frames = ARENA_NEW(arena, Frame, count - leading);
    for (Frame frame = leading; frame < count; frame++) frames[frame - leading] = frame;
    AlibiWalk walk = {.work = work_unlimited(problem->budget),
                      .leading = leading,
                      .inner = {frames, count - leading},
                      .store = store,
                      .now = {.steps = ARENA_NEW(arena, Step, count)},
                      .left = residual_of(store, problem->spec->body),
                      .alibi = ARENA_NEW(arena, uint32_t, 1 + count),
                      .next = &alibis,
                      .survivors = arena_array(arena, sizeof(State))};
    walk.work.limit = (Nanoseconds)MAX(inquiry->left, 0) * MICROSECOND;
    walk.now.machines =
        observed_machines_for(observed_machines_new(arena, problem, &walk.work), store, walk.left);
    walk.successors = successors_new(arena, &walk.now, walk.inner, NULL, &walk.work);
    follow(arena, &walk, problem, inquiry->result);
    inquiry->left -= (int64_t)work_effort(&walk.work);
}

/* The model's values on universal traces that are compared with an existential one. */
static void find_observed(const Expr *state, Frame leading, GPtrArray *observed) {
    if (expr_is_connective(state)) {
        for (size_t i = 0; i < state->count; i++) find_observed(state->args[i], leading, observed);
        return;
    }
    const Support *support = state->support;
    if (!support->count || support->frames[support->count - 1] < leading) return;
    g_autoptr(GPtrArray) parts = expr_parts(state);
    for (guint i = 0; i < parts->len; i++) {
        const Expr *part = parts->pdata[i];
        if (part->op == EXPR_VAR && !expr_is_knowledge(part) && part->frame < leading &&
            !g_ptr_array_find(observed, part, NULL))
            g_ptr_array_add(observed, (void *)part);
    }
}

static void find_all_observed(const Formula *formula, Frame leading, GPtrArray *observed) {
    if (formula->state) find_observed(formula->state, leading, observed);
    for (size_t i = 0; i < formula->count; i++) find_all_observed(formula->args[i], leading, observed);
}

static const char *observation(const Spec *spec, size_t leading, Result *result) {
    g_autoptr(GPtrArray) observed = g_ptr_array_new();
    find_all_observed(spec->body, (Frame)leading, observed);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < observed->len; i++) {
        const Expr *seen = observed->pdata[i];
        const Trace *trace = result_trace(result, seen->frame);
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               spelling_variable(spec->spelling, seen->variable));
        if (leading > 1) g_string_append_printf(text, "_%s", trace->name);
        append_value(
            g_string_append(text, " = "), trace->machine->grid, seen->sort,
            machine_value(trace->machine, seen->variable, step_of(trace, (size_t)result->leak->step)));
    }
    return observed->len ? result_text(result, "%s", text->str) : NULL;
}

/* The step that gives the secret away belongs in the picture. */
static void extend_counterexample(size_t leading, Result *result) {
    for (size_t frame = 0; frame < leading; frame++) {
        Trace *trace = result_trace(result, frame);
        trace->steps = steps_and_one_more(result->arena, trace);
        trace->length++;
    }
}

void add_leak(Inquiry *inquiry) {
    const Problem *problem = inquiry->problem;
    const Spec *spec = problem->spec;
    Result *result = inquiry->result;
    const size_t leading = problem_leading_count(problem), count = spec->binder_count;
    if (!problem->machines || spec->timing.present || leading == count) return;
    for (size_t frame = leading; frame < count; frame++)
        if (spec->binders[frame].quantifier == FORALL) return;
    if (!result->leak) find_leak(inquiry, leading);
    if (!result->leak) return;
    if ((size_t)result->leak->step == result_trace(result, 0)->length) extend_counterexample(leading, result);
    result->leak->observed = observation(spec, leading, result);
}
