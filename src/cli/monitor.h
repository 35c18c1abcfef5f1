/* Watches the solving from outside: its progress, and the exit on time if an engine does not return. */
#pragma once

#include "job/job.h"

/* Prints the job's results, and returns the exit status. */
typedef int Printer(Job *job, const void *context);

void monitor_start(Job *job, Printer *print, const void *context);
/* After it, the caller alone prints and exits. */
void monitor_stop(void);
