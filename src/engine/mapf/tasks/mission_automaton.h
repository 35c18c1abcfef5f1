/* A *mission* is some subtasks on a schedule. This is its deterministic automaton, by formula progression.
 * On a complete schedule it is exact. On any other it accepts all that some completion would, and more. */
#pragma once

#include "engine/mapf/tasks/decomposition.h"
#include "engine/progression/residual.h"

/* What is left of each subtask. The time is kept apart. */
typedef uint32_t MissionState;
enum { MISSION_FAILED, MISSION_DONE /* only invariants are left */ };

typedef struct Mission Mission;

/* Borrows the subtasks. At first it is on the schedule that leaves everything open. */
Mission *mission_new(Arena *arena, const TeamTraces *traces, const TemporalNetwork *network,
                     const Subtasks *subtasks);
/* Its atoms are all that the mission reads. */
const Residuals *mission_residuals(const Mission *mission);

/* Returns whether that changed anything. */
bool mission_set_schedule(Mission *mission, const TimeWindow *schedule);
MissionState mission_start(Mission *mission);
/* Narrows `alike`, which has `time`, to times at which this step has the same result on this schedule. */
MissionState mission_step(Mission *mission, MissionState state, Time time, AtomTest *test,
                          const void *context, TimeWindow *alike);
MissionState mission_read(Mission *mission, MissionState state, const JointStep *joint);
