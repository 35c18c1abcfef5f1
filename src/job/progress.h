/* What is known while a job runs, as text. Any thread may ask. */
#pragma once

#include "job/job.h"

/* The lower bound and the best plan so far, without control characters. The caller frees it. */
char *progress_text(Job *job);

/* Lines for a log, at intervals that double up to an hour. All zeros is a new one. */
typedef struct ProgressLog {
    double written_at;
} ProgressLog;

/* The line that is due after that many seconds, for the caller to free, or NULL. A job with a time limit has
 * none, since it says what is known when it ends. */
char *progress_log_line(ProgressLog *log, Job *job, double seconds);
