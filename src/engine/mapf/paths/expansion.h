/* The nodes of one agent's search through space and time, and their successors: the joint moves that fail no
 * subtask, that the heuristics allow, and that meet no fixed trace and no other member of the agent. */
#pragma once

#include "engine/mapf/agents.h"

typedef struct MemberState {
    StageId stage;
    State state;
} MemberState;

/* An agent before a step. It is made of words, so that it can be interned. */
typedef struct SpaceTimeNode {
    Time time;
    MissionState shared;
    MemberState members[MOST_MEMBERS];
} SpaceTimeNode;

typedef struct AgentMove {
    Symbol actions[MOST_MEMBERS];
    SpaceTimeNode next;
    uint64_t rank; /* lower is better */
} AgentMove;
typedef VECTOR(AgentMove) AgentMoves;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AgentMoves, vector_clear)

/* A rank has sums over the members, from its highest bits down: the time of the next visit, the distance to
 * it, and whether they move. The lowest bits are left for the caller to break ties. */
enum { RANK_TIME_SHIFT = 28, RANK_DISTANCE_SHIFT = 8, RANK_MOTION_SHIFT = 4 };
enum { RANK_TIES = 1 << RANK_MOTION_SHIFT };

/* Whether the agent stays as it is, and has nowhere to go for now. */
static inline bool move_rests(const AgentMove *move) {
    return move->rank % (1 << RANK_TIME_SHIFT) < RANK_TIES;
}

/* Each replaces the moves. Of those to the initial nodes, only `next` and `rank` are set. */
void expand_start(Team *team, const MetaAgent *agent, AgentMoves *moves);
void expand_node(Team *team, const MetaAgent *agent, const SpaceTimeNode *node, AgentMoves *moves);
/* Only the repetition of a move that rests, if that is allowed. */
void expand_resting(Team *team, const MetaAgent *agent, const AgentMove *rest, AgentMoves *moves);
void moves_sort(AgentMoves *moves);

bool steps_conflict(const Team *team, Time time, Frame a, Step of_a, Frame b, Step of_b);
bool meets_fixed_trace(const Team *team, Frame frame, Time time, Step step);
/* Whether the members' `path`s, of that length, lead from an initial node to a goal. */
bool paths_are_allowed(Team *team, const MetaAgent *agent, Time length);
bool node_is_goal(const MetaAgent *agent, const SpaceTimeNode *node);

static inline uint32_t node_intern(Interner *nodes, const MetaAgent *agent, const SpaceTimeNode *node) {
    const size_t bytes = offsetof(SpaceTimeNode, members) + agent->size * sizeof(MemberState);
    return interner_add(nodes, (const void *)node, bytes / sizeof(uint32_t));
}
/* Only the agent's own members may be read. */
static inline const SpaceTimeNode *node_numbered(const Interner *nodes, uint32_t id) {
    return (const void *)nodes->sequences[id]->words;
}

static inline Step step_between(const SpaceTimeNode *from, const Symbol *actions, const SpaceTimeNode *to,
                                size_t member) {
    return (Step){from->members[member].state, actions[member], to->members[member].state};
}
