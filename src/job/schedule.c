#include "job/schedule.h"

#include "job/answer.h"

enum { FIRST_TURN = 50000, TURN_GROWTH = 4 };
/* Days of work. A task that has had a longer turn gets no limit. */
#define LONGEST_TURN ((Effort)1 << 36)

/* Tasks of one job tend to cost alike, so a turn covers what others have needed. Until one is settled, the
 * turns grow as Luby's do: 1, 2, 1, 4, 1, 2, 1, 8. */
static Effort next_turn(Schedule *schedule, const Task *task) {
    const Effort probe = (Effort)FIRST_TURN << __builtin_ctzll(schedule->setbacks + 1);
    const Effort turn = MAX(MAX(probe, 2 * schedule->most_spent), TURN_GROWTH * task->last_turn);
    return g_queue_is_empty(&schedule->waiting) || turn > LONGEST_TURN ? 0 : turn;
}

void task_set_progress(Job *job, Task *task, TaskProgress progress, GPtrArray *results) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    task->progress = progress;
    g_clear_pointer(&task->results, g_ptr_array_unref);
    task->results = results;
    g_free(task->known);
    task->known = budget_known(job->budget);
}

/* Returns checked results. Once the budget has stopped, they are those of the task's last turn. */
static GPtrArray *take_turn(Job *job, Task *task, Effort turn) {
    budget_note(job->budget, "%s", task->known ? task->known : "");
    GPtrArray *results = budget_stopped(job->budget) && task->results ? g_ptr_array_ref(task->results) : NULL;
    task_set_progress(job, task, TASK_RUNNING, NULL);
    if (results) return results;
    results = task_new_results(task);
    Problem problem = task->normal->problem;
    problem.most_effort = task->last_turn = turn;
    const double started = budget_elapsed(job->budget);
    if (!budget_stopped(job->budget)) job->engine->solve(&problem, (Result **)results->pdata);
    const double solved = budget_elapsed(job->budget);
    answer_check(job, task, results);
    task->solve_seconds += solved - started;
    task->check_seconds += budget_elapsed(job->budget) - solved;
    return results;
}

/* A task that has others beside it has one property, or else a front, which its last result ends. */
static bool needs_longer_turn(const Job *job, const Task *task, const Result *result) {
    return task->last_turn && !result_is_final(result) && !budget_stopped(job->budget) &&
           (!result->reason || result->effort >= task->last_turn);
}

GPtrArray *schedule_turn(Job *job, Schedule *schedule, Task *task) {
    GPtrArray *results = take_turn(job, task, next_turn(schedule, task));
    const Result *result = results->pdata[results->len - 1];
    if (!needs_longer_turn(job, task, result)) {
        schedule->most_spent = MAX(schedule->most_spent, result->effort);
        return results;
    }
    schedule->setbacks++;
    task_set_progress(job, task, TASK_WAITING, results);
    g_queue_push_tail(&schedule->waiting, task);
    return NULL;
}
