/* Solves each task, checks the answer, and adds what helps to understand it. */
#include "analysis/analysis.h"
#include "check/check.h"
#include "engine/tidy.h"
#include "job/given.h"
#include <math.h>
#include <sys/resource.h>

static void describe_question(const Job *job, const Task *task, size_t property, Result *result) {
    const Problem *problem = &task->problem;
    const Spec *spec = task->spec;
    if (spec) {
        result->formula = spec->text;
        result->objective = spec->objective;
        result->bound = spec->body ? spec->body->bound : ABSENT;
        result->trace_names =
            ARENA_NEW(result->arena, const char *, result->trace_name_count = spec->binder_count);
        for (size_t frame = 0; frame < spec->binder_count; frame++)
            result->trace_names[frame] = spec->binders[frame].name;
    } else if (task->temporal) {
        result->formula = temporal_text(task->temporal);
    } else if (problem->question == QUESTION_NEVER) {
        result->formula = result_text(result, "never %s", symbol_name(problem->event));
    }
    if (problem->question == QUESTION_CLAIMS)
        result->name = job->model->claim_names[property];
    else if (job->listed)
        result->name = task->name ? task->name : result->formula;
}

static void describe_limit(const Budget *budget, Result *result) {
    if (result->verdict != VERDICT_UNKNOWN && result->lower_bound == ABSENT) {
        result->reason = NULL;
        return;
    }
    g_autofree char *stop = budget_stopped(budget) ? budget_describe_stop(budget) : NULL;
    g_autofree char *known = result->verdict == VERDICT_UNKNOWN ? budget_known(budget) : NULL;
    if (!result->reason)
        result->reason = result_text(result, "%s", stop ? stop : "the engine could not decide it");
    if (known && stop && !result->known) result->known = result_text(result, "%s", known);
}

static double milliseconds(double seconds) { return round(seconds * 1e5) / 100; }

static void add_statistics(const Job *job, const Problem *problem, double started, double solved,
                           Result *result) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    result_add_statistic(result, "effort", (double)result->effort);
    if (problem->machines && !budget_stopped(job->budget))
        result_add_statistic(result, "model_states", (double)problem->machines[0]->state_count);
    result_add_statistic(result, "read_ms", milliseconds(job->read_seconds));
    result_add_statistic(result, "solve_ms", milliseconds(solved - started));
    result_add_statistic(result, "check_ms", milliseconds(budget_elapsed(job->budget) - solved));
    result_add_statistic(result, "peak_mb", round((double)usage.ru_maxrss / 1024));
}

static void check_and_explain(const Job *job, const Problem *problem, size_t property, Result *result) {
    result->earliest = problem->earliest && result->verdict == VERDICT_HOLDS && result->lower_bound == ABSENT;
    check_shape(problem, result);
    if (result->fault) return;
    tidy_plan(problem, result);
    check_answer(problem, property, result);
    if (result->fault || problem->question != QUESTION_HYPER || result->verdict == VERDICT_UNKNOWN) return;
    const size_t proving = result->traces->len;
    analysis_run(problem, job->request.relax, result);
    if (problem->machines && !result->fault) check_example(problem, result, proving);
}

static GPtrArray *new_results(const Task *task) {
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    while (results->len < problem_property_count(&task->problem)) g_ptr_array_add(results, result_new());
    return results;
}

static GPtrArray *solve_task(const Job *job, const Task *task) {
    const Problem *problem = &task->problem;
    GPtrArray *results = new_results(task);
    const double started = budget_elapsed(job->budget);
    if (!budget_stopped(job->budget)) job->engine->solve(problem, (Result **)results->pdata);
    const double solved = budget_elapsed(job->budget);
    for (size_t property = 0; property < results->len; property++) {
        Result *result = results->pdata[property];
        if (!result->engine) result->engine = job->engine->name;
        describe_question(job, task, property, result);
        describe_limit(job->budget, result);
        check_and_explain(job, problem, property, result);
        given_add_notes(job, task, result);
        if (job->request.stats) add_statistics(job, problem, started, solved, result);
    }
    return results;
}

HypertwtlStatus hypertwtl_solve(HypertwtlJob *job) {
    if (!job_prepare(job)) return HYPERTWTL_BAD_INPUT;
    while (job->finished_tasks < job->tasks->len) {
        g_autoptr(GPtrArray) results = solve_task(job, job->tasks->pdata[job->finished_tasks]);
        if (!job_model_ran_clean(job)) return HYPERTWTL_BAD_INPUT;
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
        g_ptr_array_extend_and_steal(job->results, g_steal_pointer(&results));
        job->finished_tasks++;
        budget_note(job->budget, "%s", "");
    }
    return job_status(job);
}

void job_abandon(Job *job) {
    g_mutex_lock(&job->lock);
    if (!job->prepared) {
        g_ptr_array_add(job->results, result_new());
        describe_limit(job->budget, job->results->pdata[0]);
        return;
    }
    for (size_t i = job->finished_tasks; i < job->tasks->len; i++) {
        GPtrArray *results = new_results(job->tasks->pdata[i]);
        for (size_t property = 0; property < results->len; property++) {
            describe_question(job, job->tasks->pdata[i], property, results->pdata[property]);
            describe_limit(job->budget, results->pdata[property]);
        }
        g_ptr_array_extend_and_steal(job->results, results);
        budget_note(job->budget, "%s", "");
    }
}

HypertwtlStatus job_status(Job *job) {
    static const HypertwtlStatus statuses[] = {[VERDICT_UNKNOWN] = HYPERTWTL_UNKNOWN,
                                               [VERDICT_HOLDS] = HYPERTWTL_HOLDS,
                                               [VERDICT_VIOLATED] = HYPERTWTL_VIOLATED};
    const Report report = job_report(job);
    for (size_t i = 0; i < report.count; i++) {
        const Result *result = report.results[i];
        if (!result->fault) continue;
        diag_error(&job->diagnostics, NO_SPAN,
                   "the answer of the %s engine failed its check: %s.\nThis is a bug in hypertwtl. Please "
                   "report it, with the model and the formula.",
                   result->engine, result->fault);
        return HYPERTWTL_FAULT;
    }
    return statuses[report_verdict(&report)];
}
