/* The life of a job, and the plain questions about it. */
#include "job/job.h"

#include "job/given.h"
#include "job/opacity/opacity.h"
#include "report/values.h"
#include <string.h>

HypertwtlJob *hypertwtl_new(const HypertwtlRequest *request) {
    Job *job = g_new(Job, 1);
    Budget *budget = budget_new(request->timeout, request->memory);
    *job = (Job){.request = *request,
                 .budget = budget,
                 .sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
                 .given = g_ptr_array_new_with_free_func((GDestroyNotify)given_free),
                 .observers = observer_cache_new(budget),
                 .tasks = g_ptr_array_new_with_free_func((GDestroyNotify)task_free),
                 .results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free)};
    g_mutex_init(&job->lock);
    return job;
}

void hypertwtl_free(HypertwtlJob *job) {
    if (!job) return;
    opacity_free(job->opacity);
    g_ptr_array_unref(job->results);
    g_ptr_array_unref(job->tasks);
    g_ptr_array_unref(job->given);
    g_ptr_array_unref(job->sources);
    observer_cache_free(job->observers);
    model_free(job->model);
    budget_free(job->budget);
    diag_clear(&job->diagnostics);
    g_mutex_clear(&job->lock);
    g_free(job->text);
    g_free(job->json);
    g_free(job);
}

void hypertwtl_cancel(HypertwtlJob *job) { budget_stop(job->budget, STOP_INTERRUPT); }

const char *hypertwtl_error(const HypertwtlJob *job) { return job->diagnostics.error; }

const char *hypertwtl_warnings(const HypertwtlJob *job) {
    return job->diagnostics.warnings ? job->diagnostics.warnings->str : NULL;
}

static const Result *first_result(const Job *job) {
    const Result *result = job->results->len ? job->results->pdata[0] : NULL;
    return result && !result->fault ? result : NULL;
}

long hypertwtl_done(const HypertwtlJob *job) { return first_result(job) ? first_result(job)->done : -1; }

long long hypertwtl_cost(const HypertwtlJob *job, size_t objective) {
    const Result *result = first_result(job);
    return result && objective < result->cost_count ? result->costs[objective] : -1;
}

bool hypertwtl_is_optimal(const HypertwtlJob *job) {
    const Result *result = first_result(job);
    return result && result->cost_count && !result->has_cost_bounds;
}

bool hypertwtl_cell(const HypertwtlJob *job, const char *trace, size_t step, int *x, int *y) {
    const Result *result = first_result(job);
    for (size_t i = 0; result && job->model->grid && i < result->traces->len; i++) {
        const Trace *found = result_trace(result, i);
        if (strcmp(found->name, trace) != 0) continue;
        if (step >= found->length || !found->steps) return false;
        *x = (int)trace_value(found, step, VAR_X);
        *y = (int)trace_value(found, step, VAR_Y);
        return true;
    }
    return false;
}

const char *hypertwtl_version(void) { return HYPERTWTL_VERSION; }
