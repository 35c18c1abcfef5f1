#include "engine/search/two_way/two_way_observer.h"

#include "engine/core/distance_cache.h"
#include "engine/search/two_way/escape.h"
#include "model/waiting.h"

struct TwoWayObserver {
    const Machine *world;
    Companions *companions;
    Escapes *escapes;
    Bits facts; /* the states at which the fact, or what it says was so, is true */
    bool is_once, is_initial, looks_back, has_tried_present;
    State pivot;     /* the one of those that is being tried; the earlier ones never give the fact away */
    BitSet ruled[2]; /* by Side: the states that are assigned to it */
    BitSet alibis;   /* scratch */
    GArray *run;     /* the caller's */
};

static const Expr *condition_of(const Expr *fact) { return expr_is_past(fact) ? fact->args[0] : fact; }

bool two_way_applies(const Knowledge *knowledge) {
    const Expr *condition = condition_of(knowledge->fact);
    return companions_apply(knowledge) && !fact_past_count(condition) && !condition->support->acting;
}

TwoWayObserver *two_way_new(Arena *arena, const Machine *world, const Knowledge *knowledge, Work *work) {
    DistanceCache *sets = distance_cache_new(arena, work);
    TwoWayObserver *observer = ARENA_NEW(arena, TwoWayObserver, 1);
    *observer = (TwoWayObserver){
        .world = world,
        .facts = state_set_bits(sets, state_set_where(sets, world, condition_of(knowledge->fact))),
        .is_once = knowledge->fact->op == EXPR_ONCE,
        .is_initial = knowledge->fact->op == EXPR_INITIALLY};
    const int32_t look_back = expr_is_past(knowledge->fact) ? EVER : knowledge->look_back;
    observer->looks_back = look_back > 0;
    observer->companions =
        companions_new(arena, world, knowledge, observer->is_once ? observer->facts : (Bits){0}, work);
    observer->escapes = escapes_new(arena, observer->companions, look_back);
    bitset_init_in(arena, &observer->ruled[SIDE_PAST], world->state_count);
    bitset_init_in(arena, &observer->ruled[SIDE_FUTURE], world->state_count);
    bitset_init_in(arena, &observer->alibis, world->state_count);
    return observer;
}

/* A real run through the pivot, in two halves, each with the states that can accompany it. */
typedef struct Halves {
    const GArray *paths[2]; /* by Side */
    Bits companions[2];
} Halves;

static Step step_between(const Machine *machine, State from, State to, Step *moves) {
    size_t choice = machine_moves(machine, from, moves) - 1;
    while (moves[choice].to != to) choice--;
    return moves[choice];
}

static void write_run(TwoWayObserver *observer, const Halves *halves) {
    const GArray *past = halves->paths[SIDE_PAST], *future = halves->paths[SIDE_FUTURE];
    g_autofree Step *moves = g_new(Step, observer->world->most_moves);
    g_array_set_size(observer->run, 0);
    State state = g_array_index(past, State, past->len - 1);
    for (guint at = 1; at + 1 < past->len + future->len; at++) {
        const State next = at < past->len ? g_array_index(past, State, past->len - 1 - at)
                                          : g_array_index(future, State, at + 1 - past->len);
        const Step step = step_between(observer->world, state, next, moves);
        g_array_append_val(observer->run, step);
        state = next;
    }
    const Step last = machine_idle_step(observer->world, state, symbol_intern("stay"));
    g_array_append_val(observer->run, last);
}

/* The states of both sets at which the fact is false. Valid until the next call. */
static Bits alibis_among(TwoWayObserver *observer, Bits a, Bits b) {
    bitset_remove_all(&observer->alibis);
    bitset_unite_common(&observer->alibis, a, b);
    bitset_subtract(&observer->alibis, observer->facts);
    return bitset_bits(&observer->alibis);
}

static Outcome rule_out(TwoWayObserver *observer, const Halves *halves);

/* Goes on with another half on that side, one that escapes from those states. */
static Outcome try_escape(TwoWayObserver *observer, Halves halves, Side side, Bits states, Thoroughness how) {
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(State));
    BitWord word;
    const Outcome outcome =
        escape_find(observer->escapes, side, bits_of_one(observer->pivot, &word), states, how, path);
    if (outcome != OUTCOME_FOUND) return outcome;
    halves.paths[side] = path;
    halves.companions[side] = companions_along(observer->companions, side, path);
    return rule_out(observer, &halves);
}

/* Whether some run has no alibi, among those that escape from the states assigned to each side, as these
 * halves do. */
static Outcome rule_out(TwoWayObserver *observer, const Halves *halves) {
    const Bits *companions = halves->companions;
    const Bits alibis = alibis_among(observer, companions[SIDE_PAST], companions[SIDE_FUTURE]);
    if (!alibis.end) {
        write_run(observer, halves);
        return OUTCOME_FOUND;
    }
    const State alibi = companions_nearest(observer->companions, observer->pivot, alibis);
    /* One side may be able to rule out all that the other leaves. */
    for (Side side = SIDE_PAST; side <= SIDE_FUTURE; side++)
        if (try_escape(observer, *halves, side, alibis_among(observer, companions[!side], companions[!side]),
                       GLANCE) == OUTCOME_FOUND)
            return OUTCOME_FOUND;
    Outcome outcome = OUTCOME_NONE_EXISTS;
    for (Side side = SIDE_PAST; side <= SIDE_FUTURE && outcome == OUTCOME_NONE_EXISTS; side++) {
        BitSet *ruled = &observer->ruled[side];
        bitset_add(ruled, alibi);
        outcome = try_escape(observer, *halves, side, bitset_bits(ruled), EXHAUSTIVE);
        bitset_remove(ruled, alibi);
    }
    return outcome;
}

static Outcome try_pivot(TwoWayObserver *observer) {
    g_autoptr(GArray) stays = g_array_append_val(g_array_new(false, false, sizeof(State)), observer->pivot);
    const Halves halves = {.paths[SIDE_FUTURE] = stays,
                           .companions[SIDE_FUTURE] =
                               companions_along(observer->companions, SIDE_FUTURE, stays)};
    return try_escape(observer, halves, SIDE_PAST, (Bits){0}, EXHAUSTIVE);
}

/* Whether the past alone can rule out every alibi. That is one search from all the pivots together. */
static Outcome try_present(TwoWayObserver *observer) {
    g_autoptr(GArray) past = g_array_new(false, false, sizeof(State));
    bitset_remove_all(&observer->alibis);
    bitset_add_run(&observer->alibis, 0, observer->world->state_count);
    bitset_subtract(&observer->alibis, observer->facts);
    const Outcome outcome =
        escape_find(observer->escapes, SIDE_PAST, observer->facts, bitset_bits(&observer->alibis),
                    observer->looks_back ? GLANCE : EXHAUSTIVE, past);
    if (outcome != OUTCOME_FOUND) return outcome;
    g_autoptr(GArray) stays = g_array_append_vals(g_array_new(false, false, sizeof(State)), past->data, 1);
    write_run(observer, &(Halves){.paths = {past, stays}});
    return outcome;
}

/* Of the start there is no past, and the future alone must rule out every alibi. */
static Outcome try_start(TwoWayObserver *observer) {
    const Bits initial = bitset_bits(&observer->companions->initial);
    g_auto(BitSet) origins = bitset_new(observer->world->state_count);
    bitset_unite_common(&origins, initial, observer->facts);
    g_autoptr(GArray) future = g_array_new(false, false, sizeof(State));
    const Outcome outcome = escape_find(observer->escapes, SIDE_FUTURE, bitset_bits(&origins),
                                        alibis_among(observer, initial, initial), EXHAUSTIVE, future);
    if (outcome != OUTCOME_FOUND) return outcome;
    g_autoptr(GArray) start = g_array_append_vals(g_array_new(false, false, sizeof(State)), future->data, 1);
    write_run(observer, &(Halves){.paths = {start, future}});
    return outcome;
}

static Outcome try_pivots(TwoWayObserver *observer) {
    for (; (observer->pivot = bits_next(observer->facts, observer->pivot)) != NO_BIT; observer->pivot++) {
        const Outcome outcome = companions_can_reach(observer->companions, observer->pivot)
                                    ? try_pivot(observer)
                                    : OUTCOME_NONE_EXISTS;
        if (outcome != OUTCOME_NONE_EXISTS) return outcome;
    }
    return OUTCOME_NONE_EXISTS;
}

Outcome two_way_run(TwoWayObserver *observer, GArray *run) {
    observer->run = run;
    if (observer->is_initial) return try_start(observer);
    if (!observer->has_tried_present) {
        const Outcome present = try_present(observer);
        if (present == OUTCOME_FOUND || !observer->looks_back) return present;
        if (work_exhausted(observer->companions->work)) return OUTCOME_UNDECIDED;
        observer->has_tried_present = true;
    }
    return try_pivots(observer);
}
