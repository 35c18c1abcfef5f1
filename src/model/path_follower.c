/* A depth-first search for a cycle over pairs of a place on the path and a state. */
#include "model/path_follower.h"

#include "base/interner.h"
#include "model/follower.h"
#include "model/refusal.h"

typedef struct Visit {
    uint32_t index; /* on the path */
    State state;
    uint32_t tried; /* of its steps */
    bool is_dead;
    Symbol action; /* of the step tried last, and the visit that this leads to */
    uint32_t next;
} Visit;

typedef struct PathSearch {
    const Machine *base;
    const Path *path;
    Symbol stay;
    bool has_stay; /* among the agent's moves */
    Interner numbers;
    GArray *visits, *stack;
    Step *moves;
    GArray *stuck; /* the states that got furthest, and could not go on */
    size_t stuck_depth, stuck_index;
} PathSearch;

static Visit *visit_at(const PathSearch *search, uint32_t number) {
    return &g_array_index(search->visits, Visit, number);
}

static size_t index_after(const Path *path, size_t index) {
    return index + 1 < path->length ? index + 1 : path->loops ? 0 : index;
}

/* Pushes a visit that is new. */
static uint32_t enter(PathSearch *search, size_t index, State state) {
    const uint32_t number = interner_add(&search->numbers, WORDS((uint32_t)index, state));
    if (number < search->visits->len) return number;
    g_array_append_vals(search->visits, &(Visit){.index = (uint32_t)index, .state = state}, 1);
    g_array_append_val(search->stack, number);
    return number;
}

/* The steps to the next cell, `stay` first. An agent may stay though its moves lack that, and at the end of
 * its path also though its rules block it. */
static size_t list_steps(const PathSearch *search, const Visit *visit) {
    const size_t next = index_after(search->path, visit->index);
    const Cell to = search->path->cells[next];
    Step *steps = search->moves + 1;
    size_t count = 0;
    search->moves[0] = (Step){visit->state, search->stay, visit->state};
    bool stays = to == search->path->cells[visit->index] && (!search->has_stay || next == visit->index);
    for (size_t i = 0, all = machine_moves(search->base, visit->state, steps); i < all; i++) {
        if (machine_pos(search->base, steps[i].to) != to) continue;
        if (steps[i].action == search->stay)
            search->moves[0] = steps[i], stays = true;
        else
            steps[count++] = steps[i];
    }
    if (!stays) memmove(search->moves, steps, count * sizeof *steps);
    return count + stays;
}

static void note_dead_end(PathSearch *search, const Visit *visit) {
    if (search->stack->len < search->stuck_depth) return;
    if (search->stack->len > search->stuck_depth) g_array_set_size(search->stuck, 0);
    search->stuck_depth = search->stack->len;
    search->stuck_index = visit->index;
    g_array_append_val(search->stuck, visit->state);
}

/* A visit that is met again and is not dead lies on a run. False past the limit. */
static bool search_from(PathSearch *search, State initial, GArray *starts) {
    const uint32_t start = enter(search, 0, initial);
    while (search->stack->len) {
        if (search->visits->len > LIMIT_PLAN_STATES) return false;
        const uint32_t number = g_array_index(search->stack, uint32_t, search->stack->len - 1);
        Visit *visit = visit_at(search, number);
        const size_t count = list_steps(search, visit);
        if (!count) note_dead_end(search, visit);
        if (visit->tried == count) {
            visit->is_dead = true;
            g_array_set_size(search->stack, search->stack->len - 1);
            continue;
        }
        const Step step = search->moves[visit->tried++];
        const guint known = search->visits->len;
        const uint32_t next = enter(search, index_after(search->path, visit->index), step.to);
        visit_at(search, number)->action = step.action;
        visit_at(search, number)->next = next;
        if (next < known && !visit_at(search, next)->is_dead) g_array_set_size(search->stack, 0);
    }
    if (!visit_at(search, start)->is_dead) g_array_append_val(starts, start);
    return true;
}

static Machine *machine_of_visits(const PathSearch *search, GArray *starts) {
    g_autofree State *numbers = g_new(State, search->visits->len);
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));
    State count = 0;
    for (uint32_t i = 0; i < search->visits->len; i++)
        numbers[i] = visit_at(search, i)->is_dead ? NO_STATE : count++;
    for (uint32_t i = 0; i < search->visits->len; i++) {
        const Visit *visit = visit_at(search, i);
        if (!visit->is_dead)
            g_array_append_vals(steps, (&(Step){visit->state, visit->action, numbers[visit->next]}), 1);
    }
    State *initial = (State *)starts->data;
    for (guint i = 0; i < starts->len; i++) initial[i] = numbers[initial[i]];
    return follower_of_lassos(search->base, (const Step *)steps->data, steps->len, initial, starts->len);
}

static bool lists_action(const Terrain *terrain, Symbol action) {
    for (size_t i = 0; i < terrain->move_count; i++)
        if (terrain->moves[i].action == action) return true;
    return false;
}

Machine *path_follower_new(const Machine *base, const Path *path, PathFault *fault) {
    g_autoptr(Arena) arena = arena_new();
    const Symbol stay = symbol_intern("stay");
    PathSearch search = {.base = base,
                         .path = path,
                         .stay = stay,
                         .has_stay = lists_action(machine_terrain(base), stay),
                         .numbers = interner_new(0),
                         .visits = arena_array(arena, sizeof(Visit)),
                         .stack = arena_array(arena, sizeof(uint32_t)),
                         .moves = ARENA_NEW(arena, Step, base->most_moves + 1),
                         .stuck = arena_array(arena, sizeof(State))};
    GArray *starts = arena_array(arena, sizeof(State));
    bool is_whole = true;
    for (size_t i = 0; i < base->initial_count && is_whole; i++)
        is_whole = search_from(&search, base->initial[i], starts);
    interner_clear(&search.numbers);
    if (is_whole && starts->len) return machine_of_visits(&search, starts);
    fault->index = search.stuck_index;
    fault->reason =
        is_whole
            ? refusal_of_cell(base, (const State *)search.stuck->data, search.stuck->len,
                              path->cells[index_after(path, search.stuck_index)], &(bool){false})
            : g_strdup_printf("with its values it has more states than the limit of %d", LIMIT_PLAN_STATES);
    return NULL;
}
