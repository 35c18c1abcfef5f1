/* A team: its decomposition, and its traces sorted into *agents*, which affect each other only by conflicts.
 * Traces that share a subtask are one agent, planned jointly (a meta-agent; Sharon et al., 2012). */
#pragma once

#include "engine/mapf/heuristic/mission_heuristic.h"
#include "engine/mapf/tasks/separations.h"

/* A step of one member, while the successors of a node are made. */
typedef struct MemberMove {
    Step step;
    StageId stage;
    uint64_t rank;
} MemberMove;

typedef struct AgentMember {
    Frame frame;
    const Machine *machine;
    Step *path;        /* from step 0 to the finish, in the latest ReservationTable */
    Subtasks subtasks; /* on this trace alone */
    MissionHeuristic *own_heuristic;
    MissionHeuristic *heuristic; /* the one in use: that, or one with waypoints */
    Subtasks guided;             /* empty, or the subtasks and then the waypoints */
    VECTOR(PairConstraint) constraints;
    VECTOR(MemberMove) moves;
} AgentMember;

typedef struct MetaAgent {
    uint32_t id;
    size_t size;
    AgentMember *members[MOST_MEMBERS];
    bool is_fixed;            /* it is one fixed trace */
    Subtasks shared_subtasks; /* on several members, or on a fixed trace too */
    Mission *shared;          /* NULL if there are none */
    Arena *waypoints;         /* NULL, or it holds the heuristics that have waypoints */
    bool is_hard;             /* its heuristics once saw a path where there was none */
    int64_t priority;         /* on the current schedule, for prioritized planning */

    /* For joint_plan.h: */
    Time earliest; /* no plan of the agent alone is done sooner */
    const Step *joint_plan[MOST_MEMBERS];
    Nanoseconds joint_allowance; /* the most that has been tried */
} MetaAgent;

typedef struct Team {
    Arena *arena;
    TeamTraces *traces;
    Work *work;
    const Tuning *tuning;
    const Decomposition *decomposition;
    const TemporalNetwork *network;
    Separations *separations;
    size_t agent_count;
    MetaAgent *agents;
    MetaAgent **agent_of; /* by frame */
    AgentMember *members; /* by frame */
    VECTOR(Frame) fixed;
    uint32_t *conflict_counts; /* [a * agent_count + b], over all schedules */
    GRand *random;             /* with a fixed seed */
    Interner groups;           /* frames -> Group *, for group/group.h */
    struct Group *refuter;     /* the last of them to refute a schedule, or NULL */
    size_t group_refutations;  /* since the lower bound last leapt */
    bool has_asked_group;      /* about some schedule */
    Step *moves;               /* room for the moves of any trace */
} Team;

/* NULL if the formula does not fall into small agents. */
Team *team_new(Arena *arena, TeamTraces *traces, PhaseReading reading);

/* Makes the schedule current for the agent and for the separations, and drops the agent's waypoints. */
void agent_set_schedule(Team *team, MetaAgent *agent, const TimeWindow *schedule);
/* Waypoints make a path easy to find, but may exclude all paths, so nothing is refuted with them. */
void member_add_waypoint(Team *team, AgentMember *member, TimeWindow steps, State state);
/* Gives the member a heuristic for those added so far. False if that rules out its mission. */
bool member_use_waypoints(Team *team, AgentMember *member, const TimeWindow *schedule);
void agent_drop_waypoints(MetaAgent *agent);

void team_count_conflict(Team *team, const MetaAgent *a, const MetaAgent *b);
/* Of the agents not `chosen`, the one with most conflicts, above all with those that are; or NULL. */
MetaAgent *team_most_conflicting(const Team *team, const bool *chosen);
