#include "engine/search/astar.h"

#include "engine/search/anytime.h"
#include "engine/search/belief_choice.h"
#include "engine/search/simulation.h"
#include <stdlib.h>

enum { VISIT_NANOSECONDS = 256 };

/* A fresh visit, with what decides the order among its siblings. */
typedef struct Sibling {
    VisitId id;
    Time rank, distance;
    uint32_t moving;
    Time gap; /* of an escort */
} Sibling;

struct AStar {
    BeliefSpace *space;
    ClosedList *closed;
    Strategy strategy;
    Time guided;
    size_t width; /* of a beam */
    bool is_serial;
    GArray *queues; /* the open list, as buckets: for each rank, the latest visit that waits with it */
    Time lowest;    /* no visit waits with a lower rank */
    VECTOR(Sibling) siblings;
    const Corridor *corridor; /* or NULL */
    VECTOR(BoxId) boxes;      /* by visit: where it is in that */
    bool started, found;
    VisitId current; /* being expanded, or 0 for the start */
    Visit from;      /* a copy of it */
};

AStar *astar_new(Arena *arena, const Query *query, Strategy strategy, Time guided) {
    BeliefSpace *space = best_beliefs_new(arena, query);
    AStar *search = ARENA_NEW(arena, AStar, 1);
    *search = (AStar){.space = space,
                      .closed = closed_list_new(arena, space, strategy, NULL),
                      .strategy = strategy,
                      .guided = guided,
                      .queues = arena_array(arena, sizeof(VisitId)),
                      .from.time = -1};
    arena_adopt(arena, &search->siblings, vector_clear);
    arena_adopt(arena, &search->boxes, vector_clear);
    return search;
}

void astar_limit(AStar *search, Time horizon) { search->space->query.horizon = horizon; }

void astar_confine(AStar *search, const Corridor *corridor, Time least) {
    search->corridor = corridor;
    search->lowest = least;
    *VECTOR_PUSH(&search->boxes) = 0;
}

Time astar_rank(const AStar *search) { return search->lowest; }

void astar_set_width(AStar *search, size_t width, bool is_serial) {
    search->width = width;
    search->is_serial = is_serial;
}

static BoxId box_after_move(const AStar *search) {
    if (!search->corridor) return PAST_CORRIDOR;
    const BoxId *before = search->current ? &search->boxes.items[search->current] : NULL;
    return corridor_after_move(search->corridor, search->space->move, before);
}

static bool is_guided(const AStar *search) { return search->guided && search->from.time < search->guided; }

/* The traces follow the solver's runs by themselves. This is for a timing that moves with them. */
static bool timing_follows_guide(const AStar *search) {
    const Query *query = &search->space->query;
    const Frame last = query->blocks[0].frames[query->blocks[0].count - 1];
    const Step step = search->space->move->tried.steps[last];
    if (last != query->solver->trace_count || step.state == NO_STATE) return true;
    return step.action == g_array_index(query->solver->runs[last], Step, search->from.time).action;
}

/* Where the leading trace follows a plan, the alibi that defeats it is worth showing. */
static bool wants_example(const AStar *search) {
    const Query *query = &search->space->query;
    const Solver *solver = query->solver;
    if (!query->seeks_alibis || solver->alibis.example || solver->trace_count != 2) return false;
    if (!search->current || search->guided || search->strategy != STRATEGY_ASTAR) return false;
    return search->space->ops->conclude && machine_follows_path(solver_machine(solver, 0)) &&
           !solver->problem->spec->premise;
}

/* How far the traces that are free to move are from the first, after the joint move. */
static Time escort_gap(const BeliefSpace *space) {
    const Solver *solver = space->query.solver;
    const Block *block = &space->query.blocks[0];
    const Grid *grid = solver->problem->model->grid;
    const Step *states = joint_move_states(space->move);
    const State first = states[block->frames[0]].to;
    if (first == NO_STATE) return 0;
    const Cell here = (Cell)machine_pos(solver_machine(solver, block->frames[0]), first);
    Time gap = 0;
    for (const Frame *frame = block->frames + 1; frame < block->frames + block->count; frame++)
        if (states[*frame].to != NO_STATE && !(solver->fixed & frame_set_of(*frame)))
            gap += grid_distance(grid, here,
                                 (Cell)machine_pos(solver_machine(solver, *frame), states[*frame].to));
    return gap;
}

/* A case that is settled is worth a part of a step. */
static Time beam_rank(const AStar *search, VisitId id, LowerBound bound) {
    const size_t size = visit_size(search->closed, visit_at(search->closed, id));
    if (search->is_serial)
        return (Time)MIN(size * search->space->query.horizon + bound.steps - bound.spread, FOREVER);
    return (Time)MIN(solver_tuning(search->space->query.solver)->beam_cases_per_step * bound.steps + size,
                     FOREVER);
}

static bool try_move(void *context) {
    AStar *search = context;
    BeliefSpace *space = search->space;
    if (is_guided(search) && !timing_follows_guide(search)) return true;
    const BoxId box = box_after_move(search);
    if (box == OFF_CORRIDOR) return true;
    const Belief belief = belief_after_move(space, search->current ? &search->from.belief : NULL);
    if (solver_stopped(space->query.solver)) return false;
    if (belief == RESIDUAL_FAILED && wants_example(search))
        closed_list_write_runs(search->closed, search->current, belief);
    if (belief == RESIDUAL_FAILED) return true;
    if (belief == RESIDUAL_DONE) {
        if (search->strategy != STRATEGY_SIMULATION)
            closed_list_write_runs(search->closed, search->current, belief);
        search->found = true;
        return false;
    }
    const Time time = search->strategy == STRATEGY_SIMULATION ? 0 : search->from.time + 1;
    const bool needs_bound = belief != RESIDUAL_NOW && (!is_guided(search) || time == search->guided);
    const LowerBound bound = needs_bound ? space->ops->bound(space, belief) : (LowerBound){0};
    if (time + bound.steps > space->query.horizon) return true;
    work_spend(&space->query.solver->work, VISIT_NANOSECONDS);
    const VisitId id = closed_list_add(search->closed, search->current, belief, time, NULL);
    if (!id) return true;
    if (search->corridor) *VECTOR_PUSH(&search->boxes) = box;
    *VECTOR_PUSH(&search->siblings) = (Sibling){
        .id = id,
        .rank = search->strategy == STRATEGY_BEAM ? beam_rank(search, id, bound) : time + bound.steps,
        .distance = belief == RESIDUAL_NOW ? -1 : bound.distance,
        .moving = belief_space_count_moving(space),
        .gap = search->strategy == STRATEGY_ESCORT ? escort_gap(space) : 0};
    return true;
}

/* The best last: the one nearest its landmarks, and of those the one in which most traces wait. */
static int compare_siblings(const void *left, const void *right) {
    const Sibling *a = left, *b = right;
    if (a->rank != b->rank) return a->rank > b->rank ? -1 : 1;
    if (a->distance != b->distance) return a->distance > b->distance ? -1 : 1;
    if (a->moving != b->moving) return a->moving > b->moving ? -1 : 1;
    return (a->id < b->id) - (a->id > b->id);
}

static Time queue_for(const AStar *search, const Sibling *sibling) {
    if (search->strategy == STRATEGY_DEPTH_FIRST || search->strategy == STRATEGY_BEAM) return 0;
    if (search->strategy == STRATEGY_ESCORT) return sibling->gap;
    if (search->strategy != STRATEGY_SIMULATION) return MAX(sibling->rank, search->lowest);
    return simulation_rank(visit_size(search->closed, visit_at(search->closed, sibling->id)));
}

/* Each queue is last in, first out, so that with an exact estimate the search goes straight to the end. */
static void enqueue_siblings(AStar *search) {
    if (search->siblings.count > 1)
        qsort(search->siblings.items, search->siblings.count, sizeof(Sibling), compare_siblings);
    const size_t kept = search->strategy == STRATEGY_BEAM ? MIN(search->width, search->siblings.count)
                                                          : search->siblings.count;
    for (size_t i = search->siblings.count - kept; i < search->siblings.count; i++) {
        const Sibling *sibling = &search->siblings.items[i];
        const Time rank = queue_for(search, sibling);
        if ((guint)rank >= search->queues->len) g_array_set_size(search->queues, rank + 1);
        visit_at(search->closed, sibling->id)->waiting = g_array_index(search->queues, VisitId, rank);
        g_array_index(search->queues, VisitId, rank) = sibling->id;
        search->lowest = MIN(search->lowest, rank);
    }
    search->siblings.count = 0;
}

typedef struct Escorts {
    AStar *search;
    const State *states;
} Escorts;

/* A MoveVisitor, once the first trace has moved. */
static bool move_escorts(void *context) {
    const Escorts *escorts = context;
    BeliefSpace *space = escorts->search->space;
    const Block *all = &space->query.blocks[0];
    return joint_move_each(space->move, &(Block){all->frames + 1, all->count - 1},
                           escorts->states ? escorts->states + 1 : NULL, RESIDUAL_NOW, try_move,
                           escorts->search);
}

static void expand(AStar *search, const State *states, Belief belief) {
    const Query *query = &search->space->query;
    if (search->strategy == STRATEGY_ESCORT)
        joint_move_follow_runs(search->space->move, &(Block){query->blocks[0].frames, 1}, states,
                               search->from.time, move_escorts, &(Escorts){search, states});
    else if (is_guided(search))
        joint_move_follow_runs(search->space->move, &query->blocks[0], states, search->from.time, try_move,
                               search);
    else
        belief_space_each_move(search->space, states, belief, try_move, search);
    if (search->strategy != STRATEGY_BEAM) enqueue_siblings(search);
}

static bool take_waiting(AStar *search) {
    const Time highest = search->strategy == STRATEGY_ASTAR ? search->space->query.horizon : FOREVER;
    while ((guint)search->lowest < search->queues->len && search->lowest <= highest) {
        VisitId *head = &g_array_index(search->queues, VisitId, search->lowest);
        if (!*head) {
            search->lowest++;
            continue;
        }
        search->current = *head;
        search->from = *visit_at(search->closed, *head);
        *head = search->from.waiting;
        if (!search->from.superseded) return true;
    }
    return false;
}

/* In a beam, all the visits of one step count as siblings. */
static bool take_next(AStar *search) {
    if (take_waiting(search)) return true;
    if (!search->siblings.count) return false;
    enqueue_siblings(search);
    return take_waiting(search);
}

Outcome astar_run(AStar *search, Quota quota, Time *done) {
    const Query *query = &search->space->query;
    if (!search->started) expand(search, NULL, query->body);
    search->started = true;
    while (!search->found && quota_take(&quota, query->solver)) {
        if (!take_next(search)) return OUTCOME_NONE_EXISTS;
        if (search->strategy == STRATEGY_ASTAR && !search->guided) anytime_note(query, search->lowest);
        expand(search, visit_states(search->closed, search->current), search->from.belief);
        if (!search->found) anytime_take_turn(query->solver); /* a head start may be long */
    }
    if (!search->found) return OUTCOME_UNDECIDED;
    *done = search->from.time;
    /* No bound on the way was above the step at which the plan is done: the heuristic is admissible. */
    const bool gave_bounds =
        search->strategy == STRATEGY_ASTAR && query->earliest && query->progress && !query->is_relaxed;
    g_assert(!gave_bounds || search->lowest <= *done || solver_stopped(query->solver));
    return OUTCOME_FOUND;
}
