/* The command `opacity`, as the rest of a job sees it. Each that returns bool is false after an error. */
#pragma once

#include "job/job.h"
#include "problem/opacity.h"

/* In place of job_read_properties: a task for each observer, with the Spec of spec_of_secret. These tasks are
 * prepared as any other, but only questions derived from them are solved. */
bool opacity_read_secret(Job *job);
/* After those tasks are prepared: reads the plans, and sets `job->opacity`. */
bool opacity_prepare(Job *job);
void opacity_solve(Job *job);
void opacity_free(OpacityJob *opacity);

/* These three take any job. The answer has no table until there is an OpacityJob. */
const OpacityAnswer *opacity_answer(const Job *job);
bool opacity_is_solved(const Job *job);
/* What an engine's answer that failed its check has left, or NULL. */
const Result *opacity_fault(const Job *job);

/* For a figure: the first leak or else the first plan, with the observer's belief. NULL if there is no run to
 * show; else the caller frees it. */
Result *opacity_illustration(const Job *job, Budget *budget);
