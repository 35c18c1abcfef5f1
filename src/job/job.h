/* One request on its way from files to results. include/hypertwtl.h is the public part of this. */
#pragma once

#include "analysis/observer_cache.h"
#include "engine/core/normal_form.h"
#include "engine/engine.h"
#include "hypertwtl.h"
#include "report/report.h"

typedef enum TaskProgress { TASK_WAITING, TASK_RUNNING, TASK_FINISHED } TaskProgress;

/* A problem, and the owner of what it points to. */
typedef struct Task {
    char *name;    /* in a list of properties, or NULL */
    size_t choice; /* among many given plans */
    Spec *spec;
    TemporalSpec *temporal;
    const Machine **machines;
    Problem problem;
    NormalForm *normal; /* what the engine is given; NULL until the task is prepared */
    bool is_negated;    /* it asks for a run that satisfies an LTL formula; the problem has the negation */
    Effort last_turn;
    double solve_seconds, check_seconds;

    /* Under the job's lock. */
    TaskProgress progress;
    GPtrArray *results; /* of its last turn, or NULL */
    char *known;        /* what that turn proved, or NULL */
} Task;

typedef struct OpacityJob OpacityJob;

struct HypertwtlJob {
    HypertwtlRequest request;
    Diagnostics diagnostics;
    Budget *budget;
    const Engine *engine;
    Model *model;
    GPtrArray *sources; /* of the formulas */
    GPtrArray *given;   /* GivenPlans */
    GPtrArray *tasks;
    ObserverCache *observers; /* for the beliefs of all the tasks */
    bool listed, swept;
    double read_seconds;
    char *text, *json;
    atomic_bool figure_stopped; /* the last figure passed the memory limit */

    GMutex lock; /* for those below, which job_abandon reads from another thread */
    bool prepared;
    GPtrArray *results;  /* of all the tasks, once they are finished */
    OpacityJob *opacity; /* in their place, for that command; NULL until it is prepared */
};
typedef HypertwtlJob Job;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, hypertwtl_free)

static inline bool job_asks_opacity(const Job *job) { return job->request.command == HYPERTWTL_OPACITY; }

/* Each returns false after an error, which is in `job->diagnostics`. */
bool job_read_model(Job *job);
/* After the model, which `explain` may do without: parses the properties into tasks. */
bool job_read_properties(Job *job);
/* Both of those, the machines, and whether the engine takes each task. */
bool job_prepare(Job *job);
/* After exploring a network: whether no reachable step indexed out of bounds or divided by zero. */
bool job_model_ran_clean(Job *job);
bool job_explain(Job *job, GString *out);
/* In place of solving. */
bool job_load_results(Job *job, const char *path);

/* Whether the file can be written and is none of the inputs, and for a figure, whether it can be drawn. */
bool job_check_output(Job *job, const char *path);
bool job_check_plot(Job *job, const char *path);
bool job_write_smt2(Job *job, const char *path);
bool job_write_product(Job *job, const char *path);

typedef enum ReportFormat { REPORT_TEXT, REPORT_JSON, REPORT_CSV } ReportFormat;

Report job_report(const Job *job);
/* `report` is job_report's, with whatever the caller has set in it. */
void job_write_report(const Job *job, const Report *report, ReportFormat format, FILE *out);
/* Whether a figure or a CSV file would show anything that was found. */
bool job_has_findings(const Job *job);
HypertwtlStatus job_status(Job *job);
/* For a program that is about to exit because an engine does not return although the budget has stopped:
 * whatever is unfinished becomes unknown, and the solving thread will change the results no more. */
void job_abandon(Job *job);

/* The job keeps it. NULL after an error. */
const Source *job_option_source(Job *job, const char *option, const char *text);
/* With no property yet. `name` may be NULL. */
Task *job_add_task(Job *job, Question question, const char *name);
void task_free(Task *task);
