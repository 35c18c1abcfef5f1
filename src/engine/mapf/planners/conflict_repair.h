/* Conflict repair, a local search after min-conflicts (Minton et al., 1992), like MAPF-LNS2 with one agent at
 * a time: each agent that is in a conflict looks for a cheaper path, again and again, while the penalties of
 * recurring conflicts rise. Every conflict has an agent in the queue, so an empty queue is a plan. It refutes
 * nothing. */
#pragma once

#include "engine/mapf/paths/reservation_table.h"

/* The paths of all agents on one complete schedule, which may conflict. */
typedef struct ConflictRepair {
    Team *team;
    const TimeWindow *schedule;
    Time finish;
    bool refutes;               /* the finish is the lower bound, so a refutation would raise that */
    Nanoseconds hard_allowance; /* for a path that is hard to find */
    ReservationTable *table;
    GQueue queue;
    /* By agent: */
    bool *is_queued;
    bool *is_frozen;  /* its path is not to be changed here */
    bool *may_wander; /* its path is not the first that was found */
} ConflictRepair;

/* It has no paths yet, and borrows the schedule. NULL if the budget has no room. */
ConflictRepair *repair_new(Arena *arena, Team *team, const TimeWindow *schedule, Nanoseconds hard_allowance);

/* The search for an agent that is not reserved, with the usual allowance and `extra`. */
Outcome repair_find_path(ConflictRepair *repair, const MetaAgent *agent, bool is_random, Nanoseconds extra,
                         uint32_t *penalty);
/* The same with a small allowance, which is enough where the heuristics lead straight to the end. */
Outcome repair_try_path(ConflictRepair *repair, const MetaAgent *agent, uint32_t *penalty);
/* Replaces a reserved path. The old one stays if no other is found with the usual allowance. */
void repair_replan(ConflictRepair *repair, const MetaAgent *agent, bool is_random);
/* Counts and queues the conflicts of a path that was just reserved. */
void repair_note_conflicts(ConflictRepair *repair, const MetaAgent *agent);
/* Whether all are gone. It gives up after that much work in which the queue has not shrunk by a tenth. */
bool repair_conflicts(ConflictRepair *repair, Nanoseconds allowance);
