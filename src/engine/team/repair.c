#include "engine/team/repair.h"

#include "engine/team/meeting.h"

enum {
    APPOINTMENT_ATTEMPTS = 6,
    ROUTE_TICKS = 100000,
    ROUTE_TICKS_PER_STEP = 200,
    ALLOWANCE_PER_PATIENCE = 200
};

Repair *repair_new(Team *team, const Interval *calendar, Ticks allowance) {
    Traffic *traffic = traffic_new(team, calendar[DATE_FINISH].first);
    if (!traffic) return NULL;
    const size_t count = team->crews->len;
    Repair *repair = g_new(Repair, 1);
    *repair = (Repair){team,
                       calendar,
                       calendar[DATE_FINISH].first,
                       allowance,
                       traffic,
                       G_QUEUE_INIT,
                       g_new0(bool, count),
                       g_new0(bool, count),
                       g_new0(bool, count),
                       g_array_new(false, false, sizeof(Clash))};
    return repair;
}

void repair_free(Repair *repair) {
    traffic_free(repair->traffic);
    g_queue_clear(&repair->unsettled);
    g_free(repair->queued);
    g_free(repair->frozen);
    g_free(repair->rerouted);
    g_array_unref(repair->clashes);
    g_free(repair);
}

static void enqueue(Repair *repair, uint32_t crew) {
    if (!repair->queued[crew]) g_queue_push_tail(&repair->unsettled, GUINT_TO_POINTER(crew));
    repair->queued[crew] = true;
}

void repair_review(Repair *repair, const Crew *crew) {
    traffic_clashes(repair->traffic, crew, repair->clashes);
    for (size_t i = 0; i < repair->clashes->len; i++) {
        const Clash clash = g_array_index(repair->clashes, Clash, i);
        const Crew *other = repair->team->crew_of[clash.other];
        traffic_raise_toll(repair->traffic, clash);
        team_note_quarrel(repair->team, crew, other);
        enqueue(repair, other->id);
    }
    if (repair->clashes->len) enqueue(repair, crew->id);
}

static Outcome find_route(Repair *repair, const Crew *crew, bool varied, Ticks extra, uint32_t *toll) {
    const Ticks usual = (ROUTE_TICKS + ROUTE_TICKS_PER_STEP * (Ticks)repair->finish) * crew->size;
    return route_find(repair->team, crew,
                      (RouteRequest){repair->traffic, usual + extra,
                                     MIN(repair->allowance / ALLOWANCE_PER_PATIENCE, usual / 6), varied},
                      toll);
}

static Outcome first_route(Repair *repair, Crew *crew, uint32_t *toll) {
    for (unsigned attempt = 0; attempt < APPOINTMENT_ATTEMPTS && crew->size > 1; attempt++)
        if (meetings_arrange(repair->team, crew, repair->calendar, attempt) &&
            find_route(repair, crew, false, 0, toll) == OUTCOME_SOLVED)
            return OUTCOME_SOLVED;
    crew_drop_appointments(crew);
    const Outcome outcome = find_route(repair, crew, false, repair->allowance, toll);
    crew->misleading |= outcome == OUTCOME_REFUTED;
    return outcome;
}

typedef struct Turn {
    Crew *crew;
    int64_t urgency;
} Turn;

static int by_urgency(const void *left, const void *right) {
    const Turn *a = left, *b = right;
    return (a->urgency < b->urgency) - (a->urgency > b->urgency);
}

Outcome repair_begin(Repair *repair) {
    Team *team = repair->team;
    g_autoptr(GArray) turns = g_array_new(false, false, sizeof(Turn));
    for (size_t id = 0; id < team->crews->len; id++) {
        Turn turn = {team_crew(team, id), 0};
        team_schedule(team, turn.crew, repair->calendar);
        for (size_t i = 0; i < turn.crew->size; i++)
            turn.urgency = MAX(turn.urgency, guide_outset(turn.crew->guides[i]).travel);
        if (turn.crew->size > 1 || turn.crew->misleading) turn.urgency += NEVER;
        g_array_append_val(turns, turn);
    }
    g_array_sort(turns, by_urgency);
    for (size_t i = 0; i < turns->len; i++) {
        Crew *crew = g_array_index(turns, Turn, i).crew;
        uint32_t toll;
        const Outcome outcome = first_route(repair, crew, &toll);
        if (outcome != OUTCOME_SOLVED) return outcome;
        traffic_list(repair->traffic, crew);
        if (toll) repair_review(repair, crew);
    }
    return OUTCOME_SOLVED;
}

void repair_reroute(Repair *repair, const Crew *crew, bool varied) {
    traffic_unlist(repair->traffic, crew);
    find_route(repair, crew, varied, 0, NULL);
    traffic_list(repair->traffic, crew);
    repair->rerouted[crew->id] = true;
}

bool repair_resolve(Repair *repair, Ticks allowance) {
    Work *work = repair->team->work;
    Ticks limit = work->spent + allowance;
    size_t fewest = repair->unsettled.length;
    while (repair->unsettled.length && !work_past(work, limit)) {
        const Crew *crew = team_crew(repair->team, GPOINTER_TO_UINT(g_queue_pop_head(&repair->unsettled)));
        repair->queued[crew->id] = false;
        traffic_clashes(repair->traffic, crew, repair->clashes);
        if (!repair->clashes->len) continue;
        if (!repair->frozen[crew->id]) repair_reroute(repair, crew, true);
        repair_review(repair, crew);
        if (repair->unsettled.length * 10 >= fewest * 9) continue;
        fewest = repair->unsettled.length;
        limit = work->spent + allowance;
    }
    return !repair->unsettled.length;
}
