#include "engine/search/observer_states.h"

/* An observed leading trace. */
typedef struct Member {
    size_t position; /* in the block */
    const Machine *machine;
    size_t first_preference;
} Member;

struct ObserverStates {
    BeliefSpace *space;
    size_t width;
    VECTOR(Member) members;
    Interner tuples;
    Interner preferences; /* the shape of a residual -> a Preference for each variable of each member */
    uint32_t last_shape;
    const Preference *last_preferences; /* for that shape, or NULL */
    State *merged;
};

ObserverStates *observer_states_new(Arena *arena, BeliefSpace *space) {
    const Block *leading = &space->query.blocks[0];
    ObserverStates *observers = ARENA_NEW(arena, ObserverStates, 1);
    *observers = (ObserverStates){
        .space = space, .width = leading->count, .merged = ARENA_NEW(arena, State, leading->count)};
    arena_adopt(arena, &observers->members, vector_clear);
    size_t variable_count = 0;
    for (size_t i = 0; i < leading->count; i++) {
        if (!query_observes(&space->query, leading->frames[i])) continue;
        const Machine *machine = space->query.machines[leading->frames[i]];
        *VECTOR_PUSH(&observers->members) = (Member){i, machine, variable_count};
        variable_count += observed_by(machine)->count;
    }
    if (!variable_count) return NULL;
    interner_init_in(arena, &observers->tuples, 0);
    interner_init_in(arena, &observers->preferences, variable_count * sizeof(Preference));
    return observers;
}

ObservedTuple observer_states_split(ObserverStates *observers, State *states) {
    const ObservedTuple tuple = interner_add(&observers->tuples, states, observers->width);
    VECTOR_EACH(const Member, member, &observers->members) {
        states[member->position] = state_unobserved(member->machine, states[member->position]);
    }
    return tuple;
}

const State *observer_states_of(const ObserverStates *observers, ObservedTuple tuple) {
    return observers->tuples.sequences[tuple]->words;
}

/* A belief with inner cases is no residual. What the whole body prefers holds for all that is left of it. */
static const Preference *preferences_of(ObserverStates *observers, Belief belief) {
    const Query *query = &observers->space->query;
    const Residuals *store = query->solver->store;
    const Residual residual = query->block_count == 1 ? belief : query->body;
    const uint32_t shape = residual_shape(store, residual);
    if (observers->last_preferences && observers->last_shape == shape) return observers->last_preferences;
    Preference *preferences;
    const bool is_known = interner_recall(&observers->preferences, &shape, 1, &preferences);
    observers->last_shape = shape;
    observers->last_preferences = preferences;
    if (is_known) return preferences;
    VECTOR_EACH(const Member, member, &observers->members) {
        observed_preferences(store, residual, member->machine, query->blocks[0].frames[member->position],
                             preferences + member->first_preference);
    }
    return preferences;
}

bool observer_states_dominate(ObserverStates *observers, ObservedTuple better, ObservedTuple worse,
                              Belief belief) {
    if (better == worse || !solver_tuning(observers->space->query.solver)->search_dominance)
        return better == worse;
    const Preference *preferences = preferences_of(observers, belief);
    VECTOR_EACH(const Member, member, &observers->members) {
        const State a = observer_states_of(observers, better)[member->position];
        const State b = observer_states_of(observers, worse)[member->position];
        if (a != b && !observed_is_as_good(member->machine, a, b, preferences + member->first_preference))
            return false;
    }
    return true;
}

bool observer_states_merge(ObserverStates *observers, ObservedTuple *tuple, ObservedTuple other,
                           Belief belief) {
    if (*tuple == other) return true;
    const Preference *preferences = preferences_of(observers, belief);
    State *merged =
        memcpy(observers->merged, observer_states_of(observers, *tuple), observers->width * sizeof(State));
    VECTOR_EACH(const Member, member, &observers->members) {
        State *state = &merged[member->position];
        const State second = observer_states_of(observers, other)[member->position];
        if (*state == second) continue;
        *state = observed_merge(member->machine, *state, second, preferences + member->first_preference);
        if (*state == NO_STATE) return false;
    }
    *tuple = interner_add(&observers->tuples, merged, observers->width);
    return true;
}

size_t observer_states_rank(ObserverStates *observers, ObservedTuple tuple, Belief belief) {
    const Preference *preferences = preferences_of(observers, belief);
    size_t rank = 0;
    VECTOR_EACH(const Member, member, &observers->members) {
        const State state = observer_states_of(observers, tuple)[member->position];
        if (state != NO_STATE)
            rank += observed_rank(member->machine, state, preferences + member->first_preference);
    }
    return rank;
}
