/* The time and memory that a job may use. A watcher thread raises a flag at either limit, so polling is
 * one load. Every function here may be called from any thread. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef enum StopReason { STOP_NONE, STOP_TIME, STOP_MEMORY, STOP_INTERRUPT } StopReason;

typedef struct Budget {
    _Atomic StopReason stop;
    double seconds;   /* 0: no limit */
    size_t megabytes; /* resident, of the whole process */
    struct BudgetWatcher *watcher;
} Budget;

typedef void BudgetHook(void *context);

/* 0 seconds is no limit; 0 megabytes is three quarters of what the machine, or its container, has. */
Budget *budget_new(double seconds, size_t megabytes);
void budget_free(Budget *budget);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Budget, budget_free)

static inline bool budget_stopped(const Budget *budget) {
    return atomic_load_explicit(&budget->stop, memory_order_relaxed) != STOP_NONE;
}
/* The first reason stays. Safe in a signal handler. */
void budget_stop(Budget *budget, StopReason reason);
/* Ask before filling a large block at once. If it does not fit, the budget stops. */
bool budget_allows(Budget *budget, size_t bytes);
double budget_elapsed(const Budget *budget);
/* Why it stopped, as "the time limit of 2 s was reached". The caller frees it. */
char *budget_describe_stop(const Budget *budget);

/* What is proved so far, as "no plan finishes before step 212": the progress line, and the message at a
 * limit. It replaces the last note, and costs a printf. */
void budget_note(Budget *budget, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The last note or NULL, for the caller to free. */
char *budget_known(const Budget *budget);
/* While hushed, notes are dropped: those of a side question say nothing about the user's. Calls nest. */
void budget_hush(Budget *budget, bool hushed);

/* Once stopped, the watcher calls `hook` every few milliseconds, to interrupt code that does not poll.
 * After budget_unhook returns, the hook for that context is not running and will not run. */
void budget_hook(Budget *budget, BudgetHook *hook, void *context);
void budget_unhook(Budget *budget, void *context);
