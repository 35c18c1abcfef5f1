/* Tasks take turns of counted effort, so that a slow one does not starve the others. A task that its turn
 * does not settle starts again later with more. */
#pragma once

#include "job/job.h"

typedef struct Schedule {
    GQueue waiting;
    size_t setbacks;   /* turns that settled nothing */
    Effort most_spent; /* on a task that was settled */
} Schedule;

static inline void schedule_clear(Schedule *schedule) { g_queue_clear(&schedule->waiting); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Schedule, schedule_clear)

/* A turn for a task that the caller has taken from `waiting`. Returns its checked results, for the caller to
 * free; or NULL if it needs a longer turn, and waits again. */
GPtrArray *schedule_turn(Job *job, Schedule *schedule, Task *task);
/* Takes the results, which may be NULL. */
void task_set_progress(Job *job, Task *task, TaskProgress progress, GPtrArray *results);
