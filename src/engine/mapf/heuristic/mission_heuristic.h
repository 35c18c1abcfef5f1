/* The admissible heuristic of one trace: whether its own mission can still be met from a state, and which
 * region to visit next. It runs the mission's automaton on the region graph.
 *
 * Between two visits that matter, the automaton reads the *background* region, the open floor, step after
 * step: a *chain* of stages. A visit is viable if the mission can be finished after it, and a state if some
 * viable visit is near enough. That never rules out a state from which there is a path, so it can refute. It
 * is exact where the stops are single cells and the trace can wait. */
#pragma once

#include "engine/mapf/heuristic/region_graph.h"
#include "engine/mapf/tasks/mission_automaton.h"

/* A state of the automaton at a time. Those of a chain are numbered in a row. */
typedef uint32_t StageId;
enum { STAGE_FAILED, STAGE_FINISHED };

typedef struct MissionStage {
    Time time;
    MissionState state;
    uint32_t chain;
} MissionStage;

/* It ends where it fails, finishes or joins an older chain. */
typedef struct StageChain {
    Time last;
    StageId next;
    StageId jump;   /* where it enters some later chain: a skew-binary jump pointer (Myers, 1983) */
    uint32_t depth; /* how many chains follow it */
    /* These three cover the chains that it joins too. */
    Time end;          /* its last step, or NEVER if it finishes */
    RegionMask useful; /* a visit makes a difference at some step, and is not fatal */
    RegionMask fatal;  /* at every step */
} StageChain;

/* Being in a region at a stage. */
typedef struct RegionVisit {
    MissionState after;
    Time skip;   /* no visit from this one until that time matters and is viable; 0 if that is not known */
    Time travel; /* if it is viable, about how far there is to go afterwards; else ABSENT */
} RegionVisit;

/* The latest stage of a state whose visits were worked out. Those at the times `alike` lead to the same
 * states. */
typedef struct ModelStage {
    StageId stage; /* 0 if there is none */
    TimeWindow alike;
} ModelStage;

typedef struct MissionHeuristic {
    TeamTraces *traces;
    Frame frame;
    Mission *mission;
    RegionGraph *graph;
    size_t background;
    bool is_refined;
    size_t largest_cut; /* the states of the largest region that was cut up */
    int depth;          /* of the recursion over visits */

    /* On the current schedule: */
    Time finish; /* the mission lasts until then at least */
    StageId start;
    RegionMask hazards; /* fatal throughout some chain on which the background is not */
    VECTOR(MissionStage) stages;
    VECTOR(StageChain) chains;
    VECTOR(RegionVisit) visits;   /* [stage * graph->count + region] */
    VECTOR(StageId) first_stages; /* by time */
    VECTOR(ModelStage) models;    /* by MissionState */
    GHashTable *other_stages;     /* time and state -> StageId; twice as fast here as an Interner */
} MissionHeuristic;

typedef struct NextVisit {
    Time time; /* NEVER if the mission cannot be met; 0 if nothing is left to visit */
    Distance distance;
    Time travel; /* to the end of the mission */
} NextVisit;

/* The mission is new, and reads only that trace. Set a schedule before the rest. */
MissionHeuristic *mission_heuristic_new(Arena *arena, TeamTraces *traces, Frame frame, Mission *mission,
                                        DistanceCache *cache);
void mission_heuristic_set_schedule(MissionHeuristic *self, const TimeWindow *schedule);
/* The regions of several states that have been seen to lead on to others; none once it is refined. */
RegionMask mission_heuristic_coarse_regions(const MissionHeuristic *self);
/* The states of the largest of those, also if it has been cut up since. */
size_t mission_heuristic_largest_stop(const MissionHeuristic *self);
/* Cuts those up. The schedule is the current one. */
void mission_heuristic_refine(MissionHeuristic *self, const TimeWindow *schedule);

/* The exact effect of a step on the mission. */
StageId mission_heuristic_advance(MissionHeuristic *self, StageId id, Step step);
NextVisit mission_heuristic_next_visit(MissionHeuristic *self, StageId stage, State state);
/* The best from any initial state. */
NextVisit mission_heuristic_first_visit(MissionHeuristic *self);

/* The first stage on the chains of `from`, from `time` on, with a viable visit that matters; or none (0). */
StageId mission_heuristic_find_visit(MissionHeuristic *self, StageId from, size_t region, Time time);
StageId mission_heuristic_after_visit(MissionHeuristic *self, StageId stage, size_t region);

/* The stage at that time on the chains from `id`, which is no later; or STAGE_FAILED if they end sooner. */
StageId stage_at(const MissionHeuristic *self, StageId id, Time time);
static inline Time stage_time(const MissionHeuristic *self, StageId id) {
    return self->stages.items[id].time;
}
static inline StageChain stage_chain(const MissionHeuristic *self, StageId id) {
    return self->chains.items[self->stages.items[id].chain];
}
