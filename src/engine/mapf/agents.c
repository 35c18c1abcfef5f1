#include "engine/mapf/agents.h"

#include "base/union_find.h"

enum { CHOSEN_WEIGHT = 16 /* of a conflict with a chosen agent */, PAIR_NANOSECONDS = 1 };

static void unite(uint32_t *parents, TaskScope scope) {
    for (size_t i = 1; i < scope.count; i++) union_find_join(parents, scope.frames[0], scope.frames[i]);
}

/* A set of frames for each agent, or NULL. Pair constraints are left only where agents would be too large. */
static uint32_t *group_traces(const Team *team) {
    const size_t count = team->traces->count;
    g_autofree uint32_t *coupled = union_find_new(count), *sizes = g_new0(uint32_t, count);
    VECTOR_EACH(const Subtask, subtask, &team->decomposition->subtasks) {
        if (subtask->scope.count > MOST_MEMBERS) return NULL;
        unite(coupled, subtask->scope);
    }
    for (Frame frame = 0; frame < count; frame++) sizes[union_find_root(coupled, frame)]++;
    uint32_t *parents = union_find_new(count);
    VECTOR_EACH(const Subtask, subtask, &team->decomposition->subtasks) {
        const size_t size = sizes[union_find_root(coupled, subtask_owner(subtask))];
        if (!subtask_is_pair_invariant(subtask) || size <= team->tuning->team_most_coupled)
            unite(parents, subtask->scope);
    }
    return parents;
}

static void clear_agent(void *data) {
    MetaAgent *agent = data;
    agent_drop_waypoints(agent);
    vector_clear(&agent->shared_subtasks);
    for (size_t i = 0; i < agent->size; i++) {
        vector_clear(&agent->members[i]->subtasks);
        vector_clear(&agent->members[i]->guided);
        vector_clear(&agent->members[i]->constraints);
        vector_clear(&agent->members[i]->moves);
    }
}

static bool form_agents(Team *team) {
    g_autofree uint32_t *parents = group_traces(team);
    for (Frame frame = 0; parents && frame < team->traces->count; frame++) {
        const Frame root = union_find_root(parents, frame);
        if (!team->agent_of[root]) {
            team->agent_of[root] = arena_adopt(team->arena, &team->agents[team->agent_count], clear_agent);
            team->agent_of[root]->id = team->agent_count++;
        }
        MetaAgent *agent = team->agent_of[frame] = team->agent_of[root];
        if (agent->size == MOST_MEMBERS) return false;
        team->members[frame] = (AgentMember){frame, .machine = team->traces->machines[frame]};
        agent->members[agent->size++] = &team->members[frame];
        agent->is_fixed = team->traces->joint.fixed[frame];
        if (agent->is_fixed) *VECTOR_PUSH(&team->fixed) = frame;
    }
    return parents;
}

static void assign_subtasks(Team *team) {
    VECTOR_EACH(const Subtask, subtask, &team->decomposition->subtasks) {
        const Frame owner = subtask_owner(subtask), other = subtask->scope.frames[1];
        if (subtask_is_pair_invariant(subtask) && team->agent_of[owner] != team->agent_of[other]) {
            *VECTOR_PUSH(&team->members[owner].constraints) = (PairConstraint){subtask, other};
            *VECTOR_PUSH(&team->members[other].constraints) = (PairConstraint){subtask, owner};
        } else if (scope_is_solo(subtask->scope)) {
            *VECTOR_PUSH(&team->members[owner].subtasks) = *subtask;
        } else {
            *VECTOR_PUSH(&team->agent_of[owner]->shared_subtasks) = *subtask;
        }
    }
    TeamTraces *traces = team->traces;
    for (Frame frame = 0; frame < traces->count; frame++) {
        AgentMember *member = &team->members[frame];
        Mission *mission = mission_new(team->arena, traces, team->network, &member->subtasks);
        member->own_heuristic = mission_heuristic_new(team->arena, traces, frame, mission, traces->distances);
        member->heuristic = member->own_heuristic;
    }
    for (MetaAgent *agent = team->agents; agent < team->agents + team->agent_count; agent++)
        if (agent->shared_subtasks.count)
            agent->shared = mission_new(team->arena, team->traces, team->network, &agent->shared_subtasks);
}

/* Whether some traces keep apart or meet. */
static bool is_about_places(const Team *team) {
    VECTOR_EACH(const Subtask, subtask, &team->decomposition->subtasks) {
        if (team->tuning->team_groups && subtask_margin(team->traces, subtask) != NO_REACH) return true;
    }
    return team->decomposition->separations.count || team->decomposition->has_meeting;
}

Team *team_new(Arena *arena, TeamTraces *traces, PhaseReading reading) {
    const Decomposition *decomposition = decomposition_new(arena, traces, reading);
    if (!decomposition) return NULL;
    Team *team = ARENA_NEW(arena, Team, 1);
    *team = (Team){.arena = arena,
                   .traces = traces,
                   .work = traces->work,
                   .tuning = traces->work->tuning,
                   .decomposition = decomposition,
                   .network = decomposition->network,
                   .separations = separations_new(arena, decomposition, traces->count),
                   .agents = ARENA_NEW(arena, MetaAgent, traces->count),
                   .agent_of = ARENA_NEW(arena, MetaAgent *, traces->count),
                   .members = ARENA_NEW(arena, AgentMember, traces->count),
                   .random = arena_adopt(arena, g_rand_new_with_seed(0), (GDestroyNotify)g_rand_free),
                   .moves = ARENA_NEW(arena, Step, traces->most_moves)};
    arena_adopt(arena, &team->fixed, vector_clear);
    if (!team->separations || !form_agents(team)) return NULL;
    if (team->agent_count < 2 && !is_about_places(team)) return NULL;
    interner_init_in(arena, &team->groups, sizeof(void *));
    assign_subtasks(team);
    team->conflict_counts = ARENA_NEW(arena, uint32_t, team->agent_count * team->agent_count);
    return team;
}

void member_add_waypoint(Team *team, AgentMember *member, TimeWindow steps, State state) {
    if (!member->guided.count)
        for (size_t i = 0; i < member->subtasks.count; i++)
            *VECTOR_PUSH(&member->guided) = member->subtasks.items[i];
    const Expr *position = trace_position(team->traces, member->frame);
    const Expr *place = expr_const(team->traces->exprs, position->sort, machine_pos(member->machine, state));
    const Expr *is_there = expr_binary(team->traces->exprs, EXPR_EQ, position, place);
    const Period period = {{TIME_ZERO, steps.first}, {TIME_ZERO, steps.last}, BRANCH_ALWAYS};
    *VECTOR_PUSH(&member->guided) = (Subtask){period, .invariant = is_there};
}

bool member_use_waypoints(Team *team, AgentMember *member, const TimeWindow *schedule) {
    MetaAgent *agent = team->agent_of[member->frame];
    if (!member->guided.count) return true;
    if (!agent->waypoints) agent->waypoints = arena_new();
    /* The team's cache would keep the distances to every waypoint that is ever tried. */
    DistanceCache *cache = distance_cache_new(agent->waypoints, team->work);
    Mission *mission = mission_new(agent->waypoints, team->traces, team->network, &member->guided);
    member->heuristic = mission_heuristic_new(agent->waypoints, team->traces, member->frame, mission, cache);
    mission_heuristic_set_schedule(member->heuristic, schedule);
    return mission_heuristic_first_visit(member->heuristic).time != NEVER;
}

void agent_drop_waypoints(MetaAgent *agent) {
    g_clear_pointer(&agent->waypoints, arena_free);
    for (size_t i = 0; i < agent->size; i++) {
        agent->members[i]->heuristic = agent->members[i]->own_heuristic;
        agent->members[i]->guided.count = 0;
    }
}

void agent_set_schedule(Team *team, MetaAgent *agent, const TimeWindow *schedule) {
    separations_set_schedule(team->separations, schedule);
    agent_drop_waypoints(agent);
    for (size_t i = 0; i < agent->size; i++)
        mission_heuristic_set_schedule(agent->members[i]->heuristic, schedule);
    if (agent->shared) mission_set_schedule(agent->shared, schedule);
}

void team_count_conflict(Team *team, const MetaAgent *a, const MetaAgent *b) {
    team->conflict_counts[a->id * team->agent_count + b->id]++;
    team->conflict_counts[b->id * team->agent_count + a->id]++;
}

MetaAgent *team_most_conflicting(const Team *team, const bool *chosen) {
    const size_t count = team->agent_count;
    MetaAgent *worst = NULL;
    uint64_t most = 0;
    for (size_t a = 0; a < count; a++) {
        uint64_t weight = 0;
        for (size_t b = 0; b < count && !chosen[a]; b++)
            weight += (uint64_t)team->conflict_counts[a * count + b] * (chosen[b] ? CHOSEN_WEIGHT : 1);
        if (weight > most) worst = &team->agents[a];
        most = MAX(most, weight);
    }
    work_spend(team->work, count * count * PAIR_NANOSECONDS);
    return worst;
}
