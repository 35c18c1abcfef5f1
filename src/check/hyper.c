#include "check/check.h"

#include "problem/word.h"

enum { LONGEST_EXTENSION = 4096 }; /* steps tried after the end of a counterexample */

static const char *timing_fault(const Spec *spec, const Result *result) {
    const size_t count = spec->binder_count;
    g_autofree Time *pauses = g_new0(Time, count);
    for (size_t step = 0; step < result->advance_steps; step++) {
        size_t paused = 0;
        for (size_t frame = 0; frame < count; frame++) {
            if (result->advances[step * count + frame]) continue;
            if (++paused == count || ++pauses[frame] > spec->timing.drift)
                return "the timing pauses more than it may";
        }
    }
    return NULL;
}

static const char *shape_fault(const Problem *problem, const Result *result, Role role) {
    const size_t leading = problem_leading_count(problem);
    if (result->traces->len != leading) return "the traces that prove the verdict are missing";
    const size_t length = role == ROLE_WITNESS ? (size_t)result->done + 1 : result_trace(result, 0)->length;
    for (size_t i = 0; i < leading; i++) {
        const Trace *trace = result_trace(result, i);
        if (trace->role != role || trace->frame != i || trace->machine != problem->machines[i])
            return "the traces do not match the prefix";
        if (trace->length != length || length > (size_t)problem->spec->body->bound + 1)
            return "a trace has the wrong length";
    }
    return timing_fault(problem->spec, result);
}

static const char *witness_fault(const Problem *problem, const Result *result) {
    const char *fault = shape_fault(problem, result, ROLE_WITNESS);
    if (fault || !trace_word_can_sample(problem, result)) return fault;
    const Spec *spec = problem->spec;
    const Time done = trace_word_sample(problem, result, (size_t)result->done + 1);
    if (done > result->done) return "the plan does not satisfy the formula";
    const bool is_whole = problem_leading_count(problem) == spec->binder_count &&
                          (!spec->timing.present || spec->timing.quantifier == EXISTS);
    return is_whole && result->earliest && done < result->done ? "the deadline is not the least" : NULL;
}

static const char *counterexample_fault(const Problem *problem, const Result *result) {
    const char *fault = shape_fault(problem, result, ROLE_COUNTEREXAMPLE);
    if (fault || !trace_word_can_sample(problem, result)) return fault;
    const size_t length =
        MIN(result_trace(result, 0)->length + LONGEST_EXTENSION, (size_t)problem->spec->body->bound + 1);
    return trace_word_sample(problem, result, length) == NEVER ? NULL
                                                               : "the counterexample satisfies the formula";
}

void check_hyper(const Problem *problem, Result *result) {
    const bool holds = result->verdict == VERDICT_HOLDS;
    if (holds && (result->done < 0 || result->done > problem->spec->body->bound))
        result->fault = "the deadline lies outside the time bound";
    else if (holds == (problem->spec->binders[0].quantifier == EXISTS))
        result->fault = holds ? witness_fault(problem, result) : counterexample_fault(problem, result);
    if (result->traces->len)
        result->checked = result->traces->len == problem->spec->binder_count ? CHECKED_ANSWER : CHECKED_RUNS;
}

void check_example(const Problem *problem, Result *result, size_t first) {
    check_runs(result, first);
    if (result->fault || problem->spec->timing.present || result->relaxation != ABSENT) return;
    g_autoptr(TraceWord) example = trace_word_new(problem, result, ROLE_EXAMPLE, ROLE_EXAMPLE);
    if (!example) return;
    if (formula_done(problem->spec->body, &example->word, 0) == NEVER)
        result->fault = "the example does not satisfy the body";
    if (!result_shows(result, ROLE_REFUTATION)) return;
    g_autoptr(TraceWord) refuted = trace_word_new(problem, result, ROLE_EXAMPLE, ROLE_REFUTATION);
    if (formula_done(problem->spec->body, &refuted->word, 0) != NEVER)
        result->fault = "the refutation does not defeat the example";
}
