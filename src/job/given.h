/* The plans of --given and --begin. One of them may have many, and each of those is a property of its own:
 * a task's `choice` says which. */
#pragma once

#include "job/job.h"
#include "model/plan.h"

/* What one option gives. */
typedef struct GivenPlans {
    char *trace;
    PlanEnding ending;
    GPtrArray *plans;
    GPtrArray *machines; /* of each plan; made when the first formula says what the trace ranges over */
    bool is_list;        /* a folder, a pattern, or a file with several plans */
} GivenPlans;

void given_free(GivenPlans *given);

static inline size_t given_index(const GivenPlans *given, size_t choice) {
    return given->plans->len > 1 ? choice : 0;
}
static inline Plan *given_plan(const GivenPlans *given, size_t choice) {
    return given->plans->pdata[given_index(given, choice)];
}

/* Each that returns bool is false after an error. */
/* Fills `job->given`, after the model if there is one. */
bool given_load(Job *job);
/* In place of that: the plans of these files, folders and patterns, for one trace. NULL after an error. */
GivenPlans *given_load_paths(Job *job, const char *trace, RunChoice choice, const char *const *paths);
/* 1 at least. */
size_t given_choice_count(const Job *job);
/* For the caller to free; NULL unless an option gives a list. */
char *given_choice_name(const Job *job, size_t choice);
/* For `length`: an array of NamedNumber. */
GArray *given_lengths(const Job *job, size_t choice);
bool given_has_times(const Job *job);

/* The binder of the trace, or ABSENT. */
int given_frame(const GivenPlans *given, const Spec *spec);
/* Replaces the machines of the traces that have plans. */
bool given_follow(Job *job, Task *task);
bool given_explain(Job *job, const Task *task, GString *out);
/* Says how the plans were read, and whether the verdict rests on steps after their end. */
void given_add_notes(const Job *job, const Task *task, Result *result);
/* For `plot`, in place of solving: a result with every plan as a trace. */
bool given_show(Job *job);
