/* The innermost loop. It has its own product of the members' moves, each of which carries a stage and a rank:
 * with core/successors.h, whole runs on crowded maps take 6% longer. */
#include "engine/mapf/paths/expansion.h"

enum { MOVE_NANOSECONDS = 100 };

static void offer(AgentMember *member, Step step, StageId stage) {
    const NextVisit visit = mission_heuristic_next_visit(member->heuristic, stage, step.to);
    if (visit.time == NEVER) return;
    const uint64_t rank = (uint64_t)visit.time << RANK_TIME_SHIFT |
                          (uint64_t)visit.distance << RANK_DISTANCE_SHIFT |
                          (uint64_t)(step.to != step.state) << RANK_MOTION_SHIFT;
    *VECTOR_PUSH(&member->moves) = (MemberMove){step, stage, rank};
}

bool steps_conflict(const Team *team, Time time, Frame a, Step of_a, Frame b, Step of_b) {
    if (!separations_between(team->separations, RESOURCE_VERTEX, a, b)) return false;
    const Footprint first = footprint_of(team->members[a].machine, of_a);
    const Footprint second = footprint_of(team->members[b].machine, of_b);
    for (ResourceKind kind = 0; kind < RESOURCE_KINDS; kind++)
        if (footprints_collide(kind, &first, &second) && separated_at(team->separations, kind, a, b, time))
            return true;
    return false;
}

bool meets_fixed_trace(const Team *team, Frame frame, Time time, Step step) {
    VECTOR_EACH(const Frame, other, &team->fixed) {
        const Step of_other = fixed_run_step(team->traces->joint.fixed[*other], time);
        if (steps_conflict(team, time, frame, step, *other, of_other)) return true;
    }
    return false;
}

/* The first of the team's `moves`, which are all from one state. */
static void offer_steps(Team *team, AgentMember *member, Time time, StageId from, size_t count) {
    const RegionGraph *graph = member->heuristic->graph;
    const bool may_read_action = graph->reads_action || !graph->count;
    StageId stage = STAGE_FAILED;
    member->moves.count = 0;
    for (size_t i = 0; i < count; i++) {
        const Step step = team->moves[i];
        if (!i || may_read_action) stage = mission_heuristic_advance(member->heuristic, from, step);
        if (stage && !meets_fixed_trace(team, member->frame, time, step)) offer(member, step, stage);
    }
    work_spend(team->work, count * MOVE_NANOSECONDS);
}

typedef struct MoveProduct {
    Team *team;
    const MetaAgent *agent;
    const SpaceTimeNode *from; /* NULL at the start */
    AgentMoves *moves;
    AgentMove move;
} MoveProduct;

static bool meets_earlier_member(const MoveProduct *product, size_t index) {
    const Step *steps = product->team->traces->joint.steps;
    for (size_t i = 0; i < index && product->from; i++) {
        const Frame a = product->agent->members[i]->frame, b = product->agent->members[index]->frame;
        if (steps_conflict(product->team, product->from->time, a, steps[a], b, steps[b])) return true;
    }
    return false;
}

static void add_move(MoveProduct *product, uint64_t rank) {
    if (product->from && product->agent->shared) {
        JointStep *joint = &product->team->traces->joint;
        joint->time = product->from->time;
        product->move.next.shared = mission_read(product->agent->shared, product->from->shared, joint);
        work_spend(product->team->work, MOVE_NANOSECONDS);
    }
    product->move.rank = rank;
    if (product->move.next.shared != MISSION_FAILED) *VECTOR_PUSH(product->moves) = product->move;
}

static void choose_move(MoveProduct *product, size_t index, uint64_t rank) {
    const AgentMember *member = product->agent->members[index];
    for (size_t i = 0; i < member->moves.count && !budget_stopped(product->team->work->budget); i++) {
        const MemberMove *move = &member->moves.items[i];
        product->team->traces->joint.steps[member->frame] = move->step;
        product->move.actions[index] = move->step.action;
        product->move.next.members[index] = (MemberState){move->stage, move->step.to};
        if (meets_earlier_member(product, index)) continue;
        if (index + 1 < product->agent->size)
            choose_move(product, index + 1, rank + move->rank);
        else
            add_move(product, rank + move->rank);
    }
}

static void combine_moves(Team *team, const MetaAgent *agent, const SpaceTimeNode *from, AgentMoves *moves) {
    SpaceTimeNode next = {.time = from ? from->time + 1 : 0, .shared = MISSION_DONE};
    if (agent->shared && !from) next.shared = mission_start(agent->shared);
    moves->count = 0;
    choose_move(&(MoveProduct){team, agent, from, moves, .move.next = next}, 0, 0);
}

void expand_start(Team *team, const MetaAgent *agent, AgentMoves *moves) {
    for (size_t i = 0; i < agent->size; i++) {
        AgentMember *member = agent->members[i];
        const Machine *machine = member->machine;
        member->moves.count = 0;
        for (size_t k = 0; k < machine->initial_count; k++)
            offer(member, (Step){machine->initial[k], .to = machine->initial[k]}, member->heuristic->start);
    }
    combine_moves(team, agent, NULL, moves);
}

void expand_node(Team *team, const MetaAgent *agent, const SpaceTimeNode *node, AgentMoves *moves) {
    for (size_t i = 0; i < agent->size; i++) {
        const size_t count = machine_moves(agent->members[i]->machine, node->members[i].state, team->moves);
        offer_steps(team, agent->members[i], node->time, node->members[i].stage, count);
    }
    combine_moves(team, agent, node, moves);
}

void expand_resting(Team *team, const MetaAgent *agent, const AgentMove *rest, AgentMoves *moves) {
    for (size_t i = 0; i < agent->size; i++) {
        team->moves[0] = step_between(&rest->next, rest->actions, &rest->next, i);
        offer_steps(team, agent->members[i], rest->next.time, rest->next.members[i].stage, 1);
    }
    combine_moves(team, agent, &rest->next, moves);
}

bool paths_are_allowed(Team *team, const MetaAgent *agent, Time length) {
    g_auto(AgentMoves) moves = {0};
    SpaceTimeNode node = {.shared = agent->shared ? mission_start(agent->shared) : MISSION_DONE};
    for (size_t i = 0; i < agent->size; i++) node.members[i].stage = agent->members[i]->heuristic->start;
    for (; node.time < length; node = moves.items[0].next) {
        for (size_t i = 0; i < agent->size; i++) {
            AgentMember *member = agent->members[i];
            const Step step = member->path[node.time];
            const StageId stage = mission_heuristic_advance(member->heuristic, node.members[i].stage, step);
            if (!stage || meets_fixed_trace(team, member->frame, node.time, step)) return false;
            member->moves.count = 0;
            *VECTOR_PUSH(&member->moves) = (MemberMove){step, .stage = stage};
        }
        combine_moves(team, agent, &node, &moves);
        work_spend(team->work, MOVE_NANOSECONDS);
        if (!moves.count) return false;
    }
    return node_is_goal(agent, &node);
}

static int by_rank(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const AgentMove *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

void moves_sort(AgentMoves *moves) {
    if (moves->count > MOST_GRID_MOVES)
        g_qsort_with_data(moves->items, (int)moves->count, sizeof(AgentMove), by_rank, NULL);
    for (size_t i = 1; i < moves->count; i++) { /* for a few, inserting is three times as fast */
        const AgentMove moved = moves->items[i];
        size_t at = i;
        for (; at && moves->items[at - 1].rank > moved.rank; at--) moves->items[at] = moves->items[at - 1];
        moves->items[at] = moved;
    }
}

bool node_is_goal(const MetaAgent *agent, const SpaceTimeNode *node) {
    for (size_t i = 0; i < agent->size; i++)
        if (node->members[i].stage != STAGE_FINISHED) return false;
    return node->shared == MISSION_DONE;
}
