#include "engine/search/closed_list.h"

#include "engine/search/simulation.h"

enum { LINK_NANOSECONDS = 8, COMPARISON_NANOSECONDS = 32 };

ClosedList *closed_list_new(Arena *arena, BeliefSpace *space, Strategy strategy, Tallies *tallies) {
    const size_t width = space->query.blocks[0].count;
    ClosedList *list = ARENA_NEW(arena, ClosedList, 1);
    *list = (ClosedList){.space = space,
                         .strategy = strategy,
                         .observers = observer_states_new(arena, space),
                         .resources = resource_states_new(arena, &space->query, tallies),
                         .tallies = tallies,
                         .width = width,
                         .states = ARENA_NEW(arena, State, width),
                         .key = ARENA_NEW(arena, uint32_t, width + 2)};
    arena_adopt(arena, &list->visits, vector_clear);
    arena_adopt(arena, &list->moves, vector_clear);
    arena_adopt(arena, &list->counts, vector_clear);
    interner_init_in(arena, &list->places, sizeof(VisitId));
    interner_init_in(arena, &list->crowded, sizeof(VisitId));
    interner_init_in(arena, &list->novelties, 0);
    /* No visit has the id 0. */
    *VECTOR_PUSH(&list->visits) = (Visit){0};
    memset(VECTOR_EXTEND(&list->moves, width), 0, width * sizeof(Step));
    if (tallies) {
        tally_start(tallies, VECTOR_EXTEND(&list->counts, tallies->width + 1)); /* never NULL */
        list->counts.count--;
    }
    return list;
}

size_t visit_size(const ClosedList *list, const Visit *visit) {
    if (visit->belief == RESIDUAL_NOW) return 0;
    const size_t cases = list->space->ops->facts(list->space, visit->belief).size;
    return list->observers ? cases + observer_states_rank(list->observers, visit->observed, visit->belief)
                           : cases;
}

static const Step *moves_to(const ClosedList *list, const Visit *visit) {
    return list->moves.items + (visit - list->visits.items) * list->width;
}

static const State *place_of(const ClosedList *list, const Visit *visit) {
    return list->places.sequences[visit->place]->words;
}

const State *visit_states(const ClosedList *list, VisitId id) {
    const Visit *visit = visit_at(list, id);
    if (list->observers) return observer_states_of(list->observers, visit->observed);
    if (!list->resources) return place_of(list, visit);
    for (size_t i = 0; i < list->width; i++)
        list->states[i] = place_of(list, visit)[i] == NO_STATE ? NO_STATE : moves_to(list, visit)[i].to;
    return list->states;
}

/* Depth first, any way to be done will do, and the belief itself holds the deadline. */
static bool has_spent_no_more(const ClosedList *list, const Visit *a, const Visit *b) {
    const TallyOrder order = list->tallies
                                 ? tally_compare(list->tallies, visit_tally(list, a - list->visits.items),
                                                 visit_tally(list, b - list->visits.items))
                                 : TALLY_NO_WORSE;
    if (order != TALLY_NO_WORSE) return order == TALLY_BETTER;
    return a->time <= b->time || list->strategy == STRATEGY_DEPTH_FIRST;
}

static bool is_as_good(const ClosedList *list, const Visit *a, const Visit *b) {
    const BeliefSpace *space = list->space;
    if (list->strategy != STRATEGY_NOVELTY && a->signature & ~b->signature) return false;
    if (!has_spent_no_more(list, a, b)) return false;
    if (list->resources &&
        !resource_states_dominate(list->resources, place_of(list, a), moves_to(list, a), moves_to(list, b)))
        return false;
    if (a->belief == b->belief && a->observed == b->observed) return true;
    if (list->strategy == STRATEGY_NOVELTY)
        return a->time < b->time || visit_size(list, a) <= visit_size(list, b);
    work_spend(&space->query.solver->work, COMPARISON_NANOSECONDS);
    if (a->belief != b->belief && !space->ops->dominates(space, a->belief, b->belief)) return false;
    if (list->tallies && list->tallies->knowledge->len) return a->observed == b->observed;
    return !list->observers || observer_states_dominate(list->observers, a->observed, b->observed, b->belief);
}

static bool is_repeat(ClosedList *list, const Visit *visit) {
    const uint32_t levels =
        list->resources ? resource_states_number(list->resources, moves_to(list, visit)) : 0;
    VisitId *latest;
    if (interner_recall(&list->crowded, WORDS(visit->place, visit->belief, visit->observed, levels),
                        &latest) &&
        is_as_good(list, visit_at(list, *latest), visit))
        return true;
    *latest = (VisitId)(visit - list->visits.items);
    return false;
}

static uint32_t signature_of(const ClosedList *list, Belief belief) {
    const BeliefSpace *space = list->space;
    return belief <= RESIDUAL_NOW || space->query.block_count == 1
               ? 0
               : space->ops->facts(space, belief).signature;
}

/* For a simulation: the fresh visit keeps only what it shares with the known one. */
static void merge(const ClosedList *list, Visit *fresh, const Visit *known) {
    fresh->belief = simulation_merge(list->space, fresh->belief, known->belief);
    fresh->signature = signature_of(list, fresh->belief);
    if (list->observers)
        observer_states_merge(list->observers, &fresh->observed, known->observed, fresh->belief);
}

/* On the way, it retires the visits that the new one is as good as. */
static bool adds_something(ClosedList *list, Visit *visit) {
    const Tuning *tuning = solver_tuning(list->space->query.solver);
    const bool has_sets =
        list->space->query.block_count > 1 || list->observers || list->resources || list->tallies;
    size_t left = has_sets ? tuning->compared_beliefs : tuning->compared_residuals;
    for (VisitId *link = interner_value(&list->places, visit->place); *link; left--) {
        if (left == 0) return !is_repeat(list, visit);
        Visit *other = visit_at(list, *link);
        work_spend(&list->space->query.solver->work, LINK_NANOSECONDS);
        if (is_as_good(list, other, visit)) return false;
        if (list->strategy == STRATEGY_SIMULATION) merge(list, visit, other);
        other->superseded = is_as_good(list, visit, other);
        if (other->superseded)
            *link = other->older;
        else
            link = &other->older;
    }
    return true;
}

/* Whether some trace of the key has not been in its state before. */
static bool is_novel(ClosedList *list) {
    const uint32_t known = list->novelties.count;
    for (uint32_t i = 0; i < list->width; i++)
        interner_add(&list->novelties, WORDS(i, list->key[i], list->key[list->width]));
    return list->novelties.count > known;
}

/* Leaves the visit's place in the key. */
static ObservedTuple find_place(ClosedList *list, Belief belief, const Cost *tally) {
    const BeliefSpace *space = list->space;
    BeliefFacts facts = belief <= RESIDUAL_NOW ? (BeliefFacts){.shape = UINT32_MAX - belief}
                                               : space->ops->facts(space, belief);
    if (tally && belief != RESIDUAL_DONE) facts.frames |= list->tallies->frames;
    joint_move_copy_states(space->move, &space->query.blocks[0], facts.frames, list->key);
    const ObservedTuple observed = list->observers ? observer_states_split(list->observers, list->key) : 0;
    if (list->resources) resource_states_remove(list->resources, list->key);
    list->key[list->width] = facts.shape;
    if (tally) list->key[list->width + 1] = tally_shape(list->tallies, tally);
    return observed;
}

/* It is compared where it would lie, and taken off again if it adds nothing. */
VisitId closed_list_add(ClosedList *list, VisitId parent, Belief belief, Time time, const Cost *tally) {
    const BeliefSpace *space = list->space;
    const ObservedTuple observed = find_place(list, belief, tally);
    if (list->strategy == STRATEGY_NOVELTY && list->width > 1 && !is_novel(list)) return 0;
    const uint32_t place = interner_add(&list->places, list->key, list->width + 1 + (tally != NULL));
    const VisitId id = list->visits.count;
    const size_t counts = tally ? list->tallies->width : 0;
    Visit *visit = VECTOR_PUSH(&list->visits);
    *visit = (Visit){.parent = parent,
                     .place = place,
                     .belief = belief,
                     .observed = observed,
                     .time = time,
                     .signature = signature_of(list, belief)};
    Step *moves = VECTOR_EXTEND(&list->moves, list->width);
    for (size_t i = 0; i < list->width; i++)
        moves[i] = space->move->tried.steps[space->query.blocks[0].frames[i]];
    if (counts) memcpy(VECTOR_EXTEND(&list->counts, counts), tally, counts * sizeof *tally);
    if (!adds_something(list, visit)) {
        list->visits.count--;
        list->moves.count -= list->width;
        list->counts.count -= counts;
        return 0;
    }
    VisitId *newest = interner_value(&list->places, place);
    visit->older = *newest;
    return *newest = id;
}

void closed_list_restage(const ClosedList *list, VisitId id) {
    for (size_t i = 0; i < list->width; i++)
        list->space->move->tried.steps[list->space->query.blocks[0].frames[i]] =
            list->moves.items[id * list->width + i];
}

void closed_list_write_runs(const ClosedList *list, VisitId last, Residual end) {
    BeliefSpace *space = list->space;
    const Frame *frames = space->query.blocks[0].frames;
    const size_t width = list->width;
    const Time done = visit_at(list, last)->time;
    g_autofree Belief *beliefs = g_new(Belief, done + 1);
    g_autofree Step *arrivals = g_new(Step, (done + 2) * width); /* at each visit, and then at the end */
    for (size_t i = 0; i < width; i++) arrivals[(done + 1) * width + i] = space->move->tried.steps[frames[i]];
    for (VisitId id = last; id; id = visit_at(list, id)->parent) {
        const Visit *visit = visit_at(list, id);
        beliefs[visit->time] = visit->belief;
        memcpy(arrivals + visit->time * width, list->moves.items + id * width, width * sizeof(Step));
    }
    for (size_t i = 0; i < width; i++) {
        GArray *run = g_array_set_size(space->query.solver->runs[frames[i]], done + 1);
        const Machine *observed =
            query_observes(&space->query, frames[i]) ? space->query.machines[frames[i]] : NULL;
        for (Time time = 0; time <= done; time++) {
            const Step step = arrivals[(time + 1) * width + i];
            g_array_index(run, Step, time) = observed ? step_unobserved(observed, step) : step;
        }
        solver_trim_run(space->query.solver, frames[i],
                        observed ? state_unobserved(observed, arrivals[i].to) : arrivals[i].to);
    }
    if (space->ops->conclude)
        space->ops->conclude(space, &(BeliefPath){end, done, beliefs, arrivals + width});
}
