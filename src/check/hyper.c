/* Which claims a HyperTWTL answer makes, and which check decides each. */
#include "base/bisection.h"
#include "check/costs.h"
#include "check/optimum.h"
#include "check/quantifiers.h"
#include "check/questions.h"
#include "check/word.h"
#include "model/follower.h"
#include "model/waiting.h"
#include <string.h>

/* A counterexample is evaluated up to the time bound if that takes no more than twice its steps and these. */
enum { SHORT_EXTENSION = 4096 };
enum { MOST_STEPS_LISTED = 1 << 17 }; /* of runs that the result does not show */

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

/* Whether the verdict is one that runs of the leading traces prove. */
static bool shows_proof(const Problem *problem, const Result *result) {
    return (result->verdict == VERDICT_HOLDS) == (problem->spec->binders[0].quantifier == EXISTS);
}

/* Whether every quantifier, that of a timing too, is the first one. */
static bool is_alternation_free(const Problem *problem) {
    const Spec *spec = problem->spec;
    return problem_leading_count(problem) == spec->binder_count &&
           (!spec->timing.present || spec->timing.quantifier == spec->binders[0].quantifier);
}

const char *hyper_shape_fault(const Problem *problem, const Result *result) {
    const Time bound = problem->spec->body->bound;
    const bool holds = result->verdict == VERDICT_HOLDS;
    if (holds && (result->done < 0 || result->done > bound))
        return "the deadline lies outside the time bound";
    if (holds && result->lower_bound > result->done) return "the lower bound lies after the deadline";
    if (holds && result->cost_count != (problem->ranking ? problem->spec->objective_count : 0))
        return "the costs do not match the objectives";
    if (!shows_proof(problem, result)) return NULL;
    const size_t leading = problem_leading_count(problem);
    if (result->traces->len != leading) return "the traces that prove the verdict are missing";
    const size_t length = holds ? (size_t)result->done + 1 : result_trace(result, 0)->length;
    for (size_t i = 0; i < leading; i++) {
        const Trace *trace = result_trace(result, i);
        if (trace->role != (holds ? ROLE_WITNESS : ROLE_COUNTEREXAMPLE) || trace->frame != i ||
            trace->machine != problem->machines[i])
            return "the traces do not match the prefix";
        if (trace->length != length || length > (size_t)bound + 1) return "a trace has the wrong length";
    }
    if (result->advances && !is_alternation_free(problem))
        return "a timing is shown that the traces cannot choose";
    return timing_fault(problem->spec, result);
}

/* Whether the traces shown leave nothing to choose. */
static bool shows_everything(const Problem *problem, const Result *result) {
    return is_alternation_free(problem) && (!problem->spec->timing.present || result->advances);
}

/* The trace with waits, or else any moves, after its end. */
static const Trace *extended(Arena *arena, const Trace *trace, size_t length) {
    if (trace->length >= length) return trace;
    Trace *longer = arena_copy(arena, trace, sizeof *trace);
    longer->steps = memcpy(ARENA_NEW(arena, Step, length), trace->steps, trace->length * sizeof(Step));
    g_autofree Step *moves = g_new(Step, trace->machine->most_moves);
    const Symbol stay = symbol_intern("stay");
    for (; longer->length < length; longer->length++) {
        steps_keep_waiting(moves, machine_moves(trace->machine, longer->steps[longer->length - 1].to, moves),
                           stay);
        longer->steps[longer->length] = moves[0];
    }
    return longer;
}

/* Where the body is done on the word, or ABSENT if that is too much work. */
static Time evaluate_body(const Problem *problem, const TraceWord *word) {
    const Time done = formula_done(problem->spec->body, &word->word, 0);
    return trace_word_is_void(word) ? ABSENT : done;
}

/* The same on the result's traces, which are all there are, within that many steps. */
static Time evaluate_shown(const Problem *problem, const Result *result, size_t length) {
    g_autoptr(Arena) arena = arena_new();
    const Trace **traces = ARENA_NEW(arena, const Trace *, result->traces->len);
    for (size_t i = 0; i < result->traces->len; i++)
        traces[i] = extended(arena, result_trace(result, i), length);
    g_autoptr(TraceWord) word = trace_word_of(problem, result, traces, result->traces->len, AS_TIMED);
    return evaluate_body(problem, word);
}

static Decision decision_of(Time done) {
    if (done == ABSENT) return DECISION_OPEN;
    return done == NEVER ? DECISION_NOT_DONE : DECISION_DONE;
}

static Decision decide(DeadlineQuery query, Allowance allowance) {
    Time last;
    return quantifiers_decide(&query, &allowance, &last);
}

Time hyper_first_done(const Problem *problem, const Result *result) {
    if (shows_everything(problem, result)) {
        const Time done = evaluate_shown(problem, result, (size_t)result->done + 1);
        return done == ABSENT ? result->done : MIN(done, result->done);
    }
    Bisection first = bisection_from_above(problem->spec->body->soonest, result->done, 1);
    while (bisection_is_open(&first)) {
        const DeadlineQuery query = {
            .problem = problem, .deadline = (Time)bisection_probe(&first), .shown = result};
        const Decision decision = decide(query, allowance_for_proof(problem, result));
        if (decision == DECISION_OPEN) break;
        bisection_record(&first, query.deadline, decision == DECISION_DONE);
    }
    return (Time)first.high;
}

/* Of a ranked plan that satisfies the formula, as far as is known. */
static const char *costs_fault(const Problem *problem, Result *result) {
    Cost costs[LIMIT_OBJECTIVES];
    if (!plan_costs(problem, result, costs)) {
        result->checked = CHECKED_RUNS;
        return NULL;
    }
    if (costs_compare(costs, result->costs, result->cost_count) != 0)
        return "the plan does not have the costs stated";
    if (result->checked != CHECKED_ANSWER) return NULL;
    if (!result->has_cost_bounds && hyper_first_done(problem, result) < result->done)
        return "the plan is done before its deadline";
    return optimum_fault(problem, result);
}

static const char *witness_fault(const Problem *problem, Result *result) {
    if (shows_everything(problem, result)) {
        const Time done = evaluate_shown(problem, result, (size_t)result->done + 1);
        result->checked = done == ABSENT ? CHECKED_RUNS : CHECKED_ANSWER;
        if (done == ABSENT) return NULL;
        if (done > result->done) return "the plan does not satisfy the formula";
        return result->earliest && done < result->done ? "the deadline is not the least" : NULL;
    }
    const Decision decision = decide(
        (DeadlineQuery){.problem = problem, .deadline = result->done, .expects_done = true, .shown = result},
        allowance_for_proof(problem, result));
    result->checked = decision == DECISION_DONE ? CHECKED_ANSWER : CHECKED_RUNS;
    return decision == DECISION_NOT_DONE ? "the plan does not satisfy the formula" : NULL;
}

/* One way of going on settles the verdict. That every way fails is a further claim, unless the failure shows
 * before the traces end. */
static const char *counterexample_fault(const Problem *problem, Result *result) {
    const Time bound = problem->spec->body->bound;
    const size_t length = result_trace(result, 0)->length;
    DeadlineQuery query = {.problem = problem, .deadline = bound, .shown = result};
    Decision decision;
    Time last = bound;
    if (shows_everything(problem, result) && (size_t)bound < 2 * length + SHORT_EXTENSION) {
        decision = decision_of(evaluate_shown(problem, result, (size_t)bound + 1));
    } else {
        Allowance allowance = allowance_for_proof(problem, result);
        decision = quantifiers_decide(&query, &allowance, &last);
    }
    result->checked = decision == DECISION_NOT_DONE ? CHECKED_ANSWER : CHECKED_RUNS;
    if (decision == DECISION_DONE) return "the counterexample satisfies the formula";
    if (decision == DECISION_OPEN || (size_t)last < length) return NULL;
    query.goes_on_freely = true;
    return decide(query, allowance_for_search(problem, result)) == DECISION_DONE
               ? "the counterexample ends before failure is certain"
               : NULL;
}

/* Whether each trace with that quantifier has only one run, as with a given plan. */
static bool has_one_run_each(const Problem *problem, Quantifier quantifier) {
    const Spec *spec = problem->spec;
    for (size_t frame = 0; frame < spec->binder_count; frame++)
        if (spec->binders[frame].quantifier == quantifier && !machine_has_one_run(problem->machines[frame]))
            return false;
    return true;
}

static Decision evaluate_only_runs(const Problem *problem, const Result *result, Time deadline) {
    const size_t count = problem->spec->binder_count, length = (size_t)deadline + 1;
    g_autoptr(Arena) arena = arena_new();
    const Trace **traces = ARENA_NEW(arena, const Trace *, count);
    for (Frame frame = 0; frame < count; frame++) {
        const Trace only = {.frame = frame,
                            .length = length,
                            .machine = problem->machines[frame],
                            .steps = ARENA_NEW(arena, Step, length)};
        run_extend_idly(only.machine, only.steps, 0, length);
        traces[frame] = arena_copy(arena, &only, sizeof only);
    }
    g_autoptr(TraceWord) word = trace_word_of(problem, result, traces, count, IN_STEP);
    return decision_of(evaluate_body(problem, word));
}

/* The subset construction keeps every belief that it meets, which is a waste along single runs. */
static Decision decide_anew(DeadlineQuery query, const Result *result, Allowance allowance) {
    const Problem *problem = query.problem;
    const Spec *spec = problem->spec;
    const bool has_only_runs =
        !spec->timing.present && has_one_run_each(problem, EXISTS) && has_one_run_each(problem, FORALL);
    if (spec->knowledge_count && has_only_runs &&
        (size_t)query.deadline * spec->binder_count <= MOST_STEPS_LISTED)
        return evaluate_only_runs(problem, result, query.deadline);
    return decide(query, allowance);
}

/* No run proves this verdict, so the checker has to find it again. */
static const char *unproved_fault(const Problem *problem, Result *result) {
    const bool holds = result->verdict == VERDICT_HOLDS;
    const char *fault = hyper_example_fault(problem, result);
    if (fault || result->checked == CHECKED_ANSWER) return fault;
    const bool is_given = has_one_run_each(problem, problem->spec->binders[0].quantifier);
    const DeadlineQuery query = {.problem = problem,
                                 .deadline = holds ? result->done : problem->spec->body->bound,
                                 .expects_done = holds};
    const Decision decision =
        decide_anew(query, result, (is_given ? allowance_for_proof : allowance_for_search)(problem, result));
    if (decision == DECISION_OPEN) return NULL;
    result->checked = CHECKED_ANSWER;
    if ((decision == DECISION_DONE) == holds) return NULL;
    return holds ? "the formula is not done by the deadline on all runs" : "there is a plan";
}

static const char *earliest_fault(const Problem *problem, Result *result) {
    const Time least = result->earliest ? result->done : result->lower_bound;
    const Decision sooner = least > 0
                                ? decide_anew((DeadlineQuery){.problem = problem, .deadline = least - 1},
                                              result, allowance_for_search(problem, result))
                                : DECISION_NOT_DONE;
    result->earliest_checked = result->earliest && sooner == DECISION_NOT_DONE;
    if (sooner != DECISION_DONE) return NULL;
    return result->earliest ? "the deadline is not the least" : "a plan is done before the lower bound";
}

const char *hyper_fault(const Problem *problem, Result *result) {
    const bool holds = result->verdict == VERDICT_HOLDS;
    const char *fault = !shows_proof(problem, result) ? unproved_fault(problem, result)
                        : holds                       ? witness_fault(problem, result)
                                                      : counterexample_fault(problem, result);
    if (!fault && holds && result->cost_count) fault = costs_fault(problem, result);
    return fault || !holds || result->checked != CHECKED_ANSWER ? fault : earliest_fault(problem, result);
}

const char *hyper_example_fault(const Problem *problem, Result *result) {
    if (result->traces->len) result->checked = MAX(result->checked, CHECKED_RUNS);
    if (problem->spec->timing.present || result->relaxation != ABSENT) return NULL;
    g_autoptr(TraceWord) example = trace_word_new(problem, result, ROLE_EXAMPLE, ROLE_EXAMPLE);
    if (!example) return NULL;
    const Time done = evaluate_body(problem, example);
    if (done == ABSENT) return NULL;
    if (done == NEVER) return "the example does not satisfy the body";
    /* Where the universal traces have no other runs, an example is a witness. */
    if (has_one_run_each(problem, FORALL)) {
        if (result->verdict == VERDICT_VIOLATED) return "the example is a plan";
        if (done <= result->done) result->checked = CHECKED_ANSWER;
    }
    if (!result_shows(result, ROLE_REFUTATION)) return NULL;
    g_autoptr(TraceWord) refuted = trace_word_new(problem, result, ROLE_EXAMPLE, ROLE_REFUTATION);
    const Time despite = evaluate_body(problem, refuted);
    return despite == NEVER || despite == ABSENT ? NULL : "the refutation does not defeat the example";
}
