#include "engine/team/route.h"

#include "engine/team/stride.h"
#include <string.h>

#define NO_PARENT UINT32_MAX

typedef struct Arrival {
    uint32_t parent; /* a pose */
    Symbol actions[MOST_MEMBERS];
} Arrival;

typedef struct Candidate {
    Stride stride;
    uint32_t parent;
    uint32_t toll;
    bool tolled; /* `toll` counts this stride too */
} Candidate;

typedef struct Search {
    Team *team;
    const Crew *crew;
    RouteRequest request;
    Interner poses;
    GArray *arrivals, *strides;
    GArray *open;    /* Candidate, a stack: no dearer than the pose reached last */
    GTree *deferred; /* toll -> such a stack */
} Search;

static uint32_t toll_of(const Search *search, uint32_t parent, const Stride *stride) {
    if (!search->request.traffic || parent == NO_PARENT) return 0;
    const Pose *from = pose_numbered(&search->poses, parent);
    uint32_t toll = 0;
    for (size_t member = 0; member < search->crew->size; member++)
        toll += traffic_toll(search->request.traffic, search->crew->frames[member], from->time,
                             step_between(from, stride->actions, &stride->next, member));
    return toll;
}

/* The weight of ending the stride where somebody else is then, whatever follows. */
static uint32_t toll_of_arriving(const Search *search, const Pose *pose) {
    uint32_t toll = 0;
    for (size_t member = 0; member < search->crew->size && !pose_is_final(search->crew, pose); member++) {
        const State state = pose->members[member].state;
        toll += traffic_toll(search->request.traffic, search->crew->frames[member], pose->time,
                             (Step){state, 0, state});
    }
    return toll;
}

static void refine_rank(Search *search, uint32_t parent, Stride *stride) {
    if (search->request.manner == MANNER_VARIED)
        stride->rank += g_rand_int(search->team->random) % (1 << TIE_BITS);
    else if (parent != NO_PARENT) /* straight on */
        stride->rank += stride->actions[0] != g_array_index(search->arrivals, Arrival, parent).actions[0];
    if (search->request.manner == MANNER_HASTY && search->request.traffic)
        stride->rank |=
            (uint64_t)MIN(toll_of(search, parent, stride) + toll_of_arriving(search, &stride->next), 255)
            << 56;
}

static int by_falling_rank(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const Candidate *a = left, *b = right;
    return (a->stride.rank < b->stride.rank) - (a->stride.rank > b->stride.rank);
}

/* Moves `strides` onto the stack, the best on top. */
static void push_strides(Search *search, uint32_t parent, uint32_t toll) {
    const size_t base = search->open->len, count = search->strides->len;
    g_array_set_size(search->open, base + count);
    Candidate *added = &g_array_index(search->open, Candidate, base);
    for (size_t i = 0; i < count; i++) {
        added[i] = (Candidate){g_array_index(search->strides, Stride, count - 1 - i), parent, toll, false};
        refine_rank(search, parent, &added[i].stride);
    }
    if (count > 1)
        g_qsort_with_data(added, (int)count, sizeof *added, by_falling_rank,
                          NULL);
    g_array_set_size(search->strides, 0);
}

static void defer(Search *search, const Candidate *candidate) {
    GArray *stack = g_tree_lookup(search->deferred, GUINT_TO_POINTER(candidate->toll));
    if (!stack) {
        stack = g_array_new(false, false, sizeof(Candidate));
        g_tree_insert(search->deferred, GUINT_TO_POINTER(candidate->toll), stack);
    }
    g_array_append_vals(stack, candidate, 1);
}

static bool next_candidate(Search *search, Candidate *candidate) {
    if (!search->open->len) {
        GTreeNode *lightest = g_tree_node_first(search->deferred);
        if (!lightest) return false;
        g_array_unref(search->open);
        search->open = g_array_ref(g_tree_node_value(lightest));
        g_tree_remove(search->deferred, g_tree_node_key(lightest));
    }
    *candidate = g_array_index(search->open, Candidate, search->open->len - 1);
    g_array_set_size(search->open, search->open->len - 1);
    return true;
}

static void write_route(const Search *search, uint32_t id) {
    for (const Arrival *arrival;
         (arrival = &g_array_index(search->arrivals, Arrival, id))->parent != NO_PARENT;
         id = arrival->parent) {
        const Pose *from = pose_numbered(&search->poses, arrival->parent);
        for (size_t member = 0; member < search->crew->size; member++)
            traffic_route(search->request.traffic, search->crew->frames[member])[from->time] =
                step_between(from, arrival->actions, pose_numbered(&search->poses, id), member);
    }
}

static Outcome explore(Search *search, uint32_t *toll) {
    Work *work = search->team->work;
    const Ticks limit = work->spent + search->request.allowance;
    strides_to_start(search->team, search->crew, search->strides);
    push_strides(search, NO_PARENT, 0);
    for (Candidate next; !work_past(work, limit); work->spent++) {
        if (!next_candidate(search, &next)) return OUTCOME_REFUTED;
        const uint32_t extra = next.tolled ? 0 : toll_of(search, next.parent, &next.stride);
        next.toll += extra;
        next.tolled = true;
        if (extra && search->request.manner != MANNER_HASTY) {
            defer(search, &next);
            continue;
        }
        const uint32_t id = pose_intern(&search->poses, search->crew, &next.stride.next);
        if (id < search->arrivals->len) continue;
        Arrival arrival = {.parent = next.parent};
        memcpy(arrival.actions, next.stride.actions, sizeof arrival.actions);
        g_array_append_val(search->arrivals, arrival);
        if (pose_is_final(search->crew, &next.stride.next)) {
            if (search->request.traffic) write_route(search, id);
            if (toll) *toll = next.toll;
            return OUTCOME_SOLVED;
        }
        strides_from(search->team, search->crew, &next.stride.next, search->strides);
        push_strides(search, id, next.toll);
    }
    return OUTCOME_UNDECIDED;
}

static int by_toll(const void *a, const void *b, G_GNUC_UNUSED void *unused) {
    return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) - (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

Outcome route_find(Team *team, const Crew *crew, RouteRequest request, uint32_t *toll) {
    Search search = {team,
                     crew,
                     request,
                     .arrivals = g_array_new(false, false, sizeof(Arrival)),
                     .strides = g_array_new(false, false, sizeof(Stride)),
                     .open = g_array_new(false, false, sizeof(Candidate)),
                     .deferred = g_tree_new_full(by_toll, NULL, NULL, (GDestroyNotify)g_array_unref)};
    interner_init(&search.poses);
    const Outcome outcome = explore(&search, toll);
    interner_clear(&search.poses);
    g_array_unref(search.arrivals);
    g_array_unref(search.strides);
    g_array_unref(search.open);
    g_tree_unref(search.deferred);
    return outcome;
}
