/* The readers of plans. Each adds the steps of `trace`, or else of the first trace, or reports an error. */
#pragma once

#include "model/plan_steps.h"

bool plan_read_result(Plan *plan, const char *trace, Diagnostics *diagnostics);
bool plan_read_table(Plan *plan, const char *trace, Diagnostics *diagnostics);
/* False, with an error, past the limit on steps. */
bool plan_add_step(Plan *plan, PlanStep step, Diagnostics *diagnostics);
