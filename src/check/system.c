/* Replays tables against a symbolic system in exact arithmetic. What depends on an irrational number or on a
 * division by zero is left open, and so is that a repeated state has no successor. */
#include "model/system/system.h"
#include "check/check.h"
#include "expr/exact.h"
#include "problem/word.h"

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

static const char *run_fault(const System *system, const Trace *trace, bool endless) {
    if (!trace->length || !trace->table || trace->table->column_count != system->variable_count)
        return "a trace does not have the system's variables";
    if (truth_at(trace->role == ROLE_INDUCTION ? system->legal_state : system->initial, trace, 0) ==
        TRUTH_FALSE)
        return "a trace does not start in an initial state";
    for (size_t step = 0; step + 1 < trace->length; step++)
        if (truth_at(system->step, trace, step) == TRUTH_FALSE && !(endless && repeats(system, trace, step)))
            return "a trace takes a step that the system does not have";
    return NULL;
}

static const char *claim_fault(const Claim *claim, const Result *result) {
    if (result->verdict != VERDICT_VIOLATED) return NULL;
    if (result->traces->len != 1) return "the counterexample is missing";
    const Trace *trace = result_trace(result, 0);
    const char *fault = run_fault(claim->system, trace, false);
    for (size_t step = 0; !fault && step < trace->length; step++)
        if (truth_at(claim->goal, trace, step) == (step + 1 == trace->length ? TRUTH_TRUE : TRUTH_FALSE))
            fault = "the counterexample does not end where the invariant first fails";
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

static const char *body_fault(const Spec *spec, const Result *result, const Reading *reading) {
    if (spec->timing.present && !result->advances) return NULL;
    const Time done = formula_done(spec->body, &(Word){reading->word->word.length, is_true, reading}, 0);
    if (result->verdict == VERDICT_HOLDS)
        return done > result->done ? "the plan does not satisfy the formula" : NULL;
    return done == NEVER ? NULL : "the counterexample satisfies the formula";
}

static const char *formula_fault(const Problem *problem, const Result *result) {
    const Spec *spec = problem->spec;
    for (size_t i = 0; !problem->machines && i < result->traces->len; i++) {
        const char *fault = run_fault(model_system(problem->model), result_trace(result, i), true);
        if (fault) return fault;
    }
    const bool holds = result->verdict == VERDICT_HOLDS;
    if (holds != (spec->binders[0].quantifier == EXISTS) ||
        problem_leading_count(problem) < spec->binder_count)
        return NULL;
    const Role role = holds ? ROLE_WITNESS : ROLE_COUNTEREXAMPLE;
    g_autoptr(TraceWord) word = trace_word_new(problem, result, role, role);
    if (!word) return "the traces that prove the verdict are missing";
    bool left_open = false;
    const Reading reading = {word, 0, &left_open};
    const char *fault =
        spec->body ? body_fault(spec, result, &reading) : always_fault(&spec->always, &reading);
    return left_open ? NULL : fault;
}

void check_system(const Problem *problem, size_t property, Result *result) {
    result->fault = problem->spec ? formula_fault(problem, result)
                                  : claim_fault(model_claim(problem->model, property), result);
}
