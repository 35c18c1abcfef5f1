/* What an option needs, beside its command, to have any effect. */
#pragma once

#include "cli/options.h"
#include "job/job.h"

/* Of a job that has read its input: NULL if it has what the option needs; else that, to follow "needs". */
typedef const char *Need(const Job *job, const Options *options);

Need needs_model, needs_mcmt, needs_formula, needs_time_bound, needs_timed_log, needs_depth_search,
    needs_traces, needs_figure, needs_page, needs_page_and_traces;
