#include "engine/mapf/planners/conflict_repair.h"

#include "engine/mapf/paths/space_time_search.h"

enum {
    TRIAL_DIVISOR = 8, /* a search gets this part of its allowance before its heuristics are refined */
    /* It accepts a conflict after stalling for this part of its allowance, or of a hard path's if that is
       less. */
    PATIENCE_DIVISOR = 6,
    HARD_PATIENCE_DIVISOR = 200,
    PROGRESS_DIVISOR = 10, /* repair gets a new allowance whenever the queue has shrunk by this part */
};

ConflictRepair *repair_new(Arena *arena, Team *team, const TimeWindow *schedule, Nanoseconds hard_allowance) {
    ConflictRepair *repair = ARENA_NEW(arena, ConflictRepair, 1);
    *repair = (ConflictRepair){.team = team,
                               .schedule = schedule,
                               .finish = schedule[TIME_FINISH].first,
                               .hard_allowance = hard_allowance,
                               .table = reservations_new(arena, team, schedule),
                               .is_queued = ARENA_NEW(arena, bool, team->agent_count),
                               .is_frozen = ARENA_NEW(arena, bool, team->agent_count),
                               .may_wander = ARENA_NEW(arena, bool, team->agent_count)};
    arena_adopt(arena, &repair->queue, (GDestroyNotify)g_queue_clear);
    return repair->table ? repair : NULL;
}

static Nanoseconds usual_allowance(const ConflictRepair *repair, const MetaAgent *agent) {
    const Tuning *tuning = repair->team->tuning;
    return (tuning->team_path_allowance + tuning->team_path_per_step * repair->finish) * agent->size;
}

static PathQuery trial_query(const ConflictRepair *repair, Nanoseconds usual, bool is_random) {
    return (PathQuery){.table = repair->table,
                       .allowance = usual / TRIAL_DIVISOR,
                       .patience =
                           MIN(repair->hard_allowance / HARD_PATIENCE_DIVISOR, usual / PATIENCE_DIVISOR),
                       .is_random = is_random};
}

Outcome repair_try_path(ConflictRepair *repair, const MetaAgent *agent, uint32_t *penalty) {
    return space_time_search(repair->team, agent, trial_query(repair, usual_allowance(repair, agent), false),
                             penalty);
}

/* A heuristic takes each region for a point. If the path is not found at once, it is refined. */
Outcome repair_find_path(ConflictRepair *repair, const MetaAgent *agent, bool is_random, Nanoseconds extra,
                         uint32_t *penalty) {
    const Nanoseconds usual = usual_allowance(repair, agent);
    PathQuery query = trial_query(repair, usual, is_random);
    RegionMask coarse = 0;
    for (size_t i = 0; i < agent->size; i++)
        coarse |= mission_heuristic_coarse_regions(agent->members[i]->heuristic);
    if (coarse && space_time_search(repair->team, agent, query, penalty) == OUTCOME_FOUND)
        return OUTCOME_FOUND;
    for (size_t i = 0; i < agent->size && coarse; i++)
        mission_heuristic_refine(agent->members[i]->heuristic, repair->schedule);
    query.allowance = usual + extra;
    return space_time_search(repair->team, agent, query, penalty);
}

void repair_replan(ConflictRepair *repair, const MetaAgent *agent, bool is_random) {
    reservations_remove(repair->table, agent);
    repair_find_path(repair, agent, is_random, 0, NULL);
    reservations_add(repair->table, agent);
    repair->may_wander[agent->id] = true;
}

static void enqueue(ConflictRepair *repair, const MetaAgent *agent) {
    if (!repair->is_queued[agent->id]) g_queue_push_tail(&repair->queue, (void *)agent);
    repair->is_queued[agent->id] = true;
}

void repair_note_conflicts(ConflictRepair *repair, const MetaAgent *agent) {
    const PathConflicts *conflicts = reservations_conflicts(repair->table, agent);
    VECTOR_EACH(const PathConflict, conflict, conflicts) {
        const MetaAgent *other = repair->team->agent_of[conflict->other];
        reservations_raise_penalty(repair->table, conflict->at);
        team_count_conflict(repair->team, agent, other);
        enqueue(repair, other);
    }
    if (conflicts->count) enqueue(repair, agent);
}

bool repair_conflicts(ConflictRepair *repair, Nanoseconds allowance) {
    Work *work = repair->team->work;
    Nanoseconds mark = work_mark(work, allowance);
    size_t shortest = repair->queue.length;
    while (repair->queue.length && !work_past(work, mark)) {
        const MetaAgent *agent = g_queue_pop_head(&repair->queue);
        repair->is_queued[agent->id] = false;
        if (!reservations_conflicts(repair->table, agent)->count) continue;
        if (!repair->is_frozen[agent->id]) repair_replan(repair, agent, true);
        repair_note_conflicts(repair, agent);
        if (repair->queue.length >= shortest - shortest / PROGRESS_DIVISOR) continue;
        shortest = repair->queue.length;
        mark = work_mark(work, allowance);
    }
    return !repair->queue.length;
}
