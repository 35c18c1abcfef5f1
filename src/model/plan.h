/* Plans that the user gives, and the machines whose runs follow them. */
#pragma once

#include "base/diagnostics.h"
#include "model/machine.h"

typedef enum PlanEnding {
    THEN_STAYS,   /* --given: it stays, where the model lets it */
    THEN_GOES_ON, /* --begin */
} PlanEnding;

/* A plan as it was read, before it is held against a machine. */
typedef struct Plan Plan;

/* Reads a result's JSON (its trace called `trace`, or its first), a CSV or a log. NULL after an error. */
Plan *plan_read(const char *path, const char *trace, Diagnostics *diagnostics);
/* The same for a file in memory, which it takes. */
Plan *plan_parse(Source *source, const char *trace, Diagnostics *diagnostics);
size_t plan_length(const Plan *plan); /* its number of steps, 1 at least */
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* The runs of `base` that follow the plan. NULL, with an error at the first wrong step, if there is none.
 * Borrows `base`. Where the plan names no action, every move that fits is allowed, but a wait is `stay` if
 * the model has it. An action that it names for its last step is taken too. */
Machine *plan_machine(const Plan *plan, const Machine *base, PlanEnding ending, Diagnostics *diagnostics);
/* The runs of `base` that begin with these steps of its own. */
Machine *machine_following(const Machine *base, const Step *steps, size_t count, PlanEnding ending);
/* A step of either kind of machine as a step of its base. */
Step machine_base_step(const Machine *follower, Step step);
