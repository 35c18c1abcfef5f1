#include "check/check.h"

#include "check/costs.h"
#include "check/questions.h"

static bool is_initial(const Machine *machine, State state) {
    for (size_t i = 0; i < machine->initial_count; i++)
        if (machine->initial[i] == state) return true;
    return false;
}

static bool is_move(const Machine *machine, Step step, Step *moves) {
    for (size_t i = machine_moves(machine, step.state, moves); i-- > 0;)
        if (moves[i].action == step.action && moves[i].to == step.to) return true;
    return false;
}

/* The first step that is none of the machine's, or the length. */
static size_t first_wrong_step(const Trace *trace) {
    g_autofree Step *moves = g_new(Step, trace->machine->most_moves);
    const Step *steps = trace->steps;
    for (size_t i = 0; i < trace->length; i++) {
        const bool follows = i ? steps[i].state == steps[i - 1].to
                               : trace->role == ROLE_INDUCTION || is_initial(trace->machine, steps[0].state);
        if (!follows || !is_move(trace->machine, steps[i], moves)) return i;
    }
    const size_t last = trace->length - 1;
    const bool closes =
        trace->loop == ABSENT || ((size_t)trace->loop <= last && steps[last].to == steps[trace->loop].state);
    return closes ? trace->length : last;
}

static void check_runs(Result *result, size_t first) {
    for (size_t i = first; i < result->traces->len && !result->fault; i++) {
        const Trace *trace = result_trace(result, i);
        if (!trace->steps) continue;
        const size_t wrong = trace->length ? first_wrong_step(trace) : 0;
        if (!trace->length || wrong < trace->length)
            result->fault = result_text(result, "step %zu of the %s %s is no move of the model", wrong,
                                        role_name(trace->role), trace->name);
    }
}

void check_shape(const Problem *problem, Result *result) {
    check_runs(result, 0);
    if (!result->fault && result->verdict != VERDICT_UNKNOWN && problem->question == QUESTION_HYPER &&
        problem->machines)
        result->fault = hyper_shape_fault(problem, result);
}

void check_answer(const Problem *problem, size_t property, Result *result) {
    result->checked = CHECKED_NOTHING;
    check_shape(problem, result);
    if (result->fault || result->verdict == VERDICT_UNKNOWN) return;
    if (problem->model->kind == MODEL_SYSTEM || problem->question == QUESTION_ALWAYS)
        result->fault = system_fault(problem, property, result);
    else if (problem->question == QUESTION_HYPER)
        result->fault = hyper_fault(problem, result);
    else if (problem->question == QUESTION_CTL)
        result->fault = ctl_fault(problem, result);
    else
        result->fault = linear_fault(problem, result);
}

void check_example(const Problem *problem, Result *result, size_t first) {
    check_runs(result, first);
    if (!result->fault) result->fault = hyper_example_fault(problem, result);
}

void plan_reprice(const Problem *problem, Result *plan) {
    if (!plan_costs_no_more(problem, plan)) return; /* the check will object */
    plan->done = hyper_first_done(problem, plan);
    for (size_t i = 0; i < plan->traces->len; i++) result_trace(plan, i)->length = (size_t)plan->done + 1;
    plan_costs(problem, plan, plan->costs);
}
