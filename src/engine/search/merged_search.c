#include "engine/search/merged_search.h"

#include "engine/search/observer_states.h"
#include "engine/search/subset_construction.h"

enum { VISIT_NANOSECONDS = 256 };

typedef uint32_t NodeId; /* from 1, in the order of their steps */
typedef uint32_t WayId;  /* from 1 */

typedef struct MergedNode {
    Time time;
    Residual residual;
    ObservedTuple observed;
    NodeId older; /* at the same place */
    WayId way;    /* the latest way in */
} MergedNode;

typedef struct WayIn {
    NodeId from; /* 0 at the start */
    WayId earlier;
} WayIn;

struct MergedSearch {
    const Query *query;
    BeliefSpace *space;
    ObserverStates *observers;
    size_t width;
    Time deadline, stride;
    Time beyond; /* the least bound that was past the deadline */
    VECTOR(MergedNode) nodes;
    VECTOR(WayIn) ways;
    VECTOR(Step) moves; /* for each way, `width` steps of the problem's machines */
    Interner places;    /* the states and the residual -> the latest NodeId */
    NodeId current;
    bool is_started, is_done, is_stuck;
    uint32_t *key;

    /* What a step along the solver's runs has led to. */
    Residual left;
    ObservedTuple reached;
};

bool merged_search_applies(const Query *query) {
    return solver_tuning(query->solver)->search_merging && query->earliest && query->block_count == 1 &&
           !query->solver->problem->spec->timing.present && query_observes_block(query, 0);
}

MergedSearch *merged_search_new(Arena *arena, const Query *query) {
    BeliefSpace *space = subsets_new(arena, query);
    MergedSearch *search = ARENA_NEW(arena, MergedSearch, 1);
    *search = (MergedSearch){.query = query,
                             .space = space,
                             .observers = observer_states_new(arena, space),
                             .width = query->blocks[0].count,
                             .key = ARENA_NEW(arena, uint32_t, query->blocks[0].count + 1)};
    arena_adopt(arena, &search->nodes, vector_clear);
    arena_adopt(arena, &search->ways, vector_clear);
    arena_adopt(arena, &search->moves, vector_clear);
    interner_init_in(arena, &search->places, sizeof(NodeId));
    return search;
}

static MergedNode *node_at(const MergedSearch *search, NodeId id) { return &search->nodes.items[id]; }

static Residual after_move(MergedSearch *search, Residual residual) {
    return residual == RESIDUAL_NOW ? RESIDUAL_DONE : search->space->ops->step(search->space, residual);
}

/* Leaves the states of the problem's machines in the key. */
static ObservedTuple observers_after_move(MergedSearch *search, Residual residual) {
    const FrameSet frames = residual_frames(search->query->solver->store, residual);
    joint_move_copy_states(search->space->move, &search->query->blocks[0], frames, search->key);
    return observer_states_split(search->observers, search->key);
}

static NodeId add_node(MergedSearch *search, MergedNode node) {
    *VECTOR_PUSH(&search->nodes) = node;
    return (NodeId)search->nodes.count - 1;
}

/* 0 if a visit at an earlier step is as good. */
static NodeId merge_visit(MergedSearch *search, Residual residual, Time time) {
    const ObservedTuple observed = observers_after_move(search, residual);
    search->key[search->width] = residual;
    NodeId *latest;
    interner_recall(&search->places, search->key, search->width + 1, &latest);
    size_t left = solver_tuning(search->query->solver)->compared_beliefs + 1;
    NodeId id = *latest;
    for (; id && left && node_at(search, id)->time == time; id = node_at(search, id)->older, left--)
        if (observer_states_merge(search->observers, &node_at(search, id)->observed, observed, residual))
            return id;
    if (id && node_at(search, id)->time < time &&
        observer_states_dominate(search->observers, node_at(search, id)->observed, observed, residual))
        return 0;
    return *latest = add_node(search, (MergedNode){time, residual, observed, .older = *latest});
}

static void add_way(MergedSearch *search, NodeId to) {
    *VECTOR_PUSH(&search->ways) = (WayIn){search->current, node_at(search, to)->way};
    node_at(search, to)->way = (WayId)search->ways.count - 1;
    Step *moves = VECTOR_EXTEND(&search->moves, search->width);
    for (size_t i = 0; i < search->width; i++) {
        const Frame frame = search->query->blocks[0].frames[i];
        moves[i] = step_unobserved(search->query->machines[frame], search->space->move->tried.steps[frame]);
    }
}

static bool try_move(void *context) {
    MergedSearch *search = context;
    BeliefSpace *space = search->space;
    const MergedNode from = *node_at(search, search->current);
    const Residual residual = search->current ? after_move(search, from.residual) : space->ops->start(space);
    const Time time = from.time + 1;
    if (residual == RESIDUAL_FAILED || solver_stopped(space->query.solver))
        return residual == RESIDUAL_FAILED;
    if (residual == RESIDUAL_DONE) {
        add_way(search, add_node(search, (MergedNode){.time = time, .residual = residual}));
        search->is_done = true;
        return false;
    }
    const Time bound = time + (residual == RESIDUAL_NOW ? 0 : space->ops->bound(space, residual).steps);
    if (bound > search->deadline) {
        search->beyond = MIN(search->beyond, bound);
        return true;
    }
    work_spend(&space->query.solver->work, VISIT_NANOSECONDS);
    const NodeId node = merge_visit(search, residual, time);
    if (node) add_way(search, node);
    return true;
}

static void expand(MergedSearch *search, NodeId id) {

    search->current = id;
    const State *states = id ? observer_states_of(search->observers, node_at(search, id)->observed) : NULL;
    joint_move_each(search->space->move, &search->query->blocks[0], states, RESIDUAL_NOW, try_move, search);
}

static void start(MergedSearch *search, Time least) {
    search->deadline = MIN(least + search->stride, search->query->horizon);
    search->stride = 2 * search->stride + 1;
    search->beyond = FOREVER;
    search->nodes.count = search->ways.count = search->moves.count = 0;
    interner_remove_all(&search->places);
    add_node(search, (MergedNode){.time = -1});
    add_way(search, 0); /* no way has the id 0 */
    search->is_started = true;
    expand(search, 0);
}

static bool note_step(void *context) {
    MergedSearch *search = context;
    search->left = after_move(search, search->left);
    if (!residual_is_settled(search->left)) search->reached = observers_after_move(search, search->left);
    return true;
}

/* By step, from the end back to some step: a node's residual, and observers with which the solver's runs do
 * it. */
typedef struct Suffix {
    Residual *residuals;
    ObservedTuple *observed, *tried;
} Suffix;

/* Whether the solver's runs do the body from that node. If so, the suffix begins there. */
static bool extends(MergedSearch *search, const Suffix *suffix, const MergedNode *node) {
    Time time = node->time;
    search->left = suffix->residuals[time] = node->residual;
    search->reached = node->observed;
    do {
        suffix->tried[time] = search->reached;
        joint_move_follow_runs(search->space->move, &search->query->blocks[0],
                               observer_states_of(search->observers, search->reached), time++, note_step,
                               search);
        work_spend(&search->query->solver->work, VISIT_NANOSECONDS);
        if (search->left != suffix->residuals[time] || solver_stopped(search->query->solver)) return false;
    } while (
        search->left != RESIDUAL_DONE &&
        !observer_states_dominate(search->observers, search->reached, suffix->observed[time], search->left));
    memcpy(suffix->observed + node->time, suffix->tried + node->time,
           (time - node->time) * sizeof *suffix->tried);
    return true;
}

static bool takes_way(MergedSearch *search, const Suffix *suffix, WayId way) {
    const MergedNode *from = node_at(search, search->ways.items[way].from);
    for (size_t i = 0; i < search->width; i++) {
        GArray *run = search->query->solver->runs[search->query->blocks[0].frames[i]];
        g_array_index(run, Step, from->time) = search->moves.items[way * search->width + i];
    }
    return extends(search, suffix, from);
}

static bool write_runs(MergedSearch *search) {
    Solver *solver = search->query->solver;
    const Frame *frames = search->query->blocks[0].frames;
    const MergedNode *node = node_at(search, (NodeId)search->nodes.count - 1);
    const size_t length = (size_t)node->time;
    g_autoptr(Arena) arena = arena_new();
    const Suffix suffix = {ARENA_NEW(arena, Residual, length + 1), ARENA_NEW(arena, ObservedTuple, length),
                           ARENA_NEW(arena, ObservedTuple, length)};
    suffix.residuals[length] = RESIDUAL_DONE;
    for (size_t i = 0; i < search->width; i++) g_array_set_size(solver->runs[frames[i]], length);
    while (node->time > 0) {
        WayId way = node->way;
        while (way && !takes_way(search, &suffix, way)) way = search->ways.items[way].earlier;
        if (!way) return false;
        node = node_at(search, search->ways.items[way].from);
    }
    for (size_t i = 0; i < search->width; i++)
        solver_trim_run(solver, frames[i], search->moves.items[node->way * search->width + i].to);
    return true;
}

Outcome merged_search_run(MergedSearch *search, Quota quota, Time *least) {
    while (!search->is_done && quota_take(&quota, search->query->solver)) {
        if (*least > search->query->horizon) return OUTCOME_NONE_EXISTS;
        if (!search->is_started) {
            start(search, *least);
        } else if (search->current + 1 < search->nodes.count) {
            expand(search, search->current + 1);
        } else {
            *least = MAX(*least, search->beyond);
            search->is_started = false;
        }
    }
    if (!search->is_done) return OUTCOME_UNDECIDED;
    *least = node_at(search, search->current)->time;
    search->is_stuck = !write_runs(search);
    return search->is_stuck ? OUTCOME_UNDECIDED : OUTCOME_FOUND;
}

bool merged_search_is_stuck(const MergedSearch *search) { return search->is_stuck; }
