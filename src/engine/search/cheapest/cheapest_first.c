#include "engine/search/cheapest/cheapest_first.h"

#include "engine/search/belief_choice.h"
#include "engine/search/cheapest/open_list.h"
#include "engine/search/closed_list.h"
#include <stdlib.h>

enum { VISIT_NANOSECONDS = 320 };

/* A visit, with what decides its order among its siblings. */
typedef struct Candidate {
    VisitId id;
    CostBound bound; /* of the whole plan */
    Time distance;   /* from its landmarks */
    uint32_t moving;
} Candidate;

/* What is kept of the bound of a visit that waits. */
typedef struct Remainder {
    Cost second;
    bool is_provisional;
} Remainder;

struct CheapestFirst {
    BeliefSpace *space;
    Tallies *tallies;
    CostHeuristic *heuristic;
    uint64_t greed;
    FrameSet leading;
    ClosedList *closed;
    OpenList open;
    VECTOR(Remainder) remainders; /* by VisitId */
    VECTOR(Candidate) siblings;
    Wanted wanted;
    bool started;
    Time soonest;
    VisitId current; /* being expanded, or 0 for the start */
    Visit from;      /* a copy of it */
    Cost *tally;
};

CheapestFirst *cheapest_first_new(Arena *arena, const Query *query, Tallies *tallies,
                                  CostHeuristic *heuristic, uint64_t greed) {
    BeliefSpace *space = best_beliefs_new(arena, query);
    CheapestFirst *search = ARENA_NEW(arena, CheapestFirst, 1);
    *search = (CheapestFirst){.space = space,
                              .tallies = tallies,
                              .heuristic = heuristic,
                              .greed = greed,
                              .closed = closed_list_new(arena, space, STRATEGY_ASTAR, tallies),
                              .soonest = FOREVER,
                              .from.time = -1,
                              .tally = ARENA_NEW(arena, Cost, tallies->width + 1)};
    for (size_t i = 0; i < query->blocks[0].count; i++)
        search->leading |= frame_set_of(query->blocks[0].frames[i]);
    open_list_init(arena, &search->open, tallies->objective_count + 1);
    arena_adopt(arena, &search->remainders, vector_clear);
    arena_adopt(arena, &search->siblings, vector_clear);
    *VECTOR_PUSH(&search->remainders) = (Remainder){0};
    return search;
}

Time cheapest_first_soonest(const CheapestFirst *search) { return search->soonest; }

typedef struct HeldBelief {
    BeliefSpace *space;
    Belief belief;
} HeldBelief;

/* An UntimedReader. */
static Residual untimed_belief(void *context, const Untiming *how) {
    const HeldBelief *held = context;
    return held->belief == RESIDUAL_NOW ? RESIDUAL_NOW
                                        : held->space->ops->untimed(held->space, held->belief, how);
}

static LowerBound steps_left(BeliefSpace *space, Belief belief) {
    return belief <= RESIDUAL_NOW ? (LowerBound){.distance = -1} : space->ops->bound(space, belief);
}

/* What is yet to come, after the joint move that led to the visit. */
static CostBound bound_of_rest(CheapestFirst *search, const Visit *visit, const Cost *tally, Time steps) {
    BeliefSpace *space = search->space;
    if (visit->belief == RESIDUAL_DONE) return (CostBound){0};
    const FrameSet read = visit->belief == RESIDUAL_NOW ? 0 : space->ops->facts(space, visit->belief).frames;
    const Outlook outlook = {.states = joint_move_states(space->move),
                             .frames = search->leading & (read | search->tallies->frames),
                             .steps = steps,
                             .untimed = untimed_belief,
                             .context = &(HeldBelief){space, visit->belief}};
    CostBound bound = cost_heuristic_bound(search->heuristic, &outlook);
    const Cost totals = bound.score.of[1];
    tally_add_bounds(search->tallies, tally, space->heuristic, joint_move_positions(space->move), steps,
                     bound.score.of);
    bound.second += bound.score.of[1] - totals;
    return bound;
}

static bool is_under_ceiling(const CheapestFirst *search, Cost second) {
    return second <= search->wanted.ceiling;
}

/* False if no plan that is wanted passes through it. */
static bool find_bound(CheapestFirst *search, VisitId id, Time steps, CostBound *bound) {
    const size_t count = search->tallies->objective_count;
    const Visit *visit = visit_at(search->closed, id);
    const Cost *tally = visit_tally(search->closed, id);
    *bound = bound_of_rest(search, visit, tally, steps);
    if (bound->score.of[count] >= FOREVER) return false;
    for (size_t i = 0; i <= count; i++) {
        bound->score.of[i] += (Cost)((uint64_t)bound->score.of[i] * search->greed / 100);
        bound->score.of[i] += i < count ? tally[i] : visit->time;
    }
    if (count > 1) bound->second += tally[1];
    search->remainders.items[id] = (Remainder){bound->second, bound->is_provisional};
    return is_under_ceiling(search, bound->second);
}

static bool try_move(void *context) {
    CheapestFirst *search = context;
    BeliefSpace *space = search->space;
    const Belief belief = belief_after_move(space, search->current ? &search->from.belief : NULL);
    if (solver_stopped(space->query.solver)) return false;
    if (belief == RESIDUAL_FAILED) return true;
    const Time time = search->from.time + (belief != RESIDUAL_DONE);
    const LowerBound left = steps_left(space, belief);
    if (time + left.steps > space->query.horizon) return true;
    if (!search->current) search->soonest = MIN(search->soonest, left.steps);
    memcpy(search->tally, visit_tally(search->closed, search->current),
           search->tallies->width * sizeof(Cost));
    if (search->current) tally_step(search->tallies, search->tally, space->move, belief == RESIDUAL_DONE);
    work_spend(&space->query.solver->work, VISIT_NANOSECONDS);
    Candidate candidate = {.id =
                               closed_list_add(search->closed, search->current, belief, time, search->tally),
                           .distance = left.distance};
    if (!candidate.id) return true;
    *VECTOR_PUSH(&search->remainders) = (Remainder){0};
    if (!find_bound(search, candidate.id, left.steps, &candidate.bound)) return true;
    candidate.moving = belief_space_count_moving(space);
    *VECTOR_PUSH(&search->siblings) = candidate;
    return true;
}

/* For equal scores, the best last: the one nearest its end, and of those the one in which most traces wait.
 */
static int compare_siblings(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->bound.is_provisional != b->bound.is_provisional) return a->bound.is_provisional ? -1 : 1;
    if (a->bound.distance != b->bound.distance) return a->bound.distance > b->bound.distance ? -1 : 1;
    if (a->distance != b->distance) return a->distance > b->distance ? -1 : 1;
    if (a->moving != b->moving) return a->moving > b->moving ? -1 : 1;
    return (a->id < b->id) - (a->id > b->id);
}

static void expand(CheapestFirst *search, const State *states, Belief belief) {
    belief_space_each_move(search->space, states, belief, try_move, search);
    if (search->siblings.count > 1)
        qsort(search->siblings.items, search->siblings.count, sizeof(Candidate), compare_siblings);
    VECTOR_EACH(const Candidate, sibling, &search->siblings) {
        open_list_add(&search->open, &sibling->bound.score, sibling->id);
    }
    search->siblings.count = 0;
}

/* A provisional bound is worked on only while it keeps the visit at the front. */
static void reconsider(CheapestFirst *search, VisitId id, const Score *score) {
    closed_list_restage(search->closed, id);
    CostBound bound;
    if (!find_bound(search, id, steps_left(search->space, visit_at(search->closed, id)->belief).steps,
                    &bound))
        return;
    const bool has_risen = score_compare(&bound.score, score) > 0;
    if (bound.is_provisional && !has_risen) cost_heuristic_sharpen(search->heuristic);
    open_list_add(&search->open, has_risen ? &bound.score : score, id);
}

Outcome cheapest_first_run(CheapestFirst *search, Quota quota, Wanted wanted, Score *score) {
    const Query *query = &search->space->query;
    search->wanted = wanted;
    if (!search->started) expand(search, NULL, query->body);
    search->started = true;
    while (open_list_peek(&search->open, score) &&
           (!wanted.below || score_compare(score, wanted.below) < 0)) {
        if (!quota_take(&quota, query->solver)) return OUTCOME_UNDECIDED;
        const VisitId id = open_list_take(&search->open);
        const Remainder remainder = search->remainders.items[id];
        const Visit visit = *visit_at(search->closed, id);
        if (visit.superseded || !is_under_ceiling(search, remainder.second)) continue;
        if (visit.belief == RESIDUAL_DONE) {
            closed_list_restage(search->closed, id);
            closed_list_write_runs(search->closed, visit.parent, RESIDUAL_DONE);
            return OUTCOME_FOUND;
        }
        if (remainder.is_provisional) {
            reconsider(search, id, score);
            continue;
        }
        search->current = id;
        search->from = visit;
        expand(search, visit_states(search->closed, id), visit.belief);
    }
    return OUTCOME_NONE_EXISTS;
}
