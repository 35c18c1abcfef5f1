/* Windows after `*` that look written on the mission's clock, as in [p]^[0,5] * [q]^[6,10]. */
#pragma once

#include "logic/hyper/formula.h"

/* The first such window in the formula, or NULL. */
const Formula *timetable_window(const Formula *formula);
/* What that window does mean, and what to write instead, for the caller to free. */
char *timetable_advice(const Formula *window);
