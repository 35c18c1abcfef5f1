#include "job/progress.h"

#include "problem/incumbent.h"
#include <inttypes.h>

enum { SHORTEST_INTERVAL = 10, LONGEST_INTERVAL = 3600 }; /* seconds */

/* Of the task that is running; NULL if it has none. */
static char *describe_best_plan(Job *job) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    for (size_t i = 0; job->prepared && !job_asks_opacity(job) && i < job->tasks->len; i++) {
        const Task *task = job->tasks->pdata[i];
        if (task->progress != TASK_RUNNING) continue;
        const Problem *problem = &task->normal->problem;
        Score score;
        if (!problem->incumbent || !incumbent_score(problem, &score)) return NULL;
        return g_strdup_printf("the best plan %s %" PRId64, problem->ranking ? "costs" : "is done at",
                               score.of[0]);
    }
    return NULL;
}

char *progress_text(Job *job) {
    g_autofree char *known = budget_known(job->budget), *best = describe_best_plan(job);
    char *text = g_strconcat(known ? known : "solving", best ? "; " : NULL, best, NULL);
    for (char *at = text; *at; at++)
        if (g_ascii_iscntrl(*at)) *at = ' ';
    return text;
}

char *progress_log_line(ProgressLog *log, Job *job, double seconds) {
    const double interval = CLAMP(log->written_at, SHORTEST_INTERVAL, LONGEST_INTERVAL);
    if (job->budget->seconds > 0 || seconds < log->written_at + interval) return NULL;
    log->written_at = (double)(int64_t)seconds;
    g_autofree char *text = progress_text(job);
    return g_strdup_printf("hypertwtl: after %.0f s: %s\n", log->written_at, text);
}
