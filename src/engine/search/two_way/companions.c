#include "engine/search/two_way/companions.h"

enum { NODE_NANOSECONDS = 160, WORD_NANOSECONDS = 6, STATE_NANOSECONDS = 8, NEAR_STEPS = 16 };
enum { SHORT_SET_WORDS = 4 }; /* to move it takes less than to look its step up */

bool companions_apply(const Knowledge *knowledge) {
    for (size_t i = 0; i < knowledge->view_count; i++)
        if (knowledge->view[i]->support->acting) return false;
    return !knowledge->is_clockless;
}

Companions *companions_new(Arena *arena, const Machine *world, const Knowledge *knowledge, Bits barred,
                           Work *work) {
    Companions *companions = ARENA_NEW(arena, Companions, 1);
    *companions = (Companions){
        .world = world,
        .work = work,
        .barred = barred,
        .estimator = estimator_new(arena, world, knowledge, fact_monitor_new(arena, knowledge->fact),
                                   work->budget, &work->spent),
        .image = image_new(arena, world),
        .looks = arena_adopt(arena, g_new0(uint32_t, world->state_count), g_free),
        .distances =
            arena_adopt(arena, distances_from(world, world->initial, world->initial_count, NULL), g_free)};
    work_spend(work, world->state_count * STATE_NANOSECONDS);
    bitset_init_in(arena, &companions->initial, world->state_count);
    bitset_init_in(arena, &companions->moved, world->state_count);
    bitset_init_in(arena, &companions->neighbours, world->state_count);
    for (size_t i = 0; i < world->initial_count; i++) bitset_add(&companions->initial, world->initial[i]);
    set_table_init_in(arena, &companions->sets);
    interner_init_in(arena, &companions->steps, sizeof(uint32_t));
    return companions;
}

void companions_add_moved(Companions *companions, Side side, Bits from, BitSet *to) {
    (side == SIDE_PAST ? image_add_sources : image_add)(companions->image, from, to);
    work_spend(companions->work, (from.end - from.first) * WORD_NANOSECONDS);
    if (!companions->world->terrain) work_spend(companions->work, bits_count(from) * STATE_NANOSECONDS);
}

Bits companions_neighbours(Companions *companions, Side side, State state) {
    BitWord word;
    bitset_remove_all(&companions->neighbours);
    companions_add_moved(companions, side, bits_of_one(state, &word), &companions->neighbours);
    return bitset_bits(&companions->neighbours);
}

/* Those of `moved` that have the look. */
static uint32_t keep_alike(Companions *companions, uint32_t look) {
    bitset_intersect(&companions->moved, estimator_states_with(companions->estimator, look));
    bitset_subtract(&companions->moved, companions->barred);
    return set_table_take(&companions->sets, &companions->moved);
}

uint32_t companions_among(Companions *companions, Bits states, State real) {
    bitset_unite(&companions->moved, states);
    return keep_alike(companions, estimator_look(companions->estimator, real));
}

static uint32_t step_to_look(Companions *companions, Side side, uint32_t set, uint32_t look) {
    const Bits from = companions_bits(companions, set);
    const bool is_short = companions->world->terrain && from.end - from.first <= SHORT_SET_WORDS;
    uint32_t unkept, *next = &unkept;
    if (!is_short && interner_recall(&companions->steps, WORDS(side, set, look), &next)) return *next;
    companions_add_moved(companions, side, from, &companions->moved);
    return *next = keep_alike(companions, look);
}

uint32_t companions_step(Companions *companions, Side side, uint32_t set, State real) {
    if (!companions->looks[real]) companions->looks[real] = estimator_look(companions->estimator, real) + 1;
    const uint32_t look = companions->looks[real] - 1;
    CompanionStep *last = &companions->last_step;
    if (last->side != side || last->set != set || last->look != look)
        *last = (CompanionStep){side, set, look, step_to_look(companions, side, set, look)};
    return last->next;
}

bool companions_meet(Companions *companions, Bits a, Bits b) {
    bitset_unite_common(&companions->moved, a, b);
    work_spend(companions->work, STATE_NANOSECONDS + MIN(a.end - a.first, b.end - b.first));
    const bool meet = !bitset_is_empty(&companions->moved);
    bitset_remove_all(&companions->moved);
    return meet;
}

void companions_count_node(Companions *companions) {
    work_spend(companions->work, NODE_NANOSECONDS + companions->sets.words_read);
    companions->sets.words_read = 0;
}

Bits companions_along(Companions *companions, Side side, const GArray *path) {
    const State *states = (const State *)path->data, last = states[path->len - 1];
    const Bits ends = side == SIDE_PAST ? bitset_bits(&companions->initial)
                                        : estimator_states_with(companions->estimator,
                                                                estimator_look(companions->estimator, last));
    uint32_t set = companions_among(companions, ends, last);
    for (guint at = path->len - 1; at-- > 0;) {
        set = companions_step(companions, side == SIDE_PAST ? SIDE_FUTURE : SIDE_PAST, set, states[at]);
        companions_count_node(companions);
    }
    return companions_bits(companions, set);
}

State companions_nearest(Companions *companions, State state, Bits states) {
    g_auto(BitSet) ball = bitset_new(companions->world->state_count);
    bitset_add(&ball, state);
    State nearest = NO_BIT;
    for (size_t step = 0; step < NEAR_STEPS && nearest == NO_BIT; step++) {
        companions_add_moved(companions, SIDE_PAST, bitset_bits(&ball), &companions->moved);
        companions_add_moved(companions, SIDE_FUTURE, bitset_bits(&ball), &companions->moved);
        bitset_unite(&ball, bitset_bits(&companions->moved));
        bitset_intersect(&companions->moved, states);
        nearest = bits_next(bitset_bits(&companions->moved), 0);
        bitset_remove_all(&companions->moved);
    }
    return nearest == NO_BIT ? bits_next(states, 0) : nearest;
}
