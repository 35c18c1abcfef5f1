#include "engine/search/flood.h"

#include "engine/search/formation.h"
#include <string.h>

enum {
    PAGE_CELLS = 512, /* a formation's times are allotted a page at a time */
    LAST_TIME = UINT16_MAX - 2,
    MOST_FORMATIONS = UINT16_MAX,
    /* It gives up once it has more situations than this, and one for so many visits. */
    FREE_SITUATIONS = 1500,
    VISITS_PER_SITUATION = 24,
    VISITS_PER_CHECK = 256,
};

typedef struct Spot {
    Cell anchor;
    uint16_t formation, time;
} Spot;

typedef struct Stack {
    Spot *spots;
    size_t count, room;
} Stack;

typedef struct Flood {
    const Query *query;
    Formations *formations;
    Arena *pages;
    size_t cell_count, visits;
    Time horizon, rank;
    Stack *stacks; /* by the least step at which a spot may be done */
    Time highest;  /* the largest rank that was asked for */
} Flood;

/* One more than the earliest step known at which the formation is there, or 0. */
static inline unsigned time_at(const Formation *formation, Cell anchor) {
    const uint16_t *page = formation->times ? formation->times[anchor / PAGE_CELLS] : NULL;
    return page ? page[anchor % PAGE_CELLS] : 0;
}

static inline void reach(Flood *flood, Formation *formation, Cell anchor, Time time) {
    if (time_at(formation, anchor) - 1 <= (unsigned)time) return;
    Time steps = 0;
    for (size_t i = 0; i < formation->prospect_count; i++) {
        const Prospect *prospect = &formation->prospects[i];
        const Time own = estimate_at(prospect->estimate, prospect->offsets, anchor).steps;
        steps = MAX(steps, own);
    }
    const Time rank = MAX(time + steps, flood->rank);
    if (rank > flood->query->horizon) return;
    flood->highest = MAX(flood->highest, rank);
    if (rank > flood->horizon) return;

    if (!formation->times)
        formation->times = ARENA_NEW(flood->pages, uint16_t *, flood->cell_count / PAGE_CELLS + 1);
    uint16_t **page = &formation->times[anchor / PAGE_CELLS];
    if (!*page) *page = ARENA_NEW(flood->pages, uint16_t, PAGE_CELLS);
    (*page)[anchor % PAGE_CELLS] = time + 1;
    Stack *stack = &flood->stacks[rank];
    if (stack->count == stack->room)
        stack->spots = g_renew(Spot, stack->spots, stack->room = 2 * stack->room + 16);
    stack->spots[stack->count++] = (Spot){anchor, formation->id, time};
}

static bool is_hopeless(const Flood *flood) {
    const Formations *formations = flood->formations;
    return formations->overgrown || formations->all->len >= MOST_FORMATIONS ||
           formations->situations->len > FREE_SITUATIONS + flood->visits / VISITS_PER_SITUATION ||
           solver_stopped(flood->query->solver);
}

static bool seed(void *context) {
    Flood *flood = context;
    Formations *formations = flood->formations;
    Cell anchor;
    Formation *formation = formation_at_start(formations, &anchor);
    formations->overgrown |= formations->all->len > FREE_SITUATIONS;
    if (formation != &formations->failed) reach(flood, formation, anchor, 0);
    return !is_hopeless(flood);
}

/* The turn that is done, or NULL. */
static const Turn *expand(Flood *flood, Formation *formation, Spot spot) {
    Formations *formations = flood->formations;
    uint64_t exits;
    Situation *situation = formation_at(formations, formation, spot.anchor, &exits);
    for (Turn *turn = situation->turns; turn < situation->turns + situation->turn_count; turn++) {
        if (turn->exits & ~exits) continue;
        if (G_UNLIKELY(!turn->to)) {
            formation_try(formations, situation, spot.anchor, turn);
            formations->overgrown |= formations->all->len >= MOST_FORMATIONS;
            if (turn->to == &formations->done) return turn;
            if (turn->to == &formations->failed || formations->overgrown) {
                memmove(turn, turn + 1, (situation->turns + --situation->turn_count - turn) * sizeof *turn);
                turn--;
                continue;
            }
        }
        reach(flood, turn->to, spot.anchor + turn->shift, spot.time + 1);
    }
    return NULL;
}

/* How the formation came to be there at that time; of several ways, the one in which most traces wait. */
static const Arrival *way_back(Flood *flood, const Formation *formation, Cell anchor, Time time) {
    const Arrival *best = NULL;
    for (const Arrival *arrival = formation->arrivals; arrival; arrival = arrival->next) {
        const Cell before = anchor - arrival->turn.shift;
        Formation *from = arrival->from->formation;
        if (before >= flood->cell_count || time_at(from, before) != (unsigned)time) continue;
        if (best && best->turn.moving <= arrival->turn.moving) continue;
        uint64_t exits;
        if (formation_at(flood->formations, from, before, &exits) == arrival->from &&
            !(arrival->turn.exits & ~exits))
            best = arrival;
    }
    return best;
}

typedef struct Start {
    Formations *formations;
    const Formation *formation;
    Cell anchor;
} Start;

static bool is_other_start(void *context) {
    const Start *start = context;
    Cell anchor;
    return formation_at_start(start->formations, &anchor) != start->formation || anchor != start->anchor;
}

static void write_runs(Flood *flood, const Formation *formation, Spot spot, Turn turn) {
    Solver *solver = flood->query->solver;
    const Block *leading = &flood->query->blocks[0];
    for (size_t i = 0; i < leading->count; i++)
        g_array_set_size(solver->runs[leading->frames[i]], spot.time + 1);
    for (Time time = spot.time;; time--) {
        formation_stage(flood->formations, formation, spot.anchor, turn);
        for (size_t i = 0; i < leading->count; i++)
            g_array_index(solver->runs[leading->frames[i]], Step, time) =
                flood->formations->inner->scene->steps[leading->frames[i]];
        if (time == 0) break;
        const Arrival *arrival = way_back(flood, formation, spot.anchor, time);
        formation = arrival->from->formation;
        turn = arrival->turn;
        spot.anchor -= turn.shift;
    }
    Scene *scene = flood->formations->inner->scene;
    scene_each_move(scene, leading, NULL, RESIDUAL_NOW, is_other_start,
                    &(Start){flood->formations, formation, spot.anchor});
    for (size_t i = 0; i < leading->count; i++)
        solver_trim_run(solver, leading->frames[i], scene->states[leading->frames[i]]);
}

static Status run(Flood *flood, Time *done) {
    Solver *solver = flood->query->solver;
    for (; flood->rank <= MIN(flood->highest, flood->horizon); flood->rank++) {
        Stack *stack = &flood->stacks[flood->rank];
        while (stack->count) {
            const Spot spot = stack->spots[--stack->count];
            Formation *formation = flood->formations->all->pdata[spot.formation];
            if (time_at(formation, spot.anchor) != spot.time + 1U) continue;
            const Turn *last = expand(flood, formation, spot);
            solver->ticks += 2;
            solver->expanded++;
            if ((flood->visits++ % VISITS_PER_CHECK == 0 || flood->formations->overgrown) &&
                is_hopeless(flood))
                return STATUS_OPEN;
            if (!last) continue;
            write_runs(flood, formation, spot, *last);
            *done = spot.time;
            return STATUS_FOUND;
        }
        g_clear_pointer(&stack->spots, g_free);
        query_note(flood->query, flood->rank + 1);
    }
    return flood->highest > flood->horizon ? STATUS_OPEN : STATUS_NONE;
}

Status flood_solve(const Query *query, Time *done) {
    g_autoptr(Formations) formations = formations_new(query);
    if (!formations) return STATUS_OPEN;
    g_autoptr(Arena) pages = arena_new();
    Flood flood = {.query = query,
                   .formations = formations,
                   .pages = pages,
                   .cell_count = solver_machine(query->solver, query->blocks[0].frames[0])->grid->cell_count,
                   .horizon = MIN(query->horizon, LAST_TIME)};
    flood.stacks = g_new0(Stack, flood.horizon + 1);
    const bool seeded =
        scene_each_move(formations->inner->scene, &query->blocks[0], NULL, RESIDUAL_NOW, seed, &flood);
    const Status status = seeded ? run(&flood, done) : STATUS_OPEN;
    for (Time rank = 0; rank <= MIN(flood.highest, flood.horizon); rank++) g_free(flood.stacks[rank].spots);
    g_free(flood.stacks);
    return status;
}
