#include "engine/search/best_first.h"

#include "engine/search/anytime.h"
#include "engine/search/visits.h"
#include <stdlib.h>

enum { TICKS_PER_VISIT = 8 };

/* A fresh visit, with what decides the order among its siblings. */
typedef struct Sibling {
    VisitId id;
    Time rank, distance;
    uint32_t moving;
} Sibling;

struct BestFirst {
    Inner *inner;
    Visits visits;
    Time guided;
    GArray *queues; /* by rank: the latest visit that waits with it */
    Time lowest;    /* no visit waits with a lower rank */
    GArray *siblings;
    bool started, found;
    VisitId current; /* being expanded, or 0 for the start */
    Visit from;      /* a copy of it */
};

BestFirst *best_first_new(const Query *query, Strategy strategy, Time guided) {
    BestFirst *search = g_new0(BestFirst, 1);
    search->inner = rows_apply(query) ? rows_new(query) : cases_new(query);
    visits_init(&search->visits, search->inner, strategy);
    search->guided = guided;
    search->queues = g_array_new(false, true, sizeof(VisitId));
    search->siblings = g_array_new(false, false, sizeof(Sibling));
    search->from.time = -1;
    return search;
}

void best_first_free(BestFirst *search) {
    if (!search) return;
    visits_clear(&search->visits);
    inner_free(search->inner);
    g_array_unref(search->queues);
    g_array_unref(search->siblings);
    g_free(search);
}

void best_first_limit(BestFirst *search, Time horizon) { search->inner->query.horizon = horizon; }

static bool follows_guide(const BestFirst *search) {
    const Query *query = &search->inner->query;
    for (size_t i = 0; i < query->blocks[0].count; i++) {
        const Frame frame = query->blocks[0].frames[i];
        const Step step = search->inner->scene->steps[frame];
        const Step *guide = &g_array_index(query->solver->runs[frame], Step, MAX(search->from.time, 0));
        const bool arrives =
            frame == query->solver->trace_count || step.to == (search->current ? guide->to : guide->state);
        if (search->current && step.state == NO_STATE) continue;
        if (!arrives || (search->current && step.action != guide->action)) return false;
    }
    return true;
}

static uint32_t count_moving(const Inner *inner) {
    uint32_t count = 0;
    for (size_t i = 0; i < inner->query.blocks[0].count; i++) {
        const Step step = inner->scene->steps[inner->query.blocks[0].frames[i]];
        count += (step.to != step.state) + (step.action != inner->query.solver->stay);
    }
    return count;
}

static Rest rest_after_move(const BestFirst *search) {
    Inner *inner = search->inner;
    if (!search->current) return inner->ops->start(inner);
    return search->from.rest == RESIDUAL_NOW ? RESIDUAL_DONE : inner->ops->step(inner, search->from.rest);
}

/* Where the leading trace follows a plan, the alibi that defeats it is worth showing. */
static bool wants_example(const BestFirst *search) {
    const Query *query = &search->inner->query;
    const Solver *solver = query->solver;
    if (!query->seeks_alibis || solver->alibis.example || solver->trace_count != 2) return false;
    const Machine *leading = solver_machine(solver, 0);
    return search->current && !search->guided && search->visits.strategy == STRATEGY_EARLIEST &&
           search->inner->ops->conclude && leading->grid && !leading->terrain &&
           !solver->problem->spec->premise;
}

static bool try_move(void *context) {
    BestFirst *search = context;
    Inner *inner = search->inner;
    if (search->from.time < search->guided && search->guided && !follows_guide(search)) return true;
    const Rest rest = rest_after_move(search);
    if (solver_stopped(inner->query.solver)) return false;
    if (rest == RESIDUAL_FAILED && wants_example(search))
        visits_write_runs(&search->visits, search->current, rest);
    if (rest == RESIDUAL_FAILED) return true;
    if (rest == RESIDUAL_DONE) {
        if (search->visits.strategy != STRATEGY_MERGING)
            visits_write_runs(&search->visits, search->current, rest);
        search->found = true;
        return false;
    }
    const Time time = search->visits.strategy == STRATEGY_MERGING ? 0 : search->from.time + 1;
    const Outlook outlook = rest == RESIDUAL_NOW ? (Outlook){0, 0} : inner->ops->outlook(inner, rest);
    if (time + outlook.steps > inner->query.horizon) return true;
    inner->query.solver->ticks += TICKS_PER_VISIT;
    const VisitId id = visits_add(&search->visits, search->current, rest, time);
    if (!id) return true;
    const Sibling sibling = {id, time + outlook.steps, rest == RESIDUAL_NOW ? -1 : outlook.distance,
                             count_moving(inner)};
    g_array_append_val(search->siblings, sibling);
    return true;
}

/* The best last: the one nearest its errands, and of those the one in which most traces wait. */
static int compare_siblings(const void *left, const void *right) {
    const Sibling *a = left, *b = right;
    if (a->rank != b->rank) return a->rank > b->rank ? -1 : 1;
    if (a->distance != b->distance) return a->distance > b->distance ? -1 : 1;
    if (a->moving != b->moving) return a->moving > b->moving ? -1 : 1;
    return (a->id < b->id) - (a->id > b->id);
}

static Time queue_for(const BestFirst *search, const Sibling *sibling) {
    const Rest rest = visit_at(&search->visits, sibling->id)->rest;
    switch (search->visits.strategy) {
    case STRATEGY_DEEPEST: return 0;
    case STRATEGY_MERGING:
        return rest == RESIDUAL_NOW ? 0
                                    : (Time)MIN(search->inner->ops->facts(search->inner, rest).size, 4096);
    default: return MAX(sibling->rank, search->lowest);
    }
}

/* Each queue is last in, first out, so that with an exact estimate the search goes straight to the end. */
static void enqueue_siblings(BestFirst *search) {
    g_array_sort(search->siblings, compare_siblings);
    for (guint i = 0; i < search->siblings->len; i++) {
        const Sibling *sibling = &g_array_index(search->siblings, Sibling, i);
        const Time rank = queue_for(search, sibling);
        if ((guint)rank >= search->queues->len) g_array_set_size(search->queues, rank + 1);
        visit_at(&search->visits, sibling->id)->waiting = g_array_index(search->queues, VisitId, rank);
        g_array_index(search->queues, VisitId, rank) = sibling->id;
        search->lowest = MIN(search->lowest, rank);
    }
    search->siblings->len = 0;
}

static void expand(BestFirst *search, const State *states, Residual rest) {
    const Query *query = &search->inner->query;
    const bool joins = query->block_count == 1 && query->blocks[0].count > (states ? 2 : 1);
    const Residual wanted = joins ? residual_guard(query->solver->store, rest) : RESIDUAL_NOW;
    scene_each_move(search->inner->scene, &query->blocks[0], states, wanted, try_move, search);
    enqueue_siblings(search);
}

static bool take_next(BestFirst *search) {
    const Time highest =
        search->visits.strategy == STRATEGY_EARLIEST ? search->inner->query.horizon : FOREVER;
    while ((guint)search->lowest < search->queues->len && search->lowest <= highest) {
        VisitId *head = &g_array_index(search->queues, VisitId, search->lowest);
        if (!*head) {
            search->lowest++;
            continue;
        }
        search->current = *head;
        search->from = *visit_at(&search->visits, *head);
        *head = search->from.waiting;
        if (!search->from.superseded) return true;
    }
    return false;
}

Status best_first_run(BestFirst *search, Quota quota, Time *done) {
    const Query *query = &search->inner->query;
    if (!search->started) expand(search, NULL, query->body);
    search->started = true;
    while (!search->found && quota_take(&quota, query->solver)) {
        if (!take_next(search)) return STATUS_NONE;
        if (search->visits.strategy == STRATEGY_EARLIEST && !search->guided)
            query_note(query, search->lowest);

        expand(search, visit_states(&search->visits, &search->from), search->from.rest);
        if (!search->found) anytime_take_turn(query->solver); /* a head start may be long */
    }
    *done = search->from.time;
    return search->found ? STATUS_FOUND : STATUS_OPEN;
}
