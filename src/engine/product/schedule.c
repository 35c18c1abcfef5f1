/* Schedules, and the breadth-first search for finite ones. */
#include "engine/product/schedule.h"

#include <string.h>

Schedule *schedule_new(void) {
    Schedule *schedule = g_new(Schedule, 1);
    *schedule = (Schedule){g_array_new(false, false, sizeof(uint32_t)), LTS_NONE,
                           .states = g_array_sized_new(false, false, sizeof(uint32_t), 1)};
    return schedule;
}

void schedule_free(Schedule *schedule) {
    if (!schedule) return;
    g_array_unref(schedule->actions);
    g_array_unref(schedule->states);
    g_free(schedule);
}

void schedule_add(Schedule *schedule, uint32_t action) {
    if (action != LTS_TAU) g_array_append_val(schedule->actions, action);
}

static bool same_step(const Schedule *schedule, uint32_t a, uint32_t b) {
    return schedule_action(schedule, a) == schedule_action(schedule, b) &&
           memcmp(schedule_states(schedule, a), schedule_states(schedule, b),
                  schedule->width * sizeof(uint32_t)) == 0;
}

void schedule_tighten(Schedule *schedule) {
    for (; schedule->loop != LTS_NONE && schedule->loop > 0 &&
           same_step(schedule, schedule->loop - 1, schedule_length(schedule) - 1);
         schedule->loop--)
        g_array_set_size(schedule->actions, schedule_length(schedule) - 1);
}

Schedule *schedule_project(const Schedule *schedule, const bool *alphabet) {
    Schedule *projected = schedule_new();
    for (uint32_t i = 0; i < schedule_length(schedule); i++) {
        if (i == schedule->loop) projected->loop = schedule_length(projected);
        if (alphabet[schedule_action(schedule, i)]) schedule_add(projected, schedule_action(schedule, i));
    }
    if (projected->loop == schedule_length(projected)) projected->loop = LTS_NONE;
    return projected;
}

typedef struct Visit {
    LtsEdge by;
    uint32_t parent; /* or LTS_NONE */
} Visit;

static void visit(const Lts *lts, GArray *visits, GArray *seen, Visit next) {
    if (next.by.target >= seen->len) g_array_set_size(seen, lts_state_count(lts));
    if (!g_array_index(seen, bool, next.by.target)) g_array_append_val(visits, next);
    g_array_index(seen, bool, next.by.target) = true;
}

static GArray *retrace(const GArray *visits, uint32_t end, uint32_t last) {
    guint length = 0;
    for (uint32_t i = end; i != LTS_NONE; i = g_array_index(visits, Visit, i).parent) length++;
    GArray *path = g_array_set_size(g_array_new(false, false, sizeof(LtsEdge)), length);
    for (uint32_t i = end; i != LTS_NONE; i = g_array_index(visits, Visit, i).parent)
        g_array_index(path, LtsEdge, --length) = g_array_index(visits, Visit, i).by;
    const LtsEdge final = {last, LTS_NONE};
    return last == LTS_TAU ? path : g_array_append_val(path, final);
}

GArray *schedule_shortest_path(Lts *lts, ScheduleGoal *goal, const void *context, Budget *budget) {
    g_autoptr(GArray) visits = g_array_new(false, false, sizeof(Visit));
    g_autoptr(GArray) seen = g_array_new(false, true, sizeof(bool));
    for (guint i = 0; i < lts->initial->len; i++)
        visit(lts, visits, seen, (Visit){{LTS_TAU, g_array_index(lts->initial, uint32_t, i)}, LTS_NONE});
    for (guint i = 0; i < visits->len && !budget_stopped(budget); i++) {
        const uint32_t state = g_array_index(visits, Visit, i).by.target;
        uint32_t last = LTS_TAU;
        if (goal(context, lts, state, &last)) return budget_stopped(budget) ? NULL : retrace(visits, i, last);
        const LtsRow row = lts_row(lts, state);
        for (size_t e = 0; e < row.count; e++) visit(lts, visits, seen, (Visit){row.at[e], i});
    }
    return NULL;
}

Schedule *schedule_reach(Lts *lts, ScheduleGoal *goal, const void *context, Budget *budget) {
    g_autoptr(GArray) path = schedule_shortest_path(lts, goal, context, budget);
    if (!path) return NULL;
    Schedule *schedule = schedule_new();
    for (guint i = 0; i < path->len; i++) schedule_add(schedule, g_array_index(path, LtsEdge, i).action);
    return schedule;
}

static bool offers_wanted(const void *wanted, Lts *lts, uint32_t state, uint32_t *last) {
    const LtsRow row = lts_row(lts, state);
    for (size_t e = 0; e < row.count && *last == LTS_TAU; e++)
        if (((const bool *)wanted)[row.at[e].action]) *last = row.at[e].action;
    return *last != LTS_TAU;
}

Schedule *schedule_reach_action(Lts *lts, const bool *wanted, Budget *budget) {
    return schedule_reach(lts, offers_wanted, wanted, budget);
}
