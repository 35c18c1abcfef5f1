#include "engine/mapf/group/subgroups.h"

#include "base/bisection.h"
#include "engine/mapf/group/joint_mdd.h"

static Outcome run_group(Group *group, const TimeWindow *schedule, Nanoseconds allowance, bool writes_paths) {
    Team *team = group->team;
    const Nanoseconds before = team->work->spent;
    for (size_t i = 0; i < group->size; i++)
        agent_set_schedule(team, team->agent_of[group->members[i]->frame], schedule);
    const Outcome outcome = joint_mdd_solve(group, schedule, allowance, writes_paths);
    if (outcome == OUTCOME_NONE_EXISTS) group->refuting_work += team->work->spent - before;
    return outcome;
}

static Outcome solve_group(ConflictRepair *repair, Group *group, bool writes_paths) {
    if (!group) return OUTCOME_UNDECIDED;
    Team *team = repair->team;
    const Nanoseconds allowance =
        repair->hard_allowance * (repair->refutes ? team->tuning->team_group_allowances : 1);
    const Outcome outcome = run_group(group, repair->schedule, allowance, writes_paths);
    team->has_asked_group = true;
    if (outcome != OUTCOME_NONE_EXISTS || !repair->refutes) return outcome;
    team->refuter = group;
    team->group_refutations++;
    return outcome;
}

/* A pair that was not refuted at some finish is not asked about later ones. */
static bool pair_refutes(ConflictRepair *repair, AgentMember *first, AgentMember *second) {
    Group *pair = group_of(repair->team, (AgentMember *[]){first, second}, 2);
    if (!pair || pair->unrefuted_finish <= repair->finish) return false;
    if (solve_group(repair, pair, false) == OUTCOME_NONE_EXISTS) return true;
    pair->unrefuted_finish = repair->finish;
    return false;
}

static Outcome solve_members(ConflictRepair *repair, AgentMember *const *members, size_t count) {
    for (size_t a = 0; a < count && count > 2; a++)
        for (size_t b = a + 1; b < count; b++)
            if (pair_refutes(repair, members[a], members[b])) return OUTCOME_NONE_EXISTS;
    return solve_group(repair, group_of(repair->team, members, count), true);
}

bool agent_is_group(Team *team, const MetaAgent *agent) {
    return group_of(team, agent->members, agent->size);
}

Outcome groups_plan_agent(ConflictRepair *repair, MetaAgent *agent) {
    return solve_members(repair, agent->members, agent->size);
}

Outcome groups_plan_team(ConflictRepair *repair) {
    Team *team = repair->team;
    if (team->traces->count - team->fixed.count > MOST_MEMBERS) return OUTCOME_UNDECIDED;
    AgentMember *members[MOST_MEMBERS];
    size_t count = 0;
    for (Frame frame = 0; frame < team->traces->count; frame++)
        if (!team->agent_of[frame]->is_fixed) members[count++] = &team->members[frame];
    const Outcome outcome = solve_members(repair, members, count);
    for (size_t id = 0; id < team->agent_count && outcome == OUTCOME_FOUND; id++) {
        reservations_remove(repair->table, &team->agents[id]);
        reservations_add(repair->table, &team->agents[id]);
    }
    return outcome;
}

/* Each probe may cost as much as all refutations before it. */
Time groups_leap(Team *team, Time finish, Time latest) {
    if (team->group_refutations < team->tuning->team_refutations_before_leap) return finish;
    team->group_refutations = 0;
    Bisection finishes = bisection_from_below(finish, (int64_t)latest + 1,
                                              (int64_t)team->tuning->team_refutations_before_leap);
    while (bisection_is_open(&finishes)) {
        const TimeWindow window = {(Time)finishes.low, (Time)bisection_probe(&finishes)};
        g_autofree TimeWindow *schedule = stn_schedule(team->network, window);
        const Outcome outcome = stn_propagate(team->network, schedule)
                                    ? run_group(team->refuter, schedule, team->refuter->refuting_work, false)
                                    : OUTCOME_NONE_EXISTS;
        if (outcome == OUTCOME_UNDECIDED) break;
        bisection_record(&finishes, window.last, outcome == OUTCOME_FOUND);
    }
    return (Time)finishes.low;
}

bool groups_are_promising(Team *team) {
    bool is_needed = team->has_asked_group;
    for (size_t id = 0; id < team->agent_count; id++) is_needed |= agent_is_group(team, &team->agents[id]);
    for (Frame frame = 0; frame < team->traces->count && is_needed; frame++)
        if (mission_heuristic_largest_stop(team->members[frame].own_heuristic) >
            team->tuning->team_largest_group_stop)
            return false;
    return is_needed;
}
