#include "engine/search/search.h"

#include "engine/search/alibis.h"
#include "engine/search/always.h"
#include "engine/search/exposure.h"
#include "engine/search/quantifiers.h"
#include "engine/search/timing.h"

const char *search_refuses(const Problem *problem) {
    const bool is_always_known = problem->question == QUESTION_ALWAYS && problem->spec->knowledge_count;
    if (problem->question != QUESTION_HYPER && !is_always_known)
        return "needs a HyperTWTL formula with a time bound";
    if (problem->model->kind == MODEL_SYSTEM) return "needs a finite model";
    if (problem->spec->timing.present && problem->spec->binder_count > MOST_TIMED_TRACES)
        return "takes a timing of " G_STRINGIFY(MOST_TIMED_TRACES) " traces at most";
    return NULL;
}

/* Only where one trace is the alibi, and was not solved apart from the rest. */
static void show_leak(const Solver *solver, Result *result, Time step) {
    const GArray *states = solver->alibis.states;
    if (!states || solver->trace_count != problem_leading_count(solver->problem) + 1) return;
    result_add_leak(result, step, solver_machine(solver, solver->alibis.frame), states);
}

static void show_example(const Solver *solver, Result *result) {
    for (Frame frame = 0; solver->alibis.example && frame < solver->trace_count; frame++) {
        const GArray *run = solver->alibis.example[frame];
        Trace *trace = result_add_trace(result, solver->problem, frame, ROLE_EXAMPLE, run->len);
        memcpy(trace->steps, run->data, run->len * sizeof(Step));
    }
}

static void show_answer(Solver *solver, Deadline deadline, Result *result) {
    const bool exists = solver->problem->spec->binders[0].quantifier == EXISTS;
    if (deadline.done != NEVER) {
        result->verdict = VERDICT_HOLDS;
        result->done = deadline.done;
        if (exists)
            solver_show_runs(solver, result, ROLE_WITNESS, deadline.done + 1);
        else
            show_example(solver, result);
        return;
    }
    result->verdict = VERDICT_VIOLATED;
    if (exists) return;
    solver_show_runs(solver, result, ROLE_COUNTEREXAMPLE, MAX(deadline.length, 1));
    show_leak(solver, result, (Time)deadline.length - 1);
}

static void search_as_given(const Problem *problem, Result *const *results) {
    Result *result = results[0];
    g_autoptr(Arena) arena = arena_new();
    Solver *solver = solver_new(arena, problem);
    solver->anytime.solve = search_solve;
    const Deadline deadline = decide_body(solver);
    if (solver->anytime.is_settled)
        result_copy_answer(result, solver->anytime.answer, solver->trace_count);
    else if (!solver_stopped(solver))
        show_answer(solver, deadline, result);
    result_free(solver->anytime.answer);
    result->effort = work_effort(&solver->work);
    result_add_statistic(result, "states expanded", (double)solver->expanded);
    result_add_statistic(result, "residuals", (double)residuals_size(solver->store));
}

void search_solve(const Problem *problem, Result *const *results) {
    if (problem->question == QUESTION_ALWAYS)
        always_solve_by(search_solve, problem, results[0]);
    else if (alibis_solve_as_knowledge(search_solve, problem, results[0]))
        return;
    else if (problem->spec->knowledge_count && !problem->ranking)
        exposure_solve_beside(search_as_given, problem, results[0]);
    else
        search_as_given(problem, results);
}
