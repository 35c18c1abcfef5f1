/* Each operator maps the arrivals at which a formula may start to those at which it may be done. Invariant:
 * wherever a run is then, the list has its state with the same time or an earlier one. So windows never close
 * here, a trace may wait anywhere, and `*` may go on from any step at which its left side could be done. */
#include "check/arrival.h"

#include "model/joint_step.h"
#include <string.h>

enum { BYTES_PER_NANOSECOND = 4, CELL_NANOSECONDS = 5, MOVE_NANOSECONDS = 6, EVALUATION_NANOSECONDS = 20 };

typedef struct Arrival {
    State state;
    Time time;
} Arrival;

/* Arrival, in the order of time. */
typedef GArray Arrivals;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arrivals, g_array_unref)

/* A byte for each state: 1 or 0. */
typedef uint8_t Mask;

typedef struct Search {
    const Machine *machine;
    const Machine *abstracted; /* NULL, or the machine whose abstraction that is */
    Time limit;                /* arrivals from then on are dropped */
    Progression *progression;
    Allowance *allowance;
    Step *moves;
    State *queue;
} Search;

static Arrivals *arrivals_new(void) { return g_array_new(false, false, sizeof(Arrival)); }

static Arrival *arrival_at(const Arrivals *arrivals, size_t index) {
    return &g_array_index(arrivals, Arrival, index);
}

static Time first_time(const Search *search, const Arrivals *arrivals) {
    return arrivals->len ? MIN(arrival_at(arrivals, 0)->time, search->limit) : search->limit;
}

static Mask *mask_copy(const Search *search, const Mask *mask) {
    allowance_take(search->allowance, search->machine->state_count / BYTES_PER_NANOSECOND);
    return g_memdup2(mask, search->machine->state_count);
}

/* The states lie map after map, and a crashed one is in no region. */
static void keep_region(const Machine *machine, const CellSet *region, bool value, Mask *mask) {
    const size_t cells = machine->grid->cell_count;
    for (size_t first = 0; first < machine->state_count; first += cells) {
        const bool has_crashed = machine_value(machine, VAR_CRASHED, (Step){.state = (State)first});
        if (!value) {
            if (!has_crashed) cell_set_paint(region, mask + first, 0);
            continue;
        }
        size_t gap = 0;
        for (const CellRun *run = region->runs; !has_crashed && run < region->runs + region->run_count;
             run++) {
            memset(mask + first + gap, 0, run->first - gap);
            gap = run->first + run->length;
        }
        memset(mask + first + gap, 0, cells - gap);
    }
}

/* Clears the states in which the state formula does not have that value, whatever the action and
 * whatever an observer knows. */
static void keep_where(const Search *search, const Expr *state, bool value, Mask *mask) {
    const Machine *machine = search->machine;
    const bool is_named = state->op == EXPR_VAR && !expr_is_knowledge(state);
    const CellSet *region = is_named ? machine_region(machine, state->variable) : NULL;
    if (state->op == EXPR_NOT) {
        keep_where(search, state->args[0], !value, mask);
    } else if (state->op == (value ? EXPR_AND : EXPR_OR)) {
        for (size_t i = 0; i < state->count; i++) keep_where(search, state->args[i], value, mask);
    } else if (region) {
        keep_region(machine, region, value, mask);
    } else if (!progression_state_reads(search->progression, state).actions &&
               (!search->abstracted || machine_abstraction_keeps(search->abstracted, state)) &&
               allowance_take(search->allowance, machine->state_count * EVALUATION_NANOSECONDS)) {
        for (State at = 0; at < machine->state_count; at++)
            if (mask[at]) mask[at] = machine_evaluate(machine, state, (Step){.state = at, .to = at}) == value;
    }
}

static Mask *mask_where(const Search *search, const Mask *allowed, const Expr *state) {
    Mask *mask = mask_copy(search, allowed);
    keep_where(search, state, true, mask);
    return mask;
}

static Arrivals *within_mask(const Search *search, const Arrivals *arrivals, const Mask *mask) {
    Arrivals *kept = arrivals_new();
    allowance_take(search->allowance, arrivals->len * MOVE_NANOSECONDS);
    for (size_t i = 0; i < arrivals->len; i++)
        if (mask[arrival_at(arrivals, i)->state]) g_array_append_vals(kept, arrival_at(arrivals, i), 1);
    return kept;
}

/* Each of these two appends the unseen successors of the queue's states from `head` to `tail`, and returns
 * its new end. On a terrain, walls are never unseen. */
static size_t expand_cells(const Search *search, size_t head, size_t tail, Mask *restrict unseen) {
    const Terrain *terrain = search->machine->terrain;
    State *restrict queue = search->queue;
    const size_t end = tail;
    for (size_t i = 0; i < terrain->move_count; i++) {
        const GridMove move = terrain->moves[i];
        const bool is_diagonal = move.dx && move.dy;
        for (size_t at = head; move.offset && at < end; at++) {
            const Cell to = queue[at] + (Cell)move.offset;
            if (is_diagonal && !terrain_passes(terrain, queue[at], &move)) continue;
            queue[tail] = to;
            tail += unseen[to];
            unseen[to] = 0;
        }
    }
    allowance_take(search->allowance, (end - head) * CELL_NANOSECONDS);
    return tail;
}

static size_t expand_states(const Search *search, size_t head, size_t tail, Mask *unseen) {
    for (const size_t end = tail; head < end; head++) {
        const size_t count = machine_moves(search->machine, search->queue[head], search->moves);
        for (const Step *move = search->moves; move < search->moves + count; move++) {
            if (unseen[move->to]) search->queue[tail++] = move->to;
            unseen[move->to] = 0;
        }
        allowance_take(search->allowance, count * MOVE_NANOSECONDS);
    }
    return tail;
}

/* Whether its states are just the cells of its terrain. */
static bool is_plain_grid(const Machine *machine) {
    return machine->terrain && machine->terrain->is_plain && machine->terrain->mode_count == 1;
}

static size_t count_states(const Search *search, const Mask *mask) {
    const Mask *end = mask + search->machine->state_count;
    size_t count = 0;
    for (const Mask *at = mask; (at = memchr(at, 1, (size_t)(end - at))); at++) count++;
    allowance_take(search->allowance, count * MOVE_NANOSECONDS);
    return count;
}

/* The first arrival at each state of `wanted`, going through `allowed`, and `delay` steps or more after the
 * first source. */
static Arrivals *spread(const Search *search, const Arrivals *sources, const Mask *allowed,
                        const Mask *wanted, Time delay) {
    Arrivals *found = arrivals_new();
    g_autofree Mask *unseen = mask_copy(search, allowed);
    const size_t wanted_count = count_states(search, wanted);
    const Time soonest = first_time(search, sources) + delay;
    size_t next = 0, head = 0, tail = 0;
    for (Time time = 0; (head < tail || next < sources->len) && found->len < wanted_count; time++) {
        if (head == tail) time = arrival_at(sources, next)->time;
        if (MAX(time, soonest) >= search->limit || allowance_spent(search->allowance)) break;
        for (; next < sources->len && arrival_at(sources, next)->time <= time; next++) {
            const State source = arrival_at(sources, next)->state;
            if (unseen[source]) search->queue[tail++] = source;
            unseen[source] = 0;
        }
        for (const State *state = search->queue + head; state < search->queue + tail; state++)
            if (wanted[*state]) g_array_append_vals(found, &(Arrival){*state, MAX(time, soonest)}, 1);
        const size_t end = tail;
        tail = (is_plain_grid(search->machine) ? expand_cells : expand_states)(search, head, tail, unseen);
        head = end;
    }
    return found;
}

static Arrivals *one_step_on(const Search *search, const Arrivals *arrivals) {
    Arrivals *next = arrivals_new();
    for (size_t i = 0; i < arrivals->len; i++) {
        const Arrival from = *arrival_at(arrivals, i);
        const size_t count = machine_moves(search->machine, from.state, search->moves);
        if (!allowance_take(search->allowance, count * EVALUATION_NANOSECONDS)) break;
        for (size_t k = 0; k < count; k++)
            g_array_append_vals(next, &(Arrival){search->moves[k].to, from.time + 1}, 1);
    }
    return next;
}

static Arrivals *ends_of(const Search *search, const Formula *formula, const Arrivals *starts,
                         const Mask *allowed);

/* The body of a hold or a window, started `delay` steps or more later. */
static Arrivals *ends_of_body(const Search *search, const Formula *body, const Arrivals *starts,
                              const Mask *allowed, Time delay) {
    const Formula *first = body;
    while (first->op == FORMULA_HOLD || first->op == FORMULA_CONCAT) first = first->args[0];
    g_autofree Mask *wanted = first->state ? mask_where(search, allowed, first->state) : NULL;
    g_autoptr(Arrivals) later = spread(search, starts, allowed, wanted ? wanted : allowed, delay);
    return ends_of(search, body, later, allowed);
}

static Arrivals *ends_of_hold(const Search *search, const Formula *hold, const Arrivals *starts,
                              const Mask *allowed) {
    if (hold->args[0]->op == FORMULA_STATE) {
        g_autofree Mask *inside = mask_where(search, allowed, hold->args[0]->state);
        g_autoptr(Arrivals) entered = within_mask(search, starts, inside);
        return spread(search, entered, inside, inside, hold->high);
    }
    g_autoptr(Arrivals) last = ends_of_body(search, hold->args[0], starts, allowed, hold->high);
    return spread(search, last, allowed, allowed, 0);
}

static Arrivals *ends_of_chain(const Search *search, const Formula *chain, const Arrivals *starts,
                               const Mask *allowed) {
    Arrivals *ends = ends_of(search, chain->args[0], starts, allowed);
    for (size_t i = 1; i < chain->count && ends->len; i++) {
        g_autoptr(Arrivals) next = one_step_on(search, ends);
        g_array_unref(ends);
        ends = ends_of(search, chain->args[i], next, allowed);
    }
    return ends;
}

/* A conjunction is done at or after the end of the part that is slowest to be done. */
static Arrivals *ends_of_all(const Search *search, const Formula *all, const Arrivals *starts,
                             const Mask *allowed) {
    g_autoptr(Arrivals) slowest = NULL;
    for (size_t i = 0; i < all->count; i++) {
        g_autoptr(Arrivals) ends = ends_of(search, all->args[i], starts, allowed);
        if (slowest && first_time(search, ends) <= first_time(search, slowest)) continue;
        if (slowest) g_array_unref(slowest);
        slowest = g_steal_pointer(&ends);
    }
    return spread(search, slowest, allowed, allowed, 0);
}

static int compare_times(const void *left, const void *right) {
    return ((const Arrival *)left)->time - ((const Arrival *)right)->time;
}

static Arrivals *ends_of_any(const Search *search, const Formula *any, const Arrivals *starts,
                             const Mask *allowed) {
    Arrivals *all = arrivals_new();
    for (size_t i = 0; i < any->count; i++) {
        g_autoptr(Arrivals) ends = ends_of(search, any->args[i], starts, allowed);
        g_array_append_vals(all, ends->data, ends->len);
    }
    if (allowance_take(search->allowance, (size_t)all->len * g_bit_storage(all->len) * MOVE_NANOSECONDS))
        g_array_sort(all, compare_times);
    return all;
}

/* `allowed` has the states that the guards around the formula permit. */
static Arrivals *ends_of(const Search *search, const Formula *formula, const Arrivals *starts,
                         const Mask *allowed) {
    if (!starts->len || allowance_spent(search->allowance)) return arrivals_new();
    g_autofree Mask *mask = formula->state ? mask_where(search, allowed, formula->state) : NULL;
    switch (formula->op) {
    case FORMULA_STATE: return within_mask(search, starts, mask);
    case FORMULA_HOLD: return ends_of_hold(search, formula, starts, allowed);
    case FORMULA_WITHIN: return ends_of_body(search, formula->args[0], starts, allowed, formula->low);
    case FORMULA_CONCAT: return ends_of_chain(search, formula, starts, allowed);
    case FORMULA_AND: return ends_of_all(search, formula, starts, allowed);
    case FORMULA_OR: return ends_of_any(search, formula, starts, allowed);
    case FORMULA_NOT: return spread(search, starts, allowed, allowed, formula->bound);
    case FORMULA_WHILE: return ends_of(search, formula->args[0], starts, mask);
    default: return ends_of(search, formula->args[0], starts, allowed);
    }
}

Time arrival_bound(const Machine *machine, const State *starts, size_t count, const Formula *formula,
                   Time limit, Progression *progression, Allowance *allowance) {
    const bool is_too_large = !machine_can_list_states(machine) ||
                              (int64_t)machine->state_count * EVALUATION_NANOSECONDS > allowance->nanoseconds;
    const Machine *abstracted = machine->abstraction && is_too_large ? machine : NULL;
    if (abstracted) machine = machine->abstraction;
    if (!allowance_take(allowance, machine->state_count + count * MOVE_NANOSECONDS)) return 0;
    g_autofree Step *moves = g_new(Step, machine->most_moves);
    g_autofree State *queue = g_new(State, machine->state_count + 1);
    g_autofree Mask *everywhere = memset(g_malloc(machine->state_count), 1, machine->state_count);
    if (is_plain_grid(machine)) memcpy(everywhere, machine->terrain->open, machine->state_count);
    const Search search = {machine, abstracted, limit, progression, allowance, moves, queue};
    g_autoptr(Arrivals) first = arrivals_new();
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(
            first, &(Arrival){abstracted ? machine_abstract_state(abstracted, starts[i]) : starts[i], 0}, 1);
    g_autoptr(Arrivals) ends = ends_of(&search, formula, first, everywhere);
    return first_time(&search, ends);
}
