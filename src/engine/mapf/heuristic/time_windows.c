#include "engine/mapf/heuristic/time_windows.h"

enum { REGION_NANOSECONDS = 100, LINK_NANOSECONDS = 2 };

typedef struct Departure {
    StageId stage; /* after the visit */
    size_t region;
    Time time;
} Departure;

/* A traversal of all viable visits. The region `regions` stands for the start and for the end. */
typedef struct Traversal {
    MissionHeuristic *heuristic;
    size_t regions;
    RegionLink *links; /* [from * (regions + 1) + to]; `first` is NEVER where there is none */
    GArray *departures;
    GArray *latest; /* [stage * regions + region]: 1 + the time of the last viable visit from that one on */
} Traversal;

static Time *latest_at(Traversal *self, StageId stage, size_t region) {
    g_array_set_size(self->latest, self->heuristic->stages.count * self->regions);
    return &g_array_index(self->latest, Time, stage * self->regions + region);
}

/* Queues the viable visits from `time` on, and returns the time of the last, or ABSENT. */
static Time queue_visits(Traversal *self, StageId from, size_t region, Time time) {
    MissionHeuristic *heuristic = self->heuristic;
    g_autoptr(GArray) fresh = g_array_new(false, false, sizeof(StageId));
    Time last = ABSENT;
    StageId visit = mission_heuristic_find_visit(heuristic, from, region, time);
    while (visit && !*latest_at(self, visit, region)) {
        last = stage_time(heuristic, visit);
        const Departure departure = {mission_heuristic_after_visit(heuristic, visit, region), region, last};
        g_array_append_val(fresh, visit);
        g_array_append_val(self->departures, departure);
        visit = mission_heuristic_find_visit(heuristic, visit, region, last + 1);
    }
    if (visit) last = *latest_at(self, visit, region) - 1;
    for (size_t i = 0; i < fresh->len; i++)
        *latest_at(self, g_array_index(fresh, StageId, i), region) = last + 1;
    return last;
}

static void widen_link(Traversal *self, Departure from, size_t to, Time gap, Time last, RegionMask avoided) {
    RegionLink *link = &self->links[from.region * (self->regions + 1) + to];
    if (link->first == NEVER) link->shortest = gap;
    link->avoided &= avoided;
    link->first = MIN(link->first, from.time);
    link->last = MAX(link->last, last);
    link->longest = MAX(link->longest, last - from.time);
}

static void depart(Traversal *self, Departure departure) {
    const StageChain chain = stage_chain(self->heuristic, departure.stage);
    if (chain.end == NEVER) widen_link(self, departure, self->regions, 0, FOREVER, 0);
    for (RegionMask left = chain.useful; left; left &= left - 1) {
        const size_t region = (size_t)__builtin_ctzll(left);
        const Distance gap = region_gap(self->heuristic->graph, departure.region, region, chain.fatal);
        if (gap == FAR) continue;
        const Time last = queue_visits(self, departure.stage, region, departure.time + gap);
        if (last != ABSENT) widen_link(self, departure, region, gap, last, chain.fatal);
    }
}

TimeWindows *time_windows_new(Arena *arena, MissionHeuristic *heuristic) {
    Work *work = heuristic->traces->work;
    const size_t regions = heuristic->graph->count, pairs = (regions + 1) * (regions + 1);
    g_autofree RegionLink *all = g_new(RegionLink, pairs);
    for (size_t pair = 0; pair < pairs; pair++)
        all[pair] = (RegionLink){.first = NEVER, .avoided = UINT64_MAX};
    GArray *departures = arena_array(arena, sizeof(Departure));
    Traversal traversal = {heuristic, regions, all, departures, .latest = arena_array(arena, sizeof(Time))};
    g_array_append_val(departures, ((Departure){heuristic->start, regions, 0}));
    for (size_t i = 0; i < departures->len && !work_exhausted(work); i++) {
        depart(&traversal, g_array_index(departures, Departure, i));
        work_spend(work, regions * REGION_NANOSECONDS);
    }
    GArray *links = arena_array(arena, sizeof(RegionLink));
    for (size_t pair = 0; pair < pairs; pair++) {
        RegionLink link = all[pair];
        if (link.first == NEVER) continue;
        const size_t from = pair / (regions + 1), to = pair % (regions + 1);
        link.from = region_distances_from(heuristic->graph, from, link.avoided);
        link.to = to < regions ? region_distances_to(heuristic->graph, to, link.avoided) : NULL;
        g_array_append_val(links, link);
    }
    return arena_copy(arena, &(TimeWindows){heuristic, links, departures}, sizeof(TimeWindows));
}

Presence time_windows_at(const TimeWindows *windows, State state, TimeWindow within) {
    const GArray *links = windows->links;
    Presence presence = {{NEVER, ABSENT}, NEVER};
    for (size_t i = 0; i < links->len; i++) {
        const RegionLink *link = &g_array_index(links, RegionLink, i);
        const Distance before = link->from[state], after = link->to ? link->to[state] : 0;
        const Time first = MAX(within.first, link->first + before),
                   last = MIN(within.last, link->last - after);
        if (before == FAR || after == FAR || before + after > link->longest || first > last) continue;
        presence.times = (TimeWindow){MIN(presence.times.first, first), MAX(presence.times.last, last)};
        presence.detour = MIN(presence.detour, MAX(before + after - link->shortest, 0));
    }
    return presence;
}

GArray *time_windows_states(const TimeWindows *windows, Time time, size_t most) {
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(RegionLink));
    for (size_t i = 0; i < windows->links->len; i++) {
        const RegionLink *link = &g_array_index(windows->links, RegionLink, i);
        if (link->first <= time && time <= link->last) g_array_append_val(open, *link);
    }
    const TimeWindows now = {.links = open};
    const Machine *machine = windows->heuristic->graph->machine;
    g_autoptr(GArray) states = g_array_new(false, false, sizeof(State));
    for (State state = 0; state < machine->state_count; state++) {
        work_spend(windows->heuristic->traces->work, (open->len + 1) * LINK_NANOSECONDS);
        if (time_windows_at(&now, state, (TimeWindow){time, time}).detour == NEVER) continue;
        if (states->len == most) return NULL;
        g_array_append_val(states, state);
    }
    return g_steal_pointer(&states);
}

GArray *time_windows_origins(const TimeWindows *windows, Time time) {
    MissionHeuristic *heuristic = windows->heuristic;
    GArray *origins = g_array_new(false, false, sizeof(StageOrigin));
    g_auto(Interner) seen = interner_new(0); /* a stage and its distances, numbered as the origins are */
    for (size_t i = 0; i < windows->departures->len; i++) {
        const Departure *departure = &g_array_index(windows->departures, Departure, i);
        if (departure->time >= time) continue;
        const StageId stage = stage_at(heuristic, departure->stage, time);
        if (!stage) continue;
        const RegionMask avoided = stage_chain(heuristic, departure->stage).fatal;
        const StageOrigin origin = {
            stage, .distances = region_distances_from(heuristic->graph, departure->region, avoided)};
        const uint32_t id = interner_add(&seen, WORDS(stage, ADDRESS(origin.distances)));
        if (id == origins->len) g_array_append_val(origins, origin);
        Time *radius = &g_array_index(origins, StageOrigin, id).radius;
        *radius = MAX(*radius, time - departure->time);
        work_spend(heuristic->traces->work, REGION_NANOSECONDS);
    }
    return origins;
}
