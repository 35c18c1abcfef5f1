/* What the readers of plans share. Each adds a plan for every run of the file, in order, or reports an error.
 */
#pragma once

#include "model/plan_steps.h"

typedef struct PlanReader {
    PlanFile *file;
    const char *trace; /* that the plans are for */
    GPtrArray *plans;
    Diagnostics *diagnostics;
    const Model *model; /* or NULL */
    RunChoice choice;
} PlanReader;

/* A new plan without rows. It copies `label`, which may be NULL. */
Plan *plan_reader_add(PlanReader *reader, const char *label, bool is_named);
/* False, with an error, past the limit on steps. */
bool plan_reader_add_row(const PlanReader *reader, Plan *plan, PlanStep row);
/* Whether the model is a grid with that action, in any letter case. */
bool plan_reader_has_action(const PlanReader *reader, const char *word);
