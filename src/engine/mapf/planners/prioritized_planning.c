#include "engine/mapf/planners/prioritized_planning.h"

#include "base/compare.h"
#include "engine/mapf/group/subgroups.h"
#include "engine/mapf/paths/joint_plan.h"
#include "engine/mapf/paths/rendezvous.h"
#include "engine/mapf/planners/pibt.h"

/* Tries waypoints at meetings, then none, then those of a joint plan. */
static Outcome find_joint_path(ConflictRepair *repair, MetaAgent *agent, uint32_t *penalty) {
    Team *team = repair->team;
    for (unsigned attempt = 0; attempt < team->tuning->team_meeting_attempts; attempt++)
        if (rendezvous_set_waypoints(team, agent, repair->schedule, attempt) &&
            repair_find_path(repair, agent, false, 0, penalty) == OUTCOME_FOUND)
            return OUTCOME_FOUND;
    agent_drop_waypoints(agent);
    const Outcome outcome = repair_find_path(repair, agent, false, 0, penalty);
    if (outcome != OUTCOME_UNDECIDED) return outcome;
    joint_plan_find(team, agent, repair->hard_allowance * team->tuning->team_joint_plan_allowances);
    if (agent->earliest > repair->finish) return OUTCOME_NONE_EXISTS;
    if (joint_plan_set_waypoints(team, agent, repair->schedule) &&
        repair_find_path(repair, agent, false, repair->hard_allowance, penalty) == OUTCOME_FOUND)
        return OUTCOME_FOUND;
    agent_drop_waypoints(agent);
    return OUTCOME_UNDECIDED;
}

static Outcome plan_group(ConflictRepair *repair, MetaAgent *agent) {
    Outcome outcome = repair_try_path(repair, agent, NULL);
    if (outcome == OUTCOME_UNDECIDED) outcome = groups_plan_agent(repair, agent);
    if (outcome == OUTCOME_UNDECIDED)
        outcome = repair_find_path(repair, agent, false, repair->refutes ? repair->hard_allowance : 0, NULL);
    if (outcome != OUTCOME_FOUND) return outcome;
    reservations_add(repair->table, agent);
    repair_note_conflicts(repair, agent);
    return outcome;
}

static Outcome plan_agent(ConflictRepair *repair, MetaAgent *agent) {
    if (agent_is_group(repair->team, agent)) return plan_group(repair, agent);
    uint32_t penalty = 0;
    Outcome outcome = agent->size > 1 ? find_joint_path(repair, agent, &penalty) : OUTCOME_UNDECIDED;
    if (outcome == OUTCOME_UNDECIDED)
        outcome = repair_find_path(repair, agent, false, repair->hard_allowance, &penalty);
    g_assert(outcome == OUTCOME_FOUND || !agent->waypoints);
    agent->is_hard |= outcome == OUTCOME_NONE_EXISTS && agent->earliest <= repair->finish;
    if (outcome == OUTCOME_FOUND) reservations_add(repair->table, agent);
    if (penalty) repair_note_conflicts(repair, agent);
    return outcome;
}

static int highest_first(const void *left, const void *right) {
    return compare_int64(&(*(MetaAgent *const *)right)->priority, &(*(MetaAgent *const *)left)->priority);
}

static int64_t priority_of(const MetaAgent *agent) {
    int64_t travel = 0;
    for (size_t i = 0; i < agent->size; i++)
        travel = MAX(travel, mission_heuristic_first_visit(agent->members[i]->heuristic).travel);
    const int64_t ahead_of_all = INT32_MAX;
    return agent->size > 1 || agent->is_hard ? travel + ahead_of_all : travel;
}

/* Plans the agents that have no path; with `skips_single` only those that PIBT does not take. */
static Outcome plan_in_order(ConflictRepair *repair, const GPtrArray *order, bool skips_single) {
    Outcome outcome = OUTCOME_FOUND;
    for (size_t i = 0; i < order->len && outcome == OUTCOME_FOUND; i++) {
        MetaAgent *agent = order->pdata[i];
        const bool is_skipped = skips_single && agent->size == 1 && !agent->is_fixed;
        if (!is_skipped && !reservations_have(repair->table, agent)) outcome = plan_agent(repair, agent);
    }
    return outcome;
}

Outcome plan_by_priority(ConflictRepair *repair, bool with_pibt) {
    Team *team = repair->team;
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (MetaAgent *agent = team->agents; agent < team->agents + team->agent_count; agent++) {
        agent_set_schedule(team, agent, repair->schedule);
        agent->priority = priority_of(agent);
        g_ptr_array_add(order, agent);
    }
    g_ptr_array_sort(order, highest_first);
    const Outcome outcome = plan_in_order(repair, order, with_pibt);
    if (outcome != OUTCOME_FOUND || !with_pibt) return outcome;
    plan_by_pibt(repair);
    return plan_in_order(repair, order, false);
}
