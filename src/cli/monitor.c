#include "cli/monitor.h"

#include "base/output.h"
#include "job/progress.h"
#include <string.h>
#include <unistd.h>

enum {
    TICK_MICROSECONDS = 20000,
    QUIET_TICKS = 25,                  /* before the progress line shows */
    PROGRESS_TICKS = 5,                /* between its updates */
    GRACE_MICROSECONDS = 180000,       /* for a stopped engine to return what it has */
    MEMORY_GRACE_MICROSECONDS = 36000, /* the same, when memory is short */
};

static struct {
    Job *job;
    Printer *print;
    const void *context;
    GThread *thread;
    GMutex lock;
    GCond wake;
    ProgressLog log;
    bool closing, shows_progress;
} monitor;

static void show_progress(void) {
    g_autofree char *known = progress_text(monitor.job);
    fprintf(stderr, "\r\33[K%.1f s  %.68s", budget_elapsed(monitor.job->budget), known);
    monitor.shows_progress = true;
}

static void log_progress(void) {
    g_autofree char *line = progress_log_line(&monitor.log, monitor.job, budget_elapsed(monitor.job->budget));
    if (line) fputs(line, stderr);
}

static void clear_progress(void) {
    if (monitor.shows_progress) fputs("\r\33[K", stderr);
}

static void *watch(G_GNUC_UNUSED void *unused) {
    const Budget *budget = monitor.job->budget;
    const bool on_terminal = isatty(STDERR_FILENO);
    g_mutex_lock(&monitor.lock);
    gint64 running_at = g_get_monotonic_time();
    for (int ticks = 1; !monitor.closing; ticks++) {
        if (g_cond_wait_until(&monitor.wake, &monitor.lock, g_get_monotonic_time() + TICK_MICROSECONDS) ||
            monitor.closing)
            continue;
        if (on_terminal && ticks >= QUIET_TICKS && ticks % PROGRESS_TICKS == 0) show_progress();
        if (!on_terminal) log_progress();
        const gint64 now = g_get_monotonic_time();
        if (!budget_stopped(budget)) running_at = now;
        const gint64 grace = budget->stop == STOP_MEMORY ? MEMORY_GRACE_MICROSECONDS : GRACE_MICROSECONDS;
        if (now - running_at < grace) continue;
        clear_progress();
        job_abandon(monitor.job);
        const int status = monitor.print(monitor.job, monitor.context);
        output_abandon();
        _exit(status);
    }
    g_mutex_unlock(&monitor.lock);
    return NULL;
}

void monitor_start(Job *job, Printer *print, const void *context) {
    monitor.job = job;
    monitor.print = print;
    monitor.context = context;
    monitor.thread = g_thread_new("monitor", watch, NULL);
}

void monitor_stop(void) {
    g_mutex_lock(&monitor.lock);
    monitor.closing = true;
    g_cond_signal(&monitor.wake);
    g_mutex_unlock(&monitor.lock);
    g_thread_join(monitor.thread);
    clear_progress();
}
