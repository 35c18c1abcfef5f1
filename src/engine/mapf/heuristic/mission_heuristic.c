#include "engine/mapf/heuristic/mission_heuristic.h"

enum { DEEPEST = 2000 }; /* a sequence of more visits is taken to be viable, which spares the stack */
enum { VISIT_NANOSECONDS = 100, COPY_NANOSECONDS = 15 };

static MissionState read_region(MissionHeuristic *self, MissionState state, Time time, size_t region) {
    return mission_step(self->mission, state, time, region_has_atom, &self->graph->regions[region],
                        &(TimeWindow){0, NEVER});
}

/* The largest region that is not fatal at step 1; step 0 often names the start. Any choice is sound. */
static size_t choose_background(MissionHeuristic *self) {
    const RegionGraph *graph = self->graph;
    const MissionState first = mission_start(self->mission);
    MissionState second = MISSION_FAILED;
    for (size_t region = 0; region < graph->count && first && !second; region++)
        second = read_region(self, first, 0, region);
    size_t background = 0, largest = 0;
    for (size_t region = 0; region < graph->count && second; region++) {
        if (graph->regions[region].size <= largest || !read_region(self, second, 1, region)) continue;
        background = region;
        largest = graph->regions[region].size;
    }
    return background;
}

static guint hash_stage(const void *key) { return (GPOINTER_TO_SIZE(key) * 0x9E3779B97F4A7C15U) >> 32; }

MissionHeuristic *mission_heuristic_new(Arena *arena, TeamTraces *traces, Frame frame, Mission *mission,
                                        DistanceCache *cache) {
    MissionHeuristic *self = ARENA_NEW(arena, MissionHeuristic, 1);
    RegionGraph *graph =
        region_graph_new(arena, traces->machines[frame], mission_residuals(mission), cache, traces->work);
    *self = (MissionHeuristic){traces, frame, mission, graph, .finish = ABSENT};
    self->background = choose_background(self);
    self->other_stages = g_hash_table_new(hash_stage, NULL);
    arena_adopt(arena, self->other_stages, (GDestroyNotify)g_hash_table_unref);
    void *vectors[] = {&self->stages, &self->chains, &self->visits, &self->first_stages, &self->models};
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++) arena_adopt(arena, vectors[i], vector_clear);
    return self;
}

static RegionVisit *visit_at(const MissionHeuristic *self, StageId stage, size_t region) {
    return &self->visits.items[stage * self->graph->count + region];
}

/* The number of a stage, which is `stages.count` if it is new. */
static StageId stage_id(MissionHeuristic *self, Time time, MissionState state) {
    if (state == MISSION_FAILED) return STAGE_FAILED;
    if (state == MISSION_DONE && time > self->finish) return STAGE_FINISHED;
    const StageId fresh = self->stages.count;
    if ((size_t)time == self->first_stages.count) *VECTOR_PUSH(&self->first_stages) = fresh;
    const StageId first = self->first_stages.items[time];
    if (first == fresh || self->stages.items[first].state == state) return first;
    void *key = GSIZE_TO_POINTER((gsize)time << 32 | state);
    const StageId known = GPOINTER_TO_UINT(g_hash_table_lookup(self->other_stages, key));
    if (!known) g_hash_table_insert(self->other_stages, key, GUINT_TO_POINTER(fresh));
    return known ? known : fresh;
}

/* Sets the `after` of each visit at the last stage. */
static void read_regions(MissionHeuristic *self, RegionVisit *visits) {
    const StageId id = self->stages.count - 1;
    const MissionStage stage = self->stages.items[id];
    const size_t regions = self->graph->count;
    while (self->models.count <= stage.state) *VECTOR_PUSH(&self->models) = (ModelStage){0};
    ModelStage *model = &self->models.items[stage.state];
    if (model->stage && window_has(model->alike, stage.time)) {
        for (size_t region = 0; region < regions; region++)
            visits[region].after = visit_at(self, model->stage, region)->after;
        work_spend(self->traces->work, VISIT_NANOSECONDS + regions * COPY_NANOSECONDS);
        return;
    }
    *model = (ModelStage){id, {0, NEVER}};
    for (size_t region = 0; region < regions; region++)
        visits[region].after = mission_step(self->mission, stage.state, stage.time, region_has_atom,
                                            &self->graph->regions[region], &model->alike);
    work_spend(self->traces->work, regions * VISIT_NANOSECONDS);
}

/* Adds the next stage of a chain, and returns the automaton's state after it. */
static MissionState extend_chain(MissionHeuristic *self, StageChain *chain, MissionState state) {
    const size_t regions = self->graph->count;
    const Time time = chain->last;
    *VECTOR_PUSH(&self->stages) = (MissionStage){time, state, self->chains.count};
    if (!regions) return MISSION_FAILED;
    RegionVisit *visits = VECTOR_EXTEND(&self->visits, regions);
    read_regions(self, visits);
    const MissionState idle = visits[self->background].after;
    for (size_t region = 0; region < regions; region++) {
        const MissionState after = visits[region].after;
        const bool matters = after != idle && after != MISSION_FAILED;
        visits[region] = (RegionVisit){after, .skip = matters ? 0 : time + 1, .travel = ABSENT};
        if (matters) chain->useful |= region_mask_of(region);
        if (after != MISSION_FAILED) chain->fatal &= ~region_mask_of(region);
    }
    return idle;
}

static void add_chain(MissionHeuristic *self, Time time, MissionState state) {
    StageChain chain = {.last = time, .fatal = UINT64_MAX};
    for (;; chain.last++) {
        state = extend_chain(self, &chain, state);
        chain.next = stage_id(self, chain.last + 1, state);
        if (chain.next < self->stages.count) break;
    }
    const StageChain joined = stage_chain(self, chain.next), far = stage_chain(self, joined.jump);
    const bool are_alike = joined.depth - far.depth == far.depth - stage_chain(self, far.jump).depth;
    chain.jump = are_alike ? far.jump : chain.next;
    chain.depth = joined.depth + 1;
    chain.end = self->graph->count ? MAX(chain.last, joined.end) : NEVER; /* no regions, no refutation */
    chain.useful |= joined.useful;
    chain.fatal &= joined.fatal;
    if (!(chain.fatal & region_mask_of(self->background))) self->hazards |= chain.fatal;
    chain.fatal &= self->hazards; /* one forced step is not worth a distance map of its own */
    *VECTOR_PUSH(&self->chains) = chain;
}

static StageId reach_stage(MissionHeuristic *self, Time time, MissionState state) {
    const StageId id = stage_id(self, time, state);
    if (id == self->stages.count) add_chain(self, time, state);
    return id;
}

void mission_heuristic_set_schedule(MissionHeuristic *self, const TimeWindow *schedule) {
    const Time finish = schedule[TIME_FINISH].first;
    if (!mission_set_schedule(self->mission, schedule) && finish == self->finish) return;
    self->finish = finish;
    self->hazards = 0;
    g_hash_table_remove_all(self->other_stages);
    self->stages.count = self->chains.count = self->visits.count = self->first_stages.count = 0;
    self->models.count = 0;
    for (StageId id = STAGE_FAILED; id <= STAGE_FINISHED; id++) {
        *VECTOR_PUSH(&self->stages) = (MissionStage){.chain = id};
        *VECTOR_PUSH(&self->chains) =
            (StageChain){.jump = id, .end = id == STAGE_FAILED ? ABSENT : NEVER, .fatal = UINT64_MAX};
        for (size_t i = 0; i < self->graph->count; i++) *VECTOR_PUSH(&self->visits) = (RegionVisit){0};
    }
    self->start = reach_stage(self, 0, mission_start(self->mission));
}

RegionMask mission_heuristic_coarse_regions(const MissionHeuristic *self) {
    RegionMask coarse = 0;
    for (size_t region = 0; region < self->graph->count && !self->is_refined; region++) {
        if (self->graph->regions[region].size == 1) continue;
        for (StageId id = STAGE_FINISHED + 1; id < self->stages.count; id++)
            if (visit_at(self, id, region)->travel > 0) coarse |= region_mask_of(region);
    }
    return coarse;
}

size_t mission_heuristic_largest_stop(const MissionHeuristic *self) {
    size_t largest = self->largest_cut;
    for (RegionMask left = mission_heuristic_coarse_regions(self); left; left &= left - 1)
        largest = MAX(largest, self->graph->regions[__builtin_ctzll(left)].size);
    return largest;
}

void mission_heuristic_refine(MissionHeuristic *self, const TimeWindow *schedule) {
    const RegionMask coarse = mission_heuristic_coarse_regions(self);
    if (!coarse) return;
    self->largest_cut = mission_heuristic_largest_stop(self);
    region_graph_refine(self->graph, coarse);
    self->is_refined = true;
    self->finish = ABSENT;
    mission_heuristic_set_schedule(self, schedule);
}

StageId mission_heuristic_advance(MissionHeuristic *self, StageId id, Step step) {
    if (id == STAGE_FINISHED) return id;
    const MissionStage *stage = &self->stages.items[id];
    JointStep *joint = &self->traces->joint;
    joint->steps[self->frame] = step;
    joint->time = stage->time;
    const MissionState after = mission_read(self->mission, stage->state, joint);
    if (stage->time < stage_chain(self, id).last && stage[1].state == after) return id + 1;
    return reach_stage(self, stage->time + 1, after);
}

StageId mission_heuristic_after_visit(MissionHeuristic *self, StageId stage, size_t region) {
    const MissionState after = visit_at(self, stage, region)->after;
    return reach_stage(self, stage_time(self, stage) + 1, after);
}

StageId stage_at(const MissionHeuristic *self, StageId id, Time time) {
    while (id > STAGE_FINISHED) {
        const StageChain chain = stage_chain(self, id);
        if (time <= chain.last) return id + (StageId)(time - stage_time(self, id));
        id = chain.jump > STAGE_FINISHED && stage_time(self, chain.jump) <= time ? chain.jump : chain.next;
    }
    return STAGE_FAILED;
}

/* About how far there is to go after a visit; ABSENT if it is not viable. */
static Time travel_after(MissionHeuristic *self, StageId stage, size_t region) {
    if (self->depth > DEEPEST || work_exhausted(self->traces->work)) return 0;
    const StageId after = mission_heuristic_after_visit(self, stage, region);
    const StageChain chain = stage_chain(self, after);
    if (chain.end == NEVER) return 0;
    const size_t regions = self->graph->count;
    for (size_t i = 0, next = region; i < regions; i++, next = (next + 1) % regions) {
        if (!(chain.useful & region_mask_of(next))) continue;
        const Distance gap = region_gap(self->graph, region, next, chain.fatal);
        if (gap == FAR) continue;
        self->depth++;
        const StageId found = mission_heuristic_find_visit(self, after, next, stage_time(self, stage) + gap);
        self->depth--;
        if (found) return gap + visit_at(self, found, next)->travel;
    }
    return ABSENT;
}

StageId mission_heuristic_find_visit(MissionHeuristic *self, StageId from, size_t region, Time time) {
    const StageId first = stage_at(self, from, time);
    StageId found = first;
    while (found && visit_at(self, found, region)->travel == ABSENT) {
        work_spend(self->traces->work, VISIT_NANOSECONDS);
        if (!visit_at(self, found, region)->skip) {
            const Time travel = travel_after(self, found, region); /* it moves the visits */
            visit_at(self, found, region)->travel = travel;
            if (travel != ABSENT) break;
            visit_at(self, found, region)->skip = stage_time(self, found) + 1;
        }
        found = stage_at(self, found, visit_at(self, found, region)->skip);
    }
    for (StageId passed = first; passed != found;) { /* path compression */
        RegionVisit *visit = visit_at(self, passed, region);
        passed = stage_at(self, passed, visit->skip);
        visit->skip = found ? stage_time(self, found) : NEVER;
    }
    return found;
}

static NextVisit sooner(NextVisit a, NextVisit b) {
    return b.time < a.time || (b.time == a.time && b.distance < a.distance) ? b : a;
}

NextVisit mission_heuristic_next_visit(MissionHeuristic *self, StageId stage, State state) {
    const StageChain chain = stage_chain(self, stage);
    if (chain.end == NEVER) return (NextVisit){0};
    NextVisit best = {.time = NEVER};
    for (RegionMask left = chain.useful; left; left &= left - 1) {
        const size_t region = (size_t)__builtin_ctzll(left);
        const Distance distance = region_distances_to(self->graph, region, chain.fatal)[state];
        const Time arrival = stage_time(self, stage) + distance;
        if (distance == FAR || arrival > best.time) continue;
        const StageId found = mission_heuristic_find_visit(self, stage, region, arrival);
        if (!found) continue;
        const Time travel = distance + visit_at(self, found, region)->travel;
        best = sooner(best, (NextVisit){stage_time(self, found), distance, travel});
    }
    return best;
}

NextVisit mission_heuristic_first_visit(MissionHeuristic *self) {
    const Machine *machine = self->graph->machine;
    NextVisit best = {.time = NEVER};
    for (size_t i = 0; i < machine->initial_count; i++)
        best = sooner(best, mission_heuristic_next_visit(self, self->start, machine->initial[i]));
    return best;
}
