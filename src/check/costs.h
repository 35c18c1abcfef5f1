/* The objectives on the runs of a plan, straight from the table in docs/costs.md. */
#pragma once

#include "check/word.h"

/* The witnesses of a result, which have the right shape. */
TraceWord *plan_word(const Problem *problem, const Result *plan);
/* The sum of an expression over the steps from `first` to `end - 1`. */
Cost word_total(const TraceWord *word, const Expr *expr, Time first, Time end);

/* Fills in the value of each objective, for a plan that ends at `plan->done`. False if some `knows` was too
 * much work. */
bool plan_costs(const Problem *problem, const Result *plan, Cost *costs);
/* Whether no objective is above the value that the result states. */
bool plan_costs_no_more(const Problem *problem, const Result *plan);
