/* Replays tables against a symbolic system in exact arithmetic. What depends on an irrational number or on a
 * division by zero is left open, and so is that a repeated state has no successor. What is left open
 * does not count as checked. */
#include "model/system/system.h"
#include "check/progression.h"
#include "check/questions.h"
#include "check/word.h"
#include "expr/exact.h"

static const char *cell(const Trace *trace, size_t step, VariableId variable) {
    return trace->table->cells[step * trace->table->column_count + variable];
}

typedef struct Row {
    const Trace *trace;
    size_t step;
} Row;

static const char *read_step(const void *context, VariableId variable, Frame frame) {
    const Row *row = context;
    return cell(row->trace, row->step + frame, variable);
}

static Truth truth_at(const Expr *expr, const Trace *trace, size_t step) {
    return exact_truth(expr, read_step, &(Row){trace, step});
}

static bool repeats(const System *system, const Trace *trace, size_t step) {
    for (VariableId id = 0; id < system->variable_count; id++)
        if (!system_variable(system, id)->is_input &&
            !g_str_equal(cell(trace, step, id), cell(trace, step + 1, id)))
            return false;
    return truth_at(system->legal_input, trace, step) != TRUTH_FALSE;
}

/* Whether the truth is not the one that the answer needs. One that is unknown is left open. */
static bool contradicts(Truth truth, bool needed, bool *left_open) {
    *left_open |= truth == TRUTH_UNKNOWN;
    return truth == (needed ? TRUTH_FALSE : TRUTH_TRUE);
}

static const char *run_fault(const System *system, const Trace *trace, bool endless, bool *left_open) {
    if (!trace->length || !trace->table || trace->table->column_count != system->variable_count)
        return "a trace does not have the system's variables";
    const Expr *start = trace->role == ROLE_INDUCTION ? system->legal_state : system->initial;
    if (contradicts(truth_at(start, trace, 0), true, left_open))
        return "a trace does not start in an initial state";
    for (size_t step = 0; step + 1 < trace->length; step++) {
        if (!contradicts(truth_at(system->step, trace, step), true, left_open)) continue;
        if (!endless || !repeats(system, trace, step))
            return "a trace takes a step that the system does not have";
        *left_open = true;
    }
    return NULL;
}

static const char *claim_fault(const Claim *claim, Result *result) {
    if (result->verdict != VERDICT_VIOLATED) return NULL;
    if (result->traces->len != 1) return "the counterexample is missing";
    const Trace *trace = result_trace(result, 0);
    bool run_open = false, goal_open = false;
    const char *fault = run_fault(claim->system, trace, false, &run_open);
    for (size_t step = 0; !fault && step < trace->length; step++)
        if (contradicts(truth_at(claim->goal, trace, step), step + 1 < trace->length, &goal_open))
            fault = "the counterexample does not end where the invariant first fails";
    if (!run_open) result->checked = goal_open ? CHECKED_RUNS : CHECKED_ANSWER;
    return fault;
}

/* All the traces side by side: tables, or the runs of machines. */
typedef struct Reading {
    const TraceWord *word;
    size_t step;
    bool *left_open;
} Reading;

static const char *read_traces(const void *context, VariableId variable, Frame frame) {
    const Reading *reading = context;
    const TraceWord *word = reading->word;
    return cell(word->traces[frame],
                word->positions ? word->positions[reading->step * word->frame_count + frame] : reading->step,
                variable);
}

static bool is_true(const void *context, const Expr *expr, size_t step) {
    Reading reading = *(const Reading *)context;
    if (reading.word->traces[0]->steps) return trace_word_value(reading.word, expr, step);
    reading.step = step;
    const Truth truth = exact_truth(expr, read_traces, &reading);
    *reading.left_open |= truth == TRUTH_UNKNOWN;
    return truth == TRUTH_TRUE;
}

static const char *always_fault(const Always *always, const Reading *reading) {
    if (!is_true(reading, always->start, 0))
        return "the counterexample does not start as the formula assumes";
    const size_t length = reading->word->word.length;
    for (size_t step = 0; step < length; step++) {
        if (!is_true(reading, always->assumption, step)) return "the counterexample breaks the assumption";
        if (is_true(reading, always->goal, step) == (step + 1 == length))
            return "the counterexample does not end where the goal first fails";
    }
    return NULL;
}

static bool is_true_now(const void *context, const Expr *expr) {
    return is_true(context, expr, ((const Reading *)context)->step);
}

/* Whether the body fails on the steps shown, and does not merely wait for more. */
static bool fails_within(const Problem *problem, const Result *result, Reading reading) {
    const Formula *body = problem->spec->body;
    const size_t length = reading.word->word.length;
    if (length > (size_t)body->bound) return true;
    Allowance allowance = allowance_for_proof(problem, result);
    g_autoptr(Progression) progression = progression_new(&allowance);
    Obligation rest = progression_begin(progression, body);
    for (reading.step = 0; reading.step < length && obligation_is_open(rest); reading.step++)
        rest = progression_step(progression, rest, is_true_now, &reading);
    return rest == OBLIGATION_FAILED && !allowance_spent(&allowance);
}

static const char *body_fault(const Problem *problem, const Result *result, const Reading *reading) {
    const Spec *spec = problem->spec;
    *reading->left_open |= spec->timing.present && !result->advances;
    if (*reading->left_open) return NULL;
    const Time done = formula_done(spec->body, &(Word){reading->word->word.length, is_true, reading}, 0);
    if (result->verdict == VERDICT_HOLDS)
        return done > result->done ? "the plan does not satisfy the formula" : NULL;
    if (done != NEVER) return "the counterexample satisfies the formula";
    if (!fails_within(problem, result, *reading)) *reading->left_open = true;
    return NULL;
}

static const char *formula_fault(const Problem *problem, Result *result) {
    const Spec *spec = problem->spec;
    bool runs_open = false, body_open = false;
    for (size_t i = 0; !problem->machines && i < result->traces->len; i++) {
        const char *fault =
            run_fault(model_system(problem->model), result_trace(result, i), true, &runs_open);
        if (fault) return fault;
    }
    const bool holds = result->verdict == VERDICT_HOLDS;
    if (holds != (spec->binders[0].quantifier == EXISTS)) return NULL;
    if (result->traces->len < problem_leading_count(problem))
        return "the traces that prove the verdict are missing";
    if (!runs_open) result->checked = CHECKED_RUNS;
    if (problem_leading_count(problem) < spec->binder_count) return NULL;
    const Role role = holds ? ROLE_WITNESS : ROLE_COUNTEREXAMPLE;
    g_autoptr(TraceWord) word = trace_word_new(problem, result, role, role);
    if (!word) return "the traces that prove the verdict are missing";
    const Reading reading = {word, 0, &body_open};
    const char *fault =
        spec->body ? body_fault(problem, result, &reading) : always_fault(&spec->always, &reading);
    body_open |= trace_word_is_void(word);
    if (!runs_open && !body_open) result->checked = CHECKED_ANSWER;
    return body_open ? NULL : fault;
}

const char *system_fault(const Problem *problem, size_t property, Result *result) {
    return problem->spec ? formula_fault(problem, result)
                         : claim_fault(model_claim(problem->model, property), result);
}
