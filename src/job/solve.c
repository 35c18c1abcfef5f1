/* Solves the tasks of a job, and gathers their results. */
#include "job/answer.h"
#include "job/opacity/opacity.h"
#include "job/schedule.h"
#include "problem/incumbent.h"
#include <math.h>
#include <sys/resource.h>

static double milliseconds(double seconds) { return round(seconds * 1e5) / 100; }

static void add_statistics(const Job *job, const Task *task, Result *result) {
    const Problem *problem = &task->problem;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    result_add_statistic(result, "effort", (double)result->effort);
    if (problem->machines && !budget_stopped(job->budget))
        result_add_statistic(result, "model_states", (double)problem->machines[0]->state_count);
    result_add_statistic(result, "read_ms", milliseconds(job->read_seconds));
    result_add_statistic(result, "solve_ms", milliseconds(task->solve_seconds));
    result_add_statistic(result, "check_ms", milliseconds(task->check_seconds));
    result_add_statistic(result, "peak_mb", round((double)usage.ru_maxrss / 1024));
}

static void finish(Job *job, Task *task, GPtrArray *results) {
    g_autofree char *known = budget_known(job->budget);
    for (size_t property = 0; property < results->len; property++) {
        Result *result = results->pdata[property];
        const double started = budget_elapsed(job->budget);
        answer_describe_limit(job->budget, known, result);
        answer_explain(job, task, result);
        task->check_seconds += budget_elapsed(job->budget) - started;
        if (job->request.stats) add_statistics(job, task, result);
    }
    task_set_progress(job, task, TASK_FINISHED, results);
}

static bool solve_in_turns(Job *job) {
    g_auto(Schedule) schedule = {.waiting = G_QUEUE_INIT};
    for (size_t i = 0; i < job->tasks->len; i++) g_queue_push_tail(&schedule.waiting, job->tasks->pdata[i]);
    for (Task *task; (task = g_queue_pop_head(&schedule.waiting));) {
        g_autoptr(GPtrArray) results = schedule_turn(job, &schedule, task);
        if (!job_model_ran_clean(job)) return false;
        if (results) finish(job, task, g_steal_pointer(&results));
    }
    return true;
}

/* With the lock held. */
static void gather_results(Job *job) {
    for (size_t i = 0; i < job->tasks->len; i++)
        g_ptr_array_extend_and_steal(job->results, g_steal_pointer(&((Task *)job->tasks->pdata[i])->results));
}

HypertwtlStatus hypertwtl_solve(HypertwtlJob *job) {
    if (!job_prepare(job)) return HYPERTWTL_BAD_INPUT;
    if (job->opacity) {
        opacity_solve(job);
        return job_model_ran_clean(job) ? job_status(job) : HYPERTWTL_BAD_INPUT;
    }
    if (job->results->len) return job_status(job);
    if (!solve_in_turns(job)) return HYPERTWTL_BAD_INPUT;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    gather_results(job);
    return job_status(job);
}

static void abandon_task(const Job *job, Task *task) {
    g_autofree char *known =
        task->progress == TASK_RUNNING ? budget_known(job->budget) : g_strdup(task->known);
    if (!task->results) answer_check(job, task, task->results = task_new_results(task));
    for (size_t property = 0; property < task->results->len; property++)
        answer_describe_limit(job->budget, known, task->results->pdata[property]);
}

void job_abandon(Job *job) {
    g_mutex_lock(&job->lock);
    if (job_asks_opacity(job)) return;
    if (!job->prepared) {
        g_autofree char *known = budget_known(job->budget);
        g_ptr_array_add(job->results, result_new());
        answer_describe_limit(job->budget, known, job->results->pdata[0]);
        return;
    }
    if (job->results->len) return;
    for (size_t i = 0; i < job->tasks->len; i++)
        if (((Task *)job->tasks->pdata[i])->progress != TASK_FINISHED)
            abandon_task(job, job->tasks->pdata[i]);
    gather_results(job);
}
