#include "engine/mapf/group/joint_mdd.h"

enum {
    WIDTH_GROWTH = 3,                              /* few widths are tried, and the last costs most */
    RELAXED_FACTOR = 3,                            /* a relaxed pass is short, so it may be this much wider */
    MOST_TUPLES = 1 << 25,                         /* in one layer: 4 MB */
    REFINING_FACTOR = WIDTH_GROWTH * WIDTH_GROWTH, /* of the first width: the heuristics are refined there */
    CHECKPOINT_STEPS = 32,
};
enum { WORD_NANOSECONDS = 8 };

typedef struct Solver {
    Group *group;
    Work *work;
    const TimeWindow *schedule;
    Time end; /* the step after the finish */
    Nanoseconds mark;
    Arena *arena;
    const TimeWindows *windows[MOST_AXES]; /* NULL until the first relaxed pass */
    size_t width;                          /* of the current pass */
    Time last_cut;                         /* when it last left out a node, or ABSENT */
    Time survives_from; /* the least start of a relaxed pass that came through, or the end */
    JointLayer **trail; /* by time, of a restricted pass; some may be NULL */
} Solver;

static void joint_layer_free(JointLayer *joint) {
    if (!joint) return;
    for (size_t axis = 0; axis < MOST_AXES; axis++) layer_clear(&joint->layers[axis]);
    tuple_set_clear(&joint->tuples);
    g_free(joint);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JointLayer, joint_layer_free)

static size_t joint_layer_bytes(const JointLayer *joint) {
    size_t bytes = tuple_set_words(&joint->tuples) * sizeof(BitWord);
    for (size_t axis = 0; axis < MOST_AXES; axis++)
        bytes += joint->layers[axis].nodes.room * sizeof(LayerNode) +
                 joint->layers[axis].arcs.room * sizeof(AxisArc);
    return bytes;
}

static bool is_empty(const JointLayer *joint) {
    return !tuple_set_least(&joint->tuples, (uint32_t[MOST_AXES]){0});
}

/* Whether the set fits, also while some axes have their old lengths. */
static bool has_room(const Solver *solver, const JointLayer *before, const JointLayer *joint) {
    uint64_t tuples = 1;
    for (size_t axis = 0; axis < solver->group->size && tuples <= MOST_TUPLES; axis++)
        tuples *= MAX(joint->layers[axis].nodes.count, before ? before->tuples.sides[axis] : 0) | 63;
    return tuples <= MOST_TUPLES;
}

/* Each member keeps its best nodes among those that go with the kept nodes of the members before it. */
static void keep_nodes(Solver *solver, JointLayer *joint, const TupleSet *tuples, size_t axis) {
    Layer *layer = &joint->layers[axis];
    if (!layer_keep(layer, tuples, solver->width)) solver->last_cut = MAX(solver->last_cut, joint->time);
    if (tuples->axis_count == 1) return;
    g_auto(TupleSet) rest = tuple_set_project(tuples, layer->kept);
    keep_nodes(solver, joint, &rest, axis + 1);
}

static TupleSet all_tuples(const Group *group, const JointLayer *joint) {
    size_t counts[MOST_AXES] = {0};
    for (size_t axis = 0; axis < group->size; axis++) counts[axis] = joint->layers[axis].nodes.count;
    return tuple_set_full(group->size, counts);
}

static TupleSet successors(const Solver *solver, const JointLayer *before, const JointLayer *joint) {
    TupleSet tuples = {0};
    for (size_t axis = 0; axis < solver->group->size; axis++) {
        const Layer *layer = &joint->layers[axis];
        g_auto(TupleSet) last = tuples;
        tuples = tuple_set_image(axis ? &last : &before->tuples, layer->arcs.items, layer->arcs.count,
                                 layer->nodes.count);
        work_spend(solver->work, tuple_set_words(&tuples) * WORD_NANOSECONDS);
    }
    return tuples;
}

/* Takes the layers, and gives them their tuples. `before` may be NULL. Returns NULL if there is no room. */
static JointLayer *join(Solver *solver, const JointLayer *before, JointLayer *joint) {
    if (!has_room(solver, before, joint)) {
        joint_layer_free(joint);
        return NULL;
    }
    joint->tuples = before ? successors(solver, before, joint) : all_tuples(solver->group, joint);
    group_apply_rules(solver->group, solver->schedule, before, joint);
    keep_nodes(solver, joint, &joint->tuples, 0);
    return joint;
}

static JointLayer *first_layer(Solver *solver) {
    JointLayer *joint = g_new0(JointLayer, 1);
    for (size_t axis = 0; axis < solver->group->size; axis++)
        joint->layers[axis] = layer_first(solver->group->team, solver->group->members[axis]);
    return join(solver, NULL, joint);
}

static JointLayer *layer_at(Solver *solver, Time time) {
    const Group *group = solver->group;
    g_autoptr(JointLayer) joint = g_new0(JointLayer, 1);
    joint->time = time;
    for (size_t axis = 0; axis < group->size; axis++) {
        AgentMember *member = group->members[axis];
        if (!solver->windows[axis])
            solver->windows[axis] = time_windows_new(solver->arena, member->heuristic);
        if (!layer_from_windows(group->team, member, solver->windows[axis], time, solver->width,
                                &joint->layers[axis]))
            return NULL;
    }
    return join(solver, NULL, g_steal_pointer(&joint));
}

static JointLayer *next_layer(Solver *solver, const JointLayer *before) {
    const Group *group = solver->group;
    JointLayer *joint = g_new0(JointLayer, 1);
    joint->time = before->time + 1;
    for (size_t axis = 0; axis < group->size; axis++)
        joint->layers[axis] = layer_after(group->team, group->members[axis], &before->layers[axis],
                                          before->time, solver->schedule);
    return join(solver, before, joint);
}

/* Whether no path leads from `start` to the end. It gives up where it would have to leave out a node. */
static bool relaxed_pass_refutes(Solver *solver, Time start, size_t width) {
    if (start >= solver->survives_from) return false;
    solver->width = width;
    solver->last_cut = ABSENT;
    size_t widest = 0;
    g_autoptr(JointLayer) joint = layer_at(solver, start);
    while (joint && !is_empty(joint)) {
        if (joint->time == solver->end) solver->survives_from = start;
        if (solver->last_cut != ABSENT || joint->time == solver->end || work_past(solver->work, solver->mark))
            return false;
        for (size_t axis = 0; axis < solver->group->size; axis++)
            widest = MAX(widest, joint->layers[axis].nodes.count);
        g_autoptr(JointLayer) before = joint;
        joint = next_layer(solver, before);
    }
    if (!joint) return false;
    solver->group->refuted_from = start;
    solver->group->refuted_width = MAX(widest, solver->group->first_width);
    return true;
}

static void drop_layer(Solver *solver, Time time) { g_clear_pointer(&solver->trail[time], joint_layer_free); }

/* Whether a path leads through the nodes that it keeps. It is undecided without room or work. */
static Outcome restricted_pass(Solver *solver, size_t width) {
    solver->width = width;
    solver->last_cut = ABSENT;
    JointLayer **trail = solver->trail;
    for (Time time = 0; time <= solver->end; time++) drop_layer(solver, time);
    size_t bytes = 0;
    trail[0] = first_layer(solver);
    for (Time time = 0; trail[time] && !work_past(solver->work, solver->mark); time++) {
        if (is_empty(trail[time])) return OUTCOME_NONE_EXISTS;
        if (time == solver->end) return OUTCOME_FOUND;
        trail[time + 1] = next_layer(solver, trail[time]);
        bytes += joint_layer_bytes(trail[time]);
        if (bytes > solver->group->freely_kept_bytes && time % CHECKPOINT_STEPS) drop_layer(solver, time);
    }
    return OUTCOME_UNDECIDED;
}

/* Follows the trail backwards. */
static void write_paths(Solver *solver) {
    const Group *group = solver->group;
    JointLayer **trail = solver->trail;
    uint32_t tuple[MOST_AXES], arcs[MOST_AXES];
    tuple_set_least(&trail[solver->end]->tuples, tuple);
    for (Time time = solver->end - 1; time >= 0; time--) {
        Time known = time;
        while (!trail[known]) known--;
        for (; known < time && !work_exhausted(solver->work); known++)
            trail[known + 1] = next_layer(solver, trail[known]);
        if (work_exhausted(solver->work)) return;
        const bool is_reached = group_find_arcs(group, trail[time], trail[time + 1], tuple, arcs);
        g_assert(is_reached);
        for (size_t axis = 0; axis < group->size; axis++) {
            const Layer *layer = &trail[time + 1]->layers[axis];
            group->members[axis]->path[time] = layer_step(&trail[time]->layers[axis], layer, arcs[axis]);
            tuple[axis] = layer->arcs.items[arcs[axis]].from;
        }
        drop_layer(solver, time + 1);
    }
}

/* A bottleneck mostly refutes the next finish too, with layers that are a little wider. */
static bool last_bottleneck_refutes(Solver *solver) {
    const Group *group = solver->group;
    return group->refuted_from &&
           relaxed_pass_refutes(solver, group->refuted_from, group->refuted_width * RELAXED_FACTOR);
}

/* Finer regions leave fewer dead ends, but make every node dearer. */
static void refine_heuristics(Solver *solver) {
    for (size_t axis = 0; axis < solver->group->size; axis++) {
        mission_heuristic_refine(solver->group->members[axis]->heuristic, solver->schedule);
        solver->windows[axis] = NULL;
    }
}

static Outcome widen(Solver *solver) {
    const Group *group = solver->group;
    /* Where that is dear, the narrowest pass first has its chance to find a plan. */
    const bool is_cheap = group->refuted_width <= group->first_width * RELAXED_FACTOR;
    if (is_cheap && last_bottleneck_refutes(solver)) return OUTCOME_NONE_EXISTS;
    for (size_t width = group->first_width;; width *= WIDTH_GROWTH) {
        if (width == group->first_width * REFINING_FACTOR) refine_heuristics(solver);
        const Outcome outcome = restricted_pass(solver, width);
        if (outcome != OUTCOME_NONE_EXISTS || solver->last_cut == ABSENT) return outcome;
        if (relaxed_pass_refutes(solver, solver->last_cut + 1, width * RELAXED_FACTOR))
            return OUTCOME_NONE_EXISTS;
        if (!is_cheap && width == group->first_width && last_bottleneck_refutes(solver))
            return OUTCOME_NONE_EXISTS;
    }
}

Outcome joint_mdd_solve(Group *group, const TimeWindow *schedule, Nanoseconds allowance, bool writes_paths) {
    Work *work = group->team->work;
    g_autoptr(Arena) arena = arena_new();
    Solver solver = {
        group, work, schedule, schedule[TIME_FINISH].first + 1, work_mark(work, allowance), .arena = arena};
    solver.survives_from = solver.end;
    solver.trail = ARENA_NEW(arena, JointLayer *, solver.end + 1);
    const Outcome outcome = widen(&solver);
    if (outcome == OUTCOME_FOUND && writes_paths) write_paths(&solver);
    for (Time time = 0; time <= solver.end; time++) drop_layer(&solver, time);
    return work_exhausted(work) ? OUTCOME_UNDECIDED : outcome;
}
