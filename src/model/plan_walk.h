/* One reading of a plan, held against a machine. */
#pragma once

#include "model/plan_steps.h"

typedef struct PlanReading {
    const PlanFile *file;
    const GArray *steps;
    bool in_metres;   /* where the coordinates may be either */
    const char *hint; /* ends the message about a wrong step, or NULL */
} PlanReading;

typedef enum Misfit {
    MISFIT_OTHER,
    MISFIT_TOO_FAR, /* two states follow each other that more steps might join */
} Misfit;

/* The model's own action that is spelt so or, failing that, so in other letter case; or 0. */
Symbol plan_own_action(const Machine *base, const char *word);
/* As plan_machine. Sets `misfit` if it returns NULL. */
Machine *plan_walk(const PlanReading *reading, const Machine *base, PlanEnding ending, Misfit *misfit,
                   Diagnostics *diagnostics);
