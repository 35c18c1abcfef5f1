/* Ends the program on time after SIGINT or SIGTERM, or when a figure passes the memory limit, whatever it is
 * doing: reading, printing to a full pipe, drawing or writing. */
#pragma once

#include "job/job.h"

/* From now on a signal cancels the job, and leaves the program a moment to end by itself. */
void watchdog_start(Job *job);
/* Call it when all is printed; the job may then be freed. Returns the exit status: that of the run, unless a
 * signal or the memory limit made it fail. */
int watchdog_stop(int status);
