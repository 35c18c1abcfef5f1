/* A backend decides the formula for one deadline at a time. This file chooses the queries that find the least
 * deadline, or a short counterexample. */
#include "engine/unroll/unroll.h"

#include "base/bisection.h"
#include "engine/unroll/optimise.h"
#include "problem/incumbent.h"

typedef struct BoundSearch {
    const Problem *problem;
    Work *work;
    Backend *backend;
    Time bound;
    BoundedAnswer best; /* the latest in which the formula's own leading quantifiers won */
} BoundSearch;

/* A question about a step, which is refuted up to some point and solved from there on. If it is solved, it
 * may lower `*step` to an earlier one for which it knows the same. */
typedef Outcome StepProbe(BoundSearch *search, Time *step);

/* Goes on until a probe is undecided or the least step is known; without `to_the_least`, until any is. Once
 * one is known, no stride goes past the middle, where probes cost more. */
static Bisection bisect(BoundSearch *search, StepProbe *probe, Bisection steps, bool to_the_least) {
    while (bisection_is_open(&steps) && (to_the_least || steps.high > search->bound)) {
        if (steps.high <= search->bound && 2 * ABS(steps.stride) >= steps.high - steps.low) steps.stride = 0;
        Time step = (Time)bisection_probe(&steps);
        const Outcome outcome = probe(search, &step);
        if (outcome == OUTCOME_UNDECIDED) break;
        bisection_record(&steps, step, outcome == OUTCOME_FOUND);
    }
    return steps;
}

/* Whether the formula has the wanted verdict. */
static Outcome ask(BoundSearch *search, BoundedQuery query, Verdict wanted) {
    query.spec = search->problem->spec;
    const BoundedAnswer answer = search->backend->decide(search->backend, &query);
    if (answer.outcome == OUTCOME_UNDECIDED) return OUTCOME_UNDECIDED;
    const bool wins = answer.outcome == OUTCOME_FOUND, exists = query_quantifier(&query, 0) == EXISTS;
    if (wins && !query.pinned_steps && !query.without_z3) search->best = answer;
    return (wins == exists ? VERDICT_HOLDS : VERDICT_VIOLATED) == wanted ? OUTCOME_FOUND
                                                                         : OUTCOME_NONE_EXISTS;
}

static bool seeks_plan(const Problem *problem) { return problem->spec->binders[0].quantifier == EXISTS; }

static void note_too_soon(const Problem *problem, Time low) {
    incumbent_raise(problem, low);
    const char *claim = seeks_plan(problem) ? "no plan finishes" : "it is not always done";
    if (low > 0) budget_note(problem->budget, "%s before step %d", claim, low);
}

/* Refuted only if that takes no call of Z3. */
static Outcome may_be_done_by(BoundSearch *search, Time *step) {
    if (ask(search, (BoundedQuery){.horizon = {*step, *step}, .without_z3 = true}, VERDICT_HOLDS) !=
        OUTCOME_NONE_EXISTS)
        return work_exhausted(search->work) ? OUTCOME_UNDECIDED : OUTCOME_FOUND;
    note_too_soon(search->problem, *step + 1);
    return OUTCOME_NONE_EXISTS;
}

static Outcome is_done_by(BoundSearch *search, Time *step) {
    static const CostLimit any_cost = {{NO_COST_LIMIT}, NO_COST_LIMIT};
    const CostLimit *limit = search->problem->ranking ? &any_cost : NULL;
    const Outcome outcome =
        ask(search, (BoundedQuery){.horizon = {*step, *step}, .limit = limit}, VERDICT_HOLDS);
    if (outcome == OUTCOME_FOUND && limit)
        result_free(unroll_offer(search->problem, search->backend, &search->best));
    if (outcome == OUTCOME_NONE_EXISTS) note_too_soon(search->problem, *step + 1);
    if (outcome == OUTCOME_FOUND && seeks_plan(search->problem)) *step = search->best.done;
    return outcome;
}

/* Whether some runs, perhaps other than those in hand, are seen to fail by the step. */
static Outcome can_fail_by(BoundSearch *search, Time *step) {
    return ask(search, (BoundedQuery){.horizon = {search->bound, *step}}, VERDICT_VIOLATED);
}

/* Whether the runs in hand fail, however they go on after the step. */
static Outcome is_bad_prefix(BoundSearch *search, Time *step) {
    const BoundedQuery query = {
        .horizon = {search->bound, search->bound}, .pinned_steps = *step + 1, .pinned = search->best.witness};
    return ask(search, query, VERDICT_VIOLATED);
}

/* `high` is where a deadline is known, or past the bound. Early steps are the cheap ones to ask about. */
static Bisection find_deadline(BoundSearch *search, Time high) {
    const Time low = MIN(search->backend->earliest, high);
    note_too_soon(search->problem, low);
    const Bisection cheap = bisect(search, may_be_done_by, bisection_from_below(low, high, 1), true);
    return bisect(search, is_done_by, bisection_from_below(cheap.low, high, 1), search->problem->earliest);
}

/* The last step of a counterexample that is as short as a limited work can make it. The fewer steps are
 * pinned, the more is left to Z3, so the second search strides down. */
static Time shorten(BoundSearch *search) {
    const Nanoseconds allowance = search->work->spent + search->work->tuning->unroll_shortening;
    const Nanoseconds limit = work_narrow(search->work, allowance);
    const Bisection seen = bisect(search, can_fail_by, bisection_from_below(0, search->bound, 1), true);
    search->work->limit = limit;
    work_narrow(search->work, allowance);
    return (Time)bisect(search, is_bad_prefix, bisection_from_above(0, seen.high, 1), true).high;
}

static void show_timing(const PauseCounts *pauses, size_t count, Time last, Result *result) {
    result_add_timing(result, last, count);
    for (Time step = 0; step < last; step++)
        for (Frame frame = 0; frame < count; frame++)
            result->advances[step * count + frame] = pauses_advance(pauses, frame, step);
}

static void show_witness(const BoundSearch *search, Role role, Time last, Result *result) {
    const BoundedWitness witness = search->best.witness;
    if (!backend_show_all(search->backend, search->problem, witness, role, last, result))
        result->verdict = VERDICT_UNKNOWN;
    else if (witness.pauses)
        show_timing(witness.pauses, search->problem->spec->binder_count, last, result);
}

static void report_deadline(const Problem *problem, Bisection deadline, Result *result) {
    if (problem->earliest && bisection_is_open(&deadline)) result->lower_bound = (Time)deadline.low;
    result->verdict = VERDICT_HOLDS;
    result->done = (Time)deadline.high;
}

/* A deadline that is not proved least is the answer only if no more work will come. */
static void put_aside(const BoundSearch *search, Result *result) {
    if (result->lower_bound == ABSENT || !work_exhausted(search->work) ||
        budget_stopped(search->work->budget))
        return;
    if (result->verdict == VERDICT_HOLDS) incumbent_offer(search->problem, result);
    g_autoptr(Result) unknown = result_new();
    result_copy_answer(result, unknown, 0);
    result->lower_bound = ABSENT;
}

static void solve_existential(BoundSearch *search, Result *result) {
    const Bisection deadline = find_deadline(search, search->bound + 1);
    if (deadline.low > search->bound) result->verdict = VERDICT_VIOLATED;
    if (deadline.high > search->bound) return;
    if (search->problem->ranking) {
        if (!bisection_is_open(&deadline))
            unroll_optimise(search->problem, search->backend, (Time)deadline.high, result);
        return;
    }
    report_deadline(search->problem, deadline, result);
    show_witness(search, ROLE_WITNESS, result->done, result);
}

static void solve_universal(BoundSearch *search, Result *result) {
    const Problem *problem = search->problem;
    const Outcome fails = can_fail_by(search, &(Time){search->bound});
    if (fails == OUTCOME_NONE_EXISTS) {
        const Bisection any = bisection_by_halves(0, search->bound);
        report_deadline(problem, problem->earliest ? find_deadline(search, search->bound) : any, result);
    } else if (fails == OUTCOME_FOUND) {
        result->verdict = VERDICT_VIOLATED;
        show_witness(search, ROLE_COUNTEREXAMPLE, shorten(search), result);
    }
}

static Backend *backend_new(const Problem *problem, Solvers *solvers) {
    if (problem->model->kind == MODEL_SYSTEM) return symbolic_backend_new(problem, solvers);
    return finite_backend_new(problem, solvers);
}

const char *unroll_refuses(const Problem *problem) {
    if (problem->question != QUESTION_HYPER) return "needs a HyperTWTL formula with a time bound";
    return problem->spec->knowledge_count ? REFUSES_KNOWLEDGE : NULL;
}

void unroll_solve(const Problem *problem, Result *const *results) {
    Result *result = results[0];
    Work work = work_of(problem);
    g_auto(Solvers) solvers = {.arena = arena_new(), .work = &work};
    BoundSearch search = {problem, &work, backend_new(problem, &solvers),
                          .bound = problem->spec->body->bound};
    (seeks_plan(problem) ? solve_existential : solve_universal)(&search, result);
    put_aside(&search, result);
    if ((result->verdict == VERDICT_UNKNOWN || result->lower_bound != ABSENT) && !work_exhausted(&work))
        result->reason = "Z3 could not decide the quantifiers or the arithmetic of this problem";
    result->effort = work_effort(&work);
    result_add_statistic(result, "z3_checks", (double)solvers.checks);
    if (problem->machines) result_add_statistic(result, "z3_clauses", (double)solvers.clauses);
}

bool unroll_write_smt2(const Problem *problem, GString *out) {
    Work work = work_unlimited(problem->budget);
    g_auto(Solvers) solvers = {.arena = arena_new(), .work = &work};
    Backend *backend = backend_new(problem, &solvers);
    const Time bound = problem->spec->body->bound;
    const BoundedQuery query = {.spec = problem->spec, .horizon = {bound, bound}};
    g_autoptr(GPtrArray) assertions = backend->assertions(backend, &query);
    if (work_exhausted(&work)) return false;
    const char *title = problem->ranking
                            ? "Satisfiable exactly if the formula holds. Its objectives are left out."
                        : seeks_plan(problem) ? "Satisfiable exactly if the formula holds."
                                              : "Satisfiable exactly if the formula is violated.";
    const Z3_ast *terms = (const Z3_ast *)assertions->pdata;
    const char *text = Z3_benchmark_to_smtlib_string(solvers_z3(&solvers), title, "ALL", "unknown", "",
                                                     assertions->len - 1, terms, terms[assertions->len - 1]);
    if (work_exhausted(&work) || !text) return false;
    g_string_append(out, text);
    return true;
}
