/* From what an engine returns to a result that can be shown. */
#pragma once

#include "job/job.h"

/* A fresh result for each property of the task. */
GPtrArray *task_new_results(const Task *task);
/* Adds the best plan found on the way and what was asked, tidies the plan, and checks the answer, for each
 * result. Under --pareto they become one for each point, and a last that is unknown if the front is not
 * complete. */
void answer_check(const Job *job, const Task *task, GPtrArray *results);
/* Says why the answer is not final, if it is not. `known` is what was proved so far, or NULL. */
void answer_describe_limit(const Budget *budget, const char *known, Result *result);
/* Adds what helps to understand a checked answer. */
void answer_explain(const Job *job, const Task *task, Result *result);
