/* What an option needs, beside its command, to have any effect. */
#pragma once

#include "job/job.h"

/* A command whose job has read its input. */
typedef struct Invocation {
    const Job *job;
    const char *const *models; /* their paths */
    const char *const *plots;  /* or NULL */
    bool solves;
} Invocation;

/* NULL if the command has what the option needs; else what it lacks, in words that follow "needs". */
typedef const char *Need(const Invocation *invocation);

Need needs_model, needs_mcmt, needs_formula, needs_time_bound, needs_timed_log, needs_depth_search,
    needs_plans, needs_k_step, needs_traces, needs_figure, needs_page, needs_page_and_traces;
