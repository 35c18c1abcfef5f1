#include "engine/search/symmetry/offset_astar.h"

#include "engine/search/anytime.h"
#include "engine/search/symmetry/formation.h"

enum {
    PAGE_CELLS = 512, /* a formation's times are allotted a page at a time */
    LAST_TIME = UINT16_MAX - 2,
    MOST_FORMATIONS = UINT16_MAX,
    VISIT_NANOSECONDS = 64,
    PAGE_NANOSECONDS = 1024,
};

typedef struct OffsetNode {
    Cell anchor;
    uint16_t formation, time;
} OffsetNode;

typedef VECTOR(OffsetNode) Bucket;

struct OffsetAStar {
    const Query *query;
    Formations *formations;
    Arena *arena;
    size_t cell_count, visits;
    size_t close_formations; /* how many there may be while the traces keep together */
    Time horizon, rank;
    Bucket *buckets; /* by the least step at which a node may be done */
    Time highest;    /* the largest rank that was asked for */
    bool seeded;
};

/* One more than the earliest step known at which the formation is there, or 0. */
static inline unsigned time_at(const Formation *formation, Cell anchor) {
    const uint16_t *page = formation->times ? formation->times[anchor / PAGE_CELLS] : NULL;
    return page ? page[anchor % PAGE_CELLS] : 0;
}

static inline void reach(OffsetAStar *search, Formation *formation, Cell anchor, Time time) {
    if (time_at(formation, anchor) - 1 <= (unsigned)time) return;
    const Time rank = MAX(time + formation_steps_left(formation, anchor), search->rank);
    if (rank > search->query->horizon) return;
    search->highest = MAX(search->highest, rank);
    if (rank > search->horizon) return;

    if (!formation->times)
        formation->times = ARENA_NEW(search->arena, uint16_t *, search->cell_count / PAGE_CELLS + 1);
    uint16_t **page = &formation->times[anchor / PAGE_CELLS];
    if (!*page) {
        *page = ARENA_NEW(search->arena, uint16_t, PAGE_CELLS);
        work_spend(&search->query->solver->work, PAGE_NANOSECONDS);
    }
    (*page)[anchor % PAGE_CELLS] = time + 1;
    *VECTOR_PUSH(&search->buckets[rank]) = (OffsetNode){anchor, formation->id, time};
}

Time offset_astar_rank(const OffsetAStar *search) { return search->rank; }

bool offset_astar_is_hopeless(const OffsetAStar *search) {
    const Formations *formations = search->formations;
    const Tuning *tuning = solver_tuning(search->query->solver);
    const uint64_t visits_per_view =
        search->query->block_count > 1 ? tuning->visits_per_view_with_cases : tuning->visits_per_local_view;
    return formations->too_large || search->rank > LAST_TIME ||
           formations->views.count > tuning->free_local_views + search->visits / visits_per_view;
}

static bool seed(void *context) {
    OffsetAStar *search = context;
    Formations *formations = search->formations;
    Cell anchor;
    Formation *formation = formation_at_start(formations, &anchor);
    formations->too_large |= formations->all->len > solver_tuning(search->query->solver)->free_local_views;
    if (formation != &formations->failed) reach(search, formation, anchor, 0);
    return !formations->too_large;
}

/* The move that is done, or NULL. */
static const FormationMove *expand(OffsetAStar *search, Formation *formation, OffsetNode node) {
    Formations *formations = search->formations;
    uint64_t exits;
    LocalView *view = formation_view_at(formations, formation, node.anchor, &exits);
    for (FormationMove *move = view->moves; move < view->moves + view->move_count; move++) {
        if (move->exits & ~exits) continue;
        if (G_UNLIKELY(!move->to)) {
            formation_try(formations, view, node.anchor, move);
            formations->too_large |= formations->all->len >= MOST_FORMATIONS;
            if (move->to == &formations->done) return move;
            if (move->to == &formations->failed || formations->too_large) {
                view->move_count--;
                memmove(move, move + 1, (view->moves + view->move_count - move) * sizeof *move);
                move--;
                continue;
            }
        }
        reach(search, move->to, node.anchor + move->shift, node.time + 1);
    }
    return NULL;
}

/* How the formation came to be there; of several ways, the one in which most traces wait. */
static const IncomingMove *predecessor(OffsetAStar *search, const Formation *formation, Cell anchor) {
    const unsigned time = time_at(formation, anchor);
    const IncomingMove *best = NULL;
    for (const IncomingMove *incoming = formation->incoming; incoming; incoming = incoming->next) {
        const Cell before = anchor - incoming->move.shift;
        Formation *from = incoming->from->formation;
        if (before >= search->cell_count || time_at(from, before) - 1 >= time - 1) continue;
        if (best && best->move.moving <= incoming->move.moving) continue;
        uint64_t exits;
        if (formation_view_at(search->formations, from, before, &exits) == incoming->from &&
            !(incoming->move.exits & ~exits))
            best = incoming;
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
static Time write_runs(OffsetAStar *search, const Formation *formation, Cell anchor, FormationMove move) {
    Solver *solver = search->query->solver;
    JointMove *joint = search->formations->space->move;
    const Block *leading = &search->query->blocks[0];
    g_autoptr(GArray) backwards = g_array_new(false, false, sizeof(Step));
    for (;;) {
        formation_stage(search->formations, formation, anchor, move);
        for (size_t i = 0; i < leading->count; i++)
            g_array_append_val(backwards, joint->tried.steps[leading->frames[i]]);
        if (time_at(formation, anchor) == 1) break;
        const IncomingMove *incoming = predecessor(search, formation, anchor);
        formation = incoming->from->formation;
        move = incoming->move;
        anchor -= move.shift;
    }
    joint_move_each(joint, leading, NULL, RESIDUAL_NOW, is_other_start,
                    &(Start){search->formations, formation, anchor});
    if (solver_stopped(solver)) return NEVER;
    const size_t length = backwards->len / leading->count;
    for (size_t i = 0; i < leading->count; i++) {
        GArray *run = g_array_set_size(solver->runs[leading->frames[i]], 0);
        for (size_t at = length; at--;)
            g_array_append_val(run, g_array_index(backwards, Step, at * leading->count + i));
        solver_trim_run(solver, leading->frames[i], joint->tried.steps[leading->frames[i]].to);
    }
    return (Time)length - 1;
}

/* False if no node is left. */
static inline bool take_next(OffsetAStar *search, OffsetNode *node) {
    for (; search->rank <= MIN(search->highest, search->horizon); search->rank++) {
        Bucket *bucket = &search->buckets[search->rank];
        if (bucket->count) {
            *node = bucket->items[--bucket->count];
            return true;
        }
        vector_clear(bucket);
        *bucket = (Bucket){0};
        anytime_note(search->query, search->rank + 1);
    }
    return false;
}

Outcome offset_astar_run(OffsetAStar *search, Quota quota, Time *done) {
    Solver *solver = search->query->solver;
    const Formations *formations = search->formations;
    const size_t most = quota.expansions == SIZE_MAX ? MOST_FORMATIONS : search->close_formations;
    if (!search->seeded)
        joint_move_each(formations->space->move, &search->query->blocks[0], NULL, RESIDUAL_NOW, seed, search);
    search->seeded = true;
    while (!offset_astar_is_hopeless(search) && formations->all->len < most && quota_take(&quota, solver)) {
        OffsetNode node;
        if (!take_next(search, &node))
            return search->highest > search->horizon ? OUTCOME_UNDECIDED : OUTCOME_NONE_EXISTS;
        Formation *formation = formations->all->pdata[node.formation];
        if (time_at(formation, node.anchor) != node.time + 1U) continue;
        work_spend(&solver->work, VISIT_NANOSECONDS);
        search->visits++;
        const FormationMove *last = expand(search, formation, node);
        if (!last || solver_stopped(solver)) continue;
        *done = write_runs(search, formation, node.anchor, *last);
        return OUTCOME_FOUND;
    }
    return OUTCOME_UNDECIDED;
}

static void clear_buckets(void *context) {
    OffsetAStar *search = context;
    for (Time rank = 0; rank <= MIN(search->highest, search->horizon); rank++)
        vector_clear(&search->buckets[rank]);
    g_free(search->buckets);
}

OffsetAStar *offset_astar_new(Arena *arena, const Query *query) {
    Formations *formations = formations_new(arena, query);
    if (!formations) return NULL;
    const Tuning *tuning = solver_tuning(query->solver);
    const Grid *grid = query_first_machine(query, 0)->grid;
    const size_t side = MAX((size_t)MAX(grid->width, grid->height), tuning->least_counted_side);
    const Time horizon = MIN(query->horizon, LAST_TIME);
    OffsetAStar *search = ARENA_NEW(arena, OffsetAStar, 1);
    *search =
        (OffsetAStar){.query = query,
                      .formations = formations,
                      .arena = arena,
                      .cell_count = grid->cell_count,
                      .close_formations = query->block_count > 1 ? tuning->close_formations_with_cases
                                                                 : tuning->close_formations_per_side * side,
                      .horizon = horizon,
                      .buckets = g_new0(Bucket, horizon + 1)};
    return arena_adopt(arena, search, clear_buckets);
}
