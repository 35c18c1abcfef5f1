/* Tidy plans: a robot with time to spare waits, and does not wander. */
#pragma once

#include "problem/result.h"

/* Replaces moves of the witnesses by waiting, wherever the formula then still holds by the same step. Its
 * work is counted, and in proportion to the engine's. Returns whether it changed anything. */
bool tidy_plan(const Problem *problem, Result *result);

typedef bool PlanTest(const Problem *problem, const Result *plan);
/* The same for a plan with costs, which tidy_plan leaves alone. It keeps only edits that pass the test. */
bool tidy_ranked_plan(const Problem *problem, Result *result, PlanTest *costs_no_more);
