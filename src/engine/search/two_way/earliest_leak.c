#include "engine/search/two_way/earliest_leak.h"

#include "engine/search/two_way/companions.h"
#include "engine/search/two_way/lasting_fact.h"

enum { RIVAL_NANOSECONDS = 2, COMPARISON_NANOSECONDS = 32, RADIUS_GROWTH = 2 };
#define ONLY_A_COPY UINT32_MAX /* in place of the set that has just the real state */

typedef uint32_t VisitId; /* from 1 */

typedef struct LeakVisit {
    MissionNodeId node;
    uint32_t alibis;
    Time time;
    VisitId parent;
    VisitId waiting; /* the next in its queue */
    bool is_superseded;
} LeakVisit;

/* A visit as others to its node are compared with it. */
typedef struct Rival {
    BitWord signature; /* the words of its set, folded into one */
    uint32_t size;
    Time time;
    VisitId visit;
} Rival;

typedef VECTOR(Rival) Antichain;

struct EarliestLeak {
    Companions *companions;
    MissionGraph *graph;
    LastingFact fact;
    Distance radius;
    VECTOR(LeakVisit) visits;
    VECTOR(Antichain) antichains; /* by node */
    VECTOR(VisitId) queues;       /* by the bound of a visit: the latest that waits with it */
    VECTOR(BitWord) signatures;   /* by set; 0 until it is needed */
    Time lowest;                  /* no visit waits with a lower bound */
    Time bound;
};

static void clear_vectors(void *context) {
    EarliestLeak *search = context;
    VECTOR_EACH(Antichain, antichain, &search->antichains) vector_clear(antichain);
    vector_clear(&search->antichains);
    vector_clear(&search->visits);
    vector_clear(&search->queues);
    vector_clear(&search->signatures);
}

EarliestLeak *earliest_leak_new(Arena *arena, const Mission *mission, const Knowledge *knowledge,
                                Work *work) {
    const Machine *world = mission->machine;
    const LastingFact fact = lasting_fact_on(arena, world, knowledge->fact, work);
    Mission by_secret = *mission;
    by_secret.waypoints = fact.secret;
    EarliestLeak *search = ARENA_NEW(arena, EarliestLeak, 1);
    *search = (EarliestLeak){.companions = companions_new(arena, world, knowledge, fact.secret, work),
                             .graph = mission_graph_new(arena, &by_secret, work),
                             .fact = fact,
                             .radius = 1};
    return arena_adopt(arena, search, clear_vectors);
}

Time earliest_leak_bound(const EarliestLeak *search) { return search->bound; }

static const MissionNode *node_at(const EarliestLeak *search, MissionNodeId id) {
    return &search->graph->nodes.items[id];
}

static Rival rival_of(EarliestLeak *search, const LeakVisit *visit) {
    Rival rival = {.size = 1, .time = visit->time, .visit = (VisitId)(visit - search->visits.items)};
    BitWord word;
    if (visit->alibis == ONLY_A_COPY) {
        rival.signature = bits_signature(bits_of_one(node_at(search, visit->node)->state, &word));
        return rival;
    }
    while (search->signatures.count <= visit->alibis) *VECTOR_PUSH(&search->signatures) = 0;
    BitWord *signature = &search->signatures.items[visit->alibis];
    if (!*signature) *signature = bits_signature(companions_bits(search->companions, visit->alibis));
    rival.signature = *signature;
    rival.size = set_table_size(&search->companions->sets, visit->alibis);
    return rival;
}

static bool has_no_more_alibis(EarliestLeak *search, const LeakVisit *a, const LeakVisit *b) {
    work_spend(search->companions->work, COMPARISON_NANOSECONDS);
    if (a->alibis == b->alibis || b->alibis == ONLY_A_COPY) return a->alibis == b->alibis;
    if (a->alibis == ONLY_A_COPY)
        return bits_has(companions_bits(search->companions, b->alibis), node_at(search, b->node)->state);
    return set_table_within(&search->companions->sets, a->alibis, b->alibis);
}

static inline bool is_as_good(EarliestLeak *search, const Rival *a, const Rival *b) {
    return a->time <= b->time && a->size <= b->size && !(a->signature & ~b->signature) &&
           has_no_more_alibis(search, &search->visits.items[a->visit], &search->visits.items[b->visit]);
}

/* False if another visit is as good. */
static bool join_antichain(EarliestLeak *search, const LeakVisit *visit) {
    Antichain *antichain = &search->antichains.items[visit->node];
    const Rival fresh = rival_of(search, visit);
    for (size_t i = antichain->count; i-- > 0;) {
        Rival *other = &antichain->items[i];
        work_spend(search->companions->work, RIVAL_NANOSECONDS);
        if (is_as_good(search, other, &fresh)) return false;
        if (!is_as_good(search, &fresh, other)) continue;
        search->visits.items[other->visit].is_superseded = true;
        *other = antichain->items[--antichain->count];
    }
    if (!antichain->room) *antichain = (Antichain){.items = g_new(Rival, 1), .room = 1}; /* mostly enough */
    *VECTOR_PUSH(antichain) = fresh;
    return true;
}

static void visit(EarliestLeak *search, VisitId parent, MissionNodeId id, uint32_t alibis) {
    const MissionNode *node = node_at(search, id);
    const bool is_copied =
        alibis == ONLY_A_COPY || bits_has(companions_bits(search->companions, alibis), node->state);
    const Time time = search->visits.items[parent].time + 1;
    const Time steps = is_copied ? node->by_waypoint : node->to_end;
    companions_count_node(search->companions);
    if (steps == FOREVER) return;
    if (is_copied && search->fact.away[node->state] > search->radius) alibis = ONLY_A_COPY;
    LeakVisit *fresh = VECTOR_PUSH(&search->visits);
    *fresh = (LeakVisit){id, alibis, time, .parent = parent};
    if (!join_antichain(search, fresh)) {
        search->visits.count--;
        return;
    }
    while ((Time)search->queues.count <= time + steps) *VECTOR_PUSH(&search->queues) = 0;
    fresh->waiting = search->queues.items[time + steps];
    search->queues.items[time + steps] = (VisitId)search->visits.count - 1;
}

static uint32_t first_alibis(EarliestLeak *search, State real) {
    return companions_among(search->companions, search->fact.first_alibis, real);
}

static void start(EarliestLeak *search) {
    const MissionGraph *graph = search->graph;
    VECTOR_EACH(Antichain, antichain, &search->antichains) antichain->count = 0;
    while (search->antichains.count < graph->nodes.count) *VECTOR_PUSH(&search->antichains) = (Antichain){0};
    work_spend(graph->work, graph->nodes.count * RIVAL_NANOSECONDS);
    search->queues.count = 0;
    search->lowest = 0;
    *VECTOR_PUSH(&search->visits) = (LeakVisit){.time = -1};
    for (MissionNodeId id = 1; id <= graph->start_count; id++)
        visit(search, 0, id, first_alibis(search, node_at(search, id)->state));
}

static void expand(EarliestLeak *search, VisitId id) {
    Companions *companions = search->companions;
    const MissionNodeId node = search->visits.items[id].node;
    const State real = node_at(search, node)->state;
    uint32_t alibis = search->visits.items[id].alibis;
    BitWord word;
    if (alibis == ONLY_A_COPY && search->fact.away[real] - 1 <= search->radius)
        alibis = companions_among(companions, bits_of_one(real, &word), real);
    FOR_EACH_MISSION_EDGE(to, search->graph, node) {
        visit(search, id, *to,
              alibis == ONLY_A_COPY
                  ? ONLY_A_COPY
                  : companions_step(companions, SIDE_FUTURE, alibis, node_at(search, *to)->state));
    }
}

/* 0 if none is left. */
static VisitId take_next(EarliestLeak *search) {
    while ((size_t)search->lowest < search->queues.count) {
        VisitId *head = &search->queues.items[search->lowest];
        const VisitId id = *head;
        if (!id) {
            search->lowest++;
            continue;
        }
        *head = search->visits.items[id].waiting;
        if (!search->visits.items[id].is_superseded) return id;
    }
    return 0;
}

static void write_run(EarliestLeak *search, VisitId last, GArray *run) {
    const LeakVisit *visits = search->visits.items;
    g_array_set_size(run, (guint)visits[last].time + 1);
    for (MissionNodeId to = 0; last; to = visits[last].node, last = visits[last].parent)
        g_array_index(run, Step, visits[last].time) =
            mission_graph_step(search->graph, visits[last].node, to);
}

/* Ends the run where its last alibi does. False if one lasts. */
static bool cut_at_leak(EarliestLeak *search, GArray *run) {
    uint32_t alibis = first_alibis(search, g_array_index(run, Step, 0).state);
    guint length = 1;
    for (; length < run->len && alibis != EMPTY_SET; length++) {
        alibis =
            companions_step(search->companions, SIDE_FUTURE, alibis, g_array_index(run, Step, length).state);
        companions_count_node(search->companions);
    }
    g_array_set_size(run, length);
    return alibis == EMPTY_SET;
}

Outcome earliest_leak_run(EarliestLeak *search, Time horizon, GArray *run) {
    while (!work_exhausted(search->graph->work) && mission_graph_complete(search->graph)) {
        if (!search->visits.count) start(search);
        const VisitId id = take_next(search);
        if (!id || search->lowest > horizon) return OUTCOME_NONE_EXISTS;
        search->bound = MAX(search->bound, search->lowest);
        const LeakVisit *next = &search->visits.items[id];
        if (next->alibis != EMPTY_SET || node_at(search, next->node)->to_end > 0) {
            expand(search, id);
            continue;
        }
        write_run(search, id, run);
        if (cut_at_leak(search, run)) return OUTCOME_FOUND;
        const int wider = search->radius * RADIUS_GROWTH; /* most of the map costs as much as all of it */
        search->radius = wider * RADIUS_GROWTH > search->fact.widest ? search->fact.widest : (Distance)wider;
        search->visits.count = 0;
    }
    return OUTCOME_UNDECIDED;
}
