/* One reading of a plan, held against a machine. */
#pragma once

#include "model/plan_steps.h"

typedef struct Reading {
    const PlanFile *file;
    const GArray *steps;
    bool in_metres;   /* where the coordinates may be either */
    const char *hint; /* ends the message about a wrong step, or NULL */
} Reading;

typedef enum Misfit {
    MISFIT_OTHER,
    MISFIT_TOO_FAR, /* two free cells follow each other, and no move joins them */
} Misfit;

/* As plan_machine. Sets `misfit` if it returns NULL. */
Machine *plan_walk(const Reading *reading, const Machine *base, PlanEnding ending, Misfit *misfit,
                   Diagnostics *diagnostics);
