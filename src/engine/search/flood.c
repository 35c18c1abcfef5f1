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
    CLOSE_FORMATIONS_PER_SIDE = 8,
    CLOSE_CASE_FORMATIONS = 200,
    TICKS_PER_VISIT = 2,
};

typedef struct Spot {
    Cell anchor;
    uint16_t formation, time;
} Spot;

typedef struct Stack {
    Spot *spots;
    size_t count, room;
} Stack;

struct Flood {
    const Query *query;
    Formations *formations;
    Arena *pages;
    size_t cell_count, visits;
    size_t close_formations; /* how many there may be while the traces keep together */
    Time horizon, rank;
    Stack *stacks; /* by the least step at which a spot may be done */
    Time highest;  /* the largest rank that was asked for */
    bool seeded;
};

/* One more than the earliest step known at which the formation is there, or 0. */
static inline unsigned time_at(const Formation *formation, Cell anchor) {
    const uint16_t *page = formation->times ? formation->times[anchor / PAGE_CELLS] : NULL;
    return page ? page[anchor % PAGE_CELLS] : 0;
}

static inline void reach(Flood *flood, Formation *formation, Cell anchor, Time time) {
    if (time_at(formation, anchor) - 1 <= (unsigned)time) return;
    const Time rank = MAX(time + formation_steps_left(formation, anchor), flood->rank);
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

bool flood_is_hopeless(const Flood *flood) {
    const Formations *formations = flood->formations;
    return formations->overgrown || flood->rank > LAST_TIME ||
           formations->situations->len > FREE_SITUATIONS + flood->visits / VISITS_PER_SITUATION;
}

static bool seed(void *context) {
    Flood *flood = context;
    Formations *formations = flood->formations;
    Cell anchor;
    Formation *formation = formation_at_start(formations, &anchor);
    formations->overgrown |= formations->all->len > FREE_SITUATIONS;
    if (formation != &formations->failed) reach(flood, formation, anchor, 0);
    return !formations->overgrown;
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

/* How the formation came to be there; of several ways, the one in which most traces wait. */
static const Arrival *way_back(Flood *flood, const Formation *formation, Cell anchor) {
    const unsigned time = time_at(formation, anchor);
    const Arrival *best = NULL;
    for (const Arrival *arrival = formation->arrivals; arrival; arrival = arrival->next) {
        const Cell before = anchor - arrival->turn.shift;
        Formation *from = arrival->from->formation;
        if (before >= flood->cell_count || time_at(from, before) - 1 >= time - 1) continue;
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

/* Returns the step at which they are done. */
static Time write_runs(Flood *flood, const Formation *formation, Cell anchor, Turn turn) {
    Solver *solver = flood->query->solver;
    Scene *scene = flood->formations->inner->scene;
    const Block *leading = &flood->query->blocks[0];
    g_autoptr(GArray) backwards = g_array_new(false, false, sizeof(Step));
    for (;;) {
        formation_stage(flood->formations, formation, anchor, turn);
        for (size_t i = 0; i < leading->count; i++)
            g_array_append_val(backwards, scene->steps[leading->frames[i]]);
        if (time_at(formation, anchor) == 1) break;
        const Arrival *arrival = way_back(flood, formation, anchor);
        formation = arrival->from->formation;
        turn = arrival->turn;
        anchor -= turn.shift;
    }
    scene_each_move(scene, leading, NULL, RESIDUAL_NOW, is_other_start,
                    &(Start){flood->formations, formation, anchor});
    const size_t length = backwards->len / leading->count;
    for (size_t i = 0; i < leading->count; i++) {
        GArray *run = g_array_set_size(solver->runs[leading->frames[i]], 0);
        for (size_t at = length; at--;)
            g_array_append_val(run, g_array_index(backwards, Step, at * leading->count + i));
        solver_trim_run(solver, leading->frames[i], scene->states[leading->frames[i]]);
    }
    return (Time)length - 1;
}

/* False if no spot is left. */
static inline bool take_next(Flood *flood, Spot *spot) {
    for (; flood->rank <= MIN(flood->highest, flood->horizon); flood->rank++) {
        Stack *stack = &flood->stacks[flood->rank];
        if (stack->count) return *spot = stack->spots[--stack->count], true;
        g_clear_pointer(&stack->spots, g_free);
        query_note(flood->query, flood->rank + 1);
    }
    return false;
}

Status flood_run(Flood *flood, Quota quota, bool patient, Time *done) {
    Solver *solver = flood->query->solver;
    const Formations *formations = flood->formations;
    const size_t most = patient ? MOST_FORMATIONS : flood->close_formations;
    if (!flood->seeded)
        scene_each_move(formations->inner->scene, &flood->query->blocks[0], NULL, RESIDUAL_NOW, seed, flood);
    flood->seeded = true;
    while (!flood_is_hopeless(flood) && formations->all->len < most && quota_take(&quota, solver)) {
        Spot spot;
        if (!take_next(flood, &spot)) return flood->highest > flood->horizon ? STATUS_OPEN : STATUS_NONE;
        Formation *formation = formations->all->pdata[spot.formation];
        if (time_at(formation, spot.anchor) != spot.time + 1U) continue;
        solver->ticks += TICKS_PER_VISIT;
        flood->visits++;
        const Turn *last = expand(flood, formation, spot);
        if (!last || solver_stopped(solver)) continue;
        *done = write_runs(flood, formation, spot.anchor, *last);
        return STATUS_FOUND;
    }
    return STATUS_OPEN;
}

Flood *flood_new(const Query *query) {
    Formations *formations = formations_new(query);
    if (!formations) return NULL;
    const Grid *grid = solver_machine(query->solver, query->blocks[0].frames[0])->grid;
    const Time horizon = MIN(query->horizon, LAST_TIME);
    Flood *flood = g_new(Flood, 1);
    *flood = (Flood){.query = query,
                     .formations = formations,
                     .pages = arena_new(),
                     .cell_count = grid->cell_count,
                     .close_formations =
                         query->block_count > 1
                             ? CLOSE_CASE_FORMATIONS
                             : CLOSE_FORMATIONS_PER_SIDE * (size_t)MAX(MAX(grid->width, grid->height), 128),
                     .horizon = horizon,
                     .stacks = g_new0(Stack, horizon + 1)};
    return flood;
}

void flood_free(Flood *flood) {
    if (!flood) return;
    for (Time rank = 0; rank <= MIN(flood->highest, flood->horizon); rank++)
        g_free(flood->stacks[rank].spots);
    g_free(flood->stacks);
    arena_free(flood->pages);
    formations_free(flood->formations);
    g_free(flood);
}
