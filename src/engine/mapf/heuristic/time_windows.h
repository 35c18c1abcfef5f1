/* Time windows: when a trace can be in each state, on any path that meets its own mission. They err only
 * towards "it can", so they serve to refute. */
#pragma once

#include "engine/mapf/heuristic/mission_heuristic.h"

/* All the paths from a visit of one region to a next visit of another, taken together. */
typedef struct RegionLink {
    const Distance *from, *to; /* `to` is NULL where no visit need follow */
    Time first, last;          /* the earliest visit before, and the latest after */
    Time shortest, longest;
    RegionMask avoided;
} RegionLink;

typedef struct Presence {
    TimeWindow times; /* there are none if `first > last` */
    Time detour;      /* how much longer the path is for passing there */
} Presence;

/* A trace in that stage is within `radius` of a region that it has visited, or of its start. */
typedef struct StageOrigin {
    StageId stage;
    const Distance *distances;
    Time radius;
} StageOrigin;

typedef struct TimeWindows {
    MissionHeuristic *heuristic;
    GArray *links, *departures;
} TimeWindows;

/* On the current schedule. */
TimeWindows *time_windows_new(Arena *arena, MissionHeuristic *heuristic);
Presence time_windows_at(const TimeWindows *windows, State state, TimeWindow within);

/* For a step from 1 to the finish. The caller frees the arrays. The States in which the trace can be, or NULL
 * if there are more than `most`; and StageOrigins, of which one at least is true. */
GArray *time_windows_states(const TimeWindows *windows, Time time, size_t most);
GArray *time_windows_origins(const TimeWindows *windows, Time time);
