#include "engine/search/two_way/two_way_observer.h"

#include "engine/core/distance_cache.h"
#include "engine/search/two_way/escape.h"
#include "model/waiting.h"

/* An escape from a pivot, with all the states that can accompany it. */
typedef struct Half {
    const GArray *path;
    Bits companions;
} Half;

struct TwoWayObserver {
    Arena *arena;
    const Machine *world;
    Companions *companions;
    Escapes *escapes;
    Bits facts; /* the states at which the fact, or what it says was so, is true */
    bool is_once, is_initial, looks_back, has_glanced;
    State pivot;     /* the one of those that is being tried; the earlier ones never give the fact away */
    BitSet ruled[2]; /* by Side: the states that are assigned to it */
    BitSet alibis;   /* scratch */
    VECTOR(Half) found[2]; /* by Side: the escapes from this pivot so far */
    Half leak[2];          /* by Side, once it has found a run */
    Side shortened;        /* the first of those that may still have a shorter one */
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
        .arena = arena,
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
    arena_adopt(arena, &observer->found[SIDE_PAST], vector_clear);
    arena_adopt(arena, &observer->found[SIDE_FUTURE], vector_clear);
    return observer;
}

static Step step_between(const Machine *machine, State from, State to, Step *moves) {
    size_t choice = machine_moves(machine, from, moves) - 1;
    while (moves[choice].to != to) choice--;
    return moves[choice];
}

static void write_run(const TwoWayObserver *observer, GArray *run) {
    const GArray *past = observer->leak[SIDE_PAST].path, *future = observer->leak[SIDE_FUTURE].path;
    g_autofree Step *moves = g_new(Step, observer->world->most_moves);
    g_array_set_size(run, 0);
    State state = g_array_index(past, State, past->len - 1);
    for (guint at = 1; at + 1 < past->len + future->len; at++) {
        const State next = at < past->len ? g_array_index(past, State, past->len - 1 - at)
                                          : g_array_index(future, State, at + 1 - past->len);
        const Step step = step_between(observer->world, state, next, moves);
        g_array_append_val(run, step);
        state = next;
    }
    const Step last = machine_idle_step(observer->world, state, symbol_intern("stay"));
    g_array_append_val(run, last);
}

/* The states of both sets at which the fact is false. Valid until the next call. */
static Bits alibis_among(TwoWayObserver *observer, Bits a, Bits b) {
    bitset_remove_all(&observer->alibis);
    bitset_unite_common(&observer->alibis, a, b);
    bitset_subtract(&observer->alibis, observer->facts);
    return bitset_bits(&observer->alibis);
}

static Half half_along(TwoWayObserver *observer, Side side, const State *states, guint length) {
    const GArray *path = g_array_append_vals(arena_array(observer->arena, sizeof(State)), states, length);
    return (Half){path, companions_along(observer->companions, side, path)};
}

static Outcome find_half(TwoWayObserver *observer, Side side, Bits origins, Bits states, Thoroughness how,
                         Half *half) {
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(State));
    const Outcome outcome = escape_find(observer->escapes, side, origins, states, how, path);
    if (outcome == OUTCOME_FOUND) *half = half_along(observer, side, (const State *)path->data, path->len);
    return outcome;
}

/* An escape from the pivot and from those states. One that was found before often serves again. */
static Outcome escape_from(TwoWayObserver *observer, Side side, Bits states, Thoroughness how, Half *half) {
    VECTOR_EACH(const Half, known, &observer->found[side]) {
        if (companions_meet(observer->companions, known->companions, states)) continue;
        *half = *known;
        return OUTCOME_FOUND;
    }
    BitWord word;
    const Outcome outcome = find_half(observer, side, bits_of_one(observer->pivot, &word), states, how, half);
    if (outcome == OUTCOME_FOUND) *VECTOR_PUSH(&observer->found[side]) = *half;
    return outcome;
}

/* The alibis that a half leaves for the other one to rule out. Valid until the next call. */
static Bits left_by(TwoWayObserver *observer, const Half *half) {
    return alibis_among(observer, half->companions, half->companions);
}

static Outcome rule_out(TwoWayObserver *observer, const Half halves[2]);

/* Goes on with another half on that side, one that escapes from those states. */
static Outcome try_escape(TwoWayObserver *observer, const Half old[2], Side side, Bits states,
                          Thoroughness how) {
    Half halves[] = {old[SIDE_PAST], old[SIDE_FUTURE]};
    const Outcome outcome = escape_from(observer, side, states, how, &halves[side]);
    return outcome == OUTCOME_FOUND ? rule_out(observer, halves) : outcome;
}

/* Whether some run has no alibi, among those that escape from the states assigned to each side, as these
 * halves do. */
static Outcome rule_out(TwoWayObserver *observer, const Half halves[2]) {
    const Bits alibis = alibis_among(observer, halves[SIDE_PAST].companions, halves[SIDE_FUTURE].companions);
    if (!alibis.end) {
        memcpy(observer->leak, halves, sizeof observer->leak);
        return OUTCOME_FOUND;
    }
    const State alibi = companions_nearest(observer->companions, observer->pivot, alibis);
    /* One side may be able to rule out all that the other leaves. */
    for (Side side = SIDE_PAST; side <= SIDE_FUTURE; side++)
        if (try_escape(observer, halves, side, left_by(observer, &halves[!side]), GLANCE) == OUTCOME_FOUND)
            return OUTCOME_FOUND;
    Outcome outcome = OUTCOME_NONE_EXISTS;
    for (Side side = SIDE_PAST; side <= SIDE_FUTURE && outcome == OUTCOME_NONE_EXISTS; side++) {
        BitSet *ruled = &observer->ruled[side];
        bitset_add(ruled, alibi);
        outcome = try_escape(observer, halves, side, bitset_bits(ruled), EXHAUSTIVE);
        bitset_remove(ruled, alibi);
    }
    return outcome;
}

static Outcome try_pivots(TwoWayObserver *observer) {
    for (; (observer->pivot = bits_next(observer->facts, observer->pivot)) != NO_BIT; observer->pivot++) {
        if (!companions_can_reach(observer->companions, observer->pivot)) continue;
        const Half halves[] = {[SIDE_FUTURE] = half_along(observer, SIDE_FUTURE, &observer->pivot, 1)};
        const Outcome outcome = try_escape(observer, halves, SIDE_PAST, (Bits){0}, EXHAUSTIVE);
        if (outcome != OUTCOME_NONE_EXISTS) return outcome;
        observer->found[SIDE_PAST].count = observer->found[SIDE_FUTURE].count = 0;
    }
    return OUTCOME_NONE_EXISTS;
}

/* Whether one side alone can rule out those alibis. That is one search from all the pivots together. */
static Outcome try_one_side(TwoWayObserver *observer, Side side, Bits pivots, Bits alibis, Thoroughness how) {
    const Outcome outcome = find_half(observer, side, pivots, alibis, how, &observer->leak[side]);
    if (outcome != OUTCOME_FOUND) return outcome;
    observer->pivot = g_array_index(observer->leak[side].path, State, 0);
    observer->leak[!side] = half_along(observer, !side, &observer->pivot, 1);
    return outcome;
}

static Outcome try_present(TwoWayObserver *observer, Thoroughness how) {
    bitset_remove_all(&observer->alibis);
    bitset_add_run(&observer->alibis, 0, observer->world->state_count);
    bitset_subtract(&observer->alibis, observer->facts);
    return try_one_side(observer, SIDE_PAST, observer->facts, bitset_bits(&observer->alibis), how);
}

/* Of the start there is no past. */
static Outcome try_start(TwoWayObserver *observer, Thoroughness how) {
    const Bits initial = bitset_bits(&observer->companions->initial);
    g_auto(BitSet) origins = bitset_new(observer->world->state_count);
    bitset_unite_common(&origins, initial, observer->facts);
    return try_one_side(observer, SIDE_FUTURE, bitset_bits(&origins),
                        alibis_among(observer, initial, initial), how);
}

static Outcome find_leak(TwoWayObserver *observer) {
    if (!observer->has_glanced) {
        const Outcome outcome = (observer->is_initial ? try_start : try_present)(observer, GLANCE);
        if (outcome == OUTCOME_FOUND) return outcome;
        if (work_exhausted(observer->companions->work)) return OUTCOME_UNDECIDED;
        observer->has_glanced = true;
    }
    if (observer->is_initial) return try_start(observer, EXHAUSTIVE);
    return observer->looks_back ? try_pivots(observer) : try_present(observer, EXHAUSTIVE);
}

Outcome two_way_run(TwoWayObserver *observer, GArray *run) {
    const Outcome outcome = find_leak(observer);
    if (outcome == OUTCOME_FOUND) write_run(observer, run);
    return outcome;
}

bool two_way_shorten(TwoWayObserver *observer, GArray *run) {
    for (; observer->shortened <= SIDE_FUTURE; observer->shortened++) {
        const Side side = observer->shortened;
        Half *own = &observer->leak[side], other;
        if (own->path->len == 1) continue;
        BitWord word;
        const Outcome outcome = find_half(observer, side, bits_of_one(observer->pivot, &word),
                                          left_by(observer, &observer->leak[!side]), SHORTEST, &other);
        if (outcome == OUTCOME_UNDECIDED) return false;
        if (outcome == OUTCOME_FOUND && other.path->len < own->path->len) *own = other;
    }
    write_run(observer, run);
    return true;
}
