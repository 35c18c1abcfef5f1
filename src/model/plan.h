/* Plans that the user gives, and the machines whose runs follow them. */
#pragma once

#include "model/model.h"

typedef enum PlanEnding {
    THEN_STAYS,   /* --given: it stays, where the model lets it */
    THEN_GOES_ON, /* --begin */
} PlanEnding;

/* In a CSV, before the name of a value that would else be the heading of another column. */
#define VALUE_HEADING_PREFIX "values."

/* One run as it was read, before it is held against a machine. */
typedef struct Plan Plan;

/* Which runs of a file are taken. A run is named if it has the name of the trace. */
typedef enum RunChoice {
    RUNS_OF_TRACE, /* the named ones, or else all; but only one of a file that hypertwtl wrote */
    RUNS_OF_AGENT, /* the named ones and those of an agent of that name, or else all */
    RUNS_NAMED,    /* a file without one is refused */
    RUNS_ALL,
} RunChoice;

typedef struct PlanOptions {
    const char *trace;   /* that the plans are for */
    double step_seconds; /* for logs with times; 0 if it is not stated */
    const Model *model;  /* for the names of variables and actions; or NULL */
    RunChoice choice;
} PlanOptions;

/* The plans of a file, of the files under a folder, or of those that match a pattern: one or more, in an
 * array that owns them. NULL after an error. */
GPtrArray *plans_read(const char *path, const PlanOptions *options, Diagnostics *diagnostics);
/* Whether the path is a folder or a pattern. */
bool plans_path_is_plural(const char *path);
/* The plans of a file in memory, which it takes. */
GPtrArray *plans_parse(Source *source, const PlanOptions *options, Diagnostics *diagnostics);
void plan_free(Plan *plan);

const char *plan_name(const Plan *plan); /* where it is, as "day.csv" or "day.csv, robot 2" */
size_t plan_length(const Plan *plan);    /* its number of steps, 1 at least */

/* In nanoseconds. */
typedef struct TimeSpan {
    int64_t first, last; /* of the rows */
    int64_t origin;      /* of step 0 */
} TimeSpan;

/* False unless it is a log with times. */
bool plan_time_span(const Plan *plan, TimeSpan *span);
/* Puts step 0 of such a log at or before its first time. Until then it waits at its first pose. False, with
 * an error, past the limit on steps. */
bool plan_count_from(Plan *plan, int64_t origin, Diagnostics *diagnostics);

/* Sentences on the choices that reading it took, plan_machine's included. */
const GPtrArray *plan_notes(const Plan *plan);

/* The runs of `base` that follow the plan. NULL if there is none, with an error at the first wrong step
 * unless `diagnostics` is NULL. Borrows `base`. Where the plan names no action, every move that fits is
 * allowed, but a wait is `stay` if the model has it. An action that it names for its last step is taken too.
 */
Machine *plan_machine(Plan *plan, const Machine *base, PlanEnding ending, Diagnostics *diagnostics);
/* The runs of `base` that begin with these steps of its own. */
Machine *machine_following(const Machine *base, const Step *steps, size_t count, PlanEnding ending);
