#include "engine/mapf/group/layer.h"

#include "engine/mapf/paths/expansion.h"

#define NO_NODE UINT32_MAX
enum { MOST_CANDIDATES = 1 << 21 }; /* pairs of an origin and a state: each needs a slot */
enum { NODE_NANOSECONDS = 120, MOVE_NANOSECONDS = 15, LINK_NANOSECONDS = 2 };

/* A node that has been met, also if it is not viable. A free slot has STAGE_FAILED. */
typedef struct Slot {
    MemberState at;
    uint32_t node;
} Slot;

typedef struct DraftArc {
    AxisArc ends;
    Symbol action;
    bool waits;
} DraftArc;

/* A layer that is being made. Its nodes are found by open addressing, at a third of an Interner's cost. */
typedef struct Draft {
    Team *team;
    AgentMember *member;
    Layer layer;
    unsigned bits;
    Slot *slots;
    VECTOR(DraftArc) arcs;
} Draft;

void layer_clear(Layer *layer) {
    vector_clear(&layer->nodes);
    vector_clear(&layer->arcs);
    g_free(layer->actions);
    bitset_clear(&layer->chosen);
    *layer = (Layer){0};
}

static Draft draft_new(Team *team, AgentMember *member, size_t most_nodes) {
    const unsigned bits = g_bit_storage(most_nodes + most_nodes / 4);
    return (Draft){team, member, .bits = bits, .slots = g_new0(Slot, (size_t)1 << bits)};
}

/* Its number, or NO_NODE if the mission cannot be met from there. */
static uint32_t add_node(Draft *draft, StageId stage, State state) {
    size_t index = ((uint64_t)stage << 32 | state) * 0x9E3779B97F4A7C15U >> (64 - draft->bits);
    for (; draft->slots[index].at.stage; index = (index + 1) & (((size_t)1 << draft->bits) - 1))
        if (draft->slots[index].at.stage == stage && draft->slots[index].at.state == state)
            return draft->slots[index].node;
    const NextVisit visit = mission_heuristic_next_visit(draft->member->heuristic, stage, state);
    work_spend(draft->team->work, NODE_NANOSECONDS);
    draft->slots[index] = (Slot){{stage, state}, visit.time == NEVER ? NO_NODE : draft->layer.nodes.count};
    if (visit.time == NEVER) return NO_NODE;
    const Machine *machine = draft->member->machine;
    const Cell cell = (Cell)machine_pos(machine, state);
    *VECTOR_PUSH(&draft->layer.nodes) =
        (LayerNode){stage, state, grid_x(machine->grid, cell), grid_y(machine->grid, cell), visit.travel, 0};
    return draft->slots[index].node;
}

/* Sorts the arcs by counting. */
static Layer draft_finish(Draft *draft) {
    Layer layer = draft->layer;
    layer.chosen = bitset_new(layer.nodes.count);
    layer.actions = g_new(Symbol, draft->arcs.count);
    (void)VECTOR_EXTEND(&layer.arcs, draft->arcs.count);
    VECTOR_EACH(const DraftArc, arc, &draft->arcs) layer.nodes.items[arc->ends.to].first_arc++;
    for (size_t i = 1; i < layer.nodes.count; i++)
        layer.nodes.items[i].first_arc += layer.nodes.items[i - 1].first_arc;
    for (int waits = 0; waits < 2; waits++) VECTOR_EACH(const DraftArc, arc, &draft->arcs) {
            if (arc->waits != waits) continue;
            const uint32_t at = --layer.nodes.items[arc->ends.to].first_arc;
            layer.arcs.items[at] = arc->ends;
            layer.actions[at] = arc->action;
        }
    g_free(draft->slots);
    vector_clear(&draft->arcs);
    return layer;
}

Layer layer_first(Team *team, AgentMember *member) {
    const Machine *machine = member->machine;
    Draft draft = draft_new(team, member, machine->initial_count);
    for (size_t i = 0; i < machine->initial_count && member->heuristic->start; i++)
        add_node(&draft, member->heuristic->start, machine->initial[i]);
    return draft_finish(&draft);
}

/* Whether the step keeps apart from the fixed traces, and meets the invariants on it and them. */
static bool suits_fixed_traces(Team *team, Frame frame, Time time, Step step, const TimeWindow *schedule) {
    if (meets_fixed_trace(team, frame, time, step)) return false;
    JointStep *joint = &team->traces->joint;
    joint->steps[frame] = step;
    joint->time = time;
    VECTOR_EACH(const Subtask, subtask, &team->agent_of[frame]->shared_subtasks) {
        if (!subtask->invariant || subtask->scope.count != 1 || subtask->scope.frames[0] != frame) continue;
        if (!window_has(stn_certain(team->network, schedule, subtask->period), time)) continue;
        if (!joint_step_evaluate(joint, subtask->invariant)) return false;
    }
    work_spend(team->work, NODE_NANOSECONDS);
    return true;
}

Layer layer_after(Team *team, AgentMember *member, const Layer *before, Time time,
                  const TimeWindow *schedule) {
    Draft draft = draft_new(team, member, bits_count(before->kept) * member->machine->most_moves);
    FOR_EACH_BIT(from, before->kept) {
        const LayerNode *node = &before->nodes.items[from];
        const size_t count = machine_moves(member->machine, node->state, team->moves);
        StageId stage = STAGE_FAILED;
        for (size_t i = 0; i < count; i++) {
            const Step step = team->moves[i];
            if (!i || member->heuristic->graph->reads_action)
                stage = mission_heuristic_advance(member->heuristic, node->stage, step);
            if (!stage) continue;
            if (team->fixed.count && !suits_fixed_traces(team, member->frame, time, step, schedule)) continue;
            const uint32_t to = add_node(&draft, stage, step.to);
            if (to != NO_NODE)
                *VECTOR_PUSH(&draft.arcs) = (DraftArc){{from, to}, step.action, step.to == step.state};
        }
        work_spend(team->work, count * MOVE_NANOSECONDS);
    }
    return draft_finish(&draft);
}

bool layer_from_windows(Team *team, AgentMember *member, const TimeWindows *windows, Time time, size_t most,
                        Layer *layer) {
    g_autoptr(GArray) states = time_windows_states(windows, time, most);
    if (!states) return false;
    g_autoptr(GArray) origins = time_windows_origins(windows, time);
    if ((size_t)origins->len * states->len > MOST_CANDIDATES) return false;
    Draft draft = draft_new(team, member, (size_t)origins->len * states->len);
    for (size_t i = 0; i < origins->len && draft.layer.nodes.count <= most; i++) {
        const StageOrigin *origin = &g_array_index(origins, StageOrigin, i);
        for (size_t k = 0; k < states->len; k++) {
            const State state = g_array_index(states, State, k);
            if (origin->distances[state] <= origin->radius) add_node(&draft, origin->stage, state);
        }
        work_spend(team->work, states->len * LINK_NANOSECONDS);
    }
    *layer = draft_finish(&draft);
    if (layer->nodes.count <= most) return true;
    layer_clear(layer);
    return false;
}

static void drop_furthest(Layer *layer, Time least_travel, size_t most) {
    enum { RANKS = 256 }; /* travels further above the least count alike */
    const Bits chosen = bitset_bits(&layer->chosen);
    size_t counts[RANKS] = {0};
    FOR_EACH_BIT(i, chosen) counts[MIN(layer->nodes.items[i].travel - least_travel, RANKS - 1)]++;
    for (size_t rank = 0; rank < RANKS; rank++) {
        counts[rank] = MIN(counts[rank], most);
        most -= counts[rank];
    }
    FOR_EACH_BIT(i, chosen) {
        size_t *left = &counts[MIN(layer->nodes.items[i].travel - least_travel, RANKS - 1)];
        if (*left)
            --*left;
        else
            bitset_remove(&layer->chosen, i);
    }
}

bool layer_keep(Layer *layer, const TupleSet *tuples, size_t most) {
    size_t count = 0;
    Time least_travel = NEVER;
    for (uint32_t i = 0; i < layer->nodes.count; i++) {
        if (!tuple_set_has_first(tuples, i)) continue;
        bitset_add(&layer->chosen, i);
        least_travel = MIN(least_travel, layer->nodes.items[i].travel);
        count++;
    }
    if (count > most) drop_furthest(layer, least_travel, most);
    layer->kept = bitset_bits(&layer->chosen);
    return count <= most;
}
