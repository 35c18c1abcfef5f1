#include "engine/mapf/tasks/mission_automaton.h"

#include "engine/mapf/tasks/projection.h"

#define WAITING UINT32_MAX /* in the place of a residual: nothing that matters has been read yet */

typedef enum DemandKind {
    DEMAND_NOTHING,
    DEMAND_ALWAYS,     /* `residual` is a state formula, true throughout `steps` */
    DEMAND_EVENTUALLY, /* the same, true at one of `steps` */
    DEMAND_FORMULA,    /* `residual` starts at the first of `steps` and is done by the last */
} DemandKind;

/* What a subtask asks on the current schedule. */
typedef struct Demand {
    DemandKind kind;
    Residual residual;
    TimeWindow steps;
    Time not_before;
} Demand;

typedef struct Monitor {
    const Subtask *subtask;
    bool is_visit;      /* a state formula, or a window of one: it needs no countdown */
    Residual exact;     /* of that state formula, of the invariant, or else of the formula */
    Residual projected; /* for a start that is still open; RESIDUAL_DONE if there is none */
    Demand demand;
} Monitor;

struct Mission {
    const TemporalNetwork *network;
    Residuals *store;
    size_t count;
    Monitor *monitors;
    Interner states; /* a residual or WAITING for each monitor, and a 0, since MISSION_FAILED has no words */
    Residual *next;  /* the state that is being made */
};

static Monitor monitor_of(const Mission *mission, const TeamTraces *traces, const Subtask *subtask) {
    Residuals *store = mission->store;
    if (subtask->invariant) return (Monitor){subtask, .exact = residual_of_state(store, subtask->invariant)};
    const Formula *formula = subtask->formula,
                  *inner = formula->op == FORMULA_WITHIN ? formula->args[0] : formula;
    if (inner->op == FORMULA_STATE)
        return (Monitor){subtask, .is_visit = true, .exact = residual_of_state(store, inner->state)};
    Monitor monitor = {subtask, .exact = residual_of(store, formula), .projected = RESIDUAL_DONE};
    if (subtask->period.start.variable != TIME_ZERO && subtask->scope.count == 1)
        monitor.projected = residual_of(
            store, formula_projected(traces, formula, subtask->scope.frames[0], stn_bound(mission->network)));
    return monitor;
}

Mission *mission_new(Arena *arena, const TeamTraces *traces, const TemporalNetwork *network,
                     const Subtasks *subtasks) {
    Mission *mission = ARENA_NEW(arena, Mission, 1);
    *mission = (Mission){.network = network,
                         .store = arena_adopt(arena, residuals_new(), (GDestroyNotify)residuals_free),
                         .count = subtasks->count,
                         .monitors = ARENA_NEW(arena, Monitor, subtasks->count),
                         .next = ARENA_NEW(arena, Residual, subtasks->count + 1)};
    for (size_t i = 0; i < mission->count; i++) {
        mission->monitors[i] = monitor_of(mission, traces, &subtasks->items[i]);
        mission->next[i] = RESIDUAL_DONE;
    }
    interner_init_in(arena, &mission->states, 0);
    interner_add(&mission->states, NULL, 0);                           /* MISSION_FAILED */
    interner_add(&mission->states, mission->next, mission->count + 1); /* MISSION_DONE */
    g_autofree TimeWindow *open = stn_schedule(network, (TimeWindow){0, stn_bound(network)});
    mission_set_schedule(mission, open);
    return mission;
}

const Residuals *mission_residuals(const Mission *mission) { return mission->store; }

static Demand demand_of(const TemporalNetwork *network, const Monitor *monitor, const TimeWindow *schedule) {
    const Period period = monitor->subtask->period;
    const Formula *formula = monitor->subtask->formula;
    if (!stn_takes(network, schedule, period.branch)) return (Demand){DEMAND_NOTHING};
    if (!formula) return (Demand){DEMAND_ALWAYS, monitor->exact, stn_certain(network, schedule, period), 0};
    const TimeWindow start = stn_window(schedule, period.start), end = stn_window(schedule, period.end);
    const bool is_start_known = start.first == start.last;
    const Time not_before = monitor->subtask->is_punctual && is_start_known ? end.first : 0;
    TimeWindow steps = {start.first, MIN(end.last, start.last + formula->bound)};
    if (monitor->is_visit && formula->op == FORMULA_WITHIN) steps.first += formula->low;
    if (monitor->is_visit) return (Demand){DEMAND_EVENTUALLY, monitor->exact, steps, not_before};
    const Residual residual = is_start_known ? monitor->exact : monitor->projected;
    return (Demand){residual == RESIDUAL_DONE ? DEMAND_NOTHING : DEMAND_FORMULA, residual, steps, not_before};
}

bool mission_set_schedule(Mission *mission, const TimeWindow *schedule) {
    bool changed = false;
    for (Monitor *monitor = mission->monitors; monitor < mission->monitors + mission->count; monitor++) {
        const Demand demand = demand_of(mission->network, monitor, schedule);
        changed |= memcmp(&demand, &monitor->demand, sizeof demand) != 0;
        monitor->demand = demand;
    }
    return changed;
}

MissionState mission_start(Mission *mission) {
    for (size_t i = 0; i < mission->count; i++) {
        const Demand *demand = &mission->monitors[i].demand;
        const bool is_pending = demand->kind == DEMAND_EVENTUALLY || demand->kind == DEMAND_FORMULA;
        if (is_pending && demand->steps.first > demand->steps.last) return MISSION_FAILED;
        mission->next[i] = is_pending ? WAITING : RESIDUAL_DONE;
    }
    return interner_add(&mission->states, mission->next, mission->count + 1);
}

/* Whether one of the subtasks under the `while` of the invariant is still open. */
static bool covers_open(const Mission *mission, const Subtask *invariant, const Residual *left) {
    for (size_t i = 0; i < mission->count; i++) {
        const uint32_t id = mission->monitors[i].subtask->id;
        if (left[i] != RESIDUAL_DONE && invariant->first_covered <= id && id < invariant->end_covered)
            return true;
    }
    return false;
}

/* A step reads the time only through this, which narrows `alike` to the times with the same answer. */
static bool is_before(Time time, int64_t edge, TimeWindow *alike) {
    if (time < edge)
        alike->last = (Time)MIN(alike->last, edge - 1);
    else
        alike->first = (Time)MAX(alike->first, edge);
    return time < edge;
}

/* Countdowns that outlast the deadline are made alike, so that runs which differ only in them merge. */
static Residual within_deadline(Residuals *store, Residual residual, Time time, int64_t deadline,
                                TimeWindow *alike) {
    if (residual_is_settled(residual)) return residual;
    if (!is_before(time, deadline - residual_earliest(store, residual), alike)) return RESIDUAL_FAILED;
    if (is_before(time, deadline - 1 - residual_longest_countdown(store, residual), alike)) return residual;
    *alike = (TimeWindow){time, time};
    return residual_clip(store, residual, (Time)(deadline - 1 - time));
}

MissionState mission_step(Mission *mission, MissionState state, Time time, AtomTest *test,
                          const void *context, TimeWindow *alike) {
    g_assert(state != MISSION_FAILED);
    const Residual *left = mission->states.sequences[state]->words;
    Residuals *store = mission->store;
    bool changed = false;
    for (size_t i = 0; i < mission->count; i++) {
        const Demand *demand = &mission->monitors[i].demand;
        Residual *next = &mission->next[i];
        *next = left[i];
        if (is_before(time, demand->steps.first, alike)) continue;
        const bool is_in_force =
            demand->kind == DEMAND_ALWAYS && (is_before(time, (int64_t)demand->steps.last + 1, alike) ||
                                              covers_open(mission, mission->monitors[i].subtask, left));
        if (is_in_force && residual_step(store, demand->residual, test, context) != RESIDUAL_DONE)
            return MISSION_FAILED;
        if (left[i] == RESIDUAL_DONE) continue;
        const Residual rest =
            residual_step(store, left[i] == WAITING ? demand->residual : left[i], test, context);
        if (demand->kind == DEMAND_FORMULA)
            *next = within_deadline(store, rest, time, demand->steps.last, alike);
        else if (rest == RESIDUAL_DONE || !is_before(time, demand->steps.last, alike))
            *next = rest;
        if (*next == RESIDUAL_FAILED ||
            (*next == RESIDUAL_DONE && is_before(time, demand->not_before, alike)))
            return MISSION_FAILED;
        changed |= *next != left[i];
    }
    return changed ? interner_add(&mission->states, mission->next, mission->count + 1) : state;
}

static bool holds_on(const void *joint, const Atom *atom) { return joint_step_evaluate(joint, atom->expr); }

MissionState mission_read(Mission *mission, MissionState state, const JointStep *joint) {
    return mission_step(mission, state, (Time)joint->time, holds_on, joint, &(TimeWindow){0, NEVER});
}
