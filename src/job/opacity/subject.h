/* What the parts of `opacity` share. */
#pragma once

#include "job/job.h"
#include "problem/opacity.h"

/* What one table is about. */
typedef struct Subject {
    const Task *observer;
    const Trace *plan; /* one run that follows the plan, to its last step; NULL for every run of the model */
    bool is_one_run;   /* every run that follows the plan looks like that one, so no engine is needed */
    OpacityTable *table;
} Subject;

/* The answer changes only under the job's lock. */
struct OpacityJob {
    OpacityAnswer answer;
    Subject *subjects; /* by table */
    size_t subjects_per_observer;
    Result *store; /* owns the runs and all else, and takes the fault of an engine */
    bool is_solved;
};

static inline const Machine *subject_world(const Subject *subject) { return subject->observer->machines[0]; }

/* That a fact is never known of a subject. It points into itself, so it must not move. */
typedef struct KnowsProblem {
    Knowledge knowledge;
    Spec spec;
    const Machine *machine;
    Problem problem;
} KnowsProblem;

void knows_problem_init(KnowsProblem *self, const Subject *subject, const Knowledge *knowledge);

/* The same as a task for a Schedule. */
typedef struct KnowsTask {
    Task task; /* first, so that a Schedule's task is one of these */
    KnowsProblem knows;
    const Subject *subject;
    Notion notion;
    bool is_probe; /* of the search for the greatest K */
} KnowsTask;

/* It borrows the Knowledge's view. */
KnowsTask *knows_task_new(const Subject *subject, Notion notion, const Knowledge *knowledge);
void knows_task_free(KnowsTask *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KnowsTask, knows_task_free)

/* Takes in the result of such a task: its fault, or why it is unknown. Returns a copy of its counterexample,
 * which goes on to the end of a plan; or NULL. */
const Trace *knows_task_conclude(Job *job, const KnowsTask *task, const Result *result);
/* For an answer that an observer contradicts on a run. */
void opacity_set_fault(Job *job, const char *engine, const char *fault);
