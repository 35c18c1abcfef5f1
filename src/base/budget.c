#include "base/budget.h"

#include <stdio.h>
#include <unistd.h>

enum { TICK_MICROSECONDS = 4000 };

typedef struct BudgetWatcher {
    GThread *thread;
    GMutex lock;
    GCond wake;
    bool closing;
    gint64 started;
    GHashTable *hooks; /* context -> Hook */
    char *note;
    int hushed;
} BudgetWatcher;

typedef struct Hook {
    BudgetHook *call;
} Hook;

/* The number at that place in a small system file, or 0. */
static size_t number_in_file(const char *path, int place) {
    char line[128] = "", *at = line;
    FILE *file = fopen(path, "r");
    if (!file) return 0;
    size_t number = 0;
    if (fgets(line, sizeof line, file))
        for (int i = 0; i <= place; i++) number = g_ascii_strtoull(at, &at, 10);
    fclose(file);
    return number;
}

static size_t resident_bytes(void) { return number_in_file("/proc/self/statm", 1) * (size_t)getpagesize(); }

static size_t default_megabytes(void) {
    const size_t machine = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
    const size_t container = number_in_file("/sys/fs/cgroup/memory.max", 0);
    return (container ? MIN(container, machine) : machine) / 4 * 3 >> 20;
}

static void call_hook(void *context, void *hook, G_GNUC_UNUSED void *unused) {
    ((Hook *)hook)->call(context);
}

static void *watch(void *data) {
    Budget *budget = data;
    BudgetWatcher *watcher = budget->watcher;
    g_mutex_lock(&watcher->lock);
    while (!watcher->closing) {
        if (g_cond_wait_until(&watcher->wake, &watcher->lock, g_get_monotonic_time() + TICK_MICROSECONDS))
            continue;
        if (budget->seconds > 0 && budget_elapsed(budget) >= budget->seconds) budget_stop(budget, STOP_TIME);
        if (!budget_allows(budget, 0) || budget_stopped(budget))
            g_hash_table_foreach(watcher->hooks, call_hook, NULL);
    }
    g_mutex_unlock(&watcher->lock);
    return NULL;
}

Budget *budget_new(double seconds, size_t megabytes) {
    Budget *budget = g_new0(Budget, 1);
    budget->seconds = seconds;
    budget->megabytes = megabytes ? megabytes : default_megabytes();
    BudgetWatcher *watcher = budget->watcher = g_new0(BudgetWatcher, 1);
    g_mutex_init(&watcher->lock);
    g_cond_init(&watcher->wake);
    watcher->started = g_get_monotonic_time();
    watcher->hooks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    watcher->thread = g_thread_new("budget", watch, budget);
    return budget;
}

void budget_free(Budget *budget) {
    if (!budget) return;
    BudgetWatcher *watcher = budget->watcher;
    g_mutex_lock(&watcher->lock);
    watcher->closing = true;
    g_cond_signal(&watcher->wake);
    g_mutex_unlock(&watcher->lock);
    g_thread_join(watcher->thread);
    g_mutex_clear(&watcher->lock);
    g_cond_clear(&watcher->wake);
    g_hash_table_unref(watcher->hooks);
    g_free(watcher->note);
    g_free(watcher);
    g_free(budget);
}

void budget_stop(Budget *budget, StopReason reason) {
    StopReason running = STOP_NONE;
    atomic_compare_exchange_strong(&budget->stop, &running, reason);
}

bool budget_allows(Budget *budget, size_t bytes) {
    if ((bytes >> 20) + (resident_bytes() >> 20) < budget->megabytes) return true;
    budget_stop(budget, STOP_MEMORY);
    return false;
}

double budget_elapsed(const Budget *budget) {
    return (double)(g_get_monotonic_time() - budget->watcher->started) / G_USEC_PER_SEC;
}

char *budget_describe_stop(const Budget *budget) {
    switch (atomic_load(&budget->stop)) {
    case STOP_TIME: return g_strdup_printf("the time limit of %g s was reached", budget->seconds);
    case STOP_MEMORY: return g_strdup_printf("the memory limit of %zu MB was reached", budget->megabytes);
    default: return g_strdup("the run was interrupted");
    }
}

void budget_note(Budget *budget, const char *format, ...) {
    BudgetWatcher *watcher = budget->watcher;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&watcher->lock);
    if (watcher->hushed) return;
    va_list arguments;
    va_start(arguments, format);
    g_free(watcher->note);
    watcher->note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

char *budget_known(const Budget *budget) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&budget->watcher->lock);
    const char *note = budget->watcher->note;
    return note && *note ? g_strdup(note) : NULL;
}

void budget_hush(Budget *budget, bool hushed) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&budget->watcher->lock);
    budget->watcher->hushed += hushed ? 1 : -1;
}

void budget_hook(Budget *budget, BudgetHook *hook, void *context) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&budget->watcher->lock);
    g_hash_table_insert(budget->watcher->hooks, context, g_memdup2(&(Hook){hook}, sizeof(Hook)));
}

void budget_unhook(Budget *budget, void *context) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&budget->watcher->lock);
    g_hash_table_remove(budget->watcher->hooks, context);
}
