/* The verdict of each notion, for each observer and plan. */
#pragma once

#include "job/opacity/subject.h"

void tables_solve(Job *job);
