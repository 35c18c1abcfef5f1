/* Sequences of a network's actions, finite or ending in a loop: how the engines find them, and how one that
 * was found on reduced systems becomes a real run. */
#pragma once

#include "model/network/lts.h"

typedef struct Schedule {
    GArray *actions; /* of uint32_t, never LTS_TAU */
    uint32_t loop;   /* the action that follows the last, or LTS_NONE */
    /* `width` states before each action, and after the last: those of the systems that were recorded. */
    GArray *states;
    uint32_t width;
} Schedule;

Schedule *schedule_new(void);
void schedule_free(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)

/* Ignores LTS_TAU. */
void schedule_add(Schedule *schedule, uint32_t action);

static inline uint32_t schedule_length(const Schedule *schedule) { return schedule->actions->len; }

static inline uint32_t schedule_action(const Schedule *schedule, uint32_t index) {
    return g_array_index(schedule->actions, uint32_t, index);
}

/* The index after `index`; the length at the end of a finite schedule. */
static inline uint32_t schedule_next(const Schedule *schedule, uint32_t index) {
    return index + 1 == schedule_length(schedule) && schedule->loop != LTS_NONE ? schedule->loop : index + 1;
}

static inline const uint32_t *schedule_states(const Schedule *schedule, uint32_t index) {
    return &g_array_index(schedule->states, uint32_t, (size_t)index * schedule->width);
}

/* Starts the loop earlier while the step before it is the same as its last. */
void schedule_tighten(Schedule *schedule);

/* The actions that are in `alphabet`. It is finite if none of them is in the loop. */
Schedule *schedule_project(const Schedule *schedule, const bool *alphabet);

/* Whether the search ends in `state`. It may name one more action to take, in `*last`. */
typedef bool ScheduleGoal(const void *context, Lts *lts, uint32_t state, uint32_t *last);

/* The edges of a shortest way to a goal, after an LTS_TAU into its initial state and before an edge with the
 * last action and no target, if there is one. NULL if there is no way or the budget stopped. */
GArray *schedule_shortest_path(Lts *lts, ScheduleGoal *goal, const void *context, Budget *budget);
/* The actions of that way. */
Schedule *schedule_reach(Lts *lts, ScheduleGoal *goal, const void *context, Budget *budget);
/* A shortest schedule that ends with one of the `wanted` actions. */
Schedule *schedule_reach_action(Lts *lts, const bool *wanted, Budget *budget);

/* The same schedule with the steps of `lts` that `view` hid, and under their own names. With `record`, its
 * states become a further column. NULL if `lts` cannot follow it, or the budget stopped. */
Schedule *schedule_lift(const Schedule *schedule, Lts *lts, const uint32_t *view, bool record,
                        Budget *budget);
