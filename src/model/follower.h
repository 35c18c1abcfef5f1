/* Machines whose runs begin with given steps of another machine, their base. A follower's first states
 * are the base's states at each step of the plan; a copy of the base comes after them if a run can need it.
 */
#pragma once

#include "model/plan.h"
#include "model/waiting.h"

/* The steps of a base that a run may take at each time. Every step lies on a way through all the times. */
typedef struct Course {
    const State *initial;
    size_t initial_count;
    const Step *steps;    /* time by time; those from one state stand together */
    const size_t *starts; /* where the steps of each time start, and then their end */
    size_t length;
} Course;

/* Each borrows `base`. */
Machine *follower_new(const Machine *base, const Course *course, PlanEnding ending);
/* Each of its states has one step: `state` is the base's, and `to` and `initial` are indices into `steps`. */
Machine *follower_of_lassos(const Machine *base, const Step *steps, size_t count, const State *initial,
                            size_t initial_count);
