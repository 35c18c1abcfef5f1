/* The fewest zones that expose the secret, and the fewest to switch off to keep it. */
#pragma once

#include "job/opacity/subject.h"

/* With --cameras, after the tables are made: an open answer for each observer and notion. False after an
 * error.
 */
bool cameras_prepare(Job *job, OpacityJob *opacity);
/* After the tables are solved. */
void cameras_solve(Job *job);
