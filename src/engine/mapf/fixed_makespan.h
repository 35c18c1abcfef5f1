/* The decision problem for one makespan. Each schedule that ends there gets prioritized planning, conflict
 * repair and a conflict set, in turn. The makespan is refuted only if every schedule is. */
#pragma once

#include "engine/mapf/schedule_search.h"

/* What lasts from one makespan to the next. */
typedef struct TeamPlanner {
    const Problem *problem;
    TeamTraces *traces;
    unsigned level;          /* of effort; each allows four times the work of the last */
    Time lower_bound;        /* no plan is done sooner */
    Nanoseconds improved_at; /* the work spent when a plan above the lower bound was last looked for */
    Time done;               /* of the best plan so far, or NEVER */
    Result *plan;            /* that plan, or NULL */
    bool favours_groups;     /* they were promising at the end of some turn */
    /* For one decomposition: */
    Team *team;
    ScheduleSearch *schedules;
    Interner refuted;        /* schedules -> bool, since the lower bound last rose */
    unsigned spurious_plans; /* for the lower bound: they met a relaxed decomposition but not the formula */
} TeamPlanner;

static inline bool planner_is_decided(const TeamPlanner *planner) {
    return planner->lower_bound >= planner->done || (planner->done != NEVER && !planner->problem->earliest);
}

enum { HIGHEST_LEVEL = 16 };

static inline Nanoseconds planner_allowance(const TeamPlanner *planner, Nanoseconds at_first) {
    return at_first << (2 * planner->level);
}

/* With OUTCOME_FOUND the planner has a plan that is done by then. It uses SAT only at the lower bound. */
Outcome solve_makespan(TeamPlanner *planner, Time finish);
