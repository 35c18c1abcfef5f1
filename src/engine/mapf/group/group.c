#include "engine/mapf/group/group.h"

#include "engine/mapf/paths/expansion.h"

enum { SWAP_REACH = 2, MEMO_BITS = 14 };
enum { CELL_NANOSECONDS = 2, PAIR_NANOSECONDS = 6, EVALUATION_NANOSECONDS = 80 };

typedef enum RuleKind { RULE_VERTEX, RULE_EDGE, RULE_INVARIANT } RuleKind;

/* The value of an invariant, for two classes and the offset between the traces. */
typedef struct Memo {
    uint32_t classes[2];
    int32_t dx, dy;
    bool holds;
} Memo;

struct GroupRule {
    RuleKind kind;
    size_t axes[2];
    int32_t reach; /* it holds beyond this distance */
    /* For an invariant. States are in one *class* if they give the same values to its local parts. */
    const Subtask *subtask;
    GPtrArray *local; /* NULL if it is not translation invariant: then each state is a class */
    Interner *classes;
    uint32_t *class_of[2]; /* by state, plus one; 0 until it is needed */
    Memo *memos;           /* a direct-mapped cache */
};

static size_t axis_of(const Group *group, Frame frame) {
    size_t axis = 0;
    while (axis < group->size && group->members[axis]->frame != frame) axis++;
    return axis;
}

static bool lies_in(const Group *group, TaskScope scope) {
    bool is_inside = scope.count <= group->size;
    for (size_t i = 0; i < scope.count && is_inside; i++)
        is_inside = axis_of(group, scope.frames[i]) < group->size;
    return is_inside;
}

static void add_invariant(Group *group, const Subtask *subtask) {
    Arena *arena = group->team->arena;
    GroupRule rule = {RULE_INVARIANT,
                      .reach = subtask_margin(group->team->traces, subtask),
                      .subtask = subtask,
                      .local = arena_pointers(arena),
                      .classes = ARENA_NEW(arena, Interner, 1),
                      .memos = ARENA_NEW(arena, Memo, 1 << MEMO_BITS)};
    if (!is_translation_invariant(subtask->invariant, rule.local)) rule.local = NULL;
    interner_init_in(arena, rule.classes, 0);
    for (size_t side = 0; side < 2; side++) {
        rule.axes[side] = axis_of(group, subtask->scope.frames[side]);
        const size_t state_count = group->members[rule.axes[side]]->machine->state_count;
        rule.class_of[side] = arena_adopt(arena, g_new0(uint32_t, state_count), g_free);
    }
    *VECTOR_PUSH(&group->rules) = rule;
}

static void add_separations(Group *group, RuleKind kind) {
    const ResourceKind resource = kind == RULE_EDGE ? RESOURCE_EDGE : RESOURCE_VERTEX;
    for (size_t a = 0; a < group->size; a++)
        for (size_t b = a + 1; b < group->size; b++)
            if (separations_between(group->team->separations, resource, group->members[a]->frame,
                                    group->members[b]->frame))
                *VECTOR_PUSH(&group->rules) =
                    (GroupRule){kind, {a, b}, .reach = kind == RULE_EDGE ? SWAP_REACH : 0};
}

static Group *group_new(Team *team, AgentMember *const *members, size_t size) {
    Group *group = ARENA_NEW(team->arena, Group, 1);
    *group = (Group){team, size, .unrefuted_finish = NEVER,
                     .first_width = size == 2 ? team->tuning->team_first_pair_width
                                              : team->tuning->team_first_triple_width,
                     .freely_kept_bytes = team->tuning->team_freely_kept_bytes};
    arena_adopt(team->arena, &group->rules, vector_clear);
    for (size_t axis = 0; axis < size; axis++) {
        if (!members[axis]->machine->grid || !members[axis]->own_heuristic->graph->count) return NULL;
        group->members[axis] = members[axis];
    }
    add_separations(group, RULE_VERTEX);
    VECTOR_EACH(const Subtask, subtask, &team->decomposition->subtasks) {
        if (scope_is_solo(subtask->scope) || !subtask->scope.count || !lies_in(group, subtask->scope))
            continue;
        if (subtask->invariant && subtask->scope.count == 1) continue; /* the layers see to it */
        if (subtask_margin(team->traces, subtask) == NO_REACH) return NULL;
        add_invariant(group, subtask);
    }
    add_separations(group, RULE_EDGE);
    group->first_in_cell = ARENA_NEW(team->arena, uint32_t, members[0]->machine->grid->cell_count);
    return group->rules.count ? group : NULL;
}

Group *group_of(Team *team, AgentMember *const *members, size_t size) {
    if (!team->tuning->team_groups || size < 2 || size > MOST_AXES) return NULL;
    Frame frames[MOST_AXES];
    for (size_t i = 0; i < size; i++) frames[i] = members[i]->frame;
    Group **group;
    if (!interner_recall(&team->groups, frames, size, &group)) *group = group_new(team, members, size);
    return *group;
}

static uint32_t classify(const Group *group, const GroupRule *rule, size_t side, State state) {
    if (!rule->local) return state + 1;
    const AgentMember *member = group->members[rule->axes[side]];
    g_autofree Value *values = g_new0(Value, rule->local->len + 1);
    for (size_t i = 0; i < rule->local->len; i++) {
        const Expr *part = rule->local->pdata[i];
        if (support_has(part->support, member->frame))
            values[i] = machine_evaluate(member->machine, part, (Step){.state = state});
    }
    work_spend(group->team->work, EVALUATION_NANOSECONDS);
    return interner_add(rule->classes, (const void *)values,
                        rule->local->len * sizeof(Value) / sizeof(uint32_t)) +
           1;
}

static uint32_t class_of(const Group *group, const GroupRule *rule, size_t side, State state) {
    uint32_t *class = &rule->class_of[side][state];
    if (!*class) *class = classify(group, rule, side, state);
    return *class;
}

static bool invariant_holds(const Group *group, const GroupRule *rule, const LayerNode *a,
                            const LayerNode *b) {
    const Memo key = {{class_of(group, rule, 0, a->state), class_of(group, rule, 1, b->state)},
                      a->x - b->x,
                      .dy = a->y - b->y};
    const uint32_t prime = 1000003;
    const uint32_t mixed = ((key.classes[0] * prime + key.classes[1]) * prime + key.dx) * prime + key.dy;
    Memo *memo = &rule->memos[mixed * 0x9E3779B9U >> (32 - MEMO_BITS)];
    if (memcmp(memo, &key, offsetof(Memo, holds)) == 0) return memo->holds;
    JointStep *joint = &group->team->traces->joint;
    joint->steps[rule->subtask->scope.frames[0]] = (Step){.state = a->state};
    joint->steps[rule->subtask->scope.frames[1]] = (Step){.state = b->state};
    work_spend(group->team->work, EVALUATION_NANOSECONDS);
    *memo = key;
    return memo->holds = joint_step_evaluate(joint, rule->subtask->invariant);
}

/* Two steps on a grid take the same passage only if they have the same midpoint. */
static bool arcs_swap(const Group *group, const JointLayer *before, const JointLayer *joint,
                      const size_t *axes, const uint32_t *arcs) {
    int32_t x[2], y[2];
    for (size_t side = 0; side < 2; side++) {
        const AxisArc arc = joint->layers[axes[side]].arcs.items[arcs[axes[side]]];
        const LayerNode *from = &before->layers[axes[side]].nodes.items[arc.from],
                        *to = &joint->layers[axes[side]].nodes.items[arc.to];
        x[side] = from->x + to->x;
        y[side] = from->y + to->y;
    }
    if (x[0] != x[1] || y[0] != y[1]) return false;
    const size_t a = axes[0], b = axes[1];
    return steps_conflict(group->team, before->time, group->members[a]->frame,
                          layer_step(&before->layers[a], &joint->layers[a], arcs[a]),
                          group->members[b]->frame,
                          layer_step(&before->layers[b], &joint->layers[b], arcs[b]));
}

static bool arcs_are_allowed(const Group *group, const JointLayer *before, const JointLayer *joint,
                             const uint32_t *arcs) {
    uint32_t sources[MOST_AXES] = {0};
    for (size_t axis = 0; axis < group->size; axis++)
        sources[axis] = joint->layers[axis].arcs.items[arcs[axis]].from;
    work_spend(group->team->work, PAIR_NANOSECONDS);
    if (!tuple_set_has(&before->tuples, sources)) return false;
    VECTOR_EACH(const GroupRule, rule, &group->rules) {
        if (rule->kind == RULE_EDGE && arcs_swap(group, before, joint, rule->axes, arcs)) return false;
    }
    return true;
}

bool group_find_arcs(const Group *group, const JointLayer *before, const JointLayer *joint,
                     const uint32_t *tuple, uint32_t *arcs) {
    for (size_t axis = 0; axis < group->size; axis++)
        arcs[axis] = joint->layers[axis].nodes.items[tuple[axis]].first_arc;
    while (!arcs_are_allowed(group, before, joint, arcs)) {
        size_t axis = 0;
        for (; axis < group->size && ++arcs[axis] == layer_end_arc(&joint->layers[axis], tuple[axis]); axis++)
            arcs[axis] = joint->layers[axis].nodes.items[tuple[axis]].first_arc;
        if (axis == group->size) return false;
    }
    return true;
}

/* One rule, being applied to one joint layer. */
typedef struct Filter {
    const Group *group;
    const GroupRule *rule;
    const JointLayer *before;
    JointLayer *joint;
    const Layer *first, *second;
    BitSet *breaches; /* the nodes of the second side that do not go with the current one of the first */
} Filter;

static bool may_swap(const Filter *filter, uint32_t first, uint32_t second) {
    const size_t *axes = filter->rule->axes;
    uint32_t arcs[MOST_AXES], *a = &arcs[axes[0]], *b = &arcs[axes[1]];
    work_spend(filter->group->team->work, EVALUATION_NANOSECONDS);
    for (*a = filter->first->nodes.items[first].first_arc; *a < layer_end_arc(filter->first, first); ++*a)
        for (*b = filter->second->nodes.items[second].first_arc; *b < layer_end_arc(filter->second, second);
             ++*b)
            if (arcs_swap(filter->group, filter->before, filter->joint, axes, arcs)) return true;
    return false;
}

/* A swap depends on both steps, so each tuple with these two nodes is asked for another way in. */
static void filter_swaps(const Filter *filter, uint32_t first, uint32_t second) {
    const size_t *axes = filter->rule->axes, third = 0 + 1 + 2 - axes[0] - axes[1];
    const bool has_third = third < filter->group->size;
    if (has_third && !may_swap(filter, first, second)) return;
    TupleSet *tuples = &filter->joint->tuples;
    uint32_t tuple[MOST_AXES] = {0}, arcs[MOST_AXES];
    tuple[axes[0]] = first;
    tuple[axes[1]] = second;
    for (; tuple[third] < (has_third ? filter->joint->layers[third].nodes.count : 1); tuple[third]++)
        if (tuple_set_has(tuples, tuple) &&
            !group_find_arcs(filter->group, filter->before, filter->joint, tuple, arcs))
            tuple_set_remove(tuples, tuple);
}

/* For a node of the first side and one of the second, within the rule's reach. */
static void filter_pair(const Filter *filter, uint32_t first, uint32_t second) {
    const LayerNode *a = &filter->first->nodes.items[first], *b = &filter->second->nodes.items[second];
    work_spend(filter->group->team->work, PAIR_NANOSECONDS);
    if (filter->rule->kind == RULE_EDGE)
        filter_swaps(filter, first, second);
    else if (filter->rule->kind == RULE_VERTEX || !invariant_holds(filter->group, filter->rule, a, b))
        bitset_add(filter->breaches, second);
}

static void remove_breaches(const Filter *filter, uint32_t first) {
    const size_t *axes = filter->rule->axes;
    tuple_set_remove_pairs(&filter->joint->tuples, axes[0], first, axes[1], bitset_bits(filter->breaches));
    bitset_remove_all(filter->breaches);
}

static void filter_all_pairs(const Filter *filter) {
    for (uint32_t first = 0; first < filter->first->nodes.count; first++) {
        for (uint32_t second = 0; second < filter->second->nodes.count; second++) {
            const LayerNode *a = &filter->first->nodes.items[first],
                            *b = &filter->second->nodes.items[second];
            if (ABS(a->x - b->x) + ABS(a->y - b->y) <= filter->rule->reach)
                filter_pair(filter, first, second);
        }
        remove_breaches(filter, first);
    }
    work_spend(filter->group->team->work, filter->first->nodes.count * filter->second->nodes.count);
}

/* The nodes of the second side are listed by cell, with their numbers plus one. */
static void filter_near_pairs(const Filter *filter) {
    const Grid *grid = filter->group->members[0]->machine->grid;
    uint32_t *first_in_cell = filter->group->first_in_cell;
    g_autofree uint32_t *next = g_new(uint32_t, filter->second->nodes.count);
    for (uint32_t i = 0; i < filter->second->nodes.count; i++) {
        const LayerNode *node = &filter->second->nodes.items[i];
        uint32_t *head = &first_in_cell[grid_cell(grid, node->x, node->y)];
        next[i] = *head;
        *head = i + 1;
    }
    const int reach = filter->rule->reach;
    for (uint32_t i = 0; i < filter->first->nodes.count; i++) {
        const int x = filter->first->nodes.items[i].x, y = filter->first->nodes.items[i].y;
        for (int row = MAX(y - reach, 0); row <= MIN(y + reach, grid->height - 1); row++) {
            const int across = reach - ABS(row - y);
            const Cell last = grid_cell(grid, MIN(x + across, grid->width - 1), row);
            for (Cell cell = grid_cell(grid, MAX(x - across, 0), row); cell <= last; cell++)
                for (uint32_t held = first_in_cell[cell]; held; held = next[held - 1])
                    filter_pair(filter, i, held - 1);
        }
        remove_breaches(filter, i);
    }
    VECTOR_EACH(const LayerNode, node, &filter->second->nodes)
    first_in_cell[grid_cell(grid, node->x, node->y)] = 0;
}

static bool is_in_force(const Group *group, const GroupRule *rule, const TimeWindow *schedule, Time time) {
    const Team *team = group->team;
    if (rule->subtask) return window_has(stn_certain(team->network, schedule, rule->subtask->period), time);
    return separated_at(team->separations, rule->kind == RULE_EDGE ? RESOURCE_EDGE : RESOURCE_VERTEX,
                        group->members[rule->axes[0]]->frame, group->members[rule->axes[1]]->frame, time);
}

void group_apply_rules(Group *group, const TimeWindow *schedule, const JointLayer *before,
                       JointLayer *joint) {
    VECTOR_EACH(const GroupRule, rule, &group->rules) {
        if (rule->kind == RULE_EDGE && !before) continue;
        if (!is_in_force(group, rule, schedule, rule->kind == RULE_EDGE ? before->time : joint->time))
            continue;
        const Layer *first = &joint->layers[rule->axes[0]], *second = &joint->layers[rule->axes[1]];
        g_auto(BitSet) breaches = bitset_new(second->nodes.count);
        const Filter filter = {group, rule, before, joint, first, second, &breaches};
        const uint64_t cells = 2 * (uint64_t)rule->reach * ((uint64_t)rule->reach + 1) + 1;
        if (cells > second->nodes.count) {
            filter_all_pairs(&filter);
        } else {
            filter_near_pairs(&filter);
            work_spend(group->team->work, first->nodes.count * cells * CELL_NANOSECONDS);
        }
    }
}
