#include "engine/core/normal_form.h"

#include "engine/core/tuning.h"
#include "engine/progression/residual.h"
#include "expr/normal.h"
#include "logic/hyper/entailment.h"
#include "logic/hyper/knowledge_uses.h"
#include "model/joint_step.h"
#include "model/waiting.h"

static const Expr *normal_state(void *context, const Expr *state) {
    const Problem *problem = context;
    const Grid *grid = problem->model->grid;
    return expr_normalise(formula_pool_exprs(problem->spec->pool), state,
                          grid ? (MapSize){grid->width, grid->height} : (MapSize){0});
}

static const Formula *normal_body(Problem *problem, const Formula *body) {
    return formula_replace_states(problem->spec->pool, body, EVERY_STEP, normal_state, problem);
}

/* An ExprReplacer. */
static const Expr *atom_at_start(void *context, const Expr *expr) {
    const Problem *problem = context;
    if (expr_is_connective(expr)) return NULL;
    if (expr->support->count != 1 || expr->support->acting) return expr;
    const Machine *machine = problem->machines[expr->support->frames[0]];
    const Value value = machine_evaluate(machine, expr, (Step){.state = machine->initial[0]});
    for (size_t i = 1; i < machine->initial_count; i++)
        if (machine_evaluate(machine, expr, (Step){.state = machine->initial[i]}) != value) return expr;
    return expr_bool(formula_pool_exprs(problem->spec->pool), value);
}

static const Expr *state_at_start(void *context, const Expr *state) {
    const Problem *problem = context;
    return expr_replace(formula_pool_exprs(problem->spec->pool), state, atom_at_start, context);
}

static const Formula *substituted(Problem *problem, Frame replaced, Frame by) {
    const Spec *spec = problem->spec;
    g_autofree Frame *frames = g_new(Frame, spec->binder_count);
    for (Frame frame = 0; frame < spec->binder_count; frame++) frames[frame] = frame == replaced ? by : frame;
    return normal_body(problem, formula_reframe(spec->pool, spec->body, frames));
}

/* Whether the body reads no trace under the other quantifier after that one. */
static bool is_in_last_block(const Spec *spec, Frame frame) {
    for (Frame later = frame + 1; later < spec->binder_count; later++)
        if (spec->binders[later].quantifier != spec->binders[frame].quantifier &&
            support_has(spec->body->support, later))
            return false;
    return true;
}

/* The body with `later` replaced by `earlier`, if that loses nothing; else NULL. Copying is one of the
 * choices for `later`, so it is enough that no other choice does better. In the last block either trace may
 * be the one that copies. */
static const Formula *body_with_copy(Problem *problem, Frame earlier, Frame later) {
    const Spec *spec = problem->spec;
    const bool exists = spec->binders[later].quantifier == EXISTS;
    const Formula *copying = substituted(problem, later, earlier), *best = copying;
    if (exists && !problem->earliest && formula_is_valid(spec->pool, copying)) return copying;
    if (is_in_last_block(spec, earlier) && !problem->ranking)
        best = formula_binary(spec->pool, exists ? FORMULA_OR : FORMULA_AND, copying,
                              substituted(problem, earlier, later));
    const bool is_best = exists ? formula_entails(spec->pool, spec->body, best)
                                : formula_entails(spec->pool, best, spec->body);
    return is_best ? copying : NULL;
}

static void substitute_copies(NormalForm *normal) {
    Spec *spec = &normal->spec;
    const Machine *const *machines = normal->problem.machines;
    /* With inner traces or observers, it would not be known where a counterexample with a copy may end. */
    const bool ends_unknown = spec->binders[0].quantifier == FORALL &&
                              (normal->shown < spec->binder_count || spec->knowledge_count);
    const bool keeps_leading = ends_unknown || normal->problem.ranking;
    for (Frame later = spec->binder_count; later-- > (keeps_leading ? normal->shown : 0);)
        for (Frame earlier = later; earlier-- > 0 && support_has(spec->body->support, later);) {
            if (machines[earlier] != machines[later] || !support_has(spec->body->support, earlier)) continue;
            const Formula *body = body_with_copy(&normal->problem, earlier, later);
            if (!body) continue;
            spec->body = body;
            normal->copied[later] = earlier;
        }
}

static void drop_needless_alternations(NormalForm *normal) {
    Spec *spec = &normal->spec;
    const FrameSet fixed = fixed_frames(normal->problem.machines, spec->binder_count);
    spec->binders = normal->binders = g_memdup2(spec->binders, spec->binder_count * sizeof *spec->binders);
    for (Frame frame = normal->shown; frame < spec->binder_count; frame++)
        if (!support_has(spec->body->support, frame) || fixed & frame_set_of(frame))
            normal->binders[frame].quantifier = normal->binders[frame - 1].quantifier;
}

/* A `knows` cannot be true until the trace has been where its fact is, or was once. The heuristic needs to be
 * told. */
static void require_known_facts(NormalForm *normal) {
    Spec *spec = &normal->spec;
    g_autoptr(GPtrArray) uses = spec_knowledge_uses(spec);
    g_autoptr(Residuals) store = residuals_new();
    for (guint i = 0; i < uses->len && spec->binders[0].quantifier == EXISTS; i++) {
        const Expr *variable = uses->pdata[i],
                   *condition = knowledge_condition(spec_knowledge_of(spec, variable));
        if (!condition || variable->frame >= normal->shown ||
            residual_of(store, formula_with_false(spec->pool, spec->body, variable)) != RESIDUAL_FAILED)
            continue;
        const Expr *visit = normal_state(
            &normal->problem, expr_reframe(formula_pool_exprs(spec->pool), condition, &variable->frame));
        spec->body = formula_binary(
            spec->pool, FORMULA_AND, spec->body,
            formula_within(spec->pool, formula_state(spec->pool, visit), 0, spec->body->bound));
    }
}

static bool needs_timing(const Problem *problem) {
    const Spec *spec = problem->spec;
    if (!spec->timing.present || spec->timing.drift == 0) return false;
    for (Frame frame = 0; frame < spec->binder_count; frame++)
        if (spec->binders[frame].quantifier != spec->timing.quantifier ||
            !machine_can_always_wait(problem->machines[frame]))
            return true;
    return spec->body->support->acting;
}

NormalForm *normal_form_new(const Problem *problem) {
    NormalForm *normal = g_new(NormalForm, 1);
    *normal = (NormalForm){.problem = *problem, .given = problem->spec};
    const Tuning *tuning = tuning_of(problem);
    if (problem->question != QUESTION_HYPER || !problem->machines || budget_stopped(problem->budget) ||
        !tuning->normal_form)
        return normal;
    Spec *spec = &normal->spec;
    *spec = *problem->spec;
    normal->problem.spec = spec;
    normal->shown = problem_leading_count(problem);
    normal->copied = g_new(Frame, spec->binder_count);
    for (Frame frame = 0; frame < spec->binder_count; frame++) normal->copied[frame] = frame;
    spec->timing.present = needs_timing(problem);
    spec->body = normal_body(&normal->problem, spec->body);
    /* Under a timing a copy would have to pause as its original does. */
    if (!spec->timing.present && spec->binder_count <= tuning->most_traces_for_copies)
        substitute_copies(normal);
    spec->body =
        formula_replace_states(spec->pool, spec->body, FIRST_STEP_ONLY, state_at_start, &normal->problem);
    if (spec->knowledge_count) require_known_facts(normal);
    if (!spec->timing.present && normal->shown < spec->binder_count) drop_needless_alternations(normal);
    return normal;
}

void normal_form_free(NormalForm *normal) {
    if (!normal) return;
    g_free(normal->binders);
    g_free(normal->copied);
    g_free(normal);
}

static void restore_timing(const Spec *given, Result *result) {
    const Trace *last = result_trace(result, result->traces->len - 1);
    if (result->traces->len != given->binder_count ||
        given->timing.quantifier != given->binders[0].quantifier)
        return;
    result_add_timing(result, last->length - 1, given->binder_count);
    for (size_t at = 0; at < result->advance_steps * given->binder_count; at++) result->advances[at] = true;
}

/* A counterexample may fail only for as long as its copy keeps to it. This is how long it must be for the
 * given body to fail, if it then waits. */
static size_t steps_until_failure(const NormalForm *normal, const Result *result) {
    const size_t count = normal->shown, length = result_trace(result, 0)->length;
    const Symbol stay = symbol_intern("stay");
    g_autoptr(Residuals) store = residuals_new();
    g_autofree Step *steps = g_new0(Step, count);
    const JointStep joint = {.machines = normal->problem.machines, .steps = steps};
    size_t step = 0;
    for (Residual left = residual_of(store, normal->given->body); !residual_is_settled(left); step++) {
        for (Frame frame = 0; frame < count; frame++)
            steps[frame] = step < length ? result_trace(result, frame)->steps[step]
                                         : machine_idle_step(joint.machines[frame], steps[frame].to, stay);
        left = residual_step_on_values(store, left, joint_step_read, &joint);
    }
    return MAX(step, length);
}

static void restore_copies(const NormalForm *normal, Result *result) {
    bool shows_a_copy = false;
    for (Frame frame = 0; frame < normal->shown; frame++) {
        const Trace *trace = result_trace(result, frame),
                    *original = result_trace(result, normal->copied[frame]);
        if (trace->length != original->length) return; /* the checker will object */
        shows_a_copy |= trace != original;
        memmove(trace->steps, original->steps, trace->length * sizeof(Step));
    }
    if (!shows_a_copy || result->verdict != VERDICT_VIOLATED) return;
    const size_t length = steps_until_failure(normal, result);
    for (Frame frame = 0; frame < normal->shown; frame++) {
        Trace *trace = result_trace(result, frame);
        trace->steps =
            memcpy(ARENA_NEW(result->arena, Step, length), trace->steps, trace->length * sizeof(Step));
        run_extend_idly(trace->machine, trace->steps, trace->length, length);
        trace->length = length;
    }
}

void normal_form_restore(const NormalForm *normal, Result *result) {
    const size_t count = normal->shown;
    if (!normal->copied || result->traces->len < count || result_shows(result, ROLE_EXAMPLE)) return;
    g_ptr_array_set_size(result->traces, (gint)count);
    restore_copies(normal, result);
    if (normal->given->timing.present && !normal->spec.timing.present) restore_timing(normal->given, result);
}
