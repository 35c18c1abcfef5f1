/* A question for synth, read and composed, for a test to hand to an engine. */
#pragma once

#include "job/job.h"

/* The name's extension says what kind of model it is. Bad input fails the test. */
Job *prepared_job(const char *model_name, const char *model, const char *formula);

static inline const Problem *job_problem(const Job *job) {
    return &((const Task *)job->tasks->pdata[0])->problem;
}
